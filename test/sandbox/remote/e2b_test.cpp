#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("E2B conforms, and solves with a plot") {
    check_provider(StandIn("e2b"));
}

TEST_CASE("an old E2B daemon is told which user to be") {
    const StandIn provider("e2b");
    Driver driver(provider);
    driver.options.sandbox_image = "old";
    CHECK(driver.run("echo ran") == "ran\n");
    const std::int64_t commands = provider.requests("execute");
    driver.loop.get(driver.sandbox->upload("/tmp/file", std::string(200'000, 'x')));
    CHECK(provider.requests("execute") == commands + 1); // So it did not fall back on commands.
}

} // namespace mathsolver::test

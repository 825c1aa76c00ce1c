#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("Daytona conforms, and solves with a plot") {
    check_provider(StandIn("daytona"));
}

TEST_CASE("a Daytona sandbox whose network was left open runs nothing") {
    const StandIn provider("daytona");
    Driver driver(provider);
    provider.control({{"leaky", true}});
    CHECK(driver.error() == Has("did not block"));
    CHECK(provider.requests("execute") == 0);
    CHECK(provider.boxes().empty());
}

} // namespace mathsolver::test

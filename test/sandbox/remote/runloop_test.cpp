#include "sandbox/remote/providers.hpp"
#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("Runloop conforms, and solves with a plot") {
    check_provider(StandIn("runloop"));
}

TEST_CASE("a Runloop policy that lets traffic out is not used") {
    const StandIn provider("runloop");
    Driver driver(provider);
    provider.control({{"leaky", true}});
    CHECK(driver.error() == Has("lets some traffic out"));
    CHECK(driver.error() == Has("lets some traffic out")); // Found this time, and not made.
    CHECK(provider.made() == 0);
}

TEST_CASE("Runloop has no time limit, so a command that overruns the backstop is killed") {
    const StandIn provider("runloop");
    Driver driver(provider);
    const auto runloop = sandbox::make_provider(driver.options, sandbox::unused_name());
    driver.loop.run(runloop->create(Seconds(60)));
    driver.loop.run(runloop->await_ready(Seconds(60)));
    CHECK(driver.loop.get(runloop->execute("seq 150", Seconds(60))).output.starts_with("1\n2"));
    CHECK(driver.loop.get(runloop->execute("sleep 600.125", Seconds(2))).exit_code == 124);
    CHECK(eventually([] { return !is_running("600.125"); }));
}

} // namespace mathsolver::test

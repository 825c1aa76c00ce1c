#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("Runloop conforms, and solves with a plot") {
    check_provider(StandIn("runloop"));
}

} // namespace mathsolver::test

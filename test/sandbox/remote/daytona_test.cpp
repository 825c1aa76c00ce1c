#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("Daytona conforms, and solves with a plot") {
    check_provider(StandIn("daytona"));
}

} // namespace mathsolver::test

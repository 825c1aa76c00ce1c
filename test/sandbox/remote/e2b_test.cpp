#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("E2B conforms, and solves with a plot") {
    check_provider(StandIn("e2b"));
}

} // namespace mathsolver::test

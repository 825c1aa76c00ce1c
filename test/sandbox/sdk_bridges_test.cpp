#include "support/bridge_checks.hpp"

namespace mathsolver::test {

TEST_CASE("modal works with the real SDK on a stand-in") {
    check_bridge("modal");
}

TEST_CASE("agentcore works with the real SDK on a stand-in") {
    check_bridge("agentcore");
}

} // namespace mathsolver::test

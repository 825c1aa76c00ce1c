#include "support/bridge_checks.hpp"

namespace mathsolver::test {

TEST_CASE("podman works on real containers") {
    check_bridge("podman");
}

TEST_CASE("docker works with the real client on Podman's engine") {
    check_bridge("docker");
}

} // namespace mathsolver::test

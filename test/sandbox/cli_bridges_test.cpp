#include "support/bridge_checks.hpp"

namespace mathsolver::test {

TEST_CASE("ssh works on a real sshd") {
    check_bridge("ssh");
}

TEST_CASE("openshell works on a stand-in for its CLI") {
    check_bridge("openshell");
}

TEST_CASE("the manual's program for --sandbox command works as it is printed") {
    const std::string manual = read_file(MATHSOLVER_SOURCE "/docs/reference/command-sandboxes.md");
    const std::size_t start = manual.find("#!/usr/bin/env");
    check_program_on_podman(manual.substr(start, manual.find("```", start) - start));
}

} // namespace mathsolver::test

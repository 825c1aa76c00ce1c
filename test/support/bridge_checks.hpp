#pragma once

#include "support/harness.hpp"

// The whole application on a bridge. bridges/ has what each one talks to.
namespace mathsolver::test {

/// The conformance suite, a solve with a plot, and that no way of ending leaves a sandbox.
void check_bridge(const std::string& backend);

/// The last two, for a program of `--sandbox command` that uses Podman.
void check_program_on_podman(const std::string& script);

} // namespace mathsolver::test

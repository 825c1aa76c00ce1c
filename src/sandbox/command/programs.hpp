#pragma once

#include "sandbox/command/helper.hpp"

namespace mathsolver::sandbox {

/// The user's program, or the one of ours that Options::sandbox names.
/// Throws Error if an option that it needs is missing.
HelperProgram choose_program(const Options& options);

/// The endpoint that the provider's own variable gives, or empty.
std::string endpoint_in_variables(const Options& options);

} // namespace mathsolver::sandbox

#pragma once

#include "cli/terminal/line_edit.hpp"

namespace mathsolver::cli {

/// Completes one of `commands`, or a path after `/attach`. It blocks.
Completion complete_command(const std::string& typed, const std::vector<std::string>& commands);

} // namespace mathsolver::cli

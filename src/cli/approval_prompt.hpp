#pragma once

#include "cli/console.hpp"

#include <mathsolver/tool.hpp>

#include <functional>

namespace mathsolver::cli {

/// Shows each call whole on `channel`, and reads the answer from standard input. With no answer
/// to be had, the call is refused. `before_asking`, if given, may clear the screen's last line.
Approver approval_prompt(Console::Channel& channel, std::function<void()> before_asking);

} // namespace mathsolver::cli

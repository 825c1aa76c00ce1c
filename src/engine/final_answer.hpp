#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mathsolver::engine {

/// The content of the reply's last `\boxed{}`, or `(a) 9; (b) -2` if it boxes several parts.
/// Done here, not by the grader, so that a solution needs no Python.
std::optional<std::string> final_answer(std::string_view reply, std::string_view question);

} // namespace mathsolver::engine

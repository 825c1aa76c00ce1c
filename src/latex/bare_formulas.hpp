#pragma once

#include <string>
#include <string_view>

namespace mathsolver::latex {

/// Puts `\(` and `\)` round the LaTeX of a line that has no delimiters: one that was cut out of a
/// displayed formula, or an answer that may be either words or a formula.
std::string with_delimiters(std::string_view line);

} // namespace mathsolver::latex

#pragma once

#include <string>
#include <string_view>
#include <vector>

// LaTeX mathematics as Unicode text, such as `(x² + √2)/2`. Any input gives something: unknown
// commands are kept, and a formula that is nested absurdly deep comes back as it is.
namespace mathsolver::cli {

std::string formula_line(std::string_view latex);

/// The same, but matrices, cases and aligned equations take several lines.
std::vector<std::string> formula_lines(std::string_view latex);

/// A final answer, which may be in parts, as in `(a) 9; (b) -2`.
std::string answer_line(std::string_view latex);

} // namespace mathsolver::cli

#pragma once

#include "base/text.hpp"

#include <string>
#include <string_view>

// A formula's LaTeX. docs/reference/reports.md has the reasons for each rewriting.
namespace mathsolver::latex {

constexpr std::size_t longest_formula = 20'000;

constexpr bool is_alphanumeric(char c) {
    return base::is_letter(c) || base::is_digit(c);
}
constexpr bool is_punctuation(char c) {
    return c > ' ' && c <= '~' && !is_alphanumeric(c);
}

/// The run of letters that starts at `at`.
std::string_view letters_at(std::string_view text, std::size_t at);

bool is_math_environment(std::string_view name);

/// Whether it is harmless and the same in every dialect, as most formulas are.
bool is_ordinary(std::string_view latex);

/// Where a formula is going.
enum class Dialect {
    katex,
    markdown,   ///< To KaTeX or MathJax, perhaps through a Markdown parser, which must leave it be.
    table_cell, ///< The same, with no bar.
};

/// The same mathematics on one line, in what the typesetters there have in common.
std::string rewrite_latex(std::string_view latex, Dialect dialect);

} // namespace mathsolver::latex

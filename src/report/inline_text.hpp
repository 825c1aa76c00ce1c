#pragma once

#include <string>
#include <string_view>

namespace mathsolver::report {

enum class Markup {
    kept,    ///< Emphasis, lists and web links work.
    escaped, ///< Only mathematics and code spans do.
};

/// Rewrites text that holds no fenced block. See markdown.hpp for what that guarantees.
std::string rewrite_inline(std::string_view text, Markup markup);

/// LaTeX that stays harmless in a viewer that reads it as Markdown instead.
std::string harmless_math(std::string_view latex);

} // namespace mathsolver::report

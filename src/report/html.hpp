#pragma once

#include "report/tree.hpp"

#include <string>
#include <string_view>

namespace mathsolver::report {

/// For an element's content, or a quoted attribute.
std::string html_text(std::string_view text);

/// Formulas are left as LaTeX, for the page's script to typeset.
std::string to_html(Tree tree);

/// What stands around a page's content: its security policy, its style, and KaTeX with its fonts.
class PageFrame {
public:
    /// Blocks. Throws Error if KaTeX is not installed.
    PageFrame();

    [[nodiscard]] std::string opening(std::string_view title) const;
    [[nodiscard]] std::string closing() const;

private:
    std::string style_;
    std::string script_;
    std::string script_hash_;
};

} // namespace mathsolver::report

#pragma once

#include "report/fonts.hpp"
#include "report/tree.hpp"

#include <string>
#include <string_view>
#include <vector>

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

    [[nodiscard]] std::string opening(std::string_view title, std::string_view language) const;

    /// The fonts come here, since a batch's page knows only at its end which of them it needs.
    [[nodiscard]] std::string closing(const FontNeeds& needs) const;

private:
    struct FontFace {
        std::string name;
        std::string rule;
    };

    /// Moves the `@font-face` rules to `fonts_`, with their files inside. Returns the rest.
    std::string take_fonts(std::string_view css);

    std::vector<FontFace> fonts_;
    std::string style_;
    std::string script_;
    std::string script_hash_;
};

} // namespace mathsolver::report

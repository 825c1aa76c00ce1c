#pragma once

#include <string_view>

namespace mathsolver::report {

/// Which of KaTeX's fonts a page's formulas can ask for. A missing font would silently turn ℝ
/// into R, so whatever page/font_needs.csv does not list needs them all.
class FontNeeds {
public:
    /// For whole elements of a page's content.
    void add(std::string_view html);

    [[nodiscard]] bool has_formulas() const { return needs_ != 0; }

    /// For a name such as `KaTeX_Main-Bold`.
    [[nodiscard]] bool includes(std::string_view font) const;

private:
    unsigned needs_ = 0;
};

} // namespace mathsolver::report

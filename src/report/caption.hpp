#pragma once

#include <mathsolver/solution.hpp>

namespace mathsolver::report {

/// What a figure shows, as plain text with formulas: the title that the code gave it if that can
/// be told, or else the words of its name. Empty if those say nothing, as in `figure_2.png`.
std::string caption_of(const File& figure, const std::vector<Run>& runs);

} // namespace mathsolver::report

#pragma once

#include "report/markup.hpp"
#include "report/words.hpp"

namespace mathsolver::report {

/// Each run with its output, under headings of level `level` if there are several.
std::string code_section(const std::vector<Run>& runs, const Markup& markup, const Words& words,
                         int level);

/// `content`, which shows that run, behind a line that opens it. Markdown leaves a short one open.
std::string folded_run(const Run& run, std::string_view title, std::string_view content,
                       const Markup& markup, const Words& words);

} // namespace mathsolver::report

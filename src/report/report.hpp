#pragma once

#include <mathsolver/solution.hpp>

#include <filesystem>
#include <string>

namespace mathsolver::report {

/// The Markdown report, with links that work from `folder`.
std::string render_report(const Solution& solution, const std::filesystem::path& folder);

/// The same as one problem of a longer document, which links to the report for the code.
std::string render_chapter(const Solution& solution, const std::filesystem::path& folder);

} // namespace mathsolver::report

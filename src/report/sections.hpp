#pragma once

#include "base/placeholders.hpp"
#include "report/markup.hpp"
#include "report/report.hpp"

namespace mathsolver::report {

struct SectionOptions {
    Markup markup;
    bool code = true;
    int top_level = 2; ///< Of the headings that the sections stand under.

    /// Whether the layout has `{{reading}}`. If not, the check says how it read the question.
    bool places_reading = true;
};

/// What each placeholder of a report template stands for. The names are public: see
/// docs/reference/reports.md. Blocks, to read the files that a page embeds.
base::Placeholders sections_of(const Solution& solution, const SectionOptions& section_options,
                               const Place& place);

/// The target of a link to that file.
std::string link_from(const Place& place, const std::filesystem::path& file);

} // namespace mathsolver::report

#pragma once

#include "report/fonts.hpp"
#include "report/style.hpp"
#include "report/words.hpp"

#include <mathsolver/solution.hpp>

#include <filesystem>
#include <optional>
#include <string>

// These block: a page reads the files that it embeds.
namespace mathsolver::report {

struct Place {
    std::filesystem::path folder; ///< Where the document will be, for its links.
    std::filesystem::path out;    ///< The output folder that holds the solution's files.
};

std::string render_report(const Solution& solution, const Style& style, const Place& place);

/// What a batch knows of a solution.
struct BatchNotes {
    std::size_t votes = 0; ///< 0 unless there were several samples.
    std::size_t samples = 0;
    std::optional<std::string> missed_answer;
    bool is_failure = false;
};

// A document of many solutions is its opening, any number of chapters, and its closing.
// `source` names the file of problems, and may be empty. `fonts` has had every chapter added.
std::string render_opening(std::string_view source, const Words& words, const Style& style);
std::string render_chapter(const Solution& solution, const BatchNotes& notes, const Style& style,
                           const Place& place);
std::string render_closing(const Style& style, const FontNeeds& fonts);

} // namespace mathsolver::report

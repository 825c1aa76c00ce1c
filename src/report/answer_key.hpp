#pragma once

#include "report/markup.hpp"
#include "report/report.hpp"

// What --answers-only writes: each answer, and a mark on any that is not verified.
namespace mathsolver::report {

std::string_view key_title(const Words& words);

/// Says what the lack of a mark means.
std::string key_legend(const Words& words, const Markup& markup);

/// `label` is the problem's number, and may be empty.
std::string key_entry(std::string_view label, const Solution& solution, const BatchNotes& notes,
                      const Markup& markup);

} // namespace mathsolver::report

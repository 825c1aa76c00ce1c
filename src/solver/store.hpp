#pragma once

#include "base/async/task.hpp"
#include "record/layout.hpp"
#include "report/style.hpp"

#include <mathsolver/events.hpp>

// The first two block, and throw Error with ErrorKind::output.
namespace mathsolver::solver {

/// Proves that everything a solve writes can be written.
void prepare_output(const record::Layout& layout);

/// Writes the report and the record, and notes their paths in the solution. If one cannot be
/// written the other is still tried.
void store(Solution& solution, const record::Layout& layout, const report::Style& style);

/// Writes the handout of a solution that was just stored, and makes it the solution's `report`.
/// With Options::store off it becomes `report_text` instead. Returns the warnings.
Task<std::vector<std::string>> add_handout(Solution& solution, const Options& options,
                                           const report::Style& style);

} // namespace mathsolver::solver

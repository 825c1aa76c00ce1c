#pragma once

#include "base/async/task.hpp"
#include "batch/batch_folder.hpp"
#include "report/report.hpp"

namespace mathsolver::batch {

/// A batch's key, or its document in a format that is converted. It is held in memory.
class BatchHandout {
public:
    /// `source` names the file of problems.
    BatchHandout(const report::Style& style, report::Place place, std::string source);

    /// Blocks.
    void add(const Solution& solution, const report::BatchNotes& notes);

    /// Makes it the summary's `document`, or notes there why not. Returns the warnings.
    Task<std::vector<std::string>> publish(const Options& options, const BatchFolder& folder,
                                           BatchSummary& summary);

private:
    void open(const report::Words& words);

    const report::Style& style_;
    report::Place place_;
    std::string source_;
    std::string text_;
};

} // namespace mathsolver::batch

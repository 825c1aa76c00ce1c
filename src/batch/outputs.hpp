#pragma once

#include "base/os/file_writer.hpp"
#include "batch/batch_handout.hpp"
#include "batch/scorer.hpp"
#include "report/report.hpp"

#include <span>

namespace mathsolver::batch {

/// A cell escaped against CSV injection, and against conversion to a date or another number.
std::string csv_text(std::string_view text);

/// The students' version is `solutions.md` like any other, since scripts read it there. It is also
/// kept under this name, which the full version never replaces.
std::filesystem::path students_copy_of(std::filesystem::path document);

/// The results file, the table and the document. They atomically replace those of the last run once
/// they are complete.
class Outputs {
public:
    Outputs(const Plan& plan, const BatchOptions& options, const report::Style& style,
            const std::optional<report::Style>& handout, const std::filesystem::path& out);

    Task<> begin();

    /// The document shows the vote's winner.
    Task<> add(const Problem& problem, std::span<const BatchResult> results,
               const Scorer::Vote& vote);

    /// Also notes the files' paths in the summary. Returns what keep_other_run() has to say.
    Task<std::string> finish(BatchSummary& summary);

    /// After finish(), so that its failure costs nothing else. Returns the warnings.
    Task<std::vector<std::string>> add_handout(const Options& options, BatchSummary& summary);

private:
    struct Chapter {
        Solution solution;
        report::BatchNotes notes;
    };

    /// The students' version is no evaluation.
    [[nodiscard]] bool opens_with_scores() const { return style_.frame && style_.code; }

    /// In the language of the first problem.
    Task<> open_document(const report::Words& words);
    Task<> append_to_document(std::string_view text);
    Task<> write_chapters();
    Task<> write_summary(const BatchSummary& summary);
    Task<> finish_document(const BatchSummary& summary);
    [[nodiscard]] std::string table_row(const Problem& problem, const BatchResult& result) const;

    const BatchFolder& folder_;
    const RunSettings& settings_;
    std::string settings_cell_;
    const BatchOptions& options_;
    const report::Style& style_;
    report::Place place_;
    base::FileWriter results_;
    base::FileWriter table_;
    base::FileWriter document_;
    base::FileWriter students_copy_;
    bool is_document_open_ = false;
    report::FontNeeds fonts_;
    std::vector<Chapter> unwritten_; ///< Rendered several at a time on a helper thread.
    std::size_t unwritten_size_ = 0;
    std::optional<LineFile> held_back_; ///< The chapters, until the scores above them are known.
    std::size_t failures_ = 0;
    std::optional<BatchHandout> handout_;
};

} // namespace mathsolver::batch

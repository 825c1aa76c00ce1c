#include "batch/outputs.hpp"

#include "base/async/blocking.hpp"
#include "base/text.hpp"
#include "batch/kept_runs.hpp"
#include "batch/result_json.hpp"
#include "record/layout.hpp"
#include "record/record.hpp"
#include "report/scores.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mathsolver::batch {
namespace {

namespace fs = std::filesystem;

Solution untried(const Problem& problem) {
    Solution solution;
    solution.id = problem.id;
    solution.problem = problem.text;
    solution.status = Status::incomplete;
    solution.error.emplace(ErrorKind::cut_short, "It has not been tried yet. Run the batch again.");
    return solution;
}

/// Whether the document's filter keeps the problem.
bool is_failure(const Scorer::Vote& vote) {
    const BatchResult* shown = vote.winner;
    return shown == nullptr || vote.is_outvoted || shown->solution.status != Status::solved ||
           !shown->correct.value_or(shown->solution.check.verdict != Verdict::refuted);
}

} // namespace

std::string csv_text(std::string_view text) {
    constexpr std::size_t longest_cell = 32'000;
    std::string cell = base::printable(base::first_characters(base::trim(text), longest_cell));
    const auto lower = base::to_lower(cell);
    const bool plain_integer = !cell.empty() && cell.size() < 10 &&
                               std::ranges::all_of(cell, base::is_digit) &&
                               (cell[0] != '0' || cell == "0");
    const bool starts_as_text =
        cell.empty() || cell[0] == '\\' ||
        (base::is_letter(cell[0]) && lower != "true" && lower != "false") ||
        // Full-width signs start a formula in some spreadsheets.
        (static_cast<unsigned char>(cell[0]) >= 0x80 && !cell.starts_with("\xEF\xBC"));
    base::replace_all(cell, "\"", "\"\"");
    return fmt::format("\"{}{}\"", plain_integer || starts_as_text ? "" : "'", cell);
}

fs::path students_copy_of(fs::path document) {
    return document.replace_filename(document.stem().string() + "_no-code" +
                                     document.extension().string());
}

Outputs::Outputs(const Plan& plan, const BatchOptions& options, const report::Style& style,
                 const std::optional<report::Style>& handout, const fs::path& out)
    : folder_(plan.folder()), settings_(plan.settings),
      settings_cell_(csv_text(settings_text(settings_.shown))), options_(options), style_(style),
      place_{folder_.path(), out}, results_(folder_.path()), table_(folder_.path()),
      document_(folder_.path()), students_copy_(folder_.path()) {
    if (handout && options.reports) {
        handout_.emplace(*handout, place_,
                         options.file == "-" ? "" : options.file.filename().string());
    }
}

Task<> Outputs::begin() {
    // Without the byte-order mark, Excel takes UTF-8 for a local encoding.
    std::string header = "\xEF\xBB\xBFid,sample,problem,status,answer,expected,correct,check,"
                         "cost_usd,seconds,report,error";
    for (const auto& column : options_.group_by) {
        header += "," + csv_text(column);
    }
    // Last, so that no earlier release's column moves.
    header += ",basis,parts,disputed,lines_tested,lines_false,cut_off,first_correct,corrections,"
              "model,address,settings,unreadable\r\n";
    co_await table_.append(header);
}

Task<> Outputs::open_document(const report::Words& words) {
    if (!std::exchange(is_document_open_, true)) {
        const auto source = options_.file == "-" ? "" : options_.file.filename().string();
        const auto opening = report::render_opening(source, words, style_);
        co_await append_to_document(opening);
    }
}

Task<> Outputs::append_to_document(std::string_view text) {
    co_await document_.append(text);
    if (!style_.code) {
        co_await students_copy_.append(text);
    }
}

std::string Outputs::table_row(const Problem& problem, const BatchResult& result) const {
    const Solution& solution = result.solution;
    const auto report =
        solution.report.empty() ? "" : record::way_from(folder_.path(), solution.report);
    std::vector<std::string> cells{csv_text(solution.id),
                                   std::to_string(result.sample),
                                   csv_text(solution.problem),
                                   std::string(to_string(solution.status)),
                                   csv_text(solution.answer.value_or("")),
                                   csv_text(result.expected.value_or("")),
                                   result.correct ? fmt::format("{}", *result.correct) : "",
                                   std::string(to_string(solution.check.verdict)),
                                   solution.cost_usd ? fmt::format("{:.6f}", *solution.cost_usd)
                                                     : "",
                                   fmt::format("{:.3f}", solution.seconds),
                                   report, // Our own name, with nothing to quote.
                                   csv_text(solution.error ? solution.error->what() : "")};
    std::ranges::transform(problem.groups, std::back_inserter(cells), csv_text);
    std::vector<std::string> parts;
    parts.reserve(solution.check.parts.size());
    for (const PartCheck& part : solution.check.parts) {
        parts.push_back(part.label + ": " + record::verdict_text(part.verdict, part.basis));
    }
    cells.emplace_back(solution.check.basis ? to_string(*solution.check.basis) : "");
    cells.push_back(csv_text(fmt::format("{}", fmt::join(parts, "; "))));
    const auto& steps = solution.check.steps;
    cells.push_back(fmt::format("{}", solution.check.disputed));
    cells.push_back(steps ? std::to_string(steps->tested) : "");
    cells.push_back(steps ? std::to_string(steps->false_lines.size()) : "");
    cells.push_back(fmt::format("{}", result.cut_off));
    cells.push_back(result.first_correct ? fmt::format("{}", *result.first_correct) : "");
    cells.push_back(std::to_string(result.corrections));
    cells.push_back(csv_text(solution.model));
    cells.push_back(csv_text(result.address));
    cells.push_back(settings_cell_);
    cells.push_back(fmt::format("{}", result.unreadable));
    return fmt::format("{}\r\n", fmt::join(cells, ","));
}

Task<> Outputs::add(const Problem& problem, std::span<const BatchResult> results,
                    const Scorer::Vote& vote) {
    for (const BatchResult& result : results) {
        const auto line = result_line(result, folder_.path()) + "\n";
        unwritten_size_ += line.size();
        co_await results_.append(line);
        const auto row = table_row(problem, result);
        co_await table_.append(row);
    }
    if (!options_.reports) {
        co_return;
    }

    if (!is_document_open_) {
        co_await open_document(report::words_for(problem.text));
    }
    const BatchResult* shown = vote.winner;
    report::BatchNotes notes{options_.samples > 1 ? vote.votes : 0, results.size()};
    notes.is_failure = is_failure(vote);
    failures_ += notes.is_failure ? 1U : 0U;
    if (shown != nullptr && shown->correct == false && shown->solution.status == Status::solved) {
        notes.missed_answer = shown->expected.value_or("");
    }
    unwritten_.push_back({shown != nullptr ? shown->solution : untried(problem), notes});
    unwritten_size_ += problem.text.size();

    // A page's chapter holds its pictures, and so may be far larger than its result.
    constexpr std::size_t most_chapters = 32;
    constexpr std::size_t most_bytes = std::size_t{128} << 10;
    if (style_.frame || unwritten_.size() >= most_chapters || unwritten_size_ >= most_bytes) {
        co_await write_chapters();
    }
}

Task<> Outputs::write_chapters() {
    std::string chapters;
    const std::function<void()> render = [&] {
        for (const auto& [solution, notes] : unwritten_) {
            chapters += report::render_chapter(solution, notes, style_, place_);
            if (handout_) {
                handout_->add(solution, notes);
            }
        }
        if (style_.frame) {
            fonts_.add(chapters);
        }
        if (opens_with_scores() && !chapters.empty()) {
            if (!held_back_) {
                held_back_.emplace(folder_.path() / ("." + base::random_id()),
                                   LineFile::Mode::scratch);
            }
            held_back_->append(std::exchange(chapters, {}));
        }
    };
    co_await base::run_blocking(render);
    unwritten_.clear();
    unwritten_size_ = 0;
    co_await append_to_document(chapters);
}

Task<> Outputs::finish_document(const BatchSummary& summary) {
    co_await open_document(report::english()); // If there was no problem.
    co_await write_chapters();
    if (opens_with_scores()) {
        const auto scores =
            report::render_scores(summary, settings_text(summary.settings), failures_);
        co_await append_to_document(scores);
    }
    std::string piece;
    std::uint64_t offset = 0;
    const std::function<void()> read_on = [&] { piece = held_back_->read({offset, 1U << 20U}); };
    while (held_back_) {
        co_await base::run_blocking(read_on);
        if (piece.empty()) {
            break;
        }
        offset += piece.size();
        co_await append_to_document(piece);
    }
    const auto closing = report::render_closing(style_, fonts_);
    co_await append_to_document(closing);
    co_await document_.publish_over(summary.document);
    if (!style_.code) {
        const auto copy = students_copy_of(summary.document);
        co_await students_copy_.publish_over(copy);
    }
}

Task<std::string> Outputs::finish(BatchSummary& summary) {
    summary.run = settings_.name;
    std::string kept;
    const std::function<void()> keep = [&] { kept = keep_other_run(folder_, summary.run); };
    co_await base::run_blocking(keep);

    summary.results = folder_.file("results", ".jsonl");
    summary.table = folder_.file("results", ".csv");
    co_await results_.publish_over(summary.results);
    co_await table_.publish_over(summary.table);
    if (options_.reports) {
        summary.document = folder_.file("solutions", style_.extension());
        co_await finish_document(summary);
    }
    co_await write_summary(summary);
    co_return kept;
}

Task<std::vector<std::string>> Outputs::add_handout(const Options& options, BatchSummary& summary) {
    std::vector<std::string> warnings;
    if (handout_) {
        warnings = co_await handout_->publish(options, folder_, summary);
        co_await write_summary(summary);
    }
    co_return warnings;
}

Task<> Outputs::write_summary(const BatchSummary& summary) {
    base::FileWriter file(folder_.path());
    const auto line = summary_line(summary, folder_.path()) + "\n";
    co_await file.append(line);
    co_await file.publish_over(folder_.file("summary", ".json"));
}

} // namespace mathsolver::batch

#include "base/text.hpp"
#include "batch/run_settings.hpp"
#include "cli/commands/commands.hpp"
#include "cli/text/cells.hpp"
#include "cli/text/latex.hpp"
#include "report/scores.hpp"

#include <mathsolver/comparison.hpp>

#include <fmt/format.h>

namespace mathsolver::cli {
namespace {

using TextTable = std::vector<std::vector<std::string>>;

/// The first row is the heading.
void print_table(const TextTable& rows, Console::Channel& out) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], width_of(row[i]));
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i + 1 < row.size(); ++i) {
            line += row[i] + std::string(widths[i] - width_of(row[i]) + 2, ' ');
        }
        out.print(line + row.back() + "\n", &row == rows.data() ? Style::bold : Style::plain);
    }
}

std::string run_label(std::size_t index) {
    return index < 26 ? std::string(1, static_cast<char>('A' + index)) : std::to_string(index + 1);
}

void print_runs(const std::vector<ComparedRun>& runs, Console::Channel& out) {
    TextTable rows{{"Run", "Model", "Accuracy", "First try", "Corrections", "Cut off", "Cost"}};
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const ComparedRun& run = runs[i];
        out.print(run_label(i) + ": ", Style::bold);
        out.print_path(run.results);
        out.print("\n");
        if (!run.settings.empty()) {
            out.print("   " + base::excerpt(batch::settings_text(run.settings), 1000) + "\n",
                      Style::dim);
        }
        rows.push_back({run_label(i),
                        run.model.empty() ? "formula engine" : base::excerpt(run.model, 60),
                        report::score_text(run.score),
                        fmt::format("{:.1f}%", 100 * run.first_try.accuracy.value_or(0)),
                        std::to_string(run.corrections), std::to_string(run.cut_off),
                        run.cost_usd ? fmt::format("${:.4f}", *run.cost_usd) : "unknown"});
    }
    out.print("\n");
    print_table(rows, out);
}

void print_difference(const std::string& label, const PairedDifference& paired, Console& console) {
    console.out.print(label + " against A: ", Style::bold);
    console.out.print(fmt::format("{:+.1f} points, 95% interval {:+.1f} to {:+.1f}\n",
                                  100 * paired.difference, 100 * paired.low, 100 * paired.high));
    console.out.print(
        fmt::format("   Better on {} and worse on {} of the {} that both scored.{}\n",
                    paired.better, paired.worse, paired.problems,
                    paired.low <= 0 && paired.high >= 0 ? " The difference may be chance." : ""));
}

std::string score_cell(const ProblemScore& score) {
    if (score.scored != 1) {
        return score.scored == 0 ? "not scored"
                                 : fmt::format("{} of {}", score.correct, score.scored);
    }
    return (score.correct > 0 ? "✓ " : "✗ ") +
           (score.answer ? base::excerpt(answer_line(*score.answer), 20) : "no answer");
}

void print_differing(const BatchComparison& comparison, Console::Channel& out) {
    if (comparison.differing.empty()) {
        out.print("They differ on no problem.\n");
        return;
    }
    TextTable rows{{"Id"}};
    for (std::size_t i = 0; i < comparison.runs.size(); ++i) {
        rows[0].push_back(run_label(i));
    }
    rows[0].insert(rows[0].end(), {"Expected", "Problem"});
    for (const DifferingProblem& problem : comparison.differing) {
        auto& row = rows.emplace_back(1, base::excerpt(problem.id, 40));
        for (const ProblemScore& score : problem.runs) {
            row.push_back(score_cell(score));
        }
        row.push_back(readable_line(problem.expected, 20));
        row.push_back(readable_line(problem.problem, 50));
    }
    print_table(rows, out);
}

Task<Exit> show_comparison(BatchComparison comparison, bool json, Console& console) {
    for (std::size_t i = 1; i < comparison.runs.size(); ++i) {
        if (const auto reworded = comparison.runs[i].against_first->reworded; reworded > 0) {
            console.err.print_words(
                fmt::format("⚠ {} words {} of A's problems differently. They are paired by id and "
                            "expected answer, so make sure that both runs are of one data set.\n",
                            run_label(i), reworded),
                Style::warning);
        }
    }
    if (json) {
        console.out.print_raw(to_json(comparison) + "\n");
        co_return Exit::success;
    }
    print_runs(comparison.runs, console.out);
    console.out.print("\n");
    for (std::size_t i = 1; i < comparison.runs.size(); ++i) {
        print_difference(run_label(i), *comparison.runs[i].against_first, console);
    }
    console.out.print("\n");
    print_differing(comparison, console.out);
    co_return Exit::success;
}

} // namespace

Task<Exit> compare_command(const Arguments& arguments, Console& console) {
    if (arguments.operands.empty()) {
        throw Error(ErrorKind::invalid_input,
                    "Give the batches to compare, as in: mathsolver compare one/batches/sheet "
                    "other/batches/sheet");
    }
    const std::vector<std::filesystem::path> batches(arguments.operands.begin(),
                                                     arguments.operands.end());
    return show_comparison(compare_batches(batches), arguments.json, console);
}

} // namespace mathsolver::cli

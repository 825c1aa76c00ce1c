#include "cli/commands/batch_view.hpp"

#include "base/text.hpp"
#include "batch/batch_folder.hpp"
#include "batch/run_settings.hpp"
#include "cli/commands/commands.hpp"
#include "cli/text/latex.hpp"
#include "record/check_text.hpp"
#include "report/scores.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mathsolver::cli {
namespace {

std::string duration_text(Seconds time) {
    const auto seconds = static_cast<long>(time.count());
    if (seconds >= 3600) {
        return fmt::format("{}h {}m", seconds / 3600, seconds % 3600 / 60);
    }
    return seconds >= 60 ? fmt::format("{}m {}s", seconds / 60, seconds % 60)
                         : fmt::format("{}s", seconds);
}

std::string progress_text(const BatchProgress& progress) {
    std::string text = fmt::format("{}/{} done · {} failed · ${:.2f}", progress.done,
                                   progress.total, progress.failed, progress.cost_usd);
    text += progress.time_left ? fmt::format(" · {} left", duration_text(*progress.time_left))
                               : fmt::format(" · {} so far", duration_text(progress.elapsed));
    if (!progress.waiting_for.empty()) {
        text += " · " + progress.waiting_for;
    }
    if (!progress.in_flight.empty()) {
        const auto ids = fmt::format("{}", fmt::join(progress.in_flight, ", "));
        text +=
            fmt::format(" · {} in flight: {}", progress.in_flight.size(), base::excerpt(ids, 60));
    }
    return text;
}

std::string bar_of(const BatchProgress& progress) {
    constexpr std::size_t width = 16;
    const std::size_t filled =
        width * (progress.done + progress.failed) / std::max<std::size_t>(progress.total, 1);
    std::string bar;
    for (std::size_t i = 0; i < width; ++i) {
        bar += i < filled ? "█" : "░";
    }
    return bar;
}

std::string counts_text(const BatchSummary& summary) {
    std::string text = fmt::format("{} of {} solved", summary.solved, summary.total);
    for (const auto& [count, word] :
         {std::pair(summary.declined, "declined"), std::pair(summary.incomplete, "incomplete"),
          std::pair(summary.failed, "failed"), std::pair(summary.missing, "not tried")}) {
        text += count > 0 ? fmt::format(", {} {}", count, word) : "";
    }
    return text;
}

} // namespace

void BatchView::show(const BatchEvent& event) {
    std::visit([this](const auto& alternative) { on(alternative); }, event);
    draw_bar();
}

bool BatchView::can_resume() const {
    std::error_code ignored;
    return std::filesystem::exists(journal_, ignored);
}

void BatchView::on(const BatchStarted& event) {
    journal_ = event.folder / ("journal" + batch::shard_suffix(options_) + ".jsonl");
    const auto problems = event.total / static_cast<std::size_t>(options_.samples);
    console_.err.print(
        fmt::format(
            "{} problem{}, read as {}.{}\n", problems, problems == 1 ? "" : "s", event.read_as,
            event.already_done > 0 ? fmt::format(" {} done earlier.", event.already_done) : ""),
        Style::dim);
}

void BatchView::on(const BatchResult& event) {
    auto& out = console_.out;
    if (json_) {
        out.print_raw(to_json(event) + "\n");
        return;
    }
    const Solution& solution = event.solution;
    const bool refuted = solution.check.verdict == Verdict::refuted;
    if (solution.status != Status::solved) {
        out.print("! ", Style::warning);
    } else if (event.correct == false || (refuted && !event.correct)) {
        out.print("✗ ", Style::bad);
    } else if (event.correct || solution.check.verdict == Verdict::verified) {
        out.print("✓ ", Style::good);
    } else {
        out.print("· ");
    }
    std::string line = base::excerpt(solution.id, 40);
    line += options_.samples > 1 ? fmt::format(" #{}: ", event.sample) : ": ";
    if (solution.error) {
        line += fmt::format("{}. {}", to_string(solution.status),
                            base::excerpt(describe(*solution.error), 400));
    } else {
        line += base::excerpt(answer_of(solution), 100);
        line += event.correct == false
                    ? fmt::format(" (expected {})", readable_line(*event.expected, 60))
                    : "";
        if (refuted) {
            line += " (refuted by the check)";
        } else if (solution.check.basis == Basis::proof) {
            line += " (proved)";
        } else if (solution.check.basis == Basis::second_opinion) {
            line += " (a second opinion agrees)";
        } else if (solution.check.disputed) {
            const auto& second = solution.check.second_opinion;
            line += second && second->answer
                        ? fmt::format(" (disputed: a second opinion gives {})",
                                      base::excerpt(answer_line(*second->answer), 60))
                        : " (disputed by a second opinion)";
        }
        line += event.corrections > 0 ? " (after a correction)" : "";
        if (record::has_false_line(solution.check)) {
            line += fmt::format(" (line {} is false)", solution.check.steps->false_lines[0].line);
        }
    }
    out.print(line + "\n");
}

void BatchView::on(const BatchProgress& event) {
    if (console_.err.has_controls()) {
        bar_ = bar_of(event) + " " + progress_text(event);
    } else if (event.elapsed >= next_piped_line_) {
        next_piped_line_ += Seconds(10);
        console_.err.print(progress_text(event) + "\n");
    }
}

void BatchView::on(const Notice& event) {
    console_.err.print("⚠ " + event.text + "\n", Style::warning);
}

void BatchView::draw_bar() {
    if (!bar_.empty()) {
        console_.err.show_status(bar_, Style::plain);
    }
}

void BatchView::erase_bar() {
    console_.err.clear_status();
}

void BatchView::print_row(std::string_view label, const std::string& value) {
    console_.out.print(fmt::format("{:<10} ", label), Style::bold);
    console_.out.print(value + "\n");
}

void BatchView::print_model(const BatchSummary& summary) {
    if (summary.model.empty()) {
        return;
    }
    print_row("Model:", base::excerpt(summary.model, 200));
    for (const ResultSource& source : summary.sources) {
        print_row("", report::source_text(source));
    }
    print_row("Settings:", base::excerpt(batch::settings_text(summary.settings), 1000));
}

void BatchView::print_scores(const BatchSummary& summary) {
    if (summary.score.scored > 0) {
        const std::size_t unscored = summary.total - summary.score.scored;
        print_row("Accuracy:",
                  report::score_text(summary.score) +
                      (summary.cut_off > 0
                           ? fmt::format("; {} cut off, counted as wrong", summary.cut_off)
                           : "") +
                      (summary.unreadable > 0
                           ? fmt::format("; {} unreadable, counted as wrong", summary.unreadable)
                           : "") +
                      (unscored > 0 ? fmt::format("; {} not scored", unscored) : ""));
    }
    for (const auto& [column, values] : summary.groups) {
        for (const auto& [value, score] : values) {
            print_row("", fmt::format("{} {}: {}", column, base::excerpt(value, 40),
                                      report::score_text(score)));
        }
    }
    if (summary.score.scored > 0 && !summary.model.empty()) {
        print_row("First try:",
                  fmt::format("{}; {} correction{}", report::score_text(summary.first_try),
                              summary.corrections, summary.corrections == 1 ? "" : "s"));
    }
    for (const auto& [k, rate] : summary.pass_at) {
        if ((k & (k - 1)) == 0 || k == options_.samples) {
            print_row(fmt::format("pass@{}:", k), fmt::format("{:.1f}%", 100 * rate));
        }
    }
    if (summary.majority_accuracy) {
        print_row("Majority:", fmt::format("{:.1f}%", 100 * *summary.majority_accuracy));
    }
}

void BatchView::show(const BatchSummary& summary) {
    erase_bar();
    auto& out = console_.out;
    if (json_) {
        out.print_raw(to_json(summary) + "\n");
        return;
    }
    out.print("\n");
    print_model(summary);
    print_row("Problems:", counts_text(summary));
    const auto proved = summary.proved > 0 ? fmt::format(" ({} proved)", summary.proved) : "";
    auto checks =
        fmt::format("{} verified{}, {} refuted", summary.verified, proved, summary.refuted);
    for (const auto& [count, words] :
         {std::pair(summary.reproduced, "reproduced"), std::pair(summary.disputed, "disputed"),
          std::pair(summary.with_false_line, "with a false line")}) {
        checks += count > 0 ? fmt::format(", {} {}", count, words) : "";
    }
    print_row("Check:", checks);
    print_scores(summary);
    if (summary.cost_usd != 0) {
        print_row("Cost:",
                  fmt::format("{}, for {} tokens out",
                              summary.cost_usd ? fmt::format("about ${:.4f}", *summary.cost_usd)
                                               : "unknown",
                              summary.usage.output_tokens));
    }
    print_row("Time:", duration_text(Seconds(summary.seconds)));
    for (const auto& [label, path] :
         {std::pair("Solutions:", summary.document), std::pair("Table:", summary.table),
          std::pair("Results:", summary.results)}) {
        if (path.empty()) {
            continue;
        }
        out.print(fmt::format("{:<10} ", label), Style::bold);
        out.print_path(path);
        out.print("\n");
    }
}

} // namespace mathsolver::cli

#include "cli/live_view.hpp"

#include "base/json.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace mathsolver::cli {
namespace {

constexpr Seconds piped_tick_interval{10};
// While text is flowing, it is its own sign of life.
constexpr Seconds quiet_before_tick{0.5};

std::string indented(std::string_view text, std::size_t max_lines) {
    const auto lines = base::split(text.substr(0, text.find_last_not_of('\n') + 1), '\n');
    std::string block;
    for (std::size_t i = 0; i < std::min(lines.size(), max_lines); ++i) {
        block.append("  │ ").append(base::first_characters(lines[i], 500)).push_back('\n');
    }
    if (lines.size() > max_lines) {
        block += fmt::format("  │ … {} more lines\n", lines.size() - max_lines);
    }
    return block;
}

} // namespace

void LiveView::show(const Event& event) {
    giving_way_ = giving_way_ && (std::holds_alternative<Heartbeat>(event) ||
                                  std::holds_alternative<FileFinished>(event));
    std::visit([this](const auto& alternative) { on(alternative); }, event);
}

void LiveView::finish() {
    end_line();
    if (std::exchange(passage_, Passage::none) != Passage::none) {
        channel_.print("\n");
    }
}

void LiveView::give_way() {
    finish();
    giving_way_ = true;
}

void LiveView::on(const TextDelta& event) {
    reply_begun_ = true;
    write(Passage::text, event.text, Style::plain);
}

void LiveView::on(const ThinkingDelta& event) {
    write(Passage::thinking, event.text, Style::dim);
}

void LiveView::on(const RunStarted& event) {
    reply_begun_ = true;
    write_line(fmt::format("▶ Running {}", event.language), Style::bold);
    write(Passage::other, indented(event.code, 200), Style::plain);
}

void LiveView::on(const RunFinished& event) {
    const auto& code = event.run.exit_code;
    if (code == 0) {
        write_line(event.run.output.empty() ? "◀ No output" : "◀ Output", Style::bold);
    } else {
        write_line(code ? fmt::format("◀ Failed with exit code {}", *code) : "◀ Not run",
                   Style::warning);
    }
    if (!event.run.output.empty()) {
        write(Passage::other, indented(event.run.output, 20), Style::dim);
    }
}

void LiveView::on(const ToolStarted& event) {
    const auto input = base::excerpt(base::write_json(event.call.input), 120);
    write_line(fmt::format("▶ {} {}", event.call.name, input), Style::bold);
}

void LiveView::on(const ToolFinished& event) {
    if (event.result.is_error) {
        write_line("◀ " + base::excerpt(event.result.text, 300), Style::warning);
    } else {
        write(Passage::other, indented(event.result.text, 5), Style::dim);
    }
}

void LiveView::on(const FileFinished& event) {
    // Saved files are listed with the result; a line here would cut into the streaming text.
    if (event.file.error) {
        write_line(fmt::format("⚠ {} could not be saved. {}", base::excerpt(event.file.name, 100),
                               *event.file.error),
                   Style::warning);
    }
}

void LiveView::on(const RequestStarted& /*event*/) {
    reply_begun_ = false;
    end_line();
}

void LiveView::on(const Retrying& event) {
    // The first sentence is the cause. The remedy can wait until the retries have failed.
    const auto cause = event.reason.substr(0, event.reason.rfind(". "));
    write_line(fmt::format("↻ {}. Retry {} in {:.1f} s{}.", cause, event.retry, event.delay.count(),
                           reply_begun_ ? "; the reply starts again" : ""),
               Style::warning);
}

void LiveView::on(const Heartbeat& event) {
    if (giving_way_) {
        return;
    }
    const auto tick = fmt::format("⏳ Still working… (elapsed: {}s) {}",
                                  static_cast<long>(event.elapsed.count()), event.waiting_for);
    if (!channel_.is_terminal()) {
        if (event.elapsed >= next_piped_tick_) {
            next_piped_tick_ += piped_tick_interval;
            end_line();
            channel_.print(tick + "\n");
        }
        return;
    }
    if (Clock::now() - last_write_ < quiet_before_tick) {
        return;
    }
    if (!std::exchange(tick_shown_, true) && mid_line_) {
        // Make room for a line below, remember where the text stopped, and go there.
        channel_.print_raw("\x1b"
                           "D\x1b[A\x1b"
                           "7\n");
    }
    channel_.print_in_place(tick, Style::dim);
}

void LiveView::on(const Checked& event) {
    if (event.check.verdict == Verdict::refuted) {
        write_line("✗ The check refuted this answer. " + event.check.detail, Style::bad);
    }
}

void LiveView::on(const Notice& event) {
    write_line("⚠ " + event.text, Style::warning);
}

void LiveView::write(Passage passage, std::string_view text, Style style) {
    if (text.empty()) {
        return;
    }
    erase_tick();
    if (passage != passage_) {
        finish();
        passage_ = passage;
    }
    channel_.print(text, style);
    mid_line_ = !text.ends_with('\n');
    last_write_ = Clock::now();
}

void LiveView::write_line(const std::string& text, Style style) {
    write(Passage::other, text, style);
    end_line();
}

void LiveView::end_line() {
    erase_tick();
    if (std::exchange(mid_line_, false)) {
        channel_.print("\n");
    }
}

void LiveView::erase_tick() {
    if (std::exchange(tick_shown_, false)) {
        channel_.print_raw(mid_line_ ? "\r\x1b[K\x1b"
                                       "8"
                                     : "\r\x1b[K");
    }
}

} // namespace mathsolver::cli

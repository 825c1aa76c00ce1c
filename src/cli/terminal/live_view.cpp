#include "cli/terminal/live_view.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/text/cells.hpp"
#include "record/check_text.hpp"

#include <fmt/format.h>

namespace mathsolver::cli {
namespace {

constexpr Seconds piped_tick_interval{10};
// While text is flowing, it is its own sign of life.
constexpr Seconds quiet_before_tick{0.5};
constexpr std::string_view gutter = "  │ ";
constexpr std::string_view script_language = "javascript";

/// The longest wording that fits: in a narrow window, what is waited for matters most.
std::string tick_text(Seconds elapsed, const std::string& waiting_for, std::size_t columns) {
    const auto seconds = static_cast<long>(elapsed.count());
    for (auto text : {fmt::format("⏳ Still working… (elapsed: {}s) {}", seconds, waiting_for),
                      fmt::format("⏳ Still working… {}s {}", seconds, waiting_for)}) {
        if (width_of(text) < columns) {
            return text;
        }
    }
    return fmt::format("⏳ {}s {}", seconds, waiting_for);
}

std::string_view last_line(std::string_view text) {
    text = base::trim(text);
    return text.substr(text.rfind('\n') + 1);
}

} // namespace

void LiveView::show(const Event& event) {
    giving_way_ = giving_way_ && (std::holds_alternative<Heartbeat>(event) ||
                                  std::holds_alternative<FileFinished>(event));
    std::visit([this](const auto& alternative) { on(alternative); }, event);
}

void LiveView::finish() {
    begin(Passage::none);
    channel_.clear_status();
}

void LiveView::give_way() {
    finish();
    giving_way_ = true;
}

void LiveView::on(const TextDelta& event) {
    reply_begun_ = true;
    write_prose(Passage::text, event.text);
}

void LiveView::on(const ThinkingDelta& event) {
    write_prose(Passage::thinking, event.text);
}

void LiveView::on(const CodeDelta& event) {
    if (event.text.empty()) {
        writing_.clear();
        return;
    }
    reply_begun_ = true;
    if (passage_ != Passage::code || writing_ != event.language) {
        begin(Passage::code);
        end_line();
        write(fmt::format("✎ Writing {}\n", base::excerpt(event.language, 20)), Style::bold);
        writing_ = event.language;
        written_.begin_piece();
    }
    written_.add(event.text);
    for (std::string_view rest = event.text; !rest.empty();) {
        const auto line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        write(line_breaks_ > 0 ? gutter : "", Style::plain);
        write(line, Style::plain);
        rest.remove_prefix(line.size());
    }
}

void LiveView::on(const RunStarted& event) {
    reply_begun_ = true;
    const bool is_nested = scripts_running_ > 0;
    scripts_running_ += event.language == script_language ? 1 : 0;
    if (is_nested) {
        script_calls(event.language, event.code);
        return;
    }
    const bool was_shown = written_.holds(event.code);
    // Of several pieces above, its start tells which this is.
    const bool needs_name = was_shown && (written_.pieces() > 1 || passage_ != Passage::code);
    passage_ = passage_ == Passage::code ? Passage::other : passage_;
    write_line(fmt::format("▶ Running {}{}", event.language,
                           needs_name ? ": " + base::excerpt(event.code, 40) : ""),
               Style::bold);
    if (!was_shown) {
        write_block(event.code, 200, Style::plain);
    }
}

void LiveView::on(const RunFinished& event) {
    const auto& [language, code, output, exit_code] = event.run;
    scripts_running_ -= language == script_language && scripts_running_ > 0 ? 1 : 0;
    if (scripts_running_ > 0) {
        script_hears(exit_code != 0, last_line(output));
        return;
    }
    if (const auto summary = std::exchange(calls_, ScriptCalls()).summary(); !summary.empty()) {
        write_line("  ↳ " + summary, Style::dim);
    }
    if (exit_code == 0) {
        write_line(output.empty() ? "◀ No output" : "◀ Output", Style::bold);
    } else {
        write_line(exit_code ? fmt::format("◀ Failed with exit code {}", *exit_code) : "◀ Not run",
                   Style::warning);
    }
    write_block(without_colours(output), 20, Style::dim);
}

void LiveView::on(const ToolStarted& event) {
    const auto input = base::write_json(event.call.input);
    if (scripts_running_ > 0) {
        script_calls(event.call.name, input);
    } else {
        write_line(fmt::format("▶ {} {}", event.call.name, base::excerpt(input, 120)), Style::bold);
    }
}

void LiveView::on(const ToolFinished& event) {
    if (scripts_running_ > 0) {
        script_hears(event.result.is_error, event.result.text);
    } else if (event.result.is_error) {
        write_line("◀ " + base::excerpt(event.result.text, 300), Style::warning);
    } else {
        write_block(without_colours(event.result.text), 5, Style::dim);
    }
}

void LiveView::script_calls(const std::string& name, std::string_view input) {
    if (calls_.start(name)) {
        const auto line = fmt::format("  ↳ {} {}", name, base::excerpt(input, 200));
        write_line(cut_to(line, channel_.size().columns - 1), Style::dim);
    }
}

void LiveView::script_hears(bool failed, std::string_view result) {
    if (calls_.finish(failed)) {
        write_line("  ↳ failed: " + base::excerpt(without_colours(result), 200), Style::warning);
    }
}

void LiveView::on(const FileFinished& event) {
    // A download ends at any moment, perhaps in the middle of a sentence.
    const auto name = base::excerpt(event.file.name, 100);
    if (event.file.error) {
        channel_.print_aside(fmt::format("⚠ {} could not be saved. {}", name, *event.file.error),
                             Style::warning);
    } else {
        channel_.print_aside("↓ Saved " + name, Style::dim);
    }
}

void LiveView::on(const RequestStarted& /*event*/) {
    reply_begun_ = false;
    writing_.clear();
    written_ = {};
    scripts_running_ = 0;
    write_spans(prose_.finish());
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
    const std::string calls = calls_.progress();
    const std::string waiting_for =
        calls.empty() ? event.waiting_for : "running a script: " + calls;
    if (channel_.has_controls()) {
        if (Clock::now() - last_write_ >= quiet_before_tick) {
            channel_.show_status(tick_text(event.elapsed, waiting_for, channel_.size().columns),
                                 Style::dim);
        }
    } else if (event.elapsed >= next_piped_tick_) {
        next_piped_tick_ += piped_tick_interval;
        end_line();
        write(tick_text(event.elapsed, waiting_for, std::string::npos) + "\n", Style::plain);
    }
}

void LiveView::on(const Checked& event) {
    if (event.check.verdict == Verdict::refuted) {
        write_line("✗ The check refuted this answer. " + readable(event.check.detail), Style::bad);
    } else if (event.check.disputed) {
        write_line("? " + readable(event.check.detail), Style::warning);
    }
    if (record::has_false_line(event.check)) {
        const FalseLine& first = event.check.steps->false_lines.front();
        write_line(fmt::format("✗ The check found a false line: {}. {}",
                               readable_line(first.text, 200),
                               readable(record::reason_text(first))),
                   Style::bad);
    }
}

void LiveView::on(const Notice& event) {
    write_line("⚠ " + event.text, Style::warning);
}

void LiveView::begin(Passage passage) {
    if (passage == passage_) {
        return;
    }
    write_spans(prose_.finish());
    end_line();
    write(line_breaks_ == 1 ? "\n" : "", Style::plain);
    passage_ = passage;
}

void LiveView::write_prose(Passage passage, std::string_view text) {
    if (!text.empty()) {
        begin(passage);
        prose_.set_width(channel_.size().columns);
        if (channel_.is_terminal()) {
            write_spans(prose_.feed(text));
        } else {
            write(text, Style::plain);
        }
    }
}

void LiveView::write_spans(const std::vector<Span>& spans) {
    for (const Span& span : spans) {
        write(span.text, passage_ == Passage::thinking ? Style::dim : span.style);
    }
}

void LiveView::write(std::string_view text, Style style) {
    if (text.empty()) {
        return;
    }
    const auto breaks = static_cast<int>(text.size() - (text.find_last_not_of('\n') + 1));
    if (passage_ == Passage::text || passage_ == Passage::thinking || style == Style::warning ||
        style == Style::bad) {
        channel_.print_words(text, style);
    } else {
        channel_.print(text, style);
    }
    line_breaks_ = std::min(breaks + (breaks == std::ssize(text) ? line_breaks_ : 0), 2);
    last_write_ = Clock::now();
}

void LiveView::end_line() {
    channel_.end_line();
    line_breaks_ = std::max(line_breaks_, 1);
}

void LiveView::write_line(const std::string& text, Style style) {
    begin(Passage::other);
    end_line();
    write(text, style);
    end_line();
}

void LiveView::write_block(std::string_view text, std::size_t max_lines, Style style) {
    if (text.empty()) {
        return;
    }
    const auto lines = base::split(text.substr(0, text.find_last_not_of('\n') + 1), '\n');
    for (std::size_t i = 0; i < std::min(lines.size(), max_lines); ++i) {
        const auto start = base::first_characters(lines[i], 500);
        write_line(fmt::format("{}{}{}", gutter, start, start == lines[i] ? "" : "…"), style);
    }
    if (lines.size() > max_lines) {
        write_line(fmt::format("{}… {} more lines", gutter, lines.size() - max_lines), style);
    }
}

} // namespace mathsolver::cli

#pragma once

#include "base/async.hpp"
#include "cli/console.hpp"

#include <mathsolver/events.hpp>

namespace mathsolver::cli {

/// Shows a solve's events as they come.
class LiveView {
public:
    explicit LiveView(Console::Channel& channel) : channel_(channel) {}

    void show(const Event& event);

    /// Removes the tick and ends the line.
    void finish();

    /// The same, and no tick comes until there is something else to show: a question is open.
    void give_way();

private:
    enum class Passage { none, text, thinking, other };

    void on(const TextDelta& event);
    void on(const ThinkingDelta& event);
    void on(const CodeDelta& /*event*/) {}
    void on(const RunStarted& event);
    void on(const RunFinished& event);
    void on(const ToolStarted& event);
    void on(const ToolFinished& event);
    void on(const FileFinished& event);
    void on(const RequestStarted& event);
    void on(const Retrying& event);
    void on(const Heartbeat& event);
    void on(const Checked& event);
    void on(const Notice& event);

    /// A passage of another kind starts after a blank line.
    void write(Passage passage, std::string_view text, Style style);
    void write_line(const std::string& text, Style style);
    void end_line();
    void erase_tick();

    Console::Channel& channel_;
    Passage passage_ = Passage::none;
    Clock::time_point last_write_;
    Seconds next_piped_tick_{10};
    bool mid_line_ = false;
    bool tick_shown_ = false;
    bool reply_begun_ = false;
    bool giving_way_ = false;
};

} // namespace mathsolver::cli

#pragma once

#include "support/program.hpp"

#include <termios.h>

#include <atomic>

struct VTerm;

namespace mathsolver::test {

/// A program at a terminal: we type, and see what libvterm makes of its output.
class Screen : public Program {
public:
    explicit Screen(Launch launch);

    void type(std::string_view keys);
    void resize(unsigned short columns, unsigned short rows);

    /// Every row, those that scrolled away too, without spaces at its end.
    [[nodiscard]] std::string text();

    /// The row that the cursor is in, with a bar at the cursor.
    [[nodiscard]] std::string cursor_row();

    // These read until it is so, and fail the test if the program ends or takes very long first.
    void see(std::string_view part, std::size_t times = 1);
    void see_cursor_row(std::string_view row);
    void await_ticks(std::size_t more);

    /// Waits for an empty prompt, types the line and presses Enter.
    void enter(std::string_view line);

    /// Whether the terminal is as a shell expects: lines, echo, Ctrl-C, and no bracketed pastes.
    [[nodiscard]] bool is_restored() const;

private:
    void render();
    void read_until(const std::function<bool()>& condition, std::string_view wanted);

    std::unique_ptr<VTerm, void (*)(VTerm*)> emulator_;
    std::string scrolled_;
    std::size_t rendered_ = 0;
    std::size_t prompt_after_ = 0; ///< The length of the output when a line was last entered.
    termios initial_modes_{};
};

/// A Scene whose program runs at a terminal, with a history of its own.
struct TerminalScene : Scene {
    [[nodiscard]] Launch launch(const std::vector<std::string>& arguments = {},
                                const std::vector<std::string>& environment = {}) const;

    /// The text of the last user message in the request of this number, from 0.
    [[nodiscard]] std::string question(std::size_t request) const;
    [[nodiscard]] fs::path history() const { return folder.path() / "state/mathsolver/history"; }

    /// Streams the reply as far as `mark`, and the rest once `go_on` is set.
    [[nodiscard]] Handler pauses_at(const Reply& reply, std::string_view mark) const;

    std::shared_ptr<std::atomic<bool>> go_on = std::make_shared<std::atomic<bool>>(false);
};

} // namespace mathsolver::test

#pragma once

#include <mathsolver/options.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <thread>

namespace mathsolver::cli {

enum class Style { plain, bold, dim, good, warning, bad };

/// Standard output and standard error, written in order by a thread of their own: a pipe that
/// nobody reads must not stall the `io_context`.
class Console {
public:
    class Channel {
    public:
        Channel(Console& console, int descriptor);

        /// Anybody's text. Control sequences in it do not reach the terminal.
        void print(std::string_view text, Style style = Style::plain);

        /// Replaces the current line. A narrow window cuts it rather than scroll.
        void print_in_place(std::string_view text, Style style);

        /// Our own control sequences, or JSON.
        void print_raw(std::string_view bytes);

        [[nodiscard]] bool is_terminal() const { return terminal_; }

    private:
        Console& console_;
        int descriptor_;
        bool terminal_;
        bool colour_;
    };

    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    /// Waits until all is written, but no longer than `patience`. False if standard output failed.
    bool finish(Seconds patience);

    /// Whether both channels lead to the same terminal, pipe or file.
    static bool channels_are_joined();

    Channel out;
    Channel err;

private:
    struct Queue;
    std::shared_ptr<Queue> queue_;
    std::thread writer_;
};

} // namespace mathsolver::cli

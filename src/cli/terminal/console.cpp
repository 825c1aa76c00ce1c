#include "cli/terminal/console.hpp"

#include "base/text.hpp"
#include "cli/terminal/modes.hpp"
#include "cli/text/cells.hpp"
#include "cli/text/graphics.hpp"
#include "cli/text/word_wrap.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace mathsolver::cli {
namespace {

constexpr std::string_view save_cursor = "\x1b\x37";
constexpr std::string_view restore_cursor = "\x1b\x38";
constexpr std::string_view make_room_below = "\x1b\x44\x1b[A";

// To tmux, erasing from the top left corner is clearing the screen, which it first copies to the
// scrollback. So this erases from the second column on, and then the line.
constexpr std::string_view erase_line_and_below = "\r\x1b[C\x1b[J\r\x1b[K";

int style_code(Style style) {
    switch (style) {
    case Style::bold: return 1;
    case Style::dim: return 2;
    case Style::italic: return 3;
    case Style::code: return 36;
    case Style::good: return 32;
    case Style::warning: return 33;
    case Style::bad: return 31;
    case Style::plain: break;
    }
    return 0;
}

} // namespace

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// The last line of standard error, and what is shown or waiting below it.
struct Console::Line {
    std::recursive_mutex mutex;
    std::size_t column = 0;
    std::size_t width = 0; ///< Of the window, when the line was begun.
    int continued = 0;     ///< TerminalModes::times_continued(), when we last wrote.
    bool status_shown = false;
    bool status_below = false; ///< The cursor is to go back up when the status is cleared.
    bool lent = false;
    std::string asides;
    WordWrap words;
};

Console::Channel::Channel(Console& console, int descriptor)
    : console_(console), descriptor_(descriptor), terminal_(::isatty(descriptor) == 1),
      controls_(terminal_ && variable("TERM") != "dumb"),
      colour_(controls_ && variable("NO_COLOR").empty()),
      shares_line_(descriptor == STDERR_FILENO || channels_are_joined()) {}

Console::Size Console::Channel::size() const {
    winsize window{};
    const bool known = terminal_ && ::ioctl(descriptor_, TIOCGWINSZ, &window) == 0;
    return {known && window.ws_col > 0 ? window.ws_col : 80U,
            known && window.ws_row > 0 ? window.ws_row : 24U};
}

std::string Console::Channel::styled(std::string_view text, Style style) const {
    return colour_ && style != Style::plain
               ? fmt::format("\x1b[{}m{}\x1b[0m", style_code(style), text)
               : std::string(text);
}

void Console::Channel::print(std::string_view text, Style style) {
    const std::string safe = harmless(text);
    const std::scoped_lock lock(console_.line_->mutex);
    const std::size_t first_line = console_.line_->asides.empty() ? 0 : safe.find('\n') + 1;
    for (const auto part : {std::string_view(safe).substr(0, first_line),
                            std::string_view(safe).substr(first_line)}) {
        if (!part.empty()) {
            write(styled(part, style), part);
        }
    }
}

void Console::Channel::print_words(std::string_view text, Style style) {
    if (!controls_ || !shares_line_ || style == Style::code) {
        print(text, style);
        return;
    }
    Line& line = *console_.line_;
    const std::scoped_lock lock(line.mutex);
    const std::string safe = harmless(text);
    for (const auto part : base::split(safe, '\n')) {
        print(part.data() == safe.data() ? "" : "\n");
        if (part.empty()) {
            continue;
        }
        console_.err.clear_status();
        const std::size_t width = size().columns;
        if (line.width != width) {
            end_line();
        }
        WordWrap words = line.column == 0 ? WordWrap() : line.words;
        const auto [erase, spans] = words.feed({std::string(part), style}, line.column, width);
        std::string bytes = erase > 0 ? fmt::format("\x1b[{}D\x1b[K", erase) : "";
        std::string visible;
        for (const Span& span : spans) {
            bytes += span.text.empty() ? "" : styled(span.text, span.style);
            visible += span.text;
        }
        write(bytes, visible);
        line.words = std::move(words);
    }
}

void Console::Channel::print_prose(std::string_view markdown, Style style) {
    if (!terminal_) {
        print(markdown, style);
        return;
    }
    for (const Span& span : typeset(markdown, size().columns)) {
        print_words(span.text, style == Style::plain ? span.style : style);
    }
}

void Console::Channel::print_path(const std::filesystem::path& path) {
    // The Linux console shows the sequence of a link rather than ignore it.
    if (!controls_ || variable("TERM") == "linux") {
        print(path.string());
        return;
    }
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    std::error_code ignored;
    const std::string url =
        file_url(host.data(), std::filesystem::absolute(path, ignored).lexically_normal());
    const std::string name = harmless(path.string());
    write(fmt::format("\x1b]8;;{}\x1b\\{}\x1b]8;;\x1b\\", url, name), name);
}

void Console::Channel::print_raw(std::string_view bytes) {
    write(bytes, bytes.ends_with('\n') ? "\n" : "");
}

void Console::Channel::print_aside(std::string_view text, Style style) {
    const std::scoped_lock lock(console_.line_->mutex);
    console_.line_->asides += styled(harmless(text), style) + "\n";
    console_.err.flush_asides();
}

void Console::Channel::write(std::string_view bytes, std::string_view visible) {
    Line& line = *console_.line_;
    const std::scoped_lock lock(line.mutex);
    console_.err.clear_status();
    console_.queue_.push(descriptor_, bytes);
    if (shares_line_ && !visible.empty()) {
        line.width = line.column == 0 || visible.find('\n') != std::string_view::npos
                         ? size().columns
                         : line.width;
        line.column = column_after(line.column, visible, line.width);
        line.words = WordWrap();
        console_.err.flush_asides();
    }
}

void Console::Channel::flush_asides() {
    Line& line = *console_.line_;
    if (line.column == 0 && !line.lent && !line.asides.empty()) {
        print_raw(std::exchange(line.asides, ""));
    }
}

void Console::Channel::end_line() {
    const std::scoped_lock lock(console_.line_->mutex);
    clear_status();
    if (console_.line_->column > 0) {
        print("\n");
    }
}

void Console::Channel::show_status(std::string_view text, Style style) {
    Line& line = *console_.line_;
    const std::scoped_lock lock(line.mutex);
    clear_status();
    const std::size_t width = size().columns;
    if (!line.asides.empty() || line.width != width) {
        end_line();
    }
    std::string bytes;
    if (line.column >= width) {
        bytes = " \r"; // Wraps, as the text would have. A saved cursor would forget to.
        line.column = 0;
    } else if (line.column > 0) {
        bytes.append(make_room_below).append(save_cursor).append("\r\n");
        line.status_below = true;
    }
    // The cursor waits at the start, where it stays if the terminal rewraps the line.
    bytes += styled(cut_to(harmless(text), width - 1), style) + "\r";
    console_.queue_.push(descriptor_, bytes);
    line.status_shown = true;
}

void Console::Channel::clear_status() {
    Line& line = *console_.line_;
    const std::scoped_lock lock(line.mutex);
    const int continued = TerminalModes::times_continued();
    if (std::exchange(line.continued, continued) != continued) {
        line.column = 0;
        line.status_shown = line.status_below = false;
    }
    if (!std::exchange(line.status_shown, false)) {
        return;
    }
    std::string bytes(erase_line_and_below);
    if (std::exchange(line.status_below, false)) {
        // In a resized window the saved place is wrong, so the text goes on from here.
        const bool resized = line.width != size().columns;
        bytes += resized ? "" : restore_cursor;
        line.column = resized ? 0 : line.column;
    }
    console_.queue_.push(descriptor_, bytes);
}

void Console::Channel::lend_line() {
    const std::scoped_lock lock(console_.line_->mutex);
    end_line();
    console_.line_->lent = true;
}

void Console::Channel::take_line_back() {
    const std::scoped_lock lock(console_.line_->mutex);
    if (std::exchange(console_.line_->lent, false)) {
        console_.line_->column = 0;
    }
    flush_asides();
}

Console::Console()
    : out(*this, STDOUT_FILENO), err(*this, STDERR_FILENO), line_(std::make_unique<Line>()) {}

Console::~Console() = default;

bool Console::finish(Seconds patience) {
    err.take_line_back();
    return queue_.finish(patience);
}

bool Console::channels_are_joined() {
    struct stat output{};
    struct stat errors{};
    return ::fstat(STDOUT_FILENO, &output) == 0 && ::fstat(STDERR_FILENO, &errors) == 0 &&
           output.st_dev == errors.st_dev && output.st_ino == errors.st_ino;
}

} // namespace mathsolver::cli

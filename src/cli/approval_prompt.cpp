#include "cli/approval_prompt.hpp"

#include "base/blocking.hpp"
#include "base/descriptor.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <termios.h>

namespace mathsolver::cli {
namespace {

std::optional<std::string> read_line(int descriptor) {
    std::string line;
    char c = 0;
    for (;;) {
        const auto count = ::read(descriptor, &c, 1);
        if (count == 1 && c != '\n') {
            line += c;
        } else if (count >= 0 || errno != EINTR) {
            return count == 1 || !line.empty() ? std::optional(line) : std::nullopt;
        }
    }
}

/// Standard input may be used up, having held the question. Then the terminal is asked.
std::optional<std::string> read_answer() {
    if (auto line = read_line(STDIN_FILENO); line || ::isatty(STDIN_FILENO) != 0) {
        return line;
    }
    const base::Descriptor terminal(::open("/dev/tty", O_RDONLY | O_CLOEXEC));
    return terminal.is_open() ? read_line(terminal.get()) : std::nullopt;
}

/// Nothing is shortened, and a carriage return, which Python takes for a new line, shows as one.
std::string description(const ToolCall& call) {
    std::string text;
    for (const auto& [name, value] : call.input) {
        std::string shown =
            value.is_string() ? std::string(value.get_string()) : base::write_json(value);
        base::replace_all(shown, "\r\n", "\n");
        base::replace_all(shown, "\r", "\n");
        text += fmt::format("  {}:\n", base::excerpt(name, 100));
        for (const auto line : base::split(shown, '\n')) {
            text += fmt::format("  │ {}\n", line);
        }
    }
    return text;
}

Task<Approval> ask(Console::Channel& channel, ToolCall call) {
    // What was typed before the call was on the screen is no answer to it.
    ::tcflush(STDIN_FILENO, TCIFLUSH);
    channel.print(fmt::format("? The model wants to call {}\n", call.name), Style::bold);
    channel.print(description(call));
    channel.print("Allow it? [y/N, or say why not] ", Style::warning);

    const auto answer = std::make_shared<std::optional<std::string>>();
    const std::function<void()> read = [answer] { *answer = read_answer(); };
    co_await base::run_abandonable(read);

    const std::string words(base::trim(answer->value_or("")));
    const std::string word = base::to_lower(words);
    const bool allowed = word == "y" || word == "yes";
    if (!*answer || ::isatty(STDIN_FILENO) == 0) {
        channel.print(*answer ? words + "\n" : "no, since there is no input to read\n");
    }
    co_return Approval(allowed, allowed || word == "n" || word == "no" ? "" : words);
}

} // namespace

Approver approval_prompt(Console::Channel& channel, std::function<void()> before_asking) {
    return [&channel, before_asking = std::move(before_asking)](ToolCall call) {
        if (before_asking) {
            before_asking();
        }
        return ask(channel, std::move(call));
    };
}

} // namespace mathsolver::cli

#include "cli/commands.hpp"

namespace mathsolver::cli {

Exit exit_for(const Error& error) {
    switch (error.kind()) {
    case ErrorKind::invalid_input: return Exit::bad_input;
    case ErrorKind::declined: return Exit::declined;
    case ErrorKind::cancelled: return Exit::interrupted;
    default: return Exit::failure;
    }
}

Exit exit_for(const Check& check) {
    if (check.verdict == Verdict::unchecked) {
        return Exit::declined;
    }
    return check.verdict == Verdict::refuted ? Exit::failure : Exit::success;
}

std::string describe(const Error& error) {
    const auto& id = error.request_id();
    return error.what() + (id.empty() ? "" : " (request id: " + id + ")");
}

void print_check(const Check& check, Console::Channel& channel) {
    const std::string verdict(to_string(check.verdict));
    if (check.verdict == Verdict::refuted) {
        channel.print("✗ " + verdict, Style::bad);
    } else if (check.verdict == Verdict::unchecked) {
        channel.print("? " + verdict, Style::warning);
    } else {
        channel.print("✓ " + verdict, Style::good);
    }
    channel.print(". " + check.detail + "\n");
}

} // namespace mathsolver::cli

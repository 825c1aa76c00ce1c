#include "cli/commands/commands.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/text/latex.hpp"
#include "config/providers.hpp"
#include "record/record.hpp"

#include <fmt/format.h>
#include <unistd.h>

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
    if (record::has_false_line(check)) {
        return Exit::failure;
    }
    if (check.verdict == Verdict::unchecked) {
        return Exit::declined;
    }
    return check.verdict == Verdict::refuted ? Exit::failure : Exit::success;
}

Exit exit_for_working(const Check& check) {
    if (record::has_false_line(check)) {
        return Exit::failure;
    }
    return check.steps && check.steps->tested > 0 ? Exit::success : Exit::declined;
}

Exit exit_for(const Solution& solution) {
    if (solution.error) {
        return exit_for(*solution.error);
    }
    return solution.check.verdict == Verdict::refuted ? Exit::failure : Exit::success;
}

bool is_interactive(const Arguments& arguments) {
    return arguments.command == "prompt" && ::isatty(STDIN_FILENO) == 1;
}

std::string describe(const Error& error) {
    const auto& id = error.request_id();
    return error.what() + (id.empty() ? "" : " (request id: " + id + ")");
}

void announce_engine(const Solver& solver, const Options& options, Console::Channel& channel) {
    if (options.engine == EngineKind::automatic && solver.engine() == EngineKind::formula) {
        const std::string hint = config::unused_keys_hint(options);
        channel.print_words("No ANTHROPIC_API_KEY is set, so the formula engine (SymPy) answers." +
                                (hint.empty() ? "" : " " + hint) + "\n",
                            Style::dim);
    } else if (config::provider_of(options).protocol == config::Protocol::messages &&
               !options.api_key.empty() && !options.auth_token.empty()) {
        channel.print("Both ANTHROPIC_API_KEY and ANTHROPIC_AUTH_TOKEN are set; the key is "
                      "used.\n",
                      Style::warning);
    }
}

std::string answer_of(const Solution& solution) {
    if (!solution.answer_text.empty()) {
        return solution.answer_text;
    }
    return solution.answer ? answer_line(*solution.answer) : "see the report";
}

void print_check(const Check& check, Console::Channel& channel) {
    const std::string verdict = record::verdict_text(check);
    if (check.verdict == Verdict::refuted) {
        channel.print("✗ " + verdict, Style::bad);
    } else if (check.verdict == Verdict::unchecked) {
        channel.print("? " + verdict, Style::warning);
    } else {
        channel.print("✓ " + verdict, Style::good);
    }
    channel.print_words(". " + readable(check.detail) + "\n");
}

void print_steps(const Check& check, Console::Channel& channel) {
    if (!record::has_claims(check)) {
        channel.print("? ", Style::warning);
        channel.print_words(readable(check.detail) + "\n");
        return;
    }
    const StepCheck& steps = *check.steps;
    if (!steps.false_lines.empty()) {
        channel.print("✗ ", Style::bad);
    } else {
        channel.print(steps.tested > 0 ? "✓ " : "? ",
                      steps.tested > 0 ? Style::good : Style::warning);
    }
    channel.print(record::steps_text(steps) + ".\n");
    print_false_lines(steps, channel);
}

void print_false_lines(const StepCheck& steps, Console::Channel& channel) {
    constexpr std::size_t most_lines = 10;
    for (std::size_t i = 0; i < std::min(steps.false_lines.size(), most_lines); ++i) {
        const FalseLine& line = steps.false_lines[i];
        channel.print(fmt::format("  Line {}: ", line.line), Style::bold);
        channel.print(readable_line(line.text, 300) + "\n");
        channel.print_words("    " + readable(record::reason_text(line)) + "\n");
    }
}

void print_check_json(const Check& check, const json::object& subject, Console::Channel& channel) {
    json::object line;
    line["format"] = record::format_version;
    line.insert(subject.begin(), subject.end());
    line["check"] = record::check_json(check);
    channel.print_raw(base::write_json(line) + "\n");
}

Exit conclude_with(const Check& check, const json::object& subject, const Arguments& arguments,
                   Console& console) {
    if (arguments.json) {
        print_check_json(check, subject, console.out);
    } else {
        print_check(check, console.out);
    }
    return exit_for(check);
}

} // namespace mathsolver::cli

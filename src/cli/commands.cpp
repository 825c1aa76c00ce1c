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

void announce_engine(const Solver& solver, const Options& options, Console::Channel& channel) {
    if (options.engine == EngineKind::automatic && solver.engine() == EngineKind::formula) {
        channel.print("No ANTHROPIC_API_KEY is set, so the formula engine (SymPy) answers.\n",
                      Style::dim);
    } else if (!options.api_key.empty() && !options.auth_token.empty()) {
        channel.print("Both ANTHROPIC_API_KEY and ANTHROPIC_AUTH_TOKEN are set; the key is "
                      "used.\n",
                      Style::warning);
    }
}

std::string plain_answer(const Solution& solution) {
    return solution.answer_text.empty() ? solution.answer.value_or("see the report")
                                        : solution.answer_text;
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

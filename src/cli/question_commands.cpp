// The commands that take one question: `solve` and `check`.

#include "base/json.hpp"
#include "batch/text_source.hpp"
#include "cli/approval_prompt.hpp"
#include "cli/commands.hpp"
#include "cli/live_view.hpp"
#include "report/layout.hpp"
#include "report/record.hpp"

#include <mathsolver/solver.hpp>

#include <fmt/format.h>

namespace mathsolver::cli {
namespace {

std::string read_question(const Arguments& arguments) {
    if (arguments.operands != std::vector<std::string>{"-"}) {
        return fmt::format("{}", fmt::join(arguments.operands, " "));
    }
    // Enough for the solver to see that a question is too long, without reading for ever.
    return std::string(batch::TextSource("-").peek(std::size_t{2} << 20));
}

void print_solution(const Solution& solution, Console& console) {
    auto& out = console.out;
    const auto row = [&](std::string_view label, const std::string& value) {
        out.print(fmt::format("{:<8}", label), Style::bold);
        out.print(value);
    };
    // A model's text has just been streamed; a formula's working is LaTeX, best read in the report.
    const bool stored = !solution.report.empty();
    const bool streamed_here =
        solution.engine == EngineKind::model && Console::channels_are_joined();
    if (!solution.text.empty() && !streamed_here &&
        (solution.engine == EngineKind::model || !stored)) {
        out.print(solution.text + "\n\n");
    }
    if (solution.answer || !solution.answer_text.empty()) {
        row("Answer:", plain_answer(solution) + "\n");
        row("Check:", "");
        print_check(solution.check, out);
    }
    for (const File& file : solution.files) {
        if (!file.error) {
            row(report::is_image(file.path) ? "Figure:" : "File:", file.path.string() + "\n");
        }
    }
    if (stored) {
        row("Report:", solution.report.string() + "\n");
    }
}

Exit present(const Solution& solution, const Arguments& arguments, Console& console) {
    if (arguments.json) {
        console.out.print_raw(to_json(solution) + "\n");
    } else {
        print_solution(solution, console);
    }
    if (solution.error) {
        const Exit status = exit_for(*solution.error);
        console.err.print(describe(*solution.error) + "\n",
                          status == Exit::failure ? Style::bad : Style::warning);
        return status;
    }
    return solution.check.verdict == Verdict::refuted ? Exit::failure : Exit::success;
}

Task<Exit> solve(std::string question, const Arguments& arguments, Console& console) {
    LiveView view(console.err);
    Options options = arguments.options;
    if (arguments.approve) {
        options.approve = approval_prompt(console.err, [&view] { view.give_way(); });
    }
    Solver solver(co_await asio::this_coro::executor, options);
    announce_engine(solver, options, console.err);

    const Observer observer = [&view](const Event& event) { view.show(event); };
    Solution solution;
    try {
        solution = co_await solver.solve(question, observer);
    } catch (const Error& error) {
        if (!error.solution()) {
            throw;
        }
        solution = *error.solution();
    }
    view.finish();
    co_return present(solution, arguments, console);
}

Task<Exit> check(std::string question, std::string answer, const Arguments& arguments,
                 Console& console) {
    Options options = arguments.options;
    options.engine = EngineKind::formula;
    Solver solver(co_await asio::this_coro::executor, options);
    const Check result = co_await solver.check(question, answer);

    if (arguments.json) {
        const json::object object{{"format", report::format_version},
                                  {"problem", question},
                                  {"answer", answer},
                                  {"check", report::check_json(result)}};
        console.out.print_raw(base::write_json(object) + "\n");
    } else {
        print_check(result, console.out);
    }
    co_return exit_for(result);
}

} // namespace

Task<Exit> solve_command(const Arguments& arguments, Console& console) {
    return solve(read_question(arguments), arguments, console);
}

Task<Exit> check_command(const Arguments& arguments, Console& console) {
    if (!arguments.answer) {
        throw Error(ErrorKind::invalid_input, "Give the answer to test, as in: mathsolver check "
                                              "\"solve x^2 = 4\" --answer \"-2, 2\"");
    }
    return check(read_question(arguments), *arguments.answer, arguments, console);
}

} // namespace mathsolver::cli

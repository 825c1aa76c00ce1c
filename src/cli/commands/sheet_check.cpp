// `check --sheet`: the answers and the lines of a sheet's own solutions.

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/text/latex.hpp"
#include "latex/closing_answer.hpp"
#include "record/check_text.hpp"

#include <fmt/format.h>

namespace mathsolver::cli {
namespace {

struct TestedSolution {
    std::optional<std::string> answer;
    Check check;

    [[nodiscard]] bool is_wrong() const {
        return check.verdict == Verdict::refuted || record::has_false_line(check);
    }
};

Task<TestedSolution> test_solution(Solver& solver, const WorkedProblem& worked) {
    TestedSolution tested;
    tested.check.detail = "The solution does not end with a formula. Box its answer.";
    auto answers = latex::closing_answers(worked.solution, worked.problem);
    if (worked.answer) {
        answers.assign(1, *worked.answer);
    }
    for (const std::string& answer : answers) {
        tested.answer = answer;
        tested.check = co_await solver.check(worked.problem, answer);
        if (tested.check.verdict != Verdict::unchecked) {
            break;
        }
    }
    if (!worked.solution.empty()) {
        const Check lines = co_await solver.check_working(worked.problem, worked.solution);
        tested.check.steps = lines.steps;
    }
    co_return tested;
}

void print_tested(const std::string& id, const TestedSolution& tested, Console::Channel& out) {
    const bool is_verified = tested.check.verdict == Verdict::verified;
    if (tested.is_wrong()) {
        out.print("✗ ", Style::bad);
    } else {
        out.print(is_verified ? "✓ " : "? ", is_verified ? Style::good : Style::warning);
    }
    out.print(base::excerpt(id, 40) + ": ", Style::bold);
    if (tested.answer) {
        out.print(base::excerpt(answer_line(*tested.answer), 100) + " is ");
    }
    const bool has_lines = record::has_claims(tested.check);
    out.print(fmt::format("{}{}{}\n", record::verdict_text(tested.check), has_lines ? "; " : "",
                          has_lines ? record::steps_text(*tested.check.steps) : ""));
    if (!is_verified) {
        out.print_words("  " + readable(tested.check.detail) + "\n");
    }
    if (has_lines) {
        print_false_lines(*tested.check.steps, out);
    }
}

Task<Exit> test_solutions(std::vector<WorkedProblem> sheet, const Arguments& arguments,
                          Console& console) {
    Options options = arguments.options;
    options.engine = EngineKind::formula;
    Solver solver(co_await asio::this_coro::executor, options);
    std::size_t wrong = 0;
    std::size_t verified = 0;
    for (const WorkedProblem& worked : sheet) {
        const TestedSolution tested = co_await test_solution(solver, worked);
        wrong += tested.is_wrong() ? 1U : 0U;
        verified += !tested.is_wrong() && tested.check.verdict == Verdict::verified ? 1U : 0U;
        if (arguments.json) {
            const json::object subject{{"id", worked.id},
                                       {"problem", worked.problem},
                                       {"answer", base::or_null(tested.answer)}};
            print_check_json(tested.check, subject, console.out);
        } else {
            print_tested(worked.id, tested, console.out);
        }
    }
    if (!arguments.json) {
        console.out.print(fmt::format("\n{} verified, {} with an error, {} not known\n", verified,
                                      wrong, sheet.size() - verified - wrong),
                          Style::bold);
    }
    if (wrong > 0) {
        co_return Exit::failure;
    }
    co_return verified == sheet.size() ? Exit::success : Exit::declined;
}

} // namespace

Task<Exit> check_sheet_command(const Arguments& arguments, Console& console) {
    if (!arguments.operands.empty() || arguments.answer || arguments.working) {
        throw Error(
            ErrorKind::invalid_input,
            "--sheet takes its questions, answers and working from the file. Give it alone.");
    }
    BatchOptions options = arguments.batch;
    options.file = arguments.sheet.value_or("");
    options.fields = arguments.fields;
    auto sheet = read_worked_problems(options);
    if (sheet.empty()) {
        throw Error(ErrorKind::invalid_input,
                    "The sheet has no solutions to test. Put each in a solution environment, or "
                    "after a line that starts with \"Solution:\" or \"Answer:\".");
    }
    return test_solutions(std::move(sheet), arguments, console);
}

} // namespace mathsolver::cli

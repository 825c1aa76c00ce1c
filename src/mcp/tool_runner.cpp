#include "mcp/tool_runner.hpp"

#include "base/async/blocking.hpp"
#include "base/async/progress.hpp"
#include "base/os/read_file.hpp"
#include "base/text.hpp"
#include "mcp/catalogue.hpp"
#include "mcp/results.hpp"
#include "record/layout.hpp"
#include "solver/services.hpp"

#include <fmt/format.h>

namespace mathsolver::mcp {
namespace {

std::string text_argument(const json::value& arguments, std::string_view name) {
    return std::string(base::string_field(arguments, name));
}

std::string filled_argument(const json::value& arguments, std::string_view name) {
    std::string text = text_argument(arguments, name);
    if (base::trim(text).empty()) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("The argument `{}` is empty. Give it as text.", name));
    }
    return text;
}

/// It blocks. A picture that cannot be read still has its path in the result.
void load_stored_images(std::vector<File>& files) {
    std::size_t loaded = 0;
    for (File& file : files) {
        if (record::is_image(file.path) && loaded++ < max_images) {
            try {
                file.content = base::read_part(file.path, "the figure", 0, max_image_size + 1);
            } catch (const Error& error) {
                file.error = error.what();
            }
        }
    }
}

} // namespace

ToolRunner::ToolRunner(const asio::any_io_executor& executor, const Options& options,
                       std::size_t jobs)
    : solver_(executor, options),
      catalogue_(make_catalogue(Solver::Services::of(solver_)->options)),
      heartbeat_(options.heartbeat), places_(jobs), prepared_(executor) {}

Task<> ToolRunner::prepare(Task<> set_up) {
    co_await std::move(set_up);
    is_prepared_ = true;
    prepared_.notify();
}

Task<> ToolRunner::until_prepared() {
    while (!is_prepared_) {
        co_await prepared_.wait();
    }
}

Task<CallResult> ToolRunner::run(StartCall call, OnHeartbeat on_heartbeat) {
    const json::value arguments = accepted_arguments(catalogue_, call);
    if (!is_prepared_) {
        co_await beating(until_prepared(), "installing SymPy", on_heartbeat);
    }
    CallResult result;
    if (call.tool == "solve") {
        result = co_await solve(arguments, on_heartbeat);
    } else if (call.tool == "check") {
        co_await beating(base::store_in(result, check(arguments)), "testing", on_heartbeat);
    } else {
        co_await beating(base::store_in(result, grade(arguments)), "comparing", on_heartbeat);
    }
    co_return result;
}

Task<CallResult> ToolRunner::solve(const json::value& arguments, const OnHeartbeat& on_heartbeat) {
    const std::string question = filled_argument(arguments, "question");
    base::Semaphore::Permit place;
    co_await beating(base::store_in(place, places_.acquire()), "waiting for earlier calls",
                     on_heartbeat);

    std::vector<std::string> notices;
    const Observer observer = [&](const Event& event) {
        if (const auto* beat = std::get_if<Heartbeat>(&event)) {
            on_heartbeat(*beat);
        } else if (const auto* notice = std::get_if<Notice>(&event)) {
            notices.push_back(notice->text);
        }
    };
    Solution solution;
    try {
        solution = co_await solver_.solve(question, observer);
    } catch (const Error& error) {
        if (!error.solution() || error.kind() == ErrorKind::cancelled) {
            throw;
        }
        solution = *error.solution(); // What had arrived has been paid for.
    }
    CallResult result;
    const std::function<void()> write = [&] {
        load_stored_images(solution.files);
        result = solve_result(solution, notices);
    };
    co_await base::run_blocking(write);
    co_return result;
}

Task<CallResult> ToolRunner::check(const json::value& arguments) {
    const std::string answer = text_argument(arguments, "answer");
    const std::string working = text_argument(arguments, "working");
    const bool has_answer = !base::trim(answer).empty();
    const bool has_working = !base::trim(working).empty();
    if (!has_answer && !has_working) {
        throw Error(ErrorKind::invalid_input, "There is nothing to test. Give `answer`, or "
                                              "`working`, or both. To get an answer, use `solve`.");
    }
    const std::string question =
        has_answer ? filled_argument(arguments, "question") : text_argument(arguments, "question");
    std::optional<Check> of_answer;
    std::optional<Check> of_working;
    if (has_answer) {
        of_answer = co_await solver_.check(question, answer);
    }
    if (has_working) {
        of_working = co_await solver_.check_working(question, working);
    }
    co_return check_result(of_answer, of_working);
}

Task<CallResult> ToolRunner::grade(const json::value& arguments) {
    Submission submission;
    submission.expected = filled_argument(arguments, "expected");
    submission.given = text_argument(arguments, "given");
    submission.problem = text_argument(arguments, "question");
    if (const auto& tolerance = base::field(arguments, "tolerance"); !tolerance.is_null()) {
        submission.tolerance = tolerance.to_number<double>();
    }
    if (submission.tolerance < 0 || submission.tolerance >= 1) {
        throw Error(ErrorKind::invalid_input, "The argument `tolerance` is a fraction from 0 to "
                                              "below 1. For 1%, give 0.01.");
    }
    const Grade graded = co_await solver_.grade(submission);
    co_return grade_result(graded);
}

Task<> ToolRunner::beating(Task<> work, std::string_view activity,
                           const OnHeartbeat& on_heartbeat) const {
    base::Progress progress([&](const Event& event) { on_heartbeat(std::get<Heartbeat>(event)); });
    progress.waiting_for(activity);
    co_await progress.supervise(std::move(work), Seconds::max(), heartbeat_);
}

} // namespace mathsolver::mcp

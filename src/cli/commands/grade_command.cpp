#include "base/async/task_group.hpp"
#include "base/text.hpp"
#include "cas/operations.hpp"
#include "cli/commands/class_marks.hpp"
#include "cli/commands/grade_view.hpp"
#include "cli/commands/submission_feed.hpp"

#include <map>
#include <thread>

namespace mathsolver::cli {
namespace {

/// Grades on as many cores as pay, and prints in the order of the file.
class Grading {
public:
    Grading(Solver& solver, SubmissionFeed& feed, GradeView& view, ClassMarks& marks,
            const Arguments& arguments)
        : solver_(solver), feed_(feed), view_(view), marks_(marks), arguments_(arguments) {}

    Task<> grade_remaining() {
        for (;;) {
            std::optional<Submission> submission = co_await feed_.next();
            if (!submission) {
                co_return;
            }
            const std::size_t index = started_++;
            submission->tolerance = arguments_.batch.tolerance;
            GradedRow row;
            if (view_.has_expected(*submission)) {
                row.grade = co_await solver_.grade(*submission);
            }
            // With no key, what the check cannot decide is for the teacher to mark.
            if (submission->quiz && submission->expected.empty() && row.grade.unreadable) {
                row.grade.correct.reset();
                row.grade.unreadable = false;
            }
            if (arguments_.fields.for_steps) {
                co_await test_lines(*submission, row);
            }
            waiting_.try_emplace(index, std::move(*submission), std::move(row));
            print_ready();
            // A grade that is remembered awaits nothing, and Ctrl-C must still be heard.
            if (index % 256 == 255) {
                co_await base::sleep_for(Seconds(0));
            }
        }
    }

    /// Each lane has a Python, which may take as long to start as one takes over a whole file. So
    /// they are doubled only while more work than that is left. Ends only when cancelled.
    Task<> add_lanes(base::TaskGroup& group) {
        const Seconds cost_of_a_lane(2);
        const auto began = Clock::now();
        co_await base::sleep_for(cost_of_a_lane);
        const unsigned cores = std::thread::hardware_concurrency();
        for (unsigned lanes = 1; lanes < cores;) {
            const auto left = feed_.left();
            const Seconds for_each =
                Seconds(Clock::now() - began) / static_cast<double>(started_ + 1);
            if (!left || for_each * static_cast<double>(*left) > cost_of_a_lane) {
                for (const unsigned wanted = std::min(2 * lanes, cores); lanes < wanted; ++lanes) {
                    group.spawn(grade_remaining());
                }
            }
            co_await base::sleep_for(Seconds(0.25));
        }
        co_await base::sleep_for(Seconds::max());
    }

private:
    void print_ready() {
        while (const auto next = waiting_.extract(printed_)) {
            const auto& [submission, row] = next.mapped();
            ++printed_;
            view_.add(submission, row);
            if (submission.quiz) {
                marks_.add(submission, row.grade);
            }
        }
    }

    Task<> test_lines(const Submission& submission, GradedRow& row) {
        if (base::trim(submission.response).empty()) {
            row.lines.steps.emplace();
            co_return;
        }
        try {
            row.lines = co_await solver_.check_working(submission.problem, submission.response);
        } catch (const Error& error) {
            row.lines.detail = error.what(); // Too long, say. That must not cost the other rows.
        }
        if (!row.lines.steps && !row.grade.error) {
            row.grade.error.emplace(ErrorKind::internal,
                                    "The lines could not be tested. " + row.lines.detail);
        }
    }

    Solver& solver_;
    SubmissionFeed& feed_;
    GradeView& view_;
    ClassMarks& marks_;
    const Arguments& arguments_;
    std::map<std::size_t, std::pair<Submission, GradedRow>> waiting_;
    std::size_t started_ = 0;
    std::size_t printed_ = 0;
};

Task<> fill_lanes(Grading& grading, base::TaskGroup& group, std::optional<Task<>> reading) {
    if (reading) {
        group.spawn(std::move(*reading));
    }
    co_await base::race(grading.grade_remaining(), grading.add_lanes(group));
}

/// With nothing `ready`, the file is a pipe.
Task<Exit> grade(std::deque<Submission> ready, FieldNames fields, const Arguments& arguments,
                 Console& console) {
    const auto executor = co_await asio::this_coro::executor;
    const std::filesystem::path file = arguments.operands[0];
    Options options = arguments.options;
    options.engine = EngineKind::formula;
    Solver solver(executor, options);

    const bool is_pipe = ready.empty();
    SubmissionFeed feed(executor, std::move(ready));
    std::optional<Task<>> reading;
    if (is_pipe) {
        reading.emplace(feed.fill_from(file, fields, arguments.batch.reading));
    } else {
        feed.finish();
    }
    GradeView view(arguments, console.out);
    ClassMarks marks;
    Grading grading(solver, feed, view, marks, arguments);
    base::TaskGroup group(executor);
    Task<> lanes = fill_lanes(grading, group, std::move(reading));
    co_await group.run(std::move(lanes));
    feed.rethrow();

    boost::json::object more;
    if (!marks.empty()) {
        const auto name = base::slug(file == "-" ? "stdin" : file.stem().string());
        const auto folder = options.out / "grades" / name;
        co_await marks.group_wrong_answers(solver);
        co_await marks.write(folder);
        more = marks.to_json();
    }
    view.summarize(more);
    if (!marks.empty() && !arguments.json) {
        marks.print(console.out);
    }
    co_return view.has_failed() ? Exit::failure : Exit::success;
}

} // namespace

Task<Exit> grade_command(const Arguments& arguments, Console& console) {
    if (arguments.operands.size() != 1) {
        throw Error(ErrorKind::invalid_input,
                    "Give one file to grade, as in: mathsolver grade answers.jsonl");
    }
    cas::require_tolerance(arguments.batch.tolerance);
    FieldNames fields = arguments.fields;
    fields.group_by = arguments.batch.group_by;

    // A file is read whole, so that a bad row is refused before any is graded.
    const std::string& file = arguments.operands[0];
    std::deque<Submission> ready;
    std::error_code unknown;
    if (!std::filesystem::is_other(file == "-" ? "/dev/stdin" : file, unknown)) {
        read_submissions(file, fields, arguments.batch.reading,
                         [&](Submission one) { ready.push_back(std::move(one)); });
    }
    return grade(std::move(ready), fields, arguments, console);
}

} // namespace mathsolver::cli

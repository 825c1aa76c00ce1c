#include "solver/replay/rerun.hpp"
#include "record/markers.hpp"

#include "base/text.hpp"
#include "sandbox/backends.hpp"
#include "solver/replay/replay_plan.hpp"
#include "solver/replay/same_output.hpp"
#include "solver/replay/script_replay.hpp"
#include "tools/toolbox.hpp"

#include <fmt/format.h>

#include <array>

namespace mathsolver::solver {
namespace {

/// These say that this sandbox lacks something, not that the solution is wrong.
constexpr auto signs_of_a_lack = std::to_array<std::string_view>(
    {"ModuleNotFoundError", "ImportError", "command not found", "Read-only file system",
     "No such file or directory", "FileNotFoundError", "[Stopped by the"});

constexpr std::string_view earlier_work_is_missing =
    "It may rest on work for an earlier question, not all of which could be repeated.";

std::optional<std::string> lack_in(const Run& recorded, const Run& fresh) {
    for (const auto line : base::split(fresh.output, '\n')) {
        if (std::ranges::any_of(signs_of_a_lack, [&](std::string_view sign) {
                return line.find(sign) != std::string_view::npos &&
                       recorded.output.find(sign) == std::string::npos;
            })) {
            const bool is_package = line.starts_with("ModuleNotFoundError");
            return base::excerpt(line, 200) +
                   (is_package ? ". Add its package with --sandbox-packages." : "");
        }
    }
    return fresh.exit_code ? std::nullopt : std::optional(base::excerpt(fresh.output, 200));
}

std::optional<std::string> difference(const Run& recorded, const Run& fresh) {
    if (recorded.exit_code != 0) {
        // It is repeated for what it left behind. Failures are worded too variously to compare.
        return std::nullopt;
    }
    if (fresh.exit_code != 0) {
        const auto lines = base::split(base::trim(fresh.output), '\n');
        return fmt::format("it succeeded before, and now failed with exit code {} ({})",
                           fresh.exit_code.value_or(-1), base::excerpt(lines.back(), 200));
    }
    return first_difference(recorded.output, fresh.output);
}

/// Goes through a plan until there is a verdict.
class Replay {
public:
    Replay(const Solver::Services& services, const Options& options, const Solution& solution)
        : services_(services), options_(options), solution_(solution), runs_(solution.runs) {}

    Task<Check> run() {
        const ReplayPlan plan = plan_replay(solution_);
        if (plan.is_partial) {
            doubt_ = earlier_work_is_missing;
        }
        tools::ToolState tool_state(options_, false);
        tool_state.session.use(services_.launcher);
        add_attachments(tool_state);
        co_await base::with_cleanup(repeat(plan.steps, tool_state), tool_state.close());
        if (verdict_) {
            co_return *verdict_;
        }
        if (!untested_.empty()) {
            co_return Check{Verdict::unchecked, untested_};
        }
        co_return Check{
            Verdict::reproduced,
            fmt::format("The code printed the same again in a fresh sandbox ({} run{}).", compared_,
                        compared_ == 1 ? "" : "s")};
    }

private:
    void add_attachments(tools::ToolState& tool_state) {
        for (const auto& attachment : services_.attachments) {
            if (attachment.kind == engine::Attachment::Kind::data) {
                tool_state.session.add_input(attachment.name, attachment.path);
            }
        }
        // The question names each data file that went to the sandbox.
        const std::string messages = base::write_json(solution_.messages);
        const std::string mention = R"(\n\n)" + std::string(record::attachment_marker);
        for (auto at = messages.find(mention); at != std::string::npos;
             at = messages.find(mention, at)) {
            at += mention.size();
            const auto line = std::string_view(messages).substr(at, 300);
            const auto path = line.substr(0, line.find(" bytes)"));
            if (path == line) {
                continue;
            }
            const auto name = path.substr(path.rfind('/') + 1);
            const auto is_it = [&](const auto& one) { return name.starts_with(one.name + " ("); };
            if (std::ranges::none_of(services_.attachments, is_it)) {
                doubt_ = fmt::format("The question came with {}. Give it with --attach.",
                                     base::excerpt(name.substr(0, name.rfind(" (")), 100));
            }
        }
    }

    Task<> repeat(const std::vector<ReplayStep>& steps, tools::ToolState& tool_state) {
        const tools::Toolbox::Context context{options_, unobserved_, services_.redactor, tool_state,
                                              true};
        tools::Toolbox toolbox(context);
        for (auto step = steps.begin(); step != steps.end() && !verdict_; ++step) {
            if (step->call.name == "task") {
                tools::ToolState guest(options_, false, tool_state);
                co_await base::with_cleanup(repeat(step->delegated, guest), guest.close());
            } else if (step->call.name == "eval") {
                co_await repeat_script(*step, tool_state);
            } else {
                co_await repeat_call(*step, toolbox);
            }
        }
    }

    Task<> repeat_call(const ReplayStep& step, tools::Toolbox& toolbox) {
        std::vector<ToolCall> calls(1, step.call);
        const std::vector<tools::Outcome> outcomes = co_await toolbox.call(std::move(calls));
        const tools::Outcome& outcome = outcomes[0];
        const bool failed_unexpectedly = !step.run && outcome.result.is_error;
        if (!outcome.was_made || (failed_unexpectedly && outcome.run == nullptr)) {
            verdict_ = Check{Verdict::unchecked, "A step could not be repeated here. " +
                                                     base::excerpt(outcome.result.text, 200)};
        } else if (failed_unexpectedly && doubt_.empty()) {
            doubt_ = earlier_work_is_missing;
        } else if (step.run) {
            const Run& recorded = runs_[*step.run];
            const auto found = difference(recorded, *outcome.run);
            const auto lack =
                found && doubt_.empty() ? lack_in(recorded, *outcome.run) : std::nullopt;
            if (lack) {
                verdict_ = Check{Verdict::unchecked,
                                 fmt::format("{} could not be repeated in the local sandbox: {}",
                                             name_of(*step.run), *lack)};
            } else if (found && doubt_.empty() && step.was_notebook_cell &&
                       outcome.run->exit_code == 0 &&
                       may_differ_in_display(recorded.output, outcome.run->output)) {
                judge(*step.run, found, "The hosted sandbox may display values in another way.");
            } else {
                judge(*step.run, found, doubt_);
            }
        }
    }

    Task<> repeat_script(const ReplayStep& step, tools::ToolState& tool_state) {
        if (const auto obstacle = interpreter::why_missing(); !obstacle.empty()) {
            untested_ = fmt::format("Its scripts were not run again. {}", obstacle);
            co_return;
        }
        if (options_.approve) {
            const Approval approval = co_await options_.approve(step.call);
            if (!approval.allowed) {
                verdict_ = Check{Verdict::unchecked, "The user refused to run a script again."};
                co_return;
            }
        }
        ScriptReplay replay(options_, services_.redactor, runs_, step);
        co_await replay.run(tool_state.interpreter);
        if (!step.run) {
            co_return;
        }
        const Run& recorded = runs_[*step.run];
        auto found = difference(recorded, replay.fresh());
        if (found) { // A record does not say whether it was made with --interpreter-state call.
            interpreter::Interpreter blank(options_);
            ScriptReplay alone(options_, services_.redactor, runs_, step);
            co_await base::with_cleanup(alone.run(blank), blank.close());
            found = difference(recorded, alone.fresh()) ? found : std::nullopt;
        }
        judge(*step.run, found, doubt_.empty() ? replay.doubt() : doubt_);
    }

    /// A difference refutes nothing if there is a `doubt` that the same was done.
    void judge(std::size_t run, const std::optional<std::string>& found, std::string_view doubt) {
        if (found) {
            verdict_ = Check{doubt.empty() ? Verdict::refuted : Verdict::unchecked,
                             fmt::format("{} differs: {}.{}{}", name_of(run), *found,
                                         doubt.empty() ? "" : " ", doubt)};
        }
        compared_ += runs_[run].exit_code == 0 ? 1U : 0U;
    }

    [[nodiscard]] std::string name_of(std::size_t run) const {
        return fmt::format("Run {} of {}", run + 1, runs_.size());
    }

    const Solver::Services& services_;
    const Options& options_;
    const Solution& solution_;
    const std::vector<Run>& runs_;
    base::Progress unobserved_{nullptr};
    std::size_t compared_ = 0;
    std::string doubt_;
    std::string untested_;
    std::optional<Check> verdict_;
};

} // namespace

Task<Check> rerun(const Solver::Services& services, const Solution& solution, Approver approve) {
    if (std::ranges::none_of(solution.runs, [](const Run& run) { return run.exit_code == 0; })) {
        co_return Check{Verdict::unchecked,
                        "No code ran successfully, so there is none to repeat."};
    }
    sandbox::require_rerun_possible();
    Options options = services.options;
    options.sandbox = "local";
    options.sandbox_name.clear();
    options.make_sandbox = nullptr;
    options.tools.clear();
    options.approve = std::move(approve);
    // What was recorded whole, as the hosted sandbox's output is, must not be spilled now.
    for (const Run& run : solution.runs) {
        const auto ample = std::min<std::size_t>(2 * run.output.size(), std::size_t{1} << 24);
        options.max_tool_output = std::max(options.max_tool_output, static_cast<int>(ample));
    }
    // Scripts are run by ScriptReplay, which has the results of their calls.
    options.interpreter = false;
    options.interpreter_state = "thread";
    options.interpreter_output = std::max(options.interpreter_output, options.max_tool_output);
    options.interpreter_calls = options.max_tasks =
        std::max(options.interpreter_calls, static_cast<int>(solution.runs.size()));
    Replay replay(services, options, solution);
    Check check = co_await replay.run();
    if (check.verdict != Verdict::unchecked) {
        check.basis = Basis::rerun;
    }
    co_return check;
}

Check combined(const Check& test, const Check& again) {
    // Two readings may agree on code that does not run the same twice, and the same output again
    // settles no dispute.
    const bool is_weak = test.verdict == Verdict::unchecked || test.basis == Basis::second_opinion;
    const bool prevails = again.verdict == Verdict::refuted
                              ? is_weak
                              : test.verdict == Verdict::unchecked && !test.disputed;
    Check both = test;
    both.detail = prevails ? again.detail + " " + test.detail : test.detail + " " + again.detail;
    if (prevails) {
        both.verdict = again.verdict;
        both.basis = again.basis;
        both.disputed = false;
    }
    return both;
}

} // namespace mathsolver::solver

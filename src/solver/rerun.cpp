#include "solver/rerun.hpp"

#include "base/text.hpp"
#include "solver/replay_plan.hpp"
#include "solver/same_output.hpp"
#include "tools/toolbox.hpp"

#include <fmt/core.h>

#include <array>

namespace mathsolver::solver {
namespace {

/// These say that this sandbox lacks something, not that the solution is wrong.
constexpr auto signs_of_a_lack = std::to_array<std::string_view>(
    {"ModuleNotFoundError", "ImportError", "command not found", "Read-only file system",
     "No such file or directory", "FileNotFoundError", "[Stopped by the"});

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

Task<Check> replay(tools::Toolbox& toolbox, std::vector<ReplayStep> steps,
                   const std::vector<Run>& runs) {
    std::size_t compared = 0;
    for (auto& step : steps) {
        std::vector<ToolCall> calls(1, step.call);
        const std::vector<tools::Outcome> outcomes = co_await toolbox.call(std::move(calls));
        if (const auto& outcome = outcomes[0];
            !outcome.was_made || (!step.run && outcome.result.is_error)) {
            co_return Check{Verdict::unchecked, "A step could not be repeated here. " +
                                                    base::excerpt(outcome.result.text, 200)};
        }
        if (!step.run) {
            continue;
        }
        const Run& recorded = runs[*step.run];
        const Run& fresh = toolbox.runs().back();
        const auto which = fmt::format("Run {} of {}", *step.run + 1, runs.size());
        if (const auto found = difference(recorded, fresh)) {
            if (const auto lack = lack_in(recorded, fresh)) {
                co_return Check{
                    Verdict::unchecked,
                    fmt::format("{} could not be repeated in the local sandbox: {}", which, *lack)};
            }
            co_return Check{Verdict::refuted, fmt::format("{} differs: {}.", which, *found)};
        }
        compared += recorded.exit_code == 0 ? 1U : 0U;
    }
    co_return Check{Verdict::reproduced,
                    fmt::format("The code printed the same again in a fresh sandbox ({} run{}).",
                                compared, compared == 1 ? "" : "s")};
}

} // namespace

Task<Check> rerun(const Solver::Services& services, const Solution& solution, Approver approve) {
    if (std::ranges::none_of(solution.runs, [](const Run& run) { return run.exit_code == 0; })) {
        co_return Check{Verdict::unchecked,
                        "No code ran successfully, so there is none to repeat."};
    }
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
    base::Progress unobserved(nullptr);
    tools::Workbench workbench(options, false);
    tools::Toolbox toolbox({options, unobserved, services.redactor, workbench, true, nullptr});
    Check check;
    co_await base::with_cleanup(
        base::store_in(check, replay(toolbox, plan_replay(solution), solution.runs)),
        workbench.close());
    co_return check;
}

Check combined(const Check& test, const Check& again) {
    if (test.verdict == Verdict::unchecked) {
        return {again.verdict, again.detail + " " + test.detail};
    }
    return {test.verdict, test.detail + " " + again.detail};
}

} // namespace mathsolver::solver

#pragma once

#include <mathsolver/solution.hpp>

#include <optional>
#include <vector>

namespace mathsolver::solver {

struct ReplayStep {
    ToolCall call;                  ///< Of one of our sandbox's tools.
    std::optional<std::size_t> run; ///< Which of the solution's runs it repeats, if any.
};

/// How to do a solution's work again. Its runs are what is repeated, since they are what the
/// report shows; its messages give the commands that started them, and the edits in between.
std::vector<ReplayStep> plan_replay(const Solution& solution);

} // namespace mathsolver::solver

#pragma once

#include <mathsolver/solution.hpp>

#include <span>

// How a solution's runs keep the calls that its messages do not show. Does no I/O.
//
// A script's run is followed by one for each of its calls, in the order in which it got their
// results. A call that ran no code has the language `tool`. A call of `task` is followed by the
// runs of its sub-agent, and says how many they are.
namespace mathsolver::tools {

constexpr std::string_view script_language = "javascript";
constexpr std::string_view trace_language = "tool";

/// With neither output nor exit code yet.
Run trace_of(const ToolCall& call);
void note_delegated_runs(Run& trace, std::size_t count);

/// The call that a run stands for. For code, its input has only the code.
ToolCall call_in(const Run& run);

/// The position of the same agent's next run, which is past those of a sub-agent.
std::size_t next_own_run(std::span<const Run> runs, std::size_t position);

/// Whether the run is of this very call.
bool is_run_of(const Run& run, const ToolCall& call);

/// What a script is given for the call.
ToolResult result_for_script(const Run& run);

} // namespace mathsolver::tools

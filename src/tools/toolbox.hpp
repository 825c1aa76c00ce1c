#pragma once

#include "anthropic/redactor.hpp"
#include "base/progress.hpp"
#include "tools/sandbox_tools.hpp"
#include "tools/workbench.hpp"

#include <deque>

namespace mathsolver::tools {

/// Throws Error if one of the embedder's tools cannot be offered.
void validate_tools(const Options& options, bool has_sandbox);

struct Outcome {
    ToolResult result;
    std::vector<std::string> images; ///< PNG.
    bool was_made = false;           ///< False if it was malformed or refused.
};

/// The tools of one question. Every call takes the same path: its input is checked, it is
/// approved, it is announced, and whatever goes wrong with it becomes its result.
class Toolbox {
public:
    struct Context {
        const Options& options;
        base::Progress& progress;
        const anthropic::Redactor& redactor;
        Workbench& workbench;
        bool has_sandbox;
        /// A later file of the same name replaces the earlier. If empty, none is fetched.
        std::function<void(sandbox::OutputFile)> on_file;
    };

    explicit Toolbox(Context context);

    /// As the Messages API takes them.
    [[nodiscard]] const json::array& definitions() const { return definitions_; }

    /// Makes the calls, side by side where their tools allow it. The outcomes are in order.
    Task<std::vector<Outcome>> call(std::vector<ToolCall> calls);

    /// The same from `tool_use` blocks to `tool_result` blocks.
    Task<json::array> answer(json::array blocks);

    /// Starts the sandbox and has it import the mathematical libraries.
    Task<> warm_up();

    /// The code that was started, in order.
    [[nodiscard]] const std::deque<Run>& runs() const { return runs_; }

private:
    [[nodiscard]] bool is_concurrent(const ToolCall& call) const;
    [[nodiscard]] std::string objection_to(ToolCall& call) const;
    Task<bool> admit(ToolCall& call, Outcome& outcome);
    Task<> call_together(std::span<ToolCall> calls, std::span<Outcome> outcomes);
    Task<> perform(const ToolCall& call, Outcome& outcome);
    Task<> run_code(const SandboxTool& tool, const ToolCall& call, Outcome& outcome);
    Task<> use_files(const SandboxTool& tool, const ToolCall& call, Outcome& outcome);
    Task<> use_own_tool(const ToolCall& call, Outcome& outcome);
    Task<> add_news(const json::value& reply, Outcome& outcome);

    Context context_;
    json::array definitions_;
    Workbench& bench_;
    std::deque<Run> runs_;
};

} // namespace mathsolver::tools

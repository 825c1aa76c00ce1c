#include "solver/replay_plan.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/run_tracker.hpp"
#include "sandbox/runtime.hpp"

#include <fmt/core.h>

#include <map>

namespace mathsolver::solver {
namespace {

using base::field;
using base::string_field;

ToolCall make_call(std::string_view name, json::object input) {
    ToolCall call;
    call.name = name;
    call.input = std::move(input);
    return call;
}

/// The hosted sandbox gives each command an empty $OUTPUT_DIR, and its errors after its output.
ToolCall as_if_hosted(std::string_view command) {
    const auto wrapped =
        fmt::format("export OUTPUT_DIR=/tmp/outputs/{}; mkdir -p $OUTPUT_DIR\n"
                    "bash -c {} 2>/tmp/.errors; status=$?; echo; cat /tmp/.errors; exit $status",
                    base::random_id(), sandbox::shell_quoted(command));
    return make_call("execute", {{"command", wrapped}});
}

ToolCall call_for(const Run& run) {
    return run.language == "python" ? make_call("python", {{"code", run.code}})
                                    : make_call("execute", {{"command", run.code}});
}

std::optional<ToolCall> edit_in(const json::value& block) {
    const auto name = string_field(block, "name");
    const auto& input = field(block, "input");
    if ((name == "write_file" || name == "edit_file" || name == "delete") && input.is_object()) {
        return make_call(name, input.get_object());
    }
    const auto command = name == "text_editor_code_execution" ? string_field(input, "command") : "";
    if (command == "create") {
        return make_call("write_file", {{"file_path", field(input, "path")},
                                        {"content", string_field(input, "file_text")}});
    }
    if (command == "str_replace") {
        return make_call("edit_file", {{"file_path", field(input, "path")},
                                       {"old_string", string_field(input, "old_str")},
                                       {"new_string", string_field(input, "new_str")}});
    }
    return std::nullopt;
}

struct Exchange {
    const json::value* call;
    bool succeeded = false;
};

std::vector<Exchange> exchanges_in(const json::array& messages) {
    std::vector<Exchange> exchanges;
    std::multimap<std::string_view, std::size_t> unanswered; // Some servers repeat an id.
    for (const auto& message : messages) {
        for (const auto& block : base::array_field(message, "content")) {
            const auto id = string_field(block, "tool_use_id");
            if (string_field(block, "type").ends_with("tool_use")) {
                unanswered.emplace(string_field(block, "id"), exchanges.size());
                exchanges.push_back({&block});
            } else if (string_field(block, "type").ends_with("tool_result") &&
                       unanswered.contains(id)) {
                exchanges[unanswered.extract(unanswered.lower_bound(id)).mapped()].succeeded =
                    field(block, "is_error") != true &&
                    string_field(field(block, "content"), "error_code").empty();
            }
        }
    }
    return exchanges;
}

/// The code that a report shows for this call, if it runs any.
std::string code_shown(const json::value& block, engine::RunTracker& hosted) {
    const auto name = string_field(block, "name");
    if (name == "python" || name == "execute") {
        return std::string(
            string_field(field(block, "input"), name == "python" ? "code" : "command"));
    }
    const Run* run = hosted.on_call(block);
    return run != nullptr ? run->code : "";
}

} // namespace

std::vector<ReplayStep> plan_replay(const Solution& solution) {
    const auto& runs = solution.runs;
    std::vector<ReplayStep> steps;
    std::size_t next = 0;
    const auto repeat_next_run = [&](ToolCall call) {
        // One that never finished has nothing to compare, and would take as long again.
        if (constexpr int timed_out = 124; runs[next].exit_code.value_or(timed_out) != timed_out) {
            steps.push_back({std::move(call), next});
        }
        ++next;
    };

    engine::RunTracker hosted;
    for (const auto& [block, succeeded] : exchanges_in(solution.messages)) {
        const std::string code = code_shown(*block, hosted);
        if (auto edit = edit_in(*block); edit && succeeded) {
            steps.push_back({std::move(*edit), std::nullopt});
        } else if (!code.empty() && next < runs.size() && runs[next].code == code) {
            repeat_next_run(string_field(*block, "name") == "bash_code_execution"
                                ? as_if_hosted(string_field(field(*block, "input"), "command"))
                                : call_for(runs[next]));
        }
    }
    while (next < runs.size()) {
        repeat_next_run(call_for(runs[next]));
    }
    return steps;
}

} // namespace mathsolver::solver

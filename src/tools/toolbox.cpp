#include "tools/toolbox.hpp"

#include "anthropic/message_assembler.hpp"
#include "base/task_group.hpp"
#include "base/text.hpp"
#include "tools/input.hpp"

#include <fmt/core.h>

#include <set>

namespace mathsolver::tools {
namespace {

using base::field;
using base::string_field;

constexpr Seconds file_timeout{60};
// The sandbox has only so many processes.
constexpr std::size_t most_at_once = 8;

json::object definition(std::string_view name, std::string_view description, json::object schema) {
    schema.emplace("type", "object");
    return {{"name", name}, {"description", description}, {"input_schema", std::move(schema)}};
}

const Tool* find_own_tool(const Options& options, std::string_view name) {
    const auto found = std::ranges::find(options.tools, name, &Tool::name);
    return found == options.tools.end() ? nullptr : &*found;
}

ToolCall read_call(const json::value& block) {
    ToolCall call;
    call.id = string_field(block, "id");
    call.name = string_field(block, "name");
    json::value input = field(block, "input");
    if (input.is_string()) { // As in OpenAI's format, which some gateways let through.
        input = base::parse_json(input.get_string()).value_or(input);
    }
    if (const auto& broken = field(block, anthropic::incomplete_input); !broken.is_null()) {
        call.input[anthropic::incomplete_input] = broken;
    } else if (input.is_object()) {
        call.input = std::move(input.get_object());
    }
    return call;
}

json::value result_block(std::string_view id, const Outcome& outcome) {
    const auto& [text, is_error] = outcome.result;
    json::object block{{"type", "tool_result"}, {"tool_use_id", id}};
    const std::string_view shown =
        base::trim(text).empty() ? std::string_view("[No output.]") : text;
    if (outcome.images.empty()) {
        block["content"] = shown;
    } else {
        auto& parts = block["content"].emplace_array();
        parts.push_back(json::object{{"type", "text"}, {"text", shown}});
        for (const auto& image : outcome.images) {
            const json::object source{
                {"type", "base64"}, {"media_type", "image/png"}, {"data", base::to_base64(image)}};
            parts.push_back(json::object{{"type", "image"}, {"source", source}});
        }
    }
    if (is_error) {
        block["is_error"] = true;
    }
    return block;
}

void add_line(std::string& text, std::string_view remark) {
    text += fmt::format("{}[{}]\n", text.empty() || text.ends_with('\n') ? "" : "\n", remark);
}

/// The exception in flight as a result, unless it must end the solve.
ToolResult failure_result() {
    const Error error = base::to_error(std::current_exception());
    if (error.kind() == ErrorKind::cancelled || error.kind() == ErrorKind::sandbox) {
        throw;
    }
    try {
        throw;
    } catch (const std::exception& own_words) {
        return ToolResult("Error: " + base::printable(own_words.what()), true);
    } catch (...) {
        return ToolResult(error.what(), true);
    }
}

Task<> spawn_all(base::TaskGroup& group, std::vector<Task<>> tasks) {
    for (auto& task : tasks) {
        group.spawn(std::move(task));
    }
    co_return;
}

} // namespace

void validate_tools(const Options& options, bool has_sandbox) {
    const auto is_allowed = [](char c) {
        return base::is_letter(c) || base::is_digit(c) || c == '_' || c == '-';
    };
    std::set<std::string_view> names;
    for (const Tool& tool : options.tools) {
        const auto require = [&](bool holds, std::string_view remedy) {
            if (!holds) {
                throw Error(ErrorKind::invalid_input,
                            fmt::format("The tool \"{}\" cannot be offered: {}.",
                                        base::excerpt(tool.name, 70), remedy));
            }
        };
        require(!tool.name.empty() && tool.name.size() <= 64 &&
                    std::ranges::all_of(tool.name, is_allowed),
                "name it with up to 64 letters, digits, hyphens and underscores");
        require(names.insert(tool.name).second &&
                    !(has_sandbox && find_sandbox_tool(tool.name) != nullptr),
                "another has that name");
        require(tool.run != nullptr, "give it a function to run");
    }
}

Toolbox::Toolbox(Context context) : context_(std::move(context)), bench_(context_.workbench) {
    for (const auto& tool :
         sandbox_tools().first(context_.has_sandbox ? sandbox_tools().size() : 0)) {
        const json::value schema = base::parse_json(tool.schema).value_or(nullptr);
        definitions_.push_back(definition(tool.name, tool.description, schema.as_object()));
    }
    for (const Tool& tool : context_.options.tools) {
        definitions_.push_back(definition(tool.name, tool.description, tool.input_schema));
    }
}

Task<json::array> Toolbox::answer(json::array blocks) {
    std::vector<ToolCall> calls;
    std::ranges::transform(blocks, std::back_inserter(calls), read_call);
    const std::vector<Outcome> outcomes = co_await call(std::move(calls));
    json::array results;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        results.push_back(result_block(string_field(blocks[i], "id"), outcomes[i]));
    }
    co_return results;
}

Task<std::vector<Outcome>> Toolbox::call(std::vector<ToolCall> calls) {
    std::vector<Outcome> outcomes(calls.size());
    for (std::size_t first = 0, count = 1; first < calls.size(); first += std::exchange(count, 1)) {
        while (first + count < calls.size() && count < most_at_once &&
               is_concurrent(calls[first]) && is_concurrent(calls[first + count])) {
            ++count;
        }
        co_await call_together(std::span(calls).subspan(first, count),
                               std::span(outcomes).subspan(first, count));
    }
    co_return outcomes;
}

bool Toolbox::is_concurrent(const ToolCall& call) const {
    if (const Tool* own = find_own_tool(context_.options, call.name)) {
        return own->concurrent;
    }
    const SandboxTool* tool = find_sandbox_tool(call.name);
    return tool == nullptr || tool->concurrent;
}

/// All are approved before any starts, so that no output cuts into a question.
Task<> Toolbox::call_together(std::span<ToolCall> calls, std::span<Outcome> outcomes) {
    std::vector<Task<>> tasks;
    for (std::size_t i = 0; i < calls.size(); ++i) {
        outcomes[i].was_made = co_await admit(calls[i], outcomes[i]);
        if (outcomes[i].was_made) {
            tasks.push_back(perform(calls[i], outcomes[i]));
        } else {
            context_.progress.emit(ToolFinished{calls[i], outcomes[i].result});
        }
    }
    const auto executor = co_await asio::this_coro::executor;
    base::TaskGroup group(executor);
    co_await group.run(spawn_all(group, std::move(tasks)));
}

std::string Toolbox::objection_to(ToolCall& call) const {
    const auto found = std::ranges::find_if(definitions_, [&](const json::value& tool) {
        return string_field(tool, "name") == call.name;
    });
    if (found == definitions_.end()) {
        std::string names;
        for (const auto& tool : definitions_) {
            names.append(names.empty() ? "" : ", ").append(string_field(tool, "name"));
        }
        return fmt::format("There is no tool named \"{}\". {}.", base::excerpt(call.name, 70),
                           names.empty() ? "Go on without it" : "The tools are: " + names);
    }
    if (call.input.contains(anthropic::incomplete_input)) {
        return "The input was not valid JSON, so nothing was run. Send the call again.";
    }
    const json::value& schema = field(*found, "input_schema");
    // The sandbox's tools call it `path` or `file_path`, and models mix the two up.
    if (find_own_tool(context_.options, call.name) == nullptr && call.input.contains("path") &&
        !field(field(schema, "properties"), "file_path").is_null()) {
        const json::value path = call.input["path"];
        call.input.erase("path");
        call.input.emplace("file_path", path);
    }
    const std::string problem = conform(call.input, schema);
    return problem.empty() ? "" : fmt::format("Bad input for {}: {}.", call.name, problem);
}

Task<bool> Toolbox::admit(ToolCall& call, Outcome& outcome) {
    if (auto objection = objection_to(call); !objection.empty()) {
        outcome.result = ToolResult(std::move(objection), true);
        co_return false;
    }
    if (!context_.options.approve) {
        co_return true;
    }
    context_.progress.waiting_for("waiting for approval");
    const auto pause = context_.progress.stop_the_clock();
    const Approval approval = co_await context_.options.approve(call);
    if (!approval.allowed) {
        const auto reason = context_.redactor.redact(base::printable(approval.reason));
        outcome.result = ToolResult("The user refused this call, so it was not made." +
                                        (reason.empty() ? "" : " Their reason: " + reason),
                                    true);
    }
    co_return approval.allowed;
}

Task<> Toolbox::perform(const ToolCall& call, Outcome& outcome) {
    const bool is_own = find_own_tool(context_.options, call.name) != nullptr;
    const SandboxTool* tool = is_own ? nullptr : find_sandbox_tool(call.name);
    if (tool != nullptr && !tool->language.empty()) {
        co_await run_code(*tool, call, outcome);
        co_return;
    }
    context_.progress.waiting_for("running a tool");
    context_.progress.emit(ToolStarted{call});
    Task<> work = is_own ? use_own_tool(call, outcome) : use_files(*tool, call, outcome);
    try {
        co_await std::move(work);
    } catch (...) {
        outcome.result = failure_result();
    }
    outcome.result.text = context_.redactor.redact(outcome.result.text);
    context_.progress.emit(ToolFinished{call, outcome.result});
}

Task<> Toolbox::run_code(const SandboxTool& tool, const ToolCall& call, Outcome& outcome) {
    Run& run = runs_.emplace_back();
    run.language = tool.language;
    run.code = code_of(call);
    context_.progress.waiting_for("running code");
    context_.progress.emit(RunStarted{run.language, run.code});
    json::value reply;
    try {
        json::object request = runtime_request(tool, call, context_.options);
        const Seconds timeout(request["timeout"].as_double());
        reply = co_await bench_.session.call(std::move(request), timeout);
        finish_run(run, reply, timeout);
    } catch (...) {
        run.output = failure_result().text;
    }
    run.output = context_.redactor.redact(run.output);
    context_.progress.emit(RunFinished{run});

    const bool hit_limit = !string_field(reply, "limit").empty();
    outcome.result = ToolResult(run.output, run.exit_code != 0 || hit_limit);
    std::string& text = outcome.result.text;
    if (run.exit_code && (run.exit_code != 0 || tool.name == "execute")) {
        add_line(text, fmt::format("Exit code {}.", *run.exit_code));
    }
    if (tool.name == "python" && run.exit_code) {
        if (field(reply, "fresh") == true && bench_.has_variables) {
            add_line(text, "Python had been restarted, so the earlier variables were gone.");
        }
        bench_.has_variables = field(reply, "died") != true;
        if (!bench_.has_variables) {
            add_line(text, "Python ended, so its variables are gone. Files are kept.");
        }
    }
    co_await add_news(reply, outcome);
}

Task<> Toolbox::use_files(const SandboxTool& tool, const ToolCall& call, Outcome& outcome) {
    const Options& options = context_.options;
    const json::value reply =
        co_await bench_.session.call(runtime_request(tool, call, options), file_timeout);
    if (auto bytes = base::from_base64(string_field(reply, "base64")); bench_.images.admit(bytes)) {
        outcome.result.text = "The file is this picture.";
        outcome.images.push_back(std::move(bytes));
    } else {
        outcome.result =
            file_result(call, reply, static_cast<std::size_t>(options.max_tool_output));
    }
    co_await add_news(reply, outcome);
}

Task<> Toolbox::use_own_tool(const ToolCall& call, Outcome& outcome) {
    outcome.result = co_await find_own_tool(context_.options, call.name)->run(call);
    std::string& text = outcome.result.text;
    text = context_.redactor.redact(base::is_utf8(text) ? text : base::printable(text));
    const auto longest = static_cast<std::size_t>(context_.options.max_tool_output);
    const std::size_t fits = base::first_characters(text, longest).size();
    if (fits == text.size()) {
        co_return;
    }
    json::value reply;
    if (context_.has_sandbox) {
        json::object request{
            {"op", "spill"}, {"text", text}, {"call_id", call.id}, {"longest", longest}};
        reply = co_await bench_.session.call(std::move(request), file_timeout);
    }
    if (const auto preview = string_field(reply, "output"); !preview.empty()) {
        text = preview;
    } else {
        const auto remark = fmt::format("Cut: {} more bytes.", text.size() - fits);
        text.resize(fits);
        add_line(text, remark);
    }
}

/// What else a call has brought about: warnings, files, or the loss of the sandbox.
Task<> Toolbox::add_news(const json::value& reply, Outcome& outcome) {
    const auto warn = [&](std::string_view warning) {
        add_line(outcome.result.text, warning);
        context_.progress.emit(Notice{base::excerpt(warning, 300)});
    };
    if (bench_.session.take_reset()) {
        warn("The sandbox had expired and was made anew, so the earlier files were gone.");
    }
    for (const auto& warning : base::array_field(reply, "warnings")) {
        if (warning.is_string()) {
            warn(warning.get_string());
        }
    }
    if (!context_.on_file) {
        co_return;
    }
    std::vector<sandbox::OutputFile> files = co_await bench_.session.fetch_outputs(reply);
    for (auto& file : files) {
        file.name = context_.redactor.redact(file.name);
        add_line(outcome.result.text,
                 file.error.empty() ? fmt::format("{} goes into the report.", file.name)
                                    : fmt::format("{} was left out. {}", file.name, file.error));
        if (bench_.images.admit(file.content)) {
            outcome.images.push_back(file.content);
        }
        context_.on_file(std::move(file));
    }
}

Task<> Toolbox::warm_up() {
    if (!context_.has_sandbox) {
        co_return;
    }
    json::object request;
    request["op"] = "warm_up";
    try {
        co_await bench_.session.call(std::move(request), file_timeout);
    } catch (...) {
        failure_result(); // The call itself will meet the same trouble, and report it.
    }
}

} // namespace mathsolver::tools

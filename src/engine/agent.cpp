#include "engine/agent.hpp"

#include "base/task_group.hpp"
#include "engine/opening.hpp"
#include "engine/stop_reason.hpp"

#include <fmt/core.h>

namespace mathsolver::engine {
namespace {

Task<> write_out(std::shared_ptr<const sandbox::OutputFile> file, base::FileWriter& writer) {
    if (!file->error.empty()) {
        throw Error(ErrorKind::sandbox, file->error);
    }
    co_await writer.append(file->content);
}

tools::Toolbox::Context tool_context(const Job& job, const anthropic::Client& client,
                                     tools::Workbench& workbench) {
    const Options& options = job.options;
    const auto on_file = [&files = job.files](sandbox::OutputFile output) {
        const auto file = std::make_shared<const sandbox::OutputFile>(std::move(output));
        files.withdraw(file->name);
        files.collect(file->name, [file](base::FileWriter& writer, std::string& /*name*/) {
            return write_out(file, writer);
        });
    };
    const bool has_sandbox = place_of(options) == sandbox::Place::ours;
    return {options, job.progress, client.redactor(), workbench, has_sandbox, on_file};
}

} // namespace

Agent::Agent(const Job& job, anthropic::Client& client, anthropic::Transcript& transcript,
             tools::Workbench& workbench)
    : job_(job), toolbox_(tool_context(job, client, workbench)),
      dialogue_(job, client, transcript) {}

Task<std::optional<Error>> Agent::ask(json::value content) {
    dialogue_.add_user_message(std::move(content));
    base::TaskGroup group(co_await asio::this_coro::executor);
    // Python imports its libraries while the model is still writing the code.
    dialogue_.on_call_begun([this, &group](std::string_view tool) {
        if (tool == "python" && !std::exchange(warmed_up_, true)) {
            group.spawn(toolbox_.warm_up());
        }
    });
    std::optional<Error> unfinished;
    try {
        co_await group.run(base::store_in(unfinished, converse()));
    } catch (...) {
        publish();
        throw;
    }
    publish();
    co_return unfinished;
}

Task<std::optional<Error>> Agent::converse() {
    for (int turn = 0; turn < job_.options.max_turns; ++turn) {
        const json::value envelope = co_await dialogue_.receive_reply();
        const NextStep step = next_step(envelope, dialogue_.last_content());
        if (std::holds_alternative<Finished>(step)) {
            co_return std::nullopt;
        }
        if (const auto* error = std::get_if<Error>(&step)) {
            if (error->kind() == ErrorKind::declined) {
                dialogue_.withdraw_output();
            }
            co_return *error;
        }
        if (const auto* wanted = std::get_if<WantsTools>(&step)) {
            json::array results = co_await toolbox_.answer(wanted->calls);
            dialogue_.add_user_message(std::move(results));
        }
    }
    co_return Error(ErrorKind::cut_short,
                    fmt::format("The model had not finished after {} turns. Raise --max-turns.",
                                job_.options.max_turns));
}

void Agent::publish() {
    dialogue_.publish();
    auto& runs = job_.solution.runs;
    runs.insert(runs.end(), toolbox_.runs().begin(), toolbox_.runs().end());
}

} // namespace mathsolver::engine

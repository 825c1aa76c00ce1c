#include "engine/model_engine.hpp"

#include "anthropic/models.hpp"
#include "base/embedded.hpp"
#include "base/task_group.hpp"
#include "base/text.hpp"
#include "engine/dialogue.hpp"
#include "engine/final_answer.hpp"
#include "engine/stop_reason.hpp"
#include "sandbox/backends.hpp"
#include "tools/toolbox.hpp"

#include <fmt/core.h>

namespace mathsolver::engine {
namespace {

std::string prompt(std::string_view name) {
    return std::string(base::embedded_file(fmt::format("engine/prompts/{}.md", name)));
}

sandbox::Place place_of(const Options& options) {
    return sandbox::choose_place(options, anthropic::is_claude(options.model));
}

anthropic::Transcript opening(const Options& options, const json::array& client_tools) {
    anthropic::Transcript transcript;
    transcript.system = prompt("system") + "\n";
    switch (place_of(options)) {
    case sandbox::Place::hosted:
        transcript.system += prompt("hosted");
        transcript.tools.push_back(anthropic::hosted_tool(options));
        break;
    case sandbox::Place::none: transcript.system += prompt("no_sandbox"); break;
    case sandbox::Place::ours: transcript.system += prompt("own_sandbox"); break;
    }
    if (!options.sandbox_packages.empty()) {
        transcript.system += "\nThese packages are installed too: " + options.sandbox_packages;
    }
    transcript.tools.insert(transcript.tools.end(), client_tools.begin(), client_tools.end());
    return transcript;
}

Task<> write_out(std::shared_ptr<const sandbox::OutputFile> file, base::FileWriter& writer) {
    if (!file->error.empty()) {
        throw Error(ErrorKind::sandbox, file->error);
    }
    co_await writer.append(file->content);
}

tools::Toolbox::Context tool_context(const Job& job, const anthropic::Client& client) {
    const Options& options = job.options;
    const auto on_file = [&files = job.files](sandbox::OutputFile output) {
        const auto file = std::make_shared<const sandbox::OutputFile>(std::move(output));
        files.withdraw(file->name);
        files.collect(file->name, [file](base::FileWriter& writer, std::string& /*name*/) {
            return write_out(file, writer);
        });
    };
    // Other servers reject an image unless their model can see, and there is no way to ask.
    const bool takes_images = options.model_images == "auto" ? anthropic::is_claude(options.model)
                                                             : options.model_images == "on";
    return {options,           job.progress,
            client.redactor(), place_of(options) == sandbox::Place::ours,
            takes_images,      on_file};
}

class ModelEngine final : public Engine {
public:
    ModelEngine(const Job& job, anthropic::Client& client)
        : job_(job), toolbox_(tool_context(job, client)),
          dialogue_(job, client, opening(job.options, toolbox_.definitions())) {
        job_.solution.model = job_.options.model;
    }

    Task<> solve() override { return ask(job_.solution.problem); }

    Task<> revise(Check refutation) override {
        std::string objection = prompt("revise");
        base::replace_all(objection, "{detail}", refutation.detail);
        dialogue_.add_text("---\n\n**The check refuted the answer above, so the model was asked "
                           "to look again.**");
        return ask(objection);
    }

    Task<> close() override { return toolbox_.close(); }

private:
    void publish() {
        dialogue_.publish();
        auto& runs = job_.solution.runs;
        runs.insert(runs.end(), toolbox_.runs().begin(), toolbox_.runs().end());
    }

    Task<> ask(std::string text) {
        Solution& solution = job_.solution;
        const std::size_t earlier_text = solution.text.size();
        dialogue_.add_user_message(json::value(text));
        base::TaskGroup group(co_await asio::this_coro::executor);
        // Python imports its libraries while the model is still writing the code.
        dialogue_.on_call_begun([this, &group](std::string_view tool) {
            if (tool == "python" && !std::exchange(warmed_up_, true)) {
                group.spawn(toolbox_.warm_up());
            }
        });
        try {
            co_await group.run(base::store_in(solution.error, converse()));
        } catch (...) {
            publish();
            throw;
        }
        publish();

        if (!solution.error && solution.text.empty() && solution.runs.empty()) {
            solution.error.emplace(ErrorKind::cut_short, "The model's reply was empty. Try again.");
        }
        if (solution.error) {
            const bool refused = solution.error->kind() == ErrorKind::declined;
            solution.status = refused ? Status::declined : Status::incomplete;
            co_return;
        }
        solution.status = Status::solved;
        const auto new_text = std::string_view(solution.text).substr(earlier_text);
        if (auto answer = final_answer(new_text, solution.problem)) {
            solution.answer = std::move(answer);
        }
    }

    /// Returns why the model did not finish, if it did not.
    Task<std::optional<Error>> converse() {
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

    Job job_;
    tools::Toolbox toolbox_;
    Dialogue dialogue_;
    bool warmed_up_ = false;
};

} // namespace

void validate_model_options(const Options& options) {
    tools::validate_tools(options, place_of(options) == sandbox::Place::ours);
}

std::unique_ptr<Engine> make_model_engine(const Job& job, anthropic::Client& client) {
    return std::make_unique<ModelEngine>(job, client);
}

} // namespace mathsolver::engine

#include "engine/model_engine.hpp"

#include "anthropic/models.hpp"
#include "base/embedded.hpp"
#include "base/text.hpp"
#include "engine/dialogue.hpp"
#include "engine/final_answer.hpp"
#include "engine/stop_reason.hpp"

#include <fmt/core.h>

namespace mathsolver::engine {
namespace {

std::string prompt(std::string_view name) {
    return std::string(base::embedded_file(fmt::format("engine/prompts/{}.md", name)));
}

anthropic::Transcript opening(const Options& options) {
    const bool hosted = options.sandbox == "hosted" ||
                        (options.sandbox.empty() && anthropic::is_claude(options.model));
    anthropic::Transcript transcript;
    transcript.system = prompt("system") + "\n" + prompt(hosted ? "hosted" : "no_sandbox");
    if (hosted) {
        transcript.tools.push_back(anthropic::hosted_tool(options));
    }
    return transcript;
}

json::array refuse_calls(const json::array& calls) {
    json::array results;
    for (const auto& call : calls) {
        results.push_back(
            json::object{{"type", "tool_result"},
                         {"tool_use_id", base::string_field(call, "id")},
                         {"is_error", true},
                         {"content", fmt::format("There is no tool named \"{}\". Go on without it.",
                                                 base::string_field(call, "name"))}});
    }
    return results;
}

class ModelEngine final : public Engine {
public:
    ModelEngine(const Job& job, anthropic::Client& client)
        : job_(job), dialogue_(job, client, opening(job.options)) {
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

private:
    Task<> ask(std::string text) {
        Solution& solution = job_.solution;
        const std::size_t earlier_text = solution.text.size();
        dialogue_.add_user_message(json::value(text));
        try {
            solution.error = co_await converse();
        } catch (...) {
            dialogue_.publish();
            throw;
        }
        dialogue_.publish();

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
                dialogue_.add_user_message(refuse_calls(wanted->calls));
            }
        }
        co_return Error(ErrorKind::cut_short,
                        fmt::format("The model had not finished after {} turns. Raise --max-turns.",
                                    job_.options.max_turns));
    }

    Job job_;
    Dialogue dialogue_;
};

} // namespace

std::unique_ptr<Engine> make_model_engine(const Job& job, anthropic::Client& client) {
    return std::make_unique<ModelEngine>(job, client);
}

} // namespace mathsolver::engine

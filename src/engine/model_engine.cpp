#include "engine/model_engine.hpp"

#include "base/text.hpp"
#include "engine/agent.hpp"
#include "engine/final_answer.hpp"
#include "engine/opening.hpp"

#include <fmt/core.h>

namespace mathsolver::engine {
namespace {

class ModelEngine final : public Engine {
public:
    ModelEngine(const Job& job, anthropic::Client& client)
        : job_(job), workbench_(job.options, model_takes_images(job.options)),
          agent_(job, client, transcript_, workbench_) {
        transcript_ = opening(job.options, prompt("system"), agent_.client_tools());
        job_.solution.model = job_.options.model;
    }

    Task<> solve() override { return ask(job_.solution.problem); }

    Task<> revise(Check refutation) override {
        std::string objection = prompt("revise");
        base::replace_all(objection, "{detail}", refutation.detail);
        agent_.dialogue().add_text(
            "---\n\n**The check refuted the answer above, so the model was asked "
            "to look again.**");
        return ask(objection);
    }

    Task<> close() override { return workbench_.close(); }

private:
    Task<> ask(std::string text) {
        Solution& solution = job_.solution;
        const std::size_t earlier_text = solution.text.size();
        json::value content(text);
        solution.error = co_await agent_.ask(std::move(content));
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

    Job job_;
    anthropic::Transcript transcript_;
    tools::Workbench workbench_;
    Agent agent_;
};

} // namespace

void validate_model_options(const Options& options) {
    tools::validate_tools(options, place_of(options) == sandbox::Place::ours);
}

std::unique_ptr<Engine> make_model_engine(const Job& job, anthropic::Client& client) {
    return std::make_unique<ModelEngine>(job, client);
}

} // namespace mathsolver::engine

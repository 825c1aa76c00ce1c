#include "engine/formula_engine.hpp"

#include "cas/operations.hpp"

namespace mathsolver::engine {
namespace {

class FormulaEngine final : public Engine {
public:
    FormulaEngine(const Job& job, cas::WorkerPool& workers, std::vector<std::string> earlier)
        : job_(job), workers_(workers), earlier_(std::move(earlier)) {}

    Task<> solve() override {
        job_.solution.cost_usd = 0;
        job_.progress.waiting_for("computing with SymPy");
        try {
            accept(co_await cas::solve(workers_, job_.solution.problem, earlier_));
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::declined) {
                throw;
            }
            decline(error.what());
        }
    }

    Task<> revise(Check /*findings*/) override { co_return; }

private:
    void accept(cas::Working working) {
        Solution& solution = job_.solution;
        solution.status = Status::solved;
        solution.interpretation = std::move(working.interpretation);
        if (!working.answer.empty()) {
            solution.answer = std::move(working.answer);
        }
        solution.answer_text = std::move(working.answer_text);
        solution.text = std::move(working.text);
        solution.transcription = std::move(working.question);
        if (!solution.transcription.empty()) {
            solution.earlier_questions = earlier_;
        }
        if (job_.options.check) {
            solution.check.steps = std::move(working.steps);
        }
        if (!working.script.code.empty()) {
            solution.runs.push_back(std::move(working.script));
        }
        for (auto& figure : working.figures) {
            job_.files.collect(figure.name, [bytes = std::move(figure.bytes)](
                                                base::FileWriter& writer, std::string& /*name*/) {
                return writer.append(bytes);
            });
        }
    }

    void decline(const std::string& reason) {
        job_.solution.status = Status::declined;
        job_.solution.error.emplace(
            ErrorKind::declined, reason +
                                     (reason.ends_with('.') || reason.ends_with('?') ? "" : ".") +
                                     std::string(advice_to_ask_a_model));
    }

    Job job_;
    cas::WorkerPool& workers_;
    std::vector<std::string> earlier_;
};

} // namespace

std::unique_ptr<Engine> make_formula_engine(const Job& job, cas::WorkerPool& workers,
                                            std::vector<std::string> earlier) {
    return std::make_unique<FormulaEngine>(job, workers, std::move(earlier));
}

} // namespace mathsolver::engine

#include "solver/second_request.hpp"

#include "base/text.hpp"
#include "engine/model_engine.hpp"
#include "engine/system_prompt.hpp"
#include "latex/final_answer.hpp"

#include <fmt/format.h>

namespace mathsolver::solver {
namespace {

std::string with_earlier_questions(const std::string& question, std::span<const Solution> earlier) {
    constexpr std::size_t most = 8;
    std::string text;
    for (const Solution& solution : earlier.last(std::min(earlier.size(), most))) {
        if (solution.status != Status::declined) {
            text += fmt::format("Earlier question{}: {}\n\n",
                                solution.attachments.empty() ? "" : ", with files that you lack",
                                base::first_characters(latex::problem_in_full(solution), 4000));
        }
    }
    return text.empty() ? question
                        : text + "Restate only this question, which may lean on those: " + question;
}

} // namespace

std::vector<std::string> questions_in_full(std::span<const Solution> earlier) {
    std::vector<std::string> questions;
    questions.reserve(earlier.size());
    for (const Solution& solution : earlier) {
        questions.push_back(latex::problem_in_full(solution));
    }
    return questions;
}

SecondRequest::SecondRequest(const asio::any_io_executor& executor, const Context& context,
                             std::string question)
    : context_(context), question_(std::move(question)), options_(context.services.second->options),
      unwatched_(nullptr, std::bind_front(&base::Progress::warn_of_leftover, &context.progress)),
      changed_(executor), awaited_(executor) {
    if (options_.approve) {
        options_.approve = std::bind_front(&SecondRequest::approve, this);
    }
}

void SecondRequest::start() {
    task_ = context_.group.spawn(run());
}

void SecondRequest::stop() {
    // One that has its reply is only cleaning up.
    if (task_ && !has_ended_ && !why_stopped_) {
        why_stopped_ = "The second opinion had been stopped, since the first reply needed none.";
        context_.group.cancel(*task_);
    }
}

Task<cas::QuestionKind> SecondRequest::kind() {
    while (!kind_) {
        co_await changed_.wait();
    }
    co_return *kind_;
}

Task<std::optional<std::string>> SecondRequest::finish() {
    grace_ends_ = base::after(options_.second_grace);
    awaited_.notify();
    while (!has_ended_ && !why_stopped_ && Clock::now() < *grace_ends_) {
        context_.progress.waiting_for("waiting for the second opinion");
        co_await changed_.wait_until(*grace_ends_);
    }
    if (!has_ended_ && !why_stopped_) {
        stop();
        why_stopped_ = fmt::format("The second opinion had not come {:g} s after the solution. To "
                                   "wait longer, raise --second-grace.",
                                   options_.second_grace.count());
    }
    if (why_stopped_) {
        co_return why_stopped_;
    }
    if (reply_.error) {
        co_return std::string("The second opinion failed. ") + reply_.error->what();
    }
    co_return std::nullopt;
}

Task<> SecondRequest::run() {
    const std::vector<std::string> earlier = questions_in_full(context_.earlier);
    kind_ = co_await cas::classify(context_.services.workers, question_, earlier);
    changed_.notify();
    if (kind_ != cas::QuestionKind::words) {
        co_return;
    }
    const SecondModel& second = *context_.services.second;
    reply_.problem = with_earlier_questions(question_, context_.earlier);
    const auto engine =
        engine::make_model_engine({options_, reply_, unwatched_, *this},
                                  {second.model(), second.instructions, context_.attachments,
                                   nullptr, context_.services.launcher});
    was_sent_ = true;
    co_await base::with_cleanup(ask(*engine), close(*engine));
}

Task<> SecondRequest::ask(engine::Engine& engine) {
    try {
        if (engine::uses_local_sandbox(options_, context_.services.second->model())) {
            co_await context_.services.launcher->require_usable();
        }
        co_await engine.solve();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::cancelled) {
            throw; // As by Ctrl-C at a question of approval.
        }
        reply_.error = error;
    }
    has_ended_ = true;
    changed_.notify();
}

Task<> SecondRequest::close(engine::Engine& engine) {
    co_await engine.close();
    model::Model& model = context_.services.second->model();
    if (!options_.delete_remote_files || files_.empty() ||
        engine::place_of(options_, model) != sandbox::Place::hosted) {
        co_return;
    }
    const bool all_deleted = co_await model.hosted_sandbox()->delete_files(files_);
    if (!all_deleted) {
        unwatched_.warn_of_leftover(
            "A file that the second opinion made could not be deleted from the server.");
    }
}

Task<Approval> SecondRequest::approve(ToolCall call) {
    while (!grace_ends_) {
        co_await awaited_.wait();
    }
    // The time that a person takes counts against nothing.
    const auto time_left = *std::exchange(grace_ends_, Clock::time_point::max()) - Clock::now();
    const auto resume = [time_left](SecondRequest* self) {
        self->grace_ends_ = Clock::now() + time_left;
        self->changed_.notify();
    };
    const std::unique_ptr<SecondRequest, decltype(resume)> grace_paused(this, resume);
    const auto deadline_paused = context_.progress.stop_the_clock();
    context_.progress.emit(Notice{"The next call is the second opinion's, in its own sandbox."});
    co_return co_await context_.services.options.approve(std::move(call));
}

} // namespace mathsolver::solver

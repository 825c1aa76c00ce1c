#include "solver/pipeline.hpp"

#include "base/async/blocking.hpp"
#include "base/text.hpp"
#include "engine/formula_engine.hpp"
#include "engine/model_engine.hpp"
#include "engine/system_prompt.hpp"
#include "input/limits.hpp"
#include "report/report.hpp"
#include "solver/conversion.hpp"
#include "solver/file_collector.hpp"
#include "solver/replay/rerun.hpp"
#include "solver/review.hpp"
#include "solver/store.hpp"

namespace mathsolver::solver {
namespace {

class Pipeline {
public:
    Pipeline(const asio::any_io_executor& executor, Solver::Services& services,
             SolveRequest request, Observer observer)
        : services_(services), options_(services.options),
          progress_(std::move(observer), std::move(request.warn_of_leftover)),
          layout_(options_.out, request.question, std::chrono::system_clock::now(),
                  request.batch_id),
          group_(executor), files_(group_, services.downloads, layout_, progress_, options_),
          replies_(request.replies), in_batch_(!request.batch_id.empty()),
          stores_(request.stores && options_.store) {
        solution_.id = in_batch_ ? request.batch_id : base::random_id();
        solution_.problem = std::move(request.question);
        solution_.engine = options_.engine;
        solution_.check.detail = "There is no finished answer to test.";
        const auto& attachments =
            request.attachments != nullptr ? *request.attachments : services.attachments;
        engine::require_usable(attachments, options_, services.model.get());
        for (const auto& attachment : attachments) {
            solution_.attachments.push_back(attachment.name);
        }
        if (request.conversation != nullptr) {
            earlier_messages_ = request.conversation->transcript.messages.size();
        }
        const engine::Job job{options_, solution_, progress_, files_, replies_, request.monitor};
        if (services.model) {
            engine_ =
                engine::make_model_engine(job, {*services.model, services.instructions, attachments,
                                                request.conversation, services.launcher});
        } else {
            engine_ = engine::make_formula_engine(job, services.workers,
                                                  questions_in_full(request.earlier));
        }
        if (services.second) {
            const SecondRequest::Context context{services, group_, progress_, attachments,
                                                 request.earlier};
            second_ = std::make_unique<SecondRequest>(executor, context, solution_.problem);
        }
        review_.emplace(
            Review::Context{services, progress_, solution_, *engine_, second_.get(), in_batch_});
    }

    Task<Solution> run() {
        co_await base::with_cleanup(work_or_note_failure(), store_what_there_is());
        const bool has_report = !solution_.report.empty() || !solution_.report_text.empty();
        if (wants_handout() && has_report && !failure_) {
            failure_ = co_await write_handout();
        }
        if (failure_) {
            throw Error(*failure_, std::make_shared<const Solution>(std::move(solution_)));
        }
        co_return std::move(solution_);
    }

private:
    [[nodiscard]] bool wants_handout() const { return services_.handout && !in_batch_; }

    /// The solution stands if this fails. Only a cancellation is returned, to be thrown.
    Task<std::optional<Error>> write_handout() {
        std::vector<std::string> warnings;
        std::optional<Error> cancellation;
        progress_.waiting_for("writing the document");
        try {
            // --convert-timeout is its limit.
            const Seconds no_deadline = Seconds::max();
            co_await progress_.supervise(
                base::store_in(warnings, add_handout(solution_, options_, *services_.handout)),
                no_deadline, options_.heartbeat);
        } catch (...) {
            const Error cause = base::to_error(std::current_exception());
            const Error error = not_converted(cause, options_, solution_.report);
            if (cause.kind() == ErrorKind::cancelled) {
                solution_.error = cancellation = cause;
            } else if (solution_.error) {
                warnings.emplace_back(error.what());
            } else {
                solution_.error = error;
            }
        }
        for (std::string& warning : warnings) {
            progress_.emit(Notice{std::move(warning)});
        }
        co_return cancellation;
    }

    Task<> work_or_note_failure() {
        try {
            co_await progress_.supervise(group_.run(work()), options_.deadline, options_.heartbeat);
        } catch (...) {
            // A file or a check that is too slow costs only itself.
            const Error error = base::to_error(std::current_exception());
            if (!failure_ && !(review_->has_solution() && error.kind() == ErrorKind::deadline)) {
                fail(error);
            }
        }
    }

    Task<> work() {
        // Found out now, before any money is spent. A batch stops at the first failure to write.
        if (stores_ && (!in_batch_ || Clock::now() >= services_.output_trusted_until)) {
            const std::function<void()> prepare = [this] { prepare_output(layout_); };
            co_await base::run_blocking(prepare);
            services_.output_trusted_until = base::after(Seconds(1));
        }
        if (wants_handout() && services_.handout->is_converted()) {
            co_await require_conversion_tool(options_, solution_.problem);
        }

        if (services_.model && engine::uses_local_sandbox(options_, *services_.model)) {
            co_await services_.launcher->require_usable();
        }

        std::optional<std::size_t> warming;
        if (options_.check && services_.model && !second_) { // That starts a worker itself.
            warming = group_.spawn(services_.workers.warm_up());
        }
        try {
            co_await base::with_cleanup(answer_and_check(), engine_->close());
            co_await rerun_if_wanted();
        } catch (const Error& error) {
            fail(error); // Downloads that are under way may still finish.
        }
        if (deferred()) {
            files_.keep_first(0);
        }
        if (warming) {
            group_.cancel(*warming);
        }
        progress_.waiting_for("saving files");
    }

    Task<> answer_and_check() {
        if (second_) {
            second_->start();
        }
        try {
            co_await engine_->solve();
            co_await review_->run();
        } catch (...) {
            stop_second_opinion();
            throw;
        }
        stop_second_opinion();
    }

    void stop_second_opinion() {
        if (second_) {
            second_->stop();
        }
    }

    Task<> rerun_if_wanted() {
        if (!options_.rerun || solution_.status != Status::solved) {
            co_return;
        }
        progress_.waiting_for("running the code again");
        Check again;
        try {
            const Approver allowed_once_already;
            again = co_await rerun(services_, solution_, allowed_once_already);
        } catch (const Error& error) {
            again.detail = error.what();
        }
        if (again.verdict != Verdict::reproduced) {
            progress_.emit(Notice{again.detail});
        }
        solution_.check = combined(solution_.check, again);
    }

    [[nodiscard]] bool deferred() const { return replies_ != nullptr && replies_->deferred(); }

    void fail(const Error& error) {
        const bool stopped =
            error.kind() == ErrorKind::cancelled || error.kind() == ErrorKind::deadline;
        solution_.status = stopped ? Status::incomplete : Status::failed;
        solution_.error = failure_ = error;
    }

    Task<> store_what_there_is() {
        review_->account_for_second_opinion();
        solution_.files = files_.files();
        solution_.seconds = progress_.elapsed_as_recorded();
        const bool has_something = !solution_.text.empty() || !solution_.runs.empty() ||
                                   solution_.messages.size() > earlier_messages_ + 1 ||
                                   (in_batch_ && solution_.status == Status::declined);
        if (!has_something || deferred()) {
            co_return;
        }
        const std::function<void()> write = [this] { store(solution_, layout_, services_.style); };
        const std::function<void()> render = [this] {
            solution_.report_text = report::render_report(solution_, services_.style, {});
        };
        try {
            if (stores_) {
                co_await base::run_blocking(write);
            } else if (!options_.store) {
                co_await base::run_blocking(render);
            }
        } catch (const Error& error) {
            if (!failure_) {
                fail(error);
            }
            co_return;
        }
        co_await delete_remote_files();
    }

    Task<> delete_remote_files() {
        const auto& model = services_.model;
        if (!options_.delete_remote_files || !model ||
            engine::place_of(options_, *model) != sandbox::Place::hosted) {
            co_return;
        }
        const bool all_deleted =
            co_await model->hosted_sandbox()->delete_files(files_.origins_of_saved());
        if (!all_deleted) {
            progress_.warn_of_leftover("Not every generated file could be deleted from the "
                                       "server. Their ids are in the record.");
        }
    }

    Solver::Services& services_;
    const Options& options_;
    base::Progress progress_;
    record::Layout layout_;
    base::TaskGroup group_;
    FileCollector files_;
    engine::ReplySource* replies_;
    bool in_batch_;
    bool stores_;
    std::size_t earlier_messages_ = 0;
    Solution solution_;
    std::unique_ptr<engine::Engine> engine_;
    std::unique_ptr<SecondRequest> second_;
    std::optional<Review> review_;
    std::optional<Error> failure_;
};

} // namespace

Task<Solution> run_pipeline(Solver::Services& services, SolveRequest request, Observer observer) {
    Pipeline pipeline(co_await asio::this_coro::executor, services, std::move(request),
                      std::move(observer));
    co_return co_await pipeline.run();
}

} // namespace mathsolver::solver

// solve_batch: solves in any order, and publishes the results in the file's order.

#include "base/async/blocking.hpp"
#include "base/async/wakeup.hpp"
#include "base/text.hpp"
#include "batch/outcome.hpp"
#include "batch/outputs.hpp"
#include "batch/scheduler.hpp"
#include "batch/selection.hpp"
#include "batch/tally.hpp"
#include "engine/system_prompt.hpp"
#include "solver/conversion.hpp"

#include <fmt/format.h>

namespace mathsolver {
namespace batch {
namespace {

bool has_price(const Solver::Services& services) {
    return !services.model || services.model->cost_usd(model::Reply(), model::Billing::streamed);
}

void validate(const BatchOptions& batch, const Solver::Services& services) {
    const Options& options = services.options;
    engine::require_usable(services.attachments, options, services.model.get());
    const auto require = [](bool holds, const char* rule) {
        if (!holds) {
            throw Error(ErrorKind::invalid_input, rule);
        }
    };
    validate_alone(batch);
    require(options.store, "A batch keeps its journal and its results in the output folder. Turn "
                           "Options::store on, or solve each problem by itself.");
    require(!batch.budget || has_price(services),
            "The price of this model is not known, so --budget cannot be kept. Give --price "
            "IN,OUT, or leave it out.");
    require(!batch.budget || !services.second ||
                services.second->model().cost_usd(model::Reply(), model::Billing::streamed),
            "The price of --second-model is not known, so --budget cannot be kept. Leave one of "
            "them out.");
    if (batch.batch_api) {
        require(!services.second, "--batch-api cannot get a second opinion, which is asked for "
                                  "while a problem is solved. Give --second-opinion off.");
        require(!options.interpreter,
                "--batch-api cannot be used with --interpreter, whose scripts run on this machine "
                "between the model's turns. Leave one of them out.");
        require(std::ranges::count(services.attachments, engine::Attachment::Kind::data,
                                   &engine::Attachment::kind) == 0,
                "--batch-api cannot take data files, whose uploads would not outlast the wait. "
                "Leave one of them out.");
        require(services.model != nullptr, "--batch-api needs a model. Set ANTHROPIC_API_KEY.");
        require(services.model->batch_service() != nullptr,
                "--batch-api is Anthropic's Message Batches service, and works with no other "
                "provider. Leave it out.");
        require(!batch.budget, "The Batches service tells the cost only at the end, so --budget "
                               "cannot be kept. Leave it out.");
        require(options.tools.empty() &&
                    engine::place_of(options, *services.model) != sandbox::Place::ours,
                "--batch-api cannot run tools on this machine. Use --sandbox hosted or none.");
    }
}

class BatchRun {
public:
    BatchRun(const asio::any_io_executor& executor, Solver::Services& services,
             const BatchOptions& options, Plan& plan, const BatchObserver& observer)
        : services_(services), options_(options), plan_(plan), observer_(observer),
          scorer_(services.workers, plan, options.tolerance, warner()), finished_(executor),
          scheduler_({services, options, plan, scorer_, warner(), [this] { finished_.notify(); }}),
          outputs_(plan, options, services.style, services.handout, services.options.out),
          tally_(options.group_by, options.samples), group_(executor) {}

    Task<BatchSummary> run() {
        if (options_.reports && report::is_converted(services_.options.format)) {
            co_await require_tool();
        }
        observer_(
            BatchStarted{plan_.read_as, plan_.folder().path(), plan_.total, plan_.already_done});
        std::ranges::for_each(plan_.warnings, warner());
        warn_of_other_addresses();
        co_await base::race(group_.run(solve_and_publish()), report_progress());
        const std::function<void()> require_journal = [this] {
            plan_.journal().require_in_place();
        };
        co_await base::run_blocking(require_journal);

        BatchSummary summary = tally_.summary();
        if (scheduler_.knows_cost() &&
            (has_price(services_) || scheduler_.progress().cost_usd > 0)) {
            summary.cost_usd = scheduler_.progress().cost_usd;
        }
        summary.seconds = Seconds(Clock::now() - started_).count();
        summary.stopped = stopped_;
        summary.model = plan_.settings.model;
        summary.settings = plan_.settings.shown;
        const std::string news = co_await outputs_.finish(summary);
        if (!news.empty()) {
            observer_(Notice{news});
        }
        const std::vector<std::string> warnings =
            co_await outputs_.add_handout(services_.options, summary);
        std::ranges::for_each(warnings, warner());
        co_return summary;
    }

private:
    /// Before any money is spent. A Chinese problem takes a font too.
    Task<> require_tool() {
        std::string sample;
        const std::function<void()> look = [&] {
            Plan::Cursor cursor(plan_);
            for (auto item = cursor.next(); item && sample.empty(); item = cursor.next()) {
                if (&report::words_for(item->problem.text) == &report::chinese()) {
                    sample = item->problem.text;
                }
            }
        };
        co_await base::run_blocking(look);
        co_await solver::require_conversion_tool(services_.options, sample);
    }

    std::function<void(std::string)> warner() {
        return [this](std::string text) { observer_(Notice{std::move(text)}); };
    }

    void warn_of_other_addresses() {
        const std::string& ours = plan_.settings.address;
        for (const auto& [address, count] : plan_.earlier_addresses) {
            if (!address.empty() && address != ours && !options_.merge) {
                observer_(Notice{fmt::format(
                    "{} earlier result{} from {}, and this run's server is {}. They are reused. If "
                    "that is another model, give --fresh or another --out.",
                    count, count == 1 ? " is" : "s are", base::excerpt(address, 200), ours)});
            }
        }
    }

    /// One address may serve another model from one day to the next.
    void warn_of_other_model(const Solution& solution) {
        if (!names_its_model(solution) || has_mixed_models_) {
            return;
        }
        if (!first_model_) {
            first_model_ = solution.model;
        } else if (*first_model_ != solution.model) {
            has_mixed_models_ = true;
            observer_(Notice{fmt::format(
                "The score mixes models: the reply to problem {} names {}, and those before it {}. "
                "To score one alone, give --fresh or another --out.",
                base::excerpt(solution.id, 40), base::excerpt(solution.model, 80),
                base::excerpt(*first_model_, 80))});
        }
    }

    Task<> solve_and_publish() {
        group_.spawn(publish());
        try {
            co_await scheduler_.run();
        } catch (const Error& error) {
            stopped_ = error;
        }
        scheduler_.flush_notices();
        solving_is_over_ = true;
        finished_.notify();
    }

    Task<> report_progress() {
        for (;;) {
            co_await base::sleep_for(services_.options.heartbeat);
            scheduler_.flush_notices();
            BatchProgress progress = scheduler_.progress();
            progress.elapsed = Clock::now() - started_;
            const std::size_t finished = progress.done + progress.failed - plan_.already_done;
            if (finished > 0 && !options_.batch_api) {
                progress.time_left = progress.elapsed * (plan_.to_solve - finished) / finished;
            }
            observer_(progress);
        }
    }

    Task<> publish() {
        co_await outputs_.begin();
        Plan::Cursor cursor(plan_);
        for (;;) {
            const std::optional<Item> item = co_await cursor.take();
            if (!item) {
                co_return;
            }
            const std::vector<BatchResult> results = co_await results_of(*item);
            const Scorer::Vote vote = co_await scorer_.majority(results);
            tally_.add(item->problem, results, vote.is_outvoted ? nullptr : vote.winner);
            co_await outputs_.add(item->problem, results, vote);
        }
    }

    Task<std::vector<BatchResult>> results_of(const Item& item) {
        std::vector<BatchResult> results;
        int sample = 0;
        for (const Key key : item.keys) {
            ++sample;
            while (!solving_is_over_ &&
                   (plan_.is_pending(item, key) || scheduler_.is_busy_with(key))) {
                co_await finished_.wait();
            }
            const auto* entry = plan_.journal().find(key);
            if (entry == nullptr) {
                continue;
            }
            BatchResult& result = results.emplace_back();
            result.solution = co_await plan_.journal().read(*entry);
            result.solution.id = item.problem.id; // The sheet may have been renumbered since.
            result.sample = sample;
            result.expected = item.problem.expected;
            result.address = plan_.journal().address_of(*entry);
            const auto mark = co_await scorer_.score(item.problem, key, result.solution);
            complete(result, mark);
            warn_of_other_model(result.solution);
            observer_(result);
        }
        co_return results;
    }

    Solver::Services& services_;
    const BatchOptions& options_;
    Plan& plan_;
    const BatchObserver& observer_;
    Scorer scorer_;
    base::Wakeup finished_;
    Scheduler scheduler_;
    Outputs outputs_;
    Tally tally_;
    base::TaskGroup group_;
    Clock::time_point started_ = Clock::now();
    std::optional<Error> stopped_;
    std::optional<std::string> first_model_;
    bool has_mixed_models_ = false;
    bool solving_is_over_ = false;
};

/// Shared with the thread that reads the file, which may be left blocked on a pipe.
struct Preparation {
    void prepare() {
        const Plan& made = plan.emplace(options, batch, abandoned);
        // Asked in any case, so that a later format is refused before anything is written.
        if (RemoteBatches::has_outstanding(made.folder()) && !batch.batch_api && !batch.merge) {
            throw Error(ErrorKind::invalid_input,
                        "Problems of this batch are at the Batches service, and are paid for. Add "
                        "--batch-api to fetch them, or --fresh to give them up.");
        }
    }

    Options options;
    BatchOptions batch;
    std::atomic<bool> abandoned = false;
    std::optional<Plan> plan;
};

Task<BatchSummary> run_batch(std::shared_ptr<Solver::Services> services, BatchOptions options,
                             BatchObserver observer) {
    validate(options, *services);
    const auto preparation = std::make_shared<Preparation>();
    preparation->options = services->options;
    preparation->batch = options;
    const std::function<void()> prepare = [preparation] { preparation->prepare(); };
    try {
        co_await base::run_abandonable(prepare);
    } catch (...) {
        preparation->abandoned = true;
        throw;
    }
    // No longer shared from here, so that its locks are released the moment this call ends.
    const std::unique_ptr<Preparation, void (*)(Preparation*)> unlock(
        preparation.get(), [](Preparation* done) { done->plan.reset(); });
    BatchRun run(co_await asio::this_coro::executor, *services, options, *preparation->plan,
                 observer);
    co_return co_await run.run();
}

} // namespace
} // namespace batch

Task<BatchSummary> solve_batch(const Solver& solver, BatchOptions options) {
    return solve_batch(solver, std::move(options), nullptr);
}

Task<BatchSummary> solve_batch(const Solver& solver, BatchOptions options, BatchObserver observer) {
    if (!observer) {
        observer = [](const BatchEvent&) {};
    }
    return base::throwing_only_error(
        batch::run_batch(Solver::Services::of(solver), std::move(options), std::move(observer)));
}

} // namespace mathsolver

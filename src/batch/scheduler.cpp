#include "batch/scheduler.hpp"

#include "base/os/descriptor.hpp"
#include "batch/outcome.hpp"
#include "engine/system_prompt.hpp"
#include "sandbox/backends.hpp"
#include "solver/pipeline.hpp"

#include <fmt/format.h>

#include <thread>

namespace mathsolver::batch {
namespace {

bool was_begun(const Solution& solution) {
    return !solution.text.empty() || !solution.runs.empty() || solution.messages.size() > 1;
}

} // namespace

Scheduler::Scheduler(Context context) : context_(std::move(context)), jobs_(choose_jobs()) {
    progress_.total = context_.plan.already_done + context_.plan.to_solve;
    progress_.done = context_.plan.already_done;
    progress_.cost_usd = context_.plan.spent;
    if (context_.plan.to_solve > 1) {
        context_.services.launcher->expect_many();
    }
    const auto notify = [this](std::string text) { notices_.push_back(std::move(text)); };
    if (context_.options.batch_api) {
        remote_.emplace(*context_.services.model, context_.services.options, context_.plan.folder(),
                        context_.options.max_outage, notify);
    } else if (const auto& model = context_.services.model) {
        monitor_.emplace(*model, context_.services.options, context_.options.max_outage, notify);
    }
}

void Scheduler::flush_notices() {
    std::ranges::for_each(std::exchange(notices_, {}), context_.warn);
}

int Scheduler::choose_jobs() const {
    const Options& options = context_.services.options;
    const int cores = static_cast<int>(std::thread::hardware_concurrency());
    const auto& model = context_.services.model;
    const bool by_model = model != nullptr;
    const int usual = by_model ? 8 : std::max(8, cores);
    int wanted = context_.options.jobs > 0 ? context_.options.jobs : usual;

    // So that no problem spends its deadline waiting for a sandbox.
    if (const int places = sandbox::most_conversations(options); by_model && places < wanted) {
        if (context_.options.jobs > 0) {
            context_.warn(fmt::format("Only {0} remote sandboxes may be alive at once, so {0} "
                                      "problems run at once, not {1}. Raise --max-sandboxes.",
                                      places, wanted));
        }
        wanted = places;
    }

    // A quarter of the file descriptors is reserved for downloads. Each SymPy process takes three.
    const auto limit = static_cast<int>(std::min<std::size_t>(base::descriptor_limit(), 1U << 20));
    const bool has_sandbox =
        options.rerun || (by_model && engine::place_of(options, *model) == sandbox::Place::ours);
    const int spare = limit - (limit / 4) - 24 - (3 * std::min(cores, wanted));
    const int requests = context_.services.second ? 2 : 1;
    const int possible = std::max(1, spare / ((has_sandbox ? 10 : 1) * requests));
    if (possible < wanted) {
        context_.warn(fmt::format("Only {} files may be open, so {} problems run at once, not {}. "
                                  "Raise the limit with ulimit -n.",
                                  limit, possible, wanted));
    }
    return static_cast<int>(
        std::min(static_cast<std::size_t>(std::min(wanted, possible)), context_.plan.to_solve));
}

BatchProgress Scheduler::progress() const {
    BatchProgress progress = progress_;
    for (const auto& [key, id] : in_flight_) {
        progress.in_flight.push_back(id);
    }
    if (const auto& model = context_.services.model; model && model->throttle().has_queue()) {
        progress.waiting_for = "waiting for the rate limit";
    }
    if (monitor_) {
        progress.cost_usd += monitor_->cost_of_probes();
        if (monitor_->is_down()) {
            progress.waiting_for = "waiting for the service, which is down";
        }
    }
    return progress;
}

Task<> Scheduler::run() {
    do {
        if (remote_) {
            progress_.waiting_for =
                "waiting for the Batches service; it is safe to stop and come back";
            co_await remote_->complete_round();
            progress_.waiting_for.clear();
        }
        co_await one_pass();
    } while (deferred_ > 0);

    if (over_budget_ && !unpriced_model_.empty()) {
        throw Error(ErrorKind::spend_limit,
                    fmt::format("The replies come from {}, whose price is not known, so --budget "
                                "cannot be kept. Give --price IN,OUT, or leave it out.",
                                unpriced_model_));
    }
    if (over_budget_) {
        throw Error(ErrorKind::spend_limit,
                    fmt::format("The budget of {:g} USD is spent. Raise --budget to go on.",
                                context_.options.budget.value_or(0)));
    }
}

Task<> Scheduler::one_pass() {
    deferred_ = 0;
    cursor_.emplace(context_.plan);
    base::TaskGroup group(co_await asio::this_coro::executor);
    co_await group.run(start_workers(group));
}

Task<> Scheduler::start_workers(base::TaskGroup& group) {
    for (int job = 0; job < jobs_; ++job) {
        group.spawn(worker());
    }
    co_return;
}

Task<> Scheduler::worker() {
    while (const auto unit = co_await next_unit()) {
        in_flight_[unit->key] = unit->problem.id;
        std::optional<Solution> solution;
        co_await base::with_cleanup(attempt(*unit, solution), record(*unit, solution));
        if (monitor_ && monitor_->reason_to_stop()) {
            throw Error(*monitor_->reason_to_stop());
        }
        if (solution && solution->status == Status::failed) {
            throw_if_fatal(*solution->error);
        }
        if (solution) {
            co_await context_.scorer.score(unit->problem, unit->key, *solution);
        }
        in_flight_.erase(unit->key);
        context_.on_finished();
    }
}

Task<std::optional<Scheduler::Unit>> Scheduler::next_unit() {
    const auto lock = co_await cursor_mutex_.acquire();
    if (remote_) {
        co_await remote_->send_full_batches();
    }
    while (ready_.empty()) {
        const std::optional<Item> item = co_await cursor_->take();
        if (!item) {
            co_return std::nullopt;
        }
        for (const Key key : item->keys) {
            if (context_.plan.is_pending(*item, key)) {
                ready_.push_back({item->problem, key});
            }
        }
    }
    if (const auto& budget = context_.options.budget;
        budget && (progress_.cost_usd >= *budget || !unpriced_model_.empty())) {
        over_budget_ = true;
        co_return std::nullopt;
    }
    std::optional<Unit> unit = std::move(ready_.front());
    ready_.pop_front();
    co_return unit;
}

Task<> Scheduler::attempt(const Unit& unit, std::optional<Solution>& solution) {
    solver::SolveRequest request{unit.problem.text, unit.problem.id};
    std::optional<RemoteBatches::Replies> replies;
    if (remote_) {
        const auto* earlier = context_.plan.journal().find(unit.key);
        request.replies =
            &replies.emplace(*remote_, unit.key, earlier != nullptr ? earlier->tries : 0);
    }
    request.warn_of_leftover = [this](const std::string& text) { notices_.push_back(text); };
    request.monitor = monitor_ ? &*monitor_ : nullptr;
    request.stores = context_.options.reports;
    const Observer nobody;
    try {
        solution = co_await solver::run_pipeline(context_.services, request, nobody);
    } catch (const Error& error) {
        if (!error.solution()) {
            throw;
        }
        const bool cancelled = error.kind() == ErrorKind::cancelled;
        if (replies && replies->deferred()) {
            ++deferred_;
        } else if (!cancelled || (!replies && was_begun(*error.solution()))) {
            // An interrupted stream is journalled for its cost. Stored replies cost nothing to read
            // again.
            solution = *error.solution();
        }
    }
    flush_notices();
}

Task<> Scheduler::record(const Unit& unit, const std::optional<Solution>& solution) {
    if (!solution) {
        co_return;
    }
    Journal& journal = context_.plan.journal();
    const auto* earlier = journal.find(unit.key);
    const bool done = is_done(*solution);
    if (!done && earlier != nullptr && earlier->done) {
        context_.warn(
            fmt::format("Problem {} could not be redone, so its earlier result stands. {}",
                        solution->id, solution->error->what()));
    }
    co_await journal.add_result(unit.key, *solution, context_.plan.settings.address);
    progress_.cost_usd += solution->cost_usd.value_or(0);
    if (done && !solution->cost_usd) {
        unpriced_model_ = solution->model;
    }
    ++(done ? progress_.done : progress_.failed);
    any_done_ = any_done_ || done;
}

void Scheduler::throw_if_fatal(const Error& error) {
    switch (error.kind()) {
    case ErrorKind::permission:
    case ErrorKind::not_found:
    case ErrorKind::protocol:
        // A wrong model or address fails them all, but one odd request might get these too.
        if (any_done_ || ++rejections_ < 3) {
            return;
        }
        [[fallthrough]];
    case ErrorKind::authentication:
    case ErrorKind::spend_limit:
    case ErrorKind::certificate:
    case ErrorKind::output:
    case ErrorKind::python:
    case ErrorKind::sandbox: throw Error(error);
    default: return;
    }
}

} // namespace mathsolver::batch

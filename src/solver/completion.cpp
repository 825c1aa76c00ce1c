#include "base/async/task.hpp"

#include <mathsolver/batch.hpp>
#include <mathsolver/completion.hpp>

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>

namespace mathsolver::detail {
namespace {

/// Carries cancellation from the caller's thread to the work's executor, where all but `listen_to`
/// is called.
class CancellationRelay : public std::enable_shared_from_this<CancellationRelay> {
public:
    explicit CancellationRelay(asio::any_io_executor executor) : executor_(std::move(executor)) {}

    /// The slot is never cleared, since that would race with a signal on another thread. What
    /// stays in it keeps nothing alive.
    void listen_to(asio::cancellation_slot slot) {
        if (!slot.is_connected()) {
            return;
        }
        slot.assign([weak = weak_from_this()](asio::cancellation_type type) {
            const auto self = weak.lock();
            if (self && !!(type & asio::cancellation_type::terminal)) {
                asio::post(self->executor_, [self] { self->cancel(); });
            }
        });
    }

    [[nodiscard]] asio::cancellation_slot slot() { return signal_.slot(); }

    /// A request from another thread can overtake the start.
    void started() {
        if (is_cancelled_) {
            cancel();
        }
    }

    void finished() { is_finished_ = true; }

private:
    void cancel() {
        is_cancelled_ = true;
        if (!is_finished_) {
            signal_.emit(asio::cancellation_type::terminal);
        }
    }

    const asio::any_io_executor executor_;
    asio::cancellation_signal signal_;
    bool is_cancelled_ = false;
    bool is_finished_ = false;
};

/// Takes the result of the work to the handler's executor.
template <typename Result> struct Delivery {
    template <typename... Value> void operator()(std::exception_ptr failure, Value... value) {
        relay->finished();
        if (failure) {
            failure = std::make_exception_ptr(base::to_error(failure));
        }
        asio::dispatch(home, [call = std::move(handler), error = std::move(failure),
                              ... result = std::move(value)]() mutable {
            std::move(call)(std::move(error), std::move(result)...);
        });
    }

    Handler<Result> handler;
    asio::any_completion_executor home; ///< Counts as work there.
    std::shared_ptr<CancellationRelay> relay;
};

} // namespace

template <typename Result>
void launch(const asio::any_io_executor& executor, Task<Result> work, Handler<Result> handler) {
    const auto relay = std::make_shared<CancellationRelay>(executor);
    relay->listen_to(handler.get_cancellation_slot());
    asio::any_completion_executor home =
        asio::prefer(asio::get_associated_executor(handler, executor),
                     asio::execution::outstanding_work.tracked);
    Delivery<Result> delivery{std::move(handler), std::move(home), relay};

    // Posted even on that executor, so that no observer or handler runs within the caller's call.
    asio::post(executor,
               [executor, relay, task = std::move(work), deliver = std::move(delivery)]() mutable {
                   asio::co_spawn(executor, std::move(task),
                                  asio::bind_cancellation_slot(relay->slot(), std::move(deliver)));
                   relay->started();
               });
}

template void launch<void>(const asio::any_io_executor&, Task<>, Handler<void>);
template void launch<Solution>(const asio::any_io_executor&, Task<Solution>, Handler<Solution>);
template void launch<Check>(const asio::any_io_executor&, Task<Check>, Handler<Check>);
template void launch<Grade>(const asio::any_io_executor&, Task<Grade>, Handler<Grade>);
template void launch<std::string>(const asio::any_io_executor&, Task<std::string>,
                                  Handler<std::string>);
template void launch<BatchSummary>(const asio::any_io_executor&, Task<BatchSummary>,
                                   Handler<BatchSummary>);

} // namespace mathsolver::detail

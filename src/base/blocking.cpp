#include "base/blocking.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <mutex>
#include <thread>

namespace mathsolver::base {
namespace {

/// Threads that belong to the caller's `io_context`, and so are joined before it goes.
class HelperThreads : public asio::execution_context::service {
public:
    using key_type = HelperThreads;
    explicit HelperThreads(asio::execution_context& owner) : service(owner) {}

    asio::thread_pool pool{2};

private:
    void shutdown() override { pool.join(); }
};

/// Lets another thread wake a coroutine, unless that has gone.
struct Rendezvous {
    void run(const std::function<void()>& work, const std::shared_ptr<Rendezvous>& self) {
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
        const std::scoped_lock lock(mutex);
        if (wake != nullptr) {
            asio::post(wake->get_executor(), [self] {
                self->finished = true;
                if (self->wake != nullptr) {
                    self->wake->cancel();
                }
            });
        }
    }

    std::mutex mutex;
    asio::steady_timer* wake = nullptr;
    bool finished = false;
    std::exception_ptr failure;
};

class Waiter {
public:
    explicit Waiter(const asio::any_io_executor& executor)
        : wake_(executor, Clock::time_point::max()) {
        rendezvous_->wake = &wake_;
    }
    Waiter(const Waiter&) = delete;
    Waiter& operator=(const Waiter&) = delete;
    ~Waiter() {
        const std::scoped_lock lock(rendezvous_->mutex);
        rendezvous_->wake = nullptr;
    }

    [[nodiscard]] std::function<void()> job(std::function<void()> work) const {
        return [work = std::move(work), to = rendezvous_] { to->run(work, to); };
    }

    /// Wakes when the job ends or the caller is cancelled.
    Task<> wait(boost::system::error_code& woken) {
        return wake_.async_wait(asio::redirect_error(asio::use_awaitable, woken));
    }

    [[nodiscard]] bool finished() const { return rendezvous_->finished; }

    void rethrow() const {
        if (rendezvous_->failure) {
            std::rethrow_exception(rendezvous_->failure);
        }
    }

private:
    asio::steady_timer wake_;
    std::shared_ptr<Rendezvous> rendezvous_ = std::make_shared<Rendezvous>();
};

} // namespace

Task<> run_blocking(std::function<void()> work) {
    const auto executor = co_await asio::this_coro::executor;
    auto& context = asio::query(executor, asio::execution::context);
    Waiter waiter(executor);
    asio::post(asio::use_service<HelperThreads>(context).pool, waiter.job(std::move(work)));

    co_await asio::this_coro::throw_if_cancelled(false);
    boost::system::error_code woken;
    while (!waiter.finished()) {
        co_await waiter.wait(woken);
    }
    co_await asio::this_coro::throw_if_cancelled(true);
    waiter.rethrow();
}

Task<> run_abandonable(std::function<void()> work) {
    Waiter waiter(co_await asio::this_coro::executor);
    std::thread(waiter.job(std::move(work))).detach();

    boost::system::error_code woken;
    co_await waiter.wait(woken);
    if (!waiter.finished()) {
        throw boost::system::system_error(asio::error::operation_aborted);
    }
    waiter.rethrow();
}

} // namespace mathsolver::base

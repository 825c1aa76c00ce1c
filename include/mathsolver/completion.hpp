#pragma once

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/async_result.hpp>
#include <boost/asio/awaitable.hpp>

#include <exception>
#include <utility>

// What the `async_` calls have in common. Each takes any of Asio's completion tokens, and completes
// as `co_spawn` does: with `(std::exception_ptr, Result)`, where the exception is null or an Error.
//
// Threads: call from any thread. The work and the observer run on the Solver's executor. The
// handler runs on its associated executor, which defaults to the Solver's, and never within the
// initiating call. Both executors count the operation as outstanding work.
//
// Lifetime: the arguments are taken by value, and the operation keeps the Solver's or the
// Conversation's state alive. Only the execution contexts must outlive it.
//
// Cancellation: terminal only, through the handler's slot. The signal may be emitted on any thread
// once the operation has been initiated, also while or after it completes.
namespace mathsolver::detail {

template <typename Result> struct SignatureOf {
    using type = void(std::exception_ptr, Result);
};

template <> struct SignatureOf<void> {
    using type = void(std::exception_ptr);
};

template <typename Result>
using Handler = boost::asio::any_completion_handler<typename SignatureOf<Result>::type>;

/// Compiled into the library, for the result of each `async_` call.
template <typename Result>
void launch(const boost::asio::any_io_executor& executor, boost::asio::awaitable<Result> work,
            Handler<Result> handler);

struct Initiation {
    using executor_type = boost::asio::any_io_executor;

    [[nodiscard]] executor_type get_executor() const noexcept { return executor; }

    template <typename UserHandler, typename Result>
    void operator()(UserHandler&& handler, boost::asio::awaitable<Result> work) const {
        launch<Result>(executor, std::move(work),
                       Handler<Result>(std::forward<UserHandler>(handler)));
    }

    executor_type executor;
};

/// An awaitable does nothing until it is awaited, so any thread may make one and hand it over.
template <typename Result, typename Token>
auto initiate(boost::asio::any_io_executor executor, boost::asio::awaitable<Result> work,
              Token&& token) {
    return boost::asio::async_initiate<Token, typename SignatureOf<Result>::type>(
        Initiation{std::move(executor)}, token, std::move(work));
}

} // namespace mathsolver::detail

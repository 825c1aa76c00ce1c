#pragma once

#include <mathsolver/solver.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace mathsolver {

/// Questions that build on each other: they share one history and one sandbox. It is saved after
/// each, so that another process can resume it.
///
/// Await one call at a time, on the Solver's executor, and `close()` at the end. Copies are the
/// same conversation. A call keeps what it needs alive.
class Conversation {
public:
    /// A new one. Options::attachments go with its first question.
    explicit Conversation(const Solver& solver);

    /// Takes up a saved one before anything is asked: `file`, or the latest in Options::out.
    /// Throws Error if there is none, or it cannot be read.
    boost::asio::awaitable<void> resume();
    boost::asio::awaitable<void> resume(std::filesystem::path file);

    /// The file goes with the next question. Throws Error if it is missing or too large.
    boost::asio::awaitable<void> attach(std::filesystem::path file);

    /// As Solver::solve. However it ends, cancellation included, another question may follow.
    boost::asio::awaitable<Solution> ask(std::string question);
    boost::asio::awaitable<Solution> ask(std::string question, Observer observer);

    /// Stops the sandbox and deletes our uploads, in a bounded time that cancellation does not cut
    /// short. Like any await it throws at once in a cancelled coroutine, so there call
    /// `reset_cancellation_state` first. What could not be deleted comes as a Notice.
    boost::asio::awaitable<void> close();
    boost::asio::awaitable<void> close(Observer observer);

    /// What came of each question so far, without `messages`, `report_text` and files' `content`.
    [[nodiscard]] const std::vector<Solution>& solutions() const;

    /// Where it is saved. Empty until something has been answered.
    [[nodiscard]] const std::filesystem::path& file() const;

    using executor_type = Solver::executor_type;

    /// The Solver's. Any thread may ask.
    [[nodiscard]] executor_type get_executor() const noexcept;

    // The same calls for any completion token, from any thread: see completion.hpp. Start one when
    // the last has completed, and read `solutions()` and `file()` only in between.

    /// Completes with `(std::exception_ptr)`. It may outlive the Conversation. Terminal
    /// cancellation leaves the conversation as it was.
    template <typename Token> auto async_resume(Token&& token) {
        return detail::initiate(get_executor(), resume(), std::forward<Token>(token));
    }
    template <typename Token> auto async_resume(std::filesystem::path file, Token&& token) {
        return detail::initiate(get_executor(), resume(std::move(file)),
                                std::forward<Token>(token));
    }

    /// Completes with `(std::exception_ptr)`. It may outlive the Conversation. Terminal
    /// cancellation leaves the file unattached.
    template <typename Token> auto async_attach(std::filesystem::path file, Token&& token) {
        return detail::initiate(get_executor(), attach(std::move(file)),
                                std::forward<Token>(token));
    }

    /// Completes with `(std::exception_ptr, Solution)`. Lifetime and cancellation are those of
    /// Solver::async_solve, and another question may follow.
    template <typename Token> auto async_ask(std::string question, Token&& token) {
        return detail::initiate(get_executor(), ask(std::move(question)),
                                std::forward<Token>(token));
    }
    template <typename Token>
    auto async_ask(std::string question, Observer observer, Token&& token) {
        return detail::initiate(get_executor(), ask(std::move(question), std::move(observer)),
                                std::forward<Token>(token));
    }

    /// Completes with `(std::exception_ptr)`. It may outlive the Conversation. Cancellation does
    /// not cut it short.
    template <typename Token> auto async_close(Token&& token) {
        return detail::initiate(get_executor(), close(), std::forward<Token>(token));
    }
    template <typename Token> auto async_close(Observer observer, Token&& token) {
        return detail::initiate(get_executor(), close(std::move(observer)),
                                std::forward<Token>(token));
    }

    class State;

private:
    std::shared_ptr<State> state_;
};

} // namespace mathsolver

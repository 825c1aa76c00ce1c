#pragma once

#include <mathsolver/completion.hpp>
#include <mathsolver/events.hpp>
#include <mathsolver/grading.hpp>
#include <mathsolver/options.hpp>
#include <mathsolver/solution.hpp>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/awaitable.hpp>

#include <memory>
#include <string>

namespace mathsolver {

/// Solves, checks and grades. Any number of calls may be in flight; they share connections and
/// SymPy processes.
///
/// Await every call on the executor given here, which must be that of an `io_context` run by one
/// thread, or a strand. From anywhere else, use the `async_` calls. A call keeps what it needs
/// alive, so it may outlive the Solver; the `io_context` must outlive both. An idle Solver does not
/// keep `io_context::run` from returning.
///
/// Terminal cancellation ends a call promptly with ErrorKind::cancelled, leaving nothing running.
class Solver {
public:
    /// Throws Error if the options cannot work.
    Solver(const boost::asio::any_io_executor& executor, Options options);

    /// The engine that solves: never EngineKind::automatic.
    [[nodiscard]] EngineKind engine() const;

    /// Answers the question, checks the answer, and writes the report and the record.
    ///
    /// Returns if the engine came to an end: solved, cut short or declined. Otherwise it stores
    /// what it has received and throws Error, whose `solution()` holds that.
    boost::asio::awaitable<Solution> solve(std::string question);
    boost::asio::awaitable<Solution> solve(std::string question, Observer observer);

    /// Tests anybody's answer, with no model. What cannot be tested is Verdict::unchecked.
    boost::asio::awaitable<Check> check(std::string question, std::string answer);

    /// Tests the lines of anybody's working, with no model. `question` may be empty. The result is
    /// in Check::steps, which is empty if the test could not be run; `detail` then says why. The
    /// verdict, which is that of a final answer, is Verdict::unchecked.
    boost::asio::awaitable<Check> check_working(std::string question, std::string working);

    /// The formula engine's next step after `working`, which may be empty, and after `given`
    /// earlier hints: Markdown. Throws ErrorKind::declined if it has none.
    boost::asio::awaitable<std::string> hint(std::string question, std::string working, int given);

    /// Runs a stored solution's code again in a fresh local sandbox, and compares what it prints:
    /// reproduced, refuted or unchecked. Throws Error if the file or the sandbox cannot be used.
    boost::asio::awaitable<Check> verify(std::filesystem::path record);

    /// Compares by meaning. Throws Error if there is no Python with SymPy.
    boost::asio::awaitable<Grade> grade(Submission submission);

    using executor_type = boost::asio::any_io_executor;

    /// The one that was given. Any thread may ask.
    [[nodiscard]] executor_type get_executor() const noexcept;

    // The same calls for any completion token, from any thread: see completion.hpp.

    /// Completes with `(std::exception_ptr, Solution)`. It may outlive the Solver, and keeps the
    /// observer until just before the handler runs. Terminal cancellation stops the request and the
    /// code; the Error's `solution()` holds what had arrived.
    template <typename Token> auto async_solve(std::string question, Token&& token) {
        return detail::initiate(get_executor(), solve(std::move(question)),
                                std::forward<Token>(token));
    }
    template <typename Token>
    auto async_solve(std::string question, Observer observer, Token&& token) {
        return detail::initiate(get_executor(), solve(std::move(question), std::move(observer)),
                                std::forward<Token>(token));
    }

    /// Completes with `(std::exception_ptr, Check)`. It may outlive the Solver. Terminal
    /// cancellation stops the test, and has no other effect.
    template <typename Token>
    auto async_check(std::string question, std::string answer, Token&& token) {
        return detail::initiate(get_executor(), check(std::move(question), std::move(answer)),
                                std::forward<Token>(token));
    }

    /// Completes with `(std::exception_ptr, Check)`. It may outlive the Solver. Terminal
    /// cancellation stops the test, and has no other effect.
    template <typename Token>
    auto async_check_working(std::string question, std::string working, Token&& token) {
        return detail::initiate(get_executor(),
                                check_working(std::move(question), std::move(working)),
                                std::forward<Token>(token));
    }

    /// Completes with `(std::exception_ptr, std::string)`. It may outlive the Solver. Terminal
    /// cancellation stops the search, and has no other effect.
    template <typename Token>
    auto async_hint(std::string question, std::string working, int given, Token&& token) {
        return detail::initiate(get_executor(),
                                hint(std::move(question), std::move(working), given),
                                std::forward<Token>(token));
    }

    /// Completes with `(std::exception_ptr, Check)`. It may outlive the Solver. Terminal
    /// cancellation stops the code and removes its sandbox.
    template <typename Token> auto async_verify(std::filesystem::path record, Token&& token) {
        return detail::initiate(get_executor(), verify(std::move(record)),
                                std::forward<Token>(token));
    }

    /// Completes with `(std::exception_ptr, Grade)`. It may outlive the Solver. Terminal
    /// cancellation stops the comparison, and has no other effect.
    template <typename Token> auto async_grade(Submission submission, Token&& token) {
        return detail::initiate(get_executor(), grade(std::move(submission)),
                                std::forward<Token>(token));
    }

    struct Services;

private:
    std::shared_ptr<Services> services_;
};

} // namespace mathsolver

#include "support/sandboxes.hpp"

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/deferred.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/use_future.hpp>

namespace mathsolver::test {
namespace {

/// The Solver runs on a strand of two threads, and the test's own loop is another executor.
struct OnOtherThreads : Scene {
    OnOtherThreads() = default;
    OnOtherThreads(const OnOtherThreads&) = delete;
    OnOtherThreads& operator=(const OnOtherThreads&) = delete;
    ~OnOtherThreads() { pool.join(); }

    [[nodiscard]] Solver make_solver() const { return {strand, options}; }

    asio::thread_pool pool{2};
    asio::strand<asio::thread_pool::executor_type> strand = asio::make_strand(pool);
};

std::optional<ErrorKind> kind_of_failure(const std::exception_ptr& failure) {
    try {
        if (failure) {
            std::rethrow_exception(failure);
        }
    } catch (const Error& error) {
        return error.kind();
    }
    return std::nullopt;
}

/// The future outlives the look at its exception, whose count ThreadSanitizer cannot see.
template <typename T>
std::optional<ErrorKind> kind_of_failure(const std::shared_future<T>& result) {
    try {
        result.get();
    } catch (const Error& error) {
        return error.kind();
    }
    return std::nullopt;
}

Task<std::string> ask_twice_from_afar(Conversation conversation, std::thread::id home) {
    const Solution first = co_await conversation.async_ask("One?", asio::use_awaitable);
    CHECK(std::this_thread::get_id() == home);
    auto deferred = conversation.async_ask("Two?", asio::deferred);
    const Solution second = co_await std::move(deferred)(asio::use_awaitable);
    co_await conversation.async_close(asio::use_awaitable);
    CHECK(std::this_thread::get_id() == home);
    co_return first.text + second.text;
}

} // namespace

TEST_CASE_FIXTURE(OnOtherThreads, "each call gives a future, and may outlive its Solver") {
    options.engine = EngineKind::formula;
    options.check = true;
    std::optional<Solver> solver = make_solver();
    CHECK(solver->get_executor() == asio::any_io_executor(strand));
    CHECK(Conversation(*solver).get_executor() == solver->get_executor());
    Submission submission;
    submission.expected = "1/2";
    submission.given = "0.5";
    BatchOptions batch;
    batch.file = folder.write("sheet.txt", "solve 2x = 6\n");

    auto solved = solver->async_solve("solve x^2 = 2x", asio::use_future);
    auto checked = solver->async_check("solve x^2 = 4", "2", asio::use_future);
    auto lines = solver->async_check_working("", "2 + 2 = 5", asio::use_future);
    auto hinted = solver->async_hint("solve 2x + 1 = 7", "", 0, asio::use_future);
    auto graded = solver->async_grade(submission, asio::use_future);
    auto summary = async_solve_batch(*solver, batch, asio::use_future);
    const auto missing = solver->async_verify(folder.path() / "none", asio::use_future).share();
    solver.reset();

    CHECK(solved.get().check.verdict == Verdict::verified);
    CHECK(checked.get().verdict == Verdict::refuted);
    CHECK(lines.get().steps.value().false_lines.size() == 1);
    CHECK(hinted.get() == Has("x"));
    CHECK(graded.get().correct == true);
    CHECK(summary.get().verified == 1);
    CHECK(kind_of_failure(missing) == ErrorKind::invalid_input);
}

TEST_CASE_FIXTURE(OnOtherThreads, "the observer runs on the Solver's executor, and the handler on "
                                  "its own, which is kept running") {
    api.then(Reply().text("Done."));
    std::atomic<int> at_home = 0;
    std::atomic<int> astray = 0;
    const auto held = std::make_shared<int>();
    std::optional<Solution> result;
    make_solver().async_solve(
        "Why?", [&, held](const Event&) { ++(strand.running_in_this_thread() ? at_home : astray); },
        asio::bind_executor(loop.io, [&](const std::exception_ptr& failure, Solution solution) {
            CHECK(loop.io.get_executor().running_in_this_thread());
            CHECK(held.use_count() == 1);
            CHECK(!failure);
            result = std::move(solution);
        }));
    loop.io.run(); // It has nothing else to do.
    CHECK(result.value().text == "Done.");
    CHECK(at_home > 0);
    CHECK(astray == 0);
}

TEST_CASE_FIXTURE(Scene, "a call that fails at once does not complete within its initiation") {
    Solver solver(loop.io.get_executor(), options);
    std::optional<ErrorKind> kind;
    asio::post(loop.io, [&] {
        solver.async_solve("", [&, move_only = std::make_unique<int>()](
                                   const std::exception_ptr& failure, const Solution&) {
            kind = kind_of_failure(failure);
        });
        CHECK(!kind);
    });
    loop.io.run();
    CHECK(kind == ErrorKind::invalid_input);
}

TEST_CASE_FIXTURE(Scene, "a deferred call does nothing until it is launched") {
    api.then(Reply().text("Done."));
    Solver solver(loop.io.get_executor(), options);
    auto operation = solver.async_solve("Why?", asio::deferred);
    CHECK(loop.io.run() == 0);

    auto result = std::move(operation)(asio::use_future);
    loop.io.restart();
    loop.io.run();
    CHECK(result.get().text == "Done.");
}

TEST_CASE_FIXTURE(OnOtherThreads, "a coroutine elsewhere holds a conversation, and stays there") {
    api.then(Reply().text("A.")).then(Reply().text("B."));
    const Conversation conversation(make_solver());
    CHECK(loop.get(ask_twice_from_afar(conversation, std::this_thread::get_id())) == "A.B.");
    CHECK(api.bodies().at(1).at("messages").as_array().size() == 3);

    Conversation resumed(make_solver());
    resumed.async_resume(asio::use_future).get();
    CHECK(resumed.solutions().size() == 2);
    const auto attached = resumed.async_attach(folder.path() / "none", asio::use_future).share();
    CHECK(kind_of_failure(attached) == ErrorKind::invalid_input);
}

TEST_CASE_FIXTURE(OnOtherThreads, "cancellation crosses threads, and ends only its own call") {
    std::atomic<bool> may_answer = false;
    api.then(stalls()).then([&](const HttpRequest& request, Peer& peer) {
        peer.wait_until([&] { return may_answer.load(); });
        streams(Reply().text("Done."))(request, peer);
    });
    Solver solver = make_solver();
    asio::cancellation_signal first;
    asio::cancellation_signal second;
    const auto stopped =
        solver.async_solve("One?", asio::bind_cancellation_slot(first.slot(), asio::use_future))
            .share();
    REQUIRE(eventually([&] { return api.bodies().size() == 1; }));
    auto other =
        solver.async_solve("Two?", asio::bind_cancellation_slot(second.slot(), asio::use_future));
    REQUIRE(eventually([&] { return api.bodies().size() == 2; }));

    second.emit(asio::cancellation_type::partial); // Not supported, so ignored.
    first.emit(asio::cancellation_type::terminal);
    CHECK(kind_of_failure(stopped) == ErrorKind::cancelled);
    may_answer = true;
    CHECK(other.get().text == "Done.");
}

TEST_CASE_FIXTURE(Scene, "a call that is cancelled before it starts sends nothing") {
    Solver solver(loop.io.get_executor(), options);
    asio::cancellation_signal signal;
    const auto result =
        solver.async_solve("Why?", asio::bind_cancellation_slot(signal.slot(), asio::use_future))
            .share();
    signal.emit(asio::cancellation_type::terminal);
    loop.io.run();
    CHECK(kind_of_failure(result) == ErrorKind::cancelled);
    CHECK(api.bodies().empty());
}

TEST_CASE_FIXTURE(OnOtherThreads, "threads start and cancel calls, while and after they complete") {
    api.otherwise(streams(Reply().text("Done.")));
    options.store = false;
    Solver solver = make_solver();
    std::atomic<int> ended = 0;
    const auto start_and_cancel = [&] {
        for (int round = 0; round < 12; ++round) {
            asio::cancellation_signal signal;
            auto token = asio::bind_cancellation_slot(signal.slot(), asio::use_future);
            const auto result = solver.async_solve(round % 3 == 0 ? "" : "Why?", token).share();
            std::ignore = result.wait_for(std::chrono::milliseconds(round * round));
            do {
                signal.emit(asio::cancellation_type::terminal);
            } while (result.wait_for(std::chrono::microseconds(200)) != std::future_status::ready);
            signal.emit(asio::cancellation_type::terminal);
            const auto kind = kind_of_failure(result);
            ended += static_cast<int>(!kind || kind == ErrorKind::cancelled ||
                                      (kind == ErrorKind::invalid_input && round % 3 == 0));
        }
    };
    std::thread other(start_and_cancel);
    start_and_cancel();
    other.join();
    CHECK(ended == 24);
}

} // namespace mathsolver::test

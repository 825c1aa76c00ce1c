// Solves three problems at once on our own io_context, and cancels the third.

#include <mathsolver/mathsolver.hpp>

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>

#include <iostream>

namespace asio = boost::asio;

namespace {

asio::awaitable<void> ask(mathsolver::Solver& solver, std::string question,
                          mathsolver::Observer observer) {
    try {
        const mathsolver::Solution solution = co_await solver.solve(question, observer);
        std::cout << question << ": " << solution.answer.value_or("no answer") << " ("
                  << to_string(solution.check.verdict) << "), see " << solution.report << '\n';
    } catch (const mathsolver::Error& error) {
        std::cout << question << ": " << to_string(error.kind()) << ". " << error.what() << '\n';
    }
}

} // namespace

int main() try {
    asio::io_context io;
    auto options = mathsolver::Options::from_environment();
    options.heartbeat = mathsolver::Seconds(0.1);
    mathsolver::Solver solver(io.get_executor(), options);

    asio::co_spawn(io, ask(solver, "integrate x^2 sin x", nullptr), asio::detached);
    asio::co_spawn(io, ask(solver, "solve x^2 = 2x", nullptr), asio::detached);

    // This one is given up at its first heartbeat.
    asio::cancellation_signal give_up;
    const mathsolver::Observer impatient = [&give_up](const mathsolver::Event& event) {
        if (std::holds_alternative<mathsolver::Heartbeat>(event)) {
            give_up.emit(asio::cancellation_type::terminal);
        }
    };
    asio::co_spawn(io, ask(solver, "factor x^12 - 1", impatient),
                   asio::bind_cancellation_slot(give_up.slot(), asio::detached));

    io.run();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

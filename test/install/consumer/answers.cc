#include <mathsolver/mathsolver.hpp>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/use_future.hpp>

std::string answer_to(const std::string& question) {
    boost::asio::io_context io;
    mathsolver::Solver solver(io.get_executor(), mathsolver::Options::from_environment());
    auto future = boost::asio::co_spawn(io, solver.solve(question), boost::asio::use_future);
    io.run();
    const mathsolver::Solution solution = future.get();
    if (solution.error) {
        throw *solution.error;
    }
    return solution.answer.value_or("") + ": " + std::string(to_string(solution.check.verdict));
}

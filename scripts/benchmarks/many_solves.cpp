// Many solves through one Solver: how late heartbeats come, and whether memory stays flat.
// Arguments: how many, how many at once, and the question.

#include <mathsolver/mathsolver.hpp>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

#include <cmath>
#include <fstream>
#include <iostream>

namespace {

namespace asio = boost::asio;
namespace fs = std::filesystem;

struct Tally {
    long total = 0;
    long started = 0;
    long finished = 0;
    long heartbeats = 0;
    double latest = 0;
};

long resident_kibibytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmRSS:";) {
    }
    long size = 0;
    status >> size;
    return size;
}

asio::awaitable<void> lane(mathsolver::Solver solver, std::string question, Tally& tally) {
    while (tally.started++ < tally.total) {
        double due = 0;
        const mathsolver::Observer observer = [&](const mathsolver::Event& event) {
            if (const auto* beat = std::get_if<mathsolver::Heartbeat>(&event)) {
                tally.latest = std::max(tally.latest, beat->elapsed.count() - ++due);
                ++tally.heartbeats;
            }
        };
        const auto solution = co_await solver.solve(question, observer);
        if (solution.status != mathsolver::Status::solved) {
            throw std::runtime_error("A solve failed.");
        }
        if (++tally.finished % 10'000 == 0) {
            const fs::directory_iterator descriptors("/proc/self/fd");
            std::cout << "After " << tally.finished << " solves: " << resident_kibibytes()
                      << " KiB, " << std::distance(descriptors, {}) << " descriptors" << '\n';
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    Tally tally{std::stol(words.at(1))};
    asio::io_context io(1);
    auto options = mathsolver::Options::from_environment();
    options.check = false;
    const mathsolver::Solver solver(io.get_executor(), options);
    const auto rethrow = [](const std::exception_ptr& failure) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    };
    for (long job = std::stol(words.at(2)); job > 0; --job) {
        asio::co_spawn(io, lane(solver, words.at(3), tally), rethrow);
    }
    io.run();
    std::cout << tally.finished << " solves, " << words[2] << " at once: ";
    if (tally.heartbeats == 0) {
        std::cout << "none lasted until a heartbeat\n";
    } else {
        std::cout << "the latest of " << tally.heartbeats << " heartbeats was "
                  << std::lround(tally.latest * 1000) << " ms late\n";
    }
}

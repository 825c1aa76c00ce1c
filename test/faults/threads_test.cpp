// Of most use under ThreadSanitizer.

#include "faults/scenarios.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>

namespace mathsolver::test {
namespace {

/// Several solves at once by one Solver, each counting itself if it is whole.
void start_solves(const asio::any_io_executor& executor, const Options& options,
                  std::atomic<int>& whole) {
    Solver solver(executor, options);
    for (int count = 0; count < 4; ++count) {
        asio::co_spawn(executor, solver.solve("solve x^2 = 2x"),
                       [&whole](const std::exception_ptr& failure, const Solution& solution) {
                           whole += !failure && solution.answer == "0, 2" &&
                                    read_file(solution.files.at(0).path) == whole_picture();
                       });
    }
}

} // namespace

TEST_CASE_FIXTURE(Stage, "two io_contexts on two threads each have a Solver, and share a folder") {
    scenario("hosted").arrange(*this);
    std::atomic<int> whole = 0;
    const auto work = [&] {
        asio::io_context io;
        start_solves(io.get_executor(), options, whole);
        io.run();
    };
    std::jthread other(work);
    work();
    other.join();
    CHECK(whole == 8);
    CHECK(files_below(options.out / "records").size() == 8);
    CHECK(flaws_in_output(options.out, "").empty());
}

TEST_CASE_FIXTURE(Stage, "one io_context on three threads has a Solver on each of two strands") {
    scenario("hosted").arrange(*this);
    std::atomic<int> whole = 0;
    for (int count = 0; count < 2; ++count) {
        const asio::any_io_executor strand = asio::make_strand(loop.io);
        asio::post(strand, [&, strand] { start_solves(strand, options, whole); });
    }
    std::jthread second([this] { loop.io.run(); });
    std::jthread third([this] { loop.io.run(); });
    loop.io.run();
    second.join();
    third.join();
    CHECK(whole == 8);
    CHECK(flaws_in_output(options.out, "").empty());
}

} // namespace mathsolver::test

#include "batch/line_file.hpp"
#include "support/files.hpp"
#include "support/harness.hpp"

#include <thread>

namespace mathsolver::test {

using batch::LineFile;

TEST_CASE_FIXTURE(TempFolder, "queued lines are written together and once, after a torn one") {
    const auto journal = write("journal.jsonl", "whole\nto");
    LineFile file(journal, LineFile::Mode::append);
    const auto first = file.queue("first");
    const auto second = file.queue("second");
    CHECK(read_file(journal) == "whole\nto");

    CHECK(file.read(file.append(second)) == "second");
    CHECK(read_file(journal) == "whole\nto\nfirst\nsecond\n");

    const auto third = file.queue("third");
    CHECK(file.read(file.append(first)) == "first");
    CHECK(file.read(file.append(third)) == "third");
    CHECK(read_file(journal) == "whole\nto\nfirst\nsecond\nthird\n");
}

TEST_CASE("a write that fails is a failure of every line that was queued for it") {
    LineFile full("/dev/full", LineFile::Mode::append);
    const auto first = full.queue("first");
    const auto second = full.queue("second");
    CHECK_THROWS_WITH_AS(full.append(first), doctest::Contains("space"), Error);
    CHECK_THROWS_WITH_AS(full.append(second), doctest::Contains("space"), Error);
}

TEST_CASE_FIXTURE(TempFolder, "threads that append at once each learn where their line is") {
    LineFile file(path() / "journal.jsonl", LineFile::Mode::append);
    std::vector<batch::Span> spans(200);
    {
        std::vector<std::jthread> threads;
        threads.reserve(4);
        for (std::size_t start = 0; start < 4; ++start) {
            threads.emplace_back([&, start] {
                for (std::size_t line = start; line < spans.size(); line += 4) {
                    spans[line] = file.append(std::to_string(line));
                }
            });
        }
    }
    for (std::size_t line = 0; line < spans.size(); ++line) {
        CHECK(file.read(spans[line]) == std::to_string(line));
    }
    CHECK(std::ranges::count(read_file(path() / "journal.jsonl"), '\n') == 200);
}

} // namespace mathsolver::test

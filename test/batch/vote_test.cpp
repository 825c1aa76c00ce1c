// What a majority vote costs, counted in requests to Python.

#include "support/batch_scene.hpp"
#include "support/watched_python.hpp"

#include <fmt/format.h>

namespace mathsolver::test {
namespace {

struct Voting : BatchScene {
    Voting() {
        batch.jobs = 1;
        options.python = python.path;
        write_problems("sheet.jsonl", R"({"problem": "How far did Ann walk?"})");
    }

    void reply_with(const std::vector<std::string>& answers) {
        batch.samples = static_cast<int>(answers.size());
        for (const auto& answer : answers) {
            api.then(boxed(answer));
        }
    }

    /// Runs the batch, and returns its document, which shows the sample that won.
    std::string shown() {
        run();
        for (const auto& file : files_below(options.out)) {
            if (file.filename() == "solutions.md") {
                return read_file(file);
            }
        }
        return "";
    }

    WatchedPython python;
};

} // namespace

TEST_CASE_FIXTURE(Voting, "a vote compares only answers that may be equal, and is stored") {
    std::vector<std::string> answers{"3\\sqrt{2}", "3\\sqrt{2}"};
    for (int n = 10; n < 37; ++n) {
        answers.push_back(fmt::format("{}\\sqrt{{2}}", n));
    }
    answers.insert(answers.end(), {"\\frac{7}{8}", "87.5\\%", "0.875"});
    reply_with(answers);
    const std::string first = shown();
    CHECK(first == Has("\\frac{7}{8}"));
    CHECK(first == Has("3 of 32"));
    CHECK(python.requests("group") == 1);
    CHECK(python.requests("grade") == 2);
    CHECK(newly_asked().size() == 32);

    CHECK(shown() == first);
    CHECK(newly_asked().empty());
    CHECK(python.starts() == 1);

    // Another sample makes it another vote.
    batch.samples = 34;
    api.then(boxed("\\sqrt{18}")).then(boxed("\\frac{6}{\\sqrt2}"));
    CHECK(shown() == Has("4 of 34"));
    CHECK(python.requests("group") == 2);
}

TEST_CASE_FIXTURE(Voting, "a vote in which a comparison ran out of time is taken again") {
    reply_with({"x + 1", "2x", "x + x"});
    const TempFolder elsewhere;
    options.python = elsewhere.write(
        "python", "#!/bin/sh\nhead -n 1 > /dev/null\necho '{}'\nwhile read -r request; do\n"
                  "echo '{\"correct\": false, \"timed_out\": true}'\ndone\n");
    fs::permissions(options.python, fs::perms::owner_all);
    CHECK(shown() == Has("1 of 3"));
    options.python = python.path;
    CHECK(shown() == Has("2 of 3"));
    CHECK(newly_asked().size() == 3);
}

} // namespace mathsolver::test

#include "base/os/descriptor.hpp"
#include "support/program.hpp"
#include "support/watched_python.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

namespace mathsolver::test {

TEST_CASE_FIXTURE(TempFolder, "grade marks a class, and the question decides") {
    Program program(keyless_mathsolver_in(
        *this, {"grade", MATHSOLVER_SOURCE "/fixtures/class-answers.csv", "--out", "out"}));
    CHECK(program.finish() == 0);
    CHECK(program.out == Has("given x^2. The constant of integration is missing."));
    CHECK(program.out ==
          Has("  Student A: 2 of 2\n  Student B: 1 of 2\n  Student C: 1 of 2, 1 blank\n"));
    CHECK(program.out == Has("Q2: 2 of 3. Commonest wrong: (1,-1) (1×)"));
    CHECK(read_file(path() / "out/grades/class-answers/marks.csv") ==
          Has("\"Student B\",\"\",\"\",1,0,1,2,0,0\r\n"));
}

TEST_CASE_FIXTURE(TempFolder, "a class's equal mistakes are one, and its text stays text") {
    std::ignore = write("quiz.csv", "Name,Student ID,Q1\nKey,,2\n=1+1,007,1/2\nBen,8,0.5\n"
                                    "Cy,9,-3\nDi,10,@(\n");
    Program program(keyless_mathsolver_in(*this, {"grade", "quiz.csv", "--out", "out", "--json"}));
    CHECK(program.finish() == 0);
    const auto question = program.json_lines().back().at("summary").at("questions").at(0);
    CHECK(question.at("commonest_wrong").as_array().size() == 2);
    CHECK(question.at("commonest_wrong").at(0).at("count") == 2);
    CHECK(question.at("to_review") == 1);
    const auto marks = read_file(path() / "out/grades/quiz/marks.csv");
    CHECK(marks == Has("\"'=1+1\",\"007\",\"\",0,0,1,0,0\r\n"));
    CHECK(marks == Has("\"Di\",\"10\",\"\",,0,1,0,1\r\n"));
    CHECK(read_file(path() / "out/grades/quiz/answers.csv") == Has("\"'@(\",unreadable"));
}

TEST_CASE_FIXTURE(TempFolder, "grade takes groups and a tolerance, and counts the unreadable") {
    std::ignore = write("rows.jsonl", R"({"level": 1, "expected": "1/3", "given": ["0.333", "0.3"]}
        {"level": 2, "expected": "4", "response": "<think>\\boxed{4}"})");
    Program program(keyless_mathsolver_in(
        *this, {"grade", "rows.jsonl", "--group-by", "level", "--tolerance", "0.01", "--json"}));
    CHECK(program.finish() == 0);
    const auto lines = program.json_lines();
    CHECK(lines.at(1).at("unreadable") == false);
    CHECK(lines.at(2).at("unreadable") == true);
    const auto& summary = lines.at(3).at("summary");
    CHECK(summary.at("unreadable") == 1);
    CHECK(summary.at("groups").at("level").at("1").at("accuracy") == 0.5);
    CHECK(summary.at("groups").at("level").at("2").at("scored") == 1);

    for (const std::string command : {"grade", "batch"}) {
        Program refused(keyless_mathsolver_in(*this, {command, "rows.jsonl", "--tolerance", "5"}));
        CHECK(refused.finish() == 2);
        CHECK(refused.err == Has("For 1%, give 0.01"));
    }
}

TEST_CASE_FIXTURE(TempFolder, "another tolerance marks a batch again, and solves nothing") {
    std::ignore = write("set.jsonl", R"({"problem": "2/3 + 1", "answer": "1.667"})");
    const auto run = [this](const std::string& tolerance) {
        Program program(keyless_mathsolver_in(
            *this, {"batch", "set.jsonl", "--json", "--tolerance", tolerance}));
        CHECK(program.finish() == 0);
        return program.json_lines().at(0);
    };
    const auto exact = run("0");
    const auto rounded = run("0.001");
    CHECK(exact.at("correct") == false);
    CHECK(rounded.at("correct") == true);
    CHECK(rounded.at("seconds") == exact.at("seconds"));
    CHECK(run("0").at("correct") == false);
}

TEST_CASE_FIXTURE(TempFolder, "grade answers each line of a pipe before the next is written") {
    const auto name = path() / "pipe";
    REQUIRE(::mkfifo(name.c_str(), 0600) == 0);
    const base::Descriptor pipe(::open(name.c_str(), O_RDWR | O_CLOEXEC));
    const auto send = [&](std::string_view line) {
        REQUIRE(std::cmp_equal(::write(pipe.get(), line.data(), line.size()), line.size()));
    };
    Launch launch = keyless_mathsolver_in(*this, {"grade", "pipe", "--json"});
    launch.terminal = true;
    Program program(launch);

    std::string second = "{\"id\": \"two\", \"expected\": 4, \"given\": 5}\n";
    SUBCASE("JSON Lines") {
        send("{\"id\": \"one\", \"expected\": 4, \"given\": 4}\n");
    }
    SUBCASE("a table") {
        send("id,expected,given\none,4,4\n");
        second = "two,4,5\n";
    }
    REQUIRE(program.wait_for("\"correct\":true"));
    send(second);
    REQUIRE(program.wait_for("\"correct\":false"));
    program.signal(SIGINT);
    CHECK(program.finish() == 130);
}

TEST_CASE("replies that come to the same box are graded once") {
    const TempFolder folder;
    const WatchedPython python;
    std::string rows;
    for (int i = 0; i < 300; ++i) {
        const auto reply = "Try " + std::to_string(i) + ". It is $\\boxed{" + "456"[i % 3] + "}$.";
        rows += base::write_json(json::object{{"expected", "4"}, {"response", reply}}) + "\n";
    }
    const auto file = folder.write("replies.jsonl", rows);
    Program program(keyless_mathsolver_in(folder, {"grade", file, "--python", python.path}));
    CHECK(program.finish() == 0);
    CHECK(program.out == Has("100 of 300 correct"));
    // Each worker that a slow machine adds may be asked what another is still working on.
    CHECK(python.requests("grade") <= 3 * python.starts());
}

} // namespace mathsolver::test

// The commands that need only Python: the formula engine, `check` and `grade`.

#include "base/text.hpp"
#include "support/program.hpp"

namespace mathsolver::test {

TEST_CASE_FIXTURE(TempFolder, "the README's first command gives a checked report with a plot") {
    const auto readme = read_file(MATHSOLVER_SOURCE "/README.md");
    const std::string question(
        base::split(std::string_view(readme).substr(readme.find("scripts/run \"")), '"').at(1));
    Program program(keyless_mathsolver_in(*this, {question, "--json"}));
    REQUIRE(program.finish() == 0);
    CHECK(occurrences(program.err, "formula engine") == 1);

    const auto result = program.json_lines().at(0);
    CHECK(result.at("engine") == "formula");
    CHECK(result.at("check").at("verdict") == "verified");
    CHECK(read_file(path() / result.at("files").at(0).at("path").as_string().c_str())
              .starts_with("\x89PNG"));
    const auto page = read_file(path() / result.at("report").as_string().c_str());
    CHECK(occurrences(page, "and plot it") == 1);
    CHECK(page == Has("](../images/"));
    CHECK(page == Has(base::trim(base::string_field(result.at("runs").at(0), "code"))));
}

TEST_CASE_FIXTURE(TempFolder, "a word problem is declined, with the way to a model") {
    Program program(keyless_mathsolver_in(*this, {"How many apples does a farmer have?"}));
    CHECK(program.finish() == 3);
    CHECK(program.err == Has("set ANTHROPIC_API_KEY"));
    CHECK(files_below(path()).empty());
}

TEST_CASE_FIXTURE(TempFolder, "code in the current folder, or in a question, is never run") {
    std::ignore = write("sympy.py", "open('canary', 'w')");
    CHECK(Program(keyless_mathsolver_in(*this, {"simplify open('canary', 'w')"})).finish() == 3);
    CHECK_FALSE(fs::exists(path() / "canary"));
}

TEST_CASE_FIXTURE(TempFolder, "the worker does without a cache folder") {
    Launch launch = keyless_mathsolver_in(*this, {"check", "2 + 2", "--answer", "4"});
    launch.environment = {"XDG_CACHE_HOME=" + write("a file", "").string(),
                          "TMPDIR=" + path().string()};
    CHECK(Program(launch).finish() == 0);
    const auto fallback = path() / ("mathsolver-" + std::to_string(::getuid()));
    CHECK(fs::status(fallback).permissions() == fs::perms::owner_all);
}

TEST_CASE_FIXTURE(TempFolder, "check exits 0, 1 or 3") {
    for (const auto& [answer, verdict, status] :
         std::vector<std::tuple<std::string, std::string, int>>{
             {"-2, 2", "verified", 0}, {"-2", "refuted", 1}, {"see above", "unchecked", 3}}) {
        Program program(
            keyless_mathsolver_in(*this, {"check", "solve x^2 = 4", "--answer", answer, "--json"}));
        CHECK(program.finish() == status);
        CHECK(base::string_field(program.json_lines().at(0).at("check"), "verdict") == verdict);
    }
}

TEST_CASE_FIXTURE(TempFolder, "grade prints each row in order, then a summary") {
    for (const std::string name : {"answers.jsonl", "answers.csv"}) {
        Program program(keyless_mathsolver_in(
            *this, {"grade", MATHSOLVER_SOURCE "/fixtures/" + name, "--json"}));
        CHECK(program.finish() == 0);
        const auto lines = program.json_lines();
        REQUIRE(lines.size() == 7);
        std::string marks;
        for (std::size_t i = 0; i < 6; ++i) {
            marks += std::string(lines[i].at("id").as_string()) +
                     (lines[i].at("correct") == true ? "+" : "-");
        }
        CHECK(marks == "1+2+3-4+5+6-");
        CHECK(lines[6].at("summary").at("correct") == 4);
    }
}

TEST_CASE_FIXTURE(TempFolder, "without Python, the formula engine and the grader say what to do") {
    using Words = std::vector<std::string>;
    for (auto words : {Words{"2 + 2"}, Words{"grade", MATHSOLVER_SOURCE "/fixtures/answers.csv"}}) {
        words.insert(words.end(), {"--python", "./nowhere"});
        Program program(keyless_mathsolver_in(*this, words));
        CHECK(program.finish() == 1);
        CHECK(program.err == Has("./nowhere cannot be used"));
    }
}

TEST_CASE_FIXTURE(TempFolder, "a pipe gets no LaTeX in what a check or a grade says") {
    const auto working = write("working.txt", "$$\n\\frac{1}{2} \\cdot 6 = 4\n$$\n");
    const auto rows = write("rows.jsonl", R"({"problem": "solve 2x = 1", "answer": "\\frac{1}{3}",)"
                                          R"( "response": "$1 \\cdot 1 = 2$, $\\boxed{\\pi}$"})");
    for (const auto& [arguments, words] :
         std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"check", "integrate x^2", "--answer", "\\frac{x^3}{2}"}, "Integrate x² with"},
             {{"check", "--working", working.string()}, "Line 2: 1/2 · 6 = 4"},
             {{"grade", rows.string(), "--steps"}, "expected 1/3, given π"},
             {{"batch", rows.string()}, "(expected 1/3)"}}) {
        Program program(keyless_mathsolver_in(*this, arguments));
        program.finish();
        CHECK(program.out == Has(words));
        CHECK(program.out != Has("\\"));
        CHECK(program.out != Has("$"));
    }
}

} // namespace mathsolver::test

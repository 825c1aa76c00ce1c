#include "mcp/results.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

std::string_view text_in(const mcp::CallResult& result) {
    return base::string_field(result.content.at(0), "text");
}

Solution solved_as(std::string answer) {
    Solution solution;
    solution.status = Status::solved;
    solution.answer = std::move(answer);
    return solution;
}

} // namespace

TEST_CASE("only a verified answer is said to have passed, in the text and in the summary") {
    for (const auto verdict :
         {Verdict::verified, Verdict::reproduced, Verdict::refuted, Verdict::unchecked}) {
        Solution solution = solved_as("2");
        solution.check.verdict = verdict;
        for (const auto& result :
             {mcp::solve_result(solution, {}), mcp::check_result(solution.check, std::nullopt)}) {
            const auto summary = base::string_field(result.structured, "summary");
            CHECK(text_in(result) == Has(summary));
            CHECK(summary == Has(to_string(verdict)));
            CHECK((summary == Has("passed")) == (verdict == Verdict::verified));
            CHECK((summary == Has("NOT be tested")) == (verdict == Verdict::unchecked));
        }
    }
}

TEST_CASE("a dispute, a false line and a warning reach the model") {
    Solution solution = solved_as("2");
    solution.check.disputed = true;
    solution.check.steps.emplace().false_lines.push_back({3, "1 = 2", "the sides differ", ""});
    const auto result = mcp::solve_result(solution, {"A sandbox is left."});
    CHECK(base::string_field(result.structured, "summary") == Has("disputed"));
    CHECK(base::string_field(result.structured, "summary") == Has("WRONG"));
    CHECK(text_in(result) == Has("Line 3 is false: 1 = 2"));
    CHECK(text_in(result) == Has("Warning: A sandbox is left."));
    CHECK(result.structured.at("notices").at(0) == "A sandbox is left.");
}

TEST_CASE("what the grader cannot read is not called wrong") {
    Grade grade;
    grade.correct = false;
    CHECK(mcp::grade_result(grade).structured.at("correct") == false);
    grade.unreadable = true;
    CHECK(mcp::grade_result(grade).structured.at("correct").is_null());
    CHECK(text_in(mcp::grade_result(grade)) == Has("NOT be compared"));
}

TEST_CASE("images go by their bytes, within bounds, and whatever is left out is named") {
    Solution solution = solved_as("2");
    solution.text.assign(40'000, 'a');
    solution.files.push_back({"fake.png", "", std::nullopt, "<svg/>"});
    solution.files.push_back({"huge.png", "", std::nullopt, png_bytes(mcp::max_image_size + 1)});
    solution.files.resize(3 + mcp::max_images, {"photo", "", std::nullopt, "\xFF\xD8\xFF"});
    const auto result = mcp::solve_result(solution, {});

    CHECK(result.content.size() == 1 + mcp::max_images);
    CHECK(result.content.at(1).at("mimeType") == "image/jpeg");
    CHECK(occurrences(text_in(result), "cannot be shown") == 3);
    CHECK(text_in(result).ends_with("10000 bytes, is left out.]"));
}

} // namespace mathsolver::test

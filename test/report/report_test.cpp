#include "report/read_record.hpp"
#include "report/record.hpp"
#include "report/report.hpp"
#include "support/harness.hpp"

#include <boost/json/parse.hpp>

namespace mathsolver::test {
namespace {

Solution sample() {
    Solution solution;
    solution.id = "7";
    solution.problem = "solve x^2 = 2x";
    solution.model = "claude-sonnet-5-6";
    solution.status = Status::solved;
    solution.answer = "0, 2";
    solution.text = R"(Factor: \(x(x - 2) = 0\), so $\boxed{0, 2}$.)";
    solution.check = {Verdict::verified, "Both roots satisfy the equation."};
    solution.runs = {{"python", "print([0, 2])\n", "[0, 2]\n", 0}, {"bash", "false", "", 1}};
    solution.files = {{"roots.png", "out/images/roots.png", std::nullopt},
                      {"roots.csv", "out/files/roots.csv", std::nullopt},
                      {"lost.png", "", "The disk is full."}};
    solution.report = "out/reports/sample.md";
    solution.usage = {1000, 200, 0, 50};
    solution.cost_usd = 0.004005;
    solution.seconds = 8.4;
    solution.first_token_seconds = 0.75;
    solution.messages =
        json::parse(R"([{"role": "user", "content": "solve x^2 = 2x"}])").as_array();
    return solution;
}

} // namespace

TEST_CASE("the report and the record of format 1") {
    CHECK(report::render_report(sample(), "out/reports") ==
          read_file(MATHSOLVER_SOURCE "/fixtures/format-1/report.md"));
    const auto record = json::parse(report::render_record(sample(), "out/records/sample.json"));
    const auto released =
        json::parse(read_file(MATHSOLVER_SOURCE "/fixtures/format-1/record.json"));
    for (const auto& field : released.as_object()) {
        CHECK(record.at(field.key()) == field.value());
    }
    CHECK(record.at("attachments") == json::array());
    CHECK(record.at("earlier_questions") == json::array());
    CHECK(record.at("transcription").is_null());
}

TEST_CASE("a record keeps what came with the question") {
    Solution solution = sample();
    solution.attachments = {"photo.jpg"};
    solution.earlier_questions = {"one", "two"};
    solution.transcription = "Solve $x^2 = 2x$.";
    const auto read = report::read_result(report::result_object(solution, {}), {});
    CHECK(read.attachments == solution.attachments);
    CHECK(read.earlier_questions == solution.earlier_questions);
    CHECK(read.transcription == solution.transcription);
}

TEST_CASE("a refutation comes before everything else") {
    Solution solution = sample();
    solution.check = {Verdict::refuted, "x = 2 is missing."};
    const auto page = report::render_report(solution, "out/reports");
    CHECK(page.substr(0, page.find("## Problem")) ==
          Has("refuted this answer.** x = 2 is missing."));
}

} // namespace mathsolver::test

#include "record/read_record.hpp"
#include "record/record.hpp"
#include "report/report.hpp"
#include "report/sections.hpp"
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

std::string rendered(const Solution& solution, const Options& options = Options()) {
    return report::render_report(solution, report::Style(options), {"out/reports", "out"});
}

struct Templates : TempFolder {
    std::string fill(std::string_view text, const Solution& solution = sample()) {
        options.report_template = write("layout.md", text);
        return rendered(solution, options);
    }
    std::string refusal(std::string_view text) {
        return error_from([&] { fill(text); }).what();
    }

    Options options;
};

} // namespace

TEST_CASE("the report and the record of format 1") {
    CHECK(rendered(sample()) == read_file(MATHSOLVER_SOURCE "/fixtures/format-1/report.md"));
    const auto record = json::parse(record::render_record(sample(), "out/records/sample.json"));
    const auto released =
        json::parse(read_file(MATHSOLVER_SOURCE "/fixtures/format-1/record.json"));
    for (const auto& field : released.as_object()) {
        if (field.key() == "check") { // It has gained fields.
            for (const auto& part : field.value().as_object()) {
                CHECK(record.at("check").at(part.key()) == part.value());
            }
        } else {
            CHECK(record.at(field.key()) == field.value());
        }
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
    const auto read = record::read_result(json::parse(to_json(solution)), {});
    CHECK(read.attachments == solution.attachments);
    CHECK(read.earlier_questions == solution.earlier_questions);
    CHECK(read.transcription == solution.transcription);
}

TEST_CASE("a refutation comes before everything else") {
    Solution solution = sample();
    solution.check = {Verdict::refuted, "x = 2 is missing."};
    const auto page = rendered(solution);
    CHECK(page.substr(0, page.find("## Problem")) ==
          Has("refuted this answer.** x = 2 is missing."));
}

TEST_CASE("a report shows what came with the question") {
    Solution solution = sample();
    solution.attachments = {"my [old] data_.csv", "photo.jpg"};
    solution.transcription = R"(Solve \(x^2 = 2x\).)";
    CHECK(rendered(solution) == Has("**Attached:** my &#91;old&#93; data\\_.csv, photo.jpg\n\n"
                                    "## Transcription\n\nSolve $x^2 = 2x$.\n"));
    solution.earlier_questions = {"one\n# two", "three"};
    CHECK(rendered(solution) == Has("## Earlier questions\n\n- one # two\n- three\n\n## Problem"));
    CHECK(rendered(solution) == Has("## The question in full\n\nSolve"));
}

TEST_CASE("a file's name cannot end its link") {
    Solution solution = sample();
    solution.files = {{"a](b) $c$ plan.png", "out/images/a (1) [2].png", std::nullopt}};
    CHECK(rendered(solution) ==
          Has("![a&#93;&#40;b) \\$c\\$ plan](../images/a%20%281%29%20%5B2%5D.png)"));
}

TEST_CASE("the students' version has no code, wherever it stood") {
    Solution solution = sample();
    solution.text =
        "So:\n```python\nsecret()\n```\n```\nsecret output\n```\nA sketch:\n```\n/|\n```";
    solution.files.push_back({"secret.py", "out/files/secret.py", std::nullopt});
    Options options;
    options.code = false;
    for (const char* format : {"md", "html"}) {
        options.format = format;
        const auto page = rendered(solution, options);
        CHECK(page != Has("secret"));
        CHECK(page != Has("print([0, 2])"));
        CHECK(page != Has("Code Used"));
        CHECK(page == Has("/|"));
    }
}

TEST_CASE("of hundreds of steps, the first and the last are shown") {
    Solution solution = sample();
    solution.runs.assign(200, {"python", "pass", "", 0});
    const auto page = rendered(solution);
    CHECK(occurrences(page, "### Step") == 20);
    CHECK(page == Has("Steps 16 to 195 are in the record.\n\n### Step 196"));
}

TEST_CASE_FIXTURE(Templates, "a template places the sections, and drops a heading over none") {
    Solution solution = sample();
    solution.problem = "what is {{answer}}?";
    CHECK(fill("# {{id}}: {{ question }}\n## Notes\n## Read\n### As\n{{transcription}}\n## Result\n"
               "{{answer}}\nby {{model}}\n",
               solution) == "# 7: what is {{answer}}?\n## Notes\n## Result\n\n$$\n0, 2\n$$\n\n"
                            "by claude-sonnet-5-6\n");
}

TEST_CASE_FIXTURE(Templates, "no template hides a refutation, or lets a text out of its place") {
    Solution solution = sample();
    solution.check = {Verdict::refuted, "Wrong."};
    solution.text = "```\n<script>\n```";
    solution.problem = "$|x|$ or `a | <b>`";
    CHECK(
        fill("- Text: {{solution}} End.\n", solution) ==
        "> **⚠ The check refuted this answer.** Wrong.\n\n- Text:\n\n```\n<script>\n```\n\nEnd.\n");
    CHECK(fill("| Asked |\n|---|\n| {{question}} |\n", solution) ==
          Has("| $\\vert x\\vert$ or `a \\| <b>` |"));
}

TEST_CASE_FIXTURE(Templates, "a template that cannot be used is refused, with the reason") {
    CHECK(refusal("{{question}}\n{{anwser}}") == Has("unknown placeholder {{anwser}} on line 2"));
    CHECK(refusal("Nothing.") == Has("no placeholder"));
    for (const char* text : {"```\n{{code}}\n```", "`{{code}}`", "$${{code}}$$", "[a]({{code}})",
                             "<p title='{{code}}'>", "![{{code}}](a.png)", "<!--\n{{code}}\n-->"}) {
        CAPTURE(text);
        CHECK(refusal(text) == Has("has {{code}} inside"));
    }
}

TEST_CASE_FIXTURE(Templates, "the same template makes a page, with its own formulas and style") {
    options.format = "html";
    const auto page =
        fill("<style>h1 { color: red }</style>\n\n# {{question}} \\(a<b\\)\n{{answer}}");
    CHECK(page == Has("<style>h1 { color: red }</style>"));
    CHECK(page == Has(R"(<h1>solve x^2 = 2x <span class="math">a&lt;b</span></h1>)"));
    CHECK(page == Has("<div class=\"section answer\">\n<div class=\"math display\">0, 2</div>"));
}

TEST_CASE_FIXTURE(Templates, "the manual lists every placeholder") {
    const auto manual = read_file(MATHSOLVER_SOURCE "/docs/reference/reports.md");
    const auto known = report::sections_of(sample(), {}, {});
    CHECK(known.size() == 16);
    for (const auto& [name, value] : known) {
        CHECK(manual == Has("`{{" + std::string(name) + "}}`"));
    }
}

} // namespace mathsolver::test

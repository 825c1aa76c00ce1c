#include "report/report.hpp"
#include "support/harness.hpp"

// The page as a lecturer and a student read it.
namespace mathsolver::test {
namespace {

struct Handout {
    Handout() {
        solution.id = "3";
        solution.engine = EngineKind::formula;
        solution.status = Status::solved;
        solution.answer = "0, 2";
        solution.text = "### Working\n\nFactorise.\n\n### Notes\n\n- None.";
        ask("Solve $x^2 = 2x$.", "Solve $x^{2} = 2 x$ for $x$.");
    }

    void ask(const std::string& question, const std::string& reading) {
        solution.problem = question;
        solution.interpretation = solution.engine == EngineKind::formula ? reading : "";
        solution.check = {Verdict::verified, "Both fit. The question was read as: " + reading,
                          Basis::proof};
    }

    [[nodiscard]] std::string page() const {
        return report::render_report(solution, report::Style(options), {});
    }
    [[nodiscard]] std::string chapter(const report::BatchNotes& notes = {}) const {
        return report::render_chapter(solution, notes, report::Style(options), {});
    }

    Solution solution;
    Options options;
};

} // namespace

TEST_CASE_FIXTURE(Handout, "a problem is stated once, and its reading once more if it differs") {
    CHECK(chapter() == "## Problem 3\n\nSolve $x^2 = 2x$.\n\n### Answer\n\n$$\n0, 2\n$$\n\n"
                       "**Check: verified (proved).** Both fit.\n\n### Solution\n\nFactorise.\n\n"
                       "#### Notes\n\n- None.\n\n");
    for (const auto engine : {EngineKind::formula, EngineKind::model}) {
        solution.engine = engine;
        for (const bool code : {true, false}) {
            options.code = code;
            ask("Solve $x^2 = 2x$.", "Solve $x^{2} = 2 x$ for $x$.");
            CHECK(occurrences(page(), "Solve") == 1);
            ask("Solve $x^2 = ax$.", "Solve $x^{2} = a x$ for $x$.");
            CHECK(occurrences(page(), "Solve $x^{2} = a x$ for $x$.") == 1);
            CHECK(occurrences(chapter(), "Solve $x^{2} = a x$ for $x$.") == 1);
        }
    }
}

TEST_CASE_FIXTURE(Handout, "a template without {{reading}} loses no reading") {
    const TempFolder folder;
    options.report_template = folder.write("layout.md", "{{interpretation}}\n{{check}}");
    CHECK(page() == Has("**Interpreted as:** Solve $x^{2} = 2 x$ for $x$."));
    CHECK(page() == Has("The question was read as: Solve"));
}

TEST_CASE_FIXTURE(Handout, "each part has its line, in the answer and in the check") {
    solution.answer = R"((a) \frac{1}{2}; (b) -2)";
    solution.check = {Verdict::unchecked, "(a) verified: it fits; (b) unchecked: too slow."};
    solution.check.parts = {{"a", Verdict::verified, Basis::proof, "it fits"},
                            {"b", Verdict::unchecked, std::nullopt, "too slow"}};
    CHECK(page() == Has("**(a)** $\\displaystyle \\frac{1}{2}$\n\n**(b)** $\\displaystyle -2$\n\n"
                        "**Check: unchecked.**\n\n- (a) verified (proved): it fits\n"
                        "- (b) unchecked: too slow\n"));
    options.format = "html";
    CHECK(occurrences(page(), "<p class=\"part\">") == 2);
}

TEST_CASE_FIXTURE(Handout, "a Chinese question has Chinese headings and labels") {
    ask("求 $x^2 = 2x$ 的根。", "Solve $x^{2} = 2 x$ for $x$.");
    solution.check.steps = StepCheck{2, 1};
    solution.runs = {{"python", "print(2)", "2", 0}};
    solution.files = {{"figure_1.png", "images/a.png", std::nullopt}};
    for (const char* words : {"# 解题报告", "## 题目", "**题意理解为：** Solve", "## 答案",
                              "**检验：通过（已证明）。**", "共 3 行，已检验 2 行，未发现错误。",
                              "### 说明", "![图 1]", "输出：", "**引擎：**"}) {
        CHECK(page() == Has(words));
    }
    CHECK(chapter({2, 3}).starts_with("## 第 3 题"));
    CHECK(chapter({2, 3}) == Has("3 次作答中有 2 次"));
    options.format = "html";
    CHECK(page() == Has("<html lang=\"zh\">"));

    CHECK(report::words_for(R"(求 \begin{pmatrix} sin x & cos x \end{pmatrix})").language == "zh");
    CHECK(report::words_for("How many apples has 小明 left?").language == "en");
    CHECK(report::words_for("方程式 $x^2 = 4$ を解け。").language == "en");
}

TEST_CASE_FIXTURE(Handout, "the students' version gives every doubt, and no advice") {
    const std::string advice = " Set ANTHROPIC_API_KEY, or pass --provider.";
    options.code = false;
    solution.engine = EngineKind::model;
    solution.files = {{"a.png", "", advice}};
    const auto says = [&](const std::string& words) {
        for (const auto& text : {page(), chapter()}) {
            CHECK(text == Has(words));
            CHECK(text != Has("provider"));
            CHECK(text != Has("Tokens"));
        }
    };
    solution.check.detail += advice;
    says("verified (proved).** Both fit.");
    solution.check.verdict = Verdict::refuted;
    says("⚠ The check refuted this answer.");
    solution.check = {Verdict::reproduced, advice, Basis::rerun};
    says("reproduced.** That is not a proof.");
    solution.check = {Verdict::unchecked, advice};
    says("unchecked.** No test has confirmed this");
    solution.answer.reset();
    says("unchecked.** No test has confirmed this");
    solution.status = Status::incomplete;
    solution.error.emplace(ErrorKind::cut_short, advice);
    says("⚠ This solution is unfinished");
    solution.text.clear();
    says("⚠ No solution is given");
    options.code = true;
    CHECK(page() == Has("pass --provider."));
}

TEST_CASE_FIXTURE(Handout, "an answer that is not the expected one is flagged above it") {
    const auto text = chapter({0, 0, R"(\frac{1}{2})"});
    CHECK(text.substr(0, text.find("### Answer")) == Has("expected answer:** $\\frac{1}{2}$"));
}

TEST_CASE_FIXTURE(Handout, "Markdown folds a long script, and leaves a short one open") {
    solution.runs = {{"<b>", "a" + std::string(25, '\n') + "b", "", 1}};
    CHECK(page() == Has("<details>\n<summary>Code <span>(text, 26 lines, failed)</span></summary>"
                        "\n\n```text\na\n"));
    CHECK(page() == Has("\n\n</details>\n\n## Details"));
    solution.runs[0].code = "a";
    CHECK(page() != Has("<details>"));
}

} // namespace mathsolver::test

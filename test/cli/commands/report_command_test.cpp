#include "base/text.hpp"
#include "support/batch_scene.hpp"

namespace mathsolver::test {
namespace {

/// A solution with a plot, in an output folder that has since been moved.
struct Stored : Scene {
    Stored() {
        api.then(plotting_reply()).add_file("file_plot", "roots.png", png_bytes());
        const Solution solution = solve();
        fs::rename(options.out, folder.path() / "moved");
        record = "moved/records/" + solution.record.filename().string();
        stem = "moved/reports/" + solution.report.stem().string();
    }

    /// With no key and no Python. Returns the exit status.
    int report(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "report");
        Launch launch = keyless_mathsolver_in(folder, arguments);
        launch.environment.emplace_back("MATHSOLVER_PYTHON=/no/python");
        Program program(launch);
        const int status = program.finish();
        out = base::trim(program.out);
        err = program.err;
        return status;
    }

    [[nodiscard]] std::string written() const { return read_file(folder.path() / out); }

    std::string record;
    std::string stem;
    std::string out;
    std::string err;
};

} // namespace

TEST_CASE_FIXTURE(Stored, "report renders a moved record in each form") {
    REQUIRE(report({record, "--format", "html"}) == 0);
    CHECK(out == stem + ".html");
    CHECK(written() == Has("data:image/png;base64," + base::to_base64(png_bytes())));
    CHECK(written() == Has("<details>"));

    REQUIRE(report({record, "--no-code"}) == 0);
    CHECK(out == stem + "_no-code.md");
    CHECK(written() != Has("```"));

    const auto layout = folder.write("layout.md", "{{figures}}");
    REQUIRE(report({record, "--report-template", layout, "--out", "new/place", "--json"}) == 0);
    out = base::string_field(base::parse_json(out).value(), "report");
    CHECK(out.starts_with("new/place/reports/"));
    CHECK(written().starts_with("![Roots](../../../moved/images/"));
}

TEST_CASE_FIXTURE(Stored, "report keeps an edited report, and makes no copy of an equal one") {
    const auto stored = read_file(folder.path() / record);
    std::ignore = folder.write(stem + ".md", "My notes.");
    for (int time = 0; time < 2; ++time) {
        REQUIRE(report({record}) == 0);
        CHECK(out == stem + "_2.md");
    }
    CHECK(read_file(folder.path() / (stem + ".md")) == "My notes.");
    CHECK(read_file(folder.path() / record) == stored);
}

TEST_CASE_FIXTURE(Stored, "report reads format 1, and goes on after a file that is no record") {
    CHECK(report({stem + ".md", MATHSOLVER_SOURCE "/fixtures/format-1/record.json"}) == 2);
    CHECK(err == Has(".md is not a record"));
    CHECK(out == "math_solver_output/reports/record.md");
    const auto released = read_file(MATHSOLVER_SOURCE "/fixtures/format-1/report.md");
    CHECK(written().starts_with(released.substr(0, released.find("## Figures"))));
    CHECK(written().ends_with(released.substr(released.find("## Code Used"))));
    CHECK(report({}) == 2);
}

TEST_CASE_FIXTURE(Stored, "a stranger's record cannot put the user's files in a page") {
    fs::create_symlink(folder.write("private.png", "private"),
                       folder.path() / "moved/images/a.png");
    const auto theirs = folder.write("moved/records/theirs.json", R"({"format": 1, "runs": [],
        "files": [{"name": "a", "path": "../images/a.png"}, {"name": "b", "path": "../../private.png"}]})");
    Options html;
    html.format = "html";
    const auto page = read_file(write_report(theirs, html).report);
    CHECK(page != Has(base::to_base64("private")));
    CHECK(occurrences(page, "is not in the output folder") == 2);
}

TEST_CASE_FIXTURE(Scene, "a missing KaTeX or a bad template is told before any request") {
    Launch launch = mathsolver_in(*this, {"2 + 2", "--format", "html"});
    launch.environment.push_back("MATHSOLVER_KATEX=" + folder.path().string());
    Program no_katex(launch);
    CHECK(no_katex.finish() == 2);
    CHECK(no_katex.err == Has("libjs-katex"));

    Program bad_template(mathsolver_in(
        *this, {"2 + 2", "--report-template", folder.write("layout.md", "{{result}}")}));
    CHECK(bad_template.finish() == 2);
    CHECK(bad_template.err == Has("{{result}}"));
    CHECK(api.bodies().empty());
}

TEST_CASE_FIXTURE(BatchScene,
                  "a finished batch gives its page and its students' version for free") {
    api.then(plotting_reply()).add_file("file_plot", "roots.png", png_bytes());
    number_problems(3);
    CHECK(read_file(run().document) == Has("[Code and details](../../reports/"));
    CHECK(newly_asked().size() == 3);

    options.code = false;
    CHECK(read_file(run().document) != Has("Code and details"));
    options.format = "html";
    CHECK(read_file(run().document) != Has("<details>"));
    options.code = true;
    const auto document = run().document;
    const auto page = read_file(document);
    CHECK(document.filename() == "solutions.html");
    CHECK(occurrences(page, "</article>") == 3);
    CHECK(occurrences(page, "<article class=\"failure\" ") == 1);
    CHECK(occurrences(page, "<script>") == 1);
    CHECK(page == Has("<details>"));
    CHECK(page == Has(base::to_base64(png_bytes())));
    CHECK(page.ends_with("</html>\n"));
    CHECK(newly_asked().empty());
}

TEST_CASE_FIXTURE(BatchScene, "the students' version also has a name that the full one leaves") {
    api.then(plotting_reply()).add_file("file_plot", "roots.png", png_bytes());
    number_problems(2);
    options.code = false;
    const BatchSummary first = run();
    const auto students = read_file(first.document);
    const auto here = first.document.parent_path();
    CHECK(first.document.filename() == "solutions.md");
    CHECK(read_file(here / "solutions_no-code.md") == students);

    options.code = true;
    CHECK(read_file(run().document) == Has("Code and details"));
    CHECK(read_file(here / "solutions_no-code.md") == students);

    INFO("and another model's run sets it aside with the rest");
    options.model = "claude-opus-5-6";
    run();
    CHECK_FALSE(fs::exists(here / "solutions_no-code.md"));
    CHECK(read_file(here / ("run-" + first.run + ".solutions_no-code.md")) == students);
}

} // namespace mathsolver::test

#include "support/batch_scene.hpp"

#include <mathsolver/report.hpp>

namespace mathsolver::test {
namespace {

struct HandoutScene : BatchScene {
    /// A Pandoc that says its version, and otherwise runs `script`.
    void pandoc_does(const std::string& script) {
        options.pandoc = folder.write(
            "pandoc", "#!/bin/sh\n[ \"$1\" = --version ] && echo pandoc 3.1 && exit\n" + script);
        fs::permissions(options.pandoc, fs::perms::owner_all);
    }
};

} // namespace

TEST_CASE_FIXTURE(HandoutScene, "a finished batch takes other formats and versions for nothing") {
    number_problems(2);
    const fs::path markdown = run().document;
    const std::string full = read_file(markdown);
    CHECK(newly_asked().size() == 2);

    options.format = "pdf";
    options.code = false;
    const BatchSummary for_students = run();
    CHECK(for_students.document == markdown.parent_path() / "solutions_no-code.pdf");
    CHECK(read_file(for_students.document).starts_with("%PDF"));
    CHECK(read_file(markdown.parent_path() / "summary.json") == Has("solutions_no-code.pdf"));

    options.format = "md";
    options.answers_only = true;
    const fs::path key = run().document;
    CHECK(key.filename() == "solutions_answers.md");
    CHECK(read_file(key) == Has("**2.** \u2003 $\\displaystyle 2$  \n**⚠** Not verified."));
    CHECK(read_file(markdown) == full);
    CHECK(newly_asked().empty());
}

TEST_CASE_FIXTURE(HandoutScene, "a tool that cannot be used is found out before any request") {
    number_problems(1);
    options.format = "docx";
    options.pandoc = folder.path() / "absent";
    CHECK(error_from([&] { run(); }).what() == Has("Name another with --pandoc"));
    solve("echo 5");
    CHECK(failure().kind() == ErrorKind::invalid_input);
    CHECK(newly_asked().empty());
}

TEST_CASE_FIXTURE(HandoutScene, "a failed conversion says why, and leaves the Markdown") {
    number_problems(1);
    options.format = "tex";
    pandoc_does("echo out of cheese >&2; exit 9");
    const BatchSummary summary = run();
    REQUIRE(summary.conversion_error);
    CHECK(summary.conversion_error->what() == Has("out of cheese"));
    CHECK(summary.document.filename() == "solutions.md");
    CHECK(summary.solved == 1);

    const Solution solution = solve("echo 5");
    CHECK(solution.status == Status::solved);
    REQUIRE(solution.error);
    CHECK(solution.error->what() == Has("The tex file was not made"));
    CHECK(solution.report.extension() == ".md");

    options.pandoc.clear();
    const fs::path tex = write_report(solution.record, options).report;
    CHECK(tex == fs::path(solution.report).replace_extension(".tex"));
    CHECK(read_file(tex) == Has("\\boxed{5}"));
    CHECK(loop.get(export_report(solution.record, options, nullptr)).report == tex);
}

TEST_CASE_FIXTURE(HandoutScene, "a conversion ends at its time limit") {
    options.format = "ipynb";
    options.convert_timeout = Seconds(0.5);
    pandoc_does("exec sleep 600");
    const Solution solution = solve("echo 5");
    REQUIRE(solution.error);
    CHECK(solution.error->kind() == ErrorKind::timeout);
    CHECK(solution.error->what() == Has("--convert-timeout"));
}

TEST_CASE_FIXTURE(HandoutScene, "a cancelled conversion keeps the record, and leaves no folder") {
    options.format = "tex";
    options.heartbeat = Seconds(0.02);
    const fs::path note = folder.path() / "note";
    pandoc_does("printf %s \"$PWD\" >" + note.string() + ".new; mv " + note.string() + ".new " +
                note.string() + "; exec sleep 600");
    observer = [&](const Event& event) {
        if (std::holds_alternative<Heartbeat>(event) && fs::exists(note)) {
            loop.cancel();
        }
    };
    const Solution kept = solve("echo 5");
    CHECK(failure().kind() == ErrorKind::cancelled);
    CHECK(fs::exists(kept.record));
    CHECK(read_file(note) == Has("mathsolver-handout-"));
    CHECK(!fs::exists(read_file(note)));
}

TEST_CASE_FIXTURE(HandoutScene, "a solve's handout stands beside its full report, or in memory") {
    options.answers_only = true;
    const Solution solution = solve("echo 5");
    const auto stem = solution.record.stem().string();
    CHECK(solution.report.filename() == stem + "_answers.md");
    CHECK(read_file(solution.report.parent_path() / (stem + ".md")) == Has("## Solution"));

    options.format = "pdf";
    options.store = false;
    CHECK(solve("echo 5").report_text.starts_with("%PDF"));
}

} // namespace mathsolver::test

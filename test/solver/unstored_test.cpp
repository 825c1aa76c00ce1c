// Solves with Options::store off.

#include "base/text.hpp"
#include "support/sandboxes.hpp"

#include <boost/json/parse.hpp>

namespace mathsolver::test {
namespace {

struct Unstored : Scene {
    Unstored() { options.store = false; }
};

} // namespace

TEST_CASE_FIXTURE(Unstored, "a hosted plot and the report come back in memory") {
    api.then(plotting_reply()).add_file("file_plot", "my roots.png", png_bytes(600'000));
    const Solution solution = solve();

    REQUIRE(solution.status == Status::solved);
    CHECK(!fs::exists(options.out));
    CHECK(solution.report.empty());
    CHECK(solution.record.empty());
    CHECK(solution.report_text == Has("](my%20roots.png)"));
    REQUIRE(solution.files.size() == 1);
    CHECK(solution.files[0].path.empty());
    CHECK((solution.files[0].content == png_bytes(600'000)));
    CHECK((seen<FileFinished>().at(0).file.content == png_bytes(600'000)));

    const auto line = json::parse(to_json(solution));
    CHECK(base::string_field(line, "report_text") == solution.report_text);
    CHECK((base::from_base64(base::string_field(line.at("files").at(0), "base64")) ==
           png_bytes(600'000)));
}

TEST_CASE("a report that is not text is in the JSON as base64") {
    Solution solution;
    solution.report_text = "%PDF\xFF";
    CHECK(json::parse(to_json(solution)).at("report_base64") == "JVBERv8=");
}

TEST_CASE_FIXTURE(Unstored, "an output folder that cannot be made does not matter") {
    options.out = folder.write("file", "") / "out";
    options.engine = EngineKind::formula;
    options.format = "html";
    const Solution solution = solve("plot x^2");

    REQUIRE(solution.status == Status::solved);
    const std::string bytes = solution.files.at(0).content.value();
    CHECK(bytes.starts_with("\x89PNG"));
    CHECK(occurrences(solution.report_text, "data:image/png;base64," + base::to_base64(bytes)) ==
          1);
}

TEST_CASE_FIXTURE(Unstored, "a file that does not fit costs no other") {
    options.file_memory = 1;
    api.then(Reply().bash("plot", "", {"a", "huge", "b", "c"}).text("Done."));
    api.add_file("a", "a.png", png_bytes(600'000));
    api.add_file("huge", "huge.png", png_bytes(2'000'000));
    api.add_file("b", "b.png", png_bytes((1U << 20U) - 600'000));
    api.add_file("c", "c.txt", "1");
    const Solution solution = solve();

    REQUIRE(solution.status == Status::solved);
    REQUIRE(solution.files.size() == 4);
    for (const File& file : solution.files) {
        const bool fits = file.name == "a.png" || file.name == "b.png";
        CHECK(file.content.has_value() == fits);
        CHECK((file.error.value_or("") == Has("does not fit")) != fits);
    }
    CHECK(api.count("huge/content") == 1);
}

TEST_CASE_FIXTURE(Unstored, "a file's name cannot lead a report's link elsewhere") {
    api.then(Reply().bash("plot", "", {"a"}).text("Done."));
    api.add_file("a", "https://example.org/../a.png", png_bytes());
    CHECK(solve().report_text == Has("](https%3A%2F%2Fexample.org%2F..%2Fa.png)"));
}

TEST_CASE_FIXTURE(Unstored, "what had arrived before a failure is reported in memory too") {
    options.retries = 0;
    api.then(streams_then_cuts(Reply().text("So far, so good.").opening()));
    CHECK(solve().report_text == Has("So far, so good."));
    CHECK(failure().kind() == ErrorKind::network);
    CHECK(!fs::exists(options.out));
}

TEST_CASE_FIXTURE(Unstored, "a conversation in the local sandbox leaves nothing behind") {
    const SandboxStore store;
    options.sandbox = "local";
    api.then(calls({shell("printf 1,2 > $OUTPUT_DIR/table.csv")})).then(Reply().text("Done."));
    const Solver solver(loop.io.get_executor(), options);
    Conversation conversation(solver);
    CHECK(error_from([&] { loop.run(conversation.resume()); }).what() == Has("Name the file"));

    const Solution solution = loop.get(conversation.ask("Make a table."));
    loop.run(conversation.close());
    CHECK(solution.files.at(0).content == "1,2");
    CHECK(!conversation.solutions().at(0).files.at(0).content);
    CHECK(conversation.solutions().at(0).report_text.empty());
    CHECK(conversation.file().empty());
    CHECK(!fs::exists(options.out));
    CHECK(store.is_empty());
}

TEST_CASE_FIXTURE(Unstored, "a batch is refused, and so is a negative bound") {
    const Solver solver(loop.io.get_executor(), options);
    BatchOptions batch;
    batch.file = folder.write("sheet.txt", "solve 2x = 6\n");
    CHECK(error_from([&] { loop.get(solve_batch(solver, batch)); }).what() == Has("store"));
    CHECK(!fs::exists(options.out));

    options.file_memory = -1;
    solve();
    CHECK(failure().what() == Has("file_memory"));
}

} // namespace mathsolver::test

#include "support/harness.hpp"

#include <boost/json/parse.hpp>

namespace mathsolver::test {

TEST_CASE("each kind of reply is stored as it was sent, and replayed legally") {
    for (const auto& sample : sample_replies()) {
        CAPTURE(sample.name);
        Scene scene;
        scene.api.then(sample.reply).add_file("file_plot", "roots.png", png_bytes());
        const Solution solution = scene.solve();
        REQUIRE(solution.status == Status::solved);
        CHECK(json::parse(read_file(solution.record)).at("messages").at(1).at("content") ==
              sample.reply.content());
    }
}

TEST_CASE_FIXTURE(Scene, "a paused turn is sent back unchanged, with its container") {
    const Reply first = Reply()
                            .thinking("")
                            .text("First I will set up the integral")
                            .bash_call("srvtoolu_a", "python -c 'print(9)'")
                            .container("container_1")
                            .stop("pause_turn");
    api.then(first);
    api.then(Reply().bash_result("srvtoolu_a", "9\n").stop("pause_turn"));
    api.then(Reply().text(R"(It is $\boxed{9}$.)"));
    const Solution solution = solve();

    const auto bodies = api.bodies();
    REQUIRE(bodies.size() == 3);
    CHECK(bodies[1].at("messages").as_array().size() == 2);
    CHECK(bodies[1].at("messages").at(1).at("content") == first.content());
    for (const auto* unchanged : {"system", "tools"}) {
        CHECK(bodies[2].at(unchanged) == bodies[0].at(unchanged));
    }
    CHECK(bodies[2].at("container") == "container_1");
    CHECK(solution.text == "First I will set up the integral\n\nIt is $\\boxed{9}$.");
    CHECK(solution.runs.at(0).output == "9\n");
    CHECK(solution.usage.output_tokens == 600);
    CHECK(api.server().connections() == 1);
}

TEST_CASE_FIXTURE(Scene, "pausing for ever is capped, and is not solved") {
    options.max_turns = 3;
    api.otherwise(streams(Reply().text("Nearly.").stop("pause_turn")));
    CHECK(solve().status == Status::incomplete);
    CHECK(api.bodies().size() == 3);
}

TEST_CASE("a reply that is cut short is never solved, whatever it boxed") {
    for (const std::string reason :
         {"max_tokens", "model_context_window_exceeded", "schema_enforcement_failed",
          "server_timeout", "compaction", "something_new", "tool_use", ""}) {
        CAPTURE(reason);
        Scene scene;
        scene.api.then(Reply().text(R"(Perhaps $\boxed{3}$, but)").stop(reason));
        const Solution solution = scene.solve();
        CHECK_FALSE(scene.thrown.has_value());
        CHECK(solution.status == Status::incomplete);
        CHECK_FALSE(solution.answer.has_value());
        CHECK(read_file(solution.report) == Has("Not solved: incomplete"));
        CHECK(scene.api.bodies().size() == 1);
    }
}

TEST_CASE_FIXTURE(Scene, "a call that max_tokens cut off is neither run nor replayed") {
    api.then(Reply()
                 .raw(event(R"({"type": "content_block_start", "index": 0, "content_block":
                     {"type": "tool_use", "id": "toolu_a", "name": "python", "input": {}}})"))
                 .raw(event(R"({"type": "content_block_delta", "index": 0, "delta":
                     {"type": "input_json_delta", "partial_json": "{\"code\": \"pri"}})"))
                 .stop("max_tokens"));
    const Solution solution = solve();
    CHECK(solution.status == Status::incomplete);
    CHECK(solution.messages.at(1).at("content").at(0).at("incomplete_input") == "{\"code\": \"pri");
    CHECK(api.bodies().size() == 1);
}

TEST_CASE_FIXTURE(Scene, "a refusal is declined, and its output is discarded") {
    const auto details =
        json::parse(R"({"type": "refusal", "category": "cryptanalysis", "explanation": null})");
    api.then(plotting_reply().stop("refusal", details));
    api.add_file("file_plot", "roots.png", png_bytes());
    const Solution solution = solve();
    CHECK(solution.status == Status::declined);
    CHECK(solution.text.empty());
    CHECK(solution.runs.empty());
    CHECK(read_file(solution.report) == Has("cryptanalysis"));
    CHECK(files_below(options.out) == std::vector{solution.record, solution.report});
}

TEST_CASE_FIXTURE(Scene, "a finished reply needs no box, but must say something") {
    api.then(Reply().text("Hence the claim holds.").stop("stop_sequence")).then(Reply());
    const Solution proof = solve();
    CHECK(proof.status == Status::solved);
    CHECK_FALSE(proof.answer.has_value());
    CHECK(solve().status == Status::incomplete);
}

TEST_CASE_FIXTURE(Scene, "calls to unknown tools get error results, even under end_turn") {
    api.then(
        Reply().text("").call("tool_use", "a", "weather", {}).call("tool_use", "b", "now", {}));
    CHECK(solve().status == Status::solved);
    const auto results = api.bodies().at(1).at("messages").at(2).at("content");
    CHECK(results.as_array().size() == 2);
    CHECK(results.at(0).at("is_error") == true);
    CHECK(results.at(1).at("tool_use_id") == "b");
}

TEST_CASE_FIXTURE(Scene, "the legacy tool's code, output and files are found") {
    options.tool_version = "code_execution_20250522";
    api.then(Reply()
                 .call("server_tool_use", "srvtoolu_a", "code_execution", {{"code", "plot()"}})
                 .whole(json::parse(R"({"type": "code_execution_tool_result",
                     "tool_use_id": "srvtoolu_a", "content": {"type": "code_execution_result",
                     "stdout": "drawn", "stderr": "careful", "return_code": 0,
                     "content": [{"type": "code_execution_output", "file_id": "file_a"}]}})")));
    api.add_file("file_a", "cosh.png", png_bytes());
    const Solution solution = solve("plot cosh x");
    CHECK(solution.runs.at(0).code == "plot()");
    CHECK(solution.runs.at(0).output == "drawn\ncareful");
    CHECK(read_file(solution.files.at(0).path) == png_bytes());
}

TEST_CASE_FIXTURE(Scene, "the prompt asks for what the report needs") {
    solve();
    const std::string system(api.bodies().at(0).at("system").as_string());
    for (const auto* wish : {"$OUTPUT_DIR", "dpi=150", "bbox_inches='tight'", "\\boxed",
                             "language of the question", "Label both axes"}) {
        CHECK(system == Has(wish));
    }
}

} // namespace mathsolver::test

// The loop of client tools, through whole solves.

#include "support/sandboxes.hpp"

#include <boost/json/parse.hpp>

#include <csignal>

namespace mathsolver::test {
namespace {

struct ToolScene : Scene {
    ToolScene() { options.sandbox = "local"; }

    /// The results that the request of this number, from 0, carried.
    [[nodiscard]] json::array results(std::size_t request) const {
        return api.bodies().at(request).at("messages").as_array().back().at("content").as_array();
    }
    [[nodiscard]] std::string result(std::size_t request, std::size_t call) const {
        return base::write_json(results(request).at(call));
    }

    SandboxStore store;
};

Task<ToolResult> repeat_x(ToolCall call) {
    co_return ToolResult(std::string(call.input.at("n").to_number<std::size_t>(), 'x'));
}

Task<ToolResult> meet(int& arrived, ToolCall call) {
    ++arrived;
    while (arrived < 2) {
        co_await base::sleep_for(Seconds(0.01));
    }
    co_return ToolResult("met " + base::write_json(call.input));
}

Task<Approval> ponder(Seconds delay, ToolCall call) {
    co_await base::sleep_for(delay);
    co_return Approval(call.input.at("n") == 1, "too many");
}

} // namespace

TEST_CASE_FIXTURE(ToolScene, "a solve runs code, and its last figure reaches report and model") {
    const std::string plot = "plt.title('函数 $x^2$'); plt.savefig('p.png'); plt.close()";
    api.then(calls({python("import scipy, pandas, mpmath, matplotlib.pyplot as plt\n"
                           "plt.rcParams['font.family'] = 'SimHei'; n = 6 * 7\n" +
                           plot),
                    python("n")}));
    api.then(calls({python("plt.plot([1, n]); plt.xlabel('𐀀')\n" + plot)}));
    api.then(Reply().text(R"($\boxed{42}$)"));
    options.rerun = true;
    const Solution solution = solve();

    REQUIRE(solution.status == Status::solved);
    CHECK(solution.check.verdict == Verdict::reproduced);
    REQUIRE(solution.runs.size() == 3);
    CHECK(solution.runs[0].output == "");
    CHECK(solution.runs[1].output == "42\n");
    CHECK(result(1, 0) == Has(R"("type":"image")"));
    CHECK(result(1, 0) != Has("No font"));
    CHECK(result(2, 0) == Has("No font in the sandbox has the characters 𐀀,"));
    CHECK(seen<Notice>().size() == 1);
    CHECK(seen<RunFinished>().size() == 3);

    REQUIRE(solution.files.size() == 1);
    CHECK(files_below(options.out / "images").size() == 1);
    CHECK(read_file(solution.report) == Has(solution.files[0].path.filename().string()));
    CHECK(read_file(solution.report) == Has("n = 6 * 7"));
    CHECK(store.is_empty());
}

TEST_CASE_FIXTURE(ToolScene, "Python warms up while the call is being written, and not before") {
    const Reply reply = calls({python("1")});
    bool early = true;
    bool warming = false;
    api.then([&](const HttpRequest&, Peer& peer) {
        early = !store.is_empty();
        peer.begin_stream();
        peer.send_chunk(reply.opening());
        warming = eventually([&] {
            std::error_code ignored;
            const fs::directory_iterator first(store.path(), ignored);
            return first != end(first) && fs::exists(first->path() / "tmp/.matplotlib");
        });
        peer.send_chunk(error_event("invalid_request_error"));
        peer.end_stream();
    });
    solve();
    CHECK_FALSE(early);
    CHECK(warming);
    CHECK(thrown);
    CHECK(store.is_empty());
}

TEST_CASE_FIXTURE(ToolScene, "nothing passes from one problem to the next, unless they share") {
    const Reply reply = calls({shell("ls mark; touch mark; echo > $OUTPUT_DIR/$RANDOM$RANDOM")});
    const auto finds_mark = [&] {
        api.then(reply);
        const Solution solution = solve();
        CHECK(solution.files.size() == 1);
        return solution.runs.at(0).output == "mark\n";
    };
    CHECK_FALSE(finds_mark());
    CHECK_FALSE(finds_mark());
    options.sandbox_name = "shared";
    CHECK_FALSE(finds_mark());
    CHECK(finds_mark());
}

TEST_CASE_FIXTURE(ToolScene, "the tools follow the sandbox, and the sandbox the model") {
    const auto offered = [&](const std::string& sandbox, const std::string& model) {
        options.sandbox = sandbox;
        options.model = model;
        solve();
        std::string names;
        const json::value body = api.bodies().back();
        for (const auto& tool : base::array_field(body, "tools")) {
            names.append(base::string_field(tool, "name")).append(" ");
        }
        return names;
    };
    const std::string claude = options.model;
    CHECK(offered("", "qwen") ==
          "python execute ls read_file write_file edit_file delete glob grep ");
    CHECK(offered("", claude) == "code_execution ");
    CHECK(offered("none", "qwen") == "");
    offer_tool(options, "mine", repeat_x);
    CHECK(offered("none", "qwen") == "mine ");
    CHECK(offered("", claude) == "code_execution mine ");
    CHECK(store.is_empty());

    offer_tool(options, "python", repeat_x);
    offered("local", claude);
    CHECK(failure().what() == Has("another has that name"));
}

TEST_CASE_FIXTURE(ToolScene,
                  "calls run side by side, and each mistake is only that call's result") {
    int arrived = 0;
    offer_tool(options, "meet", [&](ToolCall call) { return meet(arrived, std::move(call)); });
    offer_tool(options, "fail",
               [](const ToolCall&) -> Task<ToolResult> { throw std::runtime_error("no luck"); });
    offer_tool(options, "long", repeat_x);
    api.then(calls({{"meet", {{"n", "1"}}},
                    {"meet", {{"n", 2}}},
                    {"fail", {}},
                    {"unheard_of", {}},
                    {"python", {{"source", "1"}}},
                    {"meet", {{"n", "one"}}},
                    {"long", {{"n", 90000}}},
                    {"ls", {{"op", "delete"}, {"path", "/tmp"}}}}));
    api.then(calls({shell("touch a; until [ -e b ]; do sleep 0.02; done"),
                    shell("touch b; until [ -e a ]; do sleep 0.02; done")}));
    REQUIRE(solve().status == Status::solved);

    CHECK(results(1)[0].at("content") == R"(met {"n":1})");
    CHECK(results(1)[1].at("content") == R"(met {"n":2})");
    CHECK(result(1, 2) == Has(R"(no luck","is_error":true)"));
    CHECK(result(1, 3) == Has("The tools are: python, "));
    CHECK(result(1, 4) == Has(R"(\"code\" is missing)"));
    CHECK(result(1, 5) == Has("must be of type integer"));
    CHECK(result(1, 6) == Has("90000 bytes. It is saved in"));
    CHECK(result(1, 7) == Has("/tmp/large_tool_results/"));
    CHECK(result(2, 0) == Has("Exit code 0"));
}

TEST_CASE_FIXTURE(ToolScene, "a model that never stops calling is stopped") {
    options.max_turns = 3;
    api.otherwise(streams(calls({shell("true")})));
    const Solution solution = solve();
    CHECK(solution.status == Status::incomplete);
    CHECK(api.bodies().size() == 3);
    CHECK(store.is_empty());
}

TEST_CASE_FIXTURE(ToolScene, "the quirks of local servers do not lose a call") {
    offer_tool(options, "mine", repeat_x);
    const auto stream = [](const std::vector<const char*>& payloads, std::string_view reason) {
        std::string text = Reply().opening();
        for (const char* one : payloads) {
            text += event(one);
        }
        return streams(text + Reply().stop(reason).ending() + "data: [DONE]\n\n");
    };
    // llama.cpp: overlapping blocks, no input at the start, and an empty signature.
    api.then(stream(
        {R"({"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}})",
         R"({"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Hm"}})",
         R"({"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"a","name":"mine"}})",
         R"({"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"b","name":"mine"}})",
         R"({"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":"{\"n\":1}"}})",
         R"({"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"n\":"}})",
         R"({"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":""}})",
         R"({"type":"content_block_stop","index":0})", R"({"type":"content_block_stop","index":1})",
         R"({"type":"content_block_stop","index":2})"},
        "tool_use"));
    // LiteLLM: an empty first block, thinking inside it, a plain id, and end_turn.
    api.then(stream(
        {R"({"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}})",
         R"({"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Hm"}})",
         R"({"type":"content_block_stop","index":0})",
         R"({"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed","name":"mine","input":{"n":2}}})",
         R"({"type":"content_block_stop","index":1})",
         R"({"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"No start"}})"},
        "end_turn"));
    options.model = "local-model";
    REQUIRE(solve().status == Status::solved);
    CHECK(results(1)[0].at("content") == "x");
    CHECK(result(1, 1) == Has("not valid JSON"));
    CHECK(results(2)[0].at("content") == "xx");
    // vLLM wants a schema of every tool.
    const json::value body = api.bodies()[0];
    for (const auto& tool : body.at("tools").as_array()) {
        CHECK(tool.at("input_schema").at("type") == "object");
    }
}

TEST_CASE_FIXTURE(ToolScene, "what llama-server really sent goes through to a report") {
    const fs::path recorded = fs::path(MATHSOLVER_SOURCE) / "fixtures" / "llama-server";
    api.then(streams(read_file(recorded / "reply-1.sse")));
    api.then(streams(read_file(recorded / "reply-2.sse")));
    options.model = "SmolLM2-135M-Instruct";
    const Solution solution = solve("A box holds 17 eggs. How many eggs do 23 boxes hold?");
    CHECK(results(1)[0].at("content") == "176\n");
    CHECK(solution.answer == "176");
    CHECK(read_file(solution.report) == Has("23 * 23 // 3"));
}

TEST_CASE_FIXTURE(ToolScene, "an embedder's backend is made on first use, and closed") {
    auto local = open_sandbox(loop.io.get_executor(), options);
    int made = 0;
    options.sandbox = "";
    options.make_sandbox = [&] {
        ++made;
        return local;
    };
    solve();
    CHECK(made == 0);
    api.then(calls({shell("echo here")}));
    CHECK(solve().runs.at(0).output == "here\n");
    CHECK(made == 1);
    CHECK(store.is_empty());
}

TEST_CASE_FIXTURE(ToolScene, "a sandbox that cannot start fails the solve") {
    options.python = "/nowhere/python";
    api.then(calls({shell("true")}));
    CHECK(solve().status == Status::failed);
    CHECK(failure().kind() == ErrorKind::sandbox);
}

TEST_CASE_FIXTURE(ToolScene, "approval decides each call, off the deadline's clock") {
    offer_tool(options, "mine", repeat_x);
    options.deadline = Seconds(2);
    options.approve = [](ToolCall call) { return ponder(Seconds(1.1), std::move(call)); };
    api.then(calls({{"mine", {{"n", 1}}}, {"mine", {{"n", 2}}}}));
    REQUIRE(solve().status == Status::solved);
    CHECK(results(1)[0].at("content") == "x");
    CHECK(result(1, 1) == Has("refused this call, so it was not made. Their reason: too many"));
    CHECK(seen<ToolStarted>().size() == 1);
    CHECK(seen<ToolFinished>().size() == 2);
}

TEST_CASE_FIXTURE(ToolScene, "--approve shows each call, and anything but yes refuses it") {
    api.then(calls({shell("echo one"), shell("# a\recho two"), shell("echo three")}));
    Launch launch =
        store.use_in(mathsolver_in(*this, {"--sandbox=local", "--approve", "--json", "q"}));
    launch.input = "y\nnot now\n";
    launch.command.insert(launch.command.begin(), {"/usr/bin/setsid", "--wait"}); // No terminal.
    Program program(launch);
    CHECK(program.finish() == 0);
    CHECK(program.err == Has("  │ # a\n  │ echo two\nAllow it?"));
    CHECK(program.json_lines().at(0).at("runs").as_array().size() == 1);
    CHECK(result(1, 0) == Has("one"));
    CHECK(result(1, 1) == Has("Their reason: not now"));
    CHECK(result(1, 2) == Has("refused"));

    Program hosted(mathsolver_in(*this, {"--approve", "q"}));
    CHECK(hosted.finish() == 2);
    CHECK(hosted.err == Has("--sandbox local"));
}

TEST_CASE_FIXTURE(ToolScene, "Ctrl-C during a run keeps its code, and leaves no sandbox") {
    api.then(calls({shell("touch begun; sleep 600")}));
    Program program(store.use_in(mathsolver_in(*this, {"--sandbox=local", "--json", "q"})));
    REQUIRE(eventually([&] {
        return !store.is_empty() &&
               fs::exists(fs::directory_iterator(store.path())->path() / "home/begun");
    }));
    program.signal(SIGINT);
    CHECK(program.finish() == 130);
    CHECK(program.json_lines().at(0).at("runs").at(0).at("code") == "touch begun; sleep 600");
    CHECK(store.is_empty());
}

} // namespace mathsolver::test

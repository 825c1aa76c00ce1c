#include "engine/answer_schema.hpp"
#include "interpreter/scene.hpp"

#include <boost/json/parse.hpp>

#include <atomic>
#include <csignal>

namespace mathsolver::test {
namespace {

Handler says(std::string_view text) {
    return streams(Reply().text(text));
}

constexpr const char* root_schema = "const responseSchema = {type: 'object', required: ['root'],"
                                    " properties: {root: {type: 'number', minimum: 0}}};\n";

} // namespace

TEST_CASE("an answer is held to its schema") {
    const json::value schema = json::parse(R"({"type": "object", "required": ["n"],
        "additionalProperties": false, "properties": {
            "n": {"type": "integer", "exclusiveMinimum": 0, "maximum": 9},
            "s": {"type": ["string", "null"], "maxLength": 2}, "e": {"enum": [1, "x"]},
            "l": {"type": "array", "minItems": 1,
                  "items": {"anyOf": [{"type": "boolean"}, {"const": 2}]}}}})");
    REQUIRE(engine::objection_to_schema(schema) == "");
    CHECK(engine::violation_of(
              schema, json::parse(R"({"n": 9.0, "s": "éé", "e": 1.0, "l": [true, 2]})")) == "");
    for (const auto& [answer, fault] : std::vector<std::pair<std::string, std::string>>{
             {"[]", "type"},
             {"{}", "lacks \"n\""},
             {R"({"n": 1.5})", "answer.n breaks \"type\""},
             {R"({"n": 0})", "exclusiveMinimum"},
             {R"({"n": 10})", "maximum"},
             {R"({"n": 1, "s": "abc"})", "maxLength"},
             {R"({"n": 1, "e": "y"})", "enum"},
             {R"({"n": 1, "l": []})", "minItems"},
             {R"({"n": 1, "l": [true, 3]})", "answer.l[1] breaks \"anyOf\""},
             {R"({"n": 1, "other": 1})", "answer.other is not allowed"}}) {
        CHECK(engine::violation_of(schema, json::parse(answer)) == Has(fault));
    }
    for (const char* open : {R"({"type": "object"})", R"({"type": "array"})", "{}"}) {
        CHECK(engine::schema_for_server(json::parse(open)).is_null());
    }
}

TEST_SUITE("interpreter" * doctest::skip(lacks_interpreter())) {

    TEST_CASE_FIXTURE(ScriptScene,
                      "a sub-agent starts afresh, and its cost but not its prose is ours") {
        sub_agents([](std::string_view task, auto) { return says("QED " + std::string(task)); });
        const Strings told =
            run({"(await Promise.all([task('odd'), task({description: 'even',"
                 " subagentType: 'any', label: 'x'})])).map(text => text.slice(4))"},
                {"--interpreter-calls", "0"});
        CHECK(told.at(0) == R"(<result>["odd","even"]</result>)");
        const json::value request = api.bodies().at(1);
        CHECK(request.at("messages").as_array().size() == 1);
        CHECK(base::write_json(request) != Has("a question"));
        CHECK(base::write_json(request.at("tools")) != Has("task("));
        CHECK(result.at("usage").at("output_tokens") == 4 * 200);
        CHECK(result.at("cost_usd").as_double() == doctest::Approx(4 * 0.004005));
        CHECK(result.at("text") == "Done.");
        CHECK(languages() == Strings{"javascript", "tool", "tool"});

        will_run({"await task('odd')"});
        solve();
        std::string streamed;
        for (const auto& piece : seen<TextDelta>()) {
            streamed += piece.text;
        }
        CHECK(streamed == "Done.");
        CHECK(seen<RequestStarted>().size() == 2);
    }

    TEST_CASE_FIXTURE(ScriptScene, "a structured answer is asked for, tested and parsed") {
        sub_agents([](std::string_view task, std::size_t turn) -> Handler {
            if (task.starts_with("rejected")) {
                return [](const HttpRequest& request, Peer& peer) {
                    const bool has_format = request.body == Has("json_schema");
                    (has_format ? fails(400, "invalid_request_error")
                                : says(R"({"root": 4})"))(request, peer);
                };
            }
            if (task.starts_with("fenced")) {
                return says("Here:\n```json\n{\"root\": 2}\n```");
            }
            return says(task.starts_with("mended") && turn > 0 ? R"({"root": 3})"
                                                               : R"({"root": -1})");
        });
        const Strings told =
            run({std::string(root_schema) +
                     "const ask = description => task({description, responseSchema});"
                     "(await Promise.all(['fenced', 'mended', 'rejected'].map(ask))).map(one => "
                     "one.root)",
                 "await ask('stubborn')"});
        CHECK(told.at(0) == "<result>[2,3,4]</result>");
        CHECK(told.at(1) == Has("<error type=\"TaskError\">"));
        CHECK(told.at(1) == Has("answer.root breaks \"minimum\""));
        const auto bodies = api.bodies();
        CHECK(bodies.at(bodies.size() - 2).at("output_config").at("format") ==
              json::parse(
                  R"({"type": "json_schema", "schema": {"type": "object", "required": ["root"],
              "properties": {"root": {"type": "number"}}, "additionalProperties": false}})"));
    }

    TEST_CASE_FIXTURE(ScriptScene, "a task that makes no sense costs nothing") {
        const Strings told = run({"const ask = responseSchema => task({description: 'x', "
                                  "responseSchema}); await task({})",
                                  "await ask({description: 'x'.repeat(4096)})",
                                  "await ask({items: {items: {items: {items: {items: {}}}}}})",
                                  "await ask({properties: Object.fromEntries(Array.from({length: "
                                  "33}, (_, i) => [i, {}]))})",
                                  "await ask({$ref: '#'})", "await task(' ')"});
        const Strings reasons{"is missing",    "4096 bytes", "5 levels",
                              "32 properties", "$ref",       "empty"};
        for (std::size_t i = 0; i < reasons.size(); ++i) {
            CHECK(told.at(i) == Has(reasons[i]));
        }
        CHECK(api.bodies().size() == reasons.size() + 1);
    }

    TEST_CASE_FIXTURE(ScriptScene, "sub-agents are counted for the whole question") {
        sub_agents([](auto, auto) { return says("ok"); });
        const Strings told = run({"await Promise.all(['a', 'b', 'c', 'd'].map(task))",
                                  "await Promise.all(['a', 'b'].map(task))",
                                  "for (;;) try { await task('again') } catch {}"},
                                 {"--max-tasks", "3"});
        CHECK(told.at(0) == Has("<error type=\"TaskBudgetExceeded\">"));
        CHECK(told.at(1) == R"(<result>["ok","ok"]</result>)");
        CHECK(told.at(2) == Has("TaskBudgetExceeded"));
        CHECK(api.bodies().size() == 4 + 3);
        CHECK(run({"typeof task"}, {"--max-tasks", "0"}).at(0) == "<result>undefined</result>");
    }

    TEST_CASE_FIXTURE(ScriptScene, "so many sub-agents work at once, and no more") {
        std::atomic<int> working = 0;
        std::atomic<int> most = 0;
        sub_agents([&](auto, auto) -> Handler {
            return [&](const HttpRequest& request, Peer& peer) {
                const int now = ++working;
                most = std::max(most.load(), now);
                peer.wait_until([&] { return most >= 2; });
                peer.pause(0.1);
                --working;
                says("ok")(request, peer);
            };
        });
        CHECK(run({"(await Promise.all([...'abcdef'].map(task))).length"}, {"--task-jobs", "2"})
                  .at(0) == "<result>6</result>");
        CHECK(most == 2);
    }

    TEST_CASE_FIXTURE(ScriptScene, "sub-agents nest to their depth, even with one place") {
        sub_agents([](auto, std::size_t turn) -> Handler {
            return [turn](const HttpRequest& request, Peer& peer) {
                if (turn == 0) {
                    const bool can_split = request.body == Has("task(input");
                    const char* split = "`(${await Promise.all(['l', 'r'].map(task))})`";
                    streams(calls({script(can_split ? split : "'leaf'")}))(request, peer);
                    return;
                }
                const auto start = request.body.rfind("<result>") + 8;
                says(request.body.substr(start, request.body.rfind("</result>") - start))(request,
                                                                                          peer);
            };
        });
        CHECK(run({"await Promise.all(['l', 'r'].map(task))"},
                  {"--task-depth", "2", "--task-jobs", "1"})
                  .at(0) == R"js(<result>["(leaf,leaf)","(leaf,leaf)"]</result>)js");
        CHECK(result.at("usage").at("output_tokens") == (2 + 6 * 2) * 200);
        CHECK(verify(base::string_field(result, "record")) == Has("reproduced"));
    }

    TEST_CASE_FIXTURE(ScriptScene, "a sub-agent that fails or is cancelled is still paid for") {
        std::atomic<bool> is_stalled = false;
        sub_agents([&](std::string_view task, std::size_t turn) {
            is_stalled = turn > 0 && task == "stall";
            if (turn == 0) {
                return streams(calls({script("1")}));
            }
            return task == "fail" ? fails(400, "invalid_request_error") : stalls();
        });
        CHECK(run({"await task('fail').catch(error => error.name)"}).at(0) ==
              "<result>TaskError</result>");
        CHECK(result.at("usage").at("output_tokens") == 3 * 200);

        will_run({"await task('stall')"});
        Program program(launch({"a question"}));
        REQUIRE(eventually([&] { return is_stalled.load(); }));
        const auto children = our_interpreters();
        CHECK(children.size() == 2);
        program.signal(SIGINT);
        CHECK(program.finish() == 130);
        result = program.json_lines().at(0);
        CHECK(result.at("usage").at("output_tokens") == 2 * 200);
        CHECK(languages() == Strings{"javascript", "tool", "javascript"});
        CHECK(std::ranges::none_of(children, [](const fs::path& one) { return fs::exists(one); }));
    }

    TEST_CASE_FIXTURE(ScriptScene, "a script that fails takes its sub-agents with it") {
        sub_agents(
            [](std::string_view task, auto) { return task == "slow" ? stalls() : says("ok"); });
        CHECK(run({"task('slow'); await task('quick'); throw new Error('enough')"}).at(0) ==
              Has("enough"));
        CHECK(result.at("runs").at(2).at("output") == "It was stopped before it finished.");
    }

    TEST_CASE_FIXTURE(ScriptScene, "a batch's budget counts sub-agents") {
        sub_agents([](auto, auto) { return says("ok"); });
        will_run({"await Promise.all([...'abc'].map(task))"});
        // The first problem's own two requests cost 0.008.
        Program program(launch({"batch", folder.write("q.jsonl", "\"one\"\n\"two\"\n"), "--jobs",
                                "1", "--budget", "0.015"}));
        program.finish();
        CHECK(program.json_lines().back().at("summary").at("missing") == 1);
        CHECK(api.bodies().size() == 5);
    }

    TEST_CASE_FIXTURE(ScriptScene, "a refusal inside a sub-agent ends the script that started it") {
        sub_agents([](auto, auto) { return streams(calls({script("'forbidden'")})); });
        input = "y\ny\nno way\ny\ny\ny\n";
        const Strings told =
            run({"for (;;) try { await task('try it') } catch {}", "'carried on'"}, {"--approve"});
        CHECK(told.at(0) == Has("ApprovalRefused"));
        CHECK(told.at(0) == Has("no way"));
        CHECK(told.at(1) == "<result>carried on</result>");
        CHECK(occurrences(err, "wants to call task") == 1);
        CHECK(api.bodies().size() == 4);
    }

    TEST_CASE_FIXTURE(ScriptScene, "an approver that throws in a sub-agent fails the solve") {
        sub_agents([](auto, auto) { return streams(calls({script("'inner'")})); });
        options.approve = [](ToolCall call) -> Task<Approval> {
            if (base::write_json(call.input) == Has("inner")) {
                throw std::runtime_error("no terminal");
            }
            co_return Approval(true);
        };
        will_run({"await task('a').catch(() => 0)"});
        solve();
        CHECK(failure().what() == Has("no terminal"));
    }

    TEST_CASE_FIXTURE(ScriptScene,
                      "sub-agents share files, not variables, and their figures are kept") {
        options.sandbox = "local";
        sub_agents([](std::string_view task, std::size_t turn) {
            const std::string code = "import matplotlib.pyplot as p; p.title('" +
                                     std::string(task) +
                                     "'); p.savefig('p.png'); mine = 1\n"
                                     "print(open('note').read(), 'secret' in globals())";
            return turn == 0 ? streams(calls({python(code)})) : says("drawn");
        });
        will_reply(calls({python("secret = 1; open('note', 'w').write('shared');")}));
        will_reply(calls({script("await Promise.all(['a', 'b'].map(task))")}));
        will_reply(calls({python("'mine' in globals()")}));
        CHECK(run({}, {"--rerun"}).at(2) == "False\n");
        REQUIRE(languages() ==
                Strings{"python", "javascript", "tool", "python", "tool", "python", "python"});
        CHECK(result.at("runs").at(3).at("output") == "shared False\n");
        CHECK(result.at("check").at("verdict") == "reproduced");
        REQUIRE(result.at("files").as_array().size() == 2);
        const std::string report = read_file(folder.path() / base::string_field(result, "report"));
        CHECK(report == Has("task1_p.png"));
        CHECK(report == Has("task2_p.png"));
        CHECK(store.is_empty());
    }

    TEST_CASE_FIXTURE(ScriptScene, "a sub-agent's hosted figure is downloaded") {
        options.sandbox = "hosted";
        api.add_file("file_plot", "plot.png", png_bytes());
        sub_agents([](auto, auto) { return streams(plotting_reply()); });
        CHECK(run({"await task('plot')"}).at(0) == Has("boxed"));
        CHECK(result.at("files").at(0).at("error").is_null());
    }
}

} // namespace mathsolver::test

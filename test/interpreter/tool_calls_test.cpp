#include "interpreter/scene.hpp"

#include <boost/json/parse.hpp>

namespace mathsolver::test {
namespace {

struct CallScene : ScriptScene {
    CallScene() { options.sandbox = "local"; }

    Tool& add_tool(const std::string& name, std::function<Task<ToolResult>(ToolCall)> function) {
        options.interpreter_tools += name + ",";
        return offer_tool(options, name, std::move(function));
    }

    /// Counts the calls that are under way at once.
    Task<ToolResult> overlap(ToolCall call) {
        most_at_once = std::max(most_at_once, ++at_once);
        co_await base::sleep_for(Seconds(0.05));
        --at_once;
        co_return ToolResult(base::write_json(call.input));
    }

    Task<Approval> approve_slowly(ToolCall call) {
        CHECK(std::exchange(is_asking, true) == false);
        const std::size_t events_before = events.size() - seen<Heartbeat>().size();
        co_await base::sleep_for(Seconds(0.4));
        CHECK(events.size() - seen<Heartbeat>().size() == events_before);
        is_asking = false;
        asked.push_back(call.name);
        co_return Approval(true);
    }

    int at_once = 0;
    int most_at_once = 0;
    bool is_asking = false;
    Strings asked;
};

std::size_t bytes_sent(const FakeApi& api) {
    std::size_t bytes = 0;
    for (const auto& request : api.server().requests()) {
        bytes += request.body.size();
    }
    return bytes;
}

} // namespace

TEST_SUITE("interpreter" * doctest::skip(lacks_interpreter())) {

    TEST_CASE_FIXTURE(CallScene, "listed tools are called from code, and the calls are recorded") {
        const Strings told = run(
            {"await tools.writeFile({file_path: 'a', content: '6', offset: undefined});\n"
             "const n = await tools.python({code: 'print(int(open(\"a\").read()) * 7)'});\n"
             "[Number(n), await tools.readFile({file_path: 'a'}), Object.keys(tools)]",
             "await tools.python({code: '1 / 0'}).catch(e => [e.name, e.message.slice(-8)])",
             "await tools.readFile()", "await tools.python('1')", "tools.execute",
             "await tools.python({code: 'import matplotlib.pyplot as p; p.savefig(\"p.png\")'})"},
            {"--interpreter-tools", "python, read_file,write_file,eval"});
        CHECK(told.at(0) ==
              R"(<result>[42,"     1\t6\n",["python","readFile","writeFile"]]</result>)");
        CHECK(told.at(1) == R"(<result>["ToolError","by zero\n"]</result>)");
        CHECK(told.at(2) == Has(R"(<error type="ToolError">Bad input for read_file: "file_path")"));
        CHECK(told.at(3) == Has("tools.python takes one object"));
        CHECK(told.at(4) == "<result>undefined</result>");
        CHECK(told.at(5) == "<note>p.png goes into the report.</note>\n<result></result>");
        CHECK(result.at("files").as_array().size() == 1);

        CHECK(languages() == Strings{"javascript", "tool", "python", "tool", "javascript", "python",
                                     "javascript", "tool", "javascript", "javascript", "javascript",
                                     "python"});
        CHECK(result.at("runs").at(1).at("code") ==
              R"({"name":"write_file","input":{"file_path":"a","content":"6"}})");
        CHECK(err == Has("read_file"));
        CHECK(base::write_json(api.bodies().at(0).at("tools")) ==
              Has("tools.readFile(input: {file_path: string, offset?: number /* Lines to skip */"));
    }

    TEST_CASE_FIXTURE(CallScene, "a list that cannot be bound is refused before any request") {
        for (const auto& [arguments, message] : std::vector<std::pair<Strings, std::string>>{
                 {{"q", "--interpreter-tools", "pyhton"}, "Choose from python, execute"},
                 {{"q", "--interpreter-tools", "task"}, "task() anyway"},
                 {{"q", "--interpreter-tools", "python", "--sandbox", "hosted"}, "--sandbox local"},
                 {{"batch", folder.write("q.txt", "q"), "--batch-api", "--sandbox", "hosted"},
                  "--batch-api cannot be used with --interpreter"}}) {
            Program program(launch(arguments));
            CHECK(program.finish() == 2);
            CHECK(program.err + program.out == Has(message));
        }
        for (const auto& [names, message] :
             std::vector<std::pair<Strings, std::string>>{{{"3d"}, "identifier"},
                                                          {{"a_b", "a-b"}, "tools.aB"},
                                                          {{"eval"}, "has that name"}}) {
            options.tools.clear();
            options.interpreter_tools.clear();
            for (const auto& name : names) {
                add_tool(name, std::bind_front(&CallScene::overlap, this));
            }
            solve();
            CHECK(failure().what() == Has(message));
        }
        CHECK(api.bodies().empty());
    }

    TEST_CASE_FIXTURE(CallScene, "a script has only so many calls, and catch gives it no more") {
        const Strings told =
            run({"let made = 0; for (;;) try { await tools.ls(); made++ } catch {}", "made",
                 "for (;;) tools.ls()", "await tools.ls({path: 'x'.repeat(5 << 20)})"},
                {"--interpreter-tools", "ls", "--interpreter-timeout", "2"});
        CHECK(told.at(0) == Has("<error type=\"PTCCallBudgetExceeded\">A script may make 256"));
        CHECK(told.at(1) == "<result>256</result>");
        CHECK(told.at(2) == Has("PTCCallBudgetExceeded"));
        CHECK(told.at(3) == Has("4 MiB"));
        CHECK(std::ranges::count(languages(), "tool") == 256);
        CHECK(run({"await tools.ls(); await tools.ls()"},
                  {"--interpreter-tools", "ls", "--interpreter-calls", "1"})
                  .at(0) == Has("may make 1 tool"));
    }

    TEST_CASE_FIXTURE(CallScene, "waits on tools count toward the deadline, and not the timeout") {
        CHECK(run({"await tools.execute({command: 'sleep 1.5; printf late'})"},
                  {"--interpreter-tools", "execute", "--interpreter-timeout", "1"})
                  .at(0) == "<result>late</result>");
        const Strings told =
            run({"const f = () => 1; await tools.execute({command: 'sleep 1000'})", "f()"},
                {"--interpreter-tools", "execute", "--interpreter-deadline", "2"});
        CHECK(told.at(0) == Has("<error type=\"DeadlineExceeded\">"));
        CHECK(told.at(1) == "<result>1</result>");
        CHECK(result.at("runs").at(1).at("exit_code").is_null());
    }

    TEST_CASE_FIXTURE(CallScene, "Promise.all runs commands side by side") {
        // Neither ends before the other has begun.
        CHECK(run({"await Promise.all([['a', 'b'], ['b', 'a']].map(([own, other]) => tools.execute("
                   "{command: `touch ${own}; until [ -e ${other} ]; do sleep 0.05; done; printf "
                   "${own}`})))"},
                  {"--interpreter-tools", "execute", "--exec-timeout", "20"})
                  .at(0) == R"(<result>["a","b"]</result>)");
    }

    TEST_CASE_FIXTURE(CallScene, "an embedder's tools give values, side by side if they allow it") {
        add_tool("look_up", std::bind_front(&CallScene::overlap, this));
        for (const bool concurrent : {true, false}) {
            options.tools[0].concurrent = concurrent;
            most_at_once = 0;
            will_run(
                {"const all = Array.from({length: 12}, (_, n) => tools.lookUp({n: BigInt(n)}));\n"
                 "(await Promise.all(all)).reduce((sum, one) => sum + one.n, 0)",
                 "var late; tools.lookUp({n: 1}).then(one => late = one.n); 0", "late"});
            solve();
            CHECK(told() ==
                  Strings{"<result>66</result>", "<result>0</result>", "<result>1</result>"});
            CHECK(most_at_once == (concurrent ? 12 : 1));
            CHECK(seen<ToolStarted>().size() == 13);
            CHECK(seen<ToolFinished>().size() == 13);
        }
        CHECK(our_interpreters().empty());
    }

    TEST_CASE_FIXTURE(CallScene, "a call from code is approved, and the script is not run again") {
        input = "y\ny\ny\n";
        const Strings told = run({"globalThis.starts = (globalThis.starts ?? 0) + 1;\n"
                                  "const a = await tools.python({code: '1'});\n"
                                  "const b = await tools.python({code: '2'}); [starts, +a, +b]"},
                                 {"--interpreter-tools", "python", "--approve"});
        CHECK(told.at(0) == "<result>[1,1,2]</result>");
        CHECK(occurrences(err, "wants to call python") == 2);
        CHECK(languages() == Strings{"javascript", "python", "python"});
    }

    TEST_CASE_FIXTURE(CallScene, "neither catch, finally nor trying again gets round a refusal") {
        input = "y\nnot that file\ny\nn\ny\ny\n";
        const Strings told = run(
            {"var went = 'nowhere'; const write = () => tools.writeFile({file_path: 'a', content: "
             "''});\n"
             "for (;;) try { await write() } catch { went = 'catch' } finally { went = 'finally' }",
             "await Promise.allSettled([write(), write(), write()]); went = 'on'",
             "[went, await tools.glob({pattern: 'a'})]"},
            {"--interpreter-tools", "write_file,glob", "--approve"});
        CHECK(told.at(0) == Has("<error type=\"ApprovalRefused\">"));
        CHECK(told.at(0) == Has("Their reason: not that file"));
        CHECK(told.at(1) == Has("ApprovalRefused"));
        CHECK(told.at(2) == R"(<result>["nowhere","No files match.\n"]</result>)");
        CHECK(occurrences(err, "wants to call write_file") == 2);
        CHECK(result.at("runs").at(1).at("exit_code").is_null());
    }

    TEST_CASE_FIXTURE(CallScene,
                      "approvals come one at a time, undisturbed, with the clocks stopped") {
        add_tool("echo", std::bind_front(&CallScene::overlap, this));
        options.approve = std::bind_front(&CallScene::approve_slowly, this);
        options.deadline = options.interpreter_deadline = options.interpreter_timeout =
            Seconds(2.5);
        sub_agents([](auto, std::size_t turn) {
            return streams(turn == 0 ? calls({{"echo", {}}}) : Reply().text("ok"));
        });
        will_run(
            {"await Promise.all([task('a'), task('b'), ...[1, 2, 3].map(n => tools.echo({n}))])"});
        solve();
        CHECK(told().at(0) == R"(<result>["ok","ok",{"n":1},{"n":2},{"n":3}]</result>)");
        CHECK(asked.size() == 8);
        CHECK(seen<ToolFinished>().size() == 7);
    }

    TEST_CASE_FIXTURE(CallScene, "the documented sweep takes one turn, and few bytes") {
        const std::string code = read_file(fs::path(MATHSOLVER_SOURCE) / "docs/examples/sweep.js");
        CHECK(run({code}, {"--interpreter-tools", "python"}) ==
              Strings{R"(<result>{"values":200,"degrees":50.5,"ratio":"1.0508"}</result>)"});
        CHECK(api.bodies().size() == 2);
        const std::size_t with_script = bytes_sent(api);

        std::vector<std::pair<std::string, json::object>> same_calls;
        for (const auto& one : result.at("runs").as_array()) {
            if (one.at("language") == "python") {
                same_calls.push_back(python(base::string_field(one, "code")));
            }
        }
        REQUIRE(same_calls.size() == 200);
        const auto bytes_without = [&](bool in_one_reply) {
            Scene plain;
            for (std::size_t i = 0; i < (in_one_reply ? 1 : same_calls.size()); ++i) {
                plain.api.then(in_one_reply ? calls(same_calls) : calls({same_calls[i]}));
            }
            Program program(store.use_in(
                mathsolver_in(plain, {"a question", "--sandbox", "local", "--max-turns", "201"})));
            CHECK(program.finish() == 0);
            return bytes_sent(plain.api);
        };
        const std::size_t in_one_reply = bytes_without(true);
        const std::size_t one_a_turn = bytes_without(false);
        MESSAGE("bytes sent: one script ", with_script, ", 200 calls in one reply ", in_one_reply,
                ", one call a turn ", one_a_turn);
        CHECK(in_one_reply > 3 * with_script);
        CHECK(one_a_turn > 300 * with_script);
    }
}

} // namespace mathsolver::test

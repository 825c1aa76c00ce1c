#include "interpreter/scene.hpp"

namespace mathsolver::test {
namespace {

// What fixtures/interpreter/saved-1.json was made from.
constexpr const char* every_kind = R"(
const plain = {n: 0.1, s: 'é\ud800', list: [1, 'a', null, undefined, true], ['__proto__']: 1};
const odd = [NaN, -Infinity, -0, -(2n ** 70n)], sparse = Object.assign([], {2: 'x', tag: 1});
const map = new Map([[plain, new Set([1, plain])]]), bytes = new Uint8Array([1, 2, 255]);
const view = new Int8Array(bytes.buffer, 1, 2), date = new Date(5), pattern = /a+/gi;
const error = new RangeError('far'); plain.self = plain;
class Point { x = 1 }
const point = new Point(), mixed = {kept: 1, f() {}, list: [Symbol()], get g() { return 1 }};
const pending = Promise.resolve(), proxy = new Proxy({}, {}))";

constexpr const char* kinds_test =
    R"(bytes[1] = 9; [plain.self === plain, map.get(plain).has(plain),
  plain.s === 'é\ud800', Object.keys(plain), plain.list, odd, Object.is(odd[2], -0), 0 in sparse,
  sparse.length, sparse.tag, view, date, pattern, error instanceof RangeError, error.message,
  point, mixed, map instanceof Map, typeof Point])";

constexpr const char* kinds_kept =
    R"(<result>[true,true,true,["n","s","list","__proto__","self"],[1,"a",null,undefined,true],)"
    R"([NaN,-Infinity,0,-1180591620717411303424],true,false,3,1,Int8Array [9,-1],)"
    R"("1970-01-01T00:00:00.005Z",/a+/gi,true,"far",{"x":1},{"kept":1,"list":[undefined]},)"
    R"(true,"undefined"]</result>)";

struct StateScene : ScriptScene {
    /// One session at the prompt, with a question for each script. Returns what the last gave.
    std::string converse(const Strings& scripts, const Strings& flags) {
        input.clear();
        for (const auto& code : scripts) {
            will_run({code});
            input += "a question\n";
        }
        Program program(launch(flags));
        const int exit_status = program.finish();
        INFO(program.err);
        REQUIRE(exit_status == 0);
        return told().back();
    }

    Task<> evaluate(const json::value& saved, std::string code, std::string& reply) {
        interpreter::Interpreter engine(options);
        engine.restore(saved);
        const interpreter::Bindings none;
        interpreter::Script one(options, none);
        co_await engine.begin(one, code);
        const interpreter::Result outcome = co_await engine.finish(one);
        reply = to_reply(outcome);
        co_await engine.close();
    }

    std::string after_restoring(const json::value& saved, const std::string& code) {
        std::string reply;
        loop.run(evaluate(saved, code, reply));
        return reply;
    }
};

} // namespace

TEST_SUITE("interpreter" * doctest::skip(lacks_interpreter())) {

    TEST_CASE_FIXTURE(StateScene, "each mode keeps variables for as long as it says") {
        const std::string count = "globalThis.n = (globalThis.n ?? 0) + 1";
        const auto counts = [&](const std::string& mode) {
            const Strings flags{"--interpreter-state", mode};
            Strings resuming = flags;
            resuming.emplace_back("--continue");
            const auto number = [](const std::string& reply) { return reply[reply.size() - 10]; };
            return std::string{number(run({count, count}, flags).back()),
                               number(converse({count, count}, flags)),
                               number(converse({count}, resuming))};
        };
        // At the second call, at the second question, and after --continue.
        CHECK(counts("thread") == "223");
        CHECK(counts("turn") == "211");
        CHECK(counts("call") == "111");
    }

    TEST_CASE_FIXTURE(StateScene, "--continue keeps data, and names what it could not keep") {
        CHECK(converse({every_kind, "new Point().x"}, {}) == "<result>1</result>");
        const std::string reply = converse({kinds_test}, {"--continue"});
        CHECK(reply == Has(kinds_kept));
        for (const char* lost :
             {"Point (function)", "point (its class; the fields are kept)", "mixed.f (function)",
              "mixed.list[0] (symbol)", "mixed.g (getter)", "pending (Promise)", "proxy (Proxy)"}) {
            CHECK(reply == Has(lost));
        }
    }

    TEST_CASE_FIXTURE(StateScene,
                      "a variable that is too large is dropped alone, and depth is free") {
        converse({"const small = 1, large = Array(20).fill('x'.repeat(1 << 20)); let deep = null;"
                  "for (let i = 0; i < 20000; i++) deep = {deep}; 0"},
                 {"--interpreter-memory", "8"});
        const std::string reply =
            converse({"let n = 0; for (let d = deep; d; d = d.deep) n++; [small, typeof large, n]"},
                     {"--continue"});
        CHECK(reply == Has("large (too large)"));
        CHECK(reply == Has(R"([1,"undefined",20000])"));
    }

    TEST_CASE_FIXTURE(StateScene, "the stored format is still read") {
        const auto file = fs::path(MATHSOLVER_SOURCE) / "fixtures/interpreter/saved-1.json";
        const std::string reply =
            after_restoring(base::parse_json(read_file(file)).value(), kinds_test);
        CHECK(reply == Has(kinds_kept));
        CHECK(reply == Has("Point (function)"));
    }

    TEST_CASE_FIXTURE(StateScene, "a stored state is not trusted") {
        options.interpreter_memory = 4;
        const auto holding = [](const std::string& node) {
            const auto state = R"({"variables":[["v",["object",0]]],"objects":[)" + node + "]}";
            return json::value(json::object{{"format", 1}, {"state", state}});
        };
        CHECK(after_restoring(holding(R"(["Array",[1],[]])"), "v") == Has("<result>[1]<"));
        for (const json::value& saved :
             {json::value(7), json::value(json::object{{"format", 2}, {"state", "{}"}}),
              holding("{"), holding(""), holding("\n"),
              holding(R"(["Function",["globalThis.v = 1"],[]])"),
              holding(R"(["Array",[["object","constructor"]],[]])"),
              holding(R"(["Uint8Array",[5e6],[]])"), holding(R"(["Uint8Array",[1e9],[]])"),
              holding(std::string(1'000'000, '['))}) {
            const std::string reply = after_restoring(saved, "typeof v");
            CHECK(reply == Has("could not be restored"));
            CHECK(reply == Has("<result>undefined<"));
        }
    }

    TEST_CASE_FIXTURE(StateScene,
                      "after an interruption, the last completed call's variables are there") {
        options.interpreter_timeout = Seconds(1000);
        will_reply(calls({script("let n = 1; const f = () => n")}));
        will_reply(calls({script("n = 2; new Array(2**32-1).join('')")}));
        will_run({"n"});
        options.heartbeat = Seconds(0.1);
        const Solver solver(loop.io.get_executor(), options);
        Conversation conversation(solver);
        int scripts = 0;
        const Observer interrupt = [&](const Event& event) {
            scripts += std::holds_alternative<RunStarted>(event) ? 1 : 0;
            if (scripts == 2 && std::holds_alternative<Heartbeat>(event)) {
                loop.cancel();
            }
        };
        CHECK(error_from([&] { loop.get(conversation.ask("first", interrupt)); }).kind() ==
              ErrorKind::cancelled);
        CHECK(our_interpreters().empty());
        loop.get(conversation.ask("second"));
        loop.run(conversation.close());
        CHECK(told().back() == Has("was interrupted"));
        CHECK(told().back() == Has("lost: f (function).</note>\n<result>1</result>"));
        CHECK(our_interpreters().empty());
    }
}

} // namespace mathsolver::test

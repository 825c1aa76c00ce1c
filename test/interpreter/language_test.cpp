// What a script can say, and what the model is told, through the built program.

#include "interpreter/scene.hpp"

namespace mathsolver::test {
namespace {

/// Runs the scripts in order. Each has the text that must be in its reply.
void check_replies(ScriptScene& scene,
                   const std::vector<std::pair<std::string, std::string>>& cases) {
    Strings scripts;
    for (const auto& one : cases) {
        scripts.push_back(one.first);
    }
    const Strings told = scene.run(scripts);
    REQUIRE(told.size() == cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) {
        CAPTURE(scripts[i]);
        CHECK(told[i] == Has(cases[i].second));
    }
}

} // namespace

TEST_SUITE("interpreter" * doctest::skip(lacks_interpreter())) {

    TEST_CASE_FIXTURE(ScriptScene, "the console and the last expression come back") {
        check_replies(
            *this,
            {{"console.log('a', 1, [2]); console.warn('b'); console.error({}); 6 * 7",
              "<stdout>\na 1 [2]\nb\n{}\n</stdout>\n<result>42</result>"},
             {"await Promise.resolve(2n ** 100n)", "<result>1267650600228229401496703205376<"},
             {"(async () => 6.0 / 2)()", "<result>3<"},
             {"'</result>&'", "<result>&lt;/result&gt;&amp;</result>"},
             {"(function f(a, b) {})", "[Function f, arity 2]"},
             {"var o = {m: new Map([['k', new Set([1])]]), get g() { for (;;); }}; o.o = o; o",
              R"({"m":Map {"k" =&gt; Set {1}},"g":[Getter],"o":[Circular]})"},
             {"'\\ud800é\\0😀'", "<result>\uFFFDé😀<"},
             {"console.log('before');\nnull.x", "before\n</stdout>\n<error type=\"TypeError\">"},
             {"\n\nthrow new RangeError('a < b')", "<error type=\"RangeError\">a &lt; b (line 3)<"},
             {"throw null", "<error type=\"Error\">null<"},
             {"1 +* 2", "<error type=\"SyntaxError\">"},
             {"await new Promise(() => {})", "<error type=\"Deadlock\">"},
             {"Promise.reject(new Error('lost')); 1", "Unhandled rejection: Error: lost"},
             {"function down() { return down() + 1 } down()", "stack"},
             {"JSON.stringify = Array.prototype.push = Object.keys = null; const Map = 1; [{a: "
              "Map}]",
              R"(<result>[{"a":1}]<)"}});
        CHECK(result.at("runs").at(0).at("language") == "javascript");
        CHECK(result.at("runs").at(0).at("output") == "a 1 [2]\nb\n{}\n42\n");
        CHECK(result.at("runs").at(0).at("exit_code") == 0);
        CHECK(result.at("runs").at(7).at("exit_code") == 1);
    }

    TEST_CASE_FIXTURE(ScriptScene, "a script has no files, network, modules, tools or real clock") {
        check_replies(
            *this,
            {{"[typeof std, typeof os, typeof require, typeof process, typeof fetch, typeof print,"
              " typeof setTimeout, typeof performance, typeof tools].every(t => t === 'undefined')",
              "<result>true<"},
             {"await import('os')", "<error"},
             {"[Date.now(), +new Date(), new Date().getTimezoneOffset()]", "<result>[0,0,0]<"},
             {"console.log.constructor('return Date.now()')()", "<result>0<"},
             {"new Date(2020, 1, 29).toISOString()", "2020-02-29T00:00:00.000Z"}});
        const Strings random =
            run({"Math.random()", "Math.random()"}, {"--interpreter-state", "call"});
        CHECK(random.at(0) != random.at(1));
    }

    TEST_CASE_FIXTURE(ScriptScene, "top-level names last, and can be declared again") {
        check_replies(
            *this,
            {{"const a = 1; let b = 2, c = 3; class K { v() { return a } } function f() { return b "
              "}",
              "<result>"},
             {"const a = 10\nlet b = 20; [new K().v(), f(), c]", "[10,20,3]"},
             {"class K { v() { return '}' } /* } */ }\n[new K().v(), K.name]", R"(["}","K"])"},
             {"const {a, z: [b, ...c] = [1, 2]} = {a: 5}; let [f] = [7]; [a, b, c, f]",
              "[5,1,[2],7]"},
             {"let a, q = [b, c], /* , */ b\n[a, b, c, q[0]]", "[undefined,undefined,[2],1]"},
             {"let broken = (() => { throw 1 })()", "<error"},
             {"let broken = 2; broken", "<result>2<"},
             {"'use strict'; const é = await 1; const $ = é + 1; $", "<result>2<"},
             {"const/**/é=3;é + $", "<result>5<"},
             {"const twice = 1; const twice = 2", "SyntaxError"},
             {"const task = 1", "\"task\" is read-only"}});
    }

    TEST_CASE_FIXTURE(ScriptScene, "what only looks like a top-level declaration is left alone") {
        check_replies(
            *this,
            {{R"(["; const a = 1", '\'; let b'].join())", "; const a = 1,'; let b<"},
             {"`\nconst a = ${`\nlet b ${(() => { const c = '}'; return c })()}`}\nclass C {}`",
              "\nconst a = \nlet b }\nclass C {}<"},
             {"if (1) /;const a[/'`]/.source", ";const a[/'`]<"},
             {"const n = 8, half = n /2; const g = 1/ 1; half", "<result>4<"},
             {"// it's `\nconst r = /[{(]/ /* { */ ;// const x\nconst s = 1", "<result>"},
             {"const half = 0, g = 0, s = 0; [n, r.source]", R"([8,"[{(]"])"},
             {"(function () { // const inner\n }).toString()", "// const inner"},
             {"const fs = []; for (let i = 0; i < 2; i++) { const j = i; fs[i] = () => i + j }\n"
              "{ let hidden = 1 } [fs[0](), fs[1](), typeof i, typeof j, typeof hidden]",
              R"([0,2,"undefined","undefined","undefined"])"},
             {"const o = {const: 1, let: 2, class: 3}, E = class Inner {}; o.const\n"
              "o.let + o.class + typeof Inner",
              "<result>5undefined<"},
             {"(() => { const k = 1; k = 2 })()", "TypeError"}});
    }

    TEST_CASE_FIXTURE(ScriptScene, "two scripts in one reply run one after the other") {
        will_reply(calls({script("var n = 0; while (n < 1000) await n++; n"), script("n + 1")}));
        CHECK(run({}) == Strings{"<result>1000</result>", "<result>1001</result>"});
    }

    TEST_CASE_FIXTURE(ScriptScene, "it works beside the hosted sandbox, with one description") {
        options.sandbox = "hosted";
        CHECK(run({"1", "2"}).at(1) == "<result>2</result>");
        const auto bodies = api.bodies();
        CHECK(bodies.at(0).at("tools") == bodies.at(2).at("tools"));
        CHECK(bodies.at(0).at("tools").at(0).at("name") == "code_execution");
        CHECK(bodies.at(0).at("tools").at(1).at("name") == "eval");
    }
}

TEST_CASE_FIXTURE(ScriptScene, "--interpreter and doctor work, or say what to install") {
    const bool is_built = interpreter::why_missing().empty();
    Program solving(launch({"a question"}));
    CHECK(solving.finish() == (is_built ? 0 : 2));
    CHECK((solving.out + solving.err == Has("libquickjs")) == !is_built);
    CHECK(loop.get(interpreter::diagnose(options)) == interpreter::why_missing());
}

} // namespace mathsolver::test

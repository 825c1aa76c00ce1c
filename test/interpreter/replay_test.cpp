// `verify` on records that used the interpreter.

#include "base/text.hpp"
#include "interpreter/scene.hpp"

namespace mathsolver::test {
namespace {

struct ReplayScene : ScriptScene {
    ReplayScene() { options.sandbox = "local"; }

    std::string verdict() { return verify(base::string_field(result, "record")); }

    /// With the output of one run replaced.
    std::string verdict_if(std::size_t run, std::string_view output) {
        json::value record =
            base::parse_json(read_file(folder.path() / base::string_field(result, "record")))
                .value();
        record.at("runs").at(run).at("output") = output;
        return verify(folder.write("altered.json", base::write_json(record)));
    }
};

} // namespace

TEST_SUITE("interpreter" * doctest::skip(lacks_interpreter())) {

    TEST_CASE_FIXTURE(ReplayScene, "a script and the code that it called are both run again") {
        sub_agents([](auto, auto) { return streams(Reply().text("5")); });
        const std::string read = "open('a').read()";
        will_reply(
            calls({script("await tools.writeFile({file_path: 'a', content: await task('five')});"
                          "const n = await tools.python({code: `" +
                          read + "`}); n.length")}));
        will_reply(calls({{"write_file", {{"file_path", "a"}, {"content", "66"}}}}));
        will_reply(calls({python(read)}));
        run({"n + '!'"}, {"--interpreter-tools", "python,write_file"});
        REQUIRE(languages() ==
                Strings{"javascript", "tool", "tool", "python", "python", "javascript"});

        const std::size_t requests = api.bodies().size();
        CHECK(verdict() == Has("again in a fresh sandbox (4 runs)"));
        CHECK(verdict_if(0, "9\n") == Has(R"("refuted","detail":"Run 1 of 6 differs)"));
        CHECK(verdict_if(3, "'7'\n") == Has(R"("refuted","detail":"Run 4 of 6 differs)"));
        CHECK(api.bodies().size() == requests);
    }

    TEST_CASE_FIXTURE(ReplayScene,
                      "calls that ran side by side come back in their recorded order") {
        run({"await Promise.all([1, 0].map(async s => console.log("
             "await tools.execute({command: `sleep ${s}; printf ${s}`}))))"},
            {"--interpreter-tools", "execute"});
        CHECK(verdict() == Has("reproduced"));
    }

    TEST_CASE_FIXTURE(ReplayScene, "what was refused is not done when a record is verified") {
        input = "y\nn\ny\ny\n";
        run({"await tools.writeFile({file_path: 'a', content: ''})",
             "await tools.execute({command: 'ls a 2>/dev/null | wc -l'})"},
            {"--interpreter-tools", "execute,write_file", "--approve"});
        CHECK(result.at("runs").at(3).at("output") == "0\n");
        CHECK(verdict() == Has("reproduced"));
    }

    TEST_CASE_FIXTURE(ReplayScene, "settings that a record lacks, and chance, refute nothing") {
        run({"console.log('a'.repeat(50)); 'b'.repeat(50)",
             "globalThis.n = (globalThis.n ?? 0) + 1", "globalThis.n = (globalThis.n ?? 0) + 1"},
            {"--interpreter-output", "10", "--interpreter-state", "call"});
        CHECK(verdict() == Has("reproduced"));
        CHECK(verdict_if(0, "aaaaaaaaaa\n[Cut: 41 more characters.]\nc\n") == Has("refuted"));
        run({"Math.random()"});
        CHECK(verdict() == Has(R"("unchecked")"));
        run({"var n = 0; for (;;) n++", "n"}, {"--interpreter-timeout", "0.3"});
        CHECK(verdict() == Has(R"("unchecked")"));
    }

    TEST_CASE_FIXTURE(ReplayScene, "a follow-up is verified after the code of earlier questions") {
        will_reply(calls({python("x = 6")}));
        will_run({"const y = 7"});
        will_reply(calls({python("x * 7")}));
        will_run({"y * 6"});
        const Solver solver(loop.io.get_executor(), options);
        Conversation conversation(solver);
        loop.get(conversation.ask("first"));
        const Solution second = loop.get(conversation.ask("second"));
        loop.run(conversation.close());
        CHECK(verify(second.record) == Has("again in a fresh sandbox (2 runs)"));
    }

    TEST_CASE_FIXTURE(ReplayScene, "a record whose code read an attachment needs it again") {
        const fs::path data = folder.write("data.csv", "1,2\n");
        will_reply(calls({shell("cat $INPUT_DIR/data.csv")}));
        run({}, {"--attach", data});
        CHECK(verdict() == Has("The question came with data.csv. Give it with --attach."));
        const std::string record(base::string_field(result, "record"));
        Program with(
            store.use_in(keyless_mathsolver_in(folder, {"verify", record, "--attach", data})));
        CHECK(with.finish() == 0);
    }
}

} // namespace mathsolver::test

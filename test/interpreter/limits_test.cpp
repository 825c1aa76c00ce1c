#include "interpreter/scene.hpp"

#include <csignal>

namespace mathsolver::test {
namespace {

constexpr const char* runaway_built_in = "new Array(2**32-1).join('')";
constexpr const char* runaway_jobs = "for(;;) await 0";

const char* probe_path() {
    static const fs::path path = fs::path(MATHSOLVER_PROGRAM).parent_path() / "confinement_probe";
    return path.c_str();
}

} // namespace

TEST_SUITE("interpreter" * doctest::skip(lacks_interpreter())) {

    TEST_CASE_FIXTURE(ScriptScene, "no script outlasts its time, or takes the next one's") {
        Strings scripts{"const kept = new Map([[1, 2]])"};
        for (const std::string code : {"for (;;);", "for (;;) try { for (;;); } catch {}",
                                       "/(a+)+$/.test('a'.repeat(50) + 'b')", runaway_jobs,
                                       "(async () => { for (;;) await 0 })(); 1", runaway_built_in,
                                       "Array.prototype.indexOf.call({length: 2 ** 40}, 1)"}) {
            scripts.insert(scripts.end(), {"console.log('begun'); " + code, "kept.get(1)"});
        }
        const Strings told = run(scripts, {"--interpreter-timeout", "0.5"});
        for (std::size_t i = 1; i < scripts.size(); i += 2) {
            CAPTURE(scripts[i]);
            CHECK(told.at(i) == Has("begun\n</stdout>\n<error type=\"Timeout\">"));
            CHECK(told.at(i + 1) == "<result>2</result>");
            CHECK(result.at("runs").at(i).at("exit_code") == 124);
        }
    }

    TEST_CASE_FIXTURE(ScriptScene,
                      "the runaway scripts end on time while heartbeats keep ticking") {
        for (const char* code : {runaway_built_in, runaway_jobs}) {
            CAPTURE(code);
            will_run({code});
            Launch at_a_terminal = launch({"a question", "--interpreter-timeout", "3.5"});
            at_a_terminal.terminal = true;
            Program program(at_a_terminal);
            REQUIRE(program.wait_for("longer than 3.5 s"));
            // They come once a second, so their number is the time.
            CHECK(occurrences(program.err, "running a script") >= 2);
            CHECK(occurrences(program.err, "running a script") <= 6);
            CHECK(program.finish() == 0);
        }
    }

    TEST_CASE_FIXTURE(ScriptScene,
                      "a kill undoes its script, and the model is told what was lost") {
        const Strings told = run({"let n = 1; function f() {}", "n = 2; for (;;);", "[n, typeof f]",
                                  std::string("n = 3; ") + runaway_built_in, "[n, typeof f]"},
                                 {"--interpreter-timeout", "1"});
        CHECK(told.at(2) == R"(<result>[2,"function"]</result>)");
        CHECK(told.at(3) == Has("had to be restarted"));
        CHECK(told.at(3) == Has("lost: f (function)."));
        CHECK(told.at(4) == R"(<result>[2,"undefined"]</result>)");
    }

    TEST_CASE_FIXTURE(ScriptScene,
                      "the heap limit holds, cannot be caught, and spares the variables") {
        const Strings told =
            run({"const kept = 7; new Uint8Array(50 << 20).length", "new Uint8Array(70 << 20)",
                 "const hoard = []; for (;;) try { hoard.push([hoard.length]) } catch {}",
                 "[kept, typeof hoard]"},
                {"--interpreter-timeout", "60"});
        CHECK(told.at(0) == "<result>52428800</result>");
        CHECK(told.at(1) == Has("<error type=\"OutOfMemory\">The script needed more than 64 MiB"));
        CHECK(told.at(2) == Has("OutOfMemory"));
        CHECK(told.at(3) == R"(<result>[7,"undefined"]</result>)");

        const Strings small = run({"new Uint8Array(3 << 20)",
                                   "for (let i = 0; i < 1e5; i++) { const a = [i]; a[1] = a } 1"},
                                  {"--interpreter-memory", "2"});
        CHECK(small.at(0) == Has("more than 2 MiB"));
        CHECK(small.at(1) == "<result>1</result>");
    }

    TEST_CASE_FIXTURE(ScriptScene, "result and console are each cut, and say by how much") {
        CHECK(run({"'x'.repeat(4001)"}).at(0) ==
              "<result>" + std::string(4000, 'x') + "\n[Cut: 1 more characters.]</result>");
        const Strings told =
            run({"for (let i = 0; i < 10; i++) console.log('é' + i); '😀'.repeat(9)",
                 "throw new Error('a long message')", "new Array(2 ** 32 - 1)"},
                {"--interpreter-output", "5"});
        CHECK(told.at(0) == "<stdout>\né0\né1\n[Cut: 25 more characters.]\n</stdout>\n"
                            "<result>😀😀😀😀😀\n[Cut: 4 more characters.]</result>");
        CHECK(told.at(1) == Has(">a lon\n[Cut: "));
        CHECK(told.at(2) == Has("[unde\n[Cut: over "));
    }

    TEST_CASE_FIXTURE(ScriptScene, "what the child says is not believed") {
        // A script can reach the realm that speaks for it, and so make it say anything.
        const auto saying = [](const std::string& text) {
            return "console.log.constructor('return JSON')().stringify = () => " + text +
                   "; console.log(1)";
        };
        const Strings told = run(
            {"const kept = 1", saying("'not JSON'"), saying(R"('"' + 'x'.repeat(1e6) + '"')"),
             saying(R"('""\ncall 0 execute {"command": "true"}')"),
             saying(
                 R"('"' + 'x'.repeat(9000) + '"\ndone {"text": "' + 'y'.repeat(9000) + '"}\nidle')"),
             "kept"});
        for (const std::size_t i : {1U, 2U, 3U}) {
            CHECK(told.at(i) == Has("<error type=\"InterpreterCrashed\">"));
        }
        CHECK(told.at(4).size() < 8500);
        CHECK(told.at(5) == Has("<result>1</result>"));
        CHECK(languages() == Strings(6, "javascript"));
    }

    TEST_CASE_FIXTURE(ScriptScene, "the child is confined, inherits nothing, and dies with us") {
        will_run({"1", runaway_built_in});
        Program program(launch({"a question", "--interpreter-timeout", "100"}));
        REQUIRE(program.wait_for("join"));
        const fs::path child = our_interpreters().at(0);
        REQUIRE(eventually([&] { return read_proc(child / "status") == Has("State:\tR"); }));

        CHECK(read_proc(child / "status") == Has("NoNewPrivs:\t1\nSeccomp:\t2"));
        CHECK(read_proc(child / "environ") == std::string("TZ=UTC0\0", 8));
        CHECK(std::distance(fs::directory_iterator(child / "fd"), fs::directory_iterator()) == 3);
        CHECK(fs::read_symlink(child / "exe").string() == Has("memfd:"));
        CHECK(read_proc(child / "limits") == Has("805306368"));

        program.signal(SIGKILL);
        CHECK(eventually([&] { return read_proc(child / "cmdline").empty(); }));
    }

    TEST_CASE_FIXTURE(ScriptScene, "native code in the child could do nothing but compute") {
        const fs::path file = folder.write("file", "text");
        Launch probe;
        probe.command = {probe_path(), file};
        Program program(probe);
        CHECK(program.finish() == 0);
        CHECK(program.out == "open denied\nstat denied\nunlink denied\nsocket denied\nfork denied\n"
                             "exec denied\nsignal denied\nlimits denied\noutlive denied\n"
                             "stderr denied\ncode denied\nmemory allowed\nmuch memory failed\n");
        CHECK(fs::exists(file));
    }

    TEST_CASE_FIXTURE(ScriptScene, "where it cannot be confined, no script is run") {
        will_run({"6 * 7"});
        Launch unfiltered = launch({"a question"});
        unfiltered.command.insert(unfiltered.command.begin(), {probe_path(), "--without-seccomp"});
        Program program(unfiltered);
        CHECK(program.finish() == 1);
        const json::value failed = program.json_lines().at(0);
        CHECK(base::string_field(failed.at("error"), "message") == Has("did not accept a seccomp"));
        CHECK(failed.at("runs").at(0).at("output") == "");
    }

    TEST_CASE_FIXTURE(ScriptScene, "Ctrl-C ends a script that ignores interrupts") {
        will_run({"1", runaway_built_in});
        Program program(launch({"a question", "--interpreter-timeout", "1000"}));
        REQUIRE(program.wait_for("join"));
        const fs::path child = our_interpreters().at(0);
        program.signal(SIGINT);
        CHECK(program.finish() == 130);
        CHECK(read_proc(child / "cmdline").empty());
    }
}

} // namespace mathsolver::test

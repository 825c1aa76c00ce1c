// How a Solver, a batch and the program use the launcher and its template.

#include "support/sandboxes.hpp"

#include <mathsolver/conversation.hpp>

#include <fmt/format.h>

#include <csignal>

namespace mathsolver::test {
namespace {

constexpr auto count_template = "grep -c template /proc/1/cmdline";

struct Launching : Scene {
    Launching() {
        options.sandbox = "local";
        options.check = false;
    }

    void model_runs(const std::string& command) {
        api.otherwise([command](const HttpRequest& request, Peer& peer) {
            const bool has_run = request.body == Has("tool_use_id");
            streams(has_run ? Reply().text("Done.") : calls({shell(command)}))(request, peer);
        });
    }

    Launch program(std::vector<std::string> words) {
        std::ignore = folder.write("sheet.txt", "one\n\ntwo\n\nthree\n");
        words.emplace_back("--sandbox=local");
        return store.use_in(mathsolver_in(*this, words));
    }

    SandboxStore store;
};

} // namespace

TEST_CASE_FIXTURE(Launching, "a Solver forks its third sandbox, and its template ends with it") {
    options.python = bare_python(folder); // Its path is in the launcher's command line.
    model_runs(count_template);
    {
        Solver solver(loop.io.get_executor(), options);
        for (const char* count : {"0\n", "0\n", "1\n", "1\n"}) {
            CHECK(loop.get(solver.solve("q")).runs.at(0).output == count);
            CHECK(store.is_empty());
        }
        CHECK(is_running(options.python.string()));
    }
    CHECK(eventually([&] { return !is_running(options.python.string()); }));
}

TEST_CASE_FIXTURE(Launching, "nothing of a batch's forks outlives the program, however it ends") {
    const std::string python = bare_python(folder);
    // The shell does the sum, so that only the detached process bears this number.
    const int number = 8'000'000 + ::getpid();
    const std::string mark = std::to_string(number + 1);
    model_runs(fmt::format("{} && (setsid sleep $(({} + 1)) & sleep 600)", count_template, number));
    for (const int signal : {SIGINT, SIGKILL}) {
        CAPTURE(signal);
        Program batch(program({"batch", "sheet.txt", "--no-check", "--python", python}));
        REQUIRE(eventually([&] { return is_running(mark); }));
        batch.signal(signal);
        batch.finish();
        CHECK(eventually(
            [&] { return !is_running(mark) && !is_running(python) && store.is_empty(); }));
    }
}

TEST_CASE_FIXTURE(Launching, "an unusable sandbox is found before the first request") {
    const std::vector<std::vector<std::string>> commands = {{"solve", "q"}, {"batch", "sheet.txt"}};
    for (const auto& words : commands) {
        CAPTURE(words[0]);
        Launch launch = program(words);
        launch.command.insert(launch.command.begin(), {"/usr/bin/env", "PATH=/nowhere"});
        Program refused(launch);
        CHECK(refused.finish() == 1);
        CHECK(refused.err == Has("apt install bubblewrap"));
    }

    options.python = "/nowhere/python";
    CHECK(solve().status == Status::failed);
    CHECK(failure().kind() == ErrorKind::sandbox);
    const Solver solver(loop.io.get_executor(), options);
    Conversation conversation(solver);
    CHECK_THROWS_WITH_AS(loop.get(conversation.ask("q")), doctest::Contains("cannot start"), Error);
    CHECK(api.server().requests().empty());
}

TEST_CASE_FIXTURE(Launching, "with no home, or a relative one, no folder is made for it") {
    for (const char* home : {"-uHOME", "HOME=~"}) {
        CAPTURE(home);
        const TempFolder empty;
        fs::permissions(empty.path(), fs::perms::all);
        const TempFolder programs;
        fs::permissions(programs.path(), fs::perms::all);
        fs::copy_file(MATHSOLVER_PROGRAM, programs.path() / "program");
        Launch launch = keyless_mathsolver_in(empty, {"sandbox", "exec", "--", "echo works"});
        launch.command[0] = programs.path() / "program";
        launch.environment = {"MATHSOLVER_PYTHON=/usr/bin/python3"};
        launch.command.insert(launch.command.begin(), {"/usr/bin/env", home});
        if (::geteuid() == 0) { // A user who is not in the user database.
            launch.command.insert(launch.command.begin(), {"/usr/bin/setpriv", "--reuid=54321",
                                                           "--regid=54321", "--clear-groups"});
        } else if (home[0] == '-') {
            continue; // It would use our real home.
        }
        Program homeless(launch);
        CHECK(homeless.finish() == 0);
        CHECK(homeless.out == "works\n");
        CHECK(fs::is_empty(empty.path()));
    }
}

} // namespace mathsolver::test

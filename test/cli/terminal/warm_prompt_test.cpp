#include "cli/terminal/screen.hpp"
#include "support/watched_python.hpp"

#include <csignal>
#include <thread>

namespace mathsolver::test {
namespace {

struct WarmPrompt : TerminalScene {
    void await_warm_up() const {
        for (int waits = 0; waits < 6000 && python.requests("warm_up") == 0; ++waits) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        REQUIRE(python.requests("warm_up") == 1);
    }

    WatchedPython python;
};

} // namespace

TEST_CASE_FIXTURE(WarmPrompt, "Python starts before anything is typed, and ends with the prompt") {
    for (const std::string engine : {"formula", "model"}) {
        SUBCASE(engine.c_str()) {
            options.check = true;
            Screen screen(launch({"--engine", engine, "--python", python.path.string()}));
            screen.see_cursor_row("> |");
            await_warm_up();
            screen.enter("quit");
            CHECK(screen.finish() == 0);
            REQUIRE(python.starts() == 1);
            CHECK(::kill(std::stoi(python.processes()), 0) == -1);
        }
    }
}

TEST_CASE_FIXTURE(WarmPrompt, "no Python starts at a prompt that will not need one") {
    Screen screen(launch({"--no-check", "--python", python.path.string()}));
    screen.enter("two and two");
    screen.see("Report:");
    screen.enter("quit");
    CHECK(screen.finish() == 0);
    CHECK(python.starts() == 0);
}

} // namespace mathsolver::test

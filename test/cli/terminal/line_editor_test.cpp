#include "cli/terminal/screen.hpp"

#include <csignal>

namespace mathsolver::test {
namespace {

constexpr std::string_view key_up = "\x1b[A";
constexpr std::string_view key_left = "\x1b[D";

std::string bracketed(std::string_view text) {
    return "\x1b[200~" + std::string(text) + "\x1b[201~";
}

} // namespace

TEST_CASE_FIXTURE(TerminalScene, "a paste of three lines is seen, sent once, and recalled whole") {
    const std::string pasted = "Let f(x)=x^3-12x.\r(a) Find its turning points.\r(b) Sketch it.";
    const std::string shown =
        "> Let f(x)=x^3-12x.\n  (a) Find its turning points.\n  (b) Sketch it.\n";
    std::string keys;
    SUBCASE("bracketed") {
        keys = bracketed(pasted);
    }
    SUBCASE("unbracketed, with a line break at its end") {
        keys = pasted + "\r";
    }
    {
        Screen screen(launch());
        screen.see_cursor_row("> |");
        screen.type(keys);
        screen.see(shown);
        CHECK(api.bodies().empty());
        screen.type("\r");
        screen.see("Report:");
        screen.enter("quit");
        CHECK(screen.finish() == 0);
        CHECK(screen.is_restored());
    }
    REQUIRE(api.bodies().size() == 1);
    CHECK(question(0) == "Let f(x)=x^3-12x.\n(a) Find its turning points.\n(b) Sketch it.");
    CHECK(files_below(folder.path() / "math_solver_output/reports").size() == 1);

    Screen later(launch());
    later.see_cursor_row("> |");
    later.type(key_up);
    later.see(shown);
    later.type("\r");
    later.see("Report:");
    CHECK(question(1) == question(0));
}

TEST_CASE_FIXTURE(TerminalScene, "Chinese, emoji and accents are edited whole, under LC_ALL=C") {
    Screen screen(launch());
    screen.see_cursor_row("> |");
    screen.type("求解方程错\x7f x²×2 😀");
    screen.see_cursor_row("> 求解方程 x²×2 😀|");
    screen.type("\x7f👨‍👩‍👧\x7f"
                "e\u0301\x7f\x7f\x01\x1b[C\x1b[C\x7f");
    screen.see_cursor_row("> 求|方程 x²×2");
    screen.type("出\x1b[3~\x05");
    screen.type(key_left);
    screen.see_cursor_row("> 求出程 x²×|2");
    screen.type("\r");
    screen.see("Report:");
    CHECK(question(0) == "求出程 x²×2");
}

TEST_CASE_FIXTURE(TerminalScene, "Emacs's keys work, and unknown ones type nothing") {
    Screen screen(launch());
    screen.see_cursor_row("> |");
    screen.type("one naïve 三角\x17\x1b[15~\x1b[I");
    screen.see_cursor_row("> one naïve |");
    screen.type("\x1b[1;5D\x0b\x01\x19");
    screen.see_cursor_row("> naïve |one");
    screen.type("\x15");
    screen.see_cursor_row("> |one");
    screen.type("\x03");
    screen.see("> one ^C\n>");
    screen.type("\x04");
    CHECK(screen.finish() == 0);
    CHECK(api.bodies().empty());
}

TEST_CASE_FIXTURE(TerminalScene, "a second line is typed with Alt-Enter or a backslash") {
    Screen screen(launch());
    screen.enter("first\x1b\rsecond\\");
    screen.see_cursor_row("  |");
    screen.type("third");
    screen.type(key_up);
    screen.type("!");
    screen.see_cursor_row("  secon!|d");
    screen.type("\r");
    screen.see("Report:");
    CHECK(question(0) == "first\nsecon!d\nthird");
}

TEST_CASE_FIXTURE(TerminalScene, "a line wraps between wide characters, and follows the window") {
    Launch narrow = launch({}, {"XTERM_VERSION=1"});
    narrow.columns = 12;
    Screen screen(narrow);
    screen.see_cursor_row("> |");
    screen.type("一二三四五六七八九");
    screen.see("\n> 一二三四\n  五六七八\n  九\n");
    screen.type("\x7f\x7f\x01x");
    screen.see("\n> x一二三四\n  五六七\n");
    screen.resize(40, 24);
    screen.see_cursor_row("> x|一二三四五六七");
    CHECK(screen.text().ends_with("\n\n> x一二三四五六七\n"));
}

TEST_CASE_FIXTURE(TerminalScene, "a paste taller than the window is edited, and ends on it once") {
    std::string sheet;
    for (int i = 1; i <= 300; ++i) {
        sheet += "row " + std::to_string(i) + " of a long sheet;\n";
    }
    Screen screen(launch());
    screen.enter("earlier");
    screen.see("Report:");
    screen.see_cursor_row("> |");
    screen.type(bracketed(sheet + "end\x1b[31m"));
    screen.see_cursor_row("  end[31m|");
    screen.type("\x01");
    screen.type(key_up);
    screen.see_cursor_row("> earlier|");
    screen.type("\x1b[B\r");
    screen.see("Report:", 2);
    CHECK(question(1) == sheet + "end[31m");
    CHECK(occurrences(screen.text(), "row 299 of") == 1);
    CHECK(occurrences(screen.text(), "row 2 of") == 1);
}

TEST_CASE_FIXTURE(TerminalScene, "history is private, shared, searchable, and holds no key") {
    Screen first(launch());
    Screen second(launch());
    first.enter("三次函数 \\frac");
    first.see("Report:");
    second.enter("my key is " + options.api_key);
    second.see("Report:");
    second.enter("/login sk-ant-api03-abc");
    second.see("no command");

    CHECK(fs::status(history()).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(fs::status(history().parent_path()).permissions() == fs::perms::owner_all);
    CHECK(read_file(history()) != Has("for-tests"));
    CHECK(read_file(history()) != Has("api03"));

    Screen third(launch());
    third.see_cursor_row("> |");
    third.type(key_up);
    third.see_cursor_row("> my key is [redacted]|");
    third.type("\x12三");
    third.see_cursor_row("(search: 三) 三次函数 \\frac|");
    third.type(key_left);
    third.see_cursor_row("> 三次函数 \\fra|c");
}

TEST_CASE_FIXTURE(TerminalScene, "a history that cannot be saved is said once, and stops nothing") {
    std::ignore = folder.write("state", "a file");
    Screen screen(launch());
    screen.enter("/cost");
    screen.enter("a question");
    screen.see("Report:");
    CHECK(occurrences(screen.text(), "history cannot be saved") == 1);
}

TEST_CASE_FIXTURE(TerminalScene, "what is typed ahead waits unseen, and is not lost") {
    api.then(pauses_at(Reply().text("Before ").text("and after."), "and aft"));
    Screen screen(launch());
    screen.enter("first");
    screen.see("Still working");
    screen.type("second\r");
    screen.await_ticks(2); // So that what follows is no part of a paste.
    screen.type("thi");
    CHECK(screen.text() != Has("second"));
    *go_on = true;
    screen.see("Report:", 2);
    screen.see_cursor_row("> thi|");
    CHECK(screen.text() == Has("\nBefore and after.\n"));
    CHECK(question(1) == "second");
}

TEST_CASE_FIXTURE(TerminalScene, "the terminal is restored however the prompt ends") {
    api.then(streams_then_stalls(Reply().text("Thinking").opening()));
    Screen screen(launch());
    screen.see_cursor_row("> |");
    CHECK_FALSE(screen.is_restored());
    int status = 130;
    SUBCASE("exit") {
        screen.enter("exit");
        status = 0;
    }
    SUBCASE("SIGTERM at the prompt") {
        screen.signal(SIGTERM);
    }
    SUBCASE("SIGHUP during a question") {
        screen.enter("a question");
        screen.see("Thinking");
        screen.signal(SIGHUP);
        screen.see("Report:");
    }
    SUBCASE("a fatal signal") {
        screen.signal(SIGUSR1);
        status = -SIGUSR1;
    }
    CHECK(screen.finish() == status);
    CHECK(screen.is_restored());
}

TEST_CASE_FIXTURE(TerminalScene, "Ctrl-Z gives a shell its terminal, and fg the line back") {
    Launch shell = launch({}, {"PS1=$ ", "PROGRAM=" MATHSOLVER_PROGRAM});
    // dash leaves the terminal's modes as it finds them.
    shell.command = {"/bin/dash", "-i"};
    Screen screen(shell);
    screen.see_cursor_row("$ |");
    screen.type("$PROGRAM\n/cost\n/new\n");
    screen.see("This is a new conversation");
    screen.see_cursor_row("> |");
    screen.type("half a");
    screen.see_cursor_row("> half a|");
    screen.type("\x1a");
    screen.see_cursor_row("$ |");
    CHECK(screen.is_restored());
    screen.type("fg\n");
    screen.see_cursor_row("> half a|");
    screen.type(" line\r");
    screen.see("Report:");
    CHECK(question(0) == "half a line");
    screen.enter("quit");
    screen.see_cursor_row("$ |");
    CHECK(screen.is_restored());
}

} // namespace mathsolver::test

#include "cli/terminal/screen.hpp"
#include "support/sandboxes.hpp"

#include <csignal>

namespace mathsolver::test {

TEST_CASE_FIXTURE(TerminalScene, "Ctrl-C ends a question, and the conversation goes on") {
    api.then(Reply().text(R"(It is $\boxed{4}$.)"));
    api.then(streams_then_stalls(Reply().text("Half way").opening()));
    Screen screen(launch());
    screen.enter("two and two");
    screen.enter("a long one");
    screen.see("Still working");
    SUBCASE("the key") {
        screen.type("typed ahead\x03");
    }
    SUBCASE("the signal") {
        screen.signal(SIGINT);
    }
    screen.see("Interrupted");
    screen.enter("now with y(0) = 2");
    screen.see("Report:", 3);
    CHECK(screen.text() == Has("\nHalf way\n\n"));
    CHECK(question(2) == Has("now with y(0) = 2"));
    CHECK(question(2) != Has("typed ahead"));
    CHECK(base::write_json(api.bodies().at(2)) == Has("two and two"));
    screen.enter("quit");
    CHECK(screen.finish() == 0);
}

TEST_CASE_FIXTURE(TerminalScene, "commands are obeyed, and never sent") {
    Screen screen(launch());
    screen.enter("/help");
    screen.see("/attach FILE");
    screen.enter("/open");
    screen.see("no report yet");
    screen.enter("/nonsense 1");
    screen.see("There is no command /nonsense");
    screen.enter("first");
    screen.enter("/co\t");
    screen.see("This conversation: 1 question, 1050 tokens in (50 from the cache) and 200 out; "
               "about $0.00");
    screen.enter("/new");
    screen.enter("second");
    screen.enter("/cost");
    screen.see("Since you started: 2 questions, 2100 tokens in (100 from the cache) and 400 out");
    REQUIRE(api.bodies().size() == 2);
    CHECK(api.bodies()[1].at("messages").as_array().size() == 1);
}

TEST_CASE_FIXTURE(TerminalScene, "/attach takes paths as they are typed, dragged or completed") {
    for (const auto* name : {"my data.csv", "it's.csv", "home.csv", "测量 1.csv"}) {
        std::ignore = folder.write(name, "t,y\n");
    }
    Screen screen(launch({}, {"HOME=" + folder.path().string()}));
    screen.enter("/attach my data.csv");
    screen.enter("/attach 'it'\\''s.csv' ~/home.csv missing.csv");
    screen.see("missing.csv", 2);
    screen.see_cursor_row("> |");
    screen.type("/at\t测\t");
    screen.see_cursor_row("> /attach 测量\\ 1.csv |");
    screen.type("\r");
    screen.see("goes with your next question", 4);
    screen.enter("fit them");
    screen.see("Report:");
    CHECK(api.files().size() == 4);

    SUBCASE("/new deletes the uploads") {
        screen.enter("/new");
        screen.see("new conversation");
    }
    SUBCASE("so does SIGTERM") {
        screen.signal(SIGTERM);
        CHECK(screen.finish() == 130);
    }
    CHECK(api.files().empty());
}

TEST_CASE_FIXTURE(TerminalScene, "/open hands over the report as one word, and no key") {
    const auto opener =
        folder.write("xdg-open", "#!/bin/sh\n{ echo \"$#:$1\"; export; } > \"$0.log\"\n");
    Screen screen(launch({"--out", "a $(b); c"}, {"PATH=" + folder.path().string()}));
    screen.enter("a question");
    screen.enter("/open");
    screen.see("Nothing here can open the report");

    fs::permissions(opener, fs::perms::owner_all);
    screen.enter("/open");
    screen.see("Opened");
    const auto log = folder.path() / "xdg-open.log";
    REQUIRE(eventually([&] { return fs::exists(log) && read_file(log) == Has("TERM"); }));
    CHECK(read_file(log) ==
          Has("1:" + files_below(folder.path() / "a $(b); c/reports").at(0).string() + "\n"));
    CHECK(read_file(log) != Has(options.api_key));
}

TEST_CASE_FIXTURE(TerminalScene, "--continue shows where it stood, and may ask one follow-up") {
    Program none(launch({"--continue"}));
    CHECK(none.finish() == 2);

    api.then(Reply().text(R"(So $\boxed{\sqrt{2}}$.)"));
    Launch first = launch();
    first.input = "solve $x^2 = 2$\n";
    REQUIRE(Program(first).finish() == 0);

    Program once(launch({"--continue", "--json", "and the other root?"}));
    CHECK(once.finish() == 0);
    CHECK(once.json_lines().size() == 1);
    CHECK(api.bodies().at(1).at("messages").as_array().size() == 3);

    Screen screen(launch({"--continue"}));
    screen.see("of 2 questions:\n  solve x² = 2\n    → √2\n  and the other root?\n");
    screen.enter("why?");
    screen.see("Report:");
    CHECK(api.bodies().at(2).at("messages").as_array().size() == 5);
}

TEST_CASE_FIXTURE(TerminalScene, "piped lines are one conversation, with one object for each") {
    api.then(Reply().text(R"(\boxed{1})")).then(Reply().stop("refusal"));
    Launch piped = launch({"--json"});
    piped.input = "\xEF\xBB\xBF"
                  "first\r\n\n/cost\nsecond\rthird";
    int status = 3;
    std::size_t objects = 3;
    SUBCASE("to the end") {}
    SUBCASE("to quit") {
        piped.input += "\nquit\nfourth\n";
    }
    SUBCASE("with a line that cannot be asked") {
        piped.input += "\n" + std::string(std::size_t{3} << 20, 'x') + "\n";
        std::tie(status, objects) = std::pair(2, 4);
    }
    Program program(piped);
    CHECK(program.finish() == status);
    const auto lines = program.json_lines();
    REQUIRE(lines.size() == objects);
    CHECK(lines[0].at("problem") == "first");
    CHECK(lines[1].at("status") == "declined");
    CHECK(program.err == Has("1 question, 1050 tokens in"));
    CHECK(api.bodies().size() == 3);
    CHECK_FALSE(fs::exists(history()));
}

TEST_CASE_FIXTURE(TerminalScene, "a piped question prints what the same question does alone") {
    api.then(Reply().text(R"(So $\boxed{x^2}$.)"));
    Launch piped = launch();
    piped.input = "a question\n";
    Program program(piped);
    CHECK(program.finish() == 0);
    CHECK(program.out.starts_with("So $\\boxed{x^2}$.\n\nAnswer: x^2\nCheck:"));
    CHECK(program.out + program.err != Has("\x1b"));
}

TEST_CASE_FIXTURE(TerminalScene, "--approve asks at the prompt, where typing ahead is no answer") {
    api.then(pauses_at(calls({shell("echo $((6 * 7))"), shell("echo no")}), "message_delta"));
    api.then(Reply().text("Done.")).then(calls({shell("echo never")}));
    Screen screen(launch({"--approve", "--sandbox", "local"}));
    screen.enter("a question");
    screen.see("echo no");
    screen.type("y");
    screen.await_ticks(2);
    *go_on = true;
    screen.see_cursor_row("Allow it? [y/N, or say why not] |");
    screen.type("yes\r");
    screen.see("Allow it?", 2);
    screen.type("not now\r");
    screen.see("Report:");
    CHECK(screen.text() == Has("◀ Output\n  │ 42\n"));
    CHECK(base::write_json(api.bodies().at(1)) == Has("Their reason: not now"));

    screen.see_cursor_row("> y|");
    screen.type("\r");
    screen.see("Allow it?", 3);
    screen.type("\x03");
    screen.see("Interrupted");
    screen.enter("quit");
    CHECK(screen.finish() == 0);
    CHECK(api.bodies().size() == 3);
    CHECK(read_file(history()) != Has("now"));
}

TEST_CASE_FIXTURE(TerminalScene, "with no key, the formula engine shows its working") {
    Launch keyless =
        launch({}, {"ANTHROPIC_API_KEY=", "ANTHROPIC_BASE_URL=", "MATHSOLVER_NO_CHECK=0"});
    keyless.columns = 200;
    Screen screen(keyless);
    screen.enter("solve x^2 - 5x + 3 = 0");
    screen.see("Report:");
    CHECK(screen.text() == Has("\n    x = (5 ± √13)/2\n"));
    CHECK(screen.text() == Has("✓ verified"));
    CHECK(screen.text().find_first_of("$\\") == std::string::npos);
    screen.enter("How many apples has the farmer?");
    screen.see("A model can answer");
    screen.enter("quit");
    CHECK(screen.finish() == 0);
}

TEST_CASE_FIXTURE(TerminalScene, "a dumb terminal gets readable text and no escape sequence") {
    api.then(streams_then_stalls(Reply().text("Half of $x^2$ is").opening()));
    Screen screen(launch({}, {"TERM=dumb"}));
    screen.enter("first");
    screen.see("Half of x² is");
    screen.type("\x03");
    screen.see("Interrupted");
    screen.see_cursor_row("> |");
    screen.type("two\nlines\n");
    screen.see("Report:", 2);
    screen.see_cursor_row("> |");
    screen.type("\x04");
    CHECK(screen.finish() == 0);
    CHECK(question(1) == Has("two\nlines"));
    CHECK(screen.err != Has("\x1b"));
}

} // namespace mathsolver::test

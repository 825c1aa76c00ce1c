#include "base/text.hpp"
#include "cli/terminal/screen.hpp"

namespace mathsolver::test {

TEST_CASE_FIXTURE(TerminalScene, "ticks in a silent stream leave the text as it would have been") {
    Launch narrow = launch({"a question"});
    narrow.columns = 30;
    narrow.rows = 3;
    std::string before;
    std::string whole;
    SUBCASE("in the middle of a line") {
        std::tie(before, whole) = std::pair("One\nTwo\nThe root is", "The root is√2 here.\n");
    }
    SUBCASE("at the very edge") {
        before = "One\nTwo\n" + std::string(28, '.') + "根";
        whole = std::string(28, '.') + "根\n√2 here.\n";
    }
    SUBCASE("in a word that then does not fit") {
        before = "One\nTwo\nThe positive root is near 10";
        whole = "The positive root is near\n10√2 here.\n";
    }
    SUBCASE("at the start of a line") {
        std::tie(before, whole) = std::pair("One\nTwo\n", "√2 here.\n");
    }
    api.then(pauses_at(Reply().text(before + "$\\sqrt").text("{2}$ here."), "{2}$"));
    Screen screen(narrow);
    screen.see("Two\n");
    screen.see("s the model is writing\n");
    screen.type("stray keys\n");
    screen.await_ticks(2);
    CHECK(occurrences(screen.text(), "⏳") == 1);
    *go_on = true;
    CHECK(screen.finish() == 0);
    CHECK(screen.text().substr(0, screen.text().find("\nReport:")) == "One\nTwo\n" + whole);
    CHECK(screen.is_restored());
}

TEST_CASE_FIXTURE(TerminalScene, "a window resized under a tick loses no text") {
    api.then(pauses_at(Reply().text("Before the pause ").text("and after."), "and aft"));
    Screen screen(launch({"a question"}));
    screen.see("Before the pause\n⏳");
    screen.resize(30, 24);
    screen.await_ticks(2);
    *go_on = true;
    CHECK(screen.finish() == 0);
    CHECK(screen.text().starts_with("Before the pause\nand after.\n"));
}

TEST_CASE_FIXTURE(TerminalScene, "code is shown as it is written, and only once") {
    const std::string source = "print(\"first line\")\nprint('@@@@@@@@@@@@@@')\n";
    Reply reply;
    reply.thinking("Let me see");
    SUBCASE("in a here-document") {
        reply.bash("python3 <<'E'\n" + source + "E", "\x1b[31mred\x1b[0m\n");
    }
    SUBCASE("in a file that is then run") {
        reply.create_file("/tmp/a.py", source).bash("python /tmp/a.py", "\x1b[31mred\x1b[0m\n");
    }
    api.then(pauses_at(reply.text(R"(So \(\boxed{\frac{\pi}{2}}\).)"), "@@@@@@@"));
    Screen screen(launch({"a question"}));
    screen.see("  │ print(\"first line\")\n");
    CHECK(screen.text() != Has("Running"));
    *go_on = true;
    CHECK(screen.finish() == 0);
    CHECK(occurrences(screen.text(), "  │ print(\"first line\")") == 1);
    CHECK(screen.text() == Has("◀ Output\n  │ red\n\nSo π/2.\n\nAnswer: π/2\n"));
    CHECK(screen.err == Has("\x1b[2mLet me"));
}

TEST_CASE_FIXTURE(TerminalScene, "code that comes whole is shown when it runs") {
    const json::object call{{"type", "server_tool_use"},
                            {"id", "srvtoolu_a"},
                            {"name", "bash_code_execution"},
                            {"input", json::object{{"command", "uname"}}}};
    api.then(Reply().whole(call).bash_result("srvtoolu_a", "Linux\n").text("Done."));
    Screen screen(launch({"a question"}));
    CHECK(screen.finish() == 0);
    CHECK(screen.text().starts_with("▶ Running bash\n  │ uname\n◀ Output\n  │ Linux\n\nDone.\n"));
}

TEST_CASE_FIXTURE(TerminalScene, "nothing that a model or its code says controls the terminal") {
    const std::string hostile = "a\x1b]0;title\x07 \u009b2J \u202eb\u202c\r\x1b";
    api.then(Reply()
                 .thinking(hostile)
                 .text(hostile)
                 .text("[2J $\\text{" + hostile + "}$")
                 .bash("echo " + hostile, hostile, {"file_a"})
                 .text("\\boxed{\x1b[2J}"));
    api.add_file("file_a", hostile + ".csv", "1\n");
    Screen screen(launch({"a question"}, {"NO_COLOR=1"}));
    CHECK(screen.finish() == 0);
    for (const auto* sequence :
         {"\x1b]0", "\x07", "\u009b", "\u202e\u202c", "\xE2\x80\xAE", "\x1b[2J", "\x1b[0m"}) {
        CHECK(screen.err != Has(sequence));
    }
    CHECK(screen.text() == Has("↓ Saved a]0;title"));
}

TEST_CASE_FIXTURE(TerminalScene, "a plot is inline where the terminal can show it, and a link") {
    const auto output_in = [&](const std::vector<std::string>& environment) {
        api.then(plotting_reply()).add_file("file_plot", "roots.png", png_bytes());
        Screen screen(launch({"a question", "--out", "my out"}, environment));
        CHECK(screen.finish() == 0);
        CHECK(screen.err == Has("\x1b]8;;file://"));
        CHECK(screen.err == Has("/my%20out/images/"));
        return screen.err;
    };
    const std::string data = base::to_base64(png_bytes());
    CHECK(output_in({"TERM=xterm-kitty"}) == Has("m=0;" + data + "\x1b\\"));
    CHECK(output_in({"TERM_PROGRAM=iTerm.app"}) == Has("size=1000;width=90:" + data + "\a"));
    CHECK(output_in({"TERM=xterm-kitty", "TMUX=/tmp/a,1,0"}) != Has(data));
}

TEST_CASE_FIXTURE(TerminalScene, "--verbose cuts into neither a line nor a tick") {
    api.then(pauses_at(Reply().bash("ls", "", {"file_a"}).text("One whole ").text("line of text."),
                       "line of"));
    api.add_file("file_a", "a.csv", "1\n");
    Screen screen(launch({"a question", "--verbose"}));
    screen.see("Still working");
    *go_on = true;
    CHECK(screen.finish() == 0);
    const std::string text = screen.text();
    CHECK(text == Has("/v1/messages"));
    CHECK(text == Has("\nOne whole"));
    // A tick may end the line, to let the trace be seen while the stream is silent.
    CHECK((text == Has("\nOne whole line of text.\n") ||
           (text == Has("\nOne whole\n") && text == Has("\nline of text.\n"))));
    CHECK(text != Has("⏳"));
    CHECK(text != Has(options.api_key));
}

TEST_CASE_FIXTURE(TerminalScene, "check and batch are readable at a terminal") {
    Screen check(launch({"check", "solve x^2 = 4", "--answer", "-2, 2"}));
    CHECK(check.finish() == 0);
    CHECK(check.text() == Has("x²"));

    api.then(Reply().text(R"(\boxed{\frac{\sqrt{3}}{2}})"));
    Screen batch(launch({"batch", folder.write("sheet.txt", "sin 60\n").string()}));
    CHECK(batch.finish() == 0);
    CHECK(batch.text() == Has(" 1: √3/2\n"));
    CHECK(batch.text() != Has("░"));
}

} // namespace mathsolver::test

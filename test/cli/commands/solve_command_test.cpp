#include "support/program.hpp"

#include <csignal>

namespace mathsolver::test {

TEST_CASE_FIXTURE(Scene, "results go to standard output, and progress to standard error") {
    api.then(plotting_reply()).add_file("file_plot", "roots.png", png_bytes());
    Program program(mathsolver_in(*this, {"solve x^2 = 2x"}));
    CHECK(program.finish() == 0);
    CHECK(program.out == Has("Answer: 0, 2\n"));
    CHECK(program.out == Has("Figure: math_solver_output/images/"));
    CHECK(program.out == Has("Report: math_solver_output/reports/"));
    CHECK(program.err == Has("I will solve it and plot it."));
    CHECK(program.err == Has("│ from sympy import *"));
    CHECK(program.out + program.err != Has("\x1b"));
}

TEST_CASE_FIXTURE(Scene, "each outcome has its exit status, and one line of JSON") {
    int status = 0;
    std::string word;
    SUBCASE("solved") {
        word = "solved";
    }
    SUBCASE("incomplete") {
        api.then(Reply().text("So").stop("max_tokens"));
        std::tie(status, word) = std::pair(1, "incomplete");
    }
    SUBCASE("declined") {
        api.then(Reply().stop("refusal"));
        std::tie(status, word) = std::pair(3, "declined");
    }
    SUBCASE("failed") {
        options.api_key = "a-wrong-but-secret-key";
        std::tie(status, word) = std::pair(1, "failed");
    }
    SUBCASE("refuted") {
        options.check = true;
        api.otherwise(streams(Reply().text(R"(\boxed{2})")));
        std::tie(status, word) = std::pair(1, "solved");
    }
    Program program(mathsolver_in(*this, {"solve x^2 = 2x", "--json"}));
    CHECK(program.finish() == status);
    const auto lines = program.json_lines();
    REQUIRE(lines.size() == 1);
    CHECK(base::string_field(lines[0], "status") == word);
    CHECK(lines[0].at("error").is_null() == (word == "solved"));
    CHECK((program.err == Has("refuted")) == options.check);
    CHECK(program.out + program.err != Has(options.api_key));
}

TEST_CASE_FIXTURE(Scene, "a terminal ticks in place, and Ctrl-C keeps what was received") {
    api.then(streams_then_stalls(
        Reply().text("Half \x1b]0;title\x07way").bash_call("srvtoolu_a", "ls").opening()));
    Launch launch = mathsolver_in(*this, {"a question", "--out", "out"});
    launch.terminal = true;
    launch.environment.emplace_back("NO_COLOR=1");
    Program program(launch);
    REQUIRE(
        program.wait_for("s) running code\r\r\x1b[C\x1b[J\r\x1b[K⏳ Still working… (elapsed: "));
    program.signal(SIGINT);

    CHECK(program.finish() == 130);
    CHECK(program.err != Has("\x1b]0;"));
    CHECK(program.err != Has("\x1b[0m"));
    CHECK(occurrences(program.err, "Half") == 1);
    CHECK(read_file(files_below(options.out / "reports").at(0)) == Has("Half ]0;titleway"));
}

TEST_CASE_FIXTURE(Scene, "a pipe gets a plain line, every ten seconds") {
    api.then(streams_then_stalls(Reply().text("Wait").opening()));
    Program program(mathsolver_in(*this, {"a question"}));
    REQUIRE(program.wait_for("waiting for the model\n"));
    program.signal(SIGTERM);
    CHECK(program.finish() == 130);
    CHECK(program.err == Has("Wait\n⏳ Still working… (elapsed: 1"));
    CHECK(program.err != Has("(elapsed: 1s)"));
    CHECK(occurrences(program.err, "Still working") == 1);
}

TEST_CASE_FIXTURE(Scene, "HTTPS_PROXY and NO_PROXY are read from the environment") {
    const Server proxy([](const auto&, Peer& peer) { peer.respond(403, ""); }, Certificate::none);
    Launch launch = mathsolver_in(*this, {"a question"});
    launch.environment.push_back("HTTPS_PROXY=" + proxy.url());
    CHECK(Program(launch).finish() == 1);
    launch.environment.emplace_back("NO_PROXY=localhost");
    CHECK(Program(launch).finish() == 0);
    CHECK(proxy.requests().size() == 1);
}

TEST_CASE_FIXTURE(Scene, "the system's roots do not vouch for our test server") {
    options.ca_file.clear();
    Program program(mathsolver_in(*this, {"a question"}));
    CHECK(program.finish() == 1);
    CHECK(program.err == Has("is not trusted"));
    CHECK(occurrences(program.err, "\n") == 1);
    CHECK(api.server().connections() == 1);
}

} // namespace mathsolver::test

#include "support/harness.hpp"

#include <boost/json/parse.hpp>

#include <regex>

namespace mathsolver::test {

TEST_CASE_FIXTURE(Scene, "a question becomes an answer, a figure, a report and a record") {
    api.then(plotting_reply()).add_file("file_plot", "roots.png", png_bytes());
    const Solution solution = solve();

    REQUIRE(solution.status == Status::solved);
    CHECK(solution.answer == "0, 2");
    REQUIRE(solution.runs.size() == 1);
    CHECK(solution.runs[0].code == "from sympy import *\nprint(solve('x**2 - 2*x'))\n");
    CHECK(solution.runs[0].output == "[0, 2]\nroots.png\n");
    REQUIRE(solution.files.size() == 1);
    CHECK(read_file(solution.files[0].path) == png_bytes());
    CHECK(solution.usage.input_tokens == 1000);
    CHECK(solution.usage.cache_read_input_tokens == 50);
    CHECK(solution.cost_usd.value_or(0) == doctest::Approx(0.002 + 0.002 + 0.000005).scale(0));
    CHECK(solution.first_token_seconds.has_value());

    CHECK(std::regex_match(solution.report.lexically_relative(options.out).string(),
                           std::regex(R"(reports/\d{8}_\d{6}_solve_x2_2x\.md)")));
    CHECK(read_file(solution.report) ==
          Has("](../images/" + solution.files[0].path.filename().string() + ")"));
    CHECK(files_below(options.out).size() == 3);

    const auto record = json::parse(read_file(solution.record));
    CHECK(record.at("messages").at(1).at("content") == plotting_reply().content());
    const auto from_record = [&](const json::value& path) {
        return (solution.record.parent_path() / path.as_string().c_str()).lexically_normal();
    };
    CHECK(record.at("report").as_string().starts_with("../"));
    CHECK(from_record(record.at("report")) == solution.report);
    CHECK(from_record(record.at("record")) == solution.record);
    CHECK(from_record(record.at("files").at(0).at("path")) == solution.files[0].path);
}

TEST_CASE_FIXTURE(Scene, "events arrive in the order of the work") {
    api.then(plotting_reply()).add_file("file_plot", "roots.png", png_bytes());
    solve();

    std::vector<std::size_t> kinds;
    for (const Event& one : events) {
        const bool timed =
            std::holds_alternative<Heartbeat>(one) || std::holds_alternative<FileFinished>(one);
        if (!timed && (kinds.empty() || kinds.back() != one.index())) {
            kinds.push_back(one.index());
        }
    }
    CHECK(kinds == std::vector{Event(RequestStarted()).index(), Event(ThinkingDelta()).index(),
                               Event(TextDelta()).index(), Event(CodeDelta()).index(),
                               Event(RunStarted()).index(), Event(RunFinished()).index(),
                               Event(TextDelta()).index()});
    CHECK(seen<FileFinished>().size() == 1);
}

TEST_CASE_FIXTURE(Scene, "heartbeats tick through a silent stream, and say what is awaited") {
    std::atomic<int> ticks = 0;
    options.heartbeat = Seconds(0.02);
    observer = [&](const Event& one) {
        const auto* beat = std::get_if<Heartbeat>(&one);
        ticks += static_cast<int>(beat != nullptr && beat->waiting_for == "running code");
    };
    api.then([&](const auto&, Peer& peer) {
        const Reply reply = Reply().text("Running.").bash_call("srvtoolu_a", "sleep 1");
        peer.begin_stream();
        peer.send_chunk(reply.opening());
        peer.wait_until([&] { return ticks >= 3; });
        peer.send_chunk(reply.ending());
        peer.end_stream();
    });
    CHECK(solve().status == Status::solved);
    CHECK(ticks >= 3);
}

TEST_CASE_FIXTURE(Scene, "the deadline ends a stream that is alive but endless") {
    options.deadline = Seconds(2);
    api.then([](const auto&, Peer& peer) {
        peer.begin_stream();
        peer.send_chunk(Reply().text("So far so good").opening());
        peer.wait_until([&] {
            peer.send_chunk(event(R"({"type": "ping"})"));
            return false;
        });
    });
    const Solution solution = solve();
    CHECK(failure().kind() == ErrorKind::deadline);
    CHECK(solution.status == Status::incomplete);
    CHECK(read_file(solution.report) == Has("So far so good"));
}

TEST_CASE_FIXTURE(Scene, "cancelling keeps what was received, and leaves no partial file") {
    api.then(streams_then_stalls(plotting_reply().opening()));
    api.add_file("file_plot", "roots.png", png_bytes());
    api.on_file("file_plot/content", [](const auto&, Peer& peer) {
        peer.send("HTTP/1.1 200 OK\r\ncontent-length: 9000000\r\n\r\n" + png_bytes(600'000));
        peer.stall();
    });
    options.heartbeat = Seconds(0.02);
    observer = [&](const Event&) {
        const bool downloading = files_open_below(options.out) == 1 && !seen<RunFinished>().empty();
        if (downloading && !seen<TextDelta>().empty() &&
            seen<TextDelta>().back().text.ends_with(".")) {
            loop.cancel();
        }
    };
    const Solution solution = solve();

    CHECK(failure().kind() == ErrorKind::cancelled);
    CHECK(solution.status == Status::incomplete);
    CHECK_FALSE(solution.answer.has_value());
    CHECK(read_file(solution.report) == Has("I will solve it and plot it."));
    CHECK(read_file(solution.report) == Has("could not be saved"));
    CHECK(files_below(options.out) == std::vector{solution.record, solution.report});
    CHECK(files_open_below(options.out) == 0);
}

TEST_CASE("cancelling at any event ends the solve as cancelled, with nothing left running") {
    for (std::size_t stop_at = 1; stop_at <= 20; ++stop_at) {
        CAPTURE(stop_at);
        Scene scene;
        scene.api.then(streams_then_stalls(plotting_reply().opening()));
        scene.api.add_file("file_plot", "roots.png", png_bytes());
        scene.observer = [&](const Event&) {
            if (scene.events.size() == stop_at) {
                scene.loop.cancel();
            }
        };
        scene.solve();
        CHECK(scene.failure().kind() == ErrorKind::cancelled);
        for (const auto& file : files_below(scene.options.out)) {
            CHECK(file.extension() != ".part");
        }
        CHECK(files_open_below(scene.options.out) == 0);
    }
}

TEST_CASE_FIXTURE(Scene, "an observer that throws fails the solve with an Error") {
    observer = [](const Event& one) {
        if (std::holds_alternative<TextDelta>(one)) {
            throw std::runtime_error("no more");
        }
    };
    CHECK(solve().status == Status::failed);
    CHECK(failure().what() == Has("no more"));
}

TEST_CASE("an unwritable output folder is found before any request") {
    for (const std::string blocked : {"out", "out/reports", "out/records", "out/images"}) {
        CAPTURE(blocked);
        Scene scene;
        fs::create_directories((scene.folder.path() / blocked).parent_path());
        const auto in_the_way = scene.folder.write(blocked, "a file, not a folder");
        scene.solve();
        CHECK(scene.failure().kind() == ErrorKind::output);
        CHECK(scene.failure().what() == Has(in_the_way.string()));
        CHECK(scene.api.server().connections() == 0);
    }
}

TEST_CASE_FIXTURE(Scene, "if the report cannot be written, the record and the answer survive") {
    api.then(Reply().text(R"(It is $\boxed{4}$.)"));
    observer = [&](const Event& one) {
        if (std::holds_alternative<RequestStarted>(one)) {
            fs::remove(options.out / "reports");
            std::ignore = folder.write("out/reports", "in the way");
        }
    };
    const Solution solution = solve();
    CHECK(failure().kind() == ErrorKind::output);
    CHECK(solution.answer == "4");
    CHECK(read_file(solution.record) == Has("It is"));
}

} // namespace mathsolver::test

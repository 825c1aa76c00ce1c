#include "support/program.hpp"

namespace mathsolver::test {
namespace {

/// A reply that offers a good plot after the file `file_a`, whose fate each test decides.
struct TwoFiles : Scene {
    TwoFiles() {
        api.then(Reply().bash("plot", "", {"file_a", "file_good"}).text("Done."));
        api.add_file("file_good", "good.png", png_bytes());
    }

    File solve_and_get_first() {
        solution = solve();
        REQUIRE(solution.status == Status::solved);
        REQUIRE(solution.files.size() == 2);
        CHECK(read_file(solution.files[1].path) == png_bytes());
        return solution.files[0];
    }

    Solution solution;
};

} // namespace

TEST_CASE_FIXTURE(Scene, "all lookups and downloads are in flight together, during the stream") {
    const std::vector<std::string> ids{"f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8"};
    // Nothing is answered until everything has been asked for.
    const auto all_asked = [&] { return api.server().requests().size() >= 1 + (2 * ids.size()); };
    for (const auto& id : ids) {
        api.on_file(id, [&](const auto&, Peer& peer) {
            peer.wait_until(all_asked);
            peer.respond(200, R"({"filename": "same.png"})");
        });
        api.on_file(id + "/content", [&, id](const auto&, Peer& peer) {
            peer.wait_until(all_asked);
            peer.respond(200, id);
        });
    }
    api.then([&](const auto&, Peer& peer) {
        const Reply reply = Reply().bash("plot", "", ids);
        peer.begin_stream();
        peer.send_chunk(reply.opening());
        peer.wait_until(all_asked);
        peer.send_chunk(reply.ending());
        peer.end_stream();
    });
    const Solution solution = solve();
    CHECK(seen<Retrying>().empty());
    REQUIRE(solution.files.size() == ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        CHECK(read_file(solution.files[i].path) == ids[i]);
    }
}

TEST_CASE_FIXTURE(TwoFiles, "a 404 is tried twice more") {
    api.add_file("file_a", "late.png", png_bytes(600'000));
    api.on_file("file_a/content", fails(404, "not_found_error"));
    api.on_file("file_a/content", fails(404, "not_found_error"));
    CHECK(read_file(solve_and_get_first().path) == png_bytes(600'000));
}

TEST_CASE_FIXTURE(TwoFiles, "a missing file is named in the report, and costs nothing else") {
    api.on_file("file_a",
                [](const auto&, Peer& peer) { peer.respond(200, R"({"filename": "gone.png"})"); });
    const File file = solve_and_get_first();
    CHECK(file.path.empty());
    CHECK(api.count("file_a/content") == 3);
    CHECK(read_file(solution.report) == Has("gone.png **could not be saved.**"));
}

TEST_CASE_FIXTURE(TwoFiles, "a short download is fetched again") {
    api.add_file("file_a", "a.png", png_bytes(600'000));
    std::string length;
    SUBCASE("by its Content-Length") {
        length = "content-length: 600000\r\n";
    }
    SUBCASE("by its metadata") {}
    api.on_file("file_a/content", [&](const auto&, Peer& peer) {
        peer.send("HTTP/1.1 200 OK\r\n" + length + "\r\n" + png_bytes(400'000));
        peer.close();
    });
    CHECK(read_file(solve_and_get_first().path) == png_bytes(600'000));
    CHECK(files_below(options.out).size() == 4);
}

TEST_CASE_FIXTURE(TwoFiles, "a size that the metadata gets wrong is not fatal") {
    api.add_file("file_a", "a.png", png_bytes());
    api.on_file("file_a", [](const auto&, Peer& peer) {
        peer.respond(200, R"({"filename": "a.png", "size_bytes": 5000})");
    });
    CHECK(read_file(solve_and_get_first().path) == png_bytes());
}

TEST_CASE_FIXTURE(TwoFiles, "a download that stalls costs only itself") {
    SUBCASE("at the timeout") {
        options.timeout = Seconds(2);
    }
    SUBCASE("at the deadline") {
        options.deadline = Seconds(3);
    }
    options.retries = 0;
    api.add_file("file_a", "slow.png", png_bytes());
    api.on_file("file_a/content", stalls());
    CHECK(solve_and_get_first().error.has_value());
    CHECK(read_file(solution.report) == Has("slow.png **could not be saved.**"));
}

TEST_CASE_FIXTURE(TwoFiles, "a plot whose metadata fails is kept, and known by its bytes") {
    api.add_file("file_a", "a.png", png_bytes());
    api.on_file("file_a", fails(403, "permission_error"));
    const File file = solve_and_get_first();
    CHECK(file.path.parent_path() == options.out / "images");
    CHECK(file.path.extension() == ".png");
}

TEST_CASE_FIXTURE(TwoFiles, "a full disk costs the large file, and not the report") {
    api.add_file("file_a", "large.png", png_bytes(600'000));
    Launch launch = mathsolver_in(*this, {"plot", "--out", "out"});
    launch.file_size_limit = 100'000;
    Program program(launch);
    CHECK(program.finish() == 0);
    CHECK(program.err == Has("large.png could not be saved"));
    CHECK(files_below(options.out / "images").size() == 1);
    CHECK(read_file(files_below(options.out / "reports").at(0)) == Has("Free some space"));
    CHECK(files_below(options.out).size() == 3);
}

TEST_CASE_FIXTURE(Scene, "names and ids from the server lead nowhere else") {
    const std::vector<std::string> names{"../../escape.png",
                                         (folder.path() / "absolute.png").string(),
                                         "..",
                                         "a\\..\\b.png",
                                         std::string("nul\0.png", 8),
                                         ".bashrc",
                                         std::string(500, 'x') + ".png",
                                         "-rf",
                                         "a\nb](x).png"};
    std::vector<std::string> ids{"../messages?x=\r\n"};
    for (const auto& name : names) {
        api.add_file(ids.emplace_back("f" + std::to_string(ids.size())), name, "content");
    }
    api.then(Reply().bash("plot", "", ids));
    solve();

    CHECK(api.count("/v1/files/..%2Fmessages%3Fx%3D%0D%0A/content") > 0);
    const auto files = files_below(folder.path());
    CHECK(files.size() == names.size() + 2);
    for (const auto& file : files) {
        CHECK(file.parent_path().parent_path() == options.out);
        CHECK(file.filename().string().starts_with("20"));
    }
}

} // namespace mathsolver::test

#include "base/text.hpp"
#include "engine/picture_size.hpp"
#include "support/sandboxes.hpp"

namespace mathsolver::test {
namespace {

using namespace std::string_literals;

const std::string small_png = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\0\0\0\x80"s;

fs::path file_of_size(const TempFolder& folder, const std::string& name, std::string_view start,
                      std::uintmax_t size) {
    auto path = folder.write(name, start);
    fs::resize_file(path, size);
    return path;
}

} // namespace

TEST_CASE("a picture's size is read from its header") {
    CHECK(engine::longer_side(small_png) == 256);
    CHECK(engine::longer_side("GIF89a\x10\0\x41\x1f"s) == 8001);
    CHECK(engine::longer_side(
              "\xFF\xD8\xFF\xE1\0\4ab\xFF\xC4\0\2\xFF\xFF\xC2\0\x11\x08\x0B\xD0\x0F\xC0"s) == 4032);
    CHECK(engine::longer_side("RIFF....WEBPVP8X........\x0F\0\0\xFF\1\0"s) == 512);
    CHECK(engine::longer_side("RIFF....WEBPVP8L..../\x0F\xC0\x7F\0"s) == 512);
    CHECK(engine::longer_side("RIFF....WEBPVP8 ..........\x10\0\0\2"s) == 512);
    CHECK(engine::longer_side("\xFF\xD8\xFF") == 0);
    CHECK(engine::picture_type("RIFF....WAVE").empty());
}

TEST_CASE_FIXTURE(Scene, "a data file is uploaded for the hosted sandbox, and deleted afterwards") {
    std::string content = "t,y\r\n";
    while (content.size() < 700'000) {
        content += png_bytes(999);
    }
    options.attachments = {folder.write("run \"2\": é.csv", content)};
    std::pair<std::string, std::string> held;
    api.then([&](const HttpRequest& request, Peer& peer) {
        held = api.files().at("upload_1");
        streams(Reply().text("Fitted."))(request, peer);
    });
    const Solution solution = solve("fit this");

    CHECK(held.first == "run _2__ é.csv");
    CHECK((held.second == content));
    CHECK(api.server().requests().at(0).body ==
          Has("name=\"expires_in_seconds\"\r\n\r\n86400\r\n"));
    const auto blocks = api.bodies().at(0).at("messages").at(0).at("content");
    CHECK(base::string_field(blocks.at(0), "text") == Has("$INPUT_DIR/run _2__ é.csv"));
    CHECK(blocks.at(1) == json::object{{"type", "container_upload"}, {"file_id", "upload_1"}});
    CHECK(solution.problem == "fit this");
    CHECK(solution.attachments == std::vector{held.first});
    CHECK(api.files().empty());
}

TEST_CASE_FIXTURE(Scene, "an upload is deleted however the solve ends") {
    options.attachments = {folder.write("data.csv", "1,2\n")};
    SUBCASE("an error") {
        api.then(fails(400, "invalid_request_error"));
    }
    SUBCASE("an interruption") {
        api.then(streams_then_stalls(Reply().text("Well").opening()));
        observer = [this](const Event& event) {
            if (std::holds_alternative<TextDelta>(event)) {
                loop.cancel();
            }
        };
    }
    SUBCASE("an error after an upload that was retried") {
        api.on_file("", fails(529, "overloaded_error", "retry-after-ms: 1\r\n"));
        api.then(fails(403, "permission_error"));
    }
    solve();
    CHECK(thrown);
    CHECK(api.count("/v1/files/upload_1") == 1);
    CHECK(api.files().empty());
}

TEST_CASE_FIXTURE(Scene, "trouble with the Files API is told") {
    options.attachments = {folder.write("data.csv", "1,2\n")};
    SUBCASE("there is none") {
        api.on_file("", [](const HttpRequest&, Peer& peer) { peer.respond(200, "<html>"); });
        solve();
        CHECK(failure().what() == Has("data.csv could not be uploaded"));
        CHECK(failure().what() == Has("--sandbox local"));
        CHECK(api.bodies().empty());
    }
    SUBCASE("the upload cannot be deleted") {
        api.on_file("upload_1", fails(403, "permission_error"));
        CHECK(solve().status == Status::solved);
        CHECK(seen<Notice>().at(0).text == Has("expires there within a day"));
    }
}

TEST_CASE_FIXTURE(Scene, "generated files are deleted only on request, and only those on disk") {
    api.add_file("saved", "a.png", png_bytes());
    api.add_file("lost", "b.png", png_bytes());
    api.on_file("lost/content", fails(403, "permission_error"));
    api.then(Reply().bash("python plot.py", "", {"saved", "lost"}).text("Done."));
    SUBCASE("asked") {
        options.delete_remote_files = true;
    }
    SUBCASE("not asked") {}
    const Solution solution = solve();
    CHECK(read_file(solution.files.at(0).path) == png_bytes());
    CHECK(api.files().contains("saved") != options.delete_remote_files);
    CHECK(api.files().contains("lost"));
}

TEST_CASE_FIXTURE(Scene, "a data file is in our sandbox before the first code runs") {
    const SandboxStore store;
    options.sandbox = "local";
    options.attachments = {folder.write("it's $(data).csv", "1,2\n3,4\n")};
    api.then(calls({shell("cd $INPUT_DIR; ls -A; cat *")}));
    CHECK(solve().runs.at(0).output == "it's $(data).csv\n1,2\n3,4\n");
    CHECK(api.count("/v1/files") == 0);
}

TEST_CASE_FIXTURE(Scene, "a photo or a PDF goes to the model, whose transcription is checked") {
    options.check = true;
    options.attachments = {folder.write("photo.txt", small_png), folder.write("sheet", "%PDF-1.7")};
    api.then(Reply().text("> Solve\n> $x^2 = 2x$.\n\nFactor it: $\\boxed{0, 2}$"));
    const Solution solution = solve("do this one");

    const auto body = api.bodies().at(0);
    const auto& blocks = body.at("messages").at(0).at("content");
    CHECK(blocks.at(0).at("type") == "image");
    CHECK(blocks.at(0).at("source").at("media_type") == "image/png");
    CHECK(base::from_base64(base::string_field(blocks.at(0).at("source"), "data")) == small_png);
    CHECK(blocks.at(1).at("type") == "document");
    CHECK(blocks.at(2).at("text") == "do this one");
    CHECK(base::string_field(body, "system") == Has("Transcribe"));
    CHECK(solution.transcription == "Solve\n$x^2 = 2x$.");
    CHECK(solution.text == "Factor it: $\\boxed{0, 2}$");
    CHECK(solution.check.verdict == Verdict::verified);
    CHECK(solution.check.detail == Has("as the model wrote it out"));
    CHECK(read_file(solution.report) == Has("$x^2 = 2x$"));
}

TEST_CASE_FIXTURE(Scene, "a quote is no transcription if there was nothing to transcribe") {
    api.then(Reply().text("> Euclid said so.\n\nDone."));
    const Solution solution = solve();
    CHECK(solution.transcription.empty());
    CHECK(solution.text.starts_with("> Euclid"));
}

TEST_CASE_FIXTURE(Scene, "an attachment that cannot be used is refused before any request") {
    const auto data = folder.write("data.csv", "1\n");
    const auto refusal = [&](const std::vector<fs::path>& files) {
        options.attachments = files;
        const Error error = error_from([&] {
            Solver solver(loop.io.get_executor(), options);
            loop.get(solver.solve("q"));
        });
        CHECK(error.kind() == ErrorKind::invalid_input);
        return std::string(error.what());
    };
    CHECK(refusal({folder.path() / "absent.csv"}) == Has("absent.csv: No such file"));
    CHECK(refusal({folder.path()}) == Has("a folder"));
    CHECK(refusal({"/dev/zero"}) == Has("a device"));
    CHECK(refusal({folder.write("empty.csv", "")}) == Has("empty"));
    CHECK(refusal({file_of_size(folder, "big.csv", "1", 500'000'001)}) == Has("limit is 500 MB"));
    CHECK(refusal({file_of_size(folder, "big.png", small_png, 7'600'000)}) ==
          Has("limit is 7.5 MB"));
    CHECK(refusal({folder.write("wide.gif", "GIF89a\x10\0\x41\x1f"s)}) == Has("8001 pixels"));
    CHECK(refusal({folder.write("phone.jpg", "\0\0\0\x18"s + "ftypheic....")}) ==
          Has("Save it as JPEG"));
    const auto pdf = file_of_size(folder, "book.pdf", "%PDF-", 11'000'000);
    CHECK(refusal({pdf, pdf}) == Has("20 MB together"));
    CHECK(refusal({data, data}) == Has("has that name"));
    options.sandbox = "none";
    CHECK(refusal({data}) == Has("no sandbox"));
    options.engine = EngineKind::formula;
    CHECK(refusal({data}) == Has("ANTHROPIC_API_KEY"));
    CHECK(api.server().connections() == 0);
}

} // namespace mathsolver::test

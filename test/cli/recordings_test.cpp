// The built program against real API traffic, which is not ours to ship.

#include "support/program.hpp"

#include <boost/json/parse.hpp>

namespace mathsolver::test {
namespace {

fs::path recorded(const std::string& name) {
    return outside_data() / "recorded" / name;
}

/// Offers every file that the recording names.
void offer_files(FakeApi& api, const std::string& stream) {
    for (auto at = stream.find("\"file_0"); at != std::string::npos;
         at = stream.find("\"file_0", at + 1)) {
        const auto id = stream.substr(at + 1, stream.find('"', at + 1) - at - 1);
        api.add_file(id, id + ".txt", "content of " + id);
    }
}

json::value replay(Scene& scene, const std::string& name, unsigned seed) {
    const std::string stream = read_file(recorded(name + ".sse"));
    offer_files(scene.api, stream);
    scene.api.then(streams(stream, seed));
    Program program(mathsolver_in(scene, {"a question", "--json"}));
    CHECK(program.finish() == (name == "tool-input-cut-off" ? 1 : 0));
    return program.json_lines().at(0);
}

std::string stored(const Scene& scene, const json::value& path) {
    return read_file(scene.folder.path() / path.as_string().c_str());
}

} // namespace

TEST_SUITE("recordings" * doctest::skip(outside_data().empty())) {

    TEST_CASE("each recording is stored as the official SDK builds it") {
        unsigned count = 0;
        for (const auto& file : files_below(recorded(""))) {
            if (file.extension() != ".sse") {
                continue;
            }
            const std::string name = file.stem();
            CAPTURE(name);
            Scene scene;
            const auto result = replay(scene, name, ++count);
            auto content =
                json::parse(stored(scene, result.at("record"))).at("messages").at(1).at("content");
            auto expected = json::parse(read_file(recorded(name + ".expected.json"))).at("content");
            if (name == "tool-input-cut-off") {
                // The SDK salvages part of the input. We mark the call instead.
                CHECK(content.at(1).as_object().erase("incomplete_input") == 1);
                expected.at(1).at("input").emplace_object();
            }
            CHECK(content == expected);
            CHECK(stored(scene, result.at("report")) == Has("## Problem"));
        }
        CHECK(count >= 17);
    }

    TEST_CASE_FIXTURE(Scene, "exec-file-outputs yields both its files and its Python") {
        const auto result = replay(*this, "exec-file-outputs", 99);
        REQUIRE(result.at("files").as_array().size() == 2);
        for (const auto& file : result.at("files").as_array()) {
            CHECK(stored(*this, file.at("path")).starts_with("content of file_0"));
        }
        const auto expected = json::parse(read_file(recorded("exec-file-outputs.expected.json")));
        const auto& script = expected.at("content").at(1).at("input").at("file_text");
        const auto& run = result.at("runs").at(0);
        CHECK(run.at("language") == "python");
        CHECK(run.at("code") == script);
        CHECK(run.at("output") == expected.at("content").at(5).at("content").at("stdout"));
        CHECK(stored(*this, result.at("report")) ==
              Has("```python\n" + std::string(script.as_string())));
    }

    TEST_CASE("each recorded error is explained, with its request id") {
        for (const auto& [name, kind] :
             std::map<std::string, std::string>{{"error-401", "authentication"},
                                                {"error-400-too-long", "invalid_request"},
                                                {"error-429", "rate_limit"}}) {
            const auto response = json::parse(read_file(recorded(name + ".http.json")));
            Scene scene;
            scene.options.retries = 0;
            scene.api.then([&](const auto&, Peer& peer) {
                peer.send("HTTP/1.1 " + base::write_json(response.at("status")) + " X\r\n\r\n" +
                          base::write_json(response.at("body")));
                peer.close();
            });
            scene.solve();
            CHECK(to_string(scene.failure().kind()) == kind);
            CHECK(scene.failure().request_id() ==
                  base::string_field(response.at("body"), "request_id"));
        }
    }
}

} // namespace mathsolver::test

// What format 1 stored, met by the built program. The notes of sandboxes are in sandbox/remote.

#include "base/text.hpp"
#include "support/batch_scene.hpp"

#include <boost/json/parse.hpp>

#include <fstream>

namespace mathsolver::test {
namespace {

/// A folder `out` that holds all of fixtures/format-1.
struct Released : BatchScene {
    Released() {
        const fs::path fixtures = MATHSOLVER_SOURCE "/fixtures/format-1";
        fs::copy(fixtures / "batch", folder.path(), fs::copy_options::recursive);
        fs::copy(fixtures / "record.json", options.out / "records");
        fs::create_directory(options.out / "conversations");
        fs::copy(fixtures / "conversation.json", options.out / "conversations");
    }

    int user_runs(std::vector<std::string> words) {
        words.insert(words.end(), {"--out", "out"});
        Program program(mathsolver_in(*this, words));
        const int status = program.finish();
        out = program.out;
        err = program.err;
        return status;
    }

    [[nodiscard]] std::map<fs::path, std::string> contents() const {
        std::map<fs::path, std::string> files;
        for (const auto& file : files_below(options.out)) {
            files[file] = read_file(file);
        }
        std::erase_if(files, [](const auto& file) { return file.second.empty(); }); // Locks.
        return files;
    }

    /// With `text` as the file, the command must refuse, and send and change nothing.
    void check_refused(const std::string& name, const std::string& text,
                       const std::vector<std::string>& words) {
        CAPTURE(name);
        CAPTURE(text);
        std::ofstream(options.out / name) << text;
        const auto before = contents();
        CHECK(user_runs(words) == 2);
        CHECK(err == Has("was written by a later version of mathsolver. Use that version"));
        CHECK((contents() == before));
        CHECK(api.server().requests().empty());
    }

    /// Whether the later format looks much like ours, or not at all.
    void check_later_is_refused(const std::string& name, const std::vector<std::string>& words) {
        std::string familiar = read_file(options.out / name);
        base::replace_all(familiar, "\"format\":1", "\"format\":2");
        base::replace_all(familiar, "\"format\": 1", "\"format\": 2");
        check_refused(name, familiar, words);
        check_refused(name, "{\"format\": 10, \"all\": \"new\"}\n", words);
    }

    std::string out;
    std::string err;
};

} // namespace

TEST_CASE_FIXTURE(Released, "a record of format 1 is rendered in either form") {
    for (const std::string format : {"md", "html"}) {
        CHECK(user_runs({"report", "out/records/record.json", "--format", format}) == 0);
        const std::string report = read_file(options.out / ("reports/record." + format));
        CHECK(report == Has("Both roots satisfy the equation."));
        CHECK(report == Has("claude-sonnet-5-6"));
    }
}

TEST_CASE_FIXTURE(Released, "a conversation of format 1 is recalled, and goes on in its file") {
    const auto file = options.out / "conversations/conversation.json";
    const json::array earlier = json::parse(read_file(file)).at("thread").at("messages").as_array();
    api.then(boxed("y = 3e^x"));
    CHECK(user_runs({"--continue", "and with 3?", "--json"}) == 0);
    CHECK(err == Has("now with y(0) = 2"));

    const json::value request = api.bodies().at(0);
    CHECK(request.at("container") == "container_1");
    CHECK(request.at("messages").as_array().size() == earlier.size() + 1);
    CHECK(base::write_json(request) == Has("A textbook costs $5 or $10."));
    const std::string report(json::parse(out).at("report").as_string());
    CHECK(read_file(folder.path() / report) == Has("now with y(0) = 2"));
    CHECK(json::parse(read_file(file)).at("solutions").as_array().size() == 3);
}

TEST_CASE_FIXTURE(Released, "a half-finished batch of format 1 is finished, and rendered whole") {
    CHECK(user_runs({"batch", "sheet.jsonl", "--json"}) == 0);
    CHECK(newly_asked() == std::vector<std::string>{"echo 2", "echo 3"});
    CHECK(occurrences(out, "\"correct\":true") == 3);
    const std::string document = read_file(options.out / "batches/sheet/solutions.md");
    for (const std::string number : {"1", "2", "3"}) {
        CHECK(document == Has("\\boxed{" + number + "}"));
    }
}

TEST_CASE_FIXTURE(Released, "a file in a later format is refused, and nothing is changed") {
    const std::vector<std::string> resume{"batch", "sheet.jsonl"};
    SUBCASE("a record") {
        check_later_is_refused("records/record.json", {"report", "out/records/record.json"});
        check_later_is_refused("records/record.json", {"verify", "out/records/record.json"});
    }
    SUBCASE("a conversation") {
        check_later_is_refused("conversations/conversation.json", {"--continue", "and with 3?"});
        check_later_is_refused("conversations/conversation.json", {"--continue"});
    }
    SUBCASE("a batch's identity") {
        check_later_is_refused("batches/sheet/batch.json", resume);
    }
    SUBCASE("a batch's journal") {
        check_later_is_refused("batches/sheet/journal.jsonl", resume);
    }
    SUBCASE("what a batch has at the Batches service") {
        const auto* name = "batches/sheet/remote.jsonl";
        std::ofstream(options.out / name) << "{\"format\":1,\"id\":\"msgbatch_1\"}\n";
        check_later_is_refused(name, {"batch", "sheet.jsonl", "--batch-api"});
        check_later_is_refused(name, resume);
    }
}

} // namespace mathsolver::test

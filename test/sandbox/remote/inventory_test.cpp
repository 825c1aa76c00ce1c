// Remote sandboxes from the command line.

#include "base/text.hpp"
#include "support/stand_in.hpp"

namespace mathsolver::test {
namespace {

using namespace std::string_literals;

struct AtProvider {
    explicit AtProvider(const StandIn& stand_in) : provider(stand_in) {}

    int run(const std::vector<std::string>& words) {
        const Launch launch = store.use_in(keyless_mathsolver_in(folder, words));
        Program program(has_keys ? provider.reachable_from(launch) : launch);
        const int status = program.finish();
        out = program.out;
        err = program.err;
        return status;
    }

    /// On the sandbox `My_lab.1` at the provider.
    int named(const std::string& action, std::vector<std::string> words = {}) {
        words.insert(words.begin(),
                     {"sandbox", action, "--sandbox", provider.name, "--name", "My_lab.1"});
        return run(words);
    }

    const StandIn& provider;
    SandboxStore store;
    TempFolder folder;
    bool has_keys = true;
    std::string out;
    std::string err;
};

} // namespace

TEST_CASE("a named sandbox is found again and kept, until it expires or is deleted") {
    on_every_provider([](const StandIn& provider) {
        AtProvider user(provider);
        const std::string bytes("a\0\xff", 3);
        std::ignore = user.folder.write("data.bin", bytes);
        CHECK(user.named("download", {"/tmp/copy"}) == 2);
        CHECK(user.named("upload", {"data.bin"}) == 0);
        provider.control({{"advance", 1000}});
        fs::remove_all(user.store.notes()); // As on another machine.
        CHECK(user.named("exec", {"--", "cp $INPUT_DIR/data.bin /tmp/copy; exit 7"}) == 7);
        provider.control({{"advance", 1000}});
        CHECK(user.named("download", {"/tmp/copy", "-"}) == 0);
        CHECK(user.out == bytes);
        CHECK(provider.made() == 1);
        CHECK(user.run({"sandbox", "list"}) == 0);
        CHECK(user.out == Has("My_lab.1"));
        CHECK(user.out == Has("expires in 30 min"));

        provider.control({{"advance", 1810}});
        CHECK(user.named("exec", {"--", "ls /tmp/copy"}) != 0);
        CHECK(user.out == Has("No such file"));
        CHECK(provider.boxes().size() == 1);
        fs::remove_all(user.store.notes());
        CHECK(user.named("delete") == 0);
        CHECK(provider.boxes().empty());
        CHECK(user.named("delete") == 2);
        CHECK(user.store.has_no_notes());
    });
}

TEST_CASE("a name means one sandbox, with one network, at one provider") {
    const StandIn provider("e2b");
    AtProvider user(provider);
    CHECK(user.named("exec", {"--sandbox-network", "--", "true"}) == 0);
    CHECK(provider.boxes().at(0).at("blocked") == false);
    CHECK(user.named("exec", {"--", "true"}) == 1);
    CHECK(user.err == Has("was made with a network"));

    CHECK(user.run({"sandbox", "exec", "--name", "My_lab.1", "--", "true"}) == 0);
    CHECK(user.run({"sandbox", "delete", "My_lab.1"}) == 2);
    CHECK(user.err == Has("Both e2b and local"));
    CHECK(user.run({"sandbox", "delete", "--sandbox", "local", "My_lab.1"}) == 0);

    user.has_keys = false;
    CHECK(user.run({"sandbox", "list"}) == 0);
    CHECK(user.out == Has("may still exist"));
    CHECK(user.out == Has("Set E2B_API_KEY"));
    CHECK(user.run({"sandbox", "delete", "My_lab.1"}) == 2);

    user.has_keys = true;
    CHECK(user.run({"sandbox", "delete", "My_lab.1"}) == 0);
    CHECK(provider.boxes().empty());
    CHECK(user.store.has_no_notes());
}

TEST_CASE("a damaged note is passed over, and one whose time is up is cleared away") {
    const StandIn provider("daytona");
    AtProvider user(provider);
    CHECK(user.named("exec", {"--sandbox-ttl", "1", "--", "true"}) == 0);
    const fs::path file = fs::directory_iterator(user.store.notes())->path() / "note.json";
    const std::string note = read_file(file);
    std::string foreign = note;
    base::replace_all(foreign, "mathsolver-my", "production");
    for (const std::string& damaged : {""s, "[]"s, note.substr(0, 40), foreign}) {
        fs::rename(user.folder.write("note", damaged), file);
        CHECK(user.run({"sandbox", "list", "--json"}) == 0);
        CHECK(user.out == "");
    }
    fs::rename(user.folder.write("note", note), file);
    provider.control({{"advance", 61}});
    CHECK(eventually(
        [&] { return user.run({"sandbox", "list"}) == 0 && user.store.has_no_notes(); }));
}

TEST_CASE("a later version's note is told of, and neither replaced nor deleted") {
    const StandIn provider("e2b");
    AtProvider user(provider);
    CHECK(user.named("exec", {"--", "true"}) == 0);
    const fs::path file = fs::directory_iterator(user.store.notes())->path() / "note.json";
    std::string familiar = read_file(file);
    base::replace_all(familiar, R"("format":1)", R"("format":2)");
    for (const std::string& later : {familiar, R"({"format": 2})"s}) {
        fs::rename(user.folder.write("note", later), file);
        CHECK(user.run({"sandbox", "list"}) == 0);
        CHECK(user.out == Has("note.json was written by a later version"));
        CHECK(user.named("exec", {"--", "true"}) != 0);
        CHECK(user.err == Has("later version"));
        CHECK(user.run({"sandbox", "delete", "--sandbox", "e2b", "My_lab.1"}) == 2);
        CHECK(user.err == Has("later version"));
        CHECK(read_file(file) == later);
    }
    CHECK(provider.made() == 1);
    CHECK(provider.boxes().size() == 1);
}

TEST_CASE("doctor tries a provider from creation to deletion") {
    const StandIn provider("runloop");
    AtProvider user(provider);
    CHECK(user.run({"doctor", "--sandbox", "runloop"}) == 0);
    for (const std::string subject : {"sandbox", "processes", "packages", "files", "clean-up"}) {
        CHECK(user.out == Has("✓ Remote " + subject));
    }
    CHECK(provider.requests("upload") == 1);
    CHECK(provider.requests("download") == 1);
    CHECK(provider.boxes().empty());

    provider.fault("delete", 403);
    CHECK(user.run({"doctor", "--sandbox", "runloop", "--sandbox-image", "bare"}) == 1);
    CHECK(user.out == Has("✗ Remote packages: The image bare at runloop lacks sympy"));
    CHECK(user.out == Has("Try: mathsolver sandbox delete mathsolver-"));
    CHECK(provider.requests("create policy") == 1);
}

} // namespace mathsolver::test

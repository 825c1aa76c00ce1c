#include "sandbox/remote/ledger.hpp"

#include "support/sandboxes.hpp"

namespace mathsolver::test {

TEST_CASE("a note that cannot be written names the setting that moves the notes") {
    const SandboxStore store;
    sandbox::Note note;
    note.name = note.remote_name = "mathsolver-noted";
    sandbox::LedgerEntry entry(note);
    REQUIRE(entry.try_share());
    fs::create_directory(fs::directory_iterator(store.notes())->path() / "note.json");
    const std::string error = error_from([&] { entry.write(note); }).what();
    CHECK(error == Has("Is a directory. XDG_STATE_HOME"));
    CHECK(error != Has("--out"));
}

} // namespace mathsolver::test

#include "base/os/atomic_file.hpp"
#include "base/os/platform.hpp"
#include "faults/system_calls.hpp"
#include "support/files.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>

#include <cerrno>
#include <ostream>

namespace mathsolver::test {
namespace {

/// A folder, whose file system may be made to lack something.
struct Disk {
    Disk() = default;
    Disk(const Disk&) = delete;
    Disk& operator=(const Disk&) = delete;
    ~Disk() { sabotage_system_calls(nullptr); }

    static void refuse(std::string_view name, int error) {
        sabotage_system_calls(
            [=](const SystemCall& call) { return call.name == name ? error : 0; });
    }

    static void try_each_kind() {
        SUBCASE("the usual way") {}
        SUBCASE("where a file must have a name") {
            refuse("open unnamed", EOPNOTSUPP);
        }
        SUBCASE("where linking a descriptor takes a privilege") {
            refuse("link descriptor", ENOENT);
        }
    }

    TempFolder folder;
};

} // namespace

TEST_CASE_FIXTURE(Disk, "a file appears whole or not at all, and replaces nothing") {
    try_each_kind();
    const auto taken = folder.write("plot.png", "somebody else's");
    const auto outside = folder.path() / "outside";
    fs::create_symlink(outside, folder.path() / "plot_2.png");
    {
        base::AtomicFile abandoned(folder.path());
        abandoned.append("half");
        base::AtomicFile file(folder.path());
        file.append("ours");
        CHECK(file.publish_near(taken) == folder.path() / "plot_3.png");
    }
    CHECK(read_file(taken) == "somebody else's");
    CHECK(read_file(folder.path() / "plot_3.png") == "ours");
    CHECK_FALSE(fs::exists(outside));
    CHECK(files_below(folder.path()).size() == 3);
}

TEST_CASE_FIXTURE(Disk, "a file that is meant to replace another leaves only itself") {
    try_each_kind();
    const auto path = folder.path() / "new/folder/results.csv";
    for (const std::string content : {"first", "second"}) {
        base::AtomicFile file(path.parent_path());
        file.append(content);
        file.publish_over(path);
        CHECK(read_file(path) == content);
    }
    CHECK(files_below(folder.path()) == std::vector{path});
}

TEST_CASE_FIXTURE(Disk, "an unfinished file has no name that a killed process would leave") {
    bool can_be_unnamed = false;
#ifdef __linux__
    const base::Descriptor trial(::open(folder.path().c_str(), O_WRONLY | O_TMPFILE, 0600));
    can_be_unnamed = trial.is_open() && base::uses_linux_calls();
#endif
    base::AtomicFile file(folder.path());
    file.append("half");
    CHECK(files_below(folder.path()).size() == (can_be_unnamed ? 0 : 1));
}

} // namespace mathsolver::test

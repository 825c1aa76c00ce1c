#include "base/atomic_file.hpp"
#include "support/files.hpp"

#include <doctest/doctest.h>

namespace mathsolver::test {

TEST_CASE("a file appears whole or not at all, and replaces nothing") {
    const TempFolder folder;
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

} // namespace mathsolver::test

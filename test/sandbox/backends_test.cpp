#include "sandbox/backends.hpp"

#include <doctest/doctest.h>

namespace mathsolver::test {

TEST_CASE("what only a sandbox of ours can do means the local one, unless another is named") {
    Options options;
    CHECK_FALSE(sandbox::means_local(options, true));
    CHECK(sandbox::means_local(options, false));
    SUBCASE("a name") {
        options.sandbox_name = "course";
    }
    SUBCASE("packages") {
        options.sandbox_packages = "networkx";
    }
    CHECK(sandbox::means_local(options, true));
    CHECK(sandbox::choose_place(options, true) == sandbox::Place::ours);
    options.sandbox = "e2b";
    CHECK_FALSE(sandbox::means_local(options, false));
}

} // namespace mathsolver::test

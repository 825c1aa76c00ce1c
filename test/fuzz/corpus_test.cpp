#include "fuzz/targets.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE("The fuzzers' seeds, and the inputs that once broke a rule, keep every rule") {
    for (const auto& [name, check] : fuzz::targets()) {
        const auto folder = std::filesystem::path(MATHSOLVER_SOURCE) / "fixtures/fuzz" / name;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            INFO(entry.path().string());
            CHECK_NOTHROW(check(read_file(entry.path())));
        }
    }
}

} // namespace mathsolver::test

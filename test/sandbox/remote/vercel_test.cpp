#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("Vercel conforms, and solves with a plot") {
    check_provider(StandIn("vercel"));
}

} // namespace mathsolver::test

#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("LangSmith conforms, and solves with a plot") {
    check_provider(StandIn("langsmith"));
}

} // namespace mathsolver::test

#include "cas/reply_cache.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE("replies are remembered within a bound, and never a failure or a time-out") {
    cas::ReplyCache cache(1 << 20);
    const json::value right = json::object{{"correct", true}};
    cache.add("first", right);
    cache.add("failed", json::object{{"error", "out of memory"}});
    cache.add("slow", json::object{{"correct", false}, {"timed_out", true}});
    cache.add(std::string(10'000, 'x'), right);
    REQUIRE(cache.find("first") != nullptr);
    CHECK(*cache.find("first") == right);
    CHECK(cache.find("failed") == nullptr);
    CHECK(cache.find("slow") == nullptr);
    CHECK(cache.find(std::string(10'000, 'x')) == nullptr);

    for (int i = 0; i < 1100; ++i) {
        cache.add(std::string(1000, 'x') + std::to_string(i), right);
    }
    CHECK(cache.find("first") == nullptr);
    CHECK(cache.find(std::string(1000, 'x') + "1099") != nullptr);
}

} // namespace mathsolver::test

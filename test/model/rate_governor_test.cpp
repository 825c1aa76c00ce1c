#include "model/anthropic/endpoint.hpp"
#include "model/rate_governor.hpp"
#include "net/header_values.hpp"

#include <doctest/doctest.h>

namespace mathsolver::test {
namespace {

using namespace std::chrono_literals;

/// Time stands still at the start of 1970 unless a test moves it.
struct Governed {
    [[nodiscard]] double wait() const { return Seconds(governor.next_start(now) - now).count(); }

    void answer(model::RateGovernor::Ticket ticket, const std::string& kind, int limit,
                int remaining, const std::string& reset) {
        const auto prefix = "anthropic-ratelimit-" + kind;
        governor.on_response(ticket,
                             {200,
                              {{prefix + "-limit", std::to_string(limit)},
                               {prefix + "-remaining", std::to_string(remaining)},
                               {prefix + "-reset", "1970-01-01T00:" + reset + "Z"}}},
                             now, {});
    }

    /// How many more may start at this moment, up to 100.
    int start_all() {
        int count = 0;
        for (; count < 100 && governor.next_start(now) == now; ++count) {
            governor.start(now);
        }
        return count;
    }

    model::RateGovernor governor{model::anthropic::read_rate_limit};
    Clock::time_point now = Clock::time_point() + 1h;
};

} // namespace

TEST_CASE_FIXTURE(Governed, "the headers give an allowance, which refills by the minute") {
    const auto first = governor.start(now);
    governor.start(now);
    answer(first, "requests", 120, 5, "01:00");
    CHECK(start_all() == 4);
    CHECK(wait() == doctest::Approx(0.5));
    now += 2s;
    CHECK(start_all() == 4);
}

TEST_CASE_FIXTURE(Governed, "an allowance is whole again at its reset") {
    answer(governor.start(now), "requests", 10, 0, "00:01");
    CHECK(wait() == doctest::Approx(1));
    now += 1s;
    CHECK(start_all() == 10);
}

TEST_CASE_FIXTURE(Governed, "running out of tokens pauses everybody") {
    answer(governor.start(now), "output-tokens", 1000, 500, "00:30");
    CHECK(wait() == 0);
    answer(governor.start(now), "output-tokens", 1000, 0, "01:00");
    CHECK(wait() == doctest::Approx(2.4));
}

TEST_CASE_FIXTURE(Governed, "congestion pauses all and halves the window once; success widens it") {
    for (int i = 0; i < 16; ++i) {
        governor.start(now);
    }
    for (int ticket = 1; ticket <= 16; ++ticket) {
        governor.on_congestion(ticket, 3s, now);
        governor.finish();
    }
    CHECK(wait() == doctest::Approx(3));
    now += 3s;
    CHECK(start_all() == 8);
    for (int i = 0; i < 32; ++i) {
        governor.on_response(17, {200, {}}, now, {});
    }
    CHECK(start_all() == 8);
}

TEST_CASE("times are read with their fraction and zone") {
    CHECK(net::read_time("1970-01-01T01:00:01.5+01:00") == Seconds(1.5));
    CHECK(net::read_time("1970-01-01T00:00:00-0530") == Seconds(19'800));
    CHECK(net::read_time("1970-01-01T02:00:00+02") == Seconds(0));
    CHECK(net::read_time("1970-01-01T00:00:07Z") == Seconds(7));
    CHECK_FALSE(net::read_time("1970-01-01T00:00:07").has_value());
    CHECK_FALSE(net::read_time("1970-01-01T00:00:07+x").has_value());
    CHECK(net::read_time("Thu, 01 Jan 1970 00:01:00 GMT") == Seconds(60));
    CHECK_FALSE(net::read_time("tomorrow").has_value());
}

} // namespace mathsolver::test

#include "model/http/read_pacer.hpp"

#include <doctest/doctest.h>

namespace mathsolver::test {

TEST_CASE("with no watcher, a pause is a twentieth of the stream's age, from 2 ms to 0.1 s") {
    model::ReadPacer pacer(false);
    CHECK(pacer.pause_at(Seconds(1)).count() == 0); // The first read is never put off.
    pacer.note_read(200, Seconds(0));
    CHECK(pacer.pause_at(Seconds(0.0001)).count() == doctest::Approx(0.002));
    CHECK(pacer.pause_at(Seconds(1)).count() == doctest::Approx(0.05));
    CHECK(pacer.pause_at(Seconds(600)).count() == doctest::Approx(0.1));
}

TEST_CASE("a watcher waits for at most a twentieth of the stream's age, and at most 5 ms") {
    model::ReadPacer pacer(true);
    pacer.note_read(200, Seconds(0));
    CHECK(pacer.pause_at(Seconds(0.005)).count() == 0);
    CHECK(pacer.pause_at(Seconds(0.04)).count() == doctest::Approx(0.002));
    CHECK(pacer.pause_at(Seconds(600)).count() == doctest::Approx(0.005));
}

TEST_CASE("a fast stream of small reads gathers no more than a socket's buffer holds") {
    model::ReadPacer pacer(false);
    for (int read = 0; read < 32'768; ++read) {
        pacer.note_read(1000, Seconds(0));
    }
    CHECK(pacer.pause_at(Seconds(10)).count() == doctest::Approx(0.01));
    CHECK(pacer.pause_at(Seconds(0.1)).count() == 0);
}

TEST_CASE("there is no pause where it would hold a stream up, or gather nothing") {
    model::ReadPacer pacer(false);
    SUBCASE("after a large read") {
        pacer.note_read(16'384, Seconds(0));
    }
    SUBCASE("after a long wait") {
        pacer.note_read(200, Seconds(1));
    }
    CHECK(pacer.pause_at(Seconds(10)).count() == 0);
    pacer.note_read(200, Seconds(0));
    CHECK(pacer.pause_at(Seconds(100)).count() > 0);
}

} // namespace mathsolver::test

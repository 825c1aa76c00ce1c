#include "base/os/system.hpp"
#include "support/files.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>

#include <ostream>

namespace mathsolver::test {

TEST_CASE("pipes, socket pairs and terminals carry bytes, and are closed on exec") {
    std::array<base::Descriptor, 2> ends;
    SUBCASE("a pipe") {
        REQUIRE(base::make_pipe(ends) == 0);
    }
    SUBCASE("a socket pair") {
        REQUIRE(base::make_socket_pair(ends) == 0);
    }
    SUBCASE("a terminal") {
        base::PseudoTerminal pair = base::open_pseudo_terminal();
        CHECK(::isatty(pair.terminal.get()) == 1);
        ends = {std::move(pair.master), std::move(pair.terminal)};
    }
    char byte = 0;
    REQUIRE(::write(ends[1].get(), "x", 1) == 1);
    CHECK(::read(ends[0].get(), &byte, 1) == 1);
    CHECK(byte == 'x');
    for (const auto& end : ends) {
        CHECK(::fcntl(end.get(), F_GETFD) == FD_CLOEXEC);
    }
}

TEST_CASE("the running program is found") {
    CHECK(base::own_executable().is_absolute());
    CHECK(base::own_executable().filename().string().ends_with("tests"));
}

TEST_CASE("the limit on descriptors is raised, and never lowered") {
    rlimit usual{};
    REQUIRE(::getrlimit(RLIMIT_NOFILE, &usual) == 0);
    const rlimit low{100, usual.rlim_max};
    REQUIRE(::setrlimit(RLIMIT_NOFILE, &low) == 0);
    base::raise_descriptor_limit(200);
    CHECK(base::descriptor_limit() == 200);
    base::raise_descriptor_limit(150);
    CHECK(base::descriptor_limit() == 200);
    ::setrlimit(RLIMIT_NOFILE, &usual);
}

} // namespace mathsolver::test

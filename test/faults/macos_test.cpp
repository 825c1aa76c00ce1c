// What is done differently on macOS, as far as Linux can be made to look like it.

#include "base/os/system.hpp"
#include "faults/system_calls.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE_FIXTURE(Scene, "what needs Linux is refused before any request, with what to use") {
    const PretendedMac mac;
    std::string remedy = "--sandbox docker";
    SUBCASE("the local sandbox") {
        options.sandbox = "local";
    }
    SUBCASE("what implies it") {
        options.sandbox_packages = "networkx";
    }
    SUBCASE("a rerun") {
        options.rerun = true;
        remedy = "out --rerun";
    }
    SUBCASE("the interpreter") {
        options.interpreter = true;
        remedy = "out --interpreter";
    }
    const Error error = error_from([&] {
        Solver solver(loop.io.get_executor(), options);
        loop.get(solver.solve("solve x^2 = 2x"));
    });
    CHECK(error.kind() == ErrorKind::invalid_input);
    CHECK(error.what() == Has("needs Linux"));
    CHECK(error.what() == Has(remedy));
    CHECK(api.server().requests().empty());
}

TEST_CASE_FIXTURE(Scene, "with no local sandbox, none is listed and a hosted solve works") {
    const PretendedMac mac;
    CHECK(loop.get(list_sandboxes(options)).empty());
    CHECK(error_from([&] { open_sandbox(loop.io.get_executor(), options); }).what() ==
          Has("needs Linux"));
    api.then(Reply().text("So $\\boxed{2}$.").stop("end_turn"));
    CHECK(solve().answer == "2");
}

TEST_CASE("a terminal that poll refuses is waited for all the same") {
    const base::PseudoTerminal pair = base::open_pseudo_terminal();
    const base::Pipe pipe = base::nonblocking_pipe();
    const PretendedMac mac;
    std::array<pollfd, 3> watched{
        {{pipe.read_end.get(), POLLIN, 0}, {pair.terminal.get(), POLLIN, 0}, {-1, POLLIN, 0}}};
    REQUIRE(::poll(watched.data(), watched.size(), 0) == 1);
    CHECK(base::poll_devices(watched, 1) == 0);
    CHECK(watched[1].revents == 0);

    REQUIRE(::write(pair.master.get(), "y\n", 2) == 2);
    CHECK(base::poll_devices(watched, -1) == 1);
    CHECK(watched[0].revents == 0);
    CHECK(watched[1].revents == POLLIN);
}

} // namespace mathsolver::test

#include "base/os/child_process.hpp"
#include "support/harness.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>

namespace mathsolver::test {
namespace {

base::Command shell(const std::string& script) {
    return {{"sh", "-c", script}, {"PATH=/usr/bin:/bin"}};
}

} // namespace

TEST_CASE_FIXTURE(Loop, "a child inherits neither variables nor descriptors") {
    const int inheritable = ::fcntl(STDERR_FILENO, F_DUPFD, 50);
    base::ChildProcess child(io.get_executor(), shell("echo \"[$HOME]\" $(ls /dev/fd); exit 7"));
    const std::string line = get(child.read_line(1000)).value_or("");
    ::close(inheritable);
    CHECK(line.starts_with("[] 0 1 2"));
    CHECK(line != Has(std::to_string(inheritable)));
    CHECK_FALSE(get(child.read_line(1000)).has_value());
    CHECK(get(child.wait()) == 7);
    CHECK_FALSE(get(child.write("too late")));
}

TEST_CASE_FIXTURE(Loop, "a line without end is refused, and a killed child is reported so") {
    base::ChildProcess child(io.get_executor(), shell("cat /dev/zero"));
    CHECK_THROWS_AS(get(child.read_line(100'000)), std::length_error);
    child.kill();
    CHECK(get(child.wait()) == 137);
}

TEST_CASE_FIXTURE(Loop, "a write to a child that has ended raises no SIGPIPE") {
    base::ChildProcess child(io.get_executor(), shell("exit 0"));
    CHECK(get(child.wait()) == 0);
    const auto ignored = std::signal(SIGPIPE, SIG_DFL);
    CHECK_FALSE(get(child.write("too late")));
    std::ignore = std::signal(SIGPIPE, ignored);
}

TEST_CASE("a detached program inherits no descriptor, and one that is missing is reported") {
    const base::Descriptor inheritable(::fcntl(STDERR_FILENO, F_DUPFD, 50));
    const pid_t child = base::start_detached(
        shell("test -e /dev/fd/" + std::to_string(inheritable.get()) + " || exit 5"));
    int status = 0;
    REQUIRE(child > 0);
    REQUIRE(::waitpid(child, &status, 0) == child);
    CHECK(WEXITSTATUS(status) == 5);
    CHECK(base::start_detached({{"/no/such/program"}, {}}) == 0);
}

} // namespace mathsolver::test

#include "faults/scenarios.hpp"
#include "faults/system_calls.hpp"

#include <sys/wait.h>

#include <csignal>

namespace mathsolver::test {
namespace {

/// Kills the library's children, or the innermost process below each, as the kernel does when
/// memory runs out.
class Killing final : public Fault {
public:
    Killing(std::string description, bool goes_deep)
        : Fault(std::move(description)), goes_deep_(goes_deep) {}

    void after_handler(Stage& /*stage*/) override {
        std::vector<pid_t> children = spawned();
        std::erase_if(children, has_ended);
        if (!children.empty() && is_due()) {
            for (const pid_t child : children) {
                const pid_t victim = goes_deep_ ? innermost_below(child) : child;
                if (victim != child && is_on_the_host(victim)) {
                    continue; // A monitor, whose folder only the next sandbox would clear.
                }
                ::kill(victim, SIGKILL);
                // Or it might die in the second play.
                siginfo_t info{};
                ::waitid(P_PID, static_cast<id_t>(victim), &info, WEXITED | WNOWAIT);
            }
        }
    }

    [[nodiscard]] std::string objection_to(const Performance& performance) const override {
        return objection_to_vagueness(performance);
    }

private:
    static bool has_ended(pid_t child) {
        siginfo_t info{};
        const int options = WEXITED | WNOHANG | WNOWAIT;
        return ::waitid(P_PID, static_cast<id_t>(child), &info, options) != 0 || info.si_pid != 0;
    }

    static bool is_on_the_host(pid_t pid) {
        std::error_code gone;
        return fs::read_symlink("/proc/" + std::to_string(pid) + "/ns/pid", gone) ==
               fs::read_symlink("/proc/self/ns/pid");
    }

    static pid_t innermost_below(pid_t pid) {
        for (const auto& [process, parent] : parents_of_processes()) {
            if (parent == pid) {
                return innermost_below(process);
            }
        }
        return pid;
    }

    bool goes_deep_;
};

} // namespace

TEST_CASE("a child may be killed at any step") {
    Killing fault("children killed", false);
    check_sweeps(fault, {"formula", "batch", "interpreter", "interpreter conversation", "local"},
                 8);
}

TEST_CASE("what runs inside the sandbox may be killed at any step") {
    Killing fault("innermost process killed", true);
    check_sweeps(fault, {"local", "real Python"}, 3);
}

} // namespace mathsolver::test

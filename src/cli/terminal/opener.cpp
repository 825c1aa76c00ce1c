#include "cli/terminal/opener.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <future>
#include <thread>
#include <vector>

namespace mathsolver::cli {
namespace {

/// Not a base::ChildProcess, which would take the viewer with it. Zero if it cannot be started.
pid_t start_detached(std::string program, std::string argument, char* const* environment) {
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        ::posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
    }
    ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

    posix_spawnattr_t attributes;
    sigset_t all;
    ::sigfillset(&all);
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigdefault(&attributes, &all);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    const std::array<char*, 3> words{program.data(), argument.data(), nullptr};
    pid_t child = 0;
    const int failure =
        ::posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environment);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    return failure == 0 ? child : 0;
}

/// An opener may run for as long as the viewer does.
bool fails_soon(pid_t child) {
    std::promise<bool> failed;
    auto outcome = failed.get_future();
    std::thread([child, failed = std::move(failed)]() mutable {
        int status = 0;
        ::waitpid(child, &status, 0);
        failed.set_value(status != 0);
    }).detach();
    return outcome.wait_for(std::chrono::seconds(2)) == std::future_status::ready && outcome.get();
}

} // namespace

bool open_on_desktop(const std::filesystem::path& file,
                     const std::function<bool(std::string_view)>& is_secret) {
    std::vector<char*> environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!is_secret(*entry)) {
            environment.push_back(*entry);
        }
    }
    environment.push_back(nullptr);
    for (const char* opener : {"xdg-open", "wslview"}) {
        // An absolute path cannot be taken for an option.
        const pid_t child =
            start_detached(opener, std::filesystem::absolute(file), environment.data());
        if (child != 0 && !fails_soon(child)) {
            return true;
        }
    }
    return false;
}

} // namespace mathsolver::cli

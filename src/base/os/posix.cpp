// platform.hpp by POSIX's calls, and by macOS's where it has no other way. docs/macos.md says
// what is weaker than on Linux.

#include "base/os/platform.hpp"
#include "base/text.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/socket.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <cerrno>
#include <climits>
#include <memory>

namespace mathsolver::base {
namespace {

std::array<Descriptor, 2> closed_on_exec(const std::array<int, 2>& ends) {
    for (const int end : ends) {
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

} // namespace

bool uses_linux_calls() {
    return false;
}

Descriptor create_unnamed(const std::filesystem::path& /*folder*/) {
    return {};
}

int link_unnamed(const Descriptor& /*file*/, const std::filesystem::path& /*path*/) {
    return ENOSYS;
}

int rename_if_free(const std::filesystem::path& /*from*/, const std::filesystem::path& /*to*/) {
    return ENOSYS;
}

int sync_data(const Descriptor& file) {
#ifdef __APPLE__
    // Its fsync lets the drive reorder writes. Not every file system has the barrier.
    if (::fcntl(file.get(), F_BARRIERFSYNC) == 0) {
        return 0;
    }
    if (errno == EIO || errno == ENOSPC || errno == EDQUOT) {
        return errno;
    }
#endif
    return ::fsync(file.get()) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
}

std::optional<std::string> read_if_cached(const Descriptor& /*file*/, std::uint64_t /*offset*/,
                                          std::size_t /*size*/) {
    return std::nullopt;
}

timespec modification_time(const struct stat& status) {
#ifdef __APPLE__
    return status.st_mtimespec;
#else
    return status.st_mtim;
#endif
}

int make_pipe(std::array<Descriptor, 2>& ends) {
    std::array<int, 2> made{};
    if (::pipe(made.data()) != 0) {
        return errno;
    }
    ends = closed_on_exec(made);
    return 0;
}

int make_socket_pair(std::array<Descriptor, 2>& ends) {
    std::array<int, 2> made{};
    if (::socketpair(AF_UNIX, SOCK_STREAM, 0, made.data()) != 0) {
        return errno;
    }
    ends = closed_on_exec(made);
#ifdef SO_NOSIGPIPE
    // Where this option exists Asio relies on it, but sets it only on sockets that it opens.
    if (const int on = 1; ::setsockopt(made[0], SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on) != 0) {
        return errno;
    }
#endif
    return 0;
}

int close_descriptors_from([[maybe_unused]] int first,
                           [[maybe_unused]] posix_spawn_file_actions_t& actions,
                           [[maybe_unused]] posix_spawnattr_t& attributes) {
#ifdef POSIX_SPAWN_CLOEXEC_DEFAULT
    // Only those that the actions name are inherited.
    short flags = 0;
    ::posix_spawnattr_getflags(&attributes, &flags);
    return ::posix_spawnattr_setflags(&attributes,
                                      static_cast<short>(flags | POSIX_SPAWN_CLOEXEC_DEFAULT));
#else
    const std::unique_ptr<DIR, int (*)(DIR*)> open(::opendir("/dev/fd"), ::closedir);
    if (!open) {
        return errno;
    }
    while (const dirent* entry = ::readdir(open.get())) {
        if (int number = 0; read_number(entry->d_name, number) && number >= first) {
            if (const int error = ::posix_spawn_file_actions_addclose(&actions, number)) {
                return error;
            }
        }
    }
    return 0;
#endif
}

Descriptor watch_exit(pid_t /*child*/) {
    return {};
}

std::filesystem::path own_executable() {
    std::error_code unknown;
#ifdef __APPLE__
    std::array<char, PATH_MAX> path{};
    std::uint32_t size = PATH_MAX;
    return ::_NSGetExecutablePath(path.data(), &size) == 0
               ? std::filesystem::canonical(path.data(), unknown)
               : std::filesystem::path();
#else
    return std::filesystem::read_symlink("/proc/self/exe", unknown); // POSIX has no call for it.
#endif
}

void stop_preempting_others() {}

} // namespace mathsolver::base

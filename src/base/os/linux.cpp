// platform.hpp by Linux's own calls.

#include "base/os/platform.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <cerrno>
#include <cstdio>

namespace mathsolver::base {
namespace {

int error_of(int result) {
    return result == 0 ? 0 : errno;
}

} // namespace

bool uses_linux_calls() {
    return true;
}

Descriptor create_unnamed(const std::filesystem::path& folder) {
    // It may be that only /proc can give it a name later.
    static const bool can_be_named = ::access("/proc/self/fd", X_OK) == 0;
    const char* place = folder.empty() ? "." : folder.c_str();
    return Descriptor(can_be_named ? ::open(place, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666) : -1);
}

int link_unnamed(const Descriptor& file, const std::filesystem::path& path) {
    // The direct way is quicker, but before Linux 6.10 it takes a privilege.
    const int error = error_of(::linkat(file.get(), "", AT_FDCWD, path.c_str(), AT_EMPTY_PATH));
    if (error == 0 || error == EEXIST) {
        return error;
    }
    const std::string self = "/proc/self/fd/" + std::to_string(file.get());
    return error_of(::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW));
}

int rename_if_free(const std::filesystem::path& from, const std::filesystem::path& to) {
    return error_of(::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE));
}

int sync_data(const Descriptor& file) {
    return ::fdatasync(file.get()) == 0 || errno == EINVAL ? 0 : errno;
}

std::optional<std::string> read_if_cached(const Descriptor& file, std::uint64_t offset,
                                          std::size_t size) {
    std::string bytes(size, '\0');
    const iovec buffer{bytes.data(), bytes.size()};
    const auto count = ::preadv2(file.get(), &buffer, 1, static_cast<off_t>(offset), RWF_NOWAIT);
    return std::cmp_equal(count, size) ? std::optional(std::move(bytes)) : std::nullopt;
}

timespec modification_time(const struct stat& status) {
    return status.st_mtim;
}

int make_pipe(std::array<Descriptor, 2>& ends) {
    std::array<int, 2> made{-1, -1};
    const int error = error_of(::pipe2(made.data(), O_CLOEXEC));
    ends = {Descriptor(made[0]), Descriptor(made[1])};
    return error;
}

int make_socket_pair(std::array<Descriptor, 2>& ends) {
    std::array<int, 2> made{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, made.data()) != 0) {
        return errno;
    }
    ends = {Descriptor(made[0]), Descriptor(made[1])};
    return 0;
}

int close_descriptors_from(int first, posix_spawn_file_actions_t& actions,
                           posix_spawnattr_t& /*attributes*/) {
    return ::posix_spawn_file_actions_addclosefrom_np(&actions, first);
}

Descriptor watch_exit(pid_t child) {
    // Old kernels and strict container filters lack it.
    return Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
}

std::filesystem::path own_executable() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

void stop_preempting_others() {
    const sched_param no_priority{};
    if (::sched_getscheduler(0) == SCHED_OTHER) {
        ::sched_setscheduler(0, SCHED_BATCH, &no_priority);
    }
}

} // namespace mathsolver::base

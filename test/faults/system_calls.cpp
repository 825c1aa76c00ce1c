#undef _FORTIFY_SOURCE // It defines some of these functions in their headers.

#include "faults/system_calls.hpp"

#include "support/server.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <utility>

namespace mathsolver::test {
namespace {

struct Sabotage {
    std::mutex mutex;
    Saboteur saboteur;
    std::vector<pid_t> spawned;
};

Sabotage& sabotage() {
    static Sabotage state;
    return state;
}

std::atomic<bool> is_armed = false;
std::atomic<bool> is_mac = false;

/// A sanitizer's own wrapper must still see the call.
void* next_definition(const char* name, const char* sanitizers_name) {
    void* wrapper = ::dlsym(RTLD_DEFAULT, sanitizers_name);
    return wrapper != nullptr ? wrapper : ::dlsym(RTLD_NEXT, name);
}

/// Sets `errno` if the call is to fail.
bool is_sabotaged(std::string_view name, int usual_error, int other_error) {
    if (!is_armed.load(std::memory_order_relaxed)) { // Any stronger order would hide data races.
        return false;
    }
    std::array<char, 16> thread{};
    ::prctl(PR_GET_NAME, thread.data());
    if (thread.data() == server_thread_name) {
        return false;
    }
    const std::scoped_lock lock(sabotage().mutex);
    const Saboteur& saboteur = sabotage().saboteur;
    const int error = saboteur ? saboteur({name, usual_error, other_error}) : 0;
    if (error != 0) {
        errno = error;
    }
    return error != 0;
}

// Pipes, events and a child's input, which is in memory, do not fail as disks and networks do.
mode_t type_of(int descriptor) {
    struct stat status{};
    const bool is_known =
        is_armed.load(std::memory_order_relaxed) && ::fstat(descriptor, &status) == 0;
    const auto is_in_memory = [&] {
        std::error_code ignored;
        const auto link = "/proc/self/fd/" + std::to_string(descriptor);
        return std::filesystem::read_symlink(link, ignored).string().starts_with("/memfd:");
    };
    return is_known && (status.st_nlink > 0 || !is_in_memory()) ? status.st_mode & S_IFMT : 0;
}

bool disk_fails(int file, std::string_view name, int usual_error, int other_error) {
    return type_of(file) == S_IFREG && is_sabotaged(name, usual_error, other_error);
}

bool network_fails(int socket, std::string_view name, int usual_error) {
    int domain = AF_UNIX;
    socklen_t size = sizeof domain;
    if (type_of(socket) != S_IFSOCK ||
        ::getsockopt(socket, SOL_SOCKET, SO_DOMAIN, &domain, &size) != 0 || domain == AF_UNIX ||
        !is_sabotaged(name, usual_error, ETIMEDOUT)) {
        return false;
    }
    const int error = errno;
    ::shutdown(socket, SHUT_RDWR); // A connection never breaks for just one call.
    errno = error;
    return true;
}

mode_t mode_in(std::va_list rest, int flags) {
    return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

} // namespace

void sabotage_system_calls(Saboteur saboteur) {
    const std::scoped_lock lock(sabotage().mutex);
    is_armed = saboteur != nullptr;
    sabotage().saboteur = std::move(saboteur);
}

std::vector<pid_t> spawned() {
    const std::scoped_lock lock(sabotage().mutex);
    return sabotage().spawned;
}

void forget_spawned() {
    const std::scoped_lock lock(sabotage().mutex);
    sabotage().spawned.clear();
}

PretendedMac::PretendedMac() {
    is_mac = true;
}

PretendedMac::~PretendedMac() {
    is_mac = false;
}

#define REAL(name)                                                                                 \
    [] {                                                                                           \
        static void* const definition = next_definition(#name, "__interceptor_" #name);            \
        return reinterpret_cast<decltype(&::name)>(definition);                                    \
    }()

// With C linkage these are the global functions, whatever the namespace.
extern "C" {

int open(const char* path, int flags, ...) {
    std::va_list rest;
    va_start(rest, flags);
    const mode_t mode = mode_in(rest, flags);
    va_end(rest);
    const std::string_view name = (flags & O_TMPFILE) == O_TMPFILE ? "open unnamed" : "open";
    return is_sabotaged(name, EMFILE, EACCES) ? -1 : REAL(open)(path, flags, mode);
}

int openat(int folder, const char* path, int flags, ...) {
    std::va_list rest;
    va_start(rest, flags);
    const mode_t mode = mode_in(rest, flags);
    va_end(rest);
    return is_sabotaged("open", EMFILE, EACCES) ? -1 : REAL(openat)(folder, path, flags, mode);
}

FILE* fopen(const char* path, const char* mode) {
    return is_sabotaged("open", EMFILE, EACCES) ? nullptr : REAL(fopen)(path, mode);
}

FILE* fopen64(const char* path, const char* mode) {
    return is_sabotaged("open", EMFILE, EACCES) ? nullptr : REAL(fopen64)(path, mode);
}

ssize_t read(int file, void* bytes, size_t size) {
    return disk_fails(file, "read", EIO, ESTALE) ? -1 : REAL(read)(file, bytes, size);
}

ssize_t pread(int file, void* bytes, size_t size, off_t at) {
    return disk_fails(file, "read", EIO, ESTALE) ? -1 : REAL(pread)(file, bytes, size, at);
}

/// Is asked only for what is in memory, and may find that it is not.
ssize_t preadv2(int file, const iovec* places, int count, off_t at, int flags) {
    return disk_fails(file, "peek", EAGAIN, EOPNOTSUPP)
               ? -1
               : REAL(preadv2)(file, places, count, at, flags);
}

/// As on a real disk, half of the bytes still fit, and the error comes with the rest.
ssize_t write(int file, const void* bytes, size_t size) {
    thread_local const void* rest = nullptr;
    thread_local int error = 0;
    if (std::exchange(rest, nullptr) == bytes && bytes != nullptr) {
        errno = error;
        return -1;
    }
    if (!disk_fails(file, "write", ENOSPC, EDQUOT)) {
        return REAL(write)(file, bytes, size);
    }
    if (size < 2) {
        return -1;
    }
    error = errno;
    rest = static_cast<const char*>(bytes) + (size / 2);
    return REAL(write)(file, bytes, size / 2);
}

int fsync(int file) {
    return is_sabotaged("sync", EIO, ENOSPC) ? -1 : REAL(fsync)(file);
}

int fdatasync(int file) {
    return is_sabotaged("sync", EIO, ENOSPC) ? -1 : REAL(fdatasync)(file);
}

int rename(const char* from, const char* to) noexcept {
    return is_sabotaged("rename", ENOSPC, EROFS) ? -1 : REAL(rename)(from, to);
}

int renameat2(int here, const char* from, int there, const char* to, unsigned flags) noexcept {
    return is_sabotaged("rename", ENOSPC, EROFS) ? -1
                                                 : REAL(renameat2)(here, from, there, to, flags);
}

int link(const char* from, const char* to) noexcept {
    return is_sabotaged("link", ENOSPC, EPERM) ? -1 : REAL(link)(from, to);
}

int linkat(int here, const char* from, int there, const char* to, int flags) noexcept {
    const std::string_view name = (flags & AT_EMPTY_PATH) != 0 ? "link descriptor" : "link";
    return is_sabotaged(name, ENOSPC, EPERM) ? -1 : REAL(linkat)(here, from, there, to, flags);
}

int mkdir(const char* path, mode_t mode) noexcept {
    const bool is_new = ::access(path, F_OK) != 0;
    return is_new && is_sabotaged("mkdir", ENOSPC, EACCES) ? -1 : REAL(mkdir)(path, mode);
}

int flock(int file, int operation) noexcept {
    return is_sabotaged("flock", ENOLCK, ENOSYS) ? -1 : REAL(flock)(file, operation);
}

int memfd_create(const char* name, unsigned flags) noexcept {
    return is_sabotaged("memfd", EMFILE, ENOMEM) ? -1 : REAL(memfd_create)(name, flags);
}

int pipe2(int ends[2], int flags) noexcept {
    return is_sabotaged("pipe", EMFILE, ENFILE) ? -1 : REAL(pipe2)(ends, flags);
}

int uname(utsname* names) noexcept {
    const int result = REAL(uname)(names);
    if (is_mac.load(std::memory_order_relaxed)) {
        std::memcpy(names->sysname, "Darwin", sizeof "Darwin");
    }
    return result;
}

int poll(pollfd* watched, nfds_t count, int milliseconds) {
    int refused = 0;
    for (nfds_t i = 0; i < count && is_mac.load(std::memory_order_relaxed); ++i) {
        struct stat status{};
        const bool is_device = ::fstat(watched[i].fd, &status) == 0 && S_ISCHR(status.st_mode);
        watched[i].revents = is_device ? POLLNVAL : 0;
        refused += is_device ? 1 : 0;
    }
    return refused > 0 ? refused : REAL(poll)(watched, count, milliseconds);
}

int socketpair(int domain, int type, int protocol, int ends[2]) noexcept {
    return is_sabotaged("pipe", EMFILE, ENFILE) ? -1
                                                : REAL(socketpair)(domain, type, protocol, ends);
}

int epoll_create1(int flags) noexcept {
    return is_sabotaged("epoll", EMFILE, ENOMEM) ? -1 : REAL(epoll_create1)(flags);
}

int epoll_ctl(int poller, int operation, int target, epoll_event* event) noexcept {
    const bool watches =
        operation == EPOLL_CTL_ADD && (type_of(target) == S_IFSOCK || type_of(target) == S_IFIFO);
    return watches && is_sabotaged("watch", ENOMEM, ENOMEM)
               ? -1
               : REAL(epoll_ctl)(poller, operation, target, event);
}

int getaddrinfo(const char* host, const char* service, const addrinfo* hints, addrinfo** found) {
    return is_sabotaged("lookup", EMFILE, ENOMEM) ? EAI_SYSTEM
                                                  : REAL(getaddrinfo)(host, service, hints, found);
}

int socket(int domain, int type, int protocol) noexcept {
    return is_sabotaged("socket", EMFILE, ENOBUFS) ? -1 : REAL(socket)(domain, type, protocol);
}

int connect(int socket, const sockaddr* address, socklen_t size) {
    return network_fails(socket, "connect", ECONNREFUSED) ? -1
                                                          : REAL(connect)(socket, address, size);
}

ssize_t send(int socket, const void* bytes, size_t size, int flags) {
    return network_fails(socket, "send", EPIPE) ? -1 : REAL(send)(socket, bytes, size, flags);
}

ssize_t sendmsg(int socket, const msghdr* message, int flags) {
    return network_fails(socket, "send", EPIPE) ? -1 : REAL(sendmsg)(socket, message, flags);
}

ssize_t recv(int socket, void* bytes, size_t size, int flags) {
    return network_fails(socket, "receive", ECONNRESET) ? -1
                                                        : REAL(recv)(socket, bytes, size, flags);
}

ssize_t recvmsg(int socket, msghdr* message, int flags) {
    return network_fails(socket, "receive", ECONNRESET) ? -1
                                                        : REAL(recvmsg)(socket, message, flags);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) noexcept {
    return is_sabotaged("thread", EAGAIN, EAGAIN)
               ? errno
               : REAL(pthread_create)(thread, attributes, start, argument);
}

int posix_spawnp(pid_t* pid, const char* program, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const arguments[],
                 char* const variables[]) {
    if (is_sabotaged("spawn", EAGAIN, ENOMEM)) {
        return errno;
    }
    const int error = REAL(posix_spawnp)(pid, program, actions, attributes, arguments, variables);
    if (error == 0) {
        const std::scoped_lock lock(sabotage().mutex);
        sabotage().spawned.push_back(*pid);
    }
    return error;
}

} // extern "C"

#undef REAL

} // namespace mathsolver::test

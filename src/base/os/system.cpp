#include "base/os/system.hpp"

#include <fcntl.h>
#include <sys/select.h>
#include <sys/utsname.h>
#ifdef __APPLE__
#include <crt_externs.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace mathsolver::base {
namespace {

int poll_by_select(std::span<pollfd> watched, int milliseconds) {
    fd_set readable{};
    fd_set writable{};
    int highest = -1;
    for (const pollfd& one : watched) {
        if (one.fd >= 0) {
            FD_SET(one.fd, (one.events & POLLOUT) != 0 ? &writable : &readable);
            highest = std::max(highest, one.fd);
        }
    }
    timeval time{};
    time.tv_sec = milliseconds / 1000;
    time.tv_usec = suseconds_t{1000} * (milliseconds % 1000);
    const int ready =
        ::select(highest + 1, &readable, &writable, nullptr, milliseconds < 0 ? nullptr : &time);
    if (ready < 0 && errno == EBADF) { // It is really closed, as poll said.
        return ::poll(watched.data(), static_cast<nfds_t>(watched.size()), 0);
    }
    for (pollfd& one : watched) {
        const bool is_ready = ready > 0 && one.fd >= 0 &&
                              (FD_ISSET(one.fd, &readable) || FD_ISSET(one.fd, &writable));
        one.revents = is_ready ? one.events : short{0};
    }
    return ready;
}

} // namespace

std::string system_name() {
    utsname names{};
    ::uname(&names);
    return names.sysname;
}

std::vector<std::string> own_environment() {
#ifdef __APPLE__
    char* const* entry = *::_NSGetEnviron(); // A shared library has no `environ` there.
#else
    char* const* entry = environ;
#endif
    std::vector<std::string> variables;
    for (; entry != nullptr && *entry != nullptr; ++entry) {
        variables.emplace_back(*entry);
    }
    return variables;
}

void raise_descriptor_limit(rlim_t wanted) {
    rlimit usual{};
    if (::getrlimit(RLIMIT_NOFILE, &usual) != 0) {
        return;
    }
    // macOS refuses less than its hard limit says.
    rlimit raised{std::min(wanted, usual.rlim_max), usual.rlim_max};
    while (raised.rlim_cur > usual.rlim_cur && ::setrlimit(RLIMIT_NOFILE, &raised) != 0) {
        raised.rlim_cur /= 2;
    }
}

Pipe nonblocking_pipe() {
    std::array<Descriptor, 2> ends;
    if (const int error = make_pipe(ends)) {
        throw std::system_error(error, std::generic_category(), "pipe");
    }
    for (const Descriptor& end : ends) {
        ::fcntl(end.get(), F_SETFL, O_NONBLOCK);
    }
    return {std::move(ends[0]), std::move(ends[1])};
}

PseudoTerminal open_pseudo_terminal() {
    constexpr int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    PseudoTerminal ends;
    ends.master = Descriptor(::posix_openpt(flags));
    const int master = ends.master.get();
    std::array<char, 128> name{};
    if (master >= 0 && ::grantpt(master) == 0 && ::unlockpt(master) == 0 &&
        ::ptsname_r(master, name.data(), name.size()) == 0) {
        ends.terminal = Descriptor(::open(name.data(), flags));
    }
    if (!ends.terminal.is_open()) {
        throw std::system_error(errno, std::generic_category(), "pseudo-terminal");
    }
    return ends;
}

int poll_devices(std::span<pollfd> watched, int milliseconds) {
    const int ready = ::poll(watched.data(), static_cast<nfds_t>(watched.size()), milliseconds);
    const auto is_refused = [](const pollfd& one) { return (one.revents & POLLNVAL) != 0; };
    const auto fits_select = [](const pollfd& one) { return one.fd < FD_SETSIZE; };
    const bool needs_select = ready > 0 && std::ranges::any_of(watched, is_refused) &&
                              std::ranges::all_of(watched, fits_select);
    return needs_select ? poll_by_select(watched, milliseconds) : ready;
}

} // namespace mathsolver::base

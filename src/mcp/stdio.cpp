#include "mcp/stdio.hpp"

#include "base/async/blocking.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

namespace mathsolver::mcp {
namespace {

/// Makes a read or a write wait, whatever the descriptor's flags. Returns its count, or -errno.
template <typename Call> ssize_t patiently(int descriptor, short event, const Call& call) {
    for (;;) {
        if (const ssize_t count = call(); count >= 0) {
            return count;
        }
        if (errno == EAGAIN) {
            pollfd ready{descriptor, event, 0};
            ::poll(&ready, 1, -1);
        } else if (errno != EINTR) {
            return -errno;
        }
    }
}

std::string reason_for(ssize_t failure) {
    return std::generic_category().message(static_cast<int>(-failure));
}

std::string read_blocking(int descriptor) {
    std::string bytes(std::size_t{64} << 10, '\0');
    const ssize_t count = patiently(descriptor, POLLIN,
                                    [&] { return ::read(descriptor, bytes.data(), bytes.size()); });
    if (count < 0 && count != -ECONNRESET) {
        throw Error(ErrorKind::invalid_input, "Standard input cannot be read (" +
                                                  reason_for(count) +
                                                  "). Give a pipe, a socket or a file.");
    }
    bytes.resize(count < 0 ? 0 : static_cast<std::size_t>(count));
    return bytes;
}

bool write_blocking(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = patiently(
            descriptor, POLLOUT, [&] { return ::write(descriptor, bytes.data(), bytes.size()); });
        if (count == -EPIPE || count == -ECONNRESET) {
            return false;
        }
        if (count < 0) {
            throw Error(ErrorKind::output, "Standard output cannot be written (" +
                                               reason_for(count) + "). Check where it leads.");
        }
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
}

} // namespace

bool is_regular_file(int descriptor) {
    struct stat status{};
    return ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

Task<std::string> read_some(int descriptor) {
    const auto bytes = std::make_shared<std::string>();
    const std::function<void()> work = [bytes, descriptor] { *bytes = read_blocking(descriptor); };
    co_await base::run_abandonable(work);
    co_return std::move(*bytes);
}

Task<bool> write_all(int descriptor, std::string bytes) {
    const auto shared = std::make_shared<const std::string>(std::move(bytes));
    const auto written = std::make_shared<bool>();
    const std::function<void()> work = [shared, written, descriptor] {
        *written = write_blocking(descriptor, *shared);
    };
    co_await base::run_abandonable(work);
    co_return *written;
}

} // namespace mathsolver::mcp

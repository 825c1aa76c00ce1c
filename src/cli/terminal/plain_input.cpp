#include "cli/terminal/plain_input.hpp"

#include "base/async/blocking.hpp"
#include "base/os/system.hpp"
#include "cli/terminal/modes.hpp"

#include <mathsolver/error.hpp>

#include <poll.h>
#include <unistd.h>

#include <atomic>

namespace mathsolver::cli {
namespace {

// A shorter line that is too long for a question is refused as one, and the prompt goes on.
constexpr std::size_t longest_plain_line = std::size_t{4} << 20;

struct PlainRead {
    void run(int descriptor) {
        constexpr int abandon_check_ms = 100;
        const bool is_terminal = ::isatty(descriptor) == 1;
        pollfd input{descriptor, POLLIN, 0};
        while (!abandoned) {
            if (base::poll_devices({&input, 1}, abandon_check_ms) <= 0 || abandoned) {
                continue;
            }
            char c = 0;
            const auto count = ::read(descriptor, &c, 1);
            if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
                continue;
            }
            if (count <= 0) {
                return;
            }
            line = std::move(line).value_or("");
            if (c == '\n' && !(is_terminal && base::poll_devices({&input, 1}, paste_gap_ms) > 0)) {
                return;
            }
            if (line->size() == longest_plain_line) {
                throw Error(ErrorKind::invalid_input, "A line of the input is longer than 4 MiB. "
                                                      "Check that it is the right file.");
            }
            line->push_back(c);
        }
    }

    std::atomic<bool> abandoned = false;
    std::optional<std::string> line;
};

} // namespace

Task<std::optional<std::string>> read_plain_line(int descriptor) {
    const auto reading = std::make_shared<PlainRead>();
    const std::function<void()> work = [reading, descriptor] { reading->run(descriptor); };
    try {
        co_await base::run_abandonable(work);
    } catch (...) {
        reading->abandoned = true;
        throw;
    }
    co_return std::move(reading->line);
}

} // namespace mathsolver::cli

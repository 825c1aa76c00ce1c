#include "cli/terminal/keyboard.hpp"

#include "base/os/system.hpp"

#include <poll.h>

#include <array>
#include <cerrno>
#include <span>
#include <tuple>

namespace mathsolver::cli {
namespace {

constexpr int sequence_gap_ms = 1500;
constexpr int background_check_ms = 200;
constexpr std::size_t longest_burst = std::size_t{2} << 20;

} // namespace

Keyboard::Keyboard() {
    base::Pipe wakeup = base::nonblocking_pipe();
    woken_ = std::move(wakeup.read_end);
    waker_ = std::move(wakeup.write_end);
    modes_.emplace(TerminalModes::Use::editing, waker_.get());

    // What came before our modes did was typed a line at a time, and its Ctrl-D left a zero.
    std::array<char, 4096> early{};
    const auto count =
        TerminalModes::in_foreground() ? ::read(STDIN_FILENO, early.data(), early.size()) : 0;
    for (const char& byte :
         std::span(early).first(static_cast<std::size_t>(std::max<ssize_t>(count, 0)))) {
        const auto arrived =
            decoder_.feed(byte == 0 ? std::string_view("\x04") : std::string_view(&byte, 1));
        keys.insert(keys.end(), arrived.begin(), arrived.end());
    }
}

void Keyboard::wait() {
    // Reading in the background would stop the job, with a question perhaps at work.
    const bool was_in_background = std::exchange(in_background_, !TerminalModes::in_foreground());
    if (was_in_background && !in_background_) {
        TerminalModes::regain();
        return;
    }
    const bool listens = !in_background_ && !hung_up;
    std::array<pollfd, 2> watched{
        {{woken_.get(), POLLIN, 0}, {listens ? STDIN_FILENO : -1, POLLIN, 0}}};
    const int patience = decoder_.is_waiting() ? sequence_gap_ms : -1;
    const int ready = base::poll_devices(watched, in_background_ ? background_check_ms : patience);

    std::array<char, 64> wakings{};
    std::ignore = ::read(woken_.get(), wakings.data(), wakings.size());
    std::vector<Key> arrived;
    if (ready == 0) {
        arrived = decoder_.give_up();
    } else if (watched[1].revents != 0 && TerminalModes::in_foreground()) {
        arrived = decoder_.feed(read_burst(watched[1].revents));
    }
    keys.insert(keys.end(), arrived.begin(), arrived.end());
}

std::string Keyboard::read_burst(short events) {
    std::string burst;
    std::array<char, 4096> bytes{};
    pollfd input{STDIN_FILENO, POLLIN, 0};
    do {
        const auto count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
        if (count <= 0) {
            hung_up = events != POLLIN || (count < 0 && errno == EIO);
            break;
        }
        burst.append(bytes.data(), static_cast<std::size_t>(count));
    } while (burst.find_first_of("\r\n") != std::string::npos && burst.size() < longest_burst &&
             base::poll_devices({&input, 1}, paste_gap_ms) > 0);
    return burst;
}

void Keyboard::wake() const {
    std::ignore = ::write(waker_.get(), "", 1);
}

} // namespace mathsolver::cli

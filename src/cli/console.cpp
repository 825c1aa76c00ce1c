#include "cli/console.hpp"

#include "base/async.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>

namespace mathsolver::cli {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

int style_code(Style style) {
    switch (style) {
    case Style::bold: return 1;
    case Style::dim: return 2;
    case Style::good: return 32;
    case Style::warning: return 33;
    case Style::bad: return 31;
    case Style::plain: break;
    }
    return 0;
}

/// A reader that has left, as `head` does, is not a failure.
bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            pollfd writable{descriptor, POLLOUT, 0};
            ::poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            return errno == EPIPE;
        }
    }
    return true;
}

} // namespace

struct Console::Queue {
    void push(int descriptor, std::string_view bytes) {
        const std::scoped_lock lock(mutex);
        if (pieces.empty() || pieces.back().first != descriptor) {
            pieces.emplace_back(descriptor, "");
        }
        pieces.back().second += bytes;
        changed.notify_all();
    }

    void write_until_closed() {
        std::unique_lock lock(mutex);
        while (!pieces.empty() || !closed) {
            if (pieces.empty()) {
                changed.wait(lock);
                continue;
            }
            const auto [descriptor, bytes] = std::move(pieces.front());
            pieces.pop_front();
            lock.unlock();
            const bool written = write_all(descriptor, bytes);
            lock.lock();
            output_failed = output_failed || (!written && descriptor == STDOUT_FILENO);
        }
        drained = true;
        changed.notify_all();
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::deque<std::pair<int, std::string>> pieces;
    bool closed = false;
    bool drained = false;
    bool output_failed = false;
};

Console::Channel::Channel(Console& console, int descriptor)
    : console_(console), descriptor_(descriptor),
      terminal_(::isatty(descriptor) == 1 && variable("TERM") != "dumb"),
      colour_(terminal_ && variable("NO_COLOR").empty()) {}

void Console::Channel::print(std::string_view text, Style style) {
    const std::string safe = base::printable(text);
    print_raw(colour_ && style != Style::plain
                  ? fmt::format("\x1b[{}m{}\x1b[0m", style_code(style), safe)
                  : safe);
}

void Console::Channel::print_in_place(std::string_view text, Style style) {
    print_raw("\r\x1b[K\x1b[?7l");
    print(text, style);
    print_raw("\x1b[?7h");
}

void Console::Channel::print_raw(std::string_view bytes) {
    console_.queue_->push(descriptor_, bytes);
}

Console::Console()
    : out(*this, STDOUT_FILENO), err(*this, STDERR_FILENO), queue_(std::make_shared<Queue>()),
      writer_([queue = queue_] { queue->write_until_closed(); }) {}

Console::~Console() {
    if (writer_.joinable()) {
        finish(Seconds(1));
    }
}

bool Console::finish(Seconds patience) {
    std::unique_lock lock(queue_->mutex);
    queue_->closed = true;
    queue_->changed.notify_all();
    const bool drained =
        queue_->changed.wait_until(lock, base::after(patience), [&] { return queue_->drained; });
    const bool succeeded = !queue_->output_failed;
    lock.unlock();
    if (drained) {
        writer_.join();
    } else {
        writer_.detach();
    }
    return succeeded;
}

bool Console::channels_are_joined() {
    struct stat output{};
    struct stat errors{};
    return ::fstat(STDOUT_FILENO, &output) == 0 && ::fstat(STDERR_FILENO, &errors) == 0 &&
           output.st_dev == errors.st_dev && output.st_ino == errors.st_ino;
}

} // namespace mathsolver::cli

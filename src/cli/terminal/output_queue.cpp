#include "cli/terminal/output_queue.hpp"

#include "base/async/task.hpp"
#include "base/os/system.hpp"

#include <poll.h>
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <mutex>

namespace mathsolver::cli {
namespace {

/// A reader that has left, as `head` does, is not a failure.
bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            pollfd writable{descriptor, POLLOUT, 0};
            base::poll_devices({&writable, 1}, -1);
        } else if (errno != EINTR) {
            return errno == EPIPE;
        }
    }
    return true;
}

} // namespace

struct OutputQueue::State {
    void write_until_closed() {
        std::unique_lock lock(mutex);
        while (!pieces.empty() || !closed) {
            if (pieces.empty()) {
                // Text comes in many small pieces. A moment's pause spares each a wake-up.
                changed.wait_for(lock, std::chrono::milliseconds(3), [this] { return closed; });
                is_asleep = true;
                changed.wait(lock, [this] { return closed || !pieces.empty(); });
                is_asleep = false;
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
    bool is_asleep = false;
    bool closed = false;
    bool drained = false;
    bool output_failed = false;
};

OutputQueue::OutputQueue()
    : state_(std::make_shared<State>()),
      writer_([state = state_] { state->write_until_closed(); }) {}

OutputQueue::~OutputQueue() {
    if (writer_.joinable()) {
        finish(Seconds(1));
    }
}

void OutputQueue::push(int descriptor, std::string_view bytes) {
    const std::scoped_lock lock(state_->mutex);
    auto& pieces = state_->pieces;
    if (pieces.empty() || pieces.back().first != descriptor) {
        pieces.emplace_back(descriptor, "");
    }
    pieces.back().second += bytes;
    if (state_->is_asleep) {
        state_->changed.notify_all();
    }
}

bool OutputQueue::finish(Seconds patience) {
    std::unique_lock lock(state_->mutex);
    state_->closed = true;
    state_->changed.notify_all();
    const bool drained =
        state_->changed.wait_until(lock, base::after(patience), [&] { return state_->drained; });
    const bool succeeded = !state_->output_failed;
    lock.unlock();
    if (drained) {
        writer_.join();
    } else {
        writer_.detach();
    }
    return succeeded;
}

} // namespace mathsolver::cli

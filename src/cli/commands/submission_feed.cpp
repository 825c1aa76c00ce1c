#include "cli/commands/submission_feed.hpp"

#include "base/async/blocking.hpp"

#include <boost/asio/post.hpp>

#include <condition_variable>
#include <mutex>

namespace mathsolver::cli {

/// All that the reading thread touches, since it may outlive the feed and the `io_context`.
struct SubmissionFeed::Shared : std::enable_shared_from_this<Shared> {
    void push(Submission submission) {
        constexpr std::size_t most_waiting = 64;
        std::unique_lock lock(mutex);
        has_room.wait(lock, [this] { return feed == nullptr || queue.size() < most_waiting; });
        if (feed == nullptr) {
            throw Error(ErrorKind::cancelled, "Nobody is reading.");
        }
        queue.push_back(std::move(submission));
        // Only the io_context's thread clears `feed`, so there it may be read without the lock.
        asio::post(executor, [self = shared_from_this()] {
            if (self->feed != nullptr) {
                self->feed->arrived_.notify();
            }
        });
    }

    void warn(const std::string& text) {
        const std::scoped_lock lock(mutex);
        if (feed != nullptr && on_warning) {
            on_warning(text);
        }
    }

    std::optional<Submission> pop() {
        const std::scoped_lock lock(mutex);
        if (queue.empty()) {
            return std::nullopt;
        }
        Submission first = std::move(queue.front());
        queue.pop_front();
        has_room.notify_one();
        return first;
    }

    std::mutex mutex;
    std::condition_variable has_room;
    std::deque<Submission> queue;
    SubmissionFeed* feed = nullptr;
    asio::any_io_executor executor;
    std::function<void(const std::string&)> on_warning;
};

SubmissionFeed::SubmissionFeed(const asio::any_io_executor& executor, std::deque<Submission> ready)
    : shared_(std::make_shared<Shared>()), arrived_(executor) {
    shared_->queue = std::move(ready);
    shared_->feed = this;
    shared_->executor = executor;
}

SubmissionFeed::~SubmissionFeed() {
    const std::scoped_lock lock(shared_->mutex);
    shared_->feed = nullptr;
    shared_->executor = nullptr;
    shared_->has_room.notify_one();
}

Task<> SubmissionFeed::fill_from(std::filesystem::path pipe, FieldNames fields,
                                 ReadOptions options) {
    shared_->on_warning = options.on_warning;
    options.on_warning = [shared = shared_](const std::string& text) { shared->warn(text); };
    const std::function<void()> read = [shared = shared_, pipe, fields, options] {
        read_submissions(pipe, fields, options,
                         [&](Submission one) { shared->push(std::move(one)); });
    };
    try {
        co_await base::run_abandonable(read);
    } catch (const Error& error) {
        failure_ = error;
    }
    finish();
}

void SubmissionFeed::finish() {
    finished_ = true;
    arrived_.notify();
}

Task<std::optional<Submission>> SubmissionFeed::next() {
    for (;;) {
        std::optional<Submission> first = shared_->pop();
        if (first || finished_) {
            co_return first;
        }
        co_await arrived_.wait();
    }
}

std::optional<std::size_t> SubmissionFeed::left() const {
    const std::scoped_lock lock(shared_->mutex);
    return finished_ ? std::optional(shared_->queue.size()) : std::nullopt;
}

void SubmissionFeed::rethrow() const {
    if (failure_) {
        throw Error(*failure_);
    }
}

} // namespace mathsolver::cli

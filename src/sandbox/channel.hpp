#pragma once

#include "base/async/semaphore.hpp"
#include "base/async/wakeup.hpp"
#include "base/json.hpp"
#include "base/os/child_process.hpp"

#include <boost/asio/local/stream_protocol.hpp>

#include <map>

namespace mathsolver::sandbox {

/// The socket to one local sandbox and its monitor, with requests multiplexed over it. One waiting
/// caller reads all replies, so no background task is needed.
class Channel {
public:
    /// Keeps `launcher`, whose end would kill the monitor.
    Channel(const asio::any_io_executor& executor, base::Descriptor socket,
            std::shared_ptr<base::ChildProcess> launcher);

    /// Gives the monitor its job. Throws Error if that fails.
    Task<json::value> begin(json::object job);

    /// Once a sandbox runs. Gives null if it ended first. Cancellation stops the request.
    Task<json::value> call(json::object request);

    /// Ends the sandbox, and waits a bounded time for its folder to be removed.
    Task<> end();

    [[nodiscard]] bool is_ready();

    /// It ended because it was idle, and so had started no request that it did not answer.
    [[nodiscard]] bool has_expired() const { return expired_; }

    /// After end(): the monitor had no chance to remove its folder.
    [[nodiscard]] bool was_killed() const { return !monitor_finished_; }

private:
    Task<> send(json::object message);
    Task<json::value> receive();
    Task<> exchange(std::int64_t number, json::object request);
    Task<> read_or_wait();
    Task<> cancel_unless_answered(std::int64_t number);
    Task<> await_closing();

    std::shared_ptr<base::ChildProcess> launcher_;
    asio::local::stream_protocol::socket socket_;
    std::string unread_;
    base::Semaphore writing_{1};
    base::Wakeup reader_done_;
    std::map<std::int64_t, json::value> replies_;
    std::int64_t requests_ = 0;
    bool reading_ = false;
    bool ready_ = false;
    bool ended_ = false;
    bool expired_ = false;
    bool closed_ = false;
    bool monitor_finished_ = false;
};

} // namespace mathsolver::sandbox

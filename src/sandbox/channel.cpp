#include "sandbox/channel.hpp"

#include "base/text.hpp"

#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>

#include <poll.h>

namespace mathsolver::sandbox {
namespace {

constexpr std::size_t longest_reply = std::size_t{128} << 20;

/// Any other error means that the far end has closed.
void throw_if_aborted(const boost::system::error_code& error) {
    if (error == asio::error::operation_aborted) {
        throw boost::system::system_error(error);
    }
}

} // namespace

Channel::Channel(const asio::any_io_executor& executor, base::Descriptor socket,
                 std::shared_ptr<base::ChildProcess> launcher)
    : launcher_(std::move(launcher)), socket_(executor), reader_done_(executor) {
    socket_.assign(asio::local::stream_protocol(), socket.get());
    socket.release();
}

Task<json::value> Channel::begin(json::object job) {
    co_await send(std::move(job));
    json::value reply = co_await receive();
    if (!reply.is_object()) {
        throw Error(ErrorKind::sandbox,
                    "The local sandbox ended as it was starting. It may have been killed, or this "
                    "machine may be short of memory or processes. Try again.");
    }
    if (const auto code = base::string_field(reply, "error"); !code.empty()) {
        const bool misnamed = code == "not_found";
        throw Error(misnamed ? ErrorKind::invalid_input : ErrorKind::sandbox,
                    base::printable(base::string_field(reply, "message")));
    }
    ready_ = reply.get_object().contains("ready");
    co_return reply;
}

Task<json::value> Channel::call(json::object request) {
    const std::int64_t number = ++requests_;
    co_await base::with_cleanup(exchange(number, std::move(request)),
                                cancel_unless_answered(number));
    json::value reply = std::move(replies_[number]);
    replies_.erase(number);
    co_return reply;
}

Task<> Channel::send(json::object message) {
    // The first newline ends any partial line left by a cancelled write.
    const std::string line = (ready_ ? "\n" : "") + base::write_json(std::move(message)) + "\n";
    const auto turn = co_await writing_.acquire();
    boost::system::error_code error;
    co_await asio::async_write(socket_, asio::buffer(line),
                               asio::redirect_error(asio::use_awaitable, error));
    throw_if_aborted(error);
}

/// The next message, or null at the end. A supervisor that is killed may leave half a line.
Task<json::value> Channel::receive() {
    json::value message;
    while (!closed_ && !message.is_object()) {
        boost::system::error_code error;
        const std::size_t size =
            co_await asio::async_read_until(socket_, asio::dynamic_buffer(unread_, longest_reply),
                                            '\n', asio::redirect_error(asio::use_awaitable, error));
        throw_if_aborted(error);
        closed_ = error.failed();
        message = base::parse_json(std::string_view(unread_).substr(0, size)).value_or(nullptr);
        unread_.erase(0, size);
    }
    monitor_finished_ = monitor_finished_ || base::field(message, "last") == true;
    co_return message;
}

Task<> Channel::exchange(std::int64_t number, json::object request) {
    json::object message;
    message["id"] = number;
    message["request"] = std::move(request);
    co_await send(std::move(message));
    while (!ended_ && !replies_.contains(number)) {
        co_await read_or_wait();
    }
}

Task<> Channel::read_or_wait() {
    if (reading_) {
        co_await reader_done_.wait();
        co_return;
    }
    const auto hand_over = [](Channel* self) {
        self->reading_ = false;
        self->reader_done_.notify();
    };
    reading_ = true;
    const std::unique_ptr<Channel, decltype(hand_over)> turn(this, hand_over);

    json::value message = co_await receive();
    if (const auto number = base::integer_field(message, "id")) {
        replies_[*number] = std::move(message.get_object()["reply"]);
    } else {
        ended_ = true;
        expired_ = expired_ || !base::field(message, "expired").is_null();
    }
}

Task<> Channel::cancel_unless_answered(std::int64_t number) {
    if (ended_ || replies_.contains(number)) {
        co_return;
    }
    json::object message;
    message["id"] = number;
    co_await base::race(send(std::move(message)), base::sleep_for(Seconds(1)));
}

bool Channel::is_ready() {
    pollfd hang_up{socket_.native_handle(), 0, 0};
    return ready_ && !ended_ && ::poll(&hang_up, 1, 0) <= 0;
}

Task<> Channel::end() {
    ended_ = true;
    boost::system::error_code ignored;
    // NOLINTNEXTLINE(bugprone-unused-return-value)
    socket_.shutdown(asio::socket_base::shutdown_send, ignored);
    // The monitor kills a sandbox that does not end by itself.
    co_await base::race(await_closing(), base::sleep_for(Seconds(10)));
}

Task<> Channel::await_closing() {
    while (!closed_) {
        co_await read_or_wait();
    }
}

} // namespace mathsolver::sandbox

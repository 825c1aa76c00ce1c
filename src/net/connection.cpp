#include "net/connection.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fmt/format.h>

namespace mathsolver::net {
namespace {

using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t small_buffer = std::size_t{2} << 10;
constexpr std::size_t large_buffer = std::size_t{60} << 10;

} // namespace

Task<> HandshakeQueue::wait_for_turn() {
    const auto turn = co_await turn_.acquire();
    const auto executor = co_await asio::this_coro::executor;
    co_await asio::post(executor, asio::use_awaitable);
}

struct Connection::State : std::enable_shared_from_this<State> {
    explicit State(const asio::any_io_executor& executor) : socket(executor), timer(executor) {}

    /// Moves the idle deadline. The timer is re-armed lazily, so a read costs no timer call.
    void allow(Seconds timeout) {
        limit = timeout;
        deadline = base::after(timeout);
        if (!watching || deadline < timer.expiry()) {
            watch();
        }
    }

    void watch() {
        watching = true;
        timer.expires_at(deadline);
        timer.async_wait([weak = weak_from_this()](const error_code& cancelled) {
            if (const auto self = weak.lock(); self && !cancelled && self->watching) {
                self->on_timer();
            }
        });
    }

    void on_timer() {
        watching = false;
        if (!busy) {
            return; // No operation is pending, so this is no timeout.
        }
        if (Clock::now() < deadline) {
            watch();
            return;
        }
        timed_out = true;
        error_code ignored;
        std::ignore = socket.close(ignored);
    }

    /// The completion token for one step, which must be followed by end_step().
    auto step(Seconds timeout) {
        busy = true;
        allow(timeout);
        return asio::redirect_error(asio::use_awaitable, error);
    }

    /// Throws for a timeout or cancellation, and leaves other errors to the caller.
    void end_step() {
        busy = false;
        if (timed_out) {
            throw Error(ErrorKind::timeout,
                        fmt::format("{} was silent for {:g} s. Try again, or raise --timeout and "
                                    "--work-timeout.",
                                    peer, limit.count()));
        }
        if (error == asio::error::operation_aborted) {
            throw boost::system::system_error(error);
        }
    }

    /// Each of these ends a step.
    std::size_t count_sent(std::size_t count) {
        end_step();
        if (error) {
            connection_lost(peer, error.message());
        }
        return count;
    }

    std::string_view received(std::size_t count) {
        end_step();
        // Many servers close without close_notify. HTTP's framing detects any truncation.
        if (error && error != asio::error::eof) {
            connection_lost(peer, error.message());
        }
        wants_large_buffer = count >= small_buffer;
        return {buffer.get(), count};
    }

    Task<std::size_t> send(std::string_view bytes, Seconds timeout) {
        return socket.async_write_some(asio::buffer(bytes), step(timeout));
    }

    /// A slow stream needs only a small buffer, and there may be thousands of them.
    Task<std::size_t> receive(Seconds timeout) {
        const std::size_t size = wants_large_buffer ? large_buffer : small_buffer;
        if (std::exchange(buffer_size, size) != size) {
            buffer = std::make_unique_for_overwrite<char[]>(size);
        }
        return socket.async_read_some(asio::buffer(buffer.get(), size), step(timeout));
    }

    Task<> send_records(Seconds timeout) {
        while (!tls->outgoing().empty()) {
            tls->sent(count_sent(co_await send(tls->outgoing(), timeout)));
        }
    }

    tcp::socket socket;
    std::optional<TlsSession> tls;
    std::string peer;
    error_code error;
    std::unique_ptr<char[]> buffer;
    std::size_t buffer_size = 0;
    bool wants_large_buffer = false;

    asio::steady_timer timer;
    Seconds limit{};
    Clock::time_point deadline;
    bool watching = false;
    bool busy = false;
    bool timed_out = false;
};

Connection::Connection(const asio::any_io_executor& executor)
    : state_(std::make_shared<State>(executor)) {}

Connection::~Connection() = default;

Task<> Connection::connect(Origin peer, Addresses addresses, Seconds timeout) {
    State& s = *state_;
    s.peer = peer.host_header();
    for (const auto& address : addresses) {
        // An unreachable first address (IPv6, often) must not use up the whole timeout.
        const bool last = &address == &addresses.back();
        const Seconds wait = last ? timeout : std::min(timeout / 2, Seconds(3));
        const tcp::endpoint endpoint(address, peer.port);
        s.socket = tcp::socket(s.timer.get_executor());
        s.timed_out = false;
        if (s.socket.open(endpoint.protocol(), s.error)) {
            continue;
        }
        ::fcntl(s.socket.native_handle(), F_SETFD, FD_CLOEXEC);
        s.socket.set_option(tcp::no_delay(true));
        co_await s.socket.async_connect(endpoint, s.step(wait));
        if (s.timed_out && !last) {
            continue;
        }
        s.end_step();
        if (!s.error) {
            co_return;
        }
    }
    throw Error(ErrorKind::network,
                fmt::format("Cannot connect to {} ({}). Check that the server is up, and the base "
                            "URL and proxy settings.",
                            s.peer, s.error.message()));
}

Task<> Connection::start_tls(const TlsContext& context, HandshakeQueue& later_steps, Origin peer,
                             Seconds timeout) {
    State& s = *state_;
    s.peer = peer.host_header();
    TlsSession& tls = s.tls.emplace(context, peer);
    while (!tls.handshake()) {
        if (!tls.outgoing().empty()) {
            co_await s.send_records(timeout);
            continue;
        }
        const auto bytes = s.received(co_await s.receive(timeout));
        if (bytes.empty()) {
            connection_lost(s.peer, "closed during the TLS handshake");
        }
        tls.receive(bytes);
        co_await later_steps.wait_for_turn();
    }
    // The client's Finished message is sent with the first request, in one packet.
}

Task<> Connection::write(std::string_view bytes, Seconds timeout) {
    State& s = *state_;
    while (!bytes.empty()) {
        if (!s.tls) {
            bytes.remove_prefix(s.count_sent(co_await s.send(bytes, timeout)));
            continue;
        }
        bytes.remove_prefix(s.tls->encrypt(bytes));
        co_await s.send_records(timeout);
    }
}

Task<std::string_view> Connection::read_some(Seconds timeout) {
    State& s = *state_;
    for (;;) {
        if (s.tls) {
            if (const auto plain = s.tls->decrypt(); !plain.empty() || s.tls->is_closed()) {
                co_return plain;
            }
            if (!s.tls->outgoing().empty()) {
                co_await s.send_records(timeout);
            }
        }
        const auto bytes = s.received(co_await s.receive(timeout));
        if (!s.tls || bytes.empty()) {
            co_return bytes;
        }
        s.tls->receive(bytes);
    }
}

void Connection::park() {
    State& s = *state_;
    s.watching = s.wants_large_buffer = false;
    s.timer.cancel();
    if (!s.tls || !s.tls->has_input()) {
        s.buffer.reset();
        s.buffer_size = 0;
    }
}

bool Connection::is_reusable() const {
    if (const auto& tls = state_->tls; tls && (tls->is_closed() || tls->has_input())) {
        return false;
    }
    char byte = 0;
    return ::recv(state_->socket.native_handle(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) < 0 &&
           errno == EAGAIN;
}

} // namespace mathsolver::net

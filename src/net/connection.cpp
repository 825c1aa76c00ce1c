#include "net/connection.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fmt/core.h>

#include <array>

namespace mathsolver::net {
namespace {

using asio::ip::tcp;
using boost::system::error_code;

} // namespace

struct Connection::State : std::enable_shared_from_this<State> {
    // NOLINTNEXTLINE(*-member-init): a page of the buffer costs memory only once it is used.
    explicit State(const asio::any_io_executor& executor) : socket(executor), timer(executor) {}

    /// Moves the deadline. The timer only catches up when it fires, so a read costs no timer call.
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
            return; // The silence is ours, not the peer's.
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

    std::size_t count_received(std::size_t count) {
        end_step();
        // Many servers close without TLS's goodbye. HTTP's framing shows whether that cut anything.
        if (error && error != asio::error::eof) {
            connection_lost(peer, error.message());
        }
        return count;
    }

    Task<std::size_t> send(std::string_view bytes, Seconds timeout) {
        return socket.async_write_some(asio::buffer(bytes), step(timeout));
    }

    Task<std::size_t> receive(std::span<char> space, Seconds timeout) {
        return socket.async_read_some(asio::buffer(space.data(), space.size()), step(timeout));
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
    std::array<char, std::size_t{32} << 10> buffer;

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
        // A dead first address (IPv6, often) must not use up the whole wait.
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

Task<> Connection::start_tls(const TlsContext& context, Origin peer, Seconds timeout) {
    State& s = *state_;
    s.peer = peer.host_header();
    TlsSession& tls = s.tls.emplace(context, peer);
    while (!tls.shake_hands()) {
        if (!tls.outgoing().empty()) {
            co_await s.send_records(timeout);
            continue;
        }
        const std::size_t count = s.count_received(co_await s.receive(tls.space(), timeout));
        if (count == 0) {
            connection_lost(s.peer, "closed during the TLS handshake");
        }
        tls.received(count);
    }
    // Our last words of the handshake leave with the first request, in one packet.
}

Task<> Connection::write(std::string_view bytes, Seconds timeout) {
    State& s = *state_;
    while (!bytes.empty()) {
        if (!s.tls) {
            bytes.remove_prefix(s.count_sent(co_await s.send(bytes, timeout)));
            continue;
        }
        bytes.remove_prefix(s.tls->encrypt(bytes));
        if (s.tls->outgoing().empty()) {
            connection_lost(s.peer, "TLS has stalled");
        }
        co_await s.send_records(timeout);
    }
}

Task<std::string_view> Connection::read_some(Seconds timeout) {
    State& s = *state_;
    if (!s.tls) {
        const std::size_t count = s.count_received(co_await s.receive(s.buffer, timeout));
        co_return std::string_view(s.buffer.data(), count);
    }
    for (;;) {
        if (const std::size_t count = s.tls->decrypt(s.buffer); count > 0 || s.tls->is_closed()) {
            co_return std::string_view(s.buffer.data(), count);
        }
        if (!s.tls->outgoing().empty()) {
            co_await s.send_records(timeout);
            continue;
        }
        const std::size_t count = s.count_received(co_await s.receive(s.tls->space(), timeout));
        if (count == 0) {
            co_return std::string_view();
        }
        s.tls->received(count);
    }
}

void Connection::park() {
    state_->watching = false;
    state_->timer.cancel();
}

bool Connection::is_quiet() const {
    if (const auto& tls = state_->tls; tls && (tls->is_closed() || tls->has_input())) {
        return false;
    }
    char byte = 0;
    return ::recv(state_->socket.native_handle(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) < 0 &&
           errno == EAGAIN;
}

} // namespace mathsolver::net

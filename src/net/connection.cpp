#include "net/connection.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fmt/core.h>
#include <openssl/x509v3.h>

#include <array>
#include <cstdlib>

namespace mathsolver::net {
namespace {

namespace ssl = asio::ssl;
using asio::ip::tcp;
using boost::system::error_code;

void trust_system_roots(ssl::context& context) {
    // A hashed folder is read on demand; parsing the whole bundle costs 13 ms at every start.
    const std::filesystem::path folder = X509_get_default_cert_dir();
    constexpr auto well_known_root = "4042bcee.0"; // ISRG Root X1
    std::error_code missing;
    if (std::getenv("SSL_CERT_FILE") == nullptr && std::getenv("SSL_CERT_DIR") == nullptr &&
        std::filesystem::exists(folder / well_known_root, missing)) {
        context.add_verify_path(folder.string());
    } else {
        context.set_default_verify_paths();
    }
}

void expect_peer(SSL* session, const std::string& host) {
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) {
        return; // An address is never sent as a server name.
    }
    SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    std::string name = host;
    if (SSL_set1_host(session, host.c_str()) != 1 ||
        SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data()) !=
            1) {
        throw Error(ErrorKind::invalid_input, host + " is not a host name. Check the base URL.");
    }
}

} // namespace

struct TlsContext::State {
    ssl::context context{ssl::context::tls_client};
};

TlsContext::TlsContext(const std::filesystem::path& ca_file) : state_(std::make_shared<State>()) {
    auto& context = state_->context;
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    context.set_verify_mode(ssl::verify_peer);
    if (ca_file.empty()) {
        trust_system_roots(context);
    } else if (SSL_CTX_load_verify_file(context.native_handle(), ca_file.c_str()) != 1) {
        ERR_clear_error();
        throw Error(ErrorKind::invalid_input,
                    fmt::format("No certificate could be read from {}. Give --ca-file a PEM file.",
                                ca_file.string()));
    }
}

struct Connection::State : std::enable_shared_from_this<State> {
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

    [[noreturn]] void lost() const {
        throw Error(ErrorKind::network,
                    fmt::format("The connection to {} was lost ({}). Check your network and try "
                                "again.",
                                peer, error.message()));
    }

    tcp::socket socket;
    std::optional<ssl::stream<tcp::socket&>> tls;
    std::string peer;
    error_code error;
    std::array<char, std::size_t{16} << 10> buffer{}; // One TLS record.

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
    auto& tls = s.tls.emplace(s.socket, context.state_->context);
    expect_peer(tls.native_handle(), peer.host);
    co_await tls.async_handshake(ssl::stream_base::client, s.step(timeout));
    s.end_step();

    if (const long verdict = SSL_get_verify_result(tls.native_handle()); verdict != X509_V_OK) {
        throw Error(ErrorKind::certificate,
                    fmt::format("The certificate of {} is not trusted ({}). If this is your own "
                                "server or proxy, name its authority with --ca-file.",
                                s.peer, X509_verify_cert_error_string(verdict)));
    }
    if (s.error.category() == asio::error::get_ssl_category()) {
        throw Error(ErrorKind::protocol,
                    fmt::format("TLS with {} failed ({}). If the server speaks plain HTTP, start "
                                "the base URL with http://.",
                                s.peer, s.error.message()));
    }
    if (s.error) {
        s.lost();
    }
}

Task<> Connection::write(std::string_view bytes, Seconds timeout) {
    State& s = *state_;
    while (!bytes.empty()) {
        if (s.tls) {
            bytes.remove_prefix(
                co_await s.tls->async_write_some(asio::buffer(bytes), s.step(timeout)));
        } else {
            bytes.remove_prefix(
                co_await s.socket.async_write_some(asio::buffer(bytes), s.step(timeout)));
        }
        s.end_step();
        if (s.error) {
            s.lost();
        }
    }
}

Task<std::string_view> Connection::read_some(Seconds timeout) {
    State& s = *state_;
    std::size_t count = 0;
    if (s.tls) {
        count = co_await s.tls->async_read_some(asio::buffer(s.buffer), s.step(timeout));
    } else {
        count = co_await s.socket.async_read_some(asio::buffer(s.buffer), s.step(timeout));
    }
    s.end_step();
    // Many servers close without TLS's goodbye. HTTP's own framing shows whether that cut anything.
    if (s.error && s.error != asio::error::eof && s.error != ssl::error::stream_truncated) {
        s.lost();
    }
    co_return std::string_view(s.buffer.data(), count);
}

void Connection::park() {
    state_->watching = false;
    state_->timer.cancel();
}

bool Connection::is_quiet() const {
    char byte = 0;
    return ::recv(state_->socket.native_handle(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) < 0 &&
           errno == EAGAIN;
}

} // namespace mathsolver::net

#include "net/tls.hpp"

#include <mathsolver/error.hpp>

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

namespace mathsolver::net {
namespace {

template <auto Free> struct Freed {
    void operator()(auto* object) const { Free(object); }
};
using Ticket = std::unique_ptr<SSL_SESSION, Freed<SSL_SESSION_free>>;

template <typename T> T* made(T* object) {
    if (object == nullptr) {
        throw std::bad_alloc();
    }
    return object;
}

/// SSL_get_error() would report stale entries of the error queue. Peeking is cheaper than clearing.
void clear_stale_errors() {
    if (ERR_peek_error() != 0) {
        ERR_clear_error();
    }
}

std::string take_reason() {
    const unsigned long code = ERR_get_error();
    ERR_clear_error();
    if (ERR_SYSTEM_ERROR(code)) {
        return std::generic_category().message(ERR_GET_REASON(code));
    }
    const char* reason = ERR_reason_error_string(code);
    return reason != nullptr ? reason : "no reason given";
}

bool is_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

bool is_present(const std::filesystem::path& path) {
    std::error_code missing;
    return std::filesystem::exists(path, missing);
}

/// A hashed CA directory is read on demand; parsing the whole bundle costs 13 ms at every start.
bool holds_hashed_roots(const std::filesystem::path& folder) {
    return is_present(folder / "4042bcee.0"); // ISRG Root X1
}

/// For an OpenSSL that is not the system's, such as the wheel's, and so has no roots of its own.
void trust_roots_of_distribution(SSL_CTX* context) {
    constexpr auto folder = "/etc/ssl/certs";
    constexpr std::array bundles{
        "/etc/ssl/certs/ca-certificates.crt",                // Debian, Ubuntu, Arch
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", // Fedora, RHEL
        "/etc/pki/tls/certs/ca-bundle.crt",                  // Their older name for it
        "/etc/ssl/ca-bundle.pem",                            // SUSE
        "/etc/ssl/cert.pem",                                 // Alpine
    };
    SSL_CTX_load_verify_dir(context, folder);
    if (holds_hashed_roots(folder)) {
        return;
    }
    for (const char* bundle : bundles) {
        if (SSL_CTX_load_verify_file(context, bundle) == 1) {
            break;
        }
    }
    ERR_clear_error();
}

void trust_system_roots(SSL_CTX* context) {
    const char* folder = X509_get_default_cert_dir();
    const bool chosen = is_set("SSL_CERT_FILE") || is_set("SSL_CERT_DIR");
    if (!chosen && holds_hashed_roots(folder)) {
        SSL_CTX_load_verify_dir(context, folder);
    } else if (chosen || is_present(folder) || is_present(X509_get_default_cert_file())) {
        SSL_CTX_set_default_verify_paths(context);
    } else {
        trust_roots_of_distribution(context);
    }
}

void expect_peer(SSL* session, const std::string& host) {
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) {
        return; // SNI must not carry an IP address.
    }
    SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    std::string name = host;
    if (SSL_set1_host(session, host.c_str()) != 1 ||
        SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data()) !=
            1) {
        throw Error(ErrorKind::invalid_input, host + " is not a host name. Check the base URL.");
    }
}

/// Keeps a copy: OpenSSL makes the original non-resumable if it ends without close_notify.
int on_new_session(SSL* session, SSL_SESSION* ticket) {
    static_cast<Ticket*>(SSL_get_ex_data(session, 0))->reset(SSL_SESSION_dup(ticket));
    return 0;
}

/// The buffers behind a custom BIO, which OpenSSL uses in place of a socket.
struct BioBuffers {
    static BIO* bio_for(BioBuffers& wire) {
        static const std::unique_ptr<BIO_METHOD, Freed<BIO_meth_free>> method([] {
            BIO_METHOD* made_method = made(BIO_meth_new(BIO_TYPE_SOURCE_SINK, "wire"));
            BIO_meth_set_read_ex(made_method, read);
            BIO_meth_set_write_ex(made_method, write);
            BIO_meth_set_ctrl(made_method, control);
            return made_method;
        }());
        BIO* bio = made(BIO_new(method.get()));
        BIO_set_data(bio, &wire);
        BIO_set_init(bio, 1);
        return bio;
    }

    static int read(BIO* bio, char* bytes, std::size_t most, std::size_t* count) {
        std::string_view& incoming = static_cast<BioBuffers*>(BIO_get_data(bio))->incoming;
        BIO_clear_retry_flags(bio);
        *count = incoming.copy(bytes, most);
        incoming.remove_prefix(*count);
        if (*count == 0) {
            BIO_set_retry_read(bio);
        }
        return *count > 0 ? 1 : 0;
    }

    static int write(BIO* bio, const char* bytes, std::size_t size, std::size_t* count) {
        BIO_clear_retry_flags(bio);
        try {
            static_cast<BioBuffers*>(BIO_get_data(bio))->outgoing.append(bytes, size);
        } catch (const std::bad_alloc&) {
            return 0;
        }
        *count = size;
        return 1;
    }

    static long control(BIO* /*bio*/, int command, long /*number*/, void* /*pointer*/) {
        return command == BIO_CTRL_FLUSH ? 1 : 0;
    }

    std::string_view incoming;
    std::string outgoing;
};

} // namespace

struct TlsContext::State {
    /// Resumption skips certificate verification, so a ticket is offered only to its own host.
    std::shared_ptr<Ticket> ticket_of(const Origin& peer) {
        constexpr std::size_t most_hosts = 256; // A remote sandbox may have its own host name.
        if (tickets.size() > most_hosts) {
            tickets.clear();
        }
        auto& ticket = tickets[peer.authority()];
        return ticket ? ticket : ticket = std::make_shared<Ticket>();
    }

    std::unique_ptr<SSL_CTX, Freed<SSL_CTX_free>> context{SSL_CTX_new(TLS_client_method())};
    std::map<std::string, std::shared_ptr<Ticket>> tickets;
    std::array<char, std::size_t{64} << 10> plain{};
};

TlsContext::TlsContext(const std::filesystem::path& ca_file) : state_(std::make_shared<State>()) {
    SSL_CTX* context = state_->context.get();
    if (context == nullptr) {
        throw Error(ErrorKind::network,
                    fmt::format("OpenSSL cannot start ({}). Check OPENSSL_CONF.", take_reason()));
    }
    if (SSL_CTX_get_min_proto_version(context) < TLS1_2_VERSION) {
        SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    }
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    // Not SSL_MODE_RELEASE_BUFFERS, which frees after each record: decrypt() does so after each
    // read.
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL);
    SSL_CTX_sess_set_new_cb(context, on_new_session);
    if (ca_file.empty()) {
        trust_system_roots(context);
    } else if (SSL_CTX_load_verify_file(context, ca_file.c_str()) != 1) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("No certificate could be read from {} ({}). Give --ca-file a PEM "
                                "file.",
                                ca_file.string(), take_reason()));
    }
}

struct TlsSession::State {
    /// Whether the call that gave `result` only needs more bytes.
    [[nodiscard]] bool must_wait(int result) const {
        return SSL_get_error(ssl.get(), result) == SSL_ERROR_WANT_READ;
    }

    std::string peer;
    std::shared_ptr<Ticket> ticket;
    std::shared_ptr<TlsContext::State> context;
    BioBuffers wire;
    std::unique_ptr<SSL, Freed<SSL_free>> ssl;
    std::string fault;
    bool has_connected = false;
    bool closed = false;
};

TlsSession::TlsSession(const TlsContext& context, const Origin& peer)
    : state_(std::make_unique<State>()) {
    State& s = *state_;
    s.peer = peer.host_header();
    s.ticket = context.state_->ticket_of(peer);
    s.ssl.reset(made(SSL_new(context.state_->context.get())));
    s.context = context.state_;
    BIO* bio = BioBuffers::bio_for(s.wire);
    SSL_set_bio(s.ssl.get(), bio, bio);
    SSL_set_ex_data(s.ssl.get(), 0, s.ticket.get());
    expect_peer(s.ssl.get(), peer.host);
    if (*s.ticket) {
        SSL_set_session(s.ssl.get(), Ticket(SSL_SESSION_dup(s.ticket->get())).get());
    }
}

TlsSession::~TlsSession() {
    if (!state_->has_connected) {
        state_->ticket->reset(); // Some servers close the connection on an unknown ticket.
    }
}

bool TlsSession::handshake() {
    State& s = *state_;
    clear_stale_errors();
    const int result = SSL_connect(s.ssl.get());
    if (result != 1 && s.must_wait(result)) {
        return false;
    }
    const std::string reason = take_reason();
    if (const long verdict = SSL_get_verify_result(s.ssl.get()); verdict != X509_V_OK) {
        throw Error(ErrorKind::certificate,
                    fmt::format("The certificate of {} is not trusted ({}). If this is your own "
                                "server or proxy, name its authority with --ca-file.",
                                s.peer, X509_verify_cert_error_string(verdict)));
    }
    if (result != 1) {
        // A failed resumption is retryable: the retry does a full handshake.
        throw Error(*s.ticket ? ErrorKind::network : ErrorKind::protocol,
                    fmt::format("TLS with {} failed ({}). If the server speaks plain HTTP, start "
                                "the base URL with http://.",
                                s.peer, reason));
    }
    return s.has_connected = true;
}

std::size_t TlsSession::encrypt(std::string_view plain) {
    clear_stale_errors();
    std::size_t count = 0;
    if (SSL_write_ex(state_->ssl.get(), plain.data(), plain.size(), &count) != 1) {
        connection_lost(state_->peer, take_reason());
    }
    return count;
}

std::string_view TlsSession::decrypt() {
    State& s = *state_;
    auto& plain = s.context->plain;
    clear_stale_errors();
    std::size_t filled = 0;
    for (std::size_t count = 0; filled < plain.size() && s.fault.empty() && has_input();
         filled += count) {
        if (SSL_read_ex(s.ssl.get(), plain.data() + filled, plain.size() - filled, &count) != 1) {
            s.closed = SSL_get_error(s.ssl.get(), 0) == SSL_ERROR_ZERO_RETURN;
            s.fault = s.closed || s.must_wait(0) ? "" : take_reason();
            break;
        }
    }
    if (filled == 0 && !s.fault.empty()) { // Plaintext before a bad record is returned first.
        connection_lost(s.peer, s.fault);
    }
    if (!has_input()) {
        SSL_free_buffers(s.ssl.get());
    }
    return {plain.data(), filled};
}

bool TlsSession::is_closed() const {
    return state_->closed;
}

bool TlsSession::has_input() const {
    return !state_->wire.incoming.empty() || SSL_has_pending(state_->ssl.get()) == 1;
}

std::string_view TlsSession::outgoing() const {
    return state_->wire.outgoing;
}

void TlsSession::sent(std::size_t count) {
    std::string& outgoing = state_->wire.outgoing;
    std::string(outgoing, count).swap(outgoing);
}

void TlsSession::receive(std::string_view bytes) {
    state_->wire.incoming = bytes;
}

void connection_lost(std::string_view peer, std::string_view reason) {
    throw Error(ErrorKind::network,
                fmt::format("The connection to {} was lost ({}). Check your network and try again.",
                            peer, reason));
}

} // namespace mathsolver::net

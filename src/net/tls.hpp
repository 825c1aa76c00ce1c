#pragma once

#include "net/url.hpp"

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

// TLS as bytes, with no I/O. The only place where OpenSSL's TLS is compiled.
namespace mathsolver::net {

/// The certificates to trust, and each server's ticket for a shorter handshake next time.
class TlsContext {
public:
    /// An empty path means the system's. Throws Error if the file holds no certificate.
    explicit TlsContext(const std::filesystem::path& ca_file);

private:
    friend class TlsSession;
    struct State;
    std::shared_ptr<State> state_;
};

/// The client's end of one connection. After each step, send outgoing(). If the step made no
/// progress and there was nothing to send, fill space() and take the step again.
class TlsSession {
public:
    TlsSession(const TlsContext& context, const Origin& peer);
    TlsSession(const TlsSession&) = delete;
    TlsSession& operator=(const TlsSession&) = delete;
    ~TlsSession();

    /// True when it is done. Throws Error unless the other end proves to be the peer.
    bool shake_hands();

    /// Each returns the number of plain bytes, and throws Error if the connection is broken.
    std::size_t encrypt(std::string_view plain);
    std::size_t decrypt(std::span<char> plain);

    /// Whether the peer has said goodbye.
    [[nodiscard]] bool is_closed() const;

    /// Whether decrypt() has bytes to work on.
    [[nodiscard]] bool has_input() const;

    [[nodiscard]] std::string_view outgoing() const;
    void sent(std::size_t count);

    [[nodiscard]] std::span<char> space() const;
    void received(std::size_t count);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// For a connection that broke, for the `reason` given.
[[noreturn]] void connection_lost(std::string_view peer, std::string_view reason);

} // namespace mathsolver::net

#pragma once

#include "net/connection.hpp"
#include "net/http_wire.hpp"
#include "net/proxy.hpp"

#include <deque>
#include <optional>

namespace mathsolver::net {

/// Opens connections, through a proxy if need be, and pools idle keep-alive ones.
class ConnectionPool {
public:
    /// Throws Error if `ca_file` is given and cannot be used.
    ConnectionPool(asio::any_io_executor executor, const std::filesystem::path& ca_file);

    struct Lease {
        std::unique_ptr<Connection> connection;
        bool is_reused = false; ///< The server may have closed it a moment ago.
    };

    /// An idle connection if `may_reuse` and there is one, or else a new one.
    Task<Lease> acquire(const Origin& origin, const std::optional<Url>& proxy, Seconds timeout,
                        bool may_reuse);
    void keep(const Origin& origin, std::unique_ptr<Connection> connection);

private:
    struct Idle {
        Origin origin;
        std::unique_ptr<Connection> connection;
        Clock::time_point since;
    };

    /// Over TCP alone, through the proxy's tunnel if `origin` has TLS.
    Task<std::unique_ptr<Connection>> connect(Origin origin, std::optional<Url> proxy,
                                              Seconds timeout);
    std::unique_ptr<Connection> take_idle(const Origin& origin);

    asio::any_io_executor executor_;
    std::optional<TlsContext> tls_; ///< Made on first use: plain HTTP does without it.
    HandshakeQueue first_steps_;
    HandshakeQueue later_steps_;
    Resolver resolver_;
    std::deque<Idle> idle_; ///< Oldest first.
};

/// Proxy-Authorization, if the proxy's URL has credentials.
Headers proxy_headers(const Url& proxy);

} // namespace mathsolver::net

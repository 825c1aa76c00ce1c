#include "net/connection_pool.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

namespace mathsolver::net {
namespace {

constexpr std::size_t max_idle = 256;
// NAT routers and firewalls drop idle connections silently.
constexpr std::chrono::seconds max_idle_time{60};

Task<> open_tunnel(Connection& connection, const Origin& origin, const Url& proxy,
                   Seconds timeout) {
    Headers headers = proxy_headers(proxy);
    headers.emplace_back("Host", origin.authority());
    const std::string request = request_head("CONNECT", origin.authority(), headers);
    co_await connection.write(request, timeout);

    ResponseParser parser;
    std::string ignored_body;
    while (!parser.has_head()) {
        const auto bytes = co_await connection.read_some(timeout);
        if (bytes.empty()) {
            throw Error(ErrorKind::network,
                        fmt::format("The proxy {} closed the connection. Check HTTPS_PROXY.",
                                    proxy.origin.authority()));
        }
        parser.feed(bytes, ignored_body);
    }
    if (const int status = parser.head().status; status / 100 != 2) {
        throw Error(status >= 500 ? ErrorKind::network : ErrorKind::permission,
                    fmt::format("The proxy {} would not connect to {} (HTTP {}). Check "
                                "HTTPS_PROXY and its password, or add the host to NO_PROXY.",
                                proxy.origin.authority(), origin.authority(), status));
    }
}

} // namespace

Headers proxy_headers(const Url& proxy) {
    Headers headers;
    if (!proxy.user_info.empty()) {
        headers.emplace_back("Proxy-Authorization", "Basic " + base::to_base64(proxy.user_info));
    }
    return headers;
}

ConnectionPool::ConnectionPool(asio::any_io_executor executor, const std::filesystem::path& ca_file)
    : executor_(std::move(executor)) {
    if (!ca_file.empty()) {
        tls_.emplace(ca_file);
    }
}

Task<ConnectionPool::Lease> ConnectionPool::acquire(const Origin& origin,
                                                    const std::optional<Url>& proxy,
                                                    Seconds timeout, bool may_reuse) {
    if (auto idle = may_reuse ? take_idle(origin) : nullptr) {
        co_return Lease{std::move(idle), true};
    }
    auto connection = co_await connect(origin, proxy, timeout);
    if (origin.tls) {
        co_await first_steps_.wait_for_turn();
        // Late binding: a connection that has come free meanwhile saves the handshake.
        if (auto idle = may_reuse ? take_idle(origin) : nullptr) {
            co_return Lease{std::move(idle), true};
        }
        const TlsContext& tls = tls_ ? *tls_ : tls_.emplace(std::filesystem::path());
        co_await connection->start_tls(tls, later_steps_, origin, timeout);
    }
    co_return Lease{std::move(connection), false};
}

Task<std::unique_ptr<Connection>> ConnectionPool::connect(Origin origin, std::optional<Url> proxy,
                                                          Seconds timeout) {
    const Origin first_hop = proxy ? proxy->origin : origin;
    auto connection = std::make_unique<Connection>(executor_);
    const Addresses addresses = co_await resolver_.resolve(first_hop.host, timeout);
    try {
        co_await connection->connect(first_hop, addresses, timeout);
    } catch (const Error&) {
        resolver_.forget(first_hop.host);
        throw;
    }
    if (origin.tls && proxy) {
        co_await open_tunnel(*connection, origin, *proxy, timeout);
    }
    co_return connection;
}

std::unique_ptr<Connection> ConnectionPool::take_idle(const Origin& origin) {
    while (!idle_.empty() && Clock::now() - idle_.front().since > max_idle_time) {
        idle_.pop_front();
    }
    for (auto place = idle_.end(); place != idle_.begin();) {
        if ((--place)->origin == origin) {
            auto connection = std::move(place->connection);
            place = idle_.erase(place);
            if (connection->is_reusable()) {
                return connection;
            }
        }
    }
    return nullptr;
}

void ConnectionPool::keep(const Origin& origin, std::unique_ptr<Connection> connection) {
    connection->park();
    idle_.push_back({origin, std::move(connection), Clock::now()});
    if (idle_.size() > max_idle) {
        idle_.pop_front();
    }
}

} // namespace mathsolver::net

#pragma once

#include "base/async.hpp"
#include "base/semaphore.hpp"
#include "net/resolver.hpp"
#include "net/tls.hpp"

#include <memory>
#include <string_view>

namespace mathsolver::net {

/// A step of a handshake takes a millisecond or so, and a thousand in a row would hold up every
/// timer. So they take turns with all other work, and the first to finish earn the rest a ticket.
struct HandshakeTurns {
    base::Semaphore first_steps{1};
    base::Semaphore later_steps{1};
};

/// A TCP connection, with or without TLS. Each step throws Error if the peer is silent for longer
/// than its `timeout`, or fails; the connection is then useless.
class Connection {
public:
    explicit Connection(const asio::any_io_executor& executor);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    Task<> connect(Origin peer, Addresses addresses, Seconds timeout);

    /// Verifies that the other end, which may lie beyond a proxy, is `peer`.
    Task<> start_tls(const TlsContext& context, HandshakeTurns& turns, Origin peer,
                     Seconds timeout);

    Task<> write(std::string_view bytes, Seconds timeout);

    /// Valid until the caller next awaits. Empty once the peer has closed.
    Task<std::string_view> read_some(Seconds timeout);

    /// Stops the timer, so that an idle connection gives the `io_context` no work.
    void park();

    /// Whether the peer has neither closed nor spoken since the last read.
    [[nodiscard]] bool is_quiet() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace mathsolver::net

#pragma once

#include "base/async/semaphore.hpp"
#include "base/async/task.hpp"
#include "net/resolver.hpp"
#include "net/tls.hpp"

#include <memory>
#include <string_view>

namespace mathsolver::net {

/// A step of a handshake takes a millisecond or so, and a thousand in a row would starve every
/// timer. So steps queue, and the event loop has a turn before each.
class HandshakeQueue {
public:
    Task<> wait_for_turn();

private:
    base::Semaphore turn_{1};
};

/// A TCP connection, with or without TLS. Each step throws Error if it fails or its idle
/// `timeout` passes; the connection is then unusable.
class Connection {
public:
    explicit Connection(const asio::any_io_executor& executor);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    Task<> connect(Origin peer, Addresses addresses, Seconds timeout);

    /// The TLS handshake with `peer`, perhaps through a proxy tunnel. Verifies its certificate.
    /// The first step is taken at once, and the others queue.
    Task<> start_tls(const TlsContext& context, HandshakeQueue& later_steps, Origin peer,
                     Seconds timeout);

    Task<> write(std::string_view bytes, Seconds timeout);

    /// Valid until the caller next awaits. Empty once the peer has closed.
    Task<std::string_view> read_some(Seconds timeout);

    /// Stops the timer, so that an idle connection gives the `io_context` no work.
    void park();

    /// Whether an idle connection can be reused: neither EOF nor data has arrived.
    [[nodiscard]] bool is_reusable() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace mathsolver::net

#pragma once

#include "support/certificates.hpp"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::test {

struct HttpRequest {
    std::string method;
    std::string target;
    std::map<std::string, std::string> headers; ///< Names in lower case.
    std::string body;
    std::string server_name; ///< From the TLS handshake.

    [[nodiscard]] std::string header(const std::string& name) const;
};

/// The server's end of one connection. Every call blocks that connection's own thread.
class Peer {
public:
    virtual void send(std::string_view bytes) = 0;
    virtual void close() = 0;
    virtual void reset() = 0; ///< Closes with a TCP reset.

    /// Both return early if the client hangs up. `wait_until` then returns false.
    virtual void pause(double seconds) = 0;
    virtual bool wait_until(const std::function<bool()>& condition) = 0;

    /// Relays bytes both ways to another loopback port, as a proxy does.
    virtual void tunnel_to(int port) = 0;

    /// Says nothing more, and keeps the connection open.
    void stall();

    /// `headers` are whole lines, each ending in CRLF.
    void respond(int status, std::string_view body, std::string_view headers = "");
    void begin_stream();
    void send_chunk(std::string_view bytes);
    void end_stream();

protected:
    ~Peer() = default;
};

using Handler = std::function<void(const HttpRequest&, Peer&)>;

/// What a Server's threads are called, to tell them from those of the code under test.
constexpr std::string_view server_thread_name = "test server";

/// An HTTP server on loopback that shares no code with the client under test.
class Server {
public:
    explicit Server(Handler handler, Certificate certificate = Certificate::valid);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    [[nodiscard]] int port() const;
    [[nodiscard]] std::string url() const;
    [[nodiscard]] std::vector<HttpRequest> requests() const;
    [[nodiscard]] int connections() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace mathsolver::test

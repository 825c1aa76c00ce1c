#include "support/server.hpp"

#include "base/os/descriptor.hpp"
#include "base/text.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <poll.h>

#include <array>
#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

namespace mathsolver::test {
namespace {

using base::Descriptor;

sockaddr_in loopback(int port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons(static_cast<std::uint16_t>(port));
    return address;
}

#ifdef __linux__
constexpr short hang_up = POLLRDHUP;

int stream_socket() {
    return ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

int accept_from(int listener) {
    return ::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
}

void send_reset(int socket) {
    const sockaddr nowhere{AF_UNSPEC, {}};
    std::ignore = ::connect(socket, &nowhere, sizeof nowhere);
}
#else
constexpr short hang_up = POLLHUP;

int closed_on_exec(int socket) {
    ::fcntl(socket, F_SETFD, FD_CLOEXEC);
    return socket;
}

int stream_socket() {
    return closed_on_exec(::socket(AF_INET, SOCK_STREAM, 0));
}

int accept_from(int listener) {
    return closed_on_exec(::accept(listener, nullptr, nullptr));
}

/// Closes it abruptly, while its number stays taken.
void send_reset(int socket) {
    const linger at_once{1, 0};
    ::setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    ::dup2(Descriptor(stream_socket()).get(), socket);
}
#endif

bool connect_to(const Descriptor& socket, int port) {
    const auto address = loopback(port);
    return ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) ==
           0;
}

class Link final : public Peer {
public:
    Link(int socket, SSL_CTX* context)
        : socket_(socket), tls_(context != nullptr ? SSL_new(context) : nullptr, SSL_free) {
        const int on = 1;
        ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    }

    bool handshake() {
        return !tls_ || (SSL_set_fd(tls_.get(), socket_.get()) == 1 && SSL_accept(tls_.get()) == 1);
    }

    std::optional<HttpRequest> read_request() {
        while (unread_.find("\r\n\r\n") == std::string::npos) {
            if (!read_more()) {
                return std::nullopt;
            }
        }
        const std::size_t head_size = unread_.find("\r\n\r\n") + 4;
        HttpRequest request = parse_head(std::string_view(unread_).substr(0, head_size));
        const std::size_t length = std::stoul("0" + request.header("content-length"));
        while (unread_.size() < head_size + length) {
            if (!read_more()) {
                return std::nullopt;
            }
        }
        request.body = unread_.substr(head_size, length);
        unread_.erase(0, head_size + length);
        return request;
    }

    void send(std::string_view bytes) override {
        while (!bytes.empty()) {
            const auto count =
                tls_ ? SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()))
                     : ::write(socket_.get(), bytes.data(), bytes.size());
            if (count <= 0) {
                return;
            }
            bytes.remove_prefix(static_cast<std::size_t>(count));
        }
    }

    void close() override {
        closed_ = true;
        ::shutdown(socket_.get(), SHUT_RDWR);
    }

    void reset() override {
        send_reset(socket_.get());
        close();
    }

    void pause(double seconds) override { std::ignore = hangs_up_within(seconds); }

    bool wait_until(const std::function<bool()>& condition) override {
        while (!condition()) {
            if (hangs_up_within(0.005)) {
                return false;
            }
        }
        return true;
    }

    void tunnel_to(int port) override {
        const Descriptor far(stream_socket());
        bool open = connect_to(far, port);
        std::array<pollfd, 2> ends{{{socket_.get(), POLLIN, 0}, {far.get(), POLLIN, 0}}};
        while (open && ::poll(ends.data(), ends.size(), -1) > 0) {
            const std::size_t from = ends[0].revents != 0 ? 0 : 1;
            std::array<char, 4096> bytes{};
            const auto count = ::read(ends[from].fd, bytes.data(), bytes.size());
            open = count > 0 && ::write(ends[1 - from].fd, bytes.data(),
                                        static_cast<std::size_t>(count)) == count;
        }
        close();
    }

private:
    [[nodiscard]] bool hangs_up_within(double seconds) const {
        pollfd watched{socket_.get(), hang_up, 0};
        return ::poll(&watched, 1, static_cast<int>(seconds * 1000)) > 0;
    }

    bool read_more() {
        std::array<char, 16384> bytes{};
        const auto count = tls_ ? SSL_read(tls_.get(), bytes.data(), bytes.size())
                                : ::read(socket_.get(), bytes.data(), bytes.size());
        unread_.append(bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        return count > 0 && !closed_;
    }

    [[nodiscard]] HttpRequest parse_head(std::string_view head) const {
        const auto lines = base::split(base::trim(head), '\n');
        const auto words = base::split(lines[0], ' ');
        HttpRequest request;
        request.method = words[0];
        request.target = words.size() > 1 ? words[1] : "";
        for (std::size_t i = 1; i < lines.size(); ++i) {
            const auto colon = lines[i].find(':');
            request.headers[base::to_lower(lines[i].substr(0, colon))] =
                base::trim(lines[i].substr(colon + 1));
        }
        const char* name =
            tls_ ? SSL_get_servername(tls_.get(), TLSEXT_NAMETYPE_host_name) : nullptr;
        request.server_name = name != nullptr ? name : "";
        return request;
    }

    Descriptor socket_;
    std::unique_ptr<SSL, void (*)(SSL*)> tls_;
    std::string unread_;
    std::atomic<bool> closed_ = false;
};

} // namespace

std::string HttpRequest::header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
}

void Peer::stall() {
    wait_until([] { return false; });
    close();
}

void Peer::respond(int status, std::string_view body, std::string_view headers) {
    send(fmt::format("HTTP/1.1 {} X\r\nrequest-id: req_test\r\n{}content-length: {}\r\n\r\n{}",
                     status, headers, body.size(), body));
}

void Peer::begin_stream() {
    send("HTTP/1.1 200 OK\r\nrequest-id: req_test\r\ncontent-type: text/event-stream; "
         "charset=utf-8\r\ntransfer-encoding: chunked\r\n\r\n");
}

void Peer::send_chunk(std::string_view bytes) {
    if (!bytes.empty()) {
        send(fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes));
    }
}

void Peer::end_stream() {
    send("0\r\n\r\n");
}

struct Server::State {
    void accept_all() {
        for (int socket = 0; (socket = accept_from(listener.get())) >= 0;) {
            if (stopping) {
                ::close(socket);
                return;
            }
            const std::scoped_lock lock(mutex);
            threads.emplace_back(
                [this, &link = links.emplace_back(socket, context.get())] { serve(link); });
        }
    }

    void serve(Link& link) {
        if (link.handshake()) {
            while (const auto request = link.read_request()) {
                {
                    const std::scoped_lock lock(mutex);
                    requests.push_back(*request);
                }
                handler(*request, link);
            }
        }
        link.close();
    }

    Handler handler;
    std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context{nullptr, SSL_CTX_free};
    Descriptor listener{stream_socket()};
    std::atomic<bool> stopping = false;
    int port = 0;
    std::mutex mutex;
    std::vector<HttpRequest> requests;
    std::list<Link> links;
    std::vector<std::thread> threads;
    std::thread acceptor;
};

Server::Server(Handler handler, Certificate certificate) : state_(std::make_unique<State>()) {
    state_->handler = std::move(handler);
    if (certificate != Certificate::none) {
        state_->context.reset(server_context(certificate));
    }
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    const int listener = state_->listener.get();
    if (::bind(listener, generic, size) != 0 || ::listen(listener, SOMAXCONN) != 0 ||
        ::getsockname(listener, generic, &size) != 0) {
        throw std::runtime_error("cannot listen on loopback");
    }
    state_->port = ntohs(address.sin_port);
    state_->acceptor = std::thread([state = state_.get()] { state->accept_all(); });
#ifdef __linux__
    // For the fault sweeps. The threads that it starts inherit the name.
    ::pthread_setname_np(state_->acceptor.native_handle(), server_thread_name.data());
#endif
}

Server::~Server() {
    state_->stopping = true;
    if (::shutdown(state_->listener.get(), SHUT_RDWR) != 0) { // Only Linux wakes the acceptor so.
        connect_to(Descriptor(stream_socket()), state_->port);
    }
    state_->acceptor.join();
    for (auto& link : state_->links) {
        link.close();
    }
    for (auto& thread : state_->threads) {
        thread.join();
    }
}

int Server::port() const {
    return state_->port;
}

std::string Server::url() const {
    return fmt::format("{}://localhost:{}", state_->context ? "https" : "http", port());
}

std::vector<HttpRequest> Server::requests() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->requests;
}

int Server::connections() const {
    const std::scoped_lock lock(state_->mutex);
    return static_cast<int>(state_->links.size());
}

} // namespace mathsolver::test

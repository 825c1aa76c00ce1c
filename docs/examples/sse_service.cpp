// An HTTP service on loopback that streams a solve as server-sent events, and stores nothing:
//
//   sse_service 8000
//   curl -N --data-binary 'plot sin(x)/x' http://127.0.0.1:8000/solve
//
// HTTP runs on the main thread, and the Solver on another.

#include <mathsolver/mathsolver.hpp>

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/json/serialize.hpp>

#include <array>
#include <iostream>
#include <list>

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

namespace {

/// One request, on the socket's executor. Its pending operations keep it alive.
class Client : public std::enable_shared_from_this<Client> {
public:
    explicit Client(tcp::socket socket) : socket_(std::move(socket)) {}

    void start(mathsolver::Solver& solver) {
        http::async_read(socket_, buffer_, parser_,
                         [self = shared_from_this(), &solver](error_code error, std::size_t) {
                             self->answer(error, solver);
                         });
    }

    /// Stops the solve too, so that nobody pays for what is not read.
    void drop() {
        cancel_.emit(asio::cancellation_type::terminal);
        error_code ignored;
        std::ignore = socket_.close(ignored);
    }

private:
    void answer(error_code error, mathsolver::Solver& solver) {
        const auto& request = parser_.get();
        if (error) {
            refuse("400 Bad Request", "Send an HTTP request of at most 1 MiB.");
        } else if (request.count(http::field::origin) > 0) {
            refuse("403 Forbidden", "Any web page can post to loopback, so browsers are refused.");
        } else if (request.method() != http::verb::post || request.target() != "/solve") {
            refuse("404 Not Found", "Post a question to /solve.");
        } else {
            send("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n");
            solve(solver, request.body());
            watch_for_leaving();
        }
    }

    void solve(mathsolver::Solver& solver, const std::string& question) {
        const auto self = shared_from_this();
        const auto home = socket_.get_executor();
        // The observer runs on the Solver's thread, and the handler on ours.
        const mathsolver::Observer observer = [self, home](const mathsolver::Event& event) {
            asio::post(home, [self, line = to_json(event)] { self->send_event("progress", line); });
        };
        const auto handler = [self](std::exception_ptr failure, mathsolver::Solution solution) {
            self->conclude(failure, solution);
        };
        solver.async_solve(
            question, observer,
            asio::bind_cancellation_slot(cancel_.slot(), asio::bind_executor(home, handler)));
    }

    void conclude(const std::exception_ptr& failure, const mathsolver::Solution& solution) {
        is_last_ = true;
        try {
            if (failure) {
                std::rethrow_exception(failure);
            }
            send_event("solution", to_json(solution));
        } catch (const mathsolver::Error& error) {
            const boost::json::object fields{{"kind", to_string(error.kind())},
                                             {"message", error.what()}};
            send_event("error", boost::json::serialize(fields));
        }
    }

    void watch_for_leaving() {
        socket_.async_read_some(asio::buffer(discarded_),
                                [self = shared_from_this()](error_code error, std::size_t) {
                                    error ? self->drop() : self->watch_for_leaving();
                                });
    }

    void refuse(const std::string& status, const std::string& reason) {
        is_last_ = true;
        send("HTTP/1.1 " + status + "\r\nConnection: close\r\n\r\n" + reason + "\n");
    }

    void send_event(const std::string& name, const std::string& line) {
        send("event: " + name + "\ndata: " + line + "\n\n");
    }

    void send(const std::string& bytes) {
        if (unsent_.size() > (std::size_t{128} << 20)) {
            drop(); // It has stopped reading.
            return;
        }
        unsent_ += bytes;
        if (sending_.empty()) {
            write();
        }
    }

    void write() {
        sending_ = std::exchange(unsent_, "");
        asio::async_write(socket_, asio::buffer(sending_),
                          [self = shared_from_this()](error_code error, std::size_t) {
                              self->sending_.clear();
                              if (!error && !self->unsent_.empty()) {
                                  self->write();
                              } else if (error || self->is_last_) {
                                  self->drop();
                              }
                          });
    }

    tcp::socket socket_;
    boost::beast::flat_buffer buffer_;
    http::request_parser<http::string_body> parser_;
    asio::cancellation_signal cancel_;
    std::array<char, 256> discarded_{};
    std::string unsent_;
    std::string sending_;
    bool is_last_ = false;
};

class Service {
public:
    Service(asio::io_context& io, unsigned short port, mathsolver::Solver& solver)
        : acceptor_(io, {asio::ip::address_v4::loopback(), port}), solver_(solver) {
        std::cout << "http://" << acceptor_.local_endpoint() << "/solve\n" << std::flush;
        accept();
    }

    void stop() {
        acceptor_.close();
        for (const auto& weak : clients_) {
            if (const auto client = weak.lock()) {
                client->drop();
            }
        }
    }

private:
    void accept() {
        acceptor_.async_accept([this](error_code error, tcp::socket socket) {
            if (!acceptor_.is_open()) {
                return;
            }
            if (!error) {
                const auto client = std::make_shared<Client>(std::move(socket));
                clients_.remove_if([](const auto& weak) { return weak.expired(); });
                clients_.emplace_back(client);
                client->start(solver_);
            }
            accept();
        });
    }

    tcp::acceptor acceptor_;
    mathsolver::Solver& solver_;
    std::list<std::weak_ptr<Client>> clients_;
};

} // namespace

int main(int argc, char** argv) try {
    asio::io_context io;
    asio::thread_pool mathematics(1);

    auto options = mathsolver::Options::from_environment();
    options.store = false;
    mathsolver::Solver solver(asio::make_strand(mathematics), options);

    asio::signal_set signals(io, SIGINT, SIGTERM);
    Service service(io, static_cast<unsigned short>(argc > 1 ? std::stoi(argv[1]) : 0), solver);
    signals.async_wait([&](error_code, int) { service.stop(); });

    io.run(); // Until the last solve has completed.
    mathematics.join();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

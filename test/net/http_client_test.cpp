#include "net/http_client.hpp"
#include "support/harness.hpp"

#include <atomic>
#include <thread>

namespace mathsolver::test {
namespace {

constexpr Seconds patient{60};

void says_hello(const HttpRequest& /*request*/, Peer& peer) {
    peer.respond(200, "hello");
}

Handler redirects_to(const std::string& location, int status = 307) {
    return [=](const HttpRequest& request, Peer& peer) {
        const bool arrived = request.target == location;
        peer.respond(arrived ? 200 : status, "hello", "location: " + location + "\r\n");
    };
}

Task<std::string> body_of(net::HttpClient& client, net::Request request, Seconds timeout) {
    net::Response response = co_await client.send(request, timeout);
    co_return co_await response.read_up_to(std::size_t{100} << 20, timeout);
}

struct Browser : Loop {
    explicit Browser(const net::ProxyRules& proxies = {})
        : client(io.get_executor(), authority_file(), proxies) {}

    std::string fetch(const std::string& url, const char* method = "GET",
                      Seconds timeout = patient) {
        net::Request request;
        request.method = method;
        request.url = net::parse_url(url).value_or(net::Url());
        request.private_headers = {{"x-api-key", dummy_key}};
        return get(body_of(client, request, timeout));
    }

    Error failure(const std::string& url, const char* method = "GET", Seconds timeout = patient) {
        return error_from([&] { fetch(url, method, timeout); });
    }

    net::HttpClient client;
};

} // namespace

TEST_CASE_FIXTURE(Browser, "a name is sent in the handshake, and an address is not") {
    const Server server(says_hello);
    CHECK(fetch(server.url()) == "hello");
    CHECK(fetch("https://127.0.0.1:" + std::to_string(server.port())) == "hello");
    CHECK(server.requests().at(0).server_name == "localhost");
    CHECK(server.requests().at(1).server_name.empty());
}

TEST_CASE_FIXTURE(Browser, "nothing is sent to a server whose certificate is wrong") {
    for (const auto kind :
         {Certificate::wrong_host, Certificate::expired, Certificate::unknown_authority}) {
        const Server server(says_hello, kind);
        for (const std::string host : {"localhost", "127.0.0.1"}) {
            const Error error = failure("https://" + host + ":" + std::to_string(server.port()));
            CHECK(error.kind() == ErrorKind::certificate);
            CHECK(error.what() == Has("--ca-file"));
        }
        CHECK(server.requests().empty());
    }
}

TEST_CASE_FIXTURE(Browser, "a closed port and a silent handshake are named") {
    std::string port;
    {
        const Server plain(says_hello, Certificate::none);
        port = std::to_string(plain.port());
        CHECK(failure("https://127.0.0.1:" + port, "GET", Seconds(0.3)).kind() ==
              ErrorKind::timeout);
    }
    CHECK(failure("http://127.0.0.1:" + port).what() == Has("Cannot connect to 127.0.0.1:" + port));
}

TEST_CASE_FIXTURE(Browser, "a connection is used again, and replaced if the server closed it") {
    std::atomic<int> seen = 0;
    std::atomic<bool> closed = false;
    const Server server([&](const HttpRequest& request, Peer& peer) {
        const int number = ++seen;
        if (number != 4) {
            says_hello(request, peer);
        }
        // The second closes it while idle; the fourth, just as a request arrives.
        if (number == 2 || number == 4) {
            peer.close();
            closed = true;
        }
    });
    CHECK(fetch(server.url()) + fetch(server.url()) == "hellohello");
    CHECK(server.connections() == 1);
    while (!closed) {
        std::this_thread::yield();
    }
    CHECK(fetch(server.url(), "POST") + fetch(server.url(), "POST") == "hellohello");
    CHECK(server.connections() == 3);
}

TEST_CASE_FIXTURE(Browser, "a stream may be longer than Beast's default limit") {
    const Server server([](const auto&, Peer& peer) {
        peer.begin_stream();
        for (int i = 0; i < 10; ++i) {
            peer.send_chunk(std::string(std::size_t{1} << 20, 'x'));
        }
        peer.end_stream();
    });
    CHECK(fetch(server.url()).size() == std::size_t{10} << 20);
}

TEST_CASE_FIXTURE(Browser, "the key follows a redirect only within its origin") {
    const Server near(redirects_to("/moved"));
    CHECK(fetch(near.url(), "POST") == "hello");
    CHECK(near.requests().at(1).header("x-api-key") == dummy_key);

    const Server stranger(says_hello);
    const Server far(redirects_to(stranger.url() + "/file"));
    CHECK(failure(far.url(), "POST").what() == Has("redirects to " + stranger.url()));
    CHECK(stranger.requests().empty());
    CHECK(fetch(far.url()) == "hello");
    CHECK_FALSE(stranger.requests().at(0).headers.contains("x-api-key"));
}

TEST_CASE_FIXTURE(Browser, "a redirect may not drop TLS, or go round for ever") {
    const Server plain(says_hello, Certificate::none);
    const Server downgrade(redirects_to(plain.url()));
    CHECK(failure(downgrade.url()).what() == Has("redirects to http://"));
    CHECK(plain.requests().empty());
    const Server circle(redirects_to("again"));
    CHECK(failure(circle.url()).what() == Has("circle"));
}

TEST_CASE("a proxy sees its own password, and never the key") {
    const Server server(says_hello);
    const Server proxy(
        [&](const HttpRequest& request, Peer& peer) {
            if (request.header("proxy-authorization") != "Basic bWU6cEB3") {
                peer.respond(407, "");
                return;
            }
            peer.send("HTTP/1.1 200 Connection established\r\n\r\n");
            peer.tunnel_to(server.port());
        },
        Certificate::none);
    const auto address = "@127.0.0.1:" + std::to_string(proxy.port());

    CHECK(Browser({"http://me:p%40w" + address, "", ""}).fetch(server.url()) == "hello");
    const HttpRequest connect = proxy.requests().at(0);
    CHECK(connect.method + " " + connect.target ==
          "CONNECT localhost:" + std::to_string(server.port()));
    CHECK_FALSE(connect.headers.contains("x-api-key"));
    CHECK_FALSE(server.requests().at(0).headers.contains("proxy-authorization"));

    const Error refused = Browser({"http://me:hunter2" + address, "", ""}).failure(server.url());
    CHECK(refused.what() == Has("407"));
    CHECK(refused.what() != Has("hunter2"));

    CHECK(Browser({"http://me:x" + address, "", "localhost"}).fetch(server.url()) == "hello");
    CHECK(proxy.requests().size() == 2);
}

} // namespace mathsolver::test

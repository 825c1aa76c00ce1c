#include "net/http_wire.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE("a chunked response after an informational one, at every split") {
    constexpr std::string_view bytes = "HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\n"
                                       "HTTP/1.1 200 OK\r\nRequest-Id: r1\r\n"
                                       "Transfer-Encoding: chunked\r\n\r\n"
                                       "3\r\nabc\r\n2;x=y\r\nde\r\n0\r\n\r\n";
    for (std::size_t cut = 0; cut < bytes.size(); ++cut) {
        CAPTURE(cut);
        std::string body;
        net::ResponseParser parser;
        parser.feed(bytes.substr(0, cut), body);
        CHECK_FALSE(parser.done());
        parser.feed(bytes.substr(cut), body);
        CHECK(parser.reusable());
        CHECK(parser.head().header("request-id") == "r1");
        CHECK(body == "abcde");
    }
}

TEST_CASE("the shortest chunked bodies, cut at any two places") {
    const std::vector<std::pair<std::string_view, std::string_view>> bodies{
        {"0\r\n\r\n", ""},
        {"00\r\n\r\n", ""},
        {"0\r\nA: b\r\n\r\n", ""},
        {"1\r\nx\r\n0\r\n\r\n", "x"}};
    for (const auto& [bytes, expected] : bodies) {
        for (std::size_t second = 0; second < bytes.size(); ++second) {
            for (std::size_t first = 0; first <= second; ++first) {
                std::string body;
                net::ResponseParser parser;
                parser.feed("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", body);
                parser.feed(bytes.substr(0, first), body);
                parser.feed(bytes.substr(first, second - first), body);
                CHECK_FALSE(parser.done());
                parser.feed(bytes.substr(second), body);
                CHECK(parser.reusable());
                CHECK(body == expected);
            }
        }
    }
}

TEST_CASE("what is not HTTP is refused") {
    std::string body;
    CHECK(error_from([&] { net::ResponseParser().feed("SSH-2.0-OpenSSH\r\n\r\n", body); }).kind() ==
          ErrorKind::protocol);
}

TEST_CASE("a header cannot carry a second one") {
    CHECK(net::request_head("GET", "/", {{"A", "1"}, {"a", "2"}}) ==
          "GET / HTTP/1.1\r\na: 2\r\n\r\n");
    CHECK_THROWS_AS(net::request_head("GET", "/", {{"A", "1\r\nB: 2"}}), Error);
    CHECK_THROWS_AS(net::request_head("GET", "/", {{"A: 1\r\nB", "2"}}), Error);
}

} // namespace mathsolver::test

#include "net/proxy.hpp"

#include <doctest/doctest.h>

#include <ostream>

namespace mathsolver::test {
namespace {

std::string route(std::string_view url, const std::string& exceptions) {
    const net::ProxyRules rules{"secure.invalid:3128", "http://plain.invalid", exceptions};
    const auto proxy = net::proxy_for(rules, net::parse_url(url).value_or(net::Url()).origin);
    return proxy ? proxy->origin.authority() : "direct";
}

} // namespace

TEST_CASE("each scheme has its proxy, and plain loopback has none") {
    CHECK(route("https://api.example.com", "") == "secure.invalid:3128");
    CHECK(route("http://api.example.com", "") == "plain.invalid:80");
    CHECK(route("http://127.0.0.1:8080", "") == "direct");
    CHECK(route("http://[::1]:8080", "") == "direct");
}

TEST_CASE("NO_PROXY names hosts, domains, ports and networks") {
    for (const auto* list : {"*", "example.com", ".example.com", "*.example.com",
                             "other, API.example.com", "other api.example.com:443"}) {
        CHECK_MESSAGE(route("https://api.example.com", list) == "direct", list);
    }
    for (const auto* list : {"ample.com", "example.com:8443", "example.org", ",", "0.0.0.0/0"}) {
        CHECK_MESSAGE(route("https://api.example.com", list) != "direct", list);
    }
    CHECK(route("https://127.1.2.3", "127.1.0.0/16") == "direct");
    CHECK(route("https://127.2.2.3", "127.1.0.0/16") != "direct");
    CHECK(route("https://[::1]:8443", "[::1]:8443") == "direct");
}

} // namespace mathsolver::test

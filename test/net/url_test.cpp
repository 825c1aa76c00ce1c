#include "net/url.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE("a host that begins like an address is read to its end") {
    for (const std::string origin : {"http://10.0.0.1.example.org:99", "https://127.0.0.1-a.test",
                                     "http://1.2.3.4x", "http://10.0.0.1:99"}) {
        const auto url = net::parse_url(origin + "/v1?a=b").value();
        CHECK(url.origin.text() == origin);
        CHECK(url.target == "/v1?a=b");
        const auto base = net::parse_url("https://a.test/").value();
        CHECK(net::follow(base, origin + "/f").value().origin.text() == origin);
    }
    CHECK(net::parse_url("http://me:pw@1.2.3.4.test").value().user_info == "me:pw");
    CHECK_FALSE(net::parse_url("http://a.test:80x/"));
    CHECK_FALSE(net::parse_url("http://10.0.0.1:80x/"));
}

} // namespace mathsolver::test

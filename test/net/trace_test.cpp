#include "net/trace.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE_FIXTURE(Scene, "the trace shows the exchange, and no credential") {
    std::string trace;
    options.trace = [&](const std::string& line) { trace += line + "\n"; };
    options.headers = {{"X-Gateway", "short"}};
    api.add_file("file_plot", "plot.png", png_bytes());
    api.then(fails(529, "overloaded_error", "retry-after-ms: 1\r\nset-cookie: crumb\r\n"));
    api.then(
        plotting_reply().text(std::string("\x1b[2J")).raw(std::string(": ") + dummy_key + "\n\n"));
    CHECK(solve().status == Status::solved);

    CHECK(trace == Has("1 > POST " + options.base_url + "/v1/messages\n"));
    CHECK(trace == Has("1 > x-api-key: [redacted]\n"));
    CHECK(trace == Has(R"("content":"solve x^2 = 2x")"));
    CHECK(trace == Has("1 < HTTP 529\n"));
    CHECK(trace == Has("overloaded_error"));
    CHECK(trace == Has("2 < event: message_stop\n"));
    CHECK(trace == Has("< (1000 bytes)\n"));
    for (const char* secret : {dummy_key, "short", "crumb", "\x1b", "PNG\r"}) {
        CHECK(occurrences(trace, secret) == 0);
    }
}

TEST_CASE("a secret is kept out of the trace wherever a read or a long line cuts it") {
    Options options;
    std::string trace;
    options.api_key = dummy_key;
    options.trace = [&](const std::string& line) { trace += line + "\n"; };
    net::Tracer tracer(options);
    const std::string body =
        std::string(R"({"accessToken": "granted", "echo": ")") + dummy_key + "\"}";
    for (std::size_t cut = 0; cut <= body.size(); ++cut) {
        net::Tracer::Exchange exchange(tracer);
        exchange.request("PUT", "https://a.test/f?signature=signed", {}, {},
                         "{" + std::string(7960 + cut, ' ') + dummy_key);
        exchange.response(
            {302, {{"content-type", "application/json"}, {"location", "/g?s=signed"}}});
        exchange.response_body(body.substr(0, cut), false);
        exchange.response_body(body.substr(cut), true);
    }
    CHECK(occurrences(trace, R"({"accessToken": "[redacted]", "echo": "[redacted]"})") ==
          body.size() + 1);
    CHECK(occurrences(trace, "dummy") + occurrences(trace, "signed") == 0);
}

} // namespace mathsolver::test

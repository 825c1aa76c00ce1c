#include "net/sse_decoder.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

std::string decode(const std::vector<std::string_view>& pieces) {
    net::SseDecoder decoder;
    std::string events;
    for (auto piece : pieces) {
        while (const auto* next = decoder.feed(piece)) {
            events.append(next->name).append("=").append(next->data).append("|");
        }
    }
    return events;
}

} // namespace

TEST_CASE("framing, at every split") {
    constexpr std::string_view bytes = "\xEF\xBB\xBF"
                                       "event: a\r\ndata: π\r\n\r\n"
                                       ": comment\rdata:one\rdata:  two\rid: 5\r\r"
                                       "event: forgotten\n\n"
                                       "data\n\n"
                                       "event: unfinished\ndata: x\n";
    for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
        CAPTURE(cut);
        CHECK(decode({bytes.substr(0, cut), bytes.substr(cut)}) == "a=π|=one\n two|=|");
    }
}

TEST_CASE("an event without end is refused") {
    const std::string mebibyte(std::size_t{1} << 20, 'x');
    const std::vector<std::string_view> pieces(33, mebibyte);
    CHECK(error_from([&] { decode(pieces); }).what() == Has("32 MiB"));
}

} // namespace mathsolver::test

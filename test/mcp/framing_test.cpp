#include "mcp/framing.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE("lines are cut alike at every split, and one past the limit keeps only its id") {
    const std::string fits = R"({"id":1,"a":"12345"})";
    const std::string bytes = fits + "\n \r\n\n" + R"({"a":"123456","id":2})" + "\nlast";
    for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
        mcp::LineFramer framer(fits.size());
        std::string found;
        for (const auto& frames :
             {framer.feed(bytes.substr(0, cut)), framer.feed(bytes.substr(cut)), framer.finish()}) {
            for (const mcp::Frame& frame : frames) {
                found += (frame.too_long ? "long " + base::write_json(frame.id) : frame.text) + "|";
            }
        }
        CHECK(found == fits + "|long 2|last|");
    }
}

TEST_CASE("the id of a message that cannot be parsed is its own, or null") {
    const auto id_of = [](const std::string& text) {
        mcp::IdFinder finder;
        finder.feed(text);
        return base::write_json(finder.id());
    };
    CHECK(id_of(R"({ "id" : "a,}\"" , "x": nonsense})") == R"("a,}\"")");
    CHECK(id_of(R"({"params":{"id":1,"t":"\\"},"id":2,"z":[{"id":3}]})") == "2");
    CHECK(id_of(R"({"t":"\",\"id\":1,\""})") == "null");
    CHECK(id_of(R"({"idle":1})") == "null");
    CHECK(id_of(R"({"id":1.5})") == "null");
    CHECK(id_of(R"({"id":1,"method":)") == "null");
    CHECK(id_of(R"({"id":1}{"id":2})") == "null");
    CHECK(id_of(R"([{"id":1}])") == "null");
    CHECK(id_of(R"({"id":)" + std::string(1017, ' ') + "12345}") == "null");
}

} // namespace mathsolver::test

#include "base/json.hpp"

#include <boost/json/serialize.hpp>
#include <doctest/doctest.h>

#include <ostream>

namespace mathsolver::test {

TEST_CASE("a JSON string is written as Boost writes it") {
    std::string text = "é√😀";
    for (int code = 0; code < 128; ++code) {
        text += static_cast<char>(code);
    }
    const json::value value = json::object{{text, json::array{text, nullptr, ""}}};
    CHECK(base::write_json(value) == json::serialize(value));
}

TEST_CASE("a string of any length may be all escapes") {
    for (std::size_t size = 0; size < 1100; ++size) {
        const json::value value(std::string(size, '\x01') + "√\\");
        REQUIRE(base::write_json(value) == json::serialize(value));
    }
}

TEST_CASE("JSON is written with ordinary fractions") {
    CHECK(base::write_json(json::array{8.4, 2.0, 7, "a\"\n", nullptr}) ==
          R"([8.4,2.0,7,"a\"\n",null])");
}

TEST_CASE("a JsonWriter puts commas between items, empty ones too") {
    base::JsonWriter out;
    out.open('{').name("none").open('[').close(']').name("some").open('[');
    out.open('{').close('}').text("").text_or_null("").value(json::object{{"a", true}});
    out.close(']').name("\"").text_or_null("x").close('}');
    CHECK(std::move(out).finish() == R"({"none":[],"some":[{},"",null,{"a":true}],"\"":"x"})");
}

} // namespace mathsolver::test

#include "base/json.hpp"
#include "base/text.hpp"

#include <boost/json/serialize.hpp>
#include <doctest/doctest.h>

#include <ostream>

namespace mathsolver::test {

TEST_CASE("printable text holds no control sequence and no broken character") {
    CHECK(base::printable("a\x1b[2Jb\r\x07\xC2\x9B"
                          "c\n\t√") == "a[2Jbc\n\t√");
    CHECK(base::printable("caf\xE9") == "caf\uFFFD");
    CHECK(base::excerpt(" 一二\n三四 ", 4) == "一二 三…");
}

TEST_CASE("base64 gives back any bytes") {
    CHECK(base::to_base64("me:pw") == "bWU6cHc=");
    for (const std::string& bytes :
         {std::string(), std::string("\0\xFF", 2), std::string("abcd")}) {
        CHECK(base::from_base64(base::to_base64(bytes)) == bytes);
    }
}

TEST_CASE("a JSON string is written as Boost writes it") {
    std::string text = "é√😀";
    for (int code = 0; code < 128; ++code) {
        text += static_cast<char>(code);
    }
    const json::value value = json::object{{text, json::array{text, nullptr, ""}}};
    CHECK(base::write_json(value) == json::serialize(value));
}

TEST_CASE("JSON is written with ordinary fractions") {
    CHECK(base::write_json(json::array{8.4, 2.0, 7, "a\"\n", nullptr}) ==
          R"([8.4,2.0,7,"a\"\n",null])");
}

} // namespace mathsolver::test

#include "cli/text/keys.hpp"

#include "cli/text/cells.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

std::string spelt(const std::vector<cli::Key>& keys) {
    std::string text;
    for (const auto& key : keys) {
        switch (key.kind) {
        case cli::Key::Kind::character: text += cli::narrow({&key.code, 1}); break;
        case cli::Key::Kind::meta: text += "<alt>" + cli::narrow({&key.code, 1}); break;
        case cli::Key::Kind::paste: text += "[" + key.text + "]"; break;
        case cli::Key::Kind::enter: text += "<enter>"; break;
        case cli::Key::Kind::erase_forward: text += "<delete>"; break;
        }
    }
    return text;
}

std::string keys_of(std::string_view burst) {
    return spelt(cli::KeyDecoder().feed(burst));
}

} // namespace

TEST_CASE("keys are the same wherever their bytes are split") {
    const std::string bytes =
        "三\x1b[D\x1bOA\x1b[3~\x1b[24~\x1b[1;5C\x1b[200~a\r\nb\x03\u009b\x1b[201~\r";
    for (std::size_t split = 0; split <= bytes.size(); ++split) {
        cli::KeyDecoder decoder;
        const std::string first = spelt(decoder.feed(bytes.substr(0, split)));
        CHECK(first + spelt(decoder.feed(bytes.substr(split))) ==
              "三\x02\x10<delete><alt>f[a\nb]<enter>");
        CHECK_FALSE(decoder.is_waiting());
    }
}

TEST_CASE("line breaks inside a burst were pasted") {
    CHECK(keys_of("ab\r") == "ab<enter>");
    CHECK(keys_of("ab\r\r") == "ab<enter><enter>");
    CHECK(keys_of("ab\r\x04") == "ab<enter>\x04");
    CHECK(keys_of("a\r\rb") == "[a\n\nb]");
    CHECK(keys_of("a\r\nb\r\n") == "[a\nb\n]");
    CHECK(keys_of("a\nb\r") == "[a\nb]<enter>");
    CHECK(keys_of("\ra\rb") == "[\na\nb]");
}

TEST_CASE("a paste that never ends is kept, and a lone Escape is not") {
    cli::KeyDecoder decoder;
    CHECK(decoder.feed("\x1b[200~half").empty());
    CHECK(spelt(decoder.give_up()) == "[half]");
    CHECK(decoder.feed("\x1b").empty());
    CHECK(decoder.give_up().empty());
    CHECK(spelt(decoder.feed("b")) == "b");
}

} // namespace mathsolver::test

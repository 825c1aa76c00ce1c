#include "model/transcript/damage.hpp"

#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

/// Of a turn whose reply has this block and then a call.
std::string damage_with(const std::string& block, const std::string& input = "{}") {
    const std::string turn =
        R"([{"role": "user", "content": "2 + 3"}, {"role": "assistant", "content": [)" + block +
        R"(, {"type": "tool_use", "id": "a", "name": "python", "input": )" + input +
        R"(}]}, {"role": "user", "content": [
               {"type": "tool_result", "tool_use_id": "a", "content": "5"}]}])";
    const json::value messages = base::parse_json(turn).value();
    return model::damage_in_messages(messages.as_array());
}

} // namespace

TEST_CASE("A null that a gateway sent for nothing is no damage to a conversation") {
    const std::string text = R"({"type": "text", "text": "5"})";
    for (const char* block : {R"({"type": "text"})", R"({"type": "text", "text": null})",
                              R"({"type": "text", "citations": null})",
                              R"({"type": "thinking", "thinking": null, "signature": "s"})"}) {
        CHECK(damage_with(block).empty());
    }
    CHECK(damage_with(text, "null").empty());

    const std::string refusal = "message 2 has content that cannot be read";
    CHECK(damage_with(R"({"type": "text", "texd": "5"})") == refusal);
    CHECK(damage_with(R"({"type": "text", "text": 5})") == refusal);
    CHECK(damage_with(text, "7") == refusal);
}

} // namespace mathsolver::test

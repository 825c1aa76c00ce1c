#include "model/transcript/transcript.hpp"

namespace mathsolver::model {

void Transcript::save_into(json::object& saved) const {
    saved["system"] = system;
    saved["tools"] = tools;
    saved["messages"] = messages;
    saved["container"] = base::or_null(sandbox_id);
}

void Transcript::restore(const json::value& saved) {
    system = base::string_field(saved, "system");
    tools = base::array_field(saved, "tools");
    messages = base::array_field(saved, "messages");
    sandbox_id = base::string_field(saved, "container");
}

json::value make_message(std::string_view role, json::value content) {
    json::object result;
    result["role"] = role;
    result["content"] = std::move(content);
    return result;
}

json::value text_block(std::string_view text) {
    return json::object{{"type", "text"}, {"text", text}};
}

json::array blocks_of(const json::value& message) {
    const auto* text = base::field(message, "content").if_string();
    return text != nullptr ? json::array(1, text_block(*text))
                           : base::array_field(message, "content");
}

json::object native_of(const json::value& block) {
    const auto* native = base::field(block, "native").if_object();
    return native != nullptr ? *native : json::object();
}

std::string_view continuation_token(const json::array& messages) {
    const auto* blocks =
        messages.empty() ? nullptr : &base::array_field(messages.back(), "content");
    return blocks != nullptr && !blocks->empty() &&
                   base::string_field(blocks->back(), "type") == continuation_block_type
               ? base::string_field(blocks->back(), "token")
               : "";
}

bool is_question(const json::value& message) {
    const auto& blocks = base::array_field(message, "content");
    return base::string_field(message, "role") == "user" &&
           (blocks.empty() || base::string_field(blocks[0], "type") != "tool_result");
}

} // namespace mathsolver::model

#include "model/transcript/handover.hpp"

#include "base/text.hpp"
#include "model/transcript/history.hpp"
#include "model/transcript/hosted_calls.hpp"

#include <fmt/format.h>

#include <map>

namespace mathsolver::model {
namespace {

using base::field;
using base::string_field;

class PortableBlocks {
public:
    /// Null if nothing of the block can be kept.
    json::value of(const json::value& block) {
        const auto type = string_field(block, "type");
        if (type == "image" || type == "document") {
            return json::object{{"type", type}, {"source", field(block, "source")}};
        }
        if (type == "tool_use") {
            // Nine letters and digits are the one form that every server takes.
            const auto id = fmt::format("call{:05}", ++calls_);
            ids_.emplace(string_field(block, "id"), id);
            return json::object{{"type", type},
                                {"id", id},
                                {"name", field(block, "name")},
                                {"input", input_of(block)}};
        }
        if (type == "tool_result") {
            return json::object{{"type", type},
                                {"tool_use_id", take_id(string_field(block, "tool_use_id"))},
                                {"content", field(block, "content")},
                                {"is_error", field(block, "is_error") == true}};
        }
        const std::string text =
            type == "text" ? std::string(string_field(block, "text")) : hosted_block_as_text(block);
        return base::trim(text).empty() ? json::value() : text_block(text);
    }

private:
    /// Some gateways send it as text, which no other server takes.
    static json::value input_of(const json::value& call) {
        json::value input = field(call, "input");
        if (input.is_string()) {
            input = base::parse_json(input.get_string()).value_or(nullptr);
        }
        return input.is_object() ? input : json::value(json::object());
    }

    std::string take_id(std::string_view old) {
        const auto found = ids_.lower_bound(old);
        return found != ids_.end() && found->first == old ? ids_.extract(found).mapped() : "";
    }

    /// Of the calls that await a result, from the old to the new. A server may repeat one.
    std::multimap<std::string, std::string, std::less<>> ids_;
    int calls_ = 0;
};

} // namespace

std::string hosted_block_as_text(const json::value& block) {
    if (is_hosted_call(block)) {
        const auto code = hosted_code_field(string_field(block, "name"));
        const auto& input = field(block, "input");
        const auto source = code ? string_field(input, code->name) : "";
        return fmt::format("\n[In an earlier sandbox, I ran:]\n```\n{}\n```\n",
                           source.empty() ? base::write_json(input) : std::string(source));
    }
    if (!string_field(block, "type").ends_with("_tool_result")) {
        return "";
    }
    const auto& result = field(block, "content");
    return fmt::format("\n[Its output:]\n```\n{}{}{}{}\n```\n", string_field(result, "stdout"),
                       string_field(result, "stderr"), string_field(result, "content"),
                       hosted_error_code(block));
}

void hand_over(Transcript& transcript) {
    PortableBlocks portable;
    json::array messages;
    for (const auto& message : transcript.messages) {
        const auto& content = field(message, "content");
        json::array blocks;
        for (const auto& block : content.is_string()
                                     ? json::array(1, text_block(content.get_string()))
                                     : base::array_field(message, "content")) {
            if (json::value kept = portable.of(block); !kept.is_null()) {
                blocks.push_back(std::move(kept));
            }
        }
        if (!messages.empty() && field(messages.back(), "role") == field(message, "role")) {
            extend_message(messages.back(), blocks);
        } else if (!blocks.empty()) {
            messages.push_back(make_message(string_field(message, "role"), std::move(blocks)));
        }
    }
    transcript.messages = std::move(messages);
    transcript.sandbox_id.clear();
}

} // namespace mathsolver::model

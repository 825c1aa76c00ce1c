#include "model/transcript/damage.hpp"

#include "base/text.hpp"
#include "model/transcript/transcript.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace mathsolver::model {
namespace {

using base::field;
using base::string_field;

/// A gateway may open a block without its text, or with null for it, and then send none.
bool is_bare(const json::object& block) {
    return std::ranges::all_of(block, [](const json::key_value_pair& member) {
        return member.key() == "type" || member.key() == "signature" || member.value().is_null();
    });
}

bool is_whole_block(const json::value& block) {
    const auto type = string_field(block, "type");
    if (type == "text" || type == "thinking") {
        return field(block, type).is_string() || is_bare(block.get_object());
    }
    if (type == "image" || type == "document") {
        const auto& source = field(block, "source");
        return !string_field(source, "media_type").empty() && field(source, "data").is_string();
    }
    if (type == "tool_use") {
        // Some gateways send its text, and some send null where there are no arguments.
        const json::value* input = block.get_object().if_contains("input");
        return field(block, "name").is_string() && input != nullptr &&
               (input->is_object() || input->is_string() || input->is_null());
    }
    if (type == "tool_result") {
        const auto& content = field(block, "content");
        return content.is_string() ||
               (content.is_array() && std::ranges::all_of(content.get_array(), is_whole_block));
    }
    return !type.empty();
}

bool says_something(const json::value& block) {
    const auto type = string_field(block, "type");
    return type == "tool_result" ||
           (type == "text" && !base::trim(string_field(block, "text")).empty());
}

/// Follows the tool calls, each of which the next message must open by answering.
class TurnChecker {
public:
    std::string_view fault_in(const json::value& message) {
        const auto role = string_field(message, "role");
        const auto& content = field(message, "content");
        if (role != "user" && (role != "assistant" || is_first_)) {
            return "has the wrong role";
        }
        is_first_ = false;
        const json::array blocks = blocks_of(message);
        if (!(content.is_string() || content.is_array()) ||
            !std::ranges::all_of(blocks, is_whole_block)) {
            return "has content that cannot be read";
        }
        if ((role == "user" || content.is_string()) &&
            std::ranges::none_of(blocks, says_something)) {
            return "is empty";
        }
        const std::size_t due = unanswered_.size();
        if (due > 0 && (role != "user" || blocks.size() < due)) {
            return "lacks the result of a tool call";
        }
        return follow_calls(blocks, role, due);
    }

    [[nodiscard]] bool is_waiting() const { return !unanswered_.empty(); }

private:
    std::string_view follow_calls(const json::array& blocks, std::string_view role,
                                  std::size_t due) {
        for (std::size_t at = 0; at < blocks.size(); ++at) {
            const auto type = string_field(blocks[at], "type");
            if (at < due) {
                const auto call = unanswered_.find(string_field(blocks[at], "tool_use_id"));
                if (type != "tool_result" || call == unanswered_.end()) {
                    return "lacks the result of a tool call";
                }
                unanswered_.erase(call);
            } else if (type == "tool_result" || (type == "tool_use" && role == "user")) {
                return "has a tool call or a result that is out of place";
            } else if (type == "tool_use") {
                unanswered_.emplace(string_field(blocks[at], "id"));
            }
        }
        return "";
    }

    std::multiset<std::string, std::less<>> unanswered_;
    bool is_first_ = true;
};

} // namespace

std::string damage_in_messages(const json::array& messages) {
    TurnChecker checker;
    for (std::size_t i = 0; i < messages.size(); ++i) {
        if (const auto fault = checker.fault_in(messages[i]); !fault.empty()) {
            return fmt::format("message {} {}", i + 1, fault);
        }
    }
    return checker.is_waiting() ? "the last tool call has no result" : "";
}

} // namespace mathsolver::model

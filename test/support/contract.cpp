#include "support/contract.hpp"

#include "base/json.hpp"

#include <set>

namespace mathsolver::test {
namespace {

using base::array_field;
using base::field;
using base::string_field;

void require(bool holds, const char* rule) {
    if (!holds) {
        throw std::invalid_argument(rule);
    }
}

void check_schema(const json::value& schema) {
    const std::set<std::string_view> known{
        "type",       "enum",  "const", "required", "description",
        "properties", "items", "anyOf", "title",    "additionalProperties"};
    require(schema.is_object(), "a schema must be an object");
    for (const auto& member : schema.get_object()) {
        require(known.contains(member.key()), "a schema has an unsupported keyword");
    }
    require(field(schema, "type") != "object" || field(schema, "additionalProperties") == false,
            "an object needs additionalProperties: false");
    if (const auto* properties = field(schema, "properties").if_object()) {
        for (const auto& property : *properties) {
            check_schema(property.value());
        }
    }
    std::ranges::for_each(array_field(schema, "anyOf"), check_schema);
    if (const auto& items = field(schema, "items"); !items.is_null()) {
        check_schema(items);
    }
}

void check_parameters(const HttpRequest& request, const json::value& body) {
    const std::set<std::string_view> known{"model",    "max_tokens",    "stream", "system",
                                           "thinking", "cache_control", "tools",  "container",
                                           "messages", "output_config"};
    for (const auto& member : body.as_object()) {
        require(known.contains(member.key()),
                "a parameter is unknown, or retired like temperature");
    }
    const auto version = request.header("anthropic-version");
    require(version == "2023-06-01" || version == "2026-10-21", "anthropic-version is wrong");
    require(request.header("content-type") == "application/json", "content-type is wrong");
    require(base::integer_field(body, "max_tokens") > 0, "max_tokens is required");
    require(!field(body, "container").is_object(), "container must be a plain string");
    if (const auto& thinking = field(body, "thinking"); !thinking.is_null()) {
        require(string_field(thinking, "type") == "adaptive", "thinking must be adaptive");
        require(string_field(body, "model").find("-4-5") == std::string_view::npos,
                "this model has no adaptive thinking");
    }
    if (const auto& format = field(field(body, "output_config"), "format"); !format.is_null()) {
        require(field(format, "type") == "json_schema", "the output format is unknown");
        check_schema(field(format, "schema"));
    }
    const auto beta = request.header("anthropic-beta");
    require(beta.find("files-api") == std::string::npos, "that beta selects old shapes");
    for (const auto& tool : array_field(body, "tools")) {
        require((string_field(tool, "type") == "code_execution_20250522") ==
                    (beta == "code-execution-2025-05-22"),
                "the legacy tool and its beta header go together");
    }
}

void check_block(const json::value& block) {
    const auto type = string_field(block, "type");
    require(type != "text" || !string_field(block, "text").empty(), "a text block is empty");
    require(type != "thinking" || field(block, "signature").is_string(), "a signature is missing");
    require(!type.ends_with("tool_use") || field(block, "input").is_object(),
            "an input is missing");
    require(field(block, "incomplete_input").is_null(), "a block has an unknown field");
}

void check_messages(const json::array& messages) {
    require(!messages.empty() && string_field(messages[0], "role") == "user",
            "the first message must be the user's");
    std::set<std::string_view> unanswered;
    for (const auto& message : messages) {
        const auto& blocks = array_field(message, "content");
        require(!blocks.empty() || !string_field(message, "content").empty(), "a message is empty");
        for (std::size_t i = 0, calls = unanswered.size(); i < calls; ++i) {
            require(i < blocks.size() &&
                        unanswered.erase(string_field(blocks[i], "tool_use_id")) == 1,
                    "the next message must open with the result of every call");
        }
        for (const auto& block : blocks) {
            check_block(block);
            if (string_field(block, "type") == "tool_use") {
                unanswered.insert(string_field(block, "id"));
            }
        }
    }
    require(unanswered.empty(), "a tool call has no result");
}

} // namespace

std::string contract_violation(const HttpRequest& request) {
    const auto body = base::parse_json(request.body).value_or(nullptr);
    try {
        require(body.is_object(), "the body is not a JSON object");
        check_parameters(request, body);
        check_messages(array_field(body, "messages"));
    } catch (const std::invalid_argument& violation) {
        return violation.what();
    }
    return "";
}

} // namespace mathsolver::test

#include "anthropic/plain_delta.hpp"

#include "base/json.hpp"
#include "base/text.hpp"

namespace mathsolver::anthropic {
namespace {

bool skip(std::string_view& rest, std::string_view expected) {
    const bool is_next = rest.starts_with(expected);
    rest.remove_prefix(is_next ? expected.size() : 0);
    return is_next;
}

/// Events are padded with spaces before their last brace.
bool skip_brace(std::string_view& rest) {
    rest.remove_prefix(base::run_length(rest, 0, ' '));
    return skip(rest, "}");
}

std::optional<std::int64_t> take_index(std::string_view& rest) {
    constexpr std::size_t most_digits = 6;
    std::int64_t index = 0;
    std::size_t size = 0;
    for (; size < std::min(rest.size(), most_digits) && base::is_digit(rest[size]); ++size) {
        index = (index * 10) + (rest[size] - '0');
    }
    if (size == 0 || (size > 1 && rest[0] == '0')) {
        return std::nullopt;
    }
    rest.remove_prefix(size);
    return index;
}

std::optional<DeltaKind> take_kind(std::string_view& rest) {
    if (skip(rest, R"(text_delta","text":")")) {
        return DeltaKind::text;
    }
    if (skip(rest, R"(input_json_delta","partial_json":")")) {
        return DeltaKind::input;
    }
    if (skip(rest, R"(thinking_delta","thinking":")")) {
        return DeltaKind::thinking;
    }
    return std::nullopt;
}

/// The rest of a string whose quote has been taken. `\u` is left to the general parser.
std::optional<std::string_view> take_string(std::string_view& rest, std::string& unescaped) {
    unescaped.clear();
    std::size_t copied = 0;
    bool is_ascii = true;
    std::size_t at = 0;
    for (; at < rest.size() && rest[at] != '"'; ++at) {
        const auto byte = static_cast<unsigned char>(rest[at]);
        is_ascii = is_ascii && byte < 0x80;
        if (byte < ' ') {
            return std::nullopt;
        }
        if (byte == '\\') {
            const auto known = base::json_escapes.find(at + 1 < rest.size() ? rest[at + 1] : 'u');
            if (known == std::string_view::npos) {
                return std::nullopt;
            }
            unescaped.append(rest, copied, at - copied).push_back(base::json_escaped[known]);
            copied = ++at + 1;
        }
    }
    const std::string_view text =
        copied == 0 ? rest.substr(0, at) : unescaped.append(rest, copied, at - copied);
    rest.remove_prefix(at);
    return skip(rest, "\"") && (is_ascii || base::is_utf8(text)) ? std::optional(text)
                                                                 : std::nullopt;
}

} // namespace

std::optional<PlainDelta> read_plain_delta(std::string_view data, std::string& unescaped) {
    const auto index =
        skip(data, R"({"type":"content_block_delta","index":)") ? take_index(data) : std::nullopt;
    const auto kind = index && skip(data, R"(,"delta":{"type":")") ? take_kind(data) : std::nullopt;
    const auto text = kind ? take_string(data, unescaped) : std::nullopt;
    if (!text || !skip_brace(data) || !skip_brace(data) || !data.empty()) {
        return std::nullopt;
    }
    return PlainDelta{*index, *kind, *text};
}

} // namespace mathsolver::anthropic

#include "base/json.hpp"

#include "base/character_set.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mathsolver::base {
namespace {

void write_string(std::string& out, std::string_view text) {
    static constexpr CharacterSet unescaped(
        [](char c) { return c != '"' && c != '\\' && !is_control(c); });
    if (const auto wanted = out.size() + text.size() + (text.size() / 8); wanted > out.capacity()) {
        out.reserve(std::max(wanted, 2 * out.capacity()));
    }
    out += '"';
    for (out += unescaped.take_from(text); !text.empty(); out += unescaped.take_from(text)) {
        out += '\\';
        if (const auto* known = std::ranges::find(json_escaped, text[0]);
            known != json_escaped.end()) {
            out += json_escapes[static_cast<std::size_t>(known - json_escaped.begin())];
        } else {
            out += fmt::format("u{:04x}", static_cast<int>(text[0]));
        }
        text.remove_prefix(1);
    }
    out += '"';
}

void write(std::string& out, const json::value& value) {
    const char* separator = "";
    if (const auto* object = value.if_object()) {
        out += '{';
        for (const auto& member : *object) {
            out += std::exchange(separator, ",");
            write_string(out, member.key());
            out += ':';
            write(out, member.value());
        }
        out += '}';
    } else if (const auto* array = value.if_array()) {
        out += '[';
        for (const auto& element : *array) {
            out += std::exchange(separator, ",");
            write(out, element);
        }
        out += ']';
    } else if (const auto* string = value.if_string()) {
        write_string(out, *string);
    } else if (const auto* integer = value.if_int64()) {
        out += std::to_string(*integer);
    } else if (value.is_null()) {
        out += "null";
    } else if (const auto* number = value.if_double()) {
        const std::string text = std::isfinite(*number) ? fmt::format("{}", *number) : "null";
        // A whole double stays a double.
        out.append(text).append(text.find_first_of(".en") == std::string::npos ? ".0" : "");
    } else {
        out += json::serialize(value);
    }
}

} // namespace

std::optional<json::value> parse_json(std::string_view text) {
    json::parse_options options;
    options.max_depth = max_json_depth;
    boost::system::error_code error;
    json::value value = json::parse(text, error, {}, options);
    if (error) {
        return std::nullopt;
    }
    return std::optional<json::value>(std::in_place, std::move(value));
}

std::string write_json(const json::value& value) {
    std::string out;
    write(out, value);
    return out;
}

const json::value& field(const json::value& parent, std::string_view name) {
    static const json::value missing;
    const auto* object = parent.if_object();
    const auto* value = object != nullptr ? object->if_contains(name) : nullptr;
    return value != nullptr ? *value : missing;
}

std::string_view string_field(const json::value& parent, std::string_view name) {
    const auto* string = field(parent, name).if_string();
    return string != nullptr ? std::string_view(*string) : std::string_view();
}

const json::array& array_field(const json::value& parent, std::string_view name) {
    static const json::array missing;
    const auto* array = field(parent, name).if_array();
    return array != nullptr ? *array : missing;
}

std::optional<std::int64_t> integer_field(const json::value& parent, std::string_view name) {
    const auto* integer = field(parent, name).if_int64();
    return integer != nullptr ? std::optional(*integer) : std::nullopt;
}

json::value or_null(std::string_view text) {
    return text.empty() ? json::value() : json::value(text);
}

} // namespace mathsolver::base

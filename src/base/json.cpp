#include "base/json.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include <cmath>

namespace mathsolver::base {
namespace {

void write(std::string& out, const json::value& value) {
    const char* separator = "";
    if (const auto* object = value.if_object()) {
        out += '{';
        for (const auto& member : *object) {
            out.append(std::exchange(separator, ",")).append(json::serialize(member.key()));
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

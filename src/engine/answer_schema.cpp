#include "engine/answer_schema.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mathsolver::engine {
namespace {

using base::array_field;
using base::field;

constexpr std::size_t most_schema_bytes = 4096;
constexpr int most_schema_levels = 5;
constexpr std::size_t most_schema_properties = 32;

const json::object& properties_of(const json::value& schema) {
    static const json::object none;
    const auto* properties = field(schema, "properties").if_object();
    return properties != nullptr ? *properties : none;
}

json::array types_of(const json::value& schema) {
    const json::value& type = field(schema, "type");
    return type.is_string() ? json::array(1, type) : array_field(schema, "type");
}

bool is_known_keyword(std::string_view keyword, const json::value& value) {
    const auto is_type = [](const json::value& name) {
        return name.is_string() &&
               base::is_one_of(name.get_string(), {"object", "array", "string", "number", "integer",
                                                   "boolean", "null"});
    };
    const auto* list = value.if_array();
    if (keyword == "type") {
        return list != nullptr ? std::ranges::all_of(*list, is_type) : is_type(value);
    }
    if (keyword == "required") {
        return list != nullptr && std::ranges::all_of(*list, &json::value::is_string);
    }
    if (keyword == "enum" || keyword == "anyOf") {
        return list != nullptr && !list->empty();
    }
    if (keyword == "properties" || keyword == "items" || keyword == "additionalProperties") {
        return value.is_object() || (keyword == "additionalProperties" && value.is_bool());
    }
    if (base::is_one_of(keyword, {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
                                  "minItems", "maxItems", "minLength", "maxLength"})) {
        return value.is_number();
    }
    return base::is_one_of(
        keyword, {"const", "title", "description", "default", "examples", "format", "$schema"});
}

std::string objection_at(const json::value& schema, int level, std::size_t& properties) {
    if (!schema.is_object()) {
        return "each part of it must be an object, such as {type: \"number\"}";
    }
    properties += properties_of(schema).size();
    if (level > most_schema_levels || properties > most_schema_properties) {
        return fmt::format("it may have {} levels and {} properties at most", most_schema_levels,
                           most_schema_properties);
    }
    std::vector<const json::value*> parts;
    for (const auto& [keyword, value] : schema.get_object()) {
        if (!is_known_keyword(keyword, value)) {
            return fmt::format("\"{}\" is not supported, or not with that value",
                               base::excerpt(keyword, 40));
        }
        if ((keyword == "items" || keyword == "additionalProperties") && value.is_object()) {
            parts.push_back(&value);
        }
    }
    for (const auto& property : properties_of(schema)) {
        parts.push_back(&property.value());
    }
    for (const auto& choice : array_field(schema, "anyOf")) {
        parts.push_back(&choice);
    }
    for (const json::value* part : parts) {
        if (auto objection = objection_at(*part, level + 1, properties); !objection.empty()) {
            return objection;
        }
    }
    return "";
}

bool is_of_type(const json::value& value, const json::value& type) {
    if (value.is_number()) {
        const auto number = value.to_number<double>();
        return type == "number" || (type == "integer" && number == std::trunc(number));
    }
    return type == (value.is_bool() ? "boolean" : json::to_string(value.kind()));
}

bool is_same(const json::value& one, const json::value& other) {
    return one.is_number() && other.is_number()
               ? one.to_number<double>() == other.to_number<double>()
               : one == other;
}

/// The keyword of the first bound that is broken, or nothing.
std::string_view broken_bound(const json::value& schema, const json::value& value) {
    const auto bound = [&](std::string_view keyword) {
        const json::value& limit = field(schema, keyword);
        return limit.is_number() ? limit.to_number<double>() : std::nan("");
    };
    const auto outside = [&](double size, std::string_view least, std::string_view most) {
        return size < bound(least) ? least : (size > bound(most) ? most : "");
    };
    if (const auto* text = value.if_string()) {
        const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
        const auto length = std::ranges::count_if(*text, starts_character);
        return outside(static_cast<double>(length), "minLength", "maxLength");
    }
    if (const auto* items = value.if_array()) {
        return outside(static_cast<double>(items->size()), "minItems", "maxItems");
    }
    const double number = value.is_number() ? value.to_number<double>() : std::nan("");
    if (number <= bound("exclusiveMinimum")) {
        return "exclusiveMinimum";
    }
    return number >= bound("exclusiveMaximum") ? "exclusiveMaximum"
                                               : outside(number, "minimum", "maximum");
}

std::string violation_at(const json::value& schema, const json::value& value,
                         const std::string& path) {
    if (!schema.is_object()) {
        return schema == false ? path + " is not allowed" : "";
    }
    const auto fits_none = [](const json::array& choices, const auto& fits) {
        return !choices.empty() && std::ranges::none_of(choices, fits);
    };
    const auto* constant = schema.get_object().if_contains("const");
    std::string_view broken = broken_bound(schema, value);
    if (fits_none(types_of(schema), std::bind_front(is_of_type, std::cref(value)))) {
        broken = "type";
    } else if (fits_none(array_field(schema, "enum"), std::bind_front(is_same, std::cref(value)))) {
        broken = "enum";
    } else if (constant != nullptr && !is_same(*constant, value)) {
        broken = "const";
    } else if (fits_none(array_field(schema, "anyOf"), [&](const json::value& choice) {
                   return violation_at(choice, value, path).empty();
               })) {
        broken = "anyOf";
    }
    if (!broken.empty()) {
        return fmt::format("{} breaks \"{}\": {}", path, broken,
                           base::write_json(field(schema, broken)));
    }
    std::string found;
    if (const auto* items = value.if_array()) {
        for (std::size_t i = 0; i < items->size() && found.empty(); ++i) {
            found =
                violation_at(field(schema, "items"), (*items)[i], fmt::format("{}[{}]", path, i));
        }
    } else if (const auto* members = value.if_object()) {
        for (const auto& name : array_field(schema, "required")) {
            if (!members->contains(name.get_string())) {
                return fmt::format("{} lacks {}", path, base::write_json(name));
            }
        }
        for (const auto* member = members->begin(); member != members->end() && found.empty();
             ++member) {
            const auto* own = properties_of(schema).if_contains(member->key());
            found = violation_at(own != nullptr ? *own : field(schema, "additionalProperties"),
                                 member->value(), path + "." + base::excerpt(member->key(), 40));
        }
    }
    return found;
}

} // namespace

std::string objection_to_schema(const json::value& schema) {
    if (base::write_json(schema).size() > most_schema_bytes) {
        return fmt::format("it may take {} bytes at most", most_schema_bytes);
    }
    std::size_t properties = 0;
    return objection_at(schema, 1, properties);
}

json::value schema_for_server(const json::value& schema) {
    json::object result;
    for (const char* keyword : {"type", "enum", "const", "required", "description"}) {
        if (const auto* value = schema.get_object().if_contains(keyword)) {
            result[keyword] = *value;
        }
    }
    bool is_possible = result.contains("type") || !field(schema, "anyOf").is_null();
    const auto convert = [&](const json::value& part) {
        json::value converted = part.is_object() ? schema_for_server(part) : nullptr;
        is_possible = is_possible && !converted.is_null();
        return converted;
    };
    json::array choices;
    std::ranges::transform(array_field(schema, "anyOf"), std::back_inserter(choices), convert);
    if (!choices.empty()) {
        result["anyOf"] = std::move(choices);
    }
    if (std::ranges::count(types_of(schema), "array") > 0) {
        result["items"] = convert(field(schema, "items"));
    }
    if (std::ranges::count(types_of(schema), "object") > 0) {
        json::object properties;
        for (const auto& [name, property] : properties_of(schema)) {
            properties[name] = convert(property);
        }
        // Closing an object that is meant to be open would leave no room for the answer.
        const json::value& others = field(schema, "additionalProperties");
        is_possible = is_possible && (others == false || (others.is_null() && !properties.empty()));
        result["properties"] = std::move(properties);
        result["additionalProperties"] = false;
    }
    return is_possible ? json::value(std::move(result)) : json::value();
}

std::string violation_of(const json::value& schema, const json::value& value) {
    return violation_at(schema, value, "the answer");
}

} // namespace mathsolver::engine

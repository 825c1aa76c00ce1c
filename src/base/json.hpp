#pragma once

#include <boost/json/value.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mathsolver {
namespace json = boost::json;
} // namespace mathsolver

namespace mathsolver::base {

/// Deeper JSON than this is refused wherever it is read.
constexpr std::size_t max_json_depth = 128;

/// The characters that JSON writes as a backslash and a letter, and those letters.
constexpr std::string_view json_escaped = "\n\\\"\t\r\b\f/";
constexpr std::string_view json_escapes = "n\\\"trbf/";

std::optional<json::value> parse_json(std::string_view text);

/// One line, with fractions as people write them (Boost gives `8.4E0`).
std::string write_json(const json::value& value);

/// Writes objects and arrays in the same way, for what is written too often to be made a tree
/// first.
class JsonWriter {
public:
    /// `bracket` is `{` or `[`, and must be closed by its partner.
    JsonWriter& open(char bracket);
    JsonWriter& close(char bracket);

    /// Of the member whose value comes next.
    JsonWriter& name(std::string_view name);

    JsonWriter& value(const json::value& value);
    JsonWriter& text(std::string_view text);
    JsonWriter& text_or_null(std::string_view text); ///< Null if it is empty.

    std::string finish() && { return std::move(out_); }

private:
    void begin_item();

    std::string out_;
    bool needs_comma_ = false;
};

// Other people's JSON may lack any field or give it any type; these read it as empty.
const json::value& field(const json::value& parent, std::string_view name);
std::string_view string_field(const json::value& parent, std::string_view name);
const json::array& array_field(const json::value& parent, std::string_view name);
std::optional<std::int64_t> integer_field(const json::value& parent, std::string_view name);

template <typename T> json::value or_null(const std::optional<T>& value) {
    return value ? json::value(*value) : json::value();
}
json::value or_null(std::string_view text);

} // namespace mathsolver::base

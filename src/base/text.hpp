#pragma once

#include <charconv>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::base {

constexpr bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_one_of(char c, std::string_view set) {
    // Inlined, this is a few comparisons, where find() would be a call.
    for (const char member : set) {
        if (member == c) {
            return true;
        }
    }
    return false;
}
constexpr bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    for (const auto member : words) {
        if (member.size() == word.size() && (word.empty() || member[0] == word[0]) &&
            member == word) {
            return true;
        }
    }
    return false;
}

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
void replace_all(std::string& text, std::string_view from, std::string_view to);

/// The length of the run of `c` that starts at `at`.
std::size_t run_length(std::string_view text, std::size_t at, char c);

/// The position of what closes the `{` or `[` at `open` in LaTeX, or npos.
std::size_t closing_bracket(std::string_view latex, std::size_t open);

/// False unless the whole text is the number.
template <typename Number> bool read_number(std::string_view text, Number& number) {
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number);
    return result.ec == std::errc() && result.ptr == end;
}

/// Reads the number at the start of `text` as std::from_chars does, which Apple's library has only
/// for integers.
std::from_chars_result read_leading_number(std::string_view text, double& number);
bool read_number(std::string_view text, double& number);

bool is_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t character);

/// The first `count` characters, never part of one.
std::string_view first_characters(std::string_view text, std::size_t count);

/// Valid UTF-8 without control characters other than newline and tab, so safe for a terminal.
std::string printable(std::string_view text);

/// Printable, on one line, and shortened with an ellipsis to about `limit` characters.
std::string excerpt(std::string_view text, std::size_t limit);

/// Letters and digits of any script, and hyphens, with `_` for spaces: safe as a file name.
std::string slug(std::string_view text);

/// A URI holds only ASCII. A link in a document (an IRI) may keep the rest, and stay readable.
enum class NonAscii { encoded, kept };

/// Percent-encodes all but ASCII letters, digits and the characters in `kept`.
std::string percent_encoded(std::string_view text, std::string_view kept, NonAscii non_ascii);

std::string to_base64(std::string_view bytes);
std::string from_base64(std::string_view text);

/// Sixteen random hexadecimal digits.
std::string random_id();
bool is_id(std::string_view text);

} // namespace mathsolver::base

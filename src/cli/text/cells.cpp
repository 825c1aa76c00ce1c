#include "cli/text/cells.hpp"

#include "base/text.hpp"

#include <utf8proc.h>

#include <algorithm>

namespace mathsolver::cli {
namespace {

/// Removes the first character. A byte that is not UTF-8 gives the replacement character.
utf8proc_int32_t take_code(std::string_view& text) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
    return length > 0 ? code : 0xFFFD;
}

bool overrides_direction(utf8proc_int32_t code) {
    return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

} // namespace

std::string harmless(std::string_view text) {
    const std::string printable = base::printable(text);
    std::string result;
    for (std::string_view rest = printable; !rest.empty();) {
        const auto before = rest;
        if (!overrides_direction(take_code(rest))) {
            rest.remove_prefix(std::min(rest.find('\xE2'), rest.size())); // They all start so.
            result += before.substr(0, before.size() - rest.size());
        }
    }
    return result;
}

std::string without_colours(std::string_view text) {
    std::string result;
    for (auto at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
        const auto end = text.find_first_not_of("0123456789;:", at + 2);
        const bool is_colour = end != std::string_view::npos && text[end] == 'm';
        result += text.substr(0, is_colour ? at : at + 2);
        text.remove_prefix(is_colour ? end + 1 : at + 2);
    }
    return result.append(text);
}

std::vector<std::string_view> graphemes(std::string_view text) {
    std::vector<std::string_view> found;
    utf8proc_int32_t state = 0;
    utf8proc_int32_t previous = 0;
    while (!text.empty()) {
        const char* start = text.data();
        const auto code = take_code(text);
        if (found.empty() || utf8proc_grapheme_break_stateful(previous, code, &state)) {
            found.emplace_back(start, text.data());
        } else {
            found.back() = std::string_view(found.back().data(), text.data());
        }
        previous = code;
    }
    return found;
}

std::size_t width_of(std::string_view text) {
    constexpr utf8proc_int32_t emoji_presentation = 0xFE0F;
    int width = 0;
    for (int last = 0; !text.empty(); width += last) {
        const auto code = take_code(text);
        last = code == emoji_presentation ? static_cast<int>(last == 1) : utf8proc_charwidth(code);
    }
    return static_cast<std::size_t>(width);
}

std::string cut_to(std::string_view text, std::size_t columns) {
    if (width_of(text) <= columns) {
        return std::string(text);
    }
    std::string kept;
    std::size_t width = 1;
    for (const auto grapheme : graphemes(text)) {
        width += width_of(grapheme);
        if (width > columns) {
            break;
        }
        kept += grapheme;
    }
    return columns == 0 ? kept : kept + "…";
}

std::size_t whole_characters(std::string_view text) {
    for (std::size_t back = 1; back <= std::min<std::size_t>(3, text.size()); ++back) {
        const auto byte = static_cast<unsigned char>(text[text.size() - back]);
        if ((byte & 0xC0) != 0x80) {
            const auto length = std::size_t{static_cast<unsigned char>(utf8proc_utf8class[byte])};
            return length > back ? text.size() - back : text.size();
        }
    }
    return text.size();
}

std::wstring widen(std::string_view text) {
    std::wstring wide;
    while (!text.empty()) {
        wide += static_cast<wchar_t>(take_code(text));
    }
    return wide;
}

std::string narrow(std::wstring_view text) {
    std::string bytes;
    for (const wchar_t code : text) {
        base::append_utf8(bytes, static_cast<char32_t>(code));
    }
    return bytes;
}

} // namespace mathsolver::cli

#include "base/text.hpp"

#include "base/character_set.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <sys/random.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>

namespace mathsolver::base {
namespace {

constexpr utf8proc_int32_t invalid = -1;
constexpr utf8proc_int32_t last_control = 0x9F;

const unsigned char* unsigned_bytes(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

struct Character {
    utf8proc_int32_t code;
    std::string_view bytes;
};

/// Removes the first character, or one byte if that is not UTF-8.
Character take_character(std::string_view& text) {
    utf8proc_int32_t code = invalid;
    const auto length =
        utf8proc_iterate(unsigned_bytes(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
    const Character character{length > 0 ? code : invalid,
                              text.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1)};
    text.remove_prefix(character.bytes.size());
    return character;
}

/// What is printable with no decoding.
constexpr CharacterSet plain_ascii([](char c) {
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
});

} // namespace

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        }
    }
    return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos;
         end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t done = 0;
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        result.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    if (done > 0) {
        text = std::move(result.append(text, done));
    }
}

std::size_t run_length(std::string_view text, std::size_t at, char c) {
    return std::min(text.find_first_not_of(c, at), text.size()) - at;
}

std::size_t closing_bracket(std::string_view latex, std::size_t open) {
    const char closer = latex[open] == '{' ? '}' : ']';
    int depth = 0;
    for (std::size_t at = open; at < latex.size(); at += latex[at] == '\\' ? 2U : 1U) {
        depth += static_cast<int>(latex[at] == latex[open]) - static_cast<int>(latex[at] == closer);
        if (depth == 0) {
            return at;
        }
    }
    return std::string_view::npos;
}

bool is_utf8(std::string_view text) {
    for (plain_ascii.take_from(text); !text.empty(); plain_ascii.take_from(text)) {
        if (take_character(text).code == invalid) {
            return false;
        }
    }
    return true;
}

void append_utf8(std::string& text, char32_t character) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length =
        utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
}

std::string_view first_characters(std::string_view text, std::size_t count) {
    if (text.size() <= count) {
        return text;
    }
    std::string_view rest = text;
    for (; count > 0 && !rest.empty(); --count) {
        take_character(rest);
    }
    return text.substr(0, text.size() - rest.size());
}

std::string printable(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (result += plain_ascii.take_from(text); !text.empty();
         result += plain_ascii.take_from(text)) {
        const auto [code, bytes] = take_character(text);
        if (code == invalid) {
            result += "\uFFFD";
        } else if (code > last_control) {
            result += bytes;
        }
    }
    return result;
}

std::string excerpt(std::string_view text, std::size_t limit) {
    text = trim(text);
    const auto start = first_characters(text, limit);
    std::string line = printable(start);
    std::ranges::replace_if(line, is_space, ' ');
    return start.size() < text.size() ? line + "…" : line;
}

std::string slug(std::string_view text) {
    std::string result;
    bool gap = false;
    while (!text.empty()) {
        const auto [code, bytes] = take_character(text);
        const auto category = utf8proc_category(code);
        // Letters, marks and numbers are adjacent in utf8proc's list of categories.
        if ((category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) ||
            (code == '-' && !result.empty())) {
            result.append(gap && !result.empty() ? "_" : "").append(bytes);
            gap = false;
        } else if (code == '_' || is_space(bytes[0]) || category == UTF8PROC_CATEGORY_ZS) {
            gap = true;
        }
    }
    return result;
}

std::string percent_encoded(std::string_view text, std::string_view kept, NonAscii non_ascii) {
    std::string encoded;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (is_letter(c) || is_digit(c) || is_one_of(c, kept) ||
            (byte >= 0x80 && non_ascii == NonAscii::kept)) {
            encoded += c;
        } else {
            encoded += fmt::format("%{:02X}", byte);
        }
    }
    return encoded;
}

std::string to_base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), unsigned_bytes(bytes),
                    static_cast<int>(bytes.size()));
    return text;
}

std::string from_base64(std::string_view text) {
    std::string bytes((text.size() + 3) / 4 * 3, '\0');
    const int length = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                       unsigned_bytes(text), static_cast<int>(text.size()));
    const int padding = text.ends_with("==") ? 2 : static_cast<int>(text.ends_with('='));
    bytes.resize(static_cast<std::size_t>(std::max(length - padding, 0)));
    return bytes;
}

bool is_id(std::string_view text) {
    return text.size() == 16 &&
           text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string random_id() {
    // libc++'s random_device needs a descriptor, and there may be none to spare.
    std::uint64_t bits = 0;
    if (::getentropy(&bits, sizeof bits) != 0) {
        throw std::system_error(errno, std::generic_category(), "getentropy");
    }
    return fmt::format("{:016x}", bits);
}

} // namespace mathsolver::base

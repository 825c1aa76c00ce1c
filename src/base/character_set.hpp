#pragma once

#include "base/text.hpp"

#include <array>

namespace mathsolver::base {

/// For loops that pass over most of a long text: a table is several times faster than the tests
/// that it is made from, or than `find_first_not_of`.
class CharacterSet {
public:
    template <typename Test> consteval explicit CharacterSet(Test is_member) {
        for (std::size_t byte = 0; byte < members_.size(); ++byte) {
            members_[byte] = is_member(static_cast<char>(byte));
        }
    }

    [[nodiscard]] constexpr bool has(char c) const {
        return members_[static_cast<unsigned char>(c)];
    }

    /// The members that `text` starts with.
    [[nodiscard]] constexpr std::string_view start_of(std::string_view text) const {
        const char* at = text.data();
        const char* const end = at + text.size();
        while (end - at >= 4 && has(at[0]) && has(at[1]) && has(at[2]) && has(at[3])) {
            at += 4;
        }
        while (at != end && has(*at)) {
            ++at;
        }
        return {text.data(), at};
    }

    /// The same, removed from `text`.
    constexpr std::string_view take_from(std::string_view& text) const {
        const auto run = start_of(text);
        text.remove_prefix(run.size());
        return run;
    }

private:
    std::array<bool, 256> members_{};
};

constexpr bool is_ascii(char c) {
    return static_cast<unsigned char>(c) < 0x80;
}

/// Of ASCII: NUL to the unit separator.
constexpr bool is_control(char c) {
    return static_cast<unsigned char>(c) < ' ';
}

} // namespace mathsolver::base

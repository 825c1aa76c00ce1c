#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::cli {

struct Key {
    enum class Kind {
        character, ///< A control character too. Arrows, Home and End come as Emacs's keys.
        meta,      ///< A character with Alt.
        paste,     ///< Text to insert as it is.
        enter,
        erase_forward,
    };

    Kind kind = Kind::character;
    wchar_t code = 0;
    std::string text;

    bool operator==(const Key&) const = default;
};

constexpr wchar_t control(char letter) {
    return letter & 0x1F;
}

/// Turns what a terminal sends into keys. Escape sequences that mean nothing here are dropped.
class KeyDecoder {
public:
    /// `burst` is what arrived with no pause. Nobody types past Enter that fast, so line breaks
    /// within it were pasted, even if the terminal does not bracket its pastes.
    std::vector<Key> feed(std::string_view burst);

    /// Whether the bytes so far stop inside a sequence, a character or a bracketed paste.
    [[nodiscard]] bool is_waiting() const { return !held_.empty() || pasting_; }

    /// Nothing more has come: a lone Escape is dropped, and a paste is taken as ended.
    std::vector<Key> give_up();

private:
    std::size_t read_key(std::string_view bytes, std::vector<Key>& keys);
    std::size_t read_escape(std::string_view bytes, std::vector<Key>& keys);

    std::string held_;
    std::size_t searched_ = 0; ///< How much of a paste is known not to hold its end.
    bool pasting_ = false;
};

} // namespace mathsolver::cli

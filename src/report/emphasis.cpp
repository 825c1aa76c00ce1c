#include "report/emphasis.hpp"

#include "base/character_set.hpp"
#include "latex/extract_math.hpp"
#include "latex/rewrite.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace mathsolver::report {
namespace {

enum class Flank { space, punctuation, symbol, letter };

Flank flank_of(std::string_view character) {
    if (character.empty() || base::is_space(character[0])) {
        return Flank::space;
    }
    if (base::is_ascii(character[0])) {
        // A disguise stands for punctuation, but the parser does not know it.
        return latex::is_punctuation(character[0]) ? Flank::punctuation : Flank::letter;
    }
    utf8proc_int32_t code = 0;
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(character.data()),
                     std::ssize(character), &code);
    switch (utf8proc_category_string(code)[0]) {
    case 'Z': return Flank::space;
    case 'P': return Flank::punctuation;
    case 'S': return Flank::symbol; // Punctuation to newer parsers only.
    default: return Flank::letter;
    }
}

/// A run of stars or tildes, with the characters on either side.
struct MarkRun {
    std::size_t at = 0;
    std::size_t size = 0;
    std::string_view before;
    std::string_view after;

    /// In `x**(2)` the stars are a power.
    [[nodiscard]] bool is_beside_non_ascii() const { return before.size() > 1 || after.size() > 1; }
};

/// Adds the places where the pair needs a filler.
void mend_pair(const MarkRun& opener, const MarkRun& closer, std::vector<std::size_t>& places) {
    const bool opens = !breaks_flanking(opener.after, opener.before);
    // A single star after a word is a product, as in `长*（宽+1）*高`.
    const bool may_be_product = opener.size == 1 && flank_of(opener.before) == Flank::letter;
    if (may_be_product || (!opens && !opener.is_beside_non_ascii())) {
        return;
    }
    if (!opens) {
        places.push_back(opener.at + opener.size);
    }
    const bool ends_label = base::is_one_of(closer.before, {":", ".", "?", "!"});
    if (breaks_flanking(closer.before, closer.after) &&
        (closer.is_beside_non_ascii() || ends_label || closer.after[0] == latex::token_start)) {
        places.push_back(closer.at);
    }
}

} // namespace

bool breaks_flanking(std::string_view inside, std::string_view outside) {
    const Flank in = flank_of(inside);
    if (in != Flank::punctuation && in != Flank::symbol) {
        return false;
    }
    const Flank out = flank_of(outside);
    return out == Flank::letter || (out == Flank::symbol && in == Flank::punctuation);
}

std::string with_flanking_mended(std::string_view markdown) {
    static constexpr base::CharacterSet unmarked(
        [](char c) { return !base::is_one_of(c, "*~\\\n"); });
    std::array<std::optional<MarkRun>, 4> open; // Tildes, then by the number of stars.
    std::vector<std::size_t> places;
    for (std::size_t at = unmarked.start_of(markdown).size(); at < markdown.size();) {
        const char c = markdown[at];
        const std::size_t size = c == '\\' ? 2 : base::run_length(markdown, at, c);
        if (c == '\n') {
            open = {};
        } else if ((c == '*' && size <= 3) || (c == '~' && size == 2)) {
            const MarkRun run{at, size, last_character(markdown.substr(0, at)),
                              base::first_characters(markdown.substr(at + size), 1)};
            auto& opener = open.at(c == '~' ? 0 : size);
            if (opener && flank_of(run.before) != Flank::space) {
                mend_pair(*opener, run, places);
                opener.reset();
            } else if (flank_of(run.after) != Flank::space) {
                opener = run;
            }
        }
        at = std::min(at + size, markdown.size());
        at += unmarked.start_of(markdown.substr(at)).size();
    }
    std::ranges::sort(places);
    std::string mended;
    std::size_t done = 0;
    for (const std::size_t place : places) {
        mended.append(markdown.substr(done, place - done)).push_back(flanking_filler);
        done = place;
    }
    mended.append(markdown.substr(done));
    return mended;
}

std::string_view last_character(std::string_view text) {
    auto at = text.empty() ? 0 : text.size() - 1;
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) {
        --at;
    }
    return text.substr(at);
}

} // namespace mathsolver::report

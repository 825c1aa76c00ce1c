#include "cli/text/word_wrap.hpp"

#include "base/character_set.hpp"
#include "cli/text/cells.hpp"

#include <algorithm>
#include <utility>

namespace mathsolver::cli {
namespace {

/// Chinese and Japanese may break anywhere, which the terminal does by itself.
bool is_in_word(std::string_view grapheme) {
    return grapheme != " " && grapheme != "\t" && width_of(grapheme) < 2;
}

} // namespace

std::size_t column_after(std::size_t column, std::string_view text, std::size_t width) {
    if (const auto line_break = text.rfind('\n'); line_break != std::string_view::npos) {
        text.remove_prefix(line_break + 1);
        column = 0;
    }
    const auto advance = [&](std::size_t cells) {
        column = column + cells > width ? cells : column + cells;
    };
    // Finding graphemes is slow, and plain ASCII has none to find.
    static constexpr base::CharacterSet one_cell([](char c) { return c >= ' ' && c <= '~'; });
    const std::size_t plain = one_cell.start_of(text).size();
    // The last of them may be the base of what follows.
    const std::size_t certain = plain == text.size() || plain == 0 ? plain : plain - 1;
    for (std::size_t count = 0; count < certain; ++count) {
        advance(1);
    }
    for (const auto grapheme : graphemes(text.substr(certain))) {
        if (grapheme == "\t") {
            column = std::max(column, std::min(column / 8 * 8 + 8, width - 1));
        } else {
            advance(width_of(grapheme));
        }
    }
    return column;
}

WordWrap::Result WordWrap::feed(const Span& span, std::size_t column, std::size_t width) {
    Result result;
    std::string text;
    const auto characters = graphemes(span.text);
    for (auto first = characters.begin(); first != characters.end();) {
        const auto last =
            std::max(std::find_if_not(first, characters.end(), is_in_word), first + 1);
        const std::string_view piece(first->data(), last[-1].data() + last[-1].size());
        if (is_in_word(*first)) {
            const std::size_t shown = word_width_;
            word_width_ += width_of(piece);
            // The last column stays free, since terminals differ on where the cursor is after it.
            // A very long word, such as a path, is left whole for copying.
            if (column + width_of(piece) >= width && column > shown + indent_ &&
                word_width_ <= width / 2) {
                result.erase += shown;
                result.spans.push_back({std::exchange(text, ""), span.style});
                result.spans.push_back({"\n" + std::string(indent_, ' ')});
                result.spans.insert(result.spans.end(), word_.begin(), word_.end());
                column = indent_ + shown;
            }
            word_.resize(word_width_ <= width / 2 ? word_.size() : 0);
            word_.push_back({std::string(piece), span.style});
        } else {
            word_.clear();
            word_width_ = 0;
        }
        if (column == indent_ && indent_ < width / 3 && (piece == " " || piece == "•")) {
            ++indent_;
        }
        if (piece != " " || column < width) {
            text += piece;
            column = column_after(column, piece, width);
        }
        first = last;
    }
    result.spans.push_back({std::move(text), span.style});
    return result;
}

} // namespace mathsolver::cli

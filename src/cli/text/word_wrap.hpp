#pragma once

#include "cli/text/prose.hpp"

namespace mathsolver::cli {

/// Where the cursor is after the text, from `column`. At `width`, the next character wraps.
std::size_t column_after(std::size_t column, std::string_view text, std::size_t width);

/// Breaks streaming text between words without holding any back: a word that turns out not to fit
/// is taken back from the screen and written again on the next row.
class WordWrap {
public:
    struct Result {
        std::size_t erase = 0;   ///< Columns to the left of the cursor.
        std::vector<Span> spans; ///< To write then.
    };

    /// `span` holds no line break: each line has a WordWrap of its own.
    Result feed(const Span& span, std::size_t column, std::size_t width);

private:
    std::vector<Span> word_; ///< The one that the cursor is at the end of.
    std::size_t word_width_ = 0;
    std::size_t indent_ = 0; ///< Of the line, with its bullet. Its further rows have the same.
};

} // namespace mathsolver::cli

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::cli {

/// The line being edited, in rows that no terminal needs to wrap.
struct LinePicture {
    std::vector<std::string> rows;
    std::size_t cursor_row = 0;
    std::size_t cursor_offset = 0; ///< In the bytes of its row.

    /// `cursor` counts bytes of `text`. Of more than `height` rows, those at the cursor are kept.
    static LinePicture of(std::string_view text, std::size_t cursor, std::size_t width,
                          std::size_t height);

    /// The rows above the cursor, once the terminal has rewrapped these to a new width.
    [[nodiscard]] std::size_t rows_above_cursor(std::size_t new_width) const;
};

/// The bytes that replace `shown` on the screen by `wanted`. The cursor is `rows_up` below its top.
std::string redraw(const LinePicture& shown, std::size_t rows_up, const LinePicture& wanted);

} // namespace mathsolver::cli

#pragma once

#include <string>
#include <string_view>
#include <vector>

// How text falls into a terminal's cells.
namespace mathsolver::cli {

/// Valid UTF-8 with nothing that controls a terminal or reorders what it shows. Newlines and tabs
/// stay.
std::string harmless(std::string_view text);

/// Without the colour sequences that programs print, which would leave `[31m` behind.
std::string without_colours(std::string_view text);

/// What a reader takes for single characters: a letter with its accents, or a whole emoji.
std::vector<std::string_view> graphemes(std::string_view text);

/// The columns that one line takes. Terminals differ on joined emoji; this is the most they take.
std::size_t width_of(std::string_view text);

/// Shortened with an ellipsis if it is wider than `columns`.
std::string cut_to(std::string_view text, std::size_t columns);

/// The length of the text less a last character whose bytes have not all come.
std::size_t whole_characters(std::string_view text);

std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

} // namespace mathsolver::cli

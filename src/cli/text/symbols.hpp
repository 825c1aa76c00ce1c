#pragma once

#include <optional>
#include <string>
#include <string_view>

// What LaTeX's names look like in Unicode.
namespace mathsolver::cli::math {

/// Decides the spaces round an atom, and where brackets are needed.
enum class Kind {
    letter, ///< Or any other single factor.
    number,
    word, ///< Text, which brings its own spaces.
    function,
    large, ///< A sum, an integral or a limit.
    binary,
    relation,
    comma,
    open,
    close,
    postfix,
    space,
    fraction,
    root,
};

struct Symbol {
    std::string_view text;
    Kind kind;
};

/// By its command's name, without the backslash.
std::optional<Symbol> find_symbol(std::string_view name);

/// Of a character that was written as itself.
Kind kind_of(std::string_view character);

/// The combining mark of `hat`, `bar` and the like, or empty.
std::string_view accent_mark(std::string_view name);

/// Nothing, unless Unicode has every character in that position.
std::optional<std::string> raised(std::string_view text);
std::optional<std::string> lowered(std::string_view text);

std::string double_struck(std::string_view text);
std::string calligraphic(std::string_view text);

} // namespace mathsolver::cli::math

#pragma once

#include <string>
#include <string_view>
#include <vector>

// Markdown knows no mathematics, and would take a formula apart. So formulas and fenced code are
// lifted out of a text before it is parsed. Nothing's safety rests on this: see tree.hpp.
namespace mathsolver::report {

/// Whose text it is, and so how much of it is markup.
enum class Voice {
    model,   ///< Markdown, but untrusted.
    typed,   ///< `2*x*3` is not emphasis. Only formulas and code are markup.
    line,    ///< The same, as part of a line.
    trusted, ///< A template: Markdown with HTML, links and images.
};

struct Lifted {
    enum class Kind { inline_formula, display_formula, code };

    Kind kind;
    std::string content;
    std::string language;
    std::string_view source;
};

struct LiftedText {
    std::string text; ///< Markdown, with a token in place of each part.
    std::vector<Lifted> parts;
};

// A token is a part's index between these two.
constexpr char token_start = '\x01';
constexpr char token_end = '\x02';

/// Characters that the parser must not act on travel as the control characters from here on.
constexpr char first_disguise = '\x0E';
constexpr std::string_view disguised = "<:|&`-";

/// `text` must be printable, and outlive the result. Takes time in proportion to its size.
LiftedText lift(std::string_view text, Voice voice);

} // namespace mathsolver::report

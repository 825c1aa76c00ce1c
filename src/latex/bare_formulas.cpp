#include "latex/bare_formulas.hpp"

#include "latex/delimiters.hpp"
#include "latex/rewrite.hpp"

#include <algorithm>

namespace mathsolver::latex {
namespace {

bool holds_latex(std::string_view text) {
    return text.find('\\') != std::string_view::npos || text.find("^{") != std::string_view::npos ||
           text.find("_{") != std::string_view::npos;
}

bool is_word(std::string_view chunk) {
    const auto letters = letters_at(chunk, 0);
    const auto after = chunk.substr(letters.size());
    return after.find_first_not_of(",.:;") == std::string_view::npos &&
           (is_prose_word(letters) || base::is_one_of(letters, {"So", "so", "We", "we", "by"}));
}

/// Without what only lays out a displayed formula.
std::string without_display_marks(std::string_view line) {
    for (const std::string_view mark : {"$$", "\\[", "\\]", "\\\\"}) {
        line = base::trim(line);
        line.remove_suffix(line.ends_with(mark) ? mark.size() : 0);
        line.remove_prefix(line.starts_with(mark) ? mark.size() : 0);
    }
    const bool has_columns = line.find("\\begin") != std::string_view::npos;
    std::string bare;
    for (const char c : base::trim(line)) {
        if (c != '&' || has_columns || bare.ends_with('\\')) {
            bare += c;
        }
    }
    return bare;
}

} // namespace

std::string with_delimiters(std::string_view line) {
    if (!holds_latex(line) && line.find("&=") == std::string_view::npos) {
        return std::string(line);
    }
    const std::string bare = without_display_marks(line);
    for (std::size_t at = 0; at < bare.size(); at += bare[at] == '\\' ? 2U : 1U) {
        if (bare[at] == '$' || (bare[at] == '\\' && base::is_one_of(bare[at + 1], "(["))) {
            return std::string(line);
        }
    }
    std::string out;
    std::string formula;
    const auto end_formula = [&] {
        const std::string latex(base::trim(formula));
        out += latex.empty() ? "" : (holds_latex(latex) ? "\\(" + latex + "\\) " : latex + " ");
        formula.clear();
    };
    std::ptrdiff_t depth = 0;
    for (const auto chunk : base::split(bare, ' ')) {
        if (depth <= 0 && is_word(chunk)) {
            end_formula();
            out.append(chunk).push_back(' ');
        } else {
            formula.append(chunk).push_back(' ');
            depth += std::ranges::count(chunk, '{') - std::ranges::count(chunk, '}');
        }
    }
    end_formula();
    return std::string(base::trim(out));
}

} // namespace mathsolver::latex

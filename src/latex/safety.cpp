#include "latex/safety.hpp"

#include "latex/rewrite.hpp"

#include <algorithm>

namespace mathsolver::latex {
namespace {

/// KaTeX makes as many columns as `alignat` asks for.
bool asks_for_many_columns(std::string_view after_name) {
    const auto count = after_name.substr(std::min(after_name.find('}'), after_name.size()), 4);
    return count.starts_with("}") && count.size() == 4 &&
           !(count[1] == '{' && base::is_digit(count[2]) && count[3] == '}');
}

} // namespace

bool may_be_typeset(std::string_view latex) {
    if (latex.size() > longest_formula) {
        return false;
    }
    if (latex.find('\\') == std::string_view::npos || is_ordinary(latex)) {
        return true;
    }
    // As it will be typeset: what rewriting drops must not join the parts of a name.
    const std::string text = rewrite_latex(latex, Dialect::katex);
    for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
        const auto name = letters_at(text, at + 1);
        const auto rest = std::string_view(text).substr(at + 1 + name.size(), 40);
        if (name.ends_with("def") || name.ends_with("command") || name.starts_with("html") ||
            name.ends_with("environment") || name.starts_with("Declare") ||
            base::is_one_of(name, {"let", "futurelet", "csname", "require", "setOptions", "href",
                                   "url", "includegraphics", "style", "class", "cssId", "data",
                                   "bbox", "unicode", "mmlToken", "Newextarrow"}) ||
            (name == "begin" && rest.starts_with("{alignedat") && asks_for_many_columns(rest))) {
            return false;
        }
    }
    return true;
}

} // namespace mathsolver::latex

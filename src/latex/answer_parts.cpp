#include "latex/answer_parts.hpp"

#include "latex/rewrite.hpp"

#include <algorithm>

namespace mathsolver::latex {
namespace {

/// Removes spaces of every kind from its start.
void skip_spacing(std::string_view& latex) {
    for (bool goes_on = true; goes_on;) {
        latex.remove_prefix(std::min(latex.find_first_not_of(" \t\n~"), latex.size()));
        goes_on = false;
        for (const std::string_view space : {"\\quad", "\\qquad", "\\ ", "\\,", "\\;"}) {
            if (latex.starts_with(space)) {
                latex.remove_prefix(space.size());
                goes_on = true;
            }
        }
    }
}

/// As in `a`, `iv`, `12` and `b.ii`.
bool names_a_part(std::string_view name) {
    return !name.empty() && std::ranges::all_of(base::split(name, '.'), [](std::string_view one) {
        return (one.size() == 1 && is_alphanumeric(one[0])) ||
               (!one.empty() && one.find_first_not_of("ivx") == std::string_view::npos) ||
               (one.size() == 2 && std::ranges::all_of(one, base::is_digit));
    });
}

/// The label that the text starts with, bare or in `\text`, and all that follows it.
AnswerPart labelled_rest(std::string_view latex) {
    constexpr std::string_view in_text = "\\text{";
    skip_spacing(latex);
    const bool is_text = latex.starts_with(in_text);
    auto rest = latex.substr(is_text ? in_text.size() : 0);
    const auto label = rest.substr(0, rest.substr(0, 12).find(')') + 1);
    rest.remove_prefix(label.size());
    const auto gap = rest.substr(0, is_text ? base::run_length(rest, 0, ' ') + 1 : 1);
    if (!label.starts_with('(') || !names_a_part(label.substr(1, label.size() - 2)) ||
        !gap.ends_with(is_text ? '}' : ' ')) {
        return {"", latex};
    }
    rest.remove_prefix(gap.size());
    skip_spacing(rest);
    return rest.empty() ? AnswerPart{"", latex} : AnswerPart{label, rest};
}

int depth_change(std::string_view token) {
    if (base::is_one_of(token,
                        {"(", "[", "{", "\\{", "\\left", "\\begin", "\\langle", "\\lbrace"})) {
        return 1;
    }
    return base::is_one_of(token,
                           {")", "]", "}", "\\}", "\\right", "\\end", "\\rangle", "\\rbrace"})
               ? -1
               : 0;
}

/// Whether what comes before the next semicolon says what it is.
bool is_statement(std::string_view latex) {
    latex = latex.substr(0, latex.find(';'));
    return latex.find('=') != std::string_view::npos ||
           latex.find("\\text") != std::string_view::npos;
}

} // namespace

std::vector<AnswerPart> answer_parts(std::string_view answer) {
    std::vector<AnswerPart> parts{labelled_rest(answer)};
    const bool has_labels = !parts[0].label.empty();
    int depth = 0;
    for (std::size_t at = 0; at < parts.back().latex.size();) {
        const auto latex = parts.back().latex;
        const auto size =
            latex[at] == '\\' ? 1 + std::max<std::size_t>(letters_at(latex, at + 1).size(), 1) : 1;
        const auto token = latex.substr(at, size);
        depth += depth_change(token);
        if (depth == 0 && at > 0 && base::is_one_of(token, {";", ",", "\\quad", "\\qquad"})) {
            const AnswerPart next = labelled_rest(latex.substr(at + size));
            const bool is_labelled = !next.label.empty();
            if (token == ";" ? is_labelled || is_statement(next.latex)
                             : is_labelled && has_labels) {
                parts.back().latex = base::trim(latex.substr(0, at));
                parts.push_back(next);
                at = 0;
                continue;
            }
        }
        at += size;
    }
    return parts;
}

} // namespace mathsolver::latex

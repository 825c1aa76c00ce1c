// What each of LaTeX's commands and environments becomes.

#include "cli/text/cells.hpp"
#include "cli/text/latex_reader.hpp"

namespace mathsolver::cli::math {

using base::is_one_of;

namespace {

bool is_text_command(std::string_view name) {
    return is_one_of(name, {"text", "textrm", "textbf", "textit", "textsf", "texttt", "textnormal",
                            "textup", "mbox", "hbox", "emph", "intertext"});
}

} // namespace

Atoms Reader::command(std::string_view name) {
    if (const auto symbol = find_symbol(name)) {
        return one(std::string(symbol->text), symbol->kind);
    }
    if (is_one_of(name, {"frac", "dfrac", "tfrac", "cfrac", "binom", "dbinom", "tbinom"})) {
        const Atoms above = argument();
        const Atoms below = argument();
        return name.ends_with("frac") ? Atoms{fraction(above, below)} : binomial(above, below);
    }
    if (name == "sqrt") {
        const Atoms degree = optional_argument();
        return {root(degree, argument())};
    }
    if (is_one_of(name, {"left", "right", "middle"})) {
        return delimiter(name);
    }
    if (name == "begin") {
        return environment("");
    }
    if (is_text_command(name)) {
        return one(text(), Kind::word);
    }
    if (const auto mark = accent_mark(name); !mark.empty()) {
        return accented(name, mark);
    }
    if (auto atoms = layout_command(name)) {
        return std::move(*atoms);
    }
    return other_command(name);
}

/// Those that only space or style the formula.
std::optional<Atoms> Reader::layout_command(std::string_view name) {
    if (is_one_of(name, {",", ";", ":", " ", "\n", "enspace", "thinspace", "quad", "qquad"})) {
        return one(name.ends_with("quad") ? "  " : " ", Kind::space);
    }
    if (is_one_of(name, {"hspace", "phantom", "hphantom", "vphantom", "vspace", "label", "color",
                         "textcolor", "cline", "require"})) {
        source_.take_if("*");
        source_.take_enclosed('{');
        return name == "hspace" ? one(" ", Kind::space) : Atoms();
    }
    if (is_one_of(name,
                  {"mathbf", "mathit", "mathsf", "mathtt", "mathfrak", "boldsymbol", "bm", "pmb",
                   "underline", "mathop", "mathbin", "mathrel", "mathord", "smash", "substack"})) {
        return argument();
    }
    if (is_one_of(name,
                  {"!",        "displaystyle", "textstyle", "scriptstyle", "limits", "nolimits",
                   "nonumber", "notag",        "hline",     "rm",          "bf",     "it",
                   "big",      "Big",          "bigg",      "Bigg",        "bigl",   "Bigl",
                   "biggl",    "Biggl",        "bigr",      "Bigr",        "biggr",  "Biggr",
                   "small",    "large",        "Large",     "hfill",       "(",      ")"})) {
        return Atoms();
    }
    return std::nullopt;
}

Atoms Reader::other_command(std::string_view name) {
    if (name == "boxed" || name == "fbox") {
        const Atoms atoms = argument();
        return on_one_line(atoms).empty() ? one("□") : atoms;
    }
    if (name == "operatorname") {
        source_.take_if("*");
        return one(on_one_line(argument()), Kind::function);
    }
    if (name == "mathrm") {
        Atoms atoms = argument();
        const bool is_name =
            std::ranges::count(atoms, Kind::letter, &Atom::kind) == std::ssize(atoms);
        return is_name && atoms.size() > 1 ? one(on_one_line(atoms)) : atoms;
    }
    if (is_one_of(name, {"mathbb", "mathcal", "mathscr"})) {
        const std::string letters = on_one_line(argument());
        return one(name == "mathbb" ? double_struck(letters) : calligraphic(letters));
    }
    if (name == "pmod" || name == "tag") {
        return one((name == "tag" ? "   (" : " (mod ") + on_one_line(argument()) + ")", Kind::word);
    }
    if (name == "not") {
        const std::string relation = on_one_line(argument());
        return one(relation == "=" ? "≠" : (relation == "∈" ? "∉" : relation + "\u0338"),
                   Kind::relation);
    }
    if (is_one_of(name, {"overset", "underset", "stackrel", "xrightarrow"})) {
        const Atoms below = optional_argument();
        const std::string label =
            on_one_line(below) + (below.empty() ? "" : "; ") + on_one_line(argument());
        const Atom base = name == "xrightarrow" ? Atom{"→", Kind::relation} : as_factor(argument());
        return one(base.text + "[" + label + "]", base.kind);
    }
    if (name == "underbrace" || name == "overbrace") {
        Atoms atoms{as_factor(argument())};
        if (source_.take_if("_") || source_.take_if("^")) {
            atoms.push_back({" [" + on_one_line(argument()) + "]", Kind::word});
        }
        return atoms;
    }
    Atom unknown{"\\" + std::string(name)};
    unknown.ends_open = !source_.rest().starts_with('{');
    while (source_.rest().starts_with('{')) {
        unknown.text += "{" + on_one_line(primary()) + "}";
    }
    return {unknown};
}

Atoms Reader::accented(std::string_view name, std::string_view mark) {
    const std::string inside = on_one_line(argument());
    const auto characters = graphemes(inside);
    const bool spans =
        is_one_of(name, {"overline", "cancel"}) && inside.find(' ') == std::string::npos;
    if (characters.size() > 1 && !spans) {
        return one(std::string(name == "overrightarrow" ? "vec" : name) + "(" + inside + ")");
    }
    std::string marked;
    for (const auto character : characters) {
        marked.append(character).append(mark);
    }
    return one(marked);
}

std::string Reader::bracket() {
    const std::string shape = source_.take_if(".") ? "" : on_one_line(argument());
    return shape == "<" ? "⟨" : (shape == ">" ? "⟩" : shape);
}

Atoms Reader::delimiter(std::string_view side) {
    const std::string shape = bracket();
    if (side == "left" && source_.peek() == "\\begin") {
        const auto next = source_.rest();
        if (next.starts_with("\\begin{matrix}") || next.starts_with("\\begin{array}")) {
            source_.take();
            return environment(shape);
        }
    }
    return one(shape,
               side == "left" ? Kind::open : (side == "right" ? Kind::close : Kind::relation));
}

/// `open` is the bracket of a `\left` that came just before.
Atoms Reader::environment(const std::string& open) {
    const auto name = source_.take_enclosed('{');
    if (name == "array" || name == "tabular" || name.starts_with("alignat") ||
        name == "alignedat") {
        source_.take_enclosed('{');
    }
    Grid grid = rows_until("\\end");
    if (name.ends_with("cases")) {
        return {cases(grid)};
    }
    if (name.find("matrix") == std::string_view::npos && name != "array" && name != "tabular") {
        return stacked(std::move(grid));
    }
    for (const auto shapes : {"p()", "b[]", "B{}", "v||"}) {
        if (name[0] == shapes[0]) {
            return {matrix(grid, {shapes + 1, 1}, {shapes + 2, 1})};
        }
    }
    if (name[0] == 'V') {
        return {matrix(grid, "‖", "‖")};
    }
    return {matrix(grid, open, !open.empty() && source_.take_if("\\right") ? bracket() : "")};
}

std::string Reader::text() {
    if (!source_.take_if("{")) {
        return std::string(source_.take());
    }
    std::string words;
    for (int open = 1; open > 0 && !source_.rest().empty();) {
        const auto token = source_.take_in_text();
        if (token == "{" || token == "}") {
            open += token == "{" ? 1 : -1;
        } else if (token == "$" || token == "\\(") {
            words += formula_in_text(token == "$" ? "$" : "\\)");
        } else if (token.size() > 1 && token[0] == '\\') {
            const bool is_space = is_one_of(token, {"\\ ", "\\,", "\\;", "\\quad", "\\\\"});
            words += is_space ? " " : command_in_text(token);
        } else {
            words += token == "~" || base::is_space(token[0]) ? " " : token;
        }
    }
    return words;
}

std::string Reader::formula_in_text(std::string_view last) {
    const Atoms atoms = sequence(last);
    source_.take_if(last);
    return on_one_line(atoms);
}

std::string Reader::command_in_text(std::string_view token) {
    source_ = Source({token.data(), token.size() + source_.rest().size()});
    return on_one_line(primary());
}

Atoms Reader::binomial(const Atoms& above, const Atoms& below) {
    return one("C(" + on_one_line(above) + ", " + on_one_line(below) + ")");
}

} // namespace mathsolver::cli::math

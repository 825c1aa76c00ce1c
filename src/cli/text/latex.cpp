#include "cli/text/latex.hpp"

#include "cli/text/cells.hpp"
#include "cli/text/grids.hpp"
#include "cli/text/latex_source.hpp"

#include <iterator>

namespace mathsolver::cli::math {
namespace {

using base::is_one_of;

// Each level copies what it holds, so this bounds the time as well as the stack.
constexpr int deepest = 40;

Atoms one(std::string text, Kind kind = Kind::letter) {
    return {Atom{std::move(text), kind}};
}

void append(Atoms& atoms, Atoms more) {
    std::ranges::move(more, std::back_inserter(atoms));
}

Atoms stacked(Grid grid) {
    return grid.size() == 1 && grid[0].size() == 1 ? std::move(grid[0][0]) : Atoms{aligned(grid)};
}

bool is_text_command(std::string_view name) {
    return is_one_of(name, {"text", "textrm", "textbf", "textit", "textsf", "texttt", "textnormal",
                            "textup", "mbox", "hbox", "emph", "intertext"});
}

class Reader {
public:
    explicit Reader(std::string_view latex) : source_(latex) {}

    Atoms formula() {
        const std::string_view whole = source_.rest();
        Grid grid = rows_until("");
        if (too_deep_) {
            return one(std::string(whole));
        }
        return stacked(std::move(grid));
    }

private:
    /// A stray `}` or `\end` is passed over, unless it is `last`.
    Grid rows_until(std::string_view last) {
        Grid grid(1, std::vector<Atoms>(1));
        for (;;) {
            append(grid.back().back(), sequence());
            const auto token = source_.take();
            if (token == "\\end") {
                source_.take_enclosed('{');
            }
            if (token.empty() || token == last) {
                break;
            }
            if (token == "&") {
                grid.back().emplace_back();
            } else if (token == "\\\\") {
                skip_row_gap();
                grid.emplace_back(1);
            }
        }
        if (grid.size() > 1 && grid.back().size() == 1 && grid.back()[0].empty()) {
            grid.pop_back();
        }
        return grid;
    }

    /// As in `\\[4pt]`; but a row may also begin with an interval.
    void skip_row_gap() {
        const auto next = source_.rest().substr(0, 12);
        const auto end = next.find(']');
        if (next.starts_with('[') && end != std::string_view::npos && end > 3 &&
            is_one_of(next.substr(end - 2, 2), {"pt", "em", "ex", "mm", "cm"})) {
            source_.skip(end + 1);
        }
    }

    Atoms sequence(std::string_view also_last = "") {
        Atoms atoms;
        Atoms above;
        std::string_view infix;
        int depth = 0;
        for (auto token = source_.peek(); !is_one_of(token, {"", "}", "&", "\\\\", "\\end"}) &&
                                          (token != also_last || depth > 0);
             token = source_.peek()) {
            depth += static_cast<int>(token == "[") - static_cast<int>(token == "]");
            if (infix.empty() && is_one_of(token, {"\\over", "\\choose"})) {
                infix = source_.take();
                above = std::exchange(atoms, Atoms());
            } else {
                add_term(atoms);
            }
        }
        pair_bars(atoms);
        if (infix.empty()) {
            return atoms;
        }
        return infix == "\\over" ? Atoms{fraction(above, atoms)} : binomial(above, atoms);
    }

    /// Reads one thing and its scripts.
    void add_term(Atoms& atoms) {
        const auto token = source_.peek();
        Atoms term;
        if (base::is_digit(token[0])) {
            term = one(std::string(source_.take_number()), Kind::number);
            base::replace_all(term[0].text, "{,}", ",");
        } else if (token != "^" && token != "_") {
            term = primary();
        }
        letters_ = base::is_letter(token[0]) ? letters_ + 1 : 0;
        // TeX would run `no solution` and `x dx` together.
        const auto next = source_.rest().substr(source_.spaces(), 2);
        const bool spaced = source_.spaces() > 0;
        const bool parts_words = spaced && letters_ > 0 && !next.empty() &&
                                 base::is_letter(next[0]) &&
                                 (letters_ > 1 || (next.size() > 1 && base::is_letter(next[1])));
        letters_ = spaced ? 0 : letters_;

        // `\limits` gives nothing, and the scripts that follow it are the sum's.
        if (term.empty() && token != "{" && !atoms.empty() && !atoms.back().has_power &&
            is_one_of(source_.peek(), {"^", "_"})) {
            term.push_back(std::move(atoms.back()));
            atoms.pop_back();
        }
        add_scripts(term);
        append(atoms, std::move(term));
        if (parts_words) {
            atoms.push_back({" ", Kind::space});
        }
    }

    void add_scripts(Atoms& term) {
        if (!is_one_of(source_.peek(), {"^", "_"})) {
            return;
        }
        // As in print, they go on the last thing in a group: `\mathrm{m/s}^2` is m/s².
        const auto last =
            term.end() - (term.empty() || term.back().has_power ? std::ssize(term) : 1);
        Atom base =
            as_factor(Atoms(std::make_move_iterator(last), std::make_move_iterator(term.end())));
        term.erase(last, term.end());
        Atoms above;
        while (is_one_of(source_.peek(), {"^", "_"})) {
            if (source_.take() == "_") {
                add_subscript(base, argument());
            } else {
                // TeX refuses `x^2^3`; it is read as x^(2^3).
                above.resize(above.size() + (above.empty() ? 0 : 1), Atom{"^"});
                append(above, argument());
            }
        }
        if (!above.empty()) {
            add_superscript(base, above);
        }
        term.push_back(std::move(base));
    }

    /// A bar that follows a factor closes, if one is open. A lone one means "such that".
    static void pair_bars(Atoms& atoms) {
        std::vector<Atom*> open;
        for (std::size_t i = 0; i < atoms.size(); ++i) {
            Atom& atom = atoms[i];
            if (atom.kind != Kind::letter ||
                !(atom.text.starts_with('|') || atom.text.starts_with("‖")) || !atom.rows.empty() ||
                atom.text.find('|', 1) != std::string::npos) {
                continue;
            }
            const Kind before = i == 0 ? Kind::open : atoms[i - 1].kind;
            if (open.empty() || before == Kind::open || before == Kind::binary) {
                atom.kind = Kind::open;
                open.push_back(&atom);
            } else {
                atom.kind = Kind::close;
                open.pop_back();
            }
        }
        for (Atom* lone : open) {
            lone->kind = lone->text == "|" ? Kind::relation : Kind::close;
        }
    }

    Atoms argument() {
        return is_one_of(source_.peek(), {"", "}", "&", "\\\\", "\\end"}) ? Atoms() : primary();
    }

    Atoms primary() {
        if (++depth_ > deepest) {
            too_deep_ = true;
            source_.skip(source_.rest().size());
        }
        const auto token = source_.take();
        Atoms atoms;
        if (token == "{") {
            atoms = stacked(rows_until("}"));
        } else if (token.size() > 1 && token[0] == '\\') {
            atoms = command(token.substr(1));
        } else if (token == "~") {
            atoms = one(" ", Kind::space);
        } else if (token == ":" && source_.take_if("=")) {
            atoms = one(":=", Kind::relation);
        } else if (!token.empty() && token != "$") {
            atoms =
                one(std::string(token), base::is_digit(token[0]) ? Kind::number : kind_of(token));
        }
        --depth_;
        return atoms;
    }

    Atoms command(std::string_view name) {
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
    std::optional<Atoms> layout_command(std::string_view name) {
        if (is_one_of(name, {",", ";", ":", " ", "\n", "enspace", "thinspace", "quad", "qquad"})) {
            return one(name.ends_with("quad") ? "  " : " ", Kind::space);
        }
        if (is_one_of(name, {"hspace", "phantom", "hphantom", "vphantom", "vspace", "label",
                             "color", "textcolor", "cline", "require"})) {
            source_.take_if("*");
            source_.take_enclosed('{');
            return name == "hspace" ? one(" ", Kind::space) : Atoms();
        }
        if (is_one_of(name, {"mathbf", "mathit", "mathsf", "mathtt", "mathfrak", "boldsymbol", "bm",
                             "pmb", "underline", "mathop", "mathbin", "mathrel", "mathord", "smash",
                             "substack"})) {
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

    Atoms other_command(std::string_view name) {
        if (name == "boxed" || name == "fbox") {
            Atoms atoms = argument();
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
            return one((name == "tag" ? "   (" : " (mod ") + on_one_line(argument()) + ")",
                       Kind::word);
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
            Atom base = name == "xrightarrow" ? Atom{"→", Kind::relation} : as_factor(argument());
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

    Atoms optional_argument() {
        if (!source_.take_if("[")) {
            return {};
        }
        Atoms atoms = sequence("]");
        source_.take_if("]");
        return atoms;
    }

    static Atoms binomial(const Atoms& above, const Atoms& below) {
        return one("C(" + on_one_line(above) + ", " + on_one_line(below) + ")");
    }

    Atoms accented(std::string_view name, std::string_view mark) {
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

    std::string bracket() {
        const std::string shape = source_.take_if(".") ? "" : on_one_line(argument());
        return shape == "<" ? "⟨" : (shape == ">" ? "⟩" : shape);
    }

    Atoms delimiter(std::string_view side) {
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
    Atoms environment(const std::string& open) {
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

    std::string text() {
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

    std::string formula_in_text(std::string_view last) {
        const Atoms atoms = sequence(last);
        source_.take_if(last);
        return on_one_line(atoms);
    }

    std::string command_in_text(std::string_view token) {
        source_ = Source({token.data(), token.size() + source_.rest().size()});
        return on_one_line(primary());
    }

    Source source_;
    int depth_ = 0;
    int letters_ = 0; ///< How many have just come with no space between them.
    bool too_deep_ = false;
};

} // namespace
} // namespace mathsolver::cli::math

namespace mathsolver::cli {

std::string formula_line(std::string_view latex) {
    return math::on_one_line(math::Reader(latex).formula());
}

std::vector<std::string> formula_lines(std::string_view latex) {
    return math::on_lines(math::Reader(latex).formula());
}

std::string answer_line(std::string_view latex) {
    std::string line;
    const bool has_parts = latex.starts_with('(') && latex.find("; (") != std::string_view::npos;
    while (has_parts && !latex.empty()) {
        const auto part = latex.substr(0, latex.find("; ("));
        const auto label = part.substr(0, part.substr(0, 8).find(") ") + 2);
        if (!label.ends_with(") ") || part.ends_with('\\')) {
            break;
        }
        latex.remove_prefix(std::min(part.size() + 2, latex.size()));
        line.append(label)
            .append(formula_line(part.substr(label.size())))
            .append(latex.empty() ? "" : "; ");
    }
    return line + formula_line(latex);
}

} // namespace mathsolver::cli

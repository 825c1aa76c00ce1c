#include "cli/text/latex.hpp"

#include "cli/text/latex_reader.hpp"
#include "latex/answer_parts.hpp"

#include <iterator>
#include <utility>

namespace mathsolver::cli::math {
namespace {

// Each level copies what it holds, so this bounds the time as well as the stack.
constexpr int deepest = 40;

void append(Atoms& atoms, Atoms more) {
    std::ranges::move(more, std::back_inserter(atoms));
}

} // namespace

using base::is_one_of;

Atoms Reader::one(std::string text, Kind kind) {
    return {Atom{std::move(text), kind}};
}

Atoms Reader::stacked(Grid grid) {
    return grid.size() == 1 && grid[0].size() == 1 ? std::move(grid[0][0]) : Atoms{aligned(grid)};
}

Atoms Reader::formula() {
    const std::string_view whole = source_.rest();
    Grid grid = rows_until("");
    if (too_deep_) {
        return one(std::string(whole));
    }
    return stacked(std::move(grid));
}

/// A stray `}` or `\end` is passed over, unless it is `last`.
Grid Reader::rows_until(std::string_view last) {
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
void Reader::skip_row_gap() {
    const auto next = source_.rest().substr(0, 12);
    const auto end = next.find(']');
    if (next.starts_with('[') && end != std::string_view::npos && end > 3 &&
        is_one_of(next.substr(end - 2, 2), {"pt", "em", "ex", "mm", "cm"})) {
        source_.skip(end + 1);
    }
}

Atoms Reader::sequence(std::string_view also_last) {
    Atoms atoms;
    Atoms above;
    std::string_view infix;
    int depth = 0;
    for (auto token = source_.peek();
         !is_one_of(token, {"", "}", "&", "\\\\", "\\end"}) && (token != also_last || depth > 0);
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
void Reader::add_term(Atoms& atoms) {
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
    const bool parts_words = spaced && letters_ > 0 && !next.empty() && base::is_letter(next[0]) &&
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

void Reader::add_scripts(Atoms& term) {
    if (!is_one_of(source_.peek(), {"^", "_"})) {
        return;
    }
    // As in print, they go on the last thing in a group: `\mathrm{m/s}^2` is m/s².
    const auto last = term.end() - (term.empty() || term.back().has_power ? std::ssize(term) : 1);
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
void Reader::pair_bars(Atoms& atoms) {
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

Atoms Reader::argument() {
    return is_one_of(source_.peek(), {"", "}", "&", "\\\\", "\\end"}) ? Atoms() : primary();
}

Atoms Reader::primary() {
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
        atoms = one(std::string(token), base::is_digit(token[0]) ? Kind::number : kind_of(token));
    }
    --depth_;
    return atoms;
}

Atoms Reader::optional_argument() {
    if (!source_.take_if("[")) {
        return {};
    }
    Atoms atoms = sequence("]");
    source_.take_if("]");
    return atoms;
}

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
    for (const auto& [label, part] : latex::answer_parts(latex)) {
        line.append(line.empty() ? "" : "; ").append(label).append(label.empty() ? "" : " ");
        line += formula_line(part);
    }
    return line;
}

} // namespace mathsolver::cli

#include "cli/text/atoms.hpp"

#include "base/text.hpp"
#include "cli/text/cells.hpp"

#include <algorithm>

namespace mathsolver::cli::math {
namespace {

bool is_among(const Atom* atom, std::initializer_list<Kind> kinds) {
    return atom != nullptr && std::ranges::count(kinds, atom->kind) > 0;
}

bool ends_factor(const Atom* atom) {
    return is_among(atom, {Kind::letter, Kind::number, Kind::word, Kind::close, Kind::postfix,
                           Kind::fraction, Kind::root});
}

bool starts_factor(const Atom* atom) {
    if (is_among(atom, {Kind::word})) {
        return !atom->text.empty() && !base::is_one_of(atom->text[0], " .,;");
    }
    return is_among(atom, {Kind::letter, Kind::number, Kind::function, Kind::large, Kind::open,
                           Kind::fraction, Kind::root});
}

bool is_whole_number(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, base::is_digit);
}

bool is_mixed_number(const Atom* whole, const Atom& part) {
    const auto halves = base::split(part.text, '/');
    return whole != nullptr && is_whole_number(whole->text) && halves.size() == 2 &&
           std::ranges::all_of(halves, is_whole_number);
}

bool fraction_needs_brackets(const Atom* before, const Atom& atom, const Atom* after) {
    const bool divides =
        is_among(before, {Kind::binary}) && base::is_one_of(before->text, {"/", "÷"});
    const bool multiplies = ends_factor(before) && !before->text.ends_with(' ');
    return divides || is_among(before, {Kind::function}) || starts_factor(after) ||
           (after != nullptr && base::is_one_of(after->text, {"!", "'", "/", "÷", "′"})) ||
           (multiplies && !is_mixed_number(before, atom));
}

/// `is_sign` says that `left` is an operator with nothing to its left, as in `-x`.
std::string_view gap(const Atom& left, bool is_sign, const Atom& right, std::string_view text) {
    if (left.text == "/" || right.text == "/" || left.kind == Kind::open || is_sign ||
        is_among(&right, {Kind::close, Kind::comma, Kind::postfix})) {
        return "";
    }
    if (is_among(&left, {Kind::binary, Kind::relation, Kind::comma, Kind::large}) ||
        is_among(&right, {Kind::binary, Kind::relation, Kind::function, Kind::large})) {
        return " ";
    }
    if (left.kind == Kind::function) {
        return text.starts_with('(') && !left.ends_open ? "" : " ";
    }
    // √2x could be the root of 2x, and x²⁵√y the 25th root.
    if ((left.kind == Kind::root && starts_factor(&right)) ||
        (right.kind == Kind::root && !text.starts_with("√") && ends_factor(&left))) {
        return "·";
    }
    const bool digits_meet = left.kind == Kind::number && base::is_digit(text.front());
    return left.ends_open || digits_meet ? " " : "";
}

/// Each atom as it is written, with the gap before it.
Rows spell(const Atoms& atoms) {
    Rows spelt;
    const Atom* before = nullptr; // Spaces aside, but for a wide one, which separates formulas.
    bool is_sign = false;
    bool spaced = true;
    for (auto atom = atoms.begin(); atom != atoms.end(); ++atom) {
        std::string text = atom->text;
        if (atom->kind == Kind::space || text.empty()) {
            before = text.size() > 1 ? nullptr : before;
            text = spaced && text == " " ? "" : text;
        } else {
            if (atom->kind == Kind::fraction) {
                const auto next = std::find_if(atom + 1, atoms.end(), [](const Atom& one) {
                    return one.kind != Kind::space || one.text.size() > 1;
                });
                if (fraction_needs_brackets(before, *atom,
                                            next == atoms.end() ? nullptr : &*next)) {
                    text.insert(0, "(").append(")");
                }
            }
            if (before != nullptr && !spaced && !text.starts_with(' ')) {
                text.insert(0, gap(*before, is_sign, *atom, text));
            }
            is_sign =
                base::is_one_of(atom->text, {"-", "+", "±", "∓", "−"}) && !ends_factor(before);
            before = &*atom;
        }
        spaced = text.empty() ? spaced : text.ends_with(' ');
        spelt.push_back(std::move(text));
    }
    return spelt;
}

/// The atoms outside all brackets, with an opening bracket standing for what it holds.
std::vector<const Atom*> outermost(const Atoms& atoms) {
    std::vector<const Atom*> found;
    int depth = 0;
    for (const Atom& atom : atoms) {
        if (depth <= 0 && atom.kind != Kind::space) {
            found.push_back(&atom);
        }
        depth +=
            static_cast<int>(atom.kind == Kind::open) - static_cast<int>(atom.kind == Kind::close);
    }
    return found;
}

bool is_factor(const Atoms& atoms) {
    auto parts = outermost(atoms);
    while (parts.size() > 1 && parts.back()->kind == Kind::postfix) {
        parts.pop_back();
    }
    if (parts.size() == 2) {
        return parts[0]->kind == Kind::function && parts[1]->kind == Kind::open;
    }
    return parts.size() == 1 && parts[0]->kind != Kind::fraction &&
           (parts[0]->kind != Kind::word ||
            base::trim(parts[0]->text).find(' ') == std::string::npos);
}

/// Whether `/x` may follow it with no brackets.
bool is_product(const Atoms& atoms) {
    const auto parts = outermost(atoms);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const bool is_applied = i + 1 < parts.size() && parts[i + 1]->kind == Kind::open;
        if (is_among(parts[i], {Kind::relation, Kind::comma, Kind::large, Kind::fraction}) ||
            (parts[i]->kind == Kind::binary && i > 0) ||
            (parts[i]->kind == Kind::function && !is_applied) ||
            (parts[i]->kind == Kind::word && !is_factor(atoms))) {
            return false;
        }
    }
    return true;
}

bool is_differential(const Atoms& atoms) {
    const auto parts = outermost(atoms);
    return parts.size() == 2 && base::is_one_of(parts[0]->text, {"d", "∂", "Δ"}) &&
           parts[1]->kind == Kind::letter;
}

std::string bracketed_unless(bool bare, const Atoms& atoms) {
    return bare ? on_one_line(atoms) : "(" + on_one_line(atoms) + ")";
}

std::string squeezed(const Atoms& atoms) {
    std::string text = on_one_line(atoms);
    if (std::ranges::count(atoms, Kind::word, &Atom::kind) == 0 &&
        std::ranges::count(atoms, Kind::function, &Atom::kind) == 0 &&
        std::ranges::count(atoms, Kind::fraction, &Atom::kind) == 0) {
        std::erase(text, ' ');
    }
    return text;
}

void append_script(Atom& base, char mark, const Atoms& script,
                   const std::optional<std::string>& small) {
    const std::string text = squeezed(script);
    const bool bare = script.size() == 1 && is_factor(script) && !script[0].has_power &&
                      !script[0].ends_open && script[0].kind != Kind::root;
    const std::string added = small.value_or(mark + (bare ? text : "(" + text + ")"));
    base.ends_open = !small && bare;
    base.text += added;
    if (!base.rows.empty()) {
        (mark == '^' ? base.rows.front() : base.rows.back()) += added;
    }
}

} // namespace

std::string on_one_line(const Atoms& atoms) {
    std::string line;
    for (const auto& text : spell(atoms)) {
        line += text;
    }
    return std::string(base::trim(line));
}

Rows on_lines(const Atoms& atoms) {
    std::size_t height = 1;
    std::size_t tall = 0;
    for (const Atom& atom : atoms) {
        height = std::max(height, atom.rows.size());
        tall += atom.rows.empty() ? 0U : 1U;
    }
    if (tall == 0 || tall > 16) {
        return {on_one_line(atoms)};
    }
    Rows lines(height);
    const std::size_t middle = (height - 1) / 2;
    const Rows spelt = spell(atoms);
    std::size_t column = 0;
    const auto put = [&](std::size_t row, const std::string& text) {
        lines[row].append(column - std::min(column, width_of(lines[row])), ' ').append(text);
    };
    std::string flat;
    for (std::size_t i = 0; i < atoms.size(); ++i) {
        const Rows& rows = atoms[i].rows;
        flat += rows.empty() ? spelt[i] : (i == 0 || flat.ends_with(' ') ? "" : " ");
        if (!rows.empty() || i + 1 == atoms.size()) {
            put(middle, flat);
            column += width_of(flat);
            flat.clear();
        }
        std::size_t widest = 0;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            put(middle - (rows.size() - 1) / 2 + row, rows[row]);
            widest = std::max(widest, width_of(rows[row]));
        }
        column += widest;
    }
    for (auto& line : lines) {
        line.erase(line.find_last_not_of(' ') + 1);
    }
    return lines;
}

Atom as_factor(Atoms atoms) {
    if (atoms.size() == 1 && atoms[0].kind != Kind::fraction && atoms[0].kind != Kind::root &&
        !atoms[0].has_power) {
        return std::move(atoms[0]);
    }
    const bool bare = atoms.empty() ||
                      (is_factor(atoms) && !atoms.back().has_power && atoms[0].kind != Kind::root);
    return {bracketed_unless(bare, atoms)};
}

Atom fraction(const Atoms& above, const Atoms& below) {
    const bool derives =
        is_differential(below) && !above.empty() && above[0].text.starts_with(below[0].text);
    const bool is_bare = is_product(above) && (above.empty() || !above.back().ends_open);
    const std::string top = bracketed_unless(is_bare, above);
    Atom atom{top + "/" + bracketed_unless(derives || is_factor(below), below), Kind::fraction};
    if (derives && above.size() == 1) {
        atom.kind = Kind::large; // d/dx acts on what follows.
    }
    return atom;
}

Atom root(const Atoms& degree, const Atoms& radicand) {
    const std::string index = squeezed(degree);
    const std::string inside = as_factor(radicand).text;
    const auto small = raised(index);
    if (!small) {
        return {inside + "^(1/" + as_factor(degree).text + ")", Kind::letter, true};
    }
    const std::string sign = index == "3" ? "∛" : (index == "4" ? "∜" : *small + "√");
    const bool has_suffix = !radicand.empty() && radicand.back().kind == Kind::postfix;
    return {sign + (has_suffix ? bracketed_unless(false, radicand) : inside), Kind::root};
}

void add_subscript(Atom& base, const Atoms& script) {
    if (base.text.starts_with("lim") || base::is_one_of(base.text, {"max", "min", "sup", "inf"})) {
        base.text += "[" + squeezed(script) + "]";
        base.kind = Kind::large;
    } else {
        append_script(base, '_', script, lowered(squeezed(script)));
    }
}

void add_superscript(Atom& base, const Atoms& script) {
    const std::string text = squeezed(script);
    if (base::is_one_of(text, {"∘", "°", "′", "′′", "′′′", "†"})) {
        append_script(base, '^', script, text == "∘" ? "°" : text);
    } else {
        append_script(base, '^', script, raised(text));
        base.has_power = true;
    }
}

} // namespace mathsolver::cli::math

#include "report/terms.hpp"

#include "base/character_set.hpp"
#include "latex/rewrite.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace mathsolver::report {
namespace {

struct Wording {
    std::string_view phrase;
    std::string_view term; ///< Empty if it adds nothing. An instruction starts with `@`.
};

/// The first that matches counts.
constexpr auto wordings = std::to_array<Wording>({
    {"with respect to", "for"},
    {"and", ","},
    {"with", ","},
    {"solve", "@solve"},
    {"general solution of", "@solve"},
    {"general solution", "@solve"},
    {"factor", "@factor"},
    {"factorise", "@factor"},
    {"factorize", "@factor"},
    {"differentiate", "@differentiate"},
    {"derivative of", "@differentiate"},
    {"integrate", "@integrate"},
    {"integral of", "@integrate"},
    {"simplify", "@simplify"},
    {"expand", "@expand"},
    {"plot", "@plot"},
    {"sketch", "@plot"},
    {"find", ""},
    {"evaluate", ""},
    {"compute", ""},
    {"calculate", ""},
    {"determine", ""},
    {"what is", ""},
    {"please", ""},
    {"the", ""},
    {"following", ""},
    {"given", ""},
    {"quadratic equation", ""},
    {"differential equation", ""},
    {"equation", ""},
    {"equations", ""},
    {"inequality", ""},
    {"system of equations", ""},
    {"system", ""},
    {"together", ""},
    {"function", ""},
    {"expression", ""},
    {"matrix", ""},
    {"解方程组", "@solve"},
    {"解方程", "@solve"},
    {"解不等式", "@solve"},
    {"因式分解", "@factor"},
    {"分解因式", "@factor"},
    {"的导数", "@differentiate"},
    {"化简", "@simplify"},
    {"展开", "@expand"},
    {"画出", "@plot"},
    {"的图像", ""},
    {"的图象", ""},
    {"的值", ""},
    {"求极限", ""},
    {"求", ""},
    {"计算", ""},
    {"函数", ""},
    {"，", ","},
    {"。", ","},
    {"：", ","},
    {"？", ","},
});

bool is_function_name(std::string_view name) {
    return base::is_one_of(name, {"sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "tanh",
                                  "arcsin", "arccos", "arctan", "ln", "log"});
}

bool is_function(std::string_view term) {
    return term.starts_with('\\') && is_function_name(term.substr(1));
}

bool is_one_letter(std::string_view term) {
    return term.size() == 1 && base::is_letter(term[0]);
}

/// Turns a question, typeset or not, into words and symbols.
class TermReader {
public:
    explicit TermReader(std::string_view text) : rest_(text) {}

    Terms all() && {
        while (!rest_.empty()) {
            const char c = rest_[0];
            if (base::is_space(c)) {
                take(1);
            } else if (c == '$') {
                take(rest_.starts_with("$$") ? 2 : 1);
                set_in_formula(!in_formula_);
            } else if (c == '\\') {
                command();
            } else if (c == '^' || c == '_') {
                script();
            } else if (base::is_digit(c)) {
                add(number());
            } else if (in_formula_ || !prose()) {
                add(take(base::first_characters(rest_, 1).size()));
            }
        }
        return std::move(terms_);
    }

private:
    std::string_view take(std::size_t count) {
        const auto taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void add(std::string_view term) {
        if (!term.empty() && (term != "," || (!terms_.empty() && terms_.back() != ","))) {
            terms_.emplace_back(term);
        }
    }

    /// Two formulas with nothing between them are a list.
    void set_in_formula(bool is_in) {
        add(is_in && terms_.size() == last_formula_end_ ? "," : "");
        last_formula_end_ = terms_.size();
        in_formula_ = is_in;
    }

    std::string_view number() {
        const auto run = rest_.substr(0, rest_.find_first_not_of("0123456789."));
        return take(run.find_last_not_of('.') + 1);
    }

    void command() {
        const auto name = take(1 + std::max<std::size_t>(latex::letters_at(rest_, 1).size(), 1));
        if (base::is_one_of(name, {"\\(", "\\)", "\\[", "\\]"})) {
            set_in_formula(base::is_one_of(name[1], "(["));
        } else if (base::is_one_of(name, {"\\dfrac", "\\tfrac"})) {
            add("\\frac");
        } else if (base::is_one_of(name, {"\\leq", "\\geq", "\\neq"})) {
            add(name.substr(0, 3));
        } else if (!base::is_one_of(name, {"\\left", "\\right", "\\,", "\\;", "\\!", "\\ ",
                                           "\\displaystyle", "\\limits"})) {
            add(name);
        }
    }

    /// Puts a bare exponent or index in braces.
    void script() {
        add(take(1));
        if (rest_.empty() || !latex::is_alphanumeric(rest_[0])) {
            return;
        }
        add("{");
        add(!in_formula_ && base::is_digit(rest_[0]) ? number() : take(1));
        // Where it is not typeset, nothing shows how far the exponent of `e^2x` goes.
        const bool runs_on = !in_formula_ && !rest_.empty() &&
                             (latex::is_alphanumeric(rest_[0]) || base::is_one_of(rest_[0], "(^/"));
        add(runs_on ? "?}" : "}");
    }

    bool prose() {
        const bool ends_clause =
            base::is_one_of(rest_[0], ".?:;") && (rest_.size() == 1 || base::is_space(rest_[1]));
        if (ends_clause) {
            take(1);
            add(",");
            return true;
        }
        const auto word = latex::letters_at(rest_, 0);
        if (word.size() < 2 && base::is_ascii(rest_[0])) {
            return false;
        }
        const std::string start = base::to_lower(rest_.substr(0, 24));
        for (const auto& [phrase, term] : wordings) {
            if (start.starts_with(phrase) &&
                (word.empty() || !base::is_letter(start[phrase.size()]))) {
                take(phrase.size());
                add(term);
                return true;
            }
        }
        const bool is_symbol = is_function_name(word) || word == "pi";
        add((is_symbol ? "\\" : "") + base::to_lower(take(word.size())));
        return !word.empty();
    }

    std::string_view rest_;
    Terms terms_;
    bool in_formula_ = false;
    std::size_t last_formula_end_ = 0;
};

/// `\sin(x)` is `\sin x`, if nothing follows that could be taken for more of the argument.
bool has_needless_brackets(std::span<const std::string> terms) {
    return terms.size() >= 4 && is_function(terms[0]) && terms[1] == "(" &&
           is_one_letter(terms[2]) && terms[3] == ")" &&
           (terms.size() == 4 || is_function(terms[4]) ||
            base::is_one_of(terms[4], {"+", "-", "=", "<", ">", ")", "}", ",", "d", "for"}));
}

/// Whether it is `= 1/2`, with nothing after it that could belong to the divisor.
bool is_lone_fraction(std::span<const std::string> terms) {
    return terms.size() >= 4 && terms[0] == "=" && base::is_digit(terms[1][0]) && terms[2] == "/" &&
           base::is_digit(terms[3][0]) && (terms.size() == 4 || terms[4] == ",");
}

} // namespace

Terms terms_of(std::string_view text) {
    Terms read = TermReader(text).all();
    if (!read.empty() && read.back() == ",") {
        read.pop_back();
    }
    // In Chinese the instruction may follow its formula.
    const auto is_instruction = [](const std::string& term) { return term.starts_with('@'); };
    if (std::ranges::count_if(read, is_instruction) == 1 && is_instruction(read.back())) {
        std::ranges::rotate(read, read.end() - 1);
    }
    const auto is_lead_in = [&](const std::string& term) {
        return is_instruction(term) || term == "of";
    };
    Terms terms;
    for (std::span<const std::string> rest = read; !rest.empty(); rest = rest.subspan(1)) {
        if (has_needless_brackets(rest)) {
            terms.insert(terms.end(), {rest[0], rest[2]});
            rest = rest.subspan(3);
            continue;
        }
        if (is_lone_fraction(rest)) {
            terms.insert(terms.end(), {"=", "\\frac", "{", rest[1], "}", "{", rest[3], "}"});
            rest = rest.subspan(3);
            continue;
        }
        const bool is_plain_product = base::is_one_of(rest[0], {"*", "\\cdot"}) &&
                                      rest.size() > 1 && is_one_letter(rest[1]) && !terms.empty() &&
                                      base::is_digit(terms.back()[0]);
        if (!is_plain_product && !(rest[0] == "," && !terms.empty() && is_lead_in(terms.back()))) {
            terms.push_back(rest[0]);
        }
    }
    return terms;
}

bool may_be_variable(const std::string& term) {
    if (term.starts_with('\\')) {
        return !is_function(term) &&
               !base::is_one_of(term, {"\\frac", "\\sqrt", "\\pi", "\\cdot", "\\le", "\\ge"});
    }
    return (is_one_letter(term) && term != "e") || !base::is_ascii(term[0]);
}

} // namespace mathsolver::report

#include "latex/rewrite.hpp"

#include "base/character_set.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace mathsolver::latex {
namespace {

/// How a token is written in Markdown. No command for `%`, `$`, `#`, `&` or `_` is made of letters
/// and known to both typesetters, so their full-width forms stand in.
struct Spelling {
    std::string_view token;
    std::string_view in_math;
    std::string_view in_text;
};

constexpr auto spellings = std::to_array<Spelling>({
    {"\\{", "\\lbrace", "｛"},
    {"\\}", "\\rbrace", "｝"},
    {"\\|", "\\Vert", "‖"},
    {"\\,", "\\thinspace", " "},
    {"\\!", "\\negthinspace", ""},
    {"\\:", "\\mkern4mu", " "},
    {"\\>", "\\mkern4mu", " "},
    {"\\medspace", "\\mkern4mu", " "},
    {"\\;", "\\mkern5mu", " "},
    {"\\thickspace", "\\mkern5mu", " "},
    {"\\%", "\\text{％}", "％"},
    {"\\$", "\\text{＄}", "＄"},
    {"\\#", "\\text{＃}", "＃"},
    {"\\&", "\\text{＆}", "＆"},
    {"\\_", "\\text{＿}", "＿"},
    {"*", "\\ast", "＊"},
    {"<", "\\lt", "＜"},
    {"\\<", "\\lt", "＜"},
    {">", "\\gt", ">"},
    {"~", "\\space", " "},
    {"`", "'", "‘"},
});

/// The form of an environment that works anywhere, in a line too. Empty if it adds nothing.
std::string_view inner_environment(std::string_view name) {
    if (base::is_one_of(name, {"align", "flalign", "split"})) {
        return "aligned";
    }
    if (base::is_one_of(name, {"gather", "multline"})) {
        return "gathered";
    }
    if (base::is_one_of(name, {"eqnarray", "tabular"})) {
        return "array";
    }
    if (base::is_one_of(name, {"equation", "displaymath"})) {
        return "";
    }
    return name == "alignat" ? "alignedat" : name;
}

/// Whether the text's `$` signs, escaped ones aside, could be pairs.
bool dollars_pair_up(std::string_view latex) {
    bool paired = true;
    for (std::size_t at = 0; at < latex.size(); at += latex[at] == '\\' ? 2U : 1U) {
        paired = paired != (latex[at] == '$');
    }
    return paired;
}

/// Characters that no rule is about.
constexpr base::CharacterSet plain_mathematics([](char c) {
    return is_alphanumeric(c) || base::is_one_of(c, "^-+=(),/.'");
});

bool is_ordinary_command(std::string_view name) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"frac", "sqrt", "cdot", "times", "left",  "right", "le",   "leq",   "ge",  "geq",
         "pi",   "sin",  "cos",  "tan",   "log",   "ln",    "int",  "sum",   "lim", "infty",
         "neq",  "pm",   "to",   "boxed", "theta", "alpha", "beta", "approx"});
    return std::ranges::any_of(names, [&](std::string_view known) {
        return known.size() == name.size() && known[0] == name[0] && known == name;
    });
}

class LatexRewriter {
public:
    LatexRewriter(std::string_view latex, Dialect dialect)
        : rest_(base::trim(latex)), dialect_(dialect), dollars_delimit_(dollars_pair_up(latex)),
          has_lines_(rest_.find('\n') != std::string_view::npos) {
        groups_.reserve(4);
        groups_.push_back({"", "}"});
    }

    std::string run() && {
        while (!rest_.empty()) {
            if (const auto run = plain_mathematics.take_from(rest_); !run.empty()) {
                put(run);
                continue;
            }
            const auto word = rest_[0] == '\\' ? letters_at(rest_, 1) : "";
            const auto size = rest_[0] == '\\' ? 1 + std::max<std::size_t>(word.size(), 1) : 1;
            const auto token = take(size);
            if (word.empty() ? !symbol(token) : !command(token)) {
                spell(token);
            }
        }
        if (out_.ends_with("\\ ")) {
            out_ += "{}";
        }
        std::string latex(base::trim(out_));
        if (!has_loose_rows_ && !has_loose_columns_) {
            return latex;
        }
        const std::string name = has_loose_columns_ ? "{aligned}" : "{gathered}";
        return "\\begin" + name + latex + "\\end" + name;
    }

private:
    struct Group {
        std::string_view text_command; ///< Empty in mathematics.
        std::string_view closer;
        bool is_formula_in_text = false;
    };

    [[nodiscard]] bool in_text() const { return !groups_.back().text_command.empty(); }
    [[nodiscard]] bool for_markdown() const { return dialect_ != Dialect::katex; }

    std::string_view take(std::size_t size) {
        const auto taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    bool skip(char c) {
        const auto at = rest_.find_first_not_of(' ');
        const bool is_next = at != std::string_view::npos && rest_[at] == c;
        take(is_next ? at + 1 : 0);
        return is_next;
    }

    /// What stands in the short brackets that come next, if they do.
    std::string_view argument(char opener, char closer) {
        const auto window = rest_.substr(0, 100);
        const auto end = window.find(closer);
        if (end == std::string_view::npos || !skip(opener)) {
            return "";
        }
        const auto start = window.find(opener) + 1;
        return take(end + 1 - start).substr(0, end - start);
    }

    /// TeX ignores the spaces that keep these two from being Markdown, or one word.
    [[nodiscard]] bool must_be_parted(char next) const {
        if (after_command_ && base::is_letter(next)) {
            return true;
        }
        if (!for_markdown() || out_.empty() || next == ' ') {
            return false;
        }
        const char last = out_.back();
        const bool in_word = out_.size() > 1 && is_alphanumeric(out_[out_.size() - 2]);
        return (last == '_' && !in_word) || (last == ']' && next == '(') ||
               (base::is_one_of(last, "![") && next == '[') ||
               (last == '&' && (base::is_letter(next) || next == '#')) ||
               (last == ':' && is_alphanumeric(next) && !in_text()); // a:b:c holds an emoji.
    }

    void put(std::string_view text) {
        if (text.empty()) {
            return;
        }
        if (must_be_parted(text[0])) {
            out_ += ' ';
        }
        out_ += text;
        after_command_ = base::is_letter(text.back()) && text.find('\\') != std::string_view::npos;
    }

    void spell(std::string_view token) {
        const auto* found = std::ranges::find(spellings, token, &Spelling::token);
        if (token == "|" && dialect_ == Dialect::table_cell) {
            put(in_text() ? "｜" : "\\vert");
        } else if (for_markdown() && found != spellings.end()) {
            put(in_text() ? found->in_text : found->in_math);
        } else {
            put(token);
        }
    }

    void open(std::string_view opener, const Group& group) {
        put(opener);
        groups_.push_back(group);
    }

    void close() {
        put(groups_.back().closer);
        if (groups_.size() > 1) {
            groups_.pop_back();
        }
    }

    bool symbol(std::string_view token) {
        if (token == "{") {
            open("{", {groups_.back().text_command, "}"});
        } else if (token == "}") {
            close();
        } else if (base::is_space(token[0])) {
            put(out_.ends_with(' ') ? "" : " ");
        } else if (token == "\\" || token == "\\\n" || token == "\\\t") {
            put("\\ ");
        } else if (token == "\\\\") {
            new_row();
        } else if (token == "%") {
            percent_sign();
        } else if (token == "$" && !dollars_delimit_) {
            spell("\\$");
        } else if (base::is_one_of(token, {"$", "\\(", "\\)", "\\[", "\\]"})) {
            inner_delimiter();
        } else if (in_text() && base::is_one_of(token, {"&", "_", "#"})) {
            spell("\\" + std::string(token));
        } else {
            has_loose_columns_ = has_loose_columns_ || (token == "&" && is_outermost());
            return false;
        }
        return true;
    }

    [[nodiscard]] bool is_outermost() const { return environments_ == 0 && groups_.size() == 1; }

    void new_row() {
        if (!for_markdown() && (!is_outermost() || !rest_.empty())) {
            put("\\\\");
        } else if (!rest_.empty()) {
            take(rest_.starts_with('*') ? 1 : 0);
            if (rest_.size() > 1 && rest_[0] == '[' && base::is_one_of(rest_[1], "0123456789-.")) {
                argument('[', ']');
            }
            const bool in_rows = environments_ > 0 || is_outermost() || has_stack_;
            put(in_text() ? " " : (in_rows ? "\\cr" : "\\newline"));
        }
        has_loose_rows_ = has_loose_rows_ || (is_outermost() && !rest_.empty());
    }

    /// In `50%` it is not meant to start a comment.
    void percent_sign() {
        const auto before = base::trim(out_);
        const bool follows_number = !before.empty() && base::is_digit(before.back());
        const bool stands_off = out_.ends_with(' ') && rest_.starts_with(' ');
        if (has_lines_ && !in_text() && (!follows_number || stands_off)) {
            take(rest_.find('\n'));
        } else {
            spell("\\%");
        }
    }

    /// `\text{if $x$ is}` becomes `\text{if }{x}\text{ is}`. Elsewhere a delimiter is a slip.
    void inner_delimiter() {
        if (in_text()) {
            open("}{", {"", "}", true});
        } else if (groups_.back().is_formula_in_text) {
            close();
            put(std::string(groups_.back().text_command) + "{");
        }
    }

    bool command(std::string_view token) {
        const auto name = token.substr(1);
        if (name == "begin" || name == "end") {
            environment(token);
        } else if (base::is_one_of(name, {"text", "textbf", "textit", "textrm", "textsf", "texttt",
                                          "textnormal", "mbox", "hbox", "emph"}) &&
                   skip('{')) {
            const auto text_command = name.starts_with("text") ? token : "\\text";
            open(std::string(text_command) + "{", {text_command, "}"});
        } else if (name == "tag") {
            const bool bare = skip('*');
            if (skip('{')) {
                open(bare ? "\\qquad\\text{" : "\\qquad\\text{(", {"\\text", bare ? "}" : ")}"});
            }
        } else if (name == "operatorname" && for_markdown()) {
            const bool has_limits = skip('*');
            if (skip('{')) {
                open("\\mathop{\\mathrm{", {"", has_limits ? "}}" : "}}\\nolimits"});
            }
        } else if (name == "label") {
            argument('{', '}');
        } else if (name == "hspace") {
            skip('*');
            put(token);
        } else {
            has_stack_ = has_stack_ || name == "substack";
            return name == "nonumber" || name == "notag";
        }
        return true;
    }

    void environment(std::string_view token) {
        const auto given = argument('{', '}');
        const auto name = letters_at(given, 0);
        const auto inner = inner_environment(name);
        if (inner.empty()) {
            return;
        }
        put(std::string(token) + "{" + std::string(inner) + "}");
        environments_ += token == "\\begin" ? 1 : -1;
        if (token != "\\begin") {
            return;
        }
        if (name == "eqnarray") {
            put("{rcl}");
        } else if (given.ends_with("matrix*") && rest_.starts_with('[')) {
            argument('[', ']');
        } else if (inner == "array" && dialect_ == Dialect::table_cell) {
            std::string columns(argument('{', '}'));
            std::erase_if(columns, [](char c) { return !base::is_letter(c); });
            put("{" + columns + "}");
        }
    }

    std::string_view rest_;
    Dialect dialect_;
    bool dollars_delimit_;
    bool has_lines_;
    std::string out_;
    std::vector<Group> groups_;
    int environments_ = 0;
    bool has_stack_ = false;
    bool after_command_ = false;
    bool has_loose_rows_ = false;
    bool has_loose_columns_ = false;
};

} // namespace

std::string_view letters_at(std::string_view text, std::size_t at) {
    text.remove_prefix(std::min(at, text.size()));
    return {text.begin(), std::ranges::find_if_not(text, base::is_letter)};
}

bool is_math_environment(std::string_view name) {
    return !name.empty() &&
           (inner_environment(name) != name || name.ends_with("matrix") ||
            base::is_one_of(name, {"aligned", "alignedat", "gathered", "array", "cases"}));
}

bool is_ordinary(std::string_view latex) {
    for (std::string_view rest = latex;;) {
        const auto run = plain_mathematics.take_from(rest);
        const bool follows_word = !run.empty() && is_alphanumeric(run.back());
        if (rest.empty()) {
            return !latex.starts_with(' ') && !latex.ends_with(' ');
        }
        std::size_t size = 1;
        if (rest[0] == '\\') {
            const auto name = letters_at(rest, 1);
            size += name.size();
            if (!is_ordinary_command(name)) {
                return false;
            }
        } else if (!(rest[0] == '{' || rest[0] == '}' || (rest[0] == '_' && follows_word) ||
                     (rest[0] == ' ' && !rest.substr(1).starts_with(' ')))) {
            return false;
        }
        rest.remove_prefix(size);
    }
}

std::string rewrite_latex(std::string_view latex, Dialect dialect) {
    return is_ordinary(latex) ? std::string(latex) : LatexRewriter(latex, dialect).run();
}

} // namespace mathsolver::latex

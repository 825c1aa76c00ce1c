#include "report/inline_text.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace mathsolver::report {
namespace {

constexpr auto npos = std::string_view::npos;
// Bounds the search for a closing delimiter, which would otherwise be quadratic.
constexpr std::size_t longest_span = 4000;

bool opens_tag(char next) {
    return base::is_letter(next) || next == '/' || next == '!' || next == '?';
}

using base::is_one_of;

class Rewriter {
public:
    Rewriter(std::string_view text, Markup markup) : rest_(text), markup_(markup) {}

    std::string run() && {
        while (!rest_.empty()) {
            if (!(math() || code_span() || image())) {
                character();
            }
        }
        return std::move(out_);
    }

private:
    [[nodiscard]] char peek(std::size_t at) const { return at < rest_.size() ? rest_[at] : '\n'; }

    [[nodiscard]] std::string_view until(std::string_view stop) const {
        const auto window = rest_.substr(0, longest_span);
        return window.substr(0, window.find(stop));
    }

    [[nodiscard]] std::string_view current_line() const {
        return std::string_view(out_).substr(line_start_);
    }

    void put(std::string_view text) {
        out_ += text;
        if (const auto newline = text.rfind('\n'); newline != npos) {
            line_start_ = out_.size() - (text.size() - newline - 1);
        }
    }

    bool math() {
        if (rest_.starts_with("\\(")) {
            return delimited("\\)", false);
        }
        if (rest_.starts_with("\\[")) {
            return delimited("\\]", true);
        }
        if (rest_.starts_with("$$")) {
            return delimited("$$", true);
        }
        return (rest_.starts_with('$') && single_dollars()) || bare_box();
    }

    /// Models often box their answer outside any formula.
    bool bare_box() {
        constexpr std::string_view box = "\\boxed{";
        const auto end =
            rest_.starts_with(box) ? base::closing_bracket(until("\n\n"), box.size() - 1) : npos;
        if (end == npos) {
            return false;
        }
        put("$" + harmless_math(rest_.substr(0, end + 1)) + "$");
        rest_.remove_prefix(end + 1);
        return true;
    }

    bool delimited(std::string_view closer, bool display) {
        const auto end = until("\n\n").find(closer, 2);
        if (end == npos || base::trim(rest_.substr(2, end - 2)).empty()) {
            return false;
        }
        const std::string latex = harmless_math(rest_.substr(2, end - 2));
        rest_.remove_prefix(end + 2);
        const auto line = current_line();
        if (display && line.size() < longest_span && base::trim(line).empty() && peek(0) == '\n') {
            const std::string indent(line);
            put("$$\n" + indent + latex + "\n" + indent + "$$");
        } else {
            put(display ? "$$" + latex + "$$" : "$" + latex + "$");
        }
        return true;
    }

    /// "$5 and $6" is money: a formula's dollars hug it, or both stand off, and no digit follows.
    bool single_dollars() {
        const auto line = until("\n");
        std::size_t end = 1;
        while (end < line.size() && line[end] != '$') {
            end += line[end] == '\\' ? 2U : 1U;
        }
        if (end >= line.size() || base::trim(line.substr(1, end - 1)).empty() ||
            base::is_space(line[1]) != base::is_space(line[end - 1]) ||
            base::is_digit(peek(end + 1))) {
            return false;
        }
        put("$" + harmless_math(line.substr(1, end - 1)) + "$");
        rest_.remove_prefix(end + 1);
        return true;
    }

    bool code_span() {
        if (rest_.front() != '`') {
            return false;
        }
        const auto line = until("\n");
        const auto width = base::run_length(rest_, 0, '`');
        auto end = line.find('`', width);
        while (end != npos && base::run_length(rest_, end, '`') != width) {
            end = line.find('`', end + base::run_length(rest_, end, '`'));
        }
        const auto span = line.substr(0, end == npos ? 0 : end + width);
        // In a table a bar would end the span, and set free any markup after it.
        const bool may_break = span.find('|') != npos && span.find_first_of("<]") != npos;
        if (span.empty() || may_break) {
            for (std::size_t i = 0; i < width; ++i) {
                out_ += "\\`";
            }
            rest_.remove_prefix(width);
            return true;
        }
        if (out_.ends_with('`')) {
            out_ += ' ';
        }
        out_ += span;
        rest_.remove_prefix(span.size());
        return true;
    }

    /// A model's image leads into its sandbox, or to a stranger. Only its caption is kept.
    bool image() {
        if (markup_ == Markup::escaped || !rest_.starts_with("![")) {
            return false;
        }
        const auto line = until("\n");
        const auto middle = line.find(']');
        const auto end = line.find(')', middle);
        if (end == npos || line[middle + 1] != '(') {
            return false;
        }
        put("(Figure: " + rewrite_inline(line.substr(2, middle - 2), Markup::escaped) + ")");
        rest_.remove_prefix(end + 1);
        return true;
    }

    [[nodiscard]] bool needs_escape(char c) const {
        if (c == '$' || (c == '<' && opens_tag(peek(1))) || (c == '[' && out_.ends_with('!')) ||
            (c == '~' && (markup_ == Markup::escaped || out_.ends_with('~')))) {
            return true;
        }
        if (out_.ends_with(']') && (c == ':' || c == '(')) {
            // No link definitions, and links only to the web.
            return markup_ == Markup::escaped ||
                   !(rest_.starts_with("(https://") || rest_.starts_with("(http://"));
        }
        if (markup_ == Markup::kept) {
            return false;
        }
        const auto line = current_line();
        const bool after_number = !line.empty() && line.size() < 10 && base::is_space(peek(1)) &&
                                  std::ranges::all_of(line, base::is_digit);
        return is_one_of(c, "\\*_|") ||
               (c == '&' && (base::is_letter(peek(1)) || peek(1) == '#')) ||
               (line.empty() && is_one_of(c, "#>+-=")) || (after_number && is_one_of(c, ".)"));
    }

    void character() {
        const char c = rest_.front();
        if (c == '\\' && peek(1) != '\n' && (markup_ == Markup::kept || peek(1) == '$')) {
            put(rest_.substr(0, 2));
            rest_.remove_prefix(2);
            return;
        }
        if (markup_ == Markup::escaped && c == '\n' && peek(1) != '\n' && !current_line().empty()) {
            out_ += "  ";
        }
        if (markup_ == Markup::kept || !current_line().empty() || !is_one_of(c, " \t")) {
            if (needs_escape(c)) {
                out_ += '\\';
            }
            put(rest_.substr(0, 1));
        }
        rest_.remove_prefix(1);
    }

    std::string_view rest_;
    Markup markup_;
    std::string out_;
    std::size_t line_start_ = 0;
};

/// The line without a `%` comment, which would otherwise swallow the lines joined after it.
std::string_view without_comment(std::string_view line) {
    const auto at = line.find(" % ");
    return base::trim(line).starts_with('%') ? std::string_view() : line.substr(0, at);
}

} // namespace

std::string rewrite_inline(std::string_view text, Markup markup) {
    return Rewriter(text, markup).run();
}

std::string harmless_math(std::string_view latex) {
    // One line, because a line of a formula that starts with "+" or "=" is Markdown too.
    const auto lines = base::split(base::trim(latex), '\n');
    std::string joined;
    for (const auto line : lines) {
        joined.append(base::trim(lines.size() > 1 ? without_comment(line) : line)).push_back(' ');
    }
    // TeX ignores the spaces that are added here.
    std::string out;
    bool escaped = false;
    for (const char c : base::trim(joined)) {
        if ((out.ends_with('<') && opens_tag(c)) || (out.ends_with(']') && is_one_of(c, "(:")) ||
            (out.ends_with('~') && c == '~')) {
            out += ' ';
        }
        if (c == '$' && !escaped) {
            out += '\\';
        }
        out += c == '`' ? '\'' : c;
        escaped = c == '\\' && !escaped;
    }
    return escaped ? out + " {}" : out;
}

} // namespace mathsolver::report

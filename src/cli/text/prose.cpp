#include "cli/text/prose.hpp"

#include "base/text.hpp"
#include "cli/text/cells.hpp"
#include "cli/text/latex.hpp"
#include "latex/bare_formulas.hpp"
#include "latex/delimiters.hpp"
#include "latex/rewrite.hpp"

#include <algorithm>
#include <utility>

namespace mathsolver::cli {
namespace {

using base::is_one_of;
using latex::is_alphanumeric;

constexpr auto nowhere = std::string_view::npos;

// A delimiter that is not closed within these is taken for text.
constexpr std::size_t longest_display = 8000;
constexpr std::size_t longest_inline = 1000;
constexpr std::size_t longest_emphasis = 80;
constexpr std::size_t longest_marker = 40;

/// Chinese and Japanese, with their punctuation, have no space before a mark of emphasis.
bool starts_unspaced_script(std::string_view text) {
    return !text.empty() && ((text[0] >= '\xE3' && text[0] <= '\xE9') || text[0] == '\xEF' ||
                             text.starts_with("“") || text.starts_with("‘"));
}

} // namespace

std::vector<Span> Prose::feed(std::string_view bytes) {
    held_ += bytes;
    return drain();
}

std::vector<Span> Prose::finish() {
    ended_ = true;
    auto spans = drain();
    *this = Prose();
    return spans;
}

std::vector<Span> Prose::drain() {
    const std::size_t whole = ended_ ? held_.size() : whole_characters(held_);
    std::size_t done = 0;
    while (done < whole) {
        const Step used = step(std::string_view(held_).substr(done, whole - done));
        if (!used) {
            break;
        }
        done += *used;
        previous_ = held_[done - 1];
        previous_visible_ = previous_ == ' ' ? previous_visible_ : previous_;
    }
    held_.erase(0, done);
    return std::exchange(spans_, {});
}

Prose::Step Prose::step(std::string_view text) {
    const char c = text[0];
    if (c == '\r' || (after_display_ && c == ' ')) {
        return 1;
    }
    if (c == '\n' || (after_display_ && is_one_of(c, ".,;"))) {
        after_display_ = false;
        if (c == '\n') {
            heading_ = bold_ = italic_ = false;
            backticks_ = 0;
        }
        literal(text, 1);
        after_display_ = c != '\n';
        return 1;
    }
    if (line_blank_ && is_one_of(c, fence_.empty() ? "`~#*-" : "`~")) {
        if (const Step used = line_start(text); used != 0) {
            return used;
        }
    }
    if (fence_.empty() && c == '`') {
        return backticks(text);
    }
    if (!fence_.empty() || backticks_ > 0 || !is_one_of(c, "*$\\")) {
        return literal(text, base::first_characters(text, 1).size());
    }
    return c == '*' ? stars(text) : (c == '$' ? dollar(text) : backslash(text));
}

/// A fence, a heading or a bullet. Zero if it is none of them.
Prose::Step Prose::line_start(std::string_view text) {
    text = text.substr(0, longest_marker);
    const bool may_grow = !ended_ && text.size() < longest_marker;
    const char c = text[0];
    const std::size_t run = base::run_length(text, 0, c);
    if (run == text.size() && may_grow) {
        return std::nullopt;
    }
    if (run >= 3 && is_one_of(c, "`~")) {
        const auto end = text.find('\n');
        if (end == nowhere && may_grow) {
            return std::nullopt;
        }
        const auto language = base::trim(text.substr(run, end - run));
        const bool closes = language.empty() && !fence_.empty() && text.starts_with(fence_);
        const bool opens = fence_.empty() && language.find(c) == nowhere;
        if ((!opens && !closes) || (end == nowhere && text.size() == longest_marker)) {
            return 0;
        }
        fence_ = opens ? text.substr(0, run) : "";
        // An indented fence has left its spaces on the line.
        return end == nowhere ? text.size() : end + (indent_ == 0 ? 1 : 0);
    }
    if (!text.substr(run).starts_with(' ') || !fence_.empty()) {
        return 0;
    }
    if (c == '#' && run <= 6) {
        heading_ = true;
        return run + 1;
    }
    if (run == 1 && is_one_of(c, "*->")) {
        emit(c == '>' ? "▎ " : "• "); // A quote must not look like the prompt.
        return 2;
    }
    return 0;
}

Prose::Step Prose::backticks(std::string_view text) {
    const std::size_t run = base::run_length(text.substr(0, longest_marker), 0, '`');
    if (run == text.size() && !ended_) {
        return std::nullopt;
    }
    const bool closes = backticks_ == run;
    backticks_ = backticks_ == 0 ? run : backticks_;
    literal(text, run);
    backticks_ = closes ? 0 : backticks_;
    return run;
}

Prose::Step Prose::stars(std::string_view text) {
    const std::size_t run = base::run_length(text.substr(0, longest_marker), 0, '*');
    if (run == text.size() && !ended_) {
        return std::nullopt;
    }
    const char next = run < text.size() ? text[run] : ' ';
    const bool follows_value = is_alphanumeric(previous_) || is_one_of(previous_, ")]");
    const bool is_power = follows_value && (is_alphanumeric(next) || next == '(');
    if ((run >= 2 ? bold_ : italic_) && run <= 3 && !base::is_space(previous_) && !is_power) {
        bold_ = bold_ && run == 1;
        italic_ = italic_ && run == 2;
        return run;
    }
    const bool opens_word = starts_unspaced_script(text.substr(run));
    if ((follows_value && !(opens_word && run >= 2)) || base::is_space(next) || run > 3 ||
        (run >= 2 ? bold_ : italic_)) {
        return literal(text, run);
    }
    if (run >= 2) {
        bold_ = true;
        return run;
    }
    // A lone star may be a product, so it is emphasis only if its partner is in sight.
    const auto window = text.substr(0, longest_emphasis);
    const auto end = window.find_first_of("*\n$`\\", 1);
    const bool may_open = base::is_letter(next) || (opens_word && base::is_space(previous_));
    if (end == nowhere && window.size() < longest_emphasis && may_open) {
        return unfinished(text, 1);
    }
    italic_ = end != nowhere && text[end] == '*' && may_open && !base::is_space(text[end - 1]) &&
              window.find_first_of("+=/") > end;
    return italic_ ? 1 : literal(text, 1);
}

Prose::Step Prose::dollar(std::string_view text) {
    if (text.size() < 2) {
        return unfinished(text, 1);
    }
    if (text[1] == '$') {
        return enclosed(text, "$$", "$$");
    }
    for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2U : 1U) {
        const auto inside = text.substr(1, at - 1);
        if (at > longest_inline || is_one_of(text[at], "\n`") ||
            (text[at - 1] == ' ' && latex::opens_with_price(inside))) {
            return literal(text, 1);
        }
        if (text[at] != '$') {
            continue;
        }
        const auto after = text.substr(at + 1, 2);
        if (!ended_ && (after.empty() || after == " ") && latex::needs_lookahead(inside)) {
            return std::nullopt;
        }
        const std::string before{previous_visible_, previous_};
        if (!latex::reads_as_formula(before, inside, after)) {
            return literal(text, 1);
        }
        emit(formula_line(inside));
        return at + 1;
    }
    return unfinished(text, 1);
}

Prose::Step Prose::backslash(std::string_view text) {
    if (text.size() < 2) {
        return unfinished(text, 1);
    }
    if (text[1] == '(' || text[1] == '[') {
        return text[1] == '(' ? enclosed(text, "\\(", "\\)") : enclosed(text, "\\[", "\\]");
    }
    if (is_one_of(text[1], "$*_#%`\\")) {
        emit(text.substr(1, 1));
        return 2;
    }
    const auto window = text.substr(0, longest_marker);
    const auto name =
        window.substr(1, static_cast<std::size_t>(
                             std::find_if_not(window.begin() + 1, window.end(), base::is_letter) -
                             window.begin()) -
                             1);
    const std::size_t after = name.size() + 1;
    if (after == text.size()) {
        return unfinished(text, 1);
    }
    if (name == "begin" && text[after] == '{') {
        const auto end = window.find_first_of("}\n");
        if (end == nowhere) {
            return window.size() < longest_marker ? unfinished(text, 1) : literal(text, 1);
        }
        const auto environment = window.substr(after + 1, end - after - 1);
        return latex::is_math_environment(environment.substr(0, environment.find('*')))
                   ? enclosed(text, window.substr(0, end + 1),
                              "\\end{" + std::string(environment) + "}")
                   : literal(text, 1);
    }
    if (is_one_of(name, {"boxed", "sqrt", "text", "textbf", "emph", "frac", "dfrac"})) {
        return bare_command(text, after, name.ends_with("frac") ? 2 : 1);
    }
    return literal(text, 1);
}

Prose::Step Prose::enclosed(std::string_view text, std::string_view open, std::string_view close) {
    const bool is_inline = open == "\\(";
    const bool ends_with_paragraph = is_inline || open == "$$";
    const bool is_environment = open.size() > 2;
    for (std::size_t at = open.size(); at < text.size(); at += text[at] == '\\' ? 2U : 1U) {
        if (!is_one_of(text[at], "\\$\n`") && at <= longest_display) {
            continue;
        }
        const auto rest = text.substr(at);
        if (rest.starts_with(close)) {
            const auto latex = is_environment ? text.substr(0, at + close.size())
                                              : text.substr(open.size(), at - open.size());
            if (is_inline) {
                emit(formula_line(latex));
            } else {
                emit_display(latex);
            }
            return at + close.size();
        }
        if (close.starts_with(rest) || open.starts_with(rest)) {
            break;
        }
        if (at > longest_display || (ends_with_paragraph && rest.starts_with("\n\n")) ||
            rest[0] == '`' || rest.starts_with(open)) {
            return literal(text, open.size());
        }
    }
    return unfinished(text, open.size());
}

/// Models sometimes write `\boxed{…}` with no delimiters round it.
Prose::Step Prose::bare_command(std::string_view text, std::size_t at, int groups) {
    const auto window = text.substr(0, longest_inline);
    for (; groups > 0; --groups) {
        if (at < window.size() && window[at] != '{') {
            return literal(text, 1);
        }
        const auto end = at < window.size() ? base::closing_bracket(window, at) : nowhere;
        if (window.substr(0, end).find('\n') != nowhere) {
            return literal(text, 1);
        }
        if (end == nowhere) {
            return window.size() < longest_inline ? unfinished(text, 1) : literal(text, 1);
        }
        at = end + 1;
    }
    emit(formula_line(text.substr(0, at)));
    return at;
}

Prose::Step Prose::literal(std::string_view text, std::size_t count) {
    emit(text.substr(0, count));
    return count;
}

Prose::Step Prose::unfinished(std::string_view text, std::size_t count) {
    return ended_ ? literal(text, count) : std::nullopt;
}

void Prose::emit(std::string_view text) {
    if (text.empty()) {
        return;
    }
    if (std::exchange(after_display_, false)) {
        emit("\n");
    }
    Style style = italic_ ? Style::italic : Style::plain;
    style = bold_ || heading_ ? Style::bold : style;
    style = backticks_ > 0 || !fence_.empty() ? Style::code : style;
    if (spans_.empty() || spans_.back().style != style) {
        spans_.push_back({"", style});
    }
    spans_.back().text += text;
    indent_ = text == "\n" ? 0 : indent_ + (line_blank_ && text == " " ? 1 : 0);
    line_blank_ = text == "\n" || (line_blank_ && is_one_of(text, {" ", "\t"}));
}

void Prose::emit_display(std::string_view latex) {
    const std::size_t margin = std::min<std::size_t>(indent_, longest_marker) + 4;
    after_display_ = false;
    auto lines = formula_lines(latex);
    const auto overflows = [&](const std::string& line) {
        return margin + width_of(line) >= width_;
    };
    if (latex.find("matrix}") != nowhere && std::ranges::any_of(lines, overflows)) {
        lines = {formula_line(latex)};
    }
    for (const auto& line : lines) {
        if (!line_blank_) {
            emit("\n");
        }
        emit(std::string(margin - std::min(indent_, margin - 2), ' ') + line);
    }
    after_display_ = true;
}

std::vector<Span> typeset(std::string_view markdown, std::size_t width) {
    Prose prose;
    prose.set_width(width);
    auto spans = prose.feed(markdown);
    for (auto& span : prose.finish()) {
        spans.push_back(std::move(span));
    }
    return spans;
}

std::string readable(std::string_view markdown) {
    std::string text;
    for (const Span& span : typeset(markdown, std::string::npos)) {
        text += span.text;
    }
    return text;
}

std::string readable_line(std::string_view text, std::size_t limit) {
    // Without a formula it stays as it is: `- 3` is no bullet, and `*` no emphasis.
    const std::string line = latex::with_delimiters(base::excerpt(text, longest_display));
    const bool has_formula = line.find_first_of("$\\") != nowhere;
    return base::excerpt(has_formula ? readable(line) : line, limit);
}

} // namespace mathsolver::cli

#include "report/inline_markdown.hpp"

#include "base/character_set.hpp"
#include "latex/rewrite.hpp"
#include "report/emphasis.hpp"
#include "report/plain_paragraph.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::report {
namespace {

bool holds_formula(Node* node) {
    Node* child = cmark_node_first_child(node);
    while (child != nullptr && !holds_formula(child)) {
        child = cmark_node_next(child);
    }
    return child != nullptr || is_formula(node);
}

class InlineWriter {
public:
    explicit InlineWriter(bool in_table) : in_table_(in_table) {}

    std::string write(Node* block) && {
        has_formula_ = holds_formula(block);
        in_heading_ = cmark_node_get_type(block) == CMARK_NODE_HEADING;
        children(block);
        return trimmed();
    }

    std::string write_plain(std::string_view paragraph, const latex::ExtractedText& extracted) && {
        out_.reserve(2 * paragraph.size());
        for (paragraph = base::trim(paragraph); !paragraph.empty();) {
            const auto words = paragraph.substr(0, paragraph.find(latex::token_start));
            text(words);
            paragraph.remove_prefix(words.size());
            if (!paragraph.empty()) {
                formula(take_part(paragraph, extracted).content);
            }
        }
        return trimmed();
    }

    std::string write_label(std::string_view label) && {
        in_link_ = true;
        text(label);
        return std::move(out_);
    }

private:
    std::string trimmed() {
        const auto kept = base::trim(out_);
        return kept.size() == out_.size() ? std::move(out_) : std::string(kept);
    }

    void children(Node* parent) {
        for (Node* node = cmark_node_first_child(parent); node != nullptr;
             node = cmark_node_next(node)) {
            const auto type = cmark_node_get_type(node);
            if (is_formula(node)) {
                formula(literal_of(node));
            } else if (type == CMARK_NODE_TEXT) {
                text(literal_of(node));
            } else if (type == CMARK_NODE_CODE) {
                code(std::string(literal_of(node)));
            } else if (type == CMARK_NODE_LINEBREAK) {
                line_break();
            } else if (type == CMARK_NODE_HTML_INLINE) {
                put("<br>", ' ');
            } else if (type == CMARK_NODE_LINK) {
                link(node);
            } else if (type == CMARK_NODE_EMPH) {
                marked(node, holds_formula(node) ? "" : "*"); // GitHub typesets none in italics.
            } else {
                marked(node, type == CMARK_NODE_STRONG ? "**" : "~~");
            }
        }
    }

    /// `last` is the last character that the reader will see.
    void put(std::string_view markdown, char last) {
        if (!unwritten_marks_.empty() || marks_end_ == out_.size()) {
            keep_marks_flanking(base::first_characters(markdown, 1));
            out_ += std::exchange(unwritten_marks_, "");
        }
        out_ += markdown;
        last_ = last;
        after_formula_ = false;
    }

    /// Adds the space without which a viewer would show the marks before `next` as they are.
    void keep_marks_flanking(std::string_view next) {
        const std::string_view written = out_;
        const bool needs_space =
            unwritten_marks_.empty()
                ? breaks_flanking(last_character(written.substr(0, marks_start_)), next)
                : breaks_flanking(next, last_character(written));
        out_ += needs_space ? " " : "";
    }

    void line_break() {
        if (in_heading_) {
            put(" ", ' ');
        } else if (out_.size() > line_start_) {
            put("  \n", ' ');
            line_start_ = out_.size();
        }
    }

    void marked(Node* node, std::string_view mark) {
        unwritten_marks_ += mark;
        children(node);
        if (unwritten_marks_.empty()) {
            marks_start_ = marks_end_ == out_.size() ? marks_start_ : out_.size();
            out_ += mark;
            marks_end_ = out_.size();
        } else {
            unwritten_marks_.resize(unwritten_marks_.size() - mark.size());
        }
    }

    void link(Node* node) {
        if (out_.ends_with('!')) {
            out_.replace(out_.size() - 1, 1, "&#33;");
        }
        put("[", ' ');
        const bool was_in_link = std::exchange(in_link_, true);
        children(node);
        in_link_ = was_in_link;
        put("](" +
                base::percent_encoded(cmark_node_get_url(node), "/._-:?#&=%+~,;@",
                                      base::NonAscii::kept) +
                ")",
            ')');
    }

    /// GitHub opens a formula only after a space or a bracket.
    void formula(std::string_view source) {
        const auto latex = latex::rewrite_latex(source, in_table_ ? latex::Dialect::table_cell
                                                                  : latex::Dialect::markdown);
        if (!latex.empty()) {
            if (after_formula_ || !base::is_one_of(last_, " (")) {
                out_ += ' ';
            }
            put("$", latex.back());
            out_.append(latex).push_back('$');
            after_formula_ = true;
        }
    }

    void code(std::string source) {
        std::ranges::replace_if(source, base::is_space, ' ');
        if (base::trim(source).empty() || (in_table_ && source.find("\\|") != std::string::npos)) {
            text(source); // Parsers differ on whether that bar ends the cell.
            return;
        }
        if (in_table_) {
            base::replace_all(source, "|", "\\|");
        }
        // A bare web address runs on over a backtick, and would set the code free.
        const bool is_markup = source.find_first_of("<]`") != std::string::npos;
        const bool may_join = is_markup || out_.ends_with('`') || after_formula_;
        const auto ticks = ticks_around(source, 1);
        out_ += may_join && !out_.empty() && !base::is_space(out_.back()) ? " " : "";
        put(fmt::format("{0}{1}{2}{1}{0}", ticks, ticks.size() > 1 ? " " : "", source), '`');
    }

    void text(std::string_view text) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            const char c = text[at];
            if (after_formula_ &&
                (latex::is_alphanumeric(c) || c == '_' || (c == ')' && last_ == ')') ||
                 (static_cast<unsigned char>(c) >= 0x80 && !out_.ends_with('$')))) {
                out_ += ' ';
            }
            if (const auto run = plain_start(text.substr(at)); !run.empty()) {
                put(run, run.back());
                at += run.size() - 1;
            } else if (c != ' ' || out_.size() > line_start_) {
                put(spelling(c, at + 1 < text.size() ? text[at + 1] : '\n'), c);
            }
        }
    }

    /// Words, which are written as they are. A line does not start with a space.
    [[nodiscard]] std::string_view plain_start(std::string_view text) const {
        static constexpr base::CharacterSet words([](char c) {
            return latex::is_alphanumeric(c) || !base::is_ascii(c) || base::is_one_of(c, " ,;?'\"");
        });
        // These two can be markup only at the start of a line.
        static constexpr base::CharacterSet later(
            [](char c) { return words.has(c) || c == '.' || c == ':'; });
        if (out_.size() <= line_start_ && text[0] == ' ') {
            return {};
        }
        const bool is_later = out_.size() > line_start_ ? !base::is_digit(out_[line_start_])
                                                        : base::is_letter(text[0]);
        return (is_later ? later : words).start_of(text);
    }

    /// `next` is a line feed where it is not known. A backslash before a bracket would open a
    /// formula in some viewers, so brackets are given by number.
    [[nodiscard]] std::string spelling(char c, char next) const {
        const auto line = std::string_view(out_).substr(line_start_);
        if (c == '$') {
            // GitHub looks for formulas after it has taken the backslash away.
            const bool may_pair = has_formula_ || !base::is_one_of(last_, " (");
            return may_pair && !in_link_ ? "<span>\\$</span>" : "\\$";
        }
        if (c == '<' && next != ' ' && next != '=') {
            return "&lt;";
        }
        if (c == '&' && next != ' ') {
            return "&amp;";
        }
        if ((c == '[' &&
             (in_link_ || line.empty() || last_ == '!' || base::is_one_of(next, "[^"))) ||
            (c == ']' && in_link_) || (c == '(' && base::is_one_of(last_, "]\\")) ||
            (base::is_one_of(c, "[])") && last_ == '\\') ||
            (c == last_ && base::is_one_of(c, "%="))) { // Obsidian's comments and highlights.
            return fmt::format("&#{};", static_cast<int>(c));
        }
        const bool ends_number = !line.empty() && line.size() < 10 && base::is_space(next) &&
                                 std::ranges::all_of(line, base::is_digit);
        if (c == ')' && ends_number) {
            return "&#41;";
        }
        const bool needs_backslash =
            base::is_one_of(c, "\\*`~") || (c == '|' && in_table_) || (c == '#' && in_heading_) ||
            (c == '_' &&
             !(latex::is_alphanumeric(last_) && latex::is_alphanumeric(next) && !after_formula_)) ||
            (line.empty() && base::is_one_of(c, "#>+-=|:")) || (c == '.' && ends_number);
        return std::string(needs_backslash ? "\\" : "") + c;
    }

    bool in_table_;
    bool in_heading_ = false;
    bool in_link_ = false;
    bool has_formula_ = false;
    std::string out_;
    std::string unwritten_marks_; ///< Of emphasis, so that a space can still go before them.
    std::size_t marks_start_ = 0; ///< Of the last run of closing marks.
    std::size_t marks_end_ = std::string::npos;
    std::size_t line_start_ = 0;
    char last_ = ' ';
    bool after_formula_ = false;
};

} // namespace

std::string inline_markdown(Node* block, bool in_table) {
    return InlineWriter(in_table).write(block);
}

std::string plain_markdown(std::string_view paragraph, const latex::ExtractedText& extracted,
                           bool in_table) {
    return InlineWriter(in_table).write_plain(paragraph, extracted);
}

std::string markdown_text(std::string_view text) {
    return InlineWriter(true).write_label(text);
}

std::string ticks_around(std::string_view code, std::size_t fewest) {
    for (auto at = code.find('`'); at != std::string_view::npos; at = code.find('`', at)) {
        const auto run = base::run_length(code, at, '`');
        fewest = std::max(fewest, run + 1);
        at += run;
    }
    return std::string(fewest, '`');
}

} // namespace mathsolver::report

#include "report/markdown.hpp"

#include "base/character_set.hpp"
#include "report/latex.hpp"
#include "report/plain_paragraph.hpp"

#include <cmark-gfm-core-extensions.h>
#include <fmt/core.h>

#include <algorithm>

namespace mathsolver::report {
namespace {

/// More backticks than stand together anywhere in the code.
std::string ticks_around(std::string_view code, std::size_t fewest) {
    for (auto at = code.find('`'); at != std::string_view::npos; at = code.find('`', at)) {
        const auto run = base::run_length(code, at, '`');
        fewest = std::max(fewest, run + 1);
        at += run;
    }
    return std::string(fewest, '`');
}

bool holds_formula(Node* node) {
    Node* child = cmark_node_first_child(node);
    while (child != nullptr && !holds_formula(child)) {
        child = cmark_node_next(child);
    }
    return child != nullptr || is_formula(node);
}

/// The content of one paragraph, heading or cell.
class InlineWriter {
public:
    explicit InlineWriter(bool in_table) : in_table_(in_table) {}

    std::string write(Node* block) && {
        has_formula_ = holds_formula(block);
        in_heading_ = cmark_node_get_type(block) == CMARK_NODE_HEADING;
        children(block);
        return trimmed();
    }

    std::string write_plain(std::string_view paragraph, const LiftedText& lifted) && {
        out_.reserve(2 * paragraph.size());
        for (paragraph = base::trim(paragraph); !paragraph.empty();) {
            const auto words = paragraph.substr(0, paragraph.find(token_start));
            text(words);
            paragraph.remove_prefix(words.size());
            if (!paragraph.empty()) {
                formula(take_part(paragraph, lifted).content);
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
        if (!unwritten_marks_.empty()) {
            out_ += std::exchange(unwritten_marks_, "");
        }
        out_ += markdown;
        last_ = last;
        after_formula_ = false;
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
            out_ += mark;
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
        put("](" + percent_encoded(cmark_node_get_url(node), "/._-:?#&=%+~,;@") + ")", ')');
    }

    /// GitHub opens a formula only after a space or a bracket.
    void formula(std::string_view source) {
        const auto latex =
            rewrite_latex(source, in_table_ ? Dialect::table_cell : Dialect::markdown);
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
                (is_alphanumeric(c) || c == '_' || (c == ')' && last_ == ')') ||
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
            return is_alphanumeric(c) || !base::is_ascii(c) || base::is_one_of(c, " ,;?'\"");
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
            (c == '_' && !(is_alphanumeric(last_) && is_alphanumeric(next) && !after_formula_)) ||
            (line.empty() && base::is_one_of(c, "#>+-=|:")) || (c == '.' && ends_number);
        return std::string(needs_backslash ? "\\" : "") + c;
    }

    bool in_table_;
    bool in_heading_ = false;
    bool in_link_ = false;
    bool has_formula_ = false;
    std::string out_;
    std::string unwritten_marks_; ///< Of emphasis, so that a space can still go before them.
    std::size_t line_start_ = 0;
    char last_ = ' ';
    bool after_formula_ = false;
};

/// `first` goes before the first line, and `rest` before the others.
std::string with_margin(std::string_view text, std::string_view first, std::string_view rest) {
    std::string out;
    auto margin = first;
    for (const auto line : base::split(text, '\n')) {
        out.append(line.empty() ? base::trim(margin) : margin).append(line).push_back('\n');
        margin = rest;
    }
    out.resize(out.empty() ? 0 : out.size() - 1);
    return out;
}

std::string display_formula(Node* node, bool in_table) {
    std::string latex =
        rewrite_latex(literal_of(node), in_table ? Dialect::table_cell : Dialect::markdown);
    if (latex.empty()) {
        return "";
    }
    if (in_table || is_inside(node, "item")) {
        return fmt::format("{0}{1}{0}", in_table ? "$" : "$$", latex);
    }
    // On a line of its own, it must not start a list, a heading or a rule.
    if (latex.starts_with("- ") || latex.starts_with("+ ")) {
        latex.erase(1, 1);
    }
    const auto after_digits = std::min(latex.find_first_not_of("0123456789"), latex.size());
    const auto mark = std::string_view(latex).substr(after_digits, 2);
    const bool is_markup = std::ranges::none_of(latex, is_alphanumeric) || latex[0] == '#' ||
                           base::is_one_of(mark, {". ", ") ", ".", ")"});
    return fmt::format("$$\n{}{}\n$$", is_markup ? "{}" : "", latex);
}

std::string table_markdown(Node* table) {
    std::string out;
    for (Node* row : children_of(table)) {
        const bool is_header = out.empty();
        out += is_header ? "|" : "\n|";
        for (Node* cell : children_of(row)) {
            out += " " + InlineWriter(true).write(cell) + " |";
        }
        if (is_header) {
            out += "\n|";
            const auto* alignments = cmark_gfm_extensions_get_table_alignments(table);
            for (int column = 0; column < cmark_gfm_extensions_get_table_columns(table); ++column) {
                const auto side = static_cast<char>(alignments[column]);
                out += fmt::format(" {}---{} |", base::is_one_of(side, "lc") ? ":" : "",
                                   base::is_one_of(side, "rc") ? ":" : "");
            }
        }
    }
    return out;
}

std::string list_markdown(Node* list) {
    const bool numbered = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST;
    int number = std::min(cmark_node_get_list_start(list), 99'999'999);
    std::vector<std::string> items;
    bool loose = false;
    for (Node* item : children_of(list)) {
        const std::string mark = numbered ? fmt::format("{}. ", number++) : "- ";
        items.push_back(with_margin(to_markdown(item, false), mark, std::string(mark.size(), ' ')));
        loose = loose || items.back().find("\n\n") != std::string::npos;
    }
    std::string out;
    for (const auto& item : items) {
        out.append(out.empty() ? "" : (loose ? "\n\n" : "\n")).append(item);
    }
    return out;
}

std::string block_markdown(Node* node, bool in_table) {
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_PARAGRAPH: return InlineWriter(in_table).write(node);
    case CMARK_NODE_HEADING:
        return std::string(static_cast<std::size_t>(cmark_node_get_heading_level(node)), '#') +
               " " + InlineWriter(in_table).write(node);
    case CMARK_NODE_CODE_BLOCK:
        return is_formula(node)
                   ? display_formula(node, in_table)
                   : markdown_code_block(literal_of(node), cmark_node_get_fence_info(node));
    case CMARK_NODE_BLOCK_QUOTE: return with_margin(to_markdown(node, false), "> ", "> ");
    case CMARK_NODE_LIST: return list_markdown(node);
    case CMARK_NODE_THEMATIC_BREAK: return "***";
    default: return table_markdown(node);
    }
}

} // namespace

std::string to_markdown(Node* tree, bool in_table) {
    std::string out;
    for (Node* node : children_of(tree)) {
        const std::string block = block_markdown(node, in_table);
        const bool is_sublist = is_named(tree, "item") && is_named(node, "list") &&
                                block.starts_with("- ") &&
                                is_named(cmark_node_previous(node), "paragraph");
        if (!block.empty()) {
            out.append(out.empty() ? "" : (is_sublist ? "\n" : "\n\n")).append(block);
        }
    }
    return out;
}

std::string rewrite_markdown(std::string_view text, const Reading& reading, bool in_table) {
    const std::string printable = base::printable(text);
    const LiftedText lifted = lift(printable, reading.voice);
    std::string out;
    out.reserve(text.size() + (text.size() / 16));
    const auto add = [&out](const std::string& blocks) {
        if (!out.empty() && !blocks.empty()) {
            out += "\n\n";
        }
        out += blocks;
    };
    for (std::string_view rest = lifted.text; !rest.empty();) {
        // To leave out a program's output, the parser must see what came before.
        const auto plain =
            reading.programs ? find_plain_paragraph(rest, lifted) : rest.substr(rest.size());
        const std::string_view before(rest.data(), plain.data());
        if (base::run_length(before, 0, '\n') < before.size()) {
            add(to_markdown(parse_blocks(before, lifted, reading).get(), in_table));
        }
        add(InlineWriter(in_table).write_plain(plain, lifted));
        rest.remove_prefix(before.size() + plain.size());
    }
    return out;
}

std::string markdown_text(std::string_view text) {
    return InlineWriter(true).write_label(text);
}

std::string markdown_code_block(std::string_view code, std::string_view language) {
    std::string text = base::printable(code);
    text.erase(text.find_last_not_of('\n') + 1);
    return fmt::format("{0}{1}\n{2}\n{0}", ticks_around(text, 3), harmless_language(language),
                       text);
}

std::string percent_encoded(std::string_view text, std::string_view kept) {
    std::string encoded;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool plain = byte >= 0x80 || is_alphanumeric(c) || base::is_one_of(c, kept);
        encoded += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
    }
    return encoded;
}

} // namespace mathsolver::report

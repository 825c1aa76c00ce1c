#include "report/markdown.hpp"

#include "latex/rewrite.hpp"
#include "report/inline_markdown.hpp"
#include "report/plain_paragraph.hpp"

#include <cmark-gfm-core-extensions.h>
#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::report {
namespace {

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
    std::string latex = latex::rewrite_latex(literal_of(node), in_table ? latex::Dialect::table_cell
                                                                        : latex::Dialect::markdown);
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
    const bool is_markup = std::ranges::none_of(latex, latex::is_alphanumeric) || latex[0] == '#' ||
                           base::is_one_of(mark, {". ", ") ", ".", ")"});
    return fmt::format("$$\n{}{}\n$$", is_markup ? "{}" : "", latex);
}

std::string table_markdown(Node* table) {
    std::string out;
    for (Node* row : children_of(table)) {
        const bool is_header = out.empty();
        out += is_header ? "|" : "\n|";
        for (Node* cell : children_of(row)) {
            out += " " + inline_markdown(cell, true) + " |";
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
    case CMARK_NODE_PARAGRAPH: return inline_markdown(node, in_table);
    case CMARK_NODE_HEADING:
        return std::string(static_cast<std::size_t>(cmark_node_get_heading_level(node)), '#') +
               " " + inline_markdown(node, in_table);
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

std::string rewrite_markdown(std::string_view text, const ParseOptions& parse_options,
                             bool in_table) {
    const std::string printable = base::printable(text);
    const latex::ExtractedText extracted = latex::extract_math(printable, parse_options.text_kind);
    std::string out;
    out.reserve(text.size() + (text.size() / 16));
    for (std::string_view rest = extracted.text; !rest.empty();) {
        // To leave out a program's output, the parser must see what came before.
        const auto plain = parse_options.programs ? find_plain_paragraph(rest, extracted)
                                                  : rest.substr(rest.size());
        const std::string_view before(rest.data(), plain.data());
        if (base::run_length(before, 0, '\n') < before.size()) {
            parse_in_pieces(before, extracted, parse_options,
                            [&](Node* piece) { add_block(out, to_markdown(piece, in_table)); });
        }
        add_block(out, plain_markdown(plain, extracted, in_table));
        rest.remove_prefix(before.size() + plain.size());
    }
    return out;
}

void add_block(std::string& blocks, std::string_view block) {
    blocks.append(blocks.empty() || block.empty() ? "" : "\n\n").append(block);
}

std::string markdown_code_block(std::string_view code, std::string_view language) {
    std::string text = base::printable(code);
    text.erase(text.find_last_not_of('\n') + 1);
    return fmt::format("{0}{1}\n{2}\n{0}", ticks_around(text, 3), harmless_language(language),
                       text);
}

} // namespace mathsolver::report

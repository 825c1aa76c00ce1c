// Untrusted text in reports: whatever it holds, it stays text, and stays in its place.

#include "base/text.hpp"
#include "fuzz/memory_file.hpp"
#include "latex/rewrite.hpp"
#include "latex/safety.hpp"
#include "record/read_record.hpp"
#include "record/record.hpp"
#include "report/markdown.hpp"
#include "report/markup.hpp"
#include "report/sections.hpp"
#include "report/template.hpp"

#include <cmark-gfm-core-extensions.h>

#include <cstdlib>

namespace mathsolver::fuzz {
namespace {

using latex::TextKind;

bool is_harmless_attribute(std::string_view name, std::string_view value) {
    if (name == " href=") {
        return value.starts_with("https://") || value.starts_with("http://");
    }
    return base::is_one_of(name, {" class=", " align=", " start="});
}

/// Only elements that neither run nor fetch anything, each closed in its turn.
void require_inert(std::string_view html) {
    std::vector<std::string_view> open;
    for (auto at = html.find('<'); at != std::string_view::npos; at = html.find('<', at + 1)) {
        const auto tag = html.substr(at + 1, html.find('>', at) - at - 1);
        const auto name = tag.substr(0, tag.find(' '));
        if (name.starts_with('/')) {
            require(!open.empty() && open.back() == name.substr(1), "elements nest", html);
            open.pop_back();
            continue;
        }
        require(base::is_one_of(name, {"p",  "br", "br/", "hr",     "h1",    "h2",    "h3",
                                       "h4", "h5", "h6",  "ul",     "ol",    "li",    "blockquote",
                                       "a",  "em", "del", "strong", "pre",   "code",  "span",
                                       "tr", "th", "td",  "table",  "thead", "tbody", "div"}),
                "only harmless elements come out", html);
        const auto parts = base::split(tag.substr(name.size()), '"');
        require(parts.size() % 2 == 1 && base::is_one_of(parts.back(), {"", " /"}),
                "attributes are quoted", html);
        for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
            require(is_harmless_attribute(parts[i], parts[i + 1]),
                    "only harmless attributes come out", html);
        }
        if (!base::is_one_of(name, {"br", "br/", "hr"})) {
            open.push_back(name);
        }
    }
    require(open.empty(), "elements are closed", html);
}

/// By GitHub's parser, with HTML let through.
std::string as_a_viewer_shows(const std::string& markdown) {
    cmark_gfm_core_extensions_ensure_registered();
    const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
        cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free);
    for (const char* name : {"table", "strikethrough"}) {
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    }
    cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
    const report::Tree tree(cmark_parser_finish(parser.get()), cmark_node_free);
    const std::unique_ptr<char, void (*)(void*)> html(
        cmark_render_html(tree.get(), CMARK_OPT_UNSAFE, nullptr), std::free);
    return html.get();
}

void require_contained(const report::Markup& markup, const std::string& written) {
    require(written == base::printable(written), "a report is printable", written);
    if (markup.html) {
        require_inert(written);
        return;
    }
    const auto shown = as_a_viewer_shows(written + "\n\n## Next\n");
    require(shown.ends_with("<h2>Next</h2>\n"), "text does not swallow the next section", written);
    try {
        require_inert(shown);
    } catch (const Broken& broken) {
        throw Broken(("in a viewer " + std::string(broken.what())).c_str(), written);
    }
}

void check_shortcut(std::string_view text, const report::ParseOptions& parse_options,
                    bool in_table) {
    // The parser gets long text in pieces, and may see a fence of tildes that the lifter did not.
    if (text.size() < 4000 && base::printable(text).find("~~~") == std::string::npos) {
        require_same(report::rewrite_markdown(text, parse_options, in_table),
                     report::to_markdown(report::parse_text(text, parse_options).get(), in_table),
                     "plain paragraphs need no parser");
    }
}

} // namespace

void check_report(std::string_view bytes) {
    const auto choice = std::hash<std::string_view>()(bytes);
    for (const bool html : {false, true}) {
        const report::Markup markup{html, choice % 8 == 0};
        require_contained(markup,
                          markup.text(bytes, {TextKind::model_markdown, 3, choice % 3 != 0}));
        switch (choice / 8 % 4) {
        case 0: require_contained(markup, markup.text(bytes, {TextKind::plain})); break;
        case 1: require_contained(markup, markup.answer(bytes)); break;
        case 2: require_contained(markup, markup.code_block(bytes, bytes)); break;
        default: require_contained(markup, markup.list({markup.phrase(bytes), markup.name(bytes)}));
        }
    }
    check_shortcut(bytes, {choice % 5 == 0 ? TextKind::plain : TextKind::model_markdown},
                   choice % 8 == 0);
    if (const auto latex = base::printable(bytes); latex::may_be_typeset(latex)) {
        auto cell = latex::rewrite_latex(latex, latex::Dialect::table_cell);
        require_same(cell, latex::rewrite_latex(" " + latex, latex::Dialect::table_cell),
                     "an ordinary formula needs no rewriting");
        base::replace_all(cell, "\\`", "\\'"); // An accent, which opens no code.
        require(cell.find_first_of("\n|$<`") == std::string::npos,
                "a formula holds nothing that would end it", cell);
        require(cell.size() > latex::longest_formula || latex::may_be_typeset(cell),
                "rewriting makes no forbidden command", cell);
    }
}

void check_record(std::string_view bytes) {
    const auto read = [](std::string_view text) {
        const MemoryFile file(text);
        return record::read_record(file.path());
    };
    Solution solution;
    if (!outcome([&] { return solution = read(bytes), ""; }).empty()) {
        return;
    }
    solution.files.clear(); // Their links lead to files, and are not the text's.
    solution.report.clear();
    const auto stored = record::render_record(solution, "record.json");
    const auto again = outcome([&] { return record::render_record(read(stored), "record.json"); });
    require(!again.starts_with("refused"), "a record that we write can be read", stored);
    for (auto [name, written] : report::sections_of(solution, {}, {})) {
        if (name == "code" || name == "check") { // These fold a long script.
            for (const char* ours : {"<details>\n<summary>", "</summary>\n", "\n\n</details>"}) {
                base::replace_all(written, ours, "\n");
            }
        }
        require_contained({}, written);
    }
}

void check_template(std::string_view bytes) {
    const base::Placeholders values{{"warnings", "WARNING"}, {"question", "a\nb"}, {"answer", ""}};
    for (const bool html : {false, true}) {
        const auto filled = outcome([&] {
            return report::Template(base::printable(bytes), values, html, "It").fill(values);
        });
        require(filled.starts_with("refused") || filled.find("WARNING") != std::string::npos,
                "no template drops the warnings", filled);
    }
}

} // namespace mathsolver::fuzz

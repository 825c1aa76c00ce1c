#include "report/markup.hpp"

#include "base/text.hpp"
#include "latex/answer_parts.hpp"
#include "latex/safety.hpp"
#include "report/html.hpp"
#include "report/inline_markdown.hpp"

#include <fmt/format.h>

namespace mathsolver::report {
namespace {

constexpr std::size_t longest_phrase = 2000;

} // namespace

std::string Markup::text(std::string_view text, const ParseOptions& parse_options) const {
    return html ? to_html(parse_text(text, parse_options))
                : rewrite_markdown(text, parse_options, in_table);
}

std::string Markup::formula(std::string_view latex) const {
    Tree tree = formula_tree(latex);
    return html ? to_html(std::move(tree)) : to_markdown(tree.get(), in_table);
}

std::string Markup::answer(std::string_view latex) const {
    const auto parts = latex::answer_parts(latex);
    if ((parts.size() == 1 && parts[0].label.empty()) || in_table ||
        !latex::may_be_typeset(base::printable(latex))) {
        return formula(latex);
    }
    std::string lines;
    for (const auto& [label, part] : parts) {
        Tree tree = inline_formula_tree(fmt::format("\\displaystyle {}", part));
        const auto written = html ? to_html(std::move(tree)) : to_markdown(tree.get(), false);
        const auto mark = label.empty() ? "" : strong(name(label)) + " ";
        add_block(lines, html ? fmt::format(R"(<p class="part">{}{}</p>)", mark,
                                            without_paragraph(written))
                              : mark + written);
    }
    return lines;
}

std::string Markup::code_block(std::string_view code, std::string_view language) const {
    return html ? "<pre><code>" + html_text(code) + "</code></pre>"
                : markdown_code_block(code, language);
}

std::string Markup::phrase(std::string_view text) const {
    const auto written =
        this->text(base::excerpt(text, longest_phrase), {latex::TextKind::plain_line});
    return std::string(without_paragraph(written));
}

std::string Markup::name(std::string_view text) const {
    const auto line = base::excerpt(text, longest_phrase);
    return html ? html_text(line) : markdown_text(line);
}

std::string Markup::link(std::string_view label, std::string_view target) const {
    return html ? fmt::format(R"(<a href="{}">{}</a>)", target, name(label))
                : fmt::format("[{}]({})", name(label), target);
}

std::string Markup::figure(std::string_view caption, std::string_view target) const {
    const auto written = phrase(caption);
    if (html) {
        // An SVG in an <img> runs no script and fetches nothing.
        return fmt::format(R"(<figure><img src="{}" alt="{}"><figcaption>{}</figcaption></figure>)",
                           target, name(caption), written);
    }
    // A bracket, even in a formula, could end the caption and give the image another address.
    const bool stays_inside = written.find_first_of("[]<`") == std::string::npos;
    return fmt::format("![{}]({})", stays_inside ? written : name(caption), target);
}

std::string Markup::strong(std::string_view content) const {
    return html ? fmt::format("<strong>{}</strong>", content) : fmt::format("**{}**", content);
}

std::string Markup::paragraph(std::string_view content) const {
    return html ? fmt::format("<p>{}</p>", content) : std::string(base::trim(content));
}

std::string Markup::heading(int level, std::string_view content) const {
    return html ? fmt::format("<h{0}>{1}</h{0}>", level, content)
                : fmt::format("{:#<{}} {}", "", level, content);
}

std::string Markup::warning(std::string_view title, std::string_view content) const {
    const auto line = fmt::format("{} {}", strong(fmt::format("⚠ {}", title)), content);
    return html ? "<p class=\"warning\">" + line + "</p>" : "> " + paragraph(line);
}

std::string Markup::list(const std::vector<std::string>& contents) const {
    std::string items;
    for (const auto& content : contents) {
        items += html ? "<li>" + content + "</li>\n" : "- " + content + "\n";
    }
    return html && !items.empty() ? "<ul>\n" + items + "</ul>" : std::string(base::trim(items));
}

std::string_view without_paragraph(std::string_view html) {
    const bool is_lone = html.starts_with("<p>") && html.find("</p>") + 4 == html.size();
    return is_lone ? html.substr(3, html.size() - 7) : html;
}

} // namespace mathsolver::report

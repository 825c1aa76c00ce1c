#include "report/report.hpp"

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "latex/bare_formulas.hpp"
#include "report/html.hpp"
#include "report/sections.hpp"
#include "report/template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace mathsolver::report {
namespace {

base::Placeholders known_placeholders() {
    return sections_of(Solution(), SectionOptions(), Place());
}

/// Each is parsed when it is first used.
const Template& own_layout(std::string_view name, const Words& words, bool html) {
    static std::mutex mutex;
    static std::map<std::pair<std::string, bool>, Template> layouts;
    const auto file = &words == &english()
                          ? fmt::format("report/layouts/{}.md", name)
                          : fmt::format("report/layouts/{}.{}.md", name, words.language);
    const std::lock_guard lock(mutex);
    auto found = layouts.find({file, html});
    if (found == layouts.end()) {
        Template layout(base::embedded_file(file), known_placeholders(), html, file);
        found = layouts.emplace(std::pair(file, html), std::move(layout)).first;
    }
    return found->second;
}

std::string& section_named(base::Placeholders& sections, std::string_view name) {
    return std::ranges::find(sections, name, &base::Placeholders::value_type::first)->second;
}

} // namespace

Style::Style(const Options& options) : code(options.code) {
    const bool html = options.format == "html";
    if (const auto& file = options.report_template; !file.empty()) {
        users_template = std::make_shared<const Template>(
            base::read_template(file, "--report-template"), known_placeholders(), html,
            "The report template " + base::printable(file.string()));
    }
    if (html) {
        frame = std::make_shared<const PageFrame>();
    }
}

const Template& Style::report_for(const Words& words) const {
    return users_template ? *users_template : own_layout("report", words, frame != nullptr);
}

const Template& Style::chapter_for(const Words& words) const {
    return own_layout("chapter", words, frame != nullptr);
}

std::string render_report(const Solution& solution, const Style& style, const Place& place) {
    const Words& words = words_for(solution);
    const Template& layout = style.report_for(words);
    const Markup markup{style.frame != nullptr, layout.has_table()};
    auto sections = sections_of(solution, {markup, style.code, 2, layout.places_reading()}, place);
    if (!style.code && !style.users_template) {
        section_named(sections, "details").clear(); // Tokens and costs are not for students.
    }
    std::string content = layout.fill(sections);
    if (!style.frame) {
        return content;
    }
    FontNeeds fonts;
    fonts.add(content);
    return style.frame->opening(solution.problem, words.language) + content +
           style.frame->closing(fonts);
}

std::string render_opening(std::string_view source, const Words& words, const Style& style) {
    const Markup markup{style.frame != nullptr};
    const auto title = fmt::format("{}{}{}", words.worked_solutions,
                                   source.empty() ? "" : words.colon, base::excerpt(source, 200));
    return (style.frame ? style.frame->opening(title, words.language) : "") +
           markup.heading(1, markup.name(title)) + "\n\n";
}

std::string render_chapter(const Solution& solution, const BatchNotes& notes, const Style& style,
                           const Place& place) {
    const Words& words = words_for(solution);
    const Markup markup{style.frame != nullptr};
    auto sections = sections_of(solution, {markup, style.code, 3}, place);
    // A page stands alone, and can fold its code. Markdown leaves the code to the report.
    if (!markup.html) {
        section_named(sections, "code").clear();
    }
    if (notes.missed_answer) {
        const auto expected = latex::with_delimiters(base::excerpt(*notes.missed_answer, 500));
        add_block(section_named(sections, "warnings"),
                  markup.warning(words.not_expected, markup.phrase(expected)));
    }
    if (notes.votes > 0) {
        add_block(
            section_named(sections, "check"),
            markup.paragraph(fmt::format(fmt::runtime(words.votes), notes.votes, notes.samples)));
    }
    std::string out = style.chapter_for(words).fill(sections);
    out.pop_back();
    if (markup.html) {
        return fmt::format("<article{} lang=\"{}\">\n{}\n</article>\n",
                           notes.is_failure ? " class=\"failure\"" : "", words.language, out);
    }
    if (style.code && !solution.runs.empty() && !solution.report.empty()) {
        add_block(out, markup.link(words.code_and_details, link_from(place, solution.report)));
    }
    return out + "\n\n";
}

std::string render_closing(const Style& style, const FontNeeds& fonts) {
    return style.frame ? style.frame->closing(fonts) : "";
}

} // namespace mathsolver::report

#include "report/report.hpp"

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "latex/bare_formulas.hpp"
#include "latex/final_answer.hpp"
#include "report/answer_key.hpp"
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

/// Every run, whole, in the form that mathsolver_handouts makes cells of.
std::string notebook_cells(const std::vector<Run>& runs) {
    std::string out;
    for (const Run& run : runs) {
        out += fmt::format(R"(<div class="run" data-language="{}" data-exit-code="{}">)"
                           "<pre>{}</pre><pre>{}</pre></div>",
                           html_text(run.language),
                           run.exit_code ? std::to_string(*run.exit_code) : "", html_text(run.code),
                           html_text(run.output));
    }
    return out;
}

/// Paper cannot fold code away, so there it goes to an appendix, whose content this returns.
std::string place_code(base::Placeholders& sections, const Solution& solution, const Style& style) {
    std::string& code = section_named(sections, "code");
    if (style.format == "ipynb" && style.code) {
        code = notebook_cells(solution.runs);
    }
    return style.is_converted() && style.format != "ipynb" ? std::exchange(code, "") : "";
}

std::string appendix_of(std::string_view title, std::string_view code) {
    return code.empty()
               ? ""
               : fmt::format("<aside class=\"appendix\"><h2>{}</h2>\n{}\n</aside>\n", title, code);
}

std::string lay_out_key(const Solution& solution, const Style& style) {
    const Words& words = words_for(solution);
    const Markup markup{style.is_html()};
    std::string out = markup.heading(1, key_title(words));
    add_block(out, markup.text(latex::problem_in_full(solution), {latex::TextKind::plain}));
    add_block(out, key_entry("", solution, BatchNotes(), markup));
    add_block(out, key_legend(words, markup));
    return out + "\n";
}

std::string lay_out_report(const Solution& solution, const Style& style, const Place& place) {
    const Words& words = words_for(solution);
    const Template& layout = style.report_for(words);
    const Markup markup{style.is_html(), layout.has_table()};
    auto sections = sections_of(solution, {markup, style.code, 2, layout.places_reading()}, place);
    if (!style.code && !style.users_template) {
        section_named(sections, "details").clear(); // Tokens and costs are not for students.
    }
    if (style.users_template && style.format != "ipynb") {
        return layout.fill(sections);
    }
    const std::string code = place_code(sections, solution, style);
    return layout.fill(sections) + appendix_of(words.code, code);
}

} // namespace

bool is_converted(std::string_view format) {
    return base::is_one_of(format, {"tex", "pdf", "docx", "ipynb"});
}

bool wants_handout(const Options& options) {
    return options.answers_only || is_converted(options.format);
}

Style::Style(const Options& options)
    : format(options.format), code(options.code), answers_only(options.answers_only) {
    if (const auto& file = options.report_template; !file.empty()) {
        users_template = std::make_shared<const Template>(
            base::read_template(file, "--report-template"), known_placeholders(), is_html(),
            "The report template " + base::printable(file.string()));
    }
    if (format == "html") {
        frame = std::make_shared<const PageFrame>();
    }
}

Style Style::stored_for(Options options) {
    options.code = options.code || wants_handout(options);
    options.format = report::is_converted(options.format) ? "md" : options.format;
    options.answers_only = false;
    return Style(options);
}

const Template& Style::report_for(const Words& words) const {
    return users_template ? *users_template : own_layout("report", words, is_html());
}

const Template& Style::chapter_for(const Words& words) const {
    return own_layout("chapter", words, is_html());
}

std::string render_report(const Solution& solution, const Style& style, const Place& place) {
    std::string content =
        style.answers_only ? lay_out_key(solution, style) : lay_out_report(solution, style, place);
    if (!style.frame) {
        return content;
    }
    FontNeeds fonts;
    fonts.add(content);
    return style.frame->opening(solution.problem, words_for(solution).language) + content +
           style.frame->closing(fonts);
}

std::string render_opening(std::string_view source, const Words& words, const Style& style) {
    const Markup markup{style.is_html()};
    const auto title =
        fmt::format("{}{}{}", style.answers_only ? key_title(words) : words.worked_solutions,
                    source.empty() ? "" : words.colon, base::excerpt(source, 200));
    return (style.frame ? style.frame->opening(title, words.language) : "") +
           markup.heading(1, markup.name(title)) + "\n\n" +
           (style.answers_only ? key_legend(words, markup) + "\n\n" : "");
}

std::string render_chapter(const Solution& solution, const BatchNotes& notes, const Style& style,
                           const Place& place) {
    const Words& words = words_for(solution);
    const Markup markup{style.is_html()};
    if (style.answers_only) {
        return key_entry(solution.id, solution, notes, markup) + "\n\n";
    }
    auto sections = sections_of(solution, {markup, style.code, 3}, place);
    const std::string code = place_code(sections, solution, style);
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
    if (!code.empty()) {
        // The chapter starts with its heading.
        const auto heading = std::string_view(out).substr(0, out.find("</h2>"));
        out += appendix_of(
            fmt::format("{}{}{}", heading.substr(heading.find('>') + 1), words.colon, words.code),
            code);
    }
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

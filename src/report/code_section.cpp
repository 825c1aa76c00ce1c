#include "report/code_section.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::report {
namespace {

// The record keeps all of it. A script that sweeps a parameter makes hundreds of steps.
constexpr std::size_t longest_output = 20'000;
constexpr std::size_t most_steps = 50;
constexpr std::size_t first_steps = 15;
constexpr std::size_t last_steps = 5;

constexpr std::ptrdiff_t most_open_lines = 25;

std::string code_and_output(const Run& run, const Markup& markup, const Words& words) {
    std::string out = markup.code_block(run.code, run.language == "tool" ? "json" : run.language);
    const auto say = [&](std::string_view sentence) { add_block(out, markup.paragraph(sentence)); };
    if (!base::trim(run.output).empty()) {
        const auto shown = base::first_characters(run.output, longest_output);
        say(words.output);
        add_block(out, markup.code_block(shown, "text"));
        if (shown.size() < run.output.size()) {
            say(words.rest_in_record);
        }
    }
    if (!run.exit_code) {
        say(words.not_run);
    } else if (*run.exit_code != 0) {
        say(fmt::format(fmt::runtime(words.exit_code), *run.exit_code));
    }
    return out;
}

} // namespace

std::string code_section(const std::vector<Run>& runs, const Markup& markup, const Words& words,
                         int level) {
    std::string out;
    const auto count = runs.size();
    for (std::size_t at = 0; at < count; ++at) {
        if (at == first_steps && count > most_steps) {
            at = count - last_steps;
            add_block(out, markup.paragraph(fmt::format(fmt::runtime(words.steps_in_record),
                                                        first_steps + 1, at)));
        }
        std::string title(words.code);
        if (count > 1 && markup.html) {
            title = fmt::format(fmt::runtime(words.step), at + 1);
        } else if (count > 1) {
            add_block(out, markup.heading(level, fmt::format(fmt::runtime(words.step), at + 1)));
        }
        add_block(out, folded_run(runs[at], title, code_and_output(runs[at], markup, words), markup,
                                  words));
    }
    return out;
}

std::string folded_run(const Run& run, std::string_view title, std::string_view content,
                       const Markup& markup, const Words& words) {
    const auto lines = std::ranges::count(base::trim(run.code), '\n') + 1;
    if (!markup.html && (lines <= most_open_lines || markup.in_table)) {
        return std::string(content);
    }
    // In Markdown too it stands in HTML, so none of it may be a stranger's.
    std::string about = fmt::format(
        "{}, {}", run.language == "tool" ? "tool" : harmless_language(run.language),
        lines == 1 ? std::string(words.one_line) : fmt::format(fmt::runtime(words.lines), lines));
    if (run.exit_code.value_or(0) != 0) {
        about.append(", ").append(words.failed);
    }
    return fmt::format("<details>\n<summary>{} <span>({})</span></summary>\n\n{}\n\n</details>",
                       title, about, content);
}

} // namespace mathsolver::report

#include "report/check_sections.hpp"

#include "base/text.hpp"
#include "latex/bare_formulas.hpp"
#include "latex/final_answer.hpp"
#include "record/check_text.hpp"
#include "report/code_section.hpp"
#include "report/reading.hpp"

#include <fmt/format.h>

namespace mathsolver::report {
namespace {

/// What the detail says after it has gone through the parts, if it starts with them.
std::optional<std::string_view> after_parts(std::string_view detail,
                                            const std::vector<PartCheck>& parts) {
    std::string listed;
    for (const PartCheck& part : parts) {
        listed += fmt::format("{}({}) {}: {}", listed.empty() ? "" : "; ", part.label,
                              to_string(part.verdict), part.detail);
    }
    if (parts.empty() || !detail.starts_with(listed + ".")) {
        return std::nullopt;
    }
    return base::trim(detail.substr(listed.size() + 1));
}

} // namespace

CheckSections::CheckSections(const Solution& solution, const SectionOptions& options,
                             const Words& words)
    : solution_(solution), check_(solution.check), markup_(options.markup), words_(words),
      for_students_(!options.code) {
    const auto pieces =
        pieces_of(check_.detail, solution.interpretation, latex::problem_in_full(solution));
    detail_.append(pieces.finding)
        .append(pieces.is_reading_new || !options.places_reading ? pieces.reading : "")
        .append(for_students_ ? "" : pieces.afterword);
}

std::string CheckSections::warnings() const {
    const auto inline_answer = [&](const std::optional<std::string>& answer) {
        return answer ? markup_.phrase("\\(" + *answer + "\\)") : std::string(words_.another);
    };
    std::string out;
    if (check_.verdict == Verdict::refuted) {
        // The details of parts stand each on its line, below.
        out = markup_.warning(words_.was_refuted,
                              after_parts(detail_, check_.parts) ? "" : markup_.phrase(detail_));
    } else if (check_.disputed && check_.second_opinion) {
        out = markup_.warning(words_.is_disputed,
                              fmt::format(fmt::runtime(words_.both_answers),
                                          inline_answer(solution_.answer),
                                          inline_answer(check_.second_opinion->answer)));
    }
    if (record::has_false_line(check_)) {
        const std::size_t count = check_.steps->false_lines.size();
        add_block(out, count == 1
                           ? markup_.warning(words_.one_false_line, words_.marked_below)
                           : markup_.warning(fmt::format(fmt::runtime(words_.false_lines), count),
                                             words_.all_marked_below));
    }
    return out;
}

std::string CheckSections::summary() const {
    const bool is_models = solution_.engine == EngineKind::model && !solution_.text.empty();
    // To a student, a proof that nothing is said about would look sound.
    const bool has_verdict =
        solution_.answer || check_.verdict != Verdict::unchecked || (for_students_ && is_models);
    std::string out = has_verdict ? verdict() : "";
    if (record::has_claims(check_)) {
        add_block(out, paragraph(record::has_false_line(check_) ? "refuted" : "steps", words_.steps,
                                 steps_in(words_, *check_.steps).append(words_.stop)));
    }
    if (const auto& second = check_.second_opinion;
        second && !second->restatement.empty() && !for_students_) {
        add_block(out, restatement(*second));
    }
    if (is_models && solution_.runs.empty() && !for_students_) {
        add_block(out, markup_.paragraph(words_.no_code_run));
    }
    return out;
}

std::string CheckSections::mark(const FalseLine& line) const {
    const auto text = latex::with_delimiters(base::excerpt(line.text, 500));
    return markup_.warning(words_.line_is_false,
                           fmt::format("“{}”{} {}", markup_.phrase(text), words_.stop,
                                       markup_.phrase(record::reason_text(line))));
}

std::string CheckSections::verdict() const {
    const auto rest = after_parts(detail_, check_.parts);
    std::string out = paragraph(to_string(check_.verdict),
                                fmt::format(fmt::runtime(words_.check), verdict_in(words_, check_)),
                                reason(check_.verdict, rest.value_or(detail_)));
    if (!rest) {
        return out;
    }
    std::vector<std::string> lines;
    lines.reserve(check_.parts.size());
    for (const PartCheck& part : check_.parts) {
        const bool is_explained = !for_students_ || part.verdict != Verdict::unchecked;
        lines.push_back(fmt::format(
            "({}) {}{}{}", markup_.name(part.label), verdict_in(words_, part.verdict, part.basis),
            is_explained ? words_.colon : "", is_explained ? markup_.phrase(part.detail) : ""));
    }
    add_block(out, markup_.list(lines));
    return out;
}

std::string CheckSections::reason(Verdict verdict, std::string_view detail) const {
    if (for_students_ && verdict == Verdict::unchecked) {
        return std::string(words_.not_tested);
    }
    if (for_students_ && verdict == Verdict::reproduced) {
        return std::string(words_.not_proved);
    }
    return markup_.phrase(detail);
}

std::string CheckSections::restatement(const SecondOpinion& second) const {
    constexpr std::size_t longest = 20'000;
    std::string out = markup_.paragraph(
        fmt::format("{} {}{}", markup_.strong(words_.second_opinion),
                    fmt::format(fmt::runtime(words_.restated), markup_.name(second.model)),
                    second.computed ? words_.own_program : ""));
    add_block(out, markup_.code_block(base::first_characters(second.restatement, longest), "text"));
    if (second.computed && !second.runs.empty()) {
        const Run& last = second.runs.back();
        std::string program = markup_.paragraph(words_.last_program);
        add_block(program,
                  markup_.code_block(base::first_characters(last.code, longest), last.language));
        add_block(program,
                  markup_.code_block(base::first_characters(last.output, longest), "text"));
        add_block(out, folded_run(last, words_.code, program, markup_, words_));
    }
    return out;
}

std::string CheckSections::paragraph(std::string_view kind, std::string_view title,
                                     std::string_view content) const {
    const auto line = fmt::format("{} {}", markup_.strong(title), content);
    return markup_.html ? fmt::format(R"(<p class="verdict {}">{}</p>)", kind, line)
                        : markup_.paragraph(line);
}

} // namespace mathsolver::report

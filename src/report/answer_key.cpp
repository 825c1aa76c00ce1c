#include "report/answer_key.hpp"

#include "base/text.hpp"
#include "latex/answer_parts.hpp"
#include "latex/bare_formulas.hpp"
#include "report/html.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mathsolver::report {
namespace {

struct KeyWords {
    std::string_view title, legend, no_answer, not_verified, transcribed, has_warning;
};

const KeyWords& key_words(const Words& words) {
    static constexpr KeyWords in_english{
        .title = "Answer key",
        .legend = "An answer with no ⚠ has passed an independent test.",
        .no_answer = "There is no short answer. See the worked solution.",
        .not_verified = "Not verified",
        .transcribed = "The test used the model's reading of the question.",
        .has_warning = "The worked solution has a warning."};
    static constexpr KeyWords in_chinese{.title = "参考答案",
                                         .legend = "未标 ⚠ 的答案均已通过独立检验。",
                                         .no_answer = "本题没有简短答案，请见完整解答。",
                                         .not_verified = "未经证实",
                                         .transcribed = "检验依据的是模型对题目的转录。",
                                         .has_warning = "完整解答中有注意事项。"};
    return &words == &chinese() ? in_chinese : in_english;
}

std::string answer_in_line(std::string_view answer, const Markup& markup) {
    Tree tree = inline_formula_tree(fmt::format("\\displaystyle {}", answer));
    return markup.html ? std::string(without_paragraph(to_html(std::move(tree))))
                       : to_markdown(tree.get(), false);
}

/// Empty if the answer is verified.
std::string doubt_about(const Solution& solution, const Words& words, const Markup& markup) {
    const Check& check = solution.check;
    if (solution.status != Status::solved) {
        return std::string(words.unfinished);
    }
    if (check.verdict == Verdict::verified) {
        return "";
    }
    if (check.disputed) {
        const auto& second = check.second_opinion;
        return fmt::format("{} {}", words.is_disputed,
                           fmt::format(fmt::runtime(words.both_answers),
                                       answer_in_line(solution.answer.value_or(""), markup),
                                       second && second->answer
                                           ? answer_in_line(*second->answer, markup)
                                           : std::string(words.another)));
    }
    std::vector<std::string> findings;
    findings.reserve(check.parts.size());
    for (const PartCheck& part : check.parts) {
        findings.push_back(fmt::format("({}) {}", markup.name(part.label),
                                       verdict_in(words, part.verdict, part.basis)));
    }
    if (check.verdict == Verdict::refuted) {
        return fmt::format("{}{}{}{}", words.was_refuted, findings.empty() ? "" : " ",
                           fmt::join(findings, "; "), findings.empty() ? "" : words.stop);
    }
    if (findings.empty() && check.verdict == Verdict::reproduced) {
        findings.push_back(verdict_in(words, check));
    }
    return fmt::format("{}{}{}{}", key_words(words).not_verified,
                       findings.empty() ? "" : words.colon, fmt::join(findings, "; "), words.stop);
}

/// The sentences of a reading that choose where textbooks differ: `DISPUTED` in `assumptions.py`.
std::vector<std::string_view> conventions_in(std::string_view reading) {
    std::vector<std::string_view> found;
    for (const std::string_view opening : {"$\\log$ with no base ", "arccot takes its values ",
                                           "arcsec and arccsc of ", "$u$ or $H$ before "}) {
        if (const auto start = reading.find(opening); start != std::string_view::npos) {
            const auto rest = reading.substr(start);
            found.push_back(rest.substr(0, std::min(rest.find(". "), rest.size()) + 1));
        }
    }
    return found;
}

std::string marks_of(const Solution& solution, const BatchNotes& notes, const Markup& markup) {
    const Words& words = words_for(solution);
    std::vector<std::string> marks;
    if (auto doubt = doubt_about(solution, words, markup); !doubt.empty()) {
        marks.push_back(std::move(doubt));
        if (notes.votes > 0) {
            marks.push_back(fmt::format(fmt::runtime(words.votes), notes.votes, notes.samples));
        }
    } else if (!solution.transcription.empty()) {
        marks.emplace_back(key_words(words).transcribed);
    }
    if (solution.engine == EngineKind::formula &&
        solution.text.find("**Warning:**") != std::string::npos) {
        marks.emplace_back(key_words(words).has_warning);
    }
    const auto& reading =
        solution.interpretation.empty() ? solution.check.detail : solution.interpretation;
    for (const auto convention : conventions_in(reading)) {
        marks.push_back(markup.phrase(convention));
    }
    if (notes.missed_answer) {
        const auto expected = latex::with_delimiters(base::excerpt(*notes.missed_answer, 500));
        marks.push_back(fmt::format("{} {}", words.not_expected, markup.phrase(expected)));
    }
    return marks.empty() ? "" : fmt::format("{} {}", markup.strong("⚠"), fmt::join(marks, " "));
}

} // namespace

std::string_view key_title(const Words& words) {
    return key_words(words).title;
}

std::string key_legend(const Words& words, const Markup& markup) {
    return markup.paragraph(key_words(words).legend);
}

std::string key_entry(std::string_view label, const Solution& solution, const BatchNotes& notes,
                      const Markup& markup) {
    const Words& words = words_for(solution);
    std::vector<std::string> lines;
    if (solution.answer) {
        for (const auto& part : latex::answer_parts(*solution.answer)) {
            lines.push_back((part.label.empty() ? "" : markup.name(part.label) + " ") +
                            answer_in_line(part.latex, markup));
        }
        if (auto marks = marks_of(solution, notes, markup); !marks.empty()) {
            lines.push_back(std::move(marks));
        }
    } else {
        const bool is_solved = solution.status == Status::solved;
        lines.push_back(fmt::format("{} {}", markup.strong("⚠"),
                                    is_solved ? key_words(words).no_answer : words.no_solution));
    }
    // The wide space keeps "1." and "5" from reading as 1.5.
    const auto number = label.empty() ? "" : markup.strong(markup.name(label) + ".") + " \u2003 ";
    return markup.paragraph(
        fmt::format("{}{}", number, fmt::join(lines, markup.html ? "<br>\n" : "  \n")));
}

} // namespace mathsolver::report

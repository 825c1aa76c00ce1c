#include "report/words.hpp"

#include "latex/delimiters.hpp"
#include "latex/rewrite.hpp"
#include "record/check_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::report {

const Words& english() {
    static constexpr Words words{
        .language = "en",
        .colon = ": ",
        .stop = ".",
        .worked_solutions = "Worked solutions",
        .code_and_details = "Code and details",
        .votes = "{} of {} samples gave this answer.",
        .not_expected = "This is not the expected answer:",
        .interpreted_as = "Interpreted as:",
        .attached = "Attached:",
        .transcription = "Transcription",
        .question_in_full = "The question in full",
        .notes = "Notes",
        .warning = "Warning:",
        .not_solved = "Not solved: {}.",
        .request_id = "Request id:",
        .no_solution = "No solution is given for this problem.",
        .unfinished = "This solution is unfinished, and may be wrong.",
        .check = "Check: {}.",
        .steps = "Steps:",
        .not_tested = "No test has confirmed this, so it may be wrong.",
        .not_proved = "That is not a proof.",
        .no_code_run = "The model ran no code for this solution.",
        .was_refuted = "The check refuted this answer.",
        .is_disputed = "This answer is disputed.",
        .both_answers =
            "The solution gives {}, and a second opinion gives {}. Either may be wrong.",
        .another = "another",
        .one_false_line = "A line of the working is false.",
        .marked_below = "It is marked below.",
        .false_lines = "{} lines of the working are false.",
        .all_marked_below = "They are marked below.",
        .line_is_false = "This line above is false:",
        .second_opinion = "Second opinion.",
        .restated = "{} saw only the question, and restated it as follows.",
        .own_program = " The value is from its own program.",
        .last_program = "Its last program, and what that printed:",
        .figure = "Figure {}",
        .not_saved = "could not be saved.",
        .not_in_folder = "is not in the output folder.",
        .too_large = "is too large to be part of this page.",
        .code = "Code",
        .step = "Step {}",
        .one_line = "1 line",
        .lines = "{} lines",
        .failed = "failed",
        .steps_in_record = "Steps {} to {} are in the record.",
        .output = "Output:",
        .rest_in_record = "The rest of the output is in the record.",
        .not_run = "This code was not run on its own, or did not finish.",
        .exit_code = "It failed, with exit code {}.",
        .model = "Model:",
        .engine = "Engine:",
        .formula_engine = "formula (SymPy)",
        .first_token = "Time to first token:",
        .total_time = "Total time:",
        .tokens = "Tokens:",
        .token_counts = "{} in, {} out, {} written to the cache, {} read from it",
        .cost = "Cost:",
        .token_cost = "about {:.4f} USD, for the tokens",
        .unknown_cost = "unknown for this model",
        .second_opinions_share = "Of which the second opinion:",
    };
    return words;
}

const Words& chinese() {
    static constexpr Words words{
        .language = "zh",
        .colon = "：",
        .stop = "。",
        .worked_solutions = "习题解答",
        .code_and_details = "代码与详情",
        .votes = "{1} 次作答中有 {0} 次得到此答案。",
        .not_expected = "与参考答案不符，参考答案为：",
        .interpreted_as = "题意理解为：",
        .attached = "附件：",
        .transcription = "题目转录",
        .question_in_full = "完整题目",
        .notes = "说明",
        .warning = "注意：",
        .not_solved = "未解出：{}。",
        .request_id = "请求编号：",
        .no_solution = "本题未给出解答。",
        .unfinished = "本题解答未完成，可能有误。",
        .check = "检验：{}。",
        .steps = "步骤：",
        .not_tested = "此结果未经检验确认，可能有误。",
        .not_proved = "这不构成证明。",
        .no_code_run = "模型解答本题时未运行代码。",
        .was_refuted = "检验表明此答案有误。",
        .is_disputed = "此答案存在分歧。",
        .both_answers = "本解答得到 {}，独立复核得到 {}。两者都可能有误。",
        .another = "另一结果",
        .one_false_line = "解答过程中有一行不成立。",
        .marked_below = "已在下文标出。",
        .false_lines = "解答过程中有 {} 行不成立。",
        .all_marked_below = "均已在下文标出。",
        .line_is_false = "上面这一行不成立：",
        .second_opinion = "独立复核。",
        .restated = "{} 只看了题目，并将其重述如下。",
        .own_program = "结果由它自己的程序算出。",
        .last_program = "它最后运行的程序及其输出：",
        .figure = "图 {}",
        .not_saved = "未能保存。",
        .not_in_folder = "不在输出文件夹中。",
        .too_large = "过大，未嵌入本页。",
        .code = "代码",
        .step = "第 {} 步",
        .one_line = "1 行",
        .lines = "{} 行",
        .failed = "失败",
        .steps_in_record = "第 {} 至 {} 步见记录文件。",
        .output = "输出：",
        .rest_in_record = "其余输出见记录文件。",
        .not_run = "这段代码未单独运行，或未运行完毕。",
        .exit_code = "运行失败，退出码为 {}。",
        .model = "模型：",
        .engine = "引擎：",
        .formula_engine = "公式引擎（SymPy）",
        .first_token = "首个词元用时：",
        .total_time = "总用时：",
        .tokens = "词元：",
        .token_counts = "输入 {}，输出 {}，写入缓存 {}，读取缓存 {}",
        .cost = "费用：",
        .token_cost = "约 {:.4f} 美元（仅计词元）",
        .unknown_cost = "此模型的价格未知",
        .second_opinions_share = "其中独立复核：",
    };
    return words;
}

const Words& words_for(std::string_view question) {
    // By the first bytes of UTF-8: U+4000 to U+9FFF, and U+3040 to U+30FF.
    const auto starts_han = [](char c) { return c >= '\xE4' && c <= '\xE9'; };
    const auto has_kana = [&] {
        return question.find("\xE3\x81") != std::string_view::npos ||
               question.find("\xE3\x82") != std::string_view::npos ||
               question.find("\xE3\x83") != std::string_view::npos;
    };
    auto lead = std::ranges::count_if(question, starts_han);
    if (lead == 0 || has_kana()) {
        return english();
    }
    // An English question may hold a Chinese name.
    for (std::size_t at = 0; at < question.size(); ++at) {
        const auto word = latex::letters_at(question, at);
        const bool is_latex = at > 0 && base::is_one_of(question[at - 1], "\\{");
        lead -= !is_latex && latex::is_prose_word(word) ? 1 : 0;
        at += word.size();
    }
    return lead >= 0 ? chinese() : english();
}

const Words& words_for(const Solution& solution) {
    const Words& words = words_for(solution.problem);
    return &words == &english() ? words_for(solution.transcription) : words;
}

std::string verdict_in(const Words& words, Verdict verdict, std::optional<Basis> basis) {
    if (&words == &english()) {
        return record::verdict_text(verdict, basis);
    }
    switch (verdict) {
    case Verdict::verified:
        if (!basis) {
            return "通过";
        }
        return basis == Basis::proof ? "通过（已证明）" : "通过（数值检验）";
    case Verdict::reproduced:
        return basis == Basis::second_opinion ? "已复现（独立复核）" : "已复现";
    case Verdict::refuted: return basis == Basis::proof ? "未通过（已证明有误）" : "未通过";
    case Verdict::unchecked: break;
    }
    return "未检验";
}

std::string verdict_in(const Words& words, const Check& check) {
    if (&words == &english()) {
        return record::verdict_text(check);
    }
    return check.disputed ? "存在分歧" : verdict_in(words, check.verdict, check.basis);
}

std::string steps_in(const Words& words, const StepCheck& steps) {
    if (&words == &english()) {
        return record::steps_text(steps);
    }
    std::string text = fmt::format("共 {} 行，已检验 {} 行",
                                   std::int64_t{steps.tested} + steps.untested, steps.tested);
    if (!steps.false_lines.empty()) {
        text += fmt::format("，{} 行不成立", steps.false_lines.size());
    }
    if (!steps.superseded.empty()) {
        text += fmt::format("，模型更正前有 {} 行不成立", steps.superseded.size());
    }
    const bool are_all_true = steps.false_lines.empty() && steps.superseded.empty();
    return steps.tested > 0 && are_all_true ? text + "，未发现错误" : text;
}

std::string_view status_in(const Words& words, Status status) {
    if (&words == &english()) {
        return to_string(status);
    }
    switch (status) {
    case Status::solved: return "已解出";
    case Status::incomplete: return "未完成";
    case Status::declined: return "未作答";
    case Status::failed: break;
    }
    return "失败";
}

} // namespace mathsolver::report

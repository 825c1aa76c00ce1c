#include "input/row_problem.hpp"

#include "base/text.hpp"
#include "input/chat.hpp"
#include "input/lost_backslash.hpp"
#include "input/problem_template.hpp"
#include "latex/final_answer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::input {
namespace {

/// What goes before the question, in this order.
const Names& context_names() {
    static const Names names{"instruction", "passage", "context", "article", "body", "材料"};
    return names;
}

const Names& chat_names() {
    static const Names names{"messages", "conversations", "conversation"};
    return names;
}

bool holds(std::string_view text, std::string_view piece) {
    return text.find(piece) != std::string_view::npos;
}

/// Whether a field of this name holds a solution or a remark, which nobody would send.
bool is_never_sent(std::string_view name) {
    const auto lower = base::to_lower(name);
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{
            "solution", "answer", "rationale", "explanation", "reasoning", "cot", "response",
            "output", "completion", "generation", "pred", "formula", "equation", "program",
            "source", "url", "license", "解析", "答案"},
        [&](auto word) { return holds(lower, word); });
}

bool is_long_text(std::string_view text) {
    const auto is_beyond_ascii = [](char c) { return static_cast<unsigned char>(c) >= 0x80; };
    return text.size() >= 40 &&
           (std::ranges::count(text, ' ') >= 4 || std::ranges::any_of(text, is_beyond_ascii));
}

} // namespace

RowProblems::RowProblems(const TextSource& source, const FieldNames& fields,
                         std::string problem_template)
    : source_(source), template_(std::move(problem_template)),
      problem_is_named_(!fields.problem.empty()), expected_is_named_(!fields.expected.empty()),
      problem_(problem_names(fields.problem)), expected_(expected_names(fields.expected)),
      keys_(source) {}

Names RowProblems::known() const {
    return joined({{problem_.front(), expected_.front()},
                   problem_,
                   expected_,
                   chat_names(),
                   placeholders_in(template_)});
}

RowProblem RowProblems::read(const Row& row, bool required) {
    const auto choices = find_choices(row.fields);
    RowProblem problem;
    problem.choices_in = choices.list;
    if (template_.empty()) {
        problem.text = usual_text(row, choices, required);
    } else {
        problem.text =
            fill_problem_template(template_, source_, row, [&](const json::value& value) {
                const auto text = checked_text(row, value);
                return &value == choices.list ? choices.text() : text;
            });
    }
    find_expected(row, !choices.empty(), problem);
    // A template that leaves the choices out asks for the value, and not for a letter.
    if (problem.expected && !choices.empty()) {
        problem.expected = keys_.read(choices, *problem.expected, row.line,
                                      template_.empty() || choices.are_in(problem.text));
    }
    return problem;
}

std::string RowProblems::usual_text(const Row& row, const Choices& choices, bool required) const {
    const auto* question = row.fields.is_string() ? &row.fields : find_field(row.fields, problem_);
    if (question == nullptr && !problem_is_named_) {
        question = find_field(row.fields, joined({chat_names(), {"instruction"}}));
    }
    if (question == nullptr || (question->is_structured() && !is_chat(*question) && required)) {
        if (required || problem_is_named_) {
            missing_field(source_, row, problem_.front(), "--problem-field");
        }
        return "";
    }
    const auto asked = checked_text(row, *question);
    std::string text;
    for (const auto& name : context_names()) {
        if (const auto* value = find_field(row.fields, {name});
            value != nullptr && value->is_string() && !is_chat(*question)) {
            if (const auto context = checked_text(row, *value); !holds(asked, context)) {
                text += context + "\n\n";
            }
        }
    }
    text = base::trim(text + asked);
    if (!text.empty() && !choices.empty() && !choices.are_in(text)) {
        if (choices.list != nullptr) {
            refuse_lost_backslash(source_, row.line, *choices.list);
        }
        text += "\n\n" + choices.text();
    }
    return text;
}

std::string RowProblems::checked_text(const Row& row, const json::value& value) const {
    refuse_lost_backslash(source_, row.line, value);
    return is_chat(value) ? chat_question(value, source_, row.line) : field_text(value);
}

void RowProblems::find_expected(const Row& row, bool has_choices, RowProblem& problem) const {
    Names names = expected_;
    if (!expected_is_named_) {
        // Elsewhere `correct` and `label` are marks, as in our own results.
        const Names keys{"correct", "label", "answer_key", "answer_index", "correct_option"};
        names = joined({names, {"reward_model.ground_truth"}, has_choices ? keys : Names()});
    }
    for (const auto& name : names) {
        const auto* value = find_field(row.fields, {name});
        if (value != nullptr && !value->is_null()) {
            problem.expected = checked_text(row, *value);
            problem.expected_in = value;
            return;
        }
        // A null `expected` must not make a given `answer` the key.
        if (value != nullptr && !has_choices && !same_name(name, "answer")) {
            return;
        }
    }
    if (expected_is_named_) {
        missing_field(source_, row, expected_.front(), "--expected-field");
    }
    if (const auto* chat = find_field(row.fields, joined({problem_, chat_names()}));
        chat != nullptr && is_chat(*chat)) {
        problem.expected = latex::reference_answer(chat_reply(*chat));
    }
}

void RowProblems::warn_of_unused(const Row& row, const RowProblem& problem, const Names& used) {
    constexpr std::size_t most_warnings = 10;
    if (!template_.empty() || !row.fields.is_object()) {
        return;
    }
    for (const auto& member : row.fields.get_object()) {
        const std::string_view name = member.key();
        const json::value& value = member.value();
        const bool is_list_of_text =
            value.is_array() && !value.get_array().empty() && value.get_array().front().is_string();
        if ((!value.is_string() && !is_list_of_text) || &value == problem.expected_in ||
            &value == problem.choices_in || warned_of_.size() == most_warnings ||
            warned_of_.contains(name)) {
            continue;
        }
        const auto text = field_text(value);
        const auto is_this = [&](const auto& other) {
            return find_field(row.fields, {other}) == &value;
        };
        if (is_long_text(text) && !is_never_sent(name) && !holds(problem.text, text) &&
            std::ranges::none_of(used, is_this)) {
            warned_of_.emplace(name);
            source_.warn(row.line,
                         fmt::format("the field \"{0}\" is not sent. If it is part of the problem, "
                                     "name it in --problem-template, as {{{{{0}}}}}",
                                     base::excerpt(name, 60)));
        }
    }
}

} // namespace mathsolver::input

#pragma once

#include "input/choices.hpp"
#include "input/fields.hpp"

#include <set>

namespace mathsolver::input {

struct RowProblem {
    std::string text;
    std::optional<std::string> expected;      ///< Empty if the row has no such field.
    const json::value* expected_in = nullptr; ///< The field that it came from.
    const json::value* choices_in = nullptr;
};

/// Makes the whole problem out of a data set's row: its passage, its question or chat, and its
/// choices, or else the user's template.
class RowProblems {
public:
    RowProblems(const TextSource& source, const FieldNames& fields, std::string problem_template);

    /// The text is empty if the row has no problem and none is `required`.
    RowProblem read(const Row& row, bool required);

    /// Warns, once for each name, of long text that `read` has just left out of `problem`.
    void warn_of_unused(const Row& row, const RowProblem& problem, const Names& used);

    /// The names that show a line to be a table's header.
    [[nodiscard]] Names known() const;

private:
    std::string usual_text(const Row& row, const Choices& choices, bool required) const;
    std::string checked_text(const Row& row, const json::value& value) const;
    void find_expected(const Row& row, bool has_choices, RowProblem& problem) const;

    const TextSource& source_;
    std::string template_;
    bool problem_is_named_;
    bool expected_is_named_;
    Names problem_;
    Names expected_;
    ChoiceKeys keys_;
    std::set<std::string, std::less<>> warned_of_;
};

} // namespace mathsolver::input

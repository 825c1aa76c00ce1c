#include "input/quiz.hpp"

#include "base/text.hpp"
#include "input/fields.hpp"
#include "input/quiz_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::input {
namespace {

bool is_quiz_header(const Cells& header, const Names& known) {
    const auto is_in = [](const Names& names, const std::string& cell) {
        return std::ranges::any_of(names, [&](const auto& name) { return same_name(name, cell); });
    };
    const Names ids = id_names("");
    const auto belongs_to_rows = [&](const std::string& cell) {
        return is_in(known, cell) && !is_in(ids, cell);
    };
    const QuizColumns columns(header);
    // An anonymous form has only the time of each submission.
    const bool has_students = !columns.names.empty() || columns.id || columns.email ||
                              same_name(header.front(), "timestamp");
    return has_students && !columns.questions.empty() &&
           std::ranges::none_of(header, belongs_to_rows);
}

/// `(cm)`, `[m/s^2]` or `kg`, but not the choice `(b)`, the point `(x, y)` or the answer `x`.
bool names_a_unit(std::string_view cell) {
    const bool is_bracketed = (cell.starts_with('(') && cell.ends_with(')')) ||
                              (cell.starts_with('[') && cell.ends_with(']'));
    const auto text = base::to_lower(is_bracketed ? cell.substr(1, cell.size() - 2) : cell);
    const auto first = std::string_view(text).substr(0, text.find_first_of("/^23"));
    const bool is_word = first.size() > 2 && std::ranges::all_of(first, base::is_letter);
    return (is_bracketed && is_word) ||
           base::is_one_of(first,
                           {"mm", "cm",  "m",   "km",  "in", "ft", "mg", "g",   "kg", "ml", "l",
                            "s",  "h",   "min", "n",   "j",  "w",  "v",  "pa",  "hz", "%",  "°",
                            "°c", "deg", "rad", "mph", "$",  "€",  "£",  "cm²", "m²", "m³", "cm³"});
}

class QuizReader {
public:
    QuizReader(TextSource& source, const Grid& grid, const Names& group_by)
        : source_(source), grid_(grid), columns_(grid.header) {
        for (const auto& name : group_by) {
            const auto found = std::ranges::find_if(
                grid.header, [&](const std::string& cell) { return same_name(cell, name); });
            if (found == grid.header.end()) {
                source.fail(0,
                            fmt::format("there is no column \"{}\". Name another with --group-by",
                                        base::excerpt(name, 40)));
            }
            groups_.push_back(static_cast<std::size_t>(found - grid.header.begin()));
        }
        std::erase_if(columns_.questions, [&](const auto& question) {
            return std::ranges::count(groups_, *question.response) > 0;
        });
        std::ranges::for_each(grid.lines, [this](const Grid::Line& line) { sort_line(line); });
        drop_unmarkable();
    }

    void read(const std::function<void(Submission)>& on_submission) {
        if (students_.empty()) {
            source_.fail(0, "there is nothing to grade. Give one row for each student");
        }
        for (const Grid::Line* line : students_) {
            for (const auto& question : columns_.questions) {
                Submission one = submission_of(*line, question);
                source_.count_entry(line->number,
                                    one.id.size() + one.problem.size() + one.expected.size());
                on_submission(std::move(one));
            }
        }
    }

private:
    using Question = QuizColumns::Question;

    /// Moodle writes a dash for what is missing.
    static std::string cell(const Grid::Line* line, QuizColumns::Column column) {
        return line == nullptr || !column || line->cells[*column] == "-" ? ""
                                                                         : line->cells[*column];
    }

    [[nodiscard]] std::string name_in(const Grid::Line& line) const {
        std::string name;
        for (const std::size_t column : columns_.names) {
            const auto part = cell(&line, column);
            name += (name.empty() || part.empty() ? "" : " ") + part;
        }
        for (const auto column : {columns_.email, columns_.id}) {
            name = name.empty() ? cell(&line, column) : name;
        }
        return name;
    }

    /// Straight under the header, with no student's name, and nothing but units.
    [[nodiscard]] bool is_units_row(const Grid::Line& line, const std::string& name) const {
        const auto is_unit_or_blank = [&](const Question& question) {
            const auto text = cell(&line, question.response);
            return text.empty() || names_a_unit(text);
        };
        const auto is_filled = [&](const Question& question) {
            return !cell(&line, question.response).empty();
        };
        const bool has_no_name = name.empty() ? line.cells.front().empty() : name.starts_with('(');
        return students_.empty() && has_no_name &&
               std::ranges::all_of(columns_.questions, is_unit_or_blank) &&
               std::ranges::any_of(columns_.questions, is_filled);
    }

    /// By the whole name, since a student's surname may be Key.
    void sort_line(const Grid::Line& line) {
        const auto name = name_in(line);
        const auto role = bare_name(name.empty() ? line.cells.front() : name);
        if (names_a_key(role) || role == "keykey") {
            if (keys_ != nullptr) {
                source_.fail(line.number, fmt::format("this is a second key, after that of line "
                                                      "{}. Keep one",
                                                      keys_->number));
            }
            keys_ = &line;
        } else if (base::is_one_of(role, {"question", "questions", "questiontext", "题目"})) {
            texts_ = &line;
        } else if (base::is_one_of(
                       role, {"total", "totals", "average", "classaverage", "合计", "平均"})) {
            source_.warn(line.number, "this row is taken for a summary, and not for a student");
        } else if (base::is_one_of(role, {"unit", "units", "单位"}) || is_units_row(line, name)) {
            source_.warn(line.number, "this row is taken for units, and not for a student");
        } else if (!base::is_one_of(role, {"overallaverage", "groupaverage", "pointspossible"})) {
            students_.push_back(&line);
        }
    }

    /// Beside a key, a column that has none is a survey's, such as "Any comments?".
    void drop_unmarkable() {
        const auto has_key = [this](const Question& question) {
            return question.key || !cell(keys_, question.response).empty();
        };
        const bool any_key = std::ranges::any_of(columns_.questions, has_key);
        std::erase_if(columns_.questions, [&](const Question& question) {
            const bool has_text =
                question.text || !cell(texts_, question.response).empty() ||
                question.title.find_first_of("0123456789^=(\\") != std::string::npos;
            const bool is_dropped =
                !has_key(question) && !has_text && (any_key || question.title.empty());
            if (is_dropped) {
                source_.warn(0, fmt::format("the column \"{}\" has no key, and is not marked",
                                            base::excerpt(grid_.header[*question.response], 60)));
            }
            return is_dropped;
        });
        if (columns_.questions.empty()) {
            source_.fail(0,
                         "this quiz has neither a key nor its questions. Add a row for a student "
                         "named Key, or columns such as \"Right answer 1\"");
        }
    }

    [[nodiscard]] Submission submission_of(const Grid::Line& line, const Question& question) const {
        const auto name = name_in(line);
        Submission one;
        one.quiz = QuizCell{line.number, name.empty() ? fmt::format("Line {}", line.number) : name,
                            cell(&line, columns_.id), cell(&line, columns_.email), question.label};
        one.id = one.quiz->student + ", " + question.label;
        one.given = cell(&line, question.response);
        for (const auto& text : {cell(&line, question.text), cell(keys_, question.text),
                                 cell(texts_, question.response), question.title}) {
            one.problem = one.problem.empty() ? text : one.problem;
        }
        // A key column may be filled in its first row only.
        const bool is_shared = !question.text || cell(students_[0], question.text) == one.problem;
        for (const auto& key :
             {cell(&line, question.key), cell(keys_, question.key), cell(keys_, question.response),
              cell(is_shared ? students_[0] : nullptr, question.key)}) {
            one.expected = one.expected.empty() ? key : one.expected;
        }
        if (grid_.separator == ';') {
            refuse_decimal_comma(source_, one.expected, (keys_ != nullptr ? *keys_ : line).number);
        }
        for (const std::size_t column : groups_) {
            one.groups.push_back(line.cells[column]);
        }
        return one;
    }

    TextSource& source_;
    const Grid& grid_;
    QuizColumns columns_;
    std::vector<std::size_t> groups_;
    std::vector<const Grid::Line*> students_;
    const Grid::Line* keys_ = nullptr;
    const Grid::Line* texts_ = nullptr;
};

} // namespace

bool read_quiz(TextSource& source, const Names& known, const Names& group_by,
               const std::function<void(Submission)>& on_submission) {
    const auto grid = read_grid(source, known,
                                [&](const Cells& header) { return is_quiz_header(header, known); });
    if (grid) {
        QuizReader(source, *grid, group_by).read(on_submission);
    }
    return grid.has_value();
}

} // namespace mathsolver::input

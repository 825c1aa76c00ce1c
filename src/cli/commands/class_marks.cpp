#include "cli/commands/class_marks.hpp"

#include "base/async/blocking.hpp"
#include "base/json.hpp"
#include "base/os/atomic_file.hpp"
#include "base/text.hpp"
#include "batch/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::cli {
namespace {

using batch::csv_text;

constexpr std::string_view totals_header = "total,out_of,blank,to_review";

bool needs_review(const Grade& grade) {
    return !grade.correct || grade.unreadable;
}

std::string_view outcome_of(const Grade& grade, bool is_blank) {
    if (needs_review(grade)) {
        return grade.unreadable ? "unreadable" : "ungraded";
    }
    if (is_blank) {
        return "blank";
    }
    return grade.correct == true ? "correct" : "wrong";
}

/// A gradebook finds a student by the id as it was exported. These characters start no formula.
std::string identity_cell(const std::string& id) {
    const auto is_plain = [](char c) {
        return base::is_digit(c) || base::is_letter(c) || base::is_one_of(c, "@._-");
    };
    const bool is_safe = !id.empty() && base::is_digit(id[0]) && std::ranges::all_of(id, is_plain);
    return is_safe ? '"' + id + '"' : csv_text(id);
}

std::string student_cells(const QuizCell& who) {
    return fmt::format("{},{},{}", csv_text(who.student), identity_cell(who.student_id),
                       identity_cell(who.email));
}

} // namespace

void ClassMarks::Totals::add(const Grade& grade, bool is_blank) {
    ++out_of;
    correct += grade.correct == true ? 1U : 0U;
    blank += is_blank ? 1U : 0U;
    to_review += needs_review(grade) ? 1U : 0U;
}

std::string ClassMarks::Totals::text() const {
    return fmt::format("{} of {}{}{}", correct, out_of,
                       blank > 0 ? fmt::format(", {} blank", blank) : "",
                       to_review > 0 ? fmt::format(", {} to review", to_review) : "");
}

std::string ClassMarks::Totals::cells() const {
    return fmt::format("{},{},{},{}", correct, out_of, blank, to_review);
}

void ClassMarks::Totals::add_to(json::object& object) const {
    object["correct"] = correct;
    object["out_of"] = out_of;
    object["blank"] = blank;
    object["to_review"] = to_review;
}

void ClassMarks::add(const Submission& submission, const Grade& grade) {
    const QuizCell& cell = *submission.quiz;
    if (students_.empty() || students_.back().who.line != cell.line) {
        students_.emplace_back().who = cell;
    }
    Student& student = students_.back();
    if (student.totals.out_of == questions_.size()) {
        questions_.emplace_back().label = cell.question;
    }
    Question& question = questions_[student.totals.out_of];
    if (question.text.empty()) {
        question.text = submission.problem;
    }

    const std::string given = submission.given.value_or("");
    student.totals.add(grade, given.empty());
    question.totals.add(grade, given.empty());
    // What is left for review gets no mark, so that it is not imported as a zero.
    student.marks += needs_review(grade) ? "," : fmt::format(",{:d}", grade.correct == true);
    const auto outcome = outcome_of(grade, given.empty());
    if (outcome == "wrong") {
        ++question.wrong[grade.given.value_or(given)];
    }
    answer_rows_ +=
        fmt::format("{},{},{},{},{},{}\r\n", student_cells(cell), csv_text(cell.question),
                    csv_text(submission.expected), csv_text(given), outcome,
                    csv_text(grade.error ? describe(*grade.error) : grade.note));
}

Task<> ClassMarks::group(Question& question, Solver& solver) {
    // Each answer is compared with the largest groups only, which keeps the work linear.
    constexpr std::size_t most_compared = 25;
    constexpr std::size_t most_shown = 5;
    std::vector<WrongAnswer> spellings;
    spellings.reserve(question.wrong.size());
    for (const auto& [answer, count] : question.wrong) {
        spellings.push_back({answer, count});
    }
    std::ranges::stable_sort(spellings, std::greater(), &WrongAnswer::count);

    auto& groups = question.commonest;
    for (const WrongAnswer& spelling : spellings) {
        bool is_placed = false;
        for (std::size_t i = 0; i < std::min(groups.size(), most_compared) && !is_placed; ++i) {
            Submission pair;
            pair.expected = groups[i].answer;
            pair.given = spelling.answer;
            const Grade grade = co_await solver.grade(pair);
            is_placed = grade.correct == true;
            groups[i].count += is_placed ? spelling.count : 0;
        }
        if (!is_placed) {
            groups.push_back(spelling);
        }
        std::ranges::stable_sort(groups, std::greater(), &WrongAnswer::count);
    }
    groups.resize(std::min(groups.size(), most_shown));
}

Task<> ClassMarks::group_wrong_answers(Solver& solver) {
    for (Question& question : questions_) {
        co_await group(question, solver);
    }
}

std::string ClassMarks::commonest_text(const Question& question, bool keeps_latex) {
    std::string text;
    for (const auto& [answer, count] : question.commonest) {
        text +=
            fmt::format("{}{} ({}×)", text.empty() ? "" : "; ",
                        keeps_latex ? base::excerpt(answer, 60) : readable_line(answer, 60), count);
    }
    return text;
}

std::string ClassMarks::marks_table() const {
    std::string table = "student,id,email";
    for (const Question& question : questions_) {
        table += "," + csv_text(question.label);
    }
    table += fmt::format(",{}\r\n", totals_header);
    for (const Student& student : students_) {
        table += fmt::format("{}{},{}\r\n", student_cells(student.who), student.marks,
                             student.totals.cells());
    }
    return table;
}

std::string ClassMarks::questions_table() const {
    std::string table = fmt::format("question,text,{},commonest_wrong\r\n", totals_header);
    for (const Question& question : questions_) {
        table += fmt::format("{},{},{},{}\r\n", csv_text(question.label), csv_text(question.text),
                             question.totals.cells(), csv_text(commonest_text(question, true)));
    }
    return table;
}

Task<> ClassMarks::write(std::filesystem::path folder) {
    folder_ = std::move(folder);
    const std::function<void()> write_all = [this] {
        const auto write_one = [this](const char* name, const std::string& table) {
            base::AtomicFile file(folder_);
            // Without the byte-order mark, Excel takes UTF-8 for a local encoding.
            file.append("\xEF\xBB\xBF" + table);
            file.publish_over(folder_ / name);
        };
        write_one("marks.csv", marks_table());
        write_one("questions.csv", questions_table());
        write_one("answers.csv",
                  "student,id,email,question,expected,given,outcome,note\r\n" + answer_rows_);
    };
    co_await base::run_blocking(write_all);
}

json::object ClassMarks::to_json() const {
    json::array students;
    for (const Student& student : students_) {
        json::object one{{"student", student.who.student},
                         {"id", base::or_null(student.who.student_id)},
                         {"email", base::or_null(student.who.email)}};
        student.totals.add_to(one);
        students.push_back(std::move(one));
    }
    json::array questions;
    for (const Question& question : questions_) {
        json::object one{{"question", question.label}, {"text", base::or_null(question.text)}};
        question.totals.add_to(one);
        auto& wrong = one["commonest_wrong"].emplace_array();
        for (const auto& [answer, count] : question.commonest) {
            wrong.push_back(json::object{{"answer", answer}, {"count", count}});
        }
        questions.push_back(std::move(one));
    }
    return {{"students", students},
            {"questions", questions},
            {"table", base::printable((folder_ / "marks.csv").string())}};
}

void ClassMarks::print(Console::Channel& out) const {
    out.print("\nStudents\n", Style::bold);
    for (const Student& student : students_) {
        out.print(fmt::format("  {}: {}\n", base::excerpt(student.who.student, 60),
                              student.totals.text()));
    }
    out.print("\nQuestions\n", Style::bold);
    for (const Question& question : questions_) {
        const auto wrong = commonest_text(question, false);
        out.print(fmt::format("  {}: {}{}\n", question.label, question.totals.text(),
                              wrong.empty() ? "" : ". Commonest wrong: " + wrong));
    }
    out.print("\nMarks: ", Style::bold);
    out.print_path(folder_ / "marks.csv");
    out.print(", with questions.csv and answers.csv beside it\n");
}

} // namespace mathsolver::cli

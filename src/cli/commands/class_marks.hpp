#pragma once

#include "cli/commands/commands.hpp"

#include <map>

namespace mathsolver::cli {

/// The marks of a quiz, by student and by question. Each question is worth one mark.
class ClassMarks {
public:
    /// In the order of the file, where every student has every question.
    void add(const Submission& submission, const Grade& grade);
    [[nodiscard]] bool empty() const { return students_.empty(); }

    /// Joins the wrong answers that are equal, and keeps the commonest.
    Task<> group_wrong_answers(Solver& solver);

    /// Replaces marks.csv, questions.csv and answers.csv in the folder.
    Task<> write(std::filesystem::path folder);

    [[nodiscard]] boost::json::object to_json() const;
    void print(Console::Channel& out) const;

private:
    struct Totals {
        void add(const Grade& grade, bool is_blank);
        [[nodiscard]] std::string text() const;
        [[nodiscard]] std::string cells() const;
        void add_to(boost::json::object& object) const;

        std::size_t out_of = 0;
        std::size_t correct = 0;
        std::size_t blank = 0;
        std::size_t to_review = 0; ///< Unreadable, or not graded.
    };

    struct WrongAnswer {
        std::string answer;
        std::size_t count = 0;
    };

    struct Student {
        QuizCell who;
        Totals totals;
        std::string marks; ///< As cells of the table.
    };

    struct Question {
        std::string label;
        std::string text;
        Totals totals;
        std::map<std::string, std::size_t> wrong;
        std::vector<WrongAnswer> commonest;
    };

    static Task<> group(Question& question, Solver& solver);
    static std::string commonest_text(const Question& question, bool keeps_latex);
    [[nodiscard]] std::string marks_table() const;
    [[nodiscard]] std::string questions_table() const;

    std::vector<Student> students_;
    std::vector<Question> questions_;
    std::string answer_rows_;
    std::filesystem::path folder_;
};

} // namespace mathsolver::cli

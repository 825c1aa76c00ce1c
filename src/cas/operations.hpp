#pragma once

#include "cas/worker_pool.hpp"

#include <mathsolver/grading.hpp>
#include <mathsolver/solution.hpp>

// The jobs of the Python package, as typed calls.
namespace mathsolver::cas {

struct Figure {
    std::string name;
    std::string bytes;
};

struct Working {
    std::string interpretation;
    std::string answer; ///< Empty for a plot.
    std::string answer_text;
    std::string text;
    Run script;
    std::vector<Figure> figures;
    std::string question; ///< Made whole. Empty if it did not lean on earlier ones.
    std::optional<StepCheck> steps;
};

/// Throws ErrorKind::declined, with the reason, for a question that it cannot read or answer.
Task<Working> solve(WorkerPool& workers, std::string question, std::vector<std::string> earlier);

enum class QuestionKind {
    formula,   ///< The check's grammar reads it. Also if the workers cannot say.
    words,     ///< It does not.
    no_answer, ///< Nor does it, and a proof, an explanation or a drawing is all that is asked.
};

Task<QuestionKind> classify(WorkerPool& workers, std::string question,
                            std::vector<std::string> earlier);

/// Whatever goes wrong, a missing Python included, makes the verdict `unchecked`.
/// What `source` says around the answer's box, such as `+ C` or "a minimum", is tested with it.
Task<Check> check(WorkerPool& workers, std::string question, std::string answer,
                  std::string source);

/// See Solver::check_working.
Task<Check> check_working(WorkerPool& workers, std::string question, std::string working);

/// Throws ErrorKind::declined, with the reason, if there is none.
Task<std::string> hint(WorkerPool& workers, std::string question, std::string working, int given);

struct Comparison {
    enum class Outcome { agrees, differs, unknown };

    Outcome outcome = Outcome::unknown;
    std::string restatement;
    std::optional<std::string> value;
    bool computed = false;
    std::string detail;
};

/// Tests an answer, as check() takes it, against the restatement in a second model's reply.
/// Whatever goes wrong makes the outcome `unknown`.
Task<Comparison> compare(WorkerPool& workers, std::string problem, std::string second_reply,
                         bool ran_code, std::string answer, std::string source);

struct Graded {
    Grade grade;
    bool was_too_hard = false; ///< The grade's error is the answer's doing, and would come again.
    bool timed_out = false;    ///< A time limit had a part in it, so another try may differ.
};

/// Throws Error unless it is from 0 to below 1.
void require_tolerance(double tolerance);

Task<Graded> grade(WorkerPool& workers, Submission submission);

/// Two answers of different groups are never equal for grade(). One with no group may equal any.
/// Whatever goes wrong leaves them all with none.
Task<std::vector<std::optional<std::int64_t>>> group(WorkerPool& workers, std::string problem,
                                                     std::vector<std::string> answers);

/// Of Python and of each package or program, by name. An optional one that is missing is null.
Task<json::value> versions(WorkerPool& workers);

} // namespace mathsolver::cas

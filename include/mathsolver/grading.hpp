#pragma once

#include <mathsolver/error.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace mathsolver {

/// Where an answer stands in a quiz export, which has a student a row.
struct QuizCell {
    std::size_t line = 0; ///< Tells apart two students of one name, and two attempts.
    std::string student;
    std::string student_id;
    std::string email;
    std::string question; ///< A label, as in `Q2`.
};

/// An answer to be compared with the expected one.
struct Submission {
    Submission();

    std::string id;
    std::optional<int> sample; ///< From 1, if it is one of a list.
    std::string problem; ///< Optional. It tells the grader that a constant is free, for example.
    std::string expected;
    std::optional<std::string> given; ///< A bare answer.
    std::string response; ///< A whole reply to take the answer from, if there is no `given`.

    double tolerance = 0;            ///< Relative, for decimals. From 0 to below 1.
    std::vector<std::string> groups; ///< Its value in each of FieldNames::group_by.

    /// With it, an answer that the check verifies is right whatever is expected, and `expected`
    /// may be empty.
    std::optional<QuizCell> quiz;
};

struct Grade {
    std::optional<bool> correct;      ///< Empty if the comparison could not be finished.
    std::optional<std::string> given; ///< The answer that was compared. Empty if none was found.
    std::optional<Error> error;       ///< Why `correct` is empty.

    /// It is not `correct`, but not known to be wrong: the reply has no answer that could be
    /// found, or one side could not be read.
    bool unreadable = false;
    std::string note{}; ///< For people: why it is unreadable, say, or that `+ C` is missing.
};

/// One line of JSON, with a field for each member.
std::string to_json(const Grade& grade);

/// Which fields of a file to read, with dots for nested ones. Empty ones are found by their
/// usual names.
struct FieldNames {
    FieldNames();

    std::string id;
    std::string problem;
    std::string expected;
    std::string given;
    std::string response;

    /// Each row must have a response, whose working is to be tested, and may lack `expected`.
    bool for_steps = false;

    std::vector<std::string> group_by; ///< For read_submissions. A batch has its own.
};

/// How a file of problems or answers is read.
struct ReadOptions {
    ReadOptions();

    std::string encoding;         ///< As iconv names it. Empty is UTF-8, UTF-16 or Windows-1252.
    std::filesystem::path python; ///< For Parquet and `.xlsx`. Empty finds one, as a Solver does.

    /// Hears of what was left out or may be misread, in a sentence that names the file.
    std::function<void(const std::string&)> on_warning;
};

/// Reads JSON Lines, JSON, CSV or TSV, perhaps gzipped, or Parquet or `.xlsx`; `-` is standard
/// input. A row with a list of responses gives one Submission each, and a student's row in a quiz
/// export one for each question. Throws Error, naming the line. It blocks, so call it outside the
/// `io_context`.
std::vector<Submission> read_submissions(const std::filesystem::path& file,
                                         const FieldNames& fields);

/// The same, but each is passed on as soon as its row has arrived.
void read_submissions(const std::filesystem::path& file, const FieldNames& fields,
                      const ReadOptions& options,
                      const std::function<void(Submission)>& on_submission);

} // namespace mathsolver

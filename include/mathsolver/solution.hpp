#pragma once

#include <mathsolver/error.hpp>
#include <mathsolver/options.hpp>

#include <boost/json/value.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mathsolver {

enum class Status {
    solved,
    incomplete, ///< Cut short.
    declined,   ///< Refused by the model, or not a formula.
    failed,
};

enum class Verdict {
    verified,   ///< An independent test of the answer passed.
    reproduced, ///< The code gave the same results again, or a second opinion agrees.
    refuted,
    unchecked,
};

/// What a verdict rests on. Later versions may add values.
enum class Basis {
    proof, ///< Verified or refuted by exact algebra, a rigorous enclosure or a decision procedure.
    numerical, ///< Verified by tests at points of the whole domain, as far as it could be mapped.
    rerun,     ///< Reproduced or refuted by running the same code again.
    second_opinion, ///< Reproduced by a model that saw only the question.
};

/// The verdict on one part of a question that has several.
struct PartCheck {
    std::string label;
    Verdict verdict = Verdict::unchecked;
    std::optional<Basis> basis;
    std::string detail;
};

/// A piece of code, and what it printed.
struct Run {
    std::string language; ///< `python`, `bash` or `javascript`.
    std::string code;
    std::string output;
    std::optional<int> exit_code; ///< Empty if it did not run to an end.
};

/// A file that the code produced.
struct File {
    std::string name;           ///< As the code named it. Untrusted: never use it as a path.
    std::filesystem::path path; ///< Where it was saved. Empty if it was not.
    std::optional<std::string> error;

    /// Its bytes, if Options::store is off and there is no `error`.
    std::optional<std::string> content{};
};

/// Summed over all requests, broken ones included.
struct Usage {
    std::int64_t input_tokens = 0; ///< Those neither written to nor read from the cache.
    std::int64_t output_tokens = 0;
    std::int64_t cache_creation_input_tokens = 0;
    std::int64_t cache_read_input_tokens = 0;
};

/// A line of working that is proved false. Its texts are untrusted.
struct FalseLine {
    int line = 0; ///< From 1, in Solution::text or in the working that was given.
    std::string text;
    std::string why;
    std::string slip; ///< The likely mistake. Empty if it cannot be told.
};

/// The test of a working's lines. A line that claims nothing is in neither count.
struct StepCheck {
    int tested = 0; ///< The false ones included.
    int untested = 0;
    std::vector<FalseLine> false_lines;
    std::vector<FalseLine> superseded; ///< False too, but the model's correction follows them.
};

/// What a second request, which saw only the question, made of it. Its texts are untrusted.
struct SecondOpinion {
    std::string model;
    std::string restatement;           ///< Empty if none came.
    std::optional<std::string> answer; ///< LaTeX.
    bool computed = false; ///< The answer is from that model's program, not from our evaluation.
    std::vector<Run> runs;
    Usage usage; ///< Also counted in the Solution's, as is the cost.
    std::optional<double> cost_usd;
};

struct Check {
    Verdict verdict = Verdict::unchecked;
    std::string detail; ///< What was tested, or why nothing was.

    std::optional<Basis> basis{};   ///< Empty if unchecked, or if an older record does not say.
    std::vector<PartCheck> parts{}; ///< Empty unless the question has parts.

    std::optional<StepCheck> steps{}; ///< Empty if no working was examined. It sways no verdict.
    bool disputed = false;            ///< Unchecked, and the second opinion has another answer.
    std::optional<SecondOpinion> second_opinion{}; ///< Empty unless one was asked for.
};

struct Solution {
    std::string id;
    std::string problem;
    EngineKind engine = EngineKind::model;
    std::string model; ///< As the reply names it. Empty for the formula engine.
    Status status = Status::failed;
    std::optional<std::string> answer; ///< LaTeX. Empty for a proof or a plot.
    std::string answer_text;           ///< The formula engine's answer without LaTeX.
    std::string interpretation;        ///< How the formula engine read the question.
    std::string text;                  ///< The worked solution: Markdown, untrusted.
    Check check;
    std::vector<Run> runs;
    std::vector<File> files;
    std::filesystem::path report; ///< Empty, like `record`, if there was nothing to store.
    std::filesystem::path record;
    Usage usage;
    std::optional<double> cost_usd; ///< Empty if the model's price is unknown.
    double seconds = 0;
    std::optional<double> first_token_seconds;
    std::optional<Error> error;  ///< Why it is not solved, or could not be stored.
    boost::json::array messages; ///< The conversation as on the wire.

    std::vector<std::string> attachments;       ///< The names of the files that came with it.
    std::vector<std::string> earlier_questions; ///< If it is a follow-up.

    /// The problem in full, as it was read from a picture or from the earlier questions.
    /// If there is one, it is what the answer was tested against. Markdown, untrusted.
    std::string transcription;

    /// The report itself, if Options::store is off and there was something to report.
    std::string report_text;
};

std::string_view to_string(EngineKind engine);
std::string_view to_string(Status status);
std::string_view to_string(Verdict verdict);
std::string_view to_string(Basis basis);

/// One line of JSON, as `--json` prints it: see docs/formats.md.
std::string to_json(const Solution& solution);

/// One line of JSON, as a solution's `check` is written.
std::string to_json(const Check& check);

} // namespace mathsolver

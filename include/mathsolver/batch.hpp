#pragma once

#include <mathsolver/solver.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// A file of problems, solved concurrently and resumably. See docs/batch.md.
namespace mathsolver {

/// Most fields are a flag of the same name.
struct BatchOptions {
    BatchOptions();

    std::filesystem::path file; ///< `-` is standard input.
    std::string input_format;   ///< Empty goes by the file's name and content.
    FieldNames fields;          ///< Only `id`, `problem` and `expected` apply.
    bool preamble = true;       ///< Whether a sheet's opening text goes with each problem.
    std::vector<std::string> group_by;
    std::string problem_template; ///< Makes each problem out of its row's `{{fields}}`.
    ReadOptions reading;          ///< solve_batch gives its warnings as Notice events instead.

    int jobs = 0; ///< 0 is 8, or more if the formula engine has more cores than that.
    int samples = 1;
    std::optional<double> budget; ///< USD, for the whole batch, earlier runs included.
    bool batch_api = false;

    bool fresh = false;
    std::vector<std::string> only;
    int shard = 1; ///< From 1 to `shards`. 0 means the last.
    int shards = 1;
    bool merge = false; ///< Solves nothing, and summarises what there is.

    Seconds max_outage{600}; ///< How long the run waits for a service that is down.

    std::optional<int> limit; ///< Only the file's first problems, counted before it is sharded.
    bool reports = true;      ///< If not, there are no reports, no records and no document.
    double tolerance = 0;     ///< As in Submission. A change marks again, and solves nothing.
};

struct Problem {
    std::string id;
    std::string text;
    std::optional<std::string> expected;
    std::vector<std::string> groups; ///< Its value in each of `group_by`.
};

/// Reads the file as solve_batch would, and says how, as in "a problem a line". Throws Error,
/// naming the line, perhaps after some problems have been passed on. It blocks, so call it outside
/// the `io_context`.
std::string read_problems(const BatchOptions& options,
                          const std::function<void(const Problem&)>& on_problem);

/// A dry run: the same for the problems that `limit`, `shard` and `only` leave. It also tests the
/// templates and attachments of `options`. It sends and writes nothing, and needs no credential.
std::string preview_batch(const Options& options, const BatchOptions& batch,
                          const std::function<void(const Problem&)>& on_problem);

/// A problem, or one part of it, with the solution that its own file gives.
struct WorkedProblem {
    std::string id; ///< As in `1(b)`.
    std::string problem;
    std::string solution;              ///< Empty if there is only an answer.
    std::optional<std::string> answer; ///< If the file states it apart from the solution.
};

/// Reads the file as read_problems does, and leaves out what has neither solution nor answer.
std::vector<WorkedProblem> read_worked_problems(const BatchOptions& options);

struct BatchStarted {
    std::string read_as;
    std::filesystem::path folder;
    std::size_t total = 0;        ///< Problems times samples, as are all counts of results.
    std::size_t already_done = 0; ///< By earlier runs.
};

/// Comes in the order of the file, for earlier runs' results too.
struct BatchResult {
    Solution solution; ///< Without `messages`, which are in its record.
    int sample = 1;
    std::optional<std::string> expected;
    std::optional<bool> correct; ///< Empty if nothing is expected, or no reply could be had.

    std::optional<std::string> graded_answer{}; ///< What the grader found in the reply.
    std::optional<bool> first_correct{};        ///< `correct`, before any correction.
    int corrections = 0;                        ///< How often the check sent the solution back.
    bool cut_off = false;  ///< The model's reply ended unfinished, which is a wrong answer.
    std::string address{}; ///< The server's base URL. Empty if none was asked, or it is not known.
    bool unreadable = false; ///< As in Grade.
};

/// Comes from a timer, every Options::heartbeat.
struct BatchProgress {
    std::size_t total = 0;
    std::size_t done = 0;
    std::size_t failed = 0;
    double cost_usd = 0;
    Seconds elapsed{};
    std::optional<Seconds> time_left;
    std::vector<std::string> in_flight; ///< Ids.
    std::string waiting_for;            ///< For people to read. Mostly empty.
};

/// Later versions may add alternatives, so give a visitor a catch-all.
using BatchEvent = std::variant<BatchStarted, BatchResult, BatchProgress, Notice>;
using BatchObserver = std::function<void(const BatchEvent&)>;

struct Score {
    std::size_t scored = 0; ///< Results that are right or wrong. A failure is neither.
    std::size_t correct = 0;
    std::optional<double> accuracy; ///< The mean over problems.
    std::optional<double> standard_error;
};

/// Where some of a batch's results came from.
struct ResultSource {
    std::string address; ///< Empty if it is not known.
    std::string model;   ///< As the replies name it.
    std::size_t results = 0;
};

struct BatchSummary {
    std::size_t total = 0;
    std::size_t solved = 0;
    std::size_t declined = 0;
    std::size_t incomplete = 0;
    std::size_t failed = 0;
    std::size_t missing = 0; ///< Not tried yet.
    std::size_t verified = 0;
    std::size_t refuted = 0;

    Score score;
    std::map<std::string, std::map<std::string, Score>> groups; ///< By column, then by value.
    std::map<int, double> pass_at;                              ///< With several samples.
    std::optional<double> majority_accuracy;

    Usage usage;                    ///< Of the results that stand.
    std::optional<double> cost_usd; ///< All that was spent on these problems, failed tries too.
    double seconds = 0;             ///< Of this run.

    std::filesystem::path results;
    std::filesystem::path table;
    std::filesystem::path document;
    std::optional<Error> stopped; ///< Why the run ended early: a wrong key, say, or the budget.

    std::size_t proved = 0; ///< Those of `verified` whose basis is a proof.
    std::size_t reproduced = 0;
    std::size_t disputed = 0;
    std::size_t with_false_line = 0;

    std::size_t cut_off = 0; ///< Those of `incomplete` that count as wrong.
    std::size_t corrections = 0;
    Score first_try{}; ///< `score`, before any correction.

    std::string model{};            ///< As it was asked for. Empty for the formula engine.
    boost::json::object settings{}; ///< Those that bear on the score: see docs/formats.md.
    std::vector<ResultSource> sources{};
    std::string run{}; ///< A name for the model and its settings, under which the files are kept.

    std::size_t unreadable = 0; ///< They count as wrong.

    /// Why `document` is Markdown, and not in the format that was asked for.
    std::optional<Error> conversion_error{};
};

/// Solves what earlier runs have not, then writes the results, the table and the document.
///
/// Throws Error for bad input, a batch that is in use, an unwritable or deleted folder, or
/// cancellation. Whatever had been finished is on disk, and the same call goes on from there.
boost::asio::awaitable<BatchSummary> solve_batch(const Solver& solver, BatchOptions options);
boost::asio::awaitable<BatchSummary> solve_batch(const Solver& solver, BatchOptions options,
                                                 BatchObserver observer);

/// For any completion token, from any thread: see completion.hpp. Completes with
/// `(std::exception_ptr, BatchSummary)`. It may outlive the Solver, and keeps the observer until
/// just before the handler runs. Terminal cancellation leaves a batch that can be resumed.
template <typename Token>
auto async_solve_batch(const Solver& solver, BatchOptions options, Token&& token) {
    return detail::initiate(solver.get_executor(), solve_batch(solver, std::move(options)),
                            std::forward<Token>(token));
}
template <typename Token>
auto async_solve_batch(const Solver& solver, BatchOptions options, BatchObserver observer,
                       Token&& token) {
    return detail::initiate(solver.get_executor(),
                            solve_batch(solver, std::move(options), std::move(observer)),
                            std::forward<Token>(token));
}

/// One line of JSON each, as `--json` prints them.
std::string to_json(const BatchResult& result);
std::string to_json(const BatchSummary& summary);

} // namespace mathsolver

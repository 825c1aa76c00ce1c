#pragma once

#include "batch/plan.hpp"
#include "cas/operations.hpp"

#include <span>

namespace mathsolver::batch {

/// Compares a batch's answers with the expected ones, and with each other.
class Scorer {
public:
    Scorer(cas::WorkerPool& workers, Plan& plan, double tolerance,
           std::function<void(std::string)> warn)
        : workers_(workers), journal_(plan.journal()), rules_(plan.settings.marking),
          tolerance_(tolerance), warn_(std::move(warn)) {}

    /// Nothing if no answer is expected, or no reply could be had: an outage is not a wrong answer.
    /// The mark is cached in the journal, until the expected answer or the rules of marking change.
    Task<std::optional<Mark>> score(const Problem& problem, Key key, const Solution& solution);

    struct Vote {
        const BatchResult* winner = nullptr; ///< The first sample, if none has an answer.
        std::size_t votes = 0;
        bool is_outvoted = false; ///< By the samples that were cut off or declined.
    };

    /// Majority vote: the most common answer, by mathematical equality. A tie goes to the earliest.
    /// One that took algebra is stored in the journal, unless a comparison could not be finished.
    Task<Vote> majority(std::span<const BatchResult> results);

private:
    Task<std::optional<cas::Graded>> ask_grader(Submission submission);
    Task<std::optional<Grade>> compare(Submission submission);
    Task<std::optional<Grade>> grade_reply(const Problem& problem, std::string_view reply);
    Task<std::optional<Mark>> mark(const Problem& problem, const Solution& solution);

    /// Nothing if it could not be found out this time.
    Task<std::optional<bool>> agree(const BatchResult& one, const BatchResult& other);
    /// Joins the votes for equal answers. False if a comparison could not be finished.
    Task<bool> join_equal(std::vector<Vote>& votes);
    Task<Vote> commonest(std::span<const BatchResult> results, std::vector<Vote> votes);

    cas::WorkerPool& workers_;
    Journal& journal_;
    std::string rules_;
    double tolerance_;
    std::function<void(std::string)> warn_;
    bool has_python_ = true;
};

} // namespace mathsolver::batch

#include "batch/scorer.hpp"

#include "base/text.hpp"
#include "batch/outcome.hpp"
#include "cas/final_box.hpp"
#include "latex/final_answer.hpp"

#include <fmt/format.h>

namespace mathsolver::batch {
namespace {

/// Then no rule of the grader's about replies that run on can choose another answer.
bool ends_in_its_only_box(std::string_view reply) {
    constexpr std::string_view box = "\\boxed{";
    const auto at = reply.find(box);
    if (at == std::string_view::npos || cas::may_run_on(reply)) {
        return false;
    }
    const auto end = base::closing_bracket(reply, at + box.size() - 1);
    return end != std::string_view::npos &&
           reply.find_first_not_of(" \n.$*\\])", end + 1) == std::string_view::npos;
}

bool is_right(const BatchResult& result) {
    return result.correct == true;
}

/// The votes as far as they can be counted with no algebra, in the order of their first samples.
std::vector<Scorer::Vote> votes_by_spelling(std::span<const BatchResult> results) {
    std::vector<Scorer::Vote> votes;
    std::unordered_map<std::optional<std::string_view>, std::size_t> places; // Nothing: right.
    for (const BatchResult& result : results) {
        if (result.solution.status != Status::solved) {
            continue;
        }
        std::size_t place = votes.size();
        if (is_right(result)) {
            place = places.try_emplace(std::nullopt, place).first->second;
        } else if (result.solution.answer) {
            const std::string_view answer = *result.solution.answer;
            place = places.try_emplace(answer, place).first->second;
        }
        if (place == votes.size()) {
            votes.push_back({&result, 0});
        }
        ++votes[place].votes;
    }
    return votes;
}

Key vote_key(std::string_view rules, std::span<const BatchResult> results) {
    std::string text = fmt::format("vote\n{}\n{}\n", rules, digest(results[0].solution.problem));
    for (const BatchResult& result : results) {
        const Solution& solution = result.solution;
        text += fmt::format("{} {} {} {}\n", solution.status == Status::solved, is_right(result),
                            solution.answer.has_value(),
                            digest(solution.answer ? *solution.answer : solution.text));
    }
    return digest(text);
}

Scorer::Vote most_voted(const std::vector<Scorer::Vote>& votes) {
    return *std::ranges::max_element(votes, {}, &Scorer::Vote::votes);
}

} // namespace

Task<std::optional<Grade>> Scorer::compare(Submission submission) {
    std::optional<cas::Graded> graded = co_await ask_grader(std::move(submission));
    if (!graded) {
        co_return std::nullopt;
    }
    co_return std::move(graded->grade);
}

Task<std::optional<cas::Graded>> Scorer::ask_grader(Submission submission) {
    if (submission.given == submission.expected) {
        cas::Graded same;
        same.grade.correct = true;
        same.grade.given = submission.given;
        co_return same;
    }
    if (!has_python_) {
        co_return std::nullopt;
    }
    try {
        const cas::Graded graded = co_await cas::grade(workers_, std::move(submission));
        const Grade& grade = graded.grade;
        // An answer that exceeds SymPy's limits is wrong. Any other failure leaves it ungraded.
        if (!grade.error || graded.was_too_hard) {
            co_return graded;
        }
        warn_(std::string("An answer is left unmarked until the batch is run again. ") +
              grade.error->what());
    } catch (const Error& error) {
        // The answers are paid for and kept, so this must not stop the run.
        if (std::exchange(has_python_, false)) {
            warn_(
                std::string(
                    "Answers cannot be marked until this is mended, and the batch is run again. ") +
                error.what());
        }
    }
    co_return std::nullopt;
}

/// The whole reply goes to the grader, as it does from `grade`, so that the two agree.
Task<std::optional<Grade>> Scorer::grade_reply(const Problem& problem, std::string_view reply) {
    Submission submission;
    submission.problem = problem.text;
    submission.expected = *problem.expected;
    submission.response = reply;
    submission.tolerance = tolerance_;
    if (ends_in_its_only_box(reply) &&
        latex::final_answer(reply, problem.text) == problem.expected) {
        submission.given = problem.expected; // That needs no Python.
    }
    return compare(std::move(submission));
}

Task<std::optional<Mark>> Scorer::mark(const Problem& problem, const Solution& solution) {
    const Replies replies = replies_in(solution);
    std::optional<Grade> last;
    if (solution.status != Status::solved) {
        last.emplace().correct = false;
    } else if (solution.engine == EngineKind::formula) {
        Submission submission;
        submission.problem = problem.text;
        submission.expected = *problem.expected;
        submission.given = solution.answer;
        submission.tolerance = tolerance_;
        last = co_await compare(std::move(submission));
    } else {
        // A correction that gives no answer leaves the first one standing.
        const bool is_replaced =
            replies.correction && latex::final_answer(*replies.correction, problem.text);
        const std::string_view reply = is_replaced ? *replies.correction : replies.first;
        last = co_await grade_reply(problem, reply);
    }
    std::optional<Grade> first = last;
    if (last && replies.correction) {
        first = co_await grade_reply(problem, replies.first);
    }
    if (!first) {
        co_return std::nullopt;
    }
    co_return Mark{last->correct == true, first->correct == true, last->given, last->unreadable};
}

Task<std::optional<Mark>> Scorer::score(const Problem& problem, Key key, const Solution& solution) {
    if (!problem.expected || !is_scored(solution)) {
        co_return std::nullopt;
    }
    std::optional<Mark> found = journal_.find_mark(key, solution, *problem.expected, rules_);
    if (found) {
        co_return found;
    }
    found = co_await mark(problem, solution);
    if (found) {
        co_await journal_.add_mark(key, solution, *problem.expected, rules_, *found);
        co_return found;
    }
    // The first release's mark is better than none. It says nothing of the first try.
    found = journal_.find_mark(key, solution, *problem.expected, "");
    if (found) {
        found->first_correct = found->correct && !replies_in(solution).correction;
    }
    co_return found;
}

Task<std::optional<bool>> Scorer::agree(const BatchResult& one, const BatchResult& other) {
    Submission submission;
    submission.problem = one.solution.problem;
    submission.expected = one.solution.answer.value_or(one.solution.text);
    submission.given = other.solution.answer;
    if (!submission.given) {
        submission.response = other.solution.text;
    }
    const auto graded = co_await ask_grader(std::move(submission));
    const bool are_equal = graded && graded->grade.correct == true;
    if (!are_equal && (!graded || graded->timed_out)) {
        co_return std::nullopt;
    }
    co_return are_equal;
}

Task<bool> Scorer::join_equal(std::vector<Vote>& votes) {
    std::vector<std::string> answers;
    answers.reserve(votes.size());
    for (const Vote& vote : votes) {
        answers.push_back(is_right(*vote.winner) ? "" : vote.winner->solution.answer.value_or(""));
    }
    std::vector<std::optional<std::int64_t>> groups(votes.size());
    // For fewer, comparing them costs no more than grouping them.
    if (votes.size() > 3 && has_python_) {
        groups =
            co_await cas::group(workers_, votes[0].winner->solution.problem, std::move(answers));
    }
    bool is_settled = true;
    for (std::size_t later = 1; later < votes.size(); ++later) {
        for (std::size_t first = 0; first < later && votes[later].votes > 0; ++first) {
            const BatchResult& one = *votes[first].winner;
            const BatchResult& other = *votes[later].winner;
            if (votes[first].votes == 0 || is_right(one) || is_right(other) ||
                (groups[first] && groups[later] && groups[first] != groups[later])) {
                continue;
            }
            const std::optional<bool> are_equal = co_await agree(one, other);
            is_settled = is_settled && are_equal.has_value();
            if (are_equal == true) {
                votes[first].votes += std::exchange(votes[later].votes, 0);
            }
        }
    }
    co_return is_settled;
}

Task<Scorer::Vote> Scorer::commonest(std::span<const BatchResult> results,
                                     std::vector<Vote> votes) {
    const auto is_open = [](const Vote& vote) { return !is_right(*vote.winner); };
    if (std::ranges::count_if(votes, is_open) < 2) {
        co_return most_voted(votes);
    }
    const Key key = vote_key(rules_, results);
    if (const auto stored = journal_.find_vote(key);
        stored && stored->winner < results.size() && stored->votes <= results.size()) {
        co_return Vote{&results[stored->winner], stored->votes};
    }
    const bool is_settled = co_await join_equal(votes);
    const Vote best = most_voted(votes);
    if (is_settled) {
        const StoredVote outcome{static_cast<std::size_t>(best.winner - results.data()),
                                 best.votes};
        co_await journal_.add_vote(key, outcome);
    }
    co_return best;
}

Task<Scorer::Vote> Scorer::majority(std::span<const BatchResult> results) {
    Vote unanswered;
    for (const BatchResult& result : results) {
        if (result.solution.status != Status::solved && is_scored(result.solution) &&
            unanswered.votes++ == 0) {
            unanswered.winner = &result;
        }
    }
    std::vector<Vote> votes = votes_by_spelling(results);
    if (votes.empty()) {
        co_return Vote{results.empty() ? nullptr : results.data(), 0};
    }
    Vote best = co_await commonest(results, std::move(votes));
    best.is_outvoted = unanswered.votes > best.votes ||
                       (unanswered.votes == best.votes && unanswered.winner < best.winner);
    co_return best;
}

} // namespace mathsolver::batch

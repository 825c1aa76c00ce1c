#pragma once

#include "base/async/wakeup.hpp"

#include <mathsolver/grading.hpp>

#include <deque>
#include <memory>

namespace mathsolver::cli {

/// Hands submissions to any number of coroutines: those of a file that has been read, or those of
/// a pipe as they come.
class SubmissionFeed {
public:
    SubmissionFeed(const asio::any_io_executor& executor, std::deque<Submission> ready);
    SubmissionFeed(const SubmissionFeed&) = delete;
    SubmissionFeed& operator=(const SubmissionFeed&) = delete;
    ~SubmissionFeed();

    /// Reads on a thread of its own, which cancellation abandons. Does not throw for bad input,
    /// so that the rows before it are still answered: see rethrow().
    Task<> fill_from(std::filesystem::path pipe, FieldNames fields, ReadOptions options);

    /// No more will come.
    void finish();

    /// Nothing at the end.
    Task<std::optional<Submission>> next();

    /// How many are still to be handed out. Nothing while more may come.
    [[nodiscard]] std::optional<std::size_t> left() const;

    /// Throws what ended the reading, if anything.
    void rethrow() const;

private:
    struct Shared;

    std::shared_ptr<Shared> shared_;
    base::Wakeup arrived_;
    bool finished_ = false;
    std::optional<Error> failure_;
};

} // namespace mathsolver::cli

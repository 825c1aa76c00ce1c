#pragma once

#include "engine/engine.hpp"
#include "engine/thread.hpp"
#include "solver/services.hpp"

namespace mathsolver::solver {

constexpr std::size_t max_question_size = std::size_t{1} << 20;

/// Text as it may be sent and stored. Throws Error, calling it `what`, if it may not.
std::string accepted(const Solver::Services& services, std::string_view text,
                     std::string_view what);

struct Assignment {
    std::string question;
    std::string batch_id; ///< The problem's id, if it is one of a batch.
    engine::ReplySource* replies = nullptr;
    const std::vector<engine::Attachment>* attachments = nullptr; ///< If not the options'.
    engine::Thread* conversation = nullptr;
    base::Progress::Warn warn_of_leftover;
};

/// One problem from start to finish: engine, files, check, record, report. See Solver::solve.
Task<Solution> run_pipeline(Solver::Services& services, Assignment assignment, Observer observer);

} // namespace mathsolver::solver

#pragma once

#include "engine/engine.hpp"
#include "solver/services.hpp"

namespace mathsolver::solver {

constexpr std::size_t max_question_size = std::size_t{1} << 20;

struct Assignment {
    std::string question;
    std::string batch_id; ///< The problem's id, if it is one of a batch.
    engine::ReplySource* replies = nullptr;
};

/// One problem from start to finish: engine, files, check, record, report. See Solver::solve.
Task<Solution> run_pipeline(Solver::Services& services, Assignment assignment, Observer observer);

} // namespace mathsolver::solver

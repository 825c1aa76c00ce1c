#pragma once

#include "solver/services.hpp"

namespace mathsolver::solver {

/// One problem from start to finish: engine, files, check, record, report. See Solver::solve.
Task<Solution> run_pipeline(Solver::Services& services, std::string question, Observer observer);

} // namespace mathsolver::solver

#pragma once

#include "cas/worker_pool.hpp"
#include "engine/engine.hpp"

namespace mathsolver::engine {

/// Answers formula-shaped questions with SymPy, and declines the rest.
std::unique_ptr<Engine> make_formula_engine(const Job& job, cas::WorkerPool& workers);

} // namespace mathsolver::engine

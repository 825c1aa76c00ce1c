#pragma once

#include "cas/worker_pool.hpp"
#include "engine/engine.hpp"

namespace mathsolver::engine {

/// Ends the message of a question that is declined.
constexpr std::string_view advice_to_ask_a_model =
    " A model can answer what the formula engine cannot: set ANTHROPIC_API_KEY, or choose a "
    "--provider, and leave --engine at auto.";

/// Answers formula-shaped questions with SymPy, and declines the rest.
/// `earlier` are the questions, each in full, that this one may lean on.
std::unique_ptr<Engine> make_formula_engine(const Job& job, cas::WorkerPool& workers,
                                            std::vector<std::string> earlier);

} // namespace mathsolver::engine

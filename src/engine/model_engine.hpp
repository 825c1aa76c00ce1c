#pragma once

#include "anthropic/client.hpp"
#include "engine/engine.hpp"

namespace mathsolver::engine {

/// Throws Error if the sandbox and the tools that the options ask for do not go together.
void validate_model_options(const Options& options);

/// Asks a model, and keeps the conversation going until it has finished.
std::unique_ptr<Engine> make_model_engine(const Job& job, anthropic::Client& client);

} // namespace mathsolver::engine

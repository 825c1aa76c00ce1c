#pragma once

#include "model/model.hpp"
#include "sandbox/backends.hpp"

namespace mathsolver::engine {

/// The text of a file in engine/prompts.
std::string prompt(std::string_view name);

/// Where the model's code runs.
sandbox::Place place_of(const Options& options, const model::Model& model);
bool uses_local_sandbox(const Options& options, const model::Model& model);

/// Whether the model is shown the figures that its code draws.
bool model_takes_images(const Options& options, const model::Model& model);

/// A transcript with no messages yet: `instructions`, what to know of the sandbox, and the tools.
model::Transcript initial_transcript(const Options& options, model::Model& model,
                                     std::string instructions, const json::array& client_tools);

} // namespace mathsolver::engine

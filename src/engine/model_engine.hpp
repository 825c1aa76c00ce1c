#pragma once

#include "engine/attachment.hpp"
#include "engine/conversation_state.hpp"
#include "engine/engine.hpp"
#include "engine/instructions.hpp"

namespace mathsolver::engine {

/// Throws Error if the sandbox and the tools that the options ask for do not go together.
void validate_model_options(const Options& options, model::Model& model);

/// What the model engine needs besides its job. All of it outlives the engine.
struct ModelEngineContext {
    model::Model& model;
    const Instructions& instructions;
    std::span<const Attachment> attachments;

    /// The conversation that the question belongs to, if any. It is left ready for another.
    ConversationState* conversation = nullptr;

    /// Starts the sandbox, if that is the local one. Without it the sandbox has one of its own.
    std::shared_ptr<sandbox::Launcher> launcher = nullptr;
};

/// Asks a model, and runs the agent loop until it has finished.
std::unique_ptr<Engine> make_model_engine(const Job& job, const ModelEngineContext& context);

} // namespace mathsolver::engine

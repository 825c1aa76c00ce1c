#pragma once

#include "engine/hosted_files.hpp"
#include "model/model.hpp"
#include "tools/tool_state.hpp"

namespace mathsolver::engine {

/// What the model engine keeps from one question to the next.
struct ConversationState {
    /// Both must outlive it.
    ConversationState(model::Model& model, const Options& options);

    /// Serialises all that another process needs to resume.
    [[nodiscard]] json::value saved() const;

    /// Takes what saved() gave. ConversationFile has tested it for damage.
    void restore(const json::value& saved);

    /// Takes a bounded time. What could not be deleted becomes a Notice.
    Task<> close(const base::Progress& progress);

    model::Transcript transcript;
    std::string model_id;               ///< That wrote the last reply.
    std::string provider;               ///< That served it.
    std::vector<std::string> questions; ///< Those that the transcript holds.
    tools::ToolState tool_state;
    HostedFiles hosted_files;
};

} // namespace mathsolver::engine

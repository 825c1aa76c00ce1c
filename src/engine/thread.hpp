#pragma once

#include "anthropic/message_request.hpp"
#include "engine/hosted_files.hpp"
#include "tools/workbench.hpp"

namespace mathsolver::engine {

/// What the model engine keeps from one question to the next.
struct Thread {
    /// Both must outlive it.
    Thread(anthropic::Client& client, const Options& options);

    /// All that another process needs to carry on.
    [[nodiscard]] json::value saved() const;

    /// Takes what saved() gave. False if its messages are not messages.
    bool restore(const json::value& saved);

    /// Takes a bounded time. What could not be deleted becomes a Notice.
    Task<> close(const base::Progress& progress);

    anthropic::Transcript transcript;
    std::string model;                  ///< That wrote the last reply.
    std::vector<std::string> questions; ///< Those that the transcript holds.
    tools::Workbench workbench;
    HostedFiles hosted_files;
};

} // namespace mathsolver::engine

#pragma once

#include "engine/dialogue.hpp"
#include "tools/toolbox.hpp"

namespace mathsolver::engine {

/// A model and its tools, taking turns until the model has finished. The caller gives the
/// transcript its opening, and keeps it and the workbench alive.
class Agent {
public:
    Agent(const Job& job, anthropic::Client& client, anthropic::Transcript& transcript,
          tools::Workbench& workbench);

    /// The tools that we run, for the transcript's opening.
    [[nodiscard]] const json::array& client_tools() const { return toolbox_.definitions(); }

    /// Sends a user message. Returns why the model did not finish, if it did not. However it
    /// ends, the job's solution then has the text, the runs and the messages.
    Task<std::optional<Error>> ask(json::value content);

    Dialogue& dialogue() { return dialogue_; }

private:
    Task<std::optional<Error>> converse();
    void publish();

    Job job_;
    tools::Toolbox toolbox_;
    Dialogue dialogue_;
    bool warmed_up_ = false;
};

} // namespace mathsolver::engine

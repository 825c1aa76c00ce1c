#pragma once

#include "interpreter/interpreter.hpp"
#include "support/sandboxes.hpp"

namespace mathsolver::test {

/// CI runs the tests all the same, so that they fail there.
inline bool lacks_interpreter() {
    return !interpreter::why_missing().empty() && std::getenv("CI") == nullptr;
}

inline std::pair<std::string, json::object> script(std::string_view code) {
    return {"eval", {{"code", code}}};
}

using Strings = std::vector<std::string>;

/// A model that runs scripts, and what it is told of them.
struct ScriptScene : Scene {
    ScriptScene();

    /// The next reply of the model that was asked the question.
    void will_reply(const Reply& reply);

    /// Has the model run each in a turn of its own, and then finish.
    void will_run(const Strings& scripts);

    /// The built program with --interpreter and --json.
    [[nodiscard]] Launch launch(Strings arguments) const;

    /// Asks the built program one question. Returns what the model was told of each script.
    Strings run(const Strings& scripts, Strings flags = {});

    /// The results of tools in the last request.
    [[nodiscard]] Strings told() const;

    /// The `language` of each run of the result.
    [[nodiscard]] Strings languages() const;

    /// Answers the requests of sub-agents, which may come in any order.
    void sub_agents(std::function<Handler(std::string_view task, std::size_t turn)> answer);

    /// Runs `mathsolver verify`, and returns its verdict and detail.
    std::string verify(const fs::path& record);

    SandboxStore store;
    std::string input;
    int status = -1;
    std::string err;
    json::value result;

private:
    std::mutex mutex_;
    std::deque<Reply> replies_;
    std::function<Handler(std::string_view, std::size_t)> sub_agents_;
};

/// The folders in /proc of the living interpreters that this process or a child has started.
std::vector<fs::path> our_interpreters();

/// A file in /proc, which has no size. Empty if the process has gone.
std::string read_proc(const fs::path& file);

} // namespace mathsolver::test

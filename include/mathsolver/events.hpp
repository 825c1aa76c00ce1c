#pragma once

#include <mathsolver/solution.hpp>

#include <functional>
#include <string>
#include <variant>

namespace mathsolver {

/// The next piece of the model's prose. What arrives together is one piece.
struct TextDelta {
    std::string text;
};

/// The next piece of the summary of the model's thinking.
struct ThinkingDelta {
    std::string text;
};

/// The next piece of code that the model is writing. An empty one begins each call, and
/// RunStarted then brings the whole of what runs.
struct CodeDelta {
    std::string language; ///< As in Run.
    std::string text;
};

struct RunStarted {
    std::string language;
    std::string code;
};

struct RunFinished {
    Run run;
};

/// A call of a tool that runs no code: a file operation, or a tool of your own.
struct ToolStarted {
    ToolCall call;
};

/// Also comes, with no event before it, for any call that was malformed or refused.
struct ToolFinished {
    ToolCall call;
    ToolResult result;
};

/// A file was saved, or given up on.
struct FileFinished {
    File file;
};

/// A request to the model begins.
struct RequestStarted {};

/// The request failed and will be sent again. What came since RequestStarted is void.
struct Retrying {
    std::string reason;
    int retry = 0; ///< From 1.
    Seconds delay{};
};

/// Comes from a timer, whether or not the stream is silent.
struct Heartbeat {
    Seconds elapsed{};
    std::string waiting_for; ///< For people to read, such as "running code".
};

/// The solution was tested. A model gets one chance to correct a refuted or disputed answer, or a
/// false line.
struct Checked {
    Check check;
};

/// Something the user should know that does not stop the work.
struct Notice {
    std::string text;
};

/// Later versions may add alternatives, so give a visitor a catch-all.
using Event =
    std::variant<TextDelta, ThinkingDelta, RunStarted, RunFinished, FileFinished, RequestStarted,
                 Retrying, Heartbeat, Checked, Notice, ToolStarted, ToolFinished, CodeDelta>;

/// Called in order, on the Solver's executor. It must not block. If it throws, the solve fails.
using Observer = std::function<void(const Event&)>;

/// One line of JSON, whose `type` names the alternative: see docs/library.md.
std::string to_json(const Event& event);

} // namespace mathsolver

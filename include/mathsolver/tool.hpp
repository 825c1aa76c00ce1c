#pragma once

#include <boost/asio/awaitable.hpp>
#include <boost/json/object.hpp>

#include <functional>
#include <string>

namespace mathsolver {

/// What a model asks for. All of it is untrusted.
struct ToolCall {
    ToolCall();

    std::string id;
    std::string name;
    boost::json::object input;
};

struct ToolResult {
    ToolResult();
    explicit ToolResult(std::string result);
    ToolResult(std::string result, bool failed);

    std::string text;
    bool is_error = false;
};

/// A tool of your own, for Options::tools.
struct Tool {
    Tool();

    std::string name; ///< Up to 64 of `A-Z a-z 0-9 _ -`.
    std::string description;

    /// JSON Schema. `required` and the types of the top-level properties are enforced.
    boost::json::object input_schema;

    /// Awaited on the Solver's executor, outside any sandbox. It must not block, and must end
    /// promptly when cancelled. What it throws goes to the model as an error.
    std::function<boost::asio::awaitable<ToolResult>(ToolCall)> run;

    /// If false, a call waits for those before it in the same reply, and holds up those after.
    bool concurrent = true;
};

struct Approval {
    Approval();
    explicit Approval(bool allow);
    Approval(bool allow, std::string why);

    bool allowed = false;
    std::string reason; ///< Passed on to the model with a refusal.
};

/// Awaited before each call of a tool, for one call of a solve at a time. The wait does not count
/// toward Options::deadline. If it throws, the call is not made and the solve fails.
using Approver = std::function<boost::asio::awaitable<Approval>(ToolCall)>;

} // namespace mathsolver

#pragma once

#include "base/async.hpp"
#include "base/json.hpp"

#include <mathsolver/sandbox.hpp>

// The runtime is src/python/mathsolver_sandbox. It gives every backend the same file operations
// and the same `python` tool.
namespace mathsolver::sandbox {

/// Added to a call's own time limit before we give up on the sandbox. Python may have to start.
constexpr Seconds patience{120};

/// A backend that already runs the runtime, and so can spare a call the start of a process.
class ResidentRuntime {
public:
    virtual Task<json::value> call(json::object request, Seconds timeout) = 0;

protected:
    ~ResidentRuntime() = default;
};

/// Carries out one request, installing the runtime first if need be. A reply that reports a
/// failure has the fields `error` (a code) and `message`.
Task<json::value> call_runtime(Sandbox& sandbox, json::object request, Seconds timeout);

json::value error_reply(std::string_view code, std::string_view message);

/// The text of the Python files by name, with or without those of the local backend.
json::object runtime_sources(bool with_local);
std::string_view boot_script();

std::string shell_quoted(std::string_view word);

/// How Execution::limit names it.
std::string time_limit(Seconds timeout);

} // namespace mathsolver::sandbox

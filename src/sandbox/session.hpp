#pragma once

#include "base/json.hpp"
#include "base/semaphore.hpp"

#include <mathsolver/sandbox.hpp>

#include <map>

namespace mathsolver::sandbox {

/// A file that code put in `$OUTPUT_DIR`.
struct OutputFile {
    std::string name;
    std::string content;
    std::string error; ///< Why there is no content.
};

/// One conversation's use of a sandbox, on any backend. The sandbox is made on first use.
class Session {
public:
    explicit Session(const Options& options);

    /// See call_runtime(). Paths in the request may be relative.
    Task<json::value> call(json::object request, Seconds timeout);

    /// Downloads those of the outputs that a reply lists which are new or have changed.
    Task<std::vector<OutputFile>> fetch_outputs(const json::value& reply);

    /// True once after the sandbox has expired and been made anew.
    bool take_reset() { return std::exchange(was_reset_, false); }

    /// Takes a bounded time, and does not throw.
    Task<> close();

private:
    Task<OutputFile> fetch(const json::value& output);

    const Options& options_;
    const std::string name_;
    const bool shared_; ///< Whether the sandbox may serve other conversations too.
    std::shared_ptr<Sandbox> sandbox_;
    base::Semaphore fetching_{1};
    std::map<std::string, json::value, std::less<>> fetched_;
    std::int64_t fetched_bytes_ = 0;
    bool established_ = false;
    bool was_reset_ = false;
};

} // namespace mathsolver::sandbox

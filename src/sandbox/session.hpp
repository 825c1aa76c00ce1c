#pragma once

#include "base/async/semaphore.hpp"
#include "base/json.hpp"
#include "base/os/attached_path.hpp"

#include <mathsolver/sandbox.hpp>

#include <map>

namespace mathsolver::sandbox {

class Launcher;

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

    /// A sub-agent's session (a guest), which shares the sandbox of `host` but has its own Python
    /// process and `$OUTPUT_DIR`. The host must outlive it.
    Session(const Options& options, Session& host);

    /// If the sandbox is the local one, `launcher` starts it.
    void use(std::shared_ptr<Launcher> launcher) { launcher_ = std::move(launcher); }

    /// The file is put in `$INPUT_DIR` before the next call, and again if the sandbox is lost.
    void add_input(const std::string& name, const std::filesystem::path& path);

    /// See call_runtime(). Paths in the request may be relative.
    Task<json::value> call(json::object request, Seconds timeout);

    /// Downloads those of the outputs that a reply lists which are new or have changed.
    Task<std::vector<OutputFile>> fetch_outputs(const json::value& reply);

    /// True once after the sandbox has expired and been recreated.
    bool take_reset() { return std::exchange(was_reset_, false); }

    /// Resets the output limits, and the sandbox may expire while it waits.
    void end_question();

    /// The state with which another process reattaches to a named sandbox, or sees that it is gone.
    [[nodiscard]] json::value saved() const;
    void restore(const json::value& saved);

    /// Takes a bounded time, and does not throw.
    Task<> close();

    /// Why the sandbox may have outlived close(), or empty.
    [[nodiscard]] const std::string& closing_trouble() const { return closing_trouble_; }

private:
    struct Input {
        base::AttachedPath file;
        bool is_placed = false;
    };

    Task<json::value> send(json::object request, Seconds timeout);
    Task<> place_inputs();
    Task<> place(std::string name, base::AttachedPath& file, std::string folder);
    Task<OutputFile> fetch(const json::value& output);

    const Options& options_;
    Session* host_ = nullptr; ///< The top-level session, if this is a guest.
    std::string name_;
    const bool shared_; ///< Whether the sandbox may serve other conversations too.
    std::shared_ptr<Launcher> launcher_;
    std::shared_ptr<Sandbox> sandbox_;
    std::map<std::string, Input, std::less<>> inputs_;
    base::Semaphore placing_{1};
    bool inputs_are_there_ = true;
    base::Semaphore fetching_{1};
    std::map<std::string, json::value, std::less<>> fetched_;
    std::size_t fetched_before_ = 0; ///< For earlier questions.
    std::int64_t fetched_bytes_ = 0;
    std::string closing_trouble_;
    bool established_ = false;
    bool was_reset_ = false;
};

} // namespace mathsolver::sandbox

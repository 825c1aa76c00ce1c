#pragma once

#include "support/program.hpp"

#include <fcntl.h>

#include <atomic>
#include <cstdlib>
#include <thread>

namespace mathsolver::test {

/// Keeps the sandboxes of one test, and of the programs that it starts, in a folder of its own.
class SandboxStore {
public:
    SandboxStore() { ::setenv("XDG_STATE_HOME", folder_.path().c_str(), 1); }
    SandboxStore(const SandboxStore&) = delete;
    SandboxStore& operator=(const SandboxStore&) = delete;
    ~SandboxStore() { ::unsetenv("XDG_STATE_HOME"); }

    [[nodiscard]] fs::path path() const { return folder_.path() / "mathsolver" / "sandboxes"; }
    [[nodiscard]] bool is_empty() const { return !fs::exists(path()) || fs::is_empty(path()); }

    /// Of remote sandboxes.
    [[nodiscard]] fs::path notes() const { return folder_.path() / "mathsolver" / "remote"; }
    [[nodiscard]] bool has_no_notes() const {
        return !fs::exists(notes()) || fs::is_empty(notes());
    }

    [[nodiscard]] Launch use_in(Launch launch) const {
        launch.environment.push_back("XDG_STATE_HOME=" + folder_.path().string());
        return launch;
    }

private:
    TempFolder folder_;
};

/// A backend with nothing but `execute`, and no more than Sandbox promises of that. Its commands
/// run in the local sandbox, so that no test runs anything unconfined.
class ExecuteOnly final : public Sandbox {
public:
    explicit ExecuteOnly(std::shared_ptr<Sandbox> inner) : inner_(std::move(inner)) {}

    Task<Execution> execute(std::string command, Seconds timeout) override {
        if (command.size() > (std::size_t{120} << 10)) {
            throw Error(ErrorKind::sandbox, "Argument list too long");
        }
        return inner_->execute(std::move(command), timeout);
    }

private:
    std::shared_ptr<Sandbox> inner_;
};

// What every backend must do, for the one that the options describe. Each makes its own
// SandboxStore, and both are in sandbox/conformance_test.cpp.
void check_conformance(const Options& options);
void check_solve_with_plot(const Options& options);

/// Waits for what another process will bring about, for as long as a busy machine may need.
/// Once is enough: a command line in /proc is empty for a moment during an exec.
inline bool eventually(const std::function<bool()>& condition) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > end) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return true;
}

/// Whether a process on this machine has `text` in its command line.
inline bool is_running(std::string_view text) {
    for (const auto& entry : fs::directory_iterator("/proc")) {
        const base::Descriptor file(::open((entry.path() / "cmdline").c_str(), O_RDONLY));
        std::string line(4096, '\0');
        if (::read(file.get(), line.data(), line.size()) > 0 && line == Has(text)) {
            return true;
        }
    }
    return false;
}

/// A new virtual environment with no packages, whose template therefore starts fast.
inline fs::path bare_python(const TempFolder& folder) {
    const fs::path venv = folder.path() / "bare";
    Launch launch;
    launch.command = {"/usr/bin/env", "python3", "-m", "venv", "--without-pip", venv};
    Program program(launch);
    REQUIRE_MESSAGE(program.finish() == 0, program.err);
    return venv / "bin" / "python";
}

/// Offers a tool of the embedder's, which takes an integer `n`.
inline Tool& offer_tool(Options& options, const std::string& name,
                        std::function<Task<ToolResult>(ToolCall)> run) {
    Tool& tool = options.tools.emplace_back();
    tool.name = name;
    tool.input_schema["properties"].emplace_object()["n"].emplace_object()["type"] = "integer";
    tool.run = std::move(run);
    return tool;
}

/// A reply that calls tools: a name and an input for each.
inline Reply calls(const std::vector<std::pair<std::string, json::object>>& wanted) {
    static std::atomic<int> number = 0;
    Reply reply;
    for (const auto& [name, input] : wanted) {
        reply.call("tool_use", "toolu_" + std::to_string(++number), name, input);
    }
    return reply.stop("tool_use");
}

inline std::pair<std::string, json::object> python(std::string_view code) {
    return {"python", {{"code", code}}};
}

inline std::pair<std::string, json::object> shell(std::string_view command) {
    return {"execute", {{"command", command}}};
}

} // namespace mathsolver::test

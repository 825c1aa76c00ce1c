#pragma once

#include "interpreter/process.hpp"
#include "interpreter/script.hpp"

namespace mathsolver::interpreter {

/// Runs JavaScript, one script at a time, and keeps its variables for as long as the options say.
///
/// A script moves only inside begin() and answer(), each of which returns when it can get no
/// further. The process starts on first use. If it has to be killed, the next one starts from a
/// snapshot that was taken after the last script to end in an orderly way.
class Interpreter {
public:
    /// `options` must outlive it.
    explicit Interpreter(const Options& options)
        : options_(options), process_(options.interpreter_memory) {}

    /// Throws Error if there is no confined process to be had. Then, or on cancellation, await
    /// abandon(). Otherwise answer the script's calls until it is over, and await finish().
    Task<> begin(Script& script, std::string code);
    Task<> answer(Script& script, int call, ToolResult result);
    Task<Result> finish(Script& script);

    /// Undoes a script that was begun and not finished, if there is one.
    Task<> abandon();

    /// Forgets the variables if they last for one question.
    Task<> end_turn();

    /// The variables as a stored format, or null. See docs/reference/interpreter.md.
    [[nodiscard]] json::value saved() const;

    /// Takes anything. If it cannot be used, the next script's result says so.
    void restore(const json::value& saved);

    Task<> close() { return process_.stop(); }

private:
    struct Snapshot {
        std::string state; ///< JSON that only the child parses.
        std::vector<std::string> lost;
    };

    Task<> start();
    Task<> step(Script& script, std::string_view verb, std::string payload);
    Task<> take_snapshot();
    [[nodiscard]] Seconds snapshot_time() const;
    void tell_of_restart(std::string_view what_happened);

    const Options& options_;
    Process process_;
    Snapshot snapshot_;
    std::vector<std::string> notes_;
    std::string_view untold_restart_; ///< Why the next process starts from the snapshot.
    bool is_in_script_ = false;
};

/// Runs a script to see whether the interpreter works here. Returns why not, or nothing.
Task<std::string> diagnose(Options options);

} // namespace mathsolver::interpreter

#pragma once

#include "base/async/semaphore.hpp"
#include "base/async/wakeup.hpp"
#include "mcp/session.hpp"

#include <mathsolver/solver.hpp>

namespace mathsolver::mcp {

/// Carries out calls of our tools with one Solver.
class ToolRunner {
public:
    using OnHeartbeat = std::function<void(const Heartbeat&)>;

    /// `jobs` solves run at once. Checks and grades wait only for a SymPy process. Throws Error if
    /// the options cannot work.
    ToolRunner(const asio::any_io_executor& executor, const Options& options, std::size_t jobs);

    [[nodiscard]] const Catalogue& catalogue() const { return catalogue_; }

    /// Calls wait until this has run `set_up`.
    Task<> prepare(Task<> set_up);

    /// Throws if the arguments are wrong or nothing came of the call.
    Task<CallResult> run(StartCall call, OnHeartbeat on_heartbeat);

    [[nodiscard]] bool asks_a_model(const StartCall& call) const {
        return call.tool == "solve" && solver_.engine() == EngineKind::model;
    }

private:
    Task<> until_prepared();
    Task<CallResult> solve(const json::value& arguments, const OnHeartbeat& on_heartbeat);
    Task<CallResult> check(const json::value& arguments);
    Task<CallResult> grade(const json::value& arguments);

    /// Gives heartbeats to work that has none of its own.
    Task<> beating(Task<> work, std::string_view activity, const OnHeartbeat& on_heartbeat) const;

    Solver solver_;
    Catalogue catalogue_;
    Seconds heartbeat_;
    base::Semaphore places_;
    base::Wakeup prepared_;
    bool is_prepared_ = false;
};

} // namespace mathsolver::mcp

#pragma once

#include "base/async/semaphore.hpp"
#include "base/json.hpp"
#include "base/os/child_process.hpp"
#include "cas/python.hpp"
#include "cas/reply_cache.hpp"

#include <vector>

namespace mathsolver::cas {

/// Warm SymPy processes, one a core at most, started when first needed.
class WorkerPool {
public:
    WorkerPool(asio::any_io_executor executor, const Options& options);

    /// Sends one request and returns its reply, which has the field `error` if the mathematics
    /// failed. Throws ErrorKind::python if no worker can start. A worker that overruns or dies is
    /// reported as ErrorKind::timeout or ErrorKind::internal, and the next call gets a new one.
    Task<json::value> call(json::value request);

    /// The same, for a request whose reply depends on nothing else. A repeat is not sent again.
    Task<json::value> call_or_recall(json::value request);

    /// Starts a worker, unless one is idle. Between requests it then loads what these kinds of
    /// work need: `solve`, `check`, `steps` or `plot`. Failure is left for call().
    Task<> prepare(std::vector<std::string> kinds);

    /// Prepares for a check, unless a worker has been started before.
    Task<> warm_up();

    /// How many calls could begin now with no wait for a process to start.
    [[nodiscard]] std::size_t idle() const { return idle_.size(); }

    [[nodiscard]] const Options& options() const { return options_; }

private:
    using Worker = std::unique_ptr<base::ChildProcess>;

    Task<> use(Worker& worker, const json::value& request, json::value& reply);
    Task<> start(Worker& worker);
    [[nodiscard]] Error unusable(std::string_view reason) const;

    asio::any_io_executor executor_;
    const Options& options_;
    std::filesystem::path python_; ///< Found when the first worker starts.
    base::Semaphore places_;
    std::vector<Worker> idle_;
    ReplyCache replies_;
    bool started_any_ = false;
};

} // namespace mathsolver::cas

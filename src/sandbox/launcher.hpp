#pragma once

#include "base/async/semaphore.hpp"
#include "base/json.hpp"

#include <memory>

namespace mathsolver::base {
class ChildProcess;
}

namespace mathsolver::sandbox {

class Channel;

/// The host-side process that starts local sandboxes (mathsolver_sandbox/local), and keeps the warm
/// template from which they may be forked. It starts on first use, and again if it has died.
/// Destroying this and its channels kills all that it started.
class Launcher {
public:
    /// Every sandbox gets the Python and the packages that `options` name.
    Launcher(asio::any_io_executor executor, Options options);

    /// Throws Error, with the remedy, if no sandbox could start. Success is remembered.
    Task<> require_usable();

    /// The template is then worth its cost from the first sandbox on.
    void expect_many() { expects_many_ = true; }

    /// A channel on which to begin a sandbox. Throws Error if Python cannot be started.
    Task<std::shared_ptr<Channel>> open(const Options& options);

    /// Carries out `list`, `delete` or `try`. Throws Error if that fails.
    Task<json::value> manage(std::string_view action, const Options& options);

    /// Once its channels have ended, waits a bounded time for the process to exit.
    Task<> end();

private:
    Task<std::shared_ptr<Channel>> connect(bool from_template);
    Task<> start();

    asio::any_io_executor executor_;
    Options options_;
    base::Semaphore connecting_{1};
    base::Semaphore trying_{1};
    std::shared_ptr<base::ChildProcess> process_;
    int opened_ = 0;
    bool expects_many_ = false;
    bool is_usable_ = false;
};

/// What Channel::begin() takes. `action` is `run`, or one of those of Launcher::manage().
json::object monitor_job(std::string_view action, const Options& options);

} // namespace mathsolver::sandbox

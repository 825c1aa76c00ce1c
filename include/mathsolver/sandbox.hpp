#pragma once

#include <mathsolver/options.hpp>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/awaitable.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mathsolver {

/// How a command went. One that fails is a result like any other.
struct Execution {
    Execution();

    std::string output;           ///< Standard output and standard error, merged. Any bytes.
    std::optional<int> exit_code; ///< Empty if unknown. 124 if time ran out.
    bool truncated = false;       ///< `output` is only a part.
    std::string limit;            ///< For people: the limit that stopped it, if one did.
};

/// How an upload or a download went.
struct Transfer {
    Transfer();

    std::string content; ///< Of a download.

    /// Empty on success. Else `file_not_found`, `permission_denied`, `is_directory`,
    /// `invalid_path` (any relative one), `too_large`, `disk_full`, or another such word.
    std::string error;
};

/// A place where untrusted code can run. Derive from it to add your own: with `execute` alone,
/// every tool works. See docs/sandboxes.md.
///
/// Calls are awaited on the Solver's executor, may overlap, and must end promptly when cancelled.
/// The sandbox must outlive them. Throwing Error with ErrorKind::sandbox says that it cannot be
/// used at all, and fails the solve; the model is told of any other exception, and goes on.
class Sandbox {
public:
    Sandbox() = default;
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    virtual ~Sandbox() = default;

    /// Runs a command of up to 120 KiB in a POSIX shell that has `python3` (3.10 or later), and
    /// returns at least 4 MiB of its output. Files must last from one call to the next; if
    /// background processes do too, the `python` tool keeps its variables.
    virtual boost::asio::awaitable<Execution> execute(std::string command, Seconds timeout) = 0;

    /// The application's channel, never the model's. Paths are absolute, and an upload makes the
    /// folders that it needs. Unless overridden, both go through `execute`, piece by piece.
    virtual boost::asio::awaitable<Transfer> upload(std::string path, std::string content);
    virtual boost::asio::awaitable<Transfer> download(std::string path);

    /// Awaited once when a conversation is over, however it ended. Cancellation does not reach it.
    virtual boost::asio::awaitable<void> close();
};

/// The sandbox that `options` describe (`local` unless they say otherwise), to drive by hand.
/// It starts when first used. Await `close()` when done.
/// Throws Error if the options name no sandbox of ours.
std::shared_ptr<Sandbox> open_sandbox(const boost::asio::any_io_executor& executor,
                                      const Options& options);

struct NamedSandbox {
    std::string name;
    bool in_use = false;
    Seconds expires_in{}; ///< If it stays idle.
};

boost::asio::awaitable<std::vector<NamedSandbox>> list_sandboxes(Options options);

/// Deletes it with its files. Throws Error if there is none of that name, or it is in use.
boost::asio::awaitable<void> delete_sandbox(Options options, std::string name);

} // namespace mathsolver

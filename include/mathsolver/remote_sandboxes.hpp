#pragma once

#include <mathsolver/sandbox.hpp>

namespace mathsolver {

/// A sandbox that this machine has made or used at a provider. See docs/sandboxes.md.
struct RemoteSandboxInfo {
    RemoteSandboxInfo();

    std::string name;     ///< The user's, or else one that starts with `mathsolver-`.
    std::string provider; ///< As Options::sandbox, with which delete_sandbox() deletes it.
    bool in_use = false;
    Seconds expires_in{}; ///< If it stays idle.
    std::string error;    ///< Why the provider could not be asked whether it still exists.
};

/// Those at the options' provider, or at all if Options::sandbox is empty. What a killed process
/// left is among them.
boost::asio::awaitable<std::vector<RemoteSandboxInfo>> list_remote_sandboxes(Options options);

} // namespace mathsolver

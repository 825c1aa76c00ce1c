#pragma once

#include "base/async.hpp"

#include <mathsolver/sandbox.hpp>

// Sandboxes at a provider. See docs/remote-sandboxes.md.
namespace mathsolver::sandbox {

std::shared_ptr<Sandbox> make_remote(const asio::any_io_executor& executor, const Options& options);

struct Listed : NamedSandbox {
    std::string provider;
    std::string error; ///< Why the provider could not be asked whether it still exists.
};

/// Those that this machine has noted: at the options' provider, or at any if they name none.
Task<std::vector<Listed>> list_remote(Options options);

/// The one that the options name. False if there is none.
Task<bool> delete_remote(Options options);

/// The providers at which this machine has noted a sandbox of the options' name.
Task<> providers_holding(const Options& options, std::vector<std::string>& providers);

} // namespace mathsolver::sandbox

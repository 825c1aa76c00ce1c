#pragma once

#include "base/async/task.hpp"

#include <mathsolver/sandbox.hpp>

// The bubblewrap backend. What it confines, and how, is in src/python/mathsolver_sandbox/local.
namespace mathsolver::sandbox {

class Launcher;

/// With a null `launcher` it has one of its own, which ends with it.
std::shared_ptr<Sandbox> make_local(const asio::any_io_executor& executor, const Options& options,
                                    std::shared_ptr<Launcher> launcher);

Task<std::vector<NamedSandbox>> list_local(Options options);

/// The one that the options name.
Task<> delete_local(Options options);

} // namespace mathsolver::sandbox

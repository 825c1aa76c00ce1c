#pragma once

#include <mathsolver/sandbox.hpp>

namespace mathsolver::sandbox {

/// Where a model's code runs.
enum class Place {
    hosted,
    none,
    ours, ///< In what open_sandbox() gives.
};

/// Throws Error if the options ask of that place what it cannot do.
Place choose_place(const Options& options, bool model_has_hosted);

/// Whether that place would be the local sandbox. Never throws.
bool means_local(const Options& options, bool model_has_hosted);

/// Throws Error on a system that has no local sandbox.
void require_rerun_possible();

class Launcher;

/// As open_sandbox(). A local sandbox is started by `launcher`, unless that is null.
std::shared_ptr<Sandbox> open_with(const std::shared_ptr<Launcher>& launcher,
                                   const boost::asio::any_io_executor& executor,
                                   const Options& options);

/// How many conversations can run concurrently without one waiting for a remote sandbox.
int most_conversations(const Options& options);

} // namespace mathsolver::sandbox

#pragma once

#include "cli/commands/commands.hpp"

// The program makes the user's Python environment. The library only ever finds one.
namespace mathsolver::cli {

enum class Setup {
    if_needed, ///< Unless the system's Python turns out to have what a formula needs.
    always,    ///< One that is there already is tested, and made again if it is broken.
};

/// Downloads with pip, and says so. Throws ErrorKind::python if that fails.
Task<> make_python_environment(Setup setup, Console::Channel& channel);

/// Runs the command, having first made the environment if the command needs one and finds none,
/// and fetched what its --format takes.
Task<Exit> with_python(Task<Exit> wanted, const Arguments& arguments, Console& console);

/// The module that it takes to read the command's file, if our environment lacks it. Blocks.
std::string_view module_to_fetch(const Arguments& arguments);

/// Adds it with pip, and says so. Throws ErrorKind::python if that fails.
Task<Exit> fetch_module(std::string_view module, const Options& options, Console::Channel& channel);

/// The same for what `options.format` takes, if that is missing.
Task<> fetch_conversion_tool(const Options& options, Console::Channel& channel);

/// Whether a model's code would run there.
bool uses_local_sandbox(const Options& options);

} // namespace mathsolver::cli

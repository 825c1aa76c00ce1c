#pragma once

#include "base/async/task.hpp"

#include <string>

// A host may give us a pipe, a socket, a file or a terminal, and share it with others. So these
// change none of a descriptor's flags, and block on a thread that cancellation abandons.
namespace mathsolver::mcp {

bool is_regular_file(int descriptor);

/// Empty at the end. Throws Error if it cannot be read.
Task<std::string> read_some(int descriptor);

/// False if the reader has left. Throws Error for any other failure.
Task<bool> write_all(int descriptor, std::string bytes);

} // namespace mathsolver::mcp

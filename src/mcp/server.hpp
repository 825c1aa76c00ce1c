#pragma once

#include "mcp/tool_runner.hpp"

namespace mathsolver::mcp {

/// Serves one client until its input has ended and has been answered, or it stops listening.
/// `set_up` runs meanwhile, since a host gives a server only seconds to greet it.
///
/// Cancellation ends every call first. It may leave a thread blocked on either descriptor, so the
/// process should then exit.
Task<> serve(ToolRunner& tools, Task<> set_up, int input, int output);

} // namespace mathsolver::mcp

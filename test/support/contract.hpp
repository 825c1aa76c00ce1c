#pragma once

#include "support/server.hpp"

namespace mathsolver::test {

/// Why Anthropic's API would answer this request for a message with a 400, or empty.
std::string contract_violation(const HttpRequest& request);

} // namespace mathsolver::test

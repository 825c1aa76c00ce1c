#pragma once

#include "mcp/session.hpp"

#include <mathsolver/options.hpp>

// What the host's model reads of our tools, and what it may send them.
namespace mathsolver::mcp {

/// `options.engine` must have been decided.
Catalogue make_catalogue(const Options& options);

/// The arguments as the tool's input schema describes them, with whole numbers that stand for text
/// as strings. Throws Error, in words that let a model mend its call.
json::value accepted_arguments(const Catalogue& catalogue, const StartCall& call);

} // namespace mathsolver::mcp

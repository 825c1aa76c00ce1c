#pragma once

#include "base/json.hpp"

// The JSON Schema that a script may hold a sub-agent's answer to. Does no I/O.
namespace mathsolver::engine {

/// Why it cannot be used, or nothing. A keyword that we would not enforce is a reason.
std::string objection_to_schema(const json::value& schema);

// The rest take a schema that has met no objection.

/// For `output_config.format`, which takes only some keywords, and only closed objects.
/// Null if the schema cannot be put that way.
json::value schema_for_server(const json::value& schema);

/// How the value fails to keep to it, or nothing.
std::string violation_of(const json::value& schema, const json::value& value);

} // namespace mathsolver::engine

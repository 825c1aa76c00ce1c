#pragma once

#include "base/json.hpp"

#include <string>

namespace mathsolver::tools {

/// Holds a call's input to the top level of a schema. Returns what is wrong with it, if anything.
/// Small models quote numbers and give null for what they leave out; that is mended in place.
std::string conform(json::object& input, const json::value& schema);

} // namespace mathsolver::tools

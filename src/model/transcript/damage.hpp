#pragma once

#include "base/json.hpp"

namespace mathsolver::model {

/// Why no server would take another question after these stored messages, as in "message 3 has
/// no role". Empty if they are sound. Blocks of unknown types pass.
std::string damage_in_messages(const json::array& messages);

} // namespace mathsolver::model

#pragma once

#include "base/json.hpp"

#include <mathsolver/error.hpp>

#include <variant>

namespace mathsolver::engine {

struct Finished {};
struct Paused {};
struct WantsTools {
    json::array calls;
};

/// What follows a complete reply. An Error is a reply that was cut short or refused.
using NextStep = std::variant<Finished, Paused, WantsTools, Error>;

NextStep next_step(const json::value& envelope, const json::array& content);

} // namespace mathsolver::engine

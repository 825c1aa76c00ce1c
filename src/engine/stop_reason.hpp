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

/// Whether a request or its reply seems not to have fitted. The server has no code for that, so
/// this goes by the wording, and must decide no more than what the user is told.
bool is_about_length(const Error& error);

/// Such an error, for a question that had earlier ones.
Error conversation_is_full(const Error& cause);

} // namespace mathsolver::engine

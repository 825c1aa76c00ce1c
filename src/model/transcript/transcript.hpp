#pragma once

#include "base/json.hpp"

#include <string>
#include <string_view>

namespace mathsolver::model {

/// A field that we add to a block: the text of a tool input that is truncated or not JSON.
constexpr std::string_view incomplete_input = "incomplete_input";

/// The type of a block that holds, in `native`, a part of a reply that we do not know.
constexpr std::string_view opaque_block_type = "opaque";

/// The type of a reply's last block if the server goes on with that reply when given its `token`.
constexpr std::string_view continuation_block_type = "continuation";

/// Everything that a request says apart from the options. Its messages are the block JSON of
/// docs/formats.md for every provider. They are append-only, because a server may sign each
/// thinking block together with all that came before it: see history.hpp.
struct Transcript {
    /// Adds the members that a saved conversation has for it.
    void save_into(json::object& saved) const;

    /// Reads those members. The messages must be sound: see damage.hpp.
    void restore(const json::value& saved);

    std::string system;
    json::array tools;
    json::array messages;
    std::string sandbox_id;    ///< Of the hosted sandbox that earlier replies used, if any.
    json::value output_schema; ///< A JSON Schema for structured output, or null.
};

json::value make_message(std::string_view role, json::value content);
json::value text_block(std::string_view text);

/// A message's content as blocks, even if it is a string.
json::array blocks_of(const json::value& message);

/// What a block keeps for its own provider alone. Empty if nothing.
json::object native_of(const json::value& block);

/// Empty unless the last message is a reply that is to be continued.
std::string_view continuation_token(const json::array& messages);

/// Whether it starts a turn: a user message that does not hold tool results.
bool is_question(const json::value& message);

} // namespace mathsolver::model

#pragma once

#include "solver/conversation_file.hpp"

// Our readers take a field that is missing or of the wrong type as empty. A conversation is written
// back over its file, so there that would destroy what could still be recovered. Does no I/O.
namespace mathsolver::solver {

struct Losses {
    std::string damage;       ///< The first fault, as in "solutions[2].text cannot be read".
    bool has_unknown = false; ///< Fields or labels of a later version, which we would not write.
};

/// What `read` lacks of `stored`, from which it was read.
Losses losses_in(const json::value& stored, const SavedConversation& read);

} // namespace mathsolver::solver

#pragma once

#include "base/json.hpp"

#include <mathsolver/solution.hpp>

// All of it blocks. The format is in docs/formats.md.
namespace mathsolver::solver {

struct SavedConversation {
    std::string id;
    std::vector<Solution> solutions;
    json::value thread; ///< The model engine's. Null if only the formula engine has answered.
};

class ConversationFile {
public:
    /// The one that was written last. Throws Error if `out` has none.
    static std::filesystem::path latest_in(const std::filesystem::path& out);

    /// Throws Error if it is not a conversation that we can read whole.
    SavedConversation read(const std::filesystem::path& file);

    /// Replaces the file. If there is none yet, another process has written it meanwhile, or it
    /// has fields that we would drop, a new one is made in `out`.
    void write(const SavedConversation& conversation, const std::filesystem::path& out);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    std::size_t digest_ = 0; ///< Of what was last read or written.
    bool may_replace_ = true;
};

} // namespace mathsolver::solver

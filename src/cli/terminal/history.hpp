#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mathsolver::cli {

/// What was entered at the prompt, in this run and earlier ones. Everything here blocks.
class SavedHistory {
public:
    /// Reads the file, if there is one. An empty path saves nothing.
    explicit SavedHistory(std::filesystem::path file);

    /// Keeps what other prompts have saved meanwhile. False if the file cannot be written.
    bool add(const std::string& entry);

    /// The oldest first.
    [[nodiscard]] const std::vector<std::string>& entries() const { return entries_; }

    /// The latest entry before `end` that holds `part`.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view part, std::size_t end) const;

private:
    std::filesystem::path file_;
    std::vector<std::string> entries_;
};

} // namespace mathsolver::cli

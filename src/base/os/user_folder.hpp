#pragma once

#include <cstdlib>
#include <filesystem>

namespace mathsolver::base {

/// Our folder under an XDG variable, or else under `usual` in the home folder. Empty if neither
/// is an absolute path.
inline std::filesystem::path user_folder(const char* variable, const char* usual) {
    if (const char* chosen = std::getenv(variable); chosen != nullptr && *chosen == '/') {
        return std::filesystem::path(chosen) / "mathsolver";
    }
    const char* home = std::getenv("HOME");
    if (home == nullptr || *home != '/') {
        return {};
    }
    return std::filesystem::path(home) / usual / "mathsolver";
}

} // namespace mathsolver::base

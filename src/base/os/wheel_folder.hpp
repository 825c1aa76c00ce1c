#pragma once

#include "base/os/platform.hpp"

#include <filesystem>

namespace mathsolver::base {

/// PREFIX/lib/mathsolver, if this program is PREFIX/bin/mathsolver and came in a wheel. It holds
/// what the wheel brings: see scripts/cmake/wheel.cmake. Otherwise empty.
inline const std::filesystem::path& wheel_folder() {
    static const std::filesystem::path folder = [] {
        const auto beside = own_executable().parent_path().parent_path() / "lib" / "mathsolver";
        std::error_code missing;
        return beside.is_absolute() && std::filesystem::exists(beside / "katex", missing)
                   ? beside
                   : std::filesystem::path();
    }();
    return folder;
}

} // namespace mathsolver::base

#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace mathsolver::cli {

/// Hands the file to the desktop, and waits a moment to see that fail. False if nothing can open
/// it. The viewer outlives us, and gets no variable for which `is_secret("NAME=value")` holds.
bool open_on_desktop(const std::filesystem::path& file,
                     const std::function<bool(std::string_view)>& is_secret);

} // namespace mathsolver::cli

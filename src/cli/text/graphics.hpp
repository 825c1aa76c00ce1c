#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

// Pictures and links, as terminals' escape sequences.
namespace mathsolver::cli {

enum class Graphics { none, kitty, iterm };

/// Judges by the environment, of which `variable` gives a value or an empty one.
Graphics graphics_of(const std::function<std::string_view(const char*)>& variable);

/// Shows the file's picture in at most `columns`. Empty if it is no picture that can be shown.
std::string inline_picture(Graphics graphics, std::string_view file, std::size_t columns);

/// With the host's name, so that a terminal on another machine does not open a file of its own.
std::string file_url(std::string_view host, const std::filesystem::path& absolute);

} // namespace mathsolver::cli

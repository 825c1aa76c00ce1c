#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace mathsolver::base {

/// A prompt or a Python file, compiled into the library.
struct EmbeddedFile {
    std::string_view path; ///< Relative to `src/`.
    std::string_view content;
};

/// Defined in the file that scripts/cmake/embed.cmake generates.
std::span<const EmbeddedFile> embedded_files();

inline std::string_view embedded_file(std::string_view path) {
    for (const auto& file : embedded_files()) {
        if (file.path == path) {
            return file.content;
        }
    }
    throw std::logic_error("not embedded: " + std::string(path));
}

} // namespace mathsolver::base

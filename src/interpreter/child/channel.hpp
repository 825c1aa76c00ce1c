#pragma once

#include <unistd.h>

#include <array>
#include <string>

// The child's end of the protocol that ../process.hpp describes.
namespace mathsolver::interpreter {

inline void send_bytes(std::string_view bytes) {
    while (!bytes.empty()) {
        const auto count = ::write(STDOUT_FILENO, bytes.data(), bytes.size());
        if (count <= 0) {
            ::_exit(1);
        }
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

/// Without its newline. The parent sends no more until this one is answered.
inline std::string receive_line() {
    std::string line;
    std::array<char, 65536> piece{};
    while (!line.ends_with('\n')) {
        const auto count = ::read(STDIN_FILENO, piece.data(), piece.size());
        if (count <= 0) {
            ::_exit(0);
        }
        line.append(piece.data(), static_cast<std::size_t>(count));
    }
    line.pop_back();
    return line;
}

} // namespace mathsolver::interpreter

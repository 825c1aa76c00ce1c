#pragma once

#include <string>
#include <string_view>

namespace mathsolver::cli {

/// The code that has been shown as the model wrote it, so that it is not shown again when it runs.
class WrittenCode {
public:
    void begin_piece() { ++pieces_; }
    void add(std::string_view text);

    /// Whether every line of it was written, as it is or quoted inside a shell command.
    [[nodiscard]] bool holds(std::string_view code) const;

    [[nodiscard]] int pieces() const { return pieces_; }

private:
    std::string squeezed_;
    int pieces_ = 0;
};

} // namespace mathsolver::cli

#pragma once

#include <mathsolver/options.hpp>

#include <cstddef>

namespace mathsolver::model {

/// Coalesces the reads of a stream: one read of ten events costs little more than a read of one.
/// An event waits for at most a twentieth of the stream's age. That is capped at 5 ms if somebody
/// watches. If nobody does, it lies between 2 ms and 0.1 s.
class ReadPacer {
public:
    explicit ReadPacer(bool is_watched) : is_watched_(is_watched) {}

    /// How long to wait before the next read, in a stream that began `age` ago.
    [[nodiscard]] Seconds pause_at(Seconds age) const;

    void note_read(std::size_t size, Seconds waited);

private:
    bool is_watched_;
    std::size_t total_size_ = 0;
    std::size_t last_size_ = 0;
    Seconds last_wait_{};
};

} // namespace mathsolver::model

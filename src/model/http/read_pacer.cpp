#include "model/http/read_pacer.hpp"

#include <algorithm>

namespace mathsolver::model {

Seconds ReadPacer::pause_at(Seconds age) const {
    constexpr Seconds shortest(0.0005);
    constexpr std::size_t largest_small_read = 4096;
    constexpr double most_gathered = 32'768; // Bytes. More could fill the socket's buffer.

    if (total_size_ == 0 || last_size_ > largest_small_read) {
        return Seconds(0);
    }
    const Seconds allowed = is_watched_ ? std::min(age / 20, Seconds(0.005))
                                        : std::clamp(age / 20, Seconds(0.002), Seconds(0.1));
    // The first reads show no rate yet.
    const Seconds until_full =
        std::max(age, allowed) * (most_gathered / static_cast<double>(total_size_));
    const Seconds pause = std::min(allowed, until_full);
    // If events are rare, a pause would gather none.
    return pause < shortest || last_wait_ > pause / 2 ? Seconds(0) : pause;
}

void ReadPacer::note_read(std::size_t size, Seconds waited) {
    total_size_ += size;
    last_size_ = size;
    last_wait_ = waited;
}

} // namespace mathsolver::model

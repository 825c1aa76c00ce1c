#pragma once

#include "base/semaphore.hpp"

#include <boost/asio/any_io_executor.hpp>

namespace mathsolver::sandbox {

/// What the sandboxes that are made with like options on one executor share, as in a batch.
struct Fleet {
    explicit Fleet(std::size_t most_alive) : places(most_alive) {}

    base::Semaphore places;

    /// Held by the first to try the image, so that the rest need not pay to learn the same.
    base::Semaphore trying_image{1};
    bool image_is_good = false;
    std::optional<Error> image_fault;
    Clock::time_point fault_holds_until; ///< The user may mend the image under the same name.
};

std::shared_ptr<Fleet> fleet_for(const asio::any_io_executor& executor, const Options& options);

} // namespace mathsolver::sandbox

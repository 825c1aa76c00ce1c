#pragma once

#include "base/async.hpp"

#include <mathsolver/events.hpp>

#include <string_view>

namespace mathsolver::base {

/// Tells one solve's observer what is happening.
class Progress {
public:
    explicit Progress(Observer observer) : observer_(std::move(observer)) {}

    void emit(const Event& event) const {
        if (observer_) {
            observer_(event);
        }
    }

    /// Names what the next heartbeats are waiting for. The text must outlive the solve.
    void waiting_for(std::string_view activity) { activity_ = activity; }

    [[nodiscard]] Seconds elapsed() const { return Clock::now() - started_; }

    /// Emits heartbeats until cancelled.
    [[nodiscard]] Task<> beat(Seconds interval) const {
        for (double count = 1;; ++count) {
            // Counting from the start keeps lateness from adding up.
            count = std::max(count, elapsed() / interval);
            co_await sleep_for(count * interval - elapsed());
            emit(Heartbeat{elapsed(), std::string(activity_)});
        }
    }

private:
    Observer observer_;
    std::string_view activity_ = "starting";
    Clock::time_point started_ = Clock::now();
};

} // namespace mathsolver::base

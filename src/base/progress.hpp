#pragma once

#include "base/async.hpp"

#include <mathsolver/events.hpp>

#include <cmath>
#include <string_view>

namespace mathsolver::base {

/// Tells one solve's observer what is happening.
class Progress {
public:
    explicit Progress(Observer observer) : observer_(std::move(observer)) {}

    void emit(const Event& event) const {
        try {
            if (observer_) {
                observer_(event);
            }
        } catch (const Error& error) {
            throw EmbeddersError(error);
        }
    }

    /// Names what the next heartbeats are waiting for. The text must outlive the solve.
    void waiting_for(std::string_view activity) { activity_ = activity; }

    [[nodiscard]] Seconds elapsed() const { return Clock::now() - started_; }

    /// To the millisecond, as a record holds it, so that a report made from that is the same.
    [[nodiscard]] double elapsed_as_recorded() const {
        return std::round(elapsed().count() * 1e3) / 1e3;
    }

    /// Until its result is destroyed, time does not count as work: it is spent in a queue, or
    /// asking a person.
    [[nodiscard]] auto stop_the_clock() {
        const auto restart = [](Progress* self) {
            self->time_stopped_ = self->elapsed() - self->time_worked();
            self->stopped_at_.reset();
        };
        stopped_at_ = time_worked();
        return std::unique_ptr<Progress, decltype(restart)>(this, restart);
    }

    /// Throws `too_late` once there has been `limit` of work.
    [[nodiscard]] Task<> enforce_deadline(Seconds limit, Error too_late) const {
        while (time_worked() < limit) {
            co_await sleep_for(std::max(limit - time_worked(), Seconds(0.01)));
        }
        throw Error(std::move(too_late));
    }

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
    [[nodiscard]] Seconds time_worked() const {
        return stopped_at_.value_or(elapsed() - time_stopped_);
    }

    Observer observer_;
    std::string_view activity_ = "starting";
    Clock::time_point started_ = Clock::now();
    Seconds time_stopped_{};
    std::optional<Seconds> stopped_at_; ///< The time worked, while the clock is stopped.
};

} // namespace mathsolver::base

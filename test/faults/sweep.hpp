#pragma once

#include "faults/census.hpp"
#include "support/stand_in.hpp"

#include <climits>

// A sweep plays one scenario again and again, with a fault at another point each time, and then
// looks for harm. MATHSOLVER_TEST_SWEEP=all tries every point, and a number seeds another sample.
namespace mathsolver::test {

struct Stage;

/// What a user would see of one play.
struct Performance {
    std::vector<Solution> solutions;
    std::optional<Error> error;
    Complaints troubles; ///< Every message about something that went wrong.
};

/// Empty unless a message gives neither a cause nor a remedy.
std::string objection_to_vagueness(const Performance& performance);

/// Something that goes wrong at one of its chances.
class Fault {
public:
    explicit Fault(std::string description) : name(std::move(description)) {}
    Fault(const Fault&) = delete;
    Fault& operator=(const Fault&) = delete;
    virtual ~Fault() = default;

    /// From 1. At 0 it only counts its chances.
    void aim_at(int point);
    [[nodiscard]] int chances() const { return chances_; }
    [[nodiscard]] bool has_struck() const { return point_ > 0 && chances_ >= point_; }

    virtual void begin(Stage& /*stage*/) {}
    virtual void end(Stage& /*stage*/) {}
    virtual void after_handler(Stage& /*stage*/) {}
    /// In the observer, and in every other function that an embedder supplies.
    virtual void in_callback(Stage& /*stage*/, std::string_view /*callback*/) {}
    /// On a server's thread.
    virtual void send(const HttpRequest& request, Peer& peer, std::string_view bytes);

    /// What is wrong with the way that the play took it, beyond what no fault excuses.
    [[nodiscard]] virtual std::string objection_to(const Performance& performance) const = 0;

    /// Whether a server may have done something that the client cannot hear of.
    [[nodiscard]] virtual bool loses_replies() const { return false; }

    /// Whether the note of a remote sandbox may rightly outlast the sandbox.
    [[nodiscard]] virtual bool strands_notes() const { return loses_replies(); }

    const std::string name;

protected:
    /// Counts a chance, and says whether it is the one.
    bool is_due() { return ++chances_ == point_; }
    [[nodiscard]] int point() const { return point_; }

private:
    std::atomic<int> chances_ = 0;
    std::atomic<int> point_ = 0;
};

struct Scenario {
    std::string name;
    int samples; ///< How many points the usual run can afford.
    std::function<void(Stage&)> arrange;
    std::function<Task<>(Stage&)> play;
    std::string provider; ///< Of a remote sandbox, if it needs one.
    Seconds patience{60}; ///< For what should take no time. It only tells a hang.
};

/// A scene for one point of a sweep: a play with the fault, then one without, by the same Solver.
struct Stage : Scene {
    void cancel() { signal.emit(asio::cancellation_type::terminal); }

    /// Gives the fault its chance.
    void in_callback(std::string_view callback);
    Observer watcher();

    /// Awaits a call of the library, and complains if that throws anything but an Error.
    Task<> call(Task<> task);
    Task<> call(Task<Solution> task);

    const StandIn* provider = nullptr;
    std::optional<Solver> solver;
    std::optional<Conversation> conversation;
    asio::cancellation_signal signal;
    std::atomic<Fault*> fault = nullptr;
    Performance performance;
    Complaints complaints;
};

/// What went wrong, a line for each point. `samples` replaces the scenario's, if it is fewer.
std::string sweep(const Scenario& scenario, Fault& fault, int samples = INT_MAX);

} // namespace mathsolver::test

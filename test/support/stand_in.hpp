#pragma once

#include "support/sandboxes.hpp"

namespace mathsolver::test {

constexpr const char* provider_key = "dummy-provider-key";

/// A sandbox provider on loopback, whose commands run in the local sandbox: see providers/.
class StandIn {
public:
    explicit StandIn(std::string provider);
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
    ~StandIn();

    /// Chooses it, and gives its address and a dummy key.
    void use_in(Options& options) const;

    /// The same, but without choosing it.
    [[nodiscard]] Launch reachable_from(Launch launch) const;

    /// Gives an order from providers/server.py, and returns the state. Any thread may call it.
    json::value control(const json::object& order = {}) const; // NOLINT(modernize-use-nodiscard)
    void fault(std::string_view operation, const json::value& action, int times = 1) const;

    /// Those that would be paid for.
    [[nodiscard]] json::array boxes() const;
    [[nodiscard]] std::int64_t made() const;
    [[nodiscard]] std::int64_t requests(std::string_view operation) const;

    const std::string name;

private:
    TempFolder folder_;
    Program program_;
    std::string url_;
};

/// Holds it to the conformance suite and a whole solve, and sees that nothing is left.
void check_provider(const StandIn& provider);

/// Runs the test with a new stand-in for each provider that we speak to over HTTP.
void on_every_provider(const std::function<void(const StandIn&)>& test);

} // namespace mathsolver::test

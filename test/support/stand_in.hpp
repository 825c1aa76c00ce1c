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

/// Drives a sandbox there by hand, and sees that its trace holds no secret.
struct Driver {
    explicit Driver(const StandIn& provider) {
        provider.use_in(options);
        options.trace = [this](const std::string& line) { trace += line + "\n"; };
    }
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    ~Driver() {
        close();
        CHECK(trace != Has(provider_key));
        CHECK(trace != Has("token-of-"));
    }

    Task<Execution> start(const std::string& command) {
        if (!sandbox) {
            sandbox = open_sandbox(loop.io.get_executor(), options);
        }
        return sandbox->execute(command, Seconds(60));
    }
    std::string run(const std::string& command) { return loop.get(start(command)).output; }
    std::string error(const std::string& command = "true") {
        return error_from([&] { run(command); }).what();
    }
    void close() {
        if (const auto open = std::exchange(sandbox, nullptr)) {
            loop.run(open->close());
        }
    }

    SandboxStore store;
    Loop loop;
    Options options;
    std::string trace;
    std::shared_ptr<Sandbox> sandbox;
};

/// Holds it to the conformance suite and a whole solve, and sees that nothing is left.
void check_provider(const StandIn& provider);

/// Runs the test with a new stand-in for each provider that we speak to over HTTP.
void on_every_provider(const std::function<void(const StandIn&)>& test);

} // namespace mathsolver::test

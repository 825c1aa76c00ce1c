#pragma once

#include "support/program.hpp"

namespace mathsolver::test {

/// The first user message of a request's body.
std::string question_in(const json::value& body);
std::string question_in(const HttpRequest& request);

Reply boxed(const std::string& answer);

/// A scene whose model answers `echo X` with `\boxed{X}`.
struct BatchScene : Scene {
    explicit BatchScene(Certificate certificate = Certificate::valid);

    /// Writes the problem file: `echo 1` to `echo <count>`, each expecting its number.
    void number_problems(int count);
    void write_problems(const std::string& name, std::string_view content);

    /// With a new Solver, as a new process would.
    BatchSummary run();

    /// The built program on the same file and folder.
    [[nodiscard]] Launch command(std::vector<std::string> more = {}) const;

    /// The questions sent since the last call, sorted.
    std::vector<std::string> newly_asked();

    static void echo(const HttpRequest& request, Peer& peer);

    BatchOptions batch;
    BatchObserver batch_observer;
    std::vector<BatchResult> results;
    std::string notices;

private:
    std::size_t requests_seen_ = 0;
};

} // namespace mathsolver::test

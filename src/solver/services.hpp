#pragma once

#include "base/async/semaphore.hpp"
#include "cas/worker_pool.hpp"
#include "engine/attachment.hpp"
#include "engine/instructions.hpp"
#include "model/model.hpp"
#include "report/style.hpp"
#include "sandbox/launcher.hpp"
#include "solver/second_model.hpp"

#include <mathsolver/solver.hpp>

namespace mathsolver {

/// What all the calls of one Solver share.
struct Solver::Services {
    static const std::shared_ptr<Services>& of(const Solver& solver) { return solver.services_; }

    Services(asio::any_io_executor runner, Options chosen);

    const asio::any_io_executor executor;
    const Options options;                ///< Validated, and with the engine decided.
    report::Style style;                  ///< Of the report that is stored with each record.
    std::optional<report::Style> handout; ///< Of what is written beside it, if anything.
    engine::Instructions instructions;
    std::vector<engine::Attachment> attachments;
    config::Redactor redactor;
    std::unique_ptr<model::Model> model;         ///< Null for the formula engine.
    std::unique_ptr<solver::SecondModel> second; ///< Null unless second opinions are wanted.
    cas::WorkerPool workers;
    std::shared_ptr<sandbox::Launcher> launcher;
    base::Semaphore downloads; ///< Three descriptors each, and at most a quarter of all.
    Clock::time_point output_trusted_until; ///< It was writable a moment ago.
};

} // namespace mathsolver

#include "base/async/task_group.hpp"
#include "mcp/tool_runner.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

Task<> until_it_has_beaten(const std::vector<std::string>& beats) {
    while (beats.size() < 2) {
        co_await base::sleep_for(Seconds(0.01));
    }
}

} // namespace

TEST_CASE_FIXTURE(Scene, "a call waits for the set-up, and a failed solve gives what had arrived") {
    options.store = false;
    options.retries = 0;
    options.heartbeat = Seconds(0.01);
    api.then(streams_then_cuts(Reply().text("So far, $\\boxed{1}$.").opening()));
    mcp::ToolRunner tools(loop.io.get_executor(), options, 1);
    mcp::StartCall call;
    call.tool = "solve";
    call.arguments["question"] = "Why?";

    std::vector<std::string> beats;
    const auto note = [&](const Heartbeat& beat) { beats.push_back(beat.waiting_for); };
    mcp::CallResult result;
    std::vector<Task<>> tasks;
    tasks.push_back(tools.prepare(until_it_has_beaten(beats)));
    tasks.push_back(base::store_in(result, tools.run(call, note)));
    loop.run(base::run_all(std::move(tasks)));

    CHECK(beats.at(1) == "installing SymPy");
    CHECK(result.is_error);
    CHECK(result.structured.at("status") == "failed");
    CHECK(result.structured.at("verdict") == "unchecked");
    CHECK(base::string_field(result.content.at(0), "text").starts_with("Not solved"));
    CHECK(base::string_field(result.content.at(0), "text") == Has("So far"));
}

} // namespace mathsolver::test

#include "support/harness.hpp"

#include <set>

namespace mathsolver::test {

TEST_CASE("every kind of event is one line of JSON") {
    ToolCall call;
    call.id = "c1";
    call.name = "lookup";
    call.input["n"] = 1;
    const std::string called = R"("call":{"id":"c1","name":"lookup","input":{"n":1}})";
    const std::vector<std::pair<Event, std::string>> samples{
        {TextDelta{"a\n\"b\""}, R"({"type":"text_delta","text":"a\n\"b\""})"},
        {ThinkingDelta{"hm"}, R"({"type":"thinking_delta","text":"hm"})"},
        {CodeDelta{"python", "1"}, R"({"type":"code_delta","language":"python","text":"1"})"},
        {RunStarted{"bash", "ls"}, R"({"type":"run_started","language":"bash","code":"ls"})"},
        {RunFinished{{"bash", "ls", "a", 0}},
         R"({"type":"run_finished","run":{"language":"bash","code":"ls","output":"a",)"
         R"("exit_code":0}})"},
        {ToolStarted{call}, R"({"type":"tool_started",)" + called + "}"},
        {ToolFinished{call, ToolResult("\xFF", true)},
         R"({"type":"tool_finished",)" + called + R"(,"result":{"text":"�","is_error":true}})"},
        {FileFinished{{"a.txt", "", std::nullopt, "hi"}},
         R"({"type":"file_finished","file":{"name":"a.txt","path":null,"error":null,)"
         R"("base64":"aGk="}})"},
        {RequestStarted{}, R"({"type":"request_started"})"},
        {Retrying{"busy", 2, Seconds(1.5)},
         R"({"type":"retrying","reason":"busy","retry":2,"delay":1.5})"},
        {Heartbeat{Seconds(2.0004), "running code"},
         R"({"type":"heartbeat","elapsed":2.0,"waiting_for":"running code"})"},
        {Checked{}, R"({"type":"checked","check":)" + to_json(Check()) + "}"},
        {Notice{"Mind."}, R"({"type":"notice","text":"Mind."})"}};

    std::set<std::size_t> kinds;
    for (const auto& sample : samples) {
        CHECK(to_json(sample.first) == sample.second);
        kinds.insert(sample.first.index());
    }
    CHECK(kinds.size() == std::variant_size_v<Event>);
}

TEST_CASE("a check and a grade are JSON too") {
    Solution solution;
    solution.check = {Verdict::refuted, "At x = 1.", Basis::proof};
    CHECK(to_json(solution.check) == Has(R"({"verdict":"refuted","detail":"At x = 1.")"));
    CHECK(to_json(solution) == Has(to_json(solution.check)));
    CHECK(to_json(Grade{true, "2", std::nullopt}) ==
          R"({"given":"2","correct":true,"error":null,"unreadable":false,"note":null})");
}

} // namespace mathsolver::test

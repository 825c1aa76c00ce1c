#include "engine/code_reader.hpp"
#include "support/sandboxes.hpp"

namespace mathsolver::test {

TEST_CASE("code is read from a tool's input however that is cut") {
    const std::string input =
        R"({"note": "\"code\": \"no\"", "inner": {"code": "no", "a": ["code"]},)"
        R"( "co\u0064e" : "a\n\"b\\\u00e9\ud83d\ude00 é", "codes": "no"})";
    for (std::size_t cut = 0; cut <= input.size(); ++cut) {
        auto reader = engine::CodeReader::for_tool("python").value();
        std::string code = reader.feed(input.substr(0, cut));
        code += reader.feed(input.substr(cut));
        CHECK(code == "a\n\"b\\é😀 é");
    }
    CHECK_FALSE(engine::CodeReader::for_tool("read_file"));
}

TEST_CASE_FIXTURE(Scene, "code is told as it is written, before it runs") {
    const std::string script = "import sympy\nprint(sympy.factor('x**2 - 1'))\n";
    api.then(Reply().create_file("/tmp/a.py", script).bash("python /tmp/a.py", "ok").text("Done."));
    solve();
    std::map<std::string, std::string> written;
    for (const Event& event : events) {
        if (const auto* delta = std::get_if<CodeDelta>(&event)) {
            written[delta->language] += delta->text;
        } else if (std::holds_alternative<RunStarted>(event)) {
            break;
        }
    }
    CHECK(seen<CodeDelta>().size() > 2);
    CHECK(written["python"] == script);
    CHECK(written["bash"] == "python /tmp/a.py");
}

} // namespace mathsolver::test

#include "mcp/catalogue.hpp"
#include "support/harness.hpp"

#include <boost/json/parse.hpp>
#include <fmt/format.h>

namespace mathsolver::test {
namespace {

struct McpClient {
    /// What was sent in reply, or null. Calls that start or are cancelled are noted.
    json::value say(const std::string& text) {
        mcp::Frame frame;
        frame.text = text;
        json::value reply;
        for (const mcp::Action& action : session.receive(frame)) {
            if (const auto* line = std::get_if<mcp::Send>(&action)) {
                reply = json::parse(line->line);
            } else if (const auto* call = std::get_if<mcp::StartCall>(&action)) {
                started.push_back(call->number);
            } else {
                cancelled.push_back(std::get<mcp::CancelCall>(action).number);
            }
        }
        return reply;
    }

    static std::string request(std::string_view id, std::string_view method,
                               std::string_view params = "{}") {
        return fmt::format(R"({{"jsonrpc":"2.0","id":{},"method":"{}","params":{}}})", id, method,
                           params);
    }
    static std::string call_of(std::string_view id) {
        return request(id, "tools/call", R"({"name":"grade","_meta":{"progressToken":"t"}})");
    }
    static std::string cancellation_of(std::string_view id) {
        return fmt::format(
            R"({{"jsonrpc":"2.0","method":"notifications/cancelled","params":{{"requestId":{}}}}})",
            id);
    }

    json::value agree_on(std::string_view version) {
        const auto params = fmt::format(R"({{"protocolVersion":"{}"}})", version);
        return say(request("0", "initialize", params)).at("result").at("protocolVersion");
    }

    std::int64_t code_for(const std::string& text) {
        return say(text).at("error").at("code").as_int64();
    }

    json::value finish(std::size_t call) {
        mcp::CallResult result;
        result.structured.emplace_object()["correct"] = true;
        const auto line = session.finish(started.at(call), result);
        return line ? json::parse(line->line) : json::value();
    }

    mcp::Session session{mcp::make_catalogue(Options())};
    std::vector<mcp::CallNumber> started;
    std::vector<mcp::CallNumber> cancelled;
};

} // namespace

TEST_CASE_FIXTURE(McpClient, "each handshake version gets only the fields that it has") {
    for (const std::string_view version :
         {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}) {
        INFO(version);
        CHECK(std::string_view(agree_on(version).as_string()) == version);
        const json::value list = say(request("1", "tools/list")).at("result");
        const json::object& tool = list.at("tools").at(0).as_object();
        CHECK(list.as_object().size() == 1);
        CHECK(tool.contains("annotations") == (version >= "2025-03-26"));
        CHECK(tool.contains("outputSchema") == (version >= "2025-06-18"));
        say(call_of("2"));
        CHECK(finish(started.size() - 1).at("result").as_object().contains("structuredContent") ==
              (version >= "2025-06-18"));
    }
    CHECK(agree_on("2031-01-01") == "2025-11-25");
    CHECK(agree_on("2026-07-28") == "2025-11-25");
}

TEST_CASE_FIXTURE(McpClient, "a request that names its version needs no handshake") {
    const auto with = [](std::string_view version, std::string_view more) {
        return fmt::format(R"({{"_meta":{{"io.modelcontextprotocol/protocolVersion":"{}"{}}}}})",
                           version, more);
    };
    const std::string_view capabilities = R"(,"io.modelcontextprotocol/clientCapabilities":{})";
    const json::value list = say(request("1", "tools/list", with("2026-07-28", capabilities)));
    CHECK(list.at("result").at("resultType") == "complete");
    CHECK(list.at("result").at("cacheScope") == "private");
    CHECK(code_for(request("2", "tools/list", with("2026-07-28", ""))) == -32602);

    const json::value error =
        say(request("3", "server/discover", with("2031-01-01", capabilities))).at("error");
    CHECK(error.at("code") == -32022);
    CHECK(error.at("data").at("requested") == "2031-01-01");
    CHECK(error.at("data").at("supported").at(0) == "2026-07-28");
}

TEST_CASE_FIXTURE(McpClient, "what is wrong with a request decides its error") {
    CHECK(code_for("{") == -32700);
    for (const std::string& text :
         {std::string("7"), std::string("{}"), std::string(R"({"id":1,"method":"ping"})"),
          request("null", "ping"), request("1.5", "ping"), request("[]", "ping"),
          "[" + request("1", "ping") + "]"}) {
        INFO(text);
        CHECK(code_for(text) == -32600);
    }
    CHECK(code_for(request("1", "resources/list")) == -32601);
    CHECK(code_for(request("1", "ping", "[]")) == -32602);
    CHECK(code_for(request("1", "initialize")) == -32602);
    CHECK(code_for(request("1", "tools/call", R"({"name":"guess"})")) == -32602);
    CHECK(code_for(request("1", "tools/call", R"({"name":"solve","arguments":"1"})")) == -32602);
    CHECK(started.empty());
}

TEST_CASE_FIXTURE(McpClient, "notifications and responses get no reply, and start nothing") {
    CHECK(say(R"({"jsonrpc":"2.0","method":"notifications/initialized"})").is_null());
    CHECK(say(request("null", "notifications/initialized")).is_null());
    CHECK(say(R"({"jsonrpc":"2.0","method":"tools/call","params":{"name":"solve"}})").is_null());
    CHECK(say(R"({"jsonrpc":"2.0","id":null,"error":{}})").is_null());
    CHECK(say(cancellation_of("9")).is_null());
    CHECK(started.empty());
    CHECK(cancelled.empty());
}

TEST_CASE_FIXTURE(McpClient, "a cancelled call falls silent, and frees its id") {
    say(call_of("1"));
    say(call_of(R"("1")"));
    CHECK(code_for(call_of("1")) == -32600);
    CHECK(session.progress(started[0], "a").value().line == Has(R"("progress":1,"message":"a")"));
    CHECK(session.progress(started[0], "b").value().line == Has(R"("progress":2,)"));

    say(cancellation_of("1"));
    say(cancellation_of("1"));
    CHECK(cancelled == std::vector{started[0]});
    CHECK(!session.progress(started[0], "c"));
    say(request("1", "tools/call", R"({"name":"grade"})"));
    CHECK(!session.progress(started.at(2), "not asked for"));
    CHECK(finish(0).is_null());
    CHECK(finish(2).at("id") == 1);
    CHECK(finish(1).at("id") == "1");
}

TEST_CASE_FIXTURE(McpClient, "a batch is answered once, when its last call has ended") {
    agree_on("2025-03-26");
    CHECK(say(fmt::format("[{},{},{},5]", call_of("1"), request("2", "ping"), call_of("3")))
              .is_null());
    say(cancellation_of("3"));
    CHECK(finish(0).is_null());
    CHECK(finish(1).as_array().size() == 3);
    CHECK(say("[" + cancellation_of("3") + "]").is_null());
    CHECK(code_for("[]") == -32600);
}

TEST_CASE_FIXTURE(McpClient, "calls are bounded in number and in size, and pings still answered") {
    std::string padding;
    std::size_t most = mcp::Session::max_calls;
    SUBCASE("number") {}
    SUBCASE("size") {
        padding.assign(mcp::Session::max_call_bytes / 32, 'a');
        most = 32;
    }
    const auto params = fmt::format(R"({{"name":"grade","padding":"{}"}})", padding);
    for (std::size_t id = 1; id <= most; ++id) {
        say(request(std::to_string(id), "tools/call", params));
    }
    CHECK(started.size() == most);
    CHECK(code_for(call_of("0")) == 429);
    CHECK(say(request("0", "ping")).at("result").as_object().empty());
    finish(0);
    CHECK(say(call_of("0")).is_null());
}

} // namespace mathsolver::test

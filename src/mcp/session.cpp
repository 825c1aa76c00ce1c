#include "mcp/session.hpp"

#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace mathsolver::mcp {
namespace {

using base::field;
using base::string_field;

// The versions, newest first, each named for what sets it apart here. Dates compare as text.
constexpr std::string_view stateless_version = "2026-07-28";
constexpr std::string_view last_handshake_version = "2025-11-25";
constexpr std::string_view structured_version = "2025-06-18";
constexpr std::string_view batch_version = "2025-03-26";
constexpr std::array versions{stateless_version, last_handshake_version, structured_version,
                              batch_version, std::string_view("2024-11-05")};

constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view server_key = "io.modelcontextprotocol/serverInfo";

enum class Code {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    unsupported_version = -32022,
    busy = 429, // Outside the range that JSON-RPC and MCP reserve.
};

/// Becomes the error response to a request.
struct Refusal : std::runtime_error {
    Refusal(Code why, const std::string& message) : runtime_error(message), code(why) {}

    Code code;
    json::value data;
};

json::object error_response(const json::value& id, const Refusal& refusal) {
    json::object error{{"code", static_cast<int>(refusal.code)}, {"message", refusal.what()}};
    if (!refusal.data.is_null()) {
        error["data"] = refusal.data;
    }
    return {{"jsonrpc", "2.0"}, {"id", id}, {"error", std::move(error)}};
}

Send line_of(const json::value& message) {
    std::string line = base::write_json(message);
    // A file's name, say, may be any bytes.
    return {(base::is_utf8(line) ? std::move(line) : base::printable(line)) + "\n"};
}

json::object unreadable(const Frame& frame) {
    if (frame.too_long) {
        return error_response(
            frame.id,
            {Code::invalid_request, fmt::format("The message is longer than {} MiB. Send less.",
                                                max_message_size >> 20U)});
    }
    IdFinder finder;
    finder.feed(frame.text);
    const std::string problem =
        base::is_utf8(frame.text)
            ? fmt::format("The line is not JSON, has half a surrogate pair, or is nested more than "
                          "{} levels deep. Send one JSON-RPC message a line.",
                          base::max_json_depth)
            : "The line is not UTF-8. Send it as UTF-8.";
    return error_response(finder.id(), {Code::parse_error, problem});
}

json::object server_info() {
    return {{"name", "mathsolver"}, {"version", MATHSOLVER_VERSION}};
}

json::object server_capabilities() {
    json::object capabilities;
    capabilities["tools"].emplace_object();
    return capabilities;
}

json::array supported_versions() {
    json::array list;
    for (const auto version : versions) {
        list.emplace_back(version);
    }
    return list;
}

/// What we offer depends on how we were started, so it must not be kept for another start.
json::object uncached(json::object result, std::string_view version) {
    if (version >= stateless_version) {
        result["ttlMs"] = 0;
        result["cacheScope"] = "private";
    }
    return result;
}

} // namespace

Session::Session(Catalogue catalogue)
    : catalogue_(std::move(catalogue)), agreed_version_(last_handshake_version) {}

std::vector<Action> Session::receive(const Frame& frame) {
    std::vector<Action> actions;
    Request request;
    request.answer = std::make_shared<Answer>();
    request.size = frame.text.size();
    Answer& answer = *request.answer;

    const auto message = frame.too_long ? std::nullopt : base::parse_json(frame.text);
    const auto* batch = message ? message->if_array() : nullptr;
    if (!message) {
        answer.responses.emplace_back(unreadable(frame));
    } else if (batch == nullptr) {
        take(*message, request, actions);
    } else if (agreed_version_ != batch_version || batch->empty() || batch->size() > max_batch) {
        const auto rule = fmt::format("Only protocol version {} has batches, of 1 to {} messages. "
                                      "Send each message on its own line.",
                                      batch_version, max_batch);
        answer.responses.emplace_back(error_response(nullptr, {Code::invalid_request, rule}));
    } else {
        answer.is_batch = true;
        request.size /= batch->size();
        for (const auto& member : *batch) {
            take(member, request, actions);
        }
    }
    if (auto line = release(answer)) {
        actions.emplace_back(std::move(*line));
    }
    return actions;
}

void Session::take(const json::value& message, Request request, std::vector<Action>& actions) {
    const auto has = [&](std::string_view name) {
        return message.is_object() && message.get_object().contains(name);
    };
    if (!has("method") && (has("result") || has("error"))) {
        return; // A response is never answered, or two peers could trade errors for ever.
    }
    const json::value& id = field(message, "id");
    const json::value& params = field(message, "params");
    const auto method = string_field(message, "method");
    // Some clients write a notification's missing id as null.
    const bool is_notification =
        !has("id") || (id.is_null() && method.starts_with("notifications/"));
    request.id = is_request_id(id) ? id : json::value();
    try {
        if (string_field(message, "jsonrpc") != "2.0" || method.empty() ||
            (!is_notification && request.id.is_null())) {
            throw Refusal(Code::invalid_request,
                          R"(A request is an object with "jsonrpc": "2.0", a "method", and a )"
                          R"(string or an integer as its "id".)");
        }
        if (!is_notification) {
            serve(method, params, request, actions);
        } else if (method == "notifications/cancelled") {
            if (const auto call = find_awaited(field(params, "requestId")); call != calls_.end()) {
                call->second.cancelled = true;
                actions.emplace_back(CancelCall{call->first});
            }
        }
    } catch (const Refusal& refusal) {
        request.answer->responses.emplace_back(error_response(request.id, refusal));
    }
}

void Session::serve(std::string_view method, const json::value& params, Request request,
                    std::vector<Action>& actions) {
    if (!params.is_null() && !params.is_object()) {
        throw Refusal(Code::invalid_params, R"("params" must be an object.)");
    }
    if (find_awaited(request.id) != calls_.end()) {
        throw Refusal(Code::invalid_request,
                      "A call with this id is still at work. Give each request its own id.");
    }
    if (method == "initialize") {
        respond(request, initialize(params));
        return;
    }
    request.version = version_of(params);
    if (method == "tools/call") {
        actions.emplace_back(open_call(params, std::move(request)));
    } else if (method == "tools/list") {
        json::object result;
        result["tools"] = tools_for(request.version);
        respond(request, uncached(std::move(result), request.version));
    } else if (method == "server/discover") {
        request.version = stateless_version;
        respond(request, uncached({{"supportedVersions", supported_versions()},
                                   {"capabilities", server_capabilities()},
                                   {"instructions", catalogue_.instructions}},
                                  request.version));
    } else if (method == "ping") {
        respond(request, {});
    } else {
        throw Refusal(Code::method_not_found,
                      fmt::format("There is no method {}. This server has only tools.",
                                  base::excerpt(method, 80)));
    }
}

std::string_view Session::version_of(const json::value& params) const {
    const json::value& meta = field(params, "_meta");
    if (!meta.is_object() || !meta.get_object().contains(version_key)) {
        return agreed_version_;
    }
    if (!field(meta, version_key).is_string() || !field(meta, capabilities_key).is_object()) {
        throw Refusal(Code::invalid_params,
                      fmt::format("_meta must have the string {} and the object {}.", version_key,
                                  capabilities_key));
    }
    const auto wanted = string_field(meta, version_key);
    const auto known = std::ranges::find(versions, wanted);
    if (known == versions.end()) {
        Refusal refusal(
            Code::unsupported_version,
            fmt::format("Unsupported protocol version. Use one of {}.", fmt::join(versions, ", ")));
        refusal.data = json::object{{"supported", supported_versions()},
                                    {"requested", base::first_characters(wanted, 80)}};
        throw Refusal(refusal);
    }
    return *known;
}

json::object Session::initialize(const json::value& params) {
    if (!field(params, "protocolVersion").is_string()) {
        throw Refusal(Code::invalid_params, R"(initialize needs a "protocolVersion".)");
    }
    // To any other, we offer our newest, and the client decides.
    const auto known = std::ranges::find(versions, string_field(params, "protocolVersion"));
    agreed_version_ =
        known != versions.end() && *known < stateless_version ? *known : last_handshake_version;
    return {{"protocolVersion", agreed_version_},
            {"capabilities", server_capabilities()},
            {"serverInfo", server_info()},
            {"instructions", catalogue_.instructions}};
}

json::array Session::tools_for(std::string_view version) const {
    json::array tools = catalogue_.tools;
    for (auto& tool : tools) {
        if (version < structured_version) {
            tool.as_object().erase("title");
            tool.as_object().erase("outputSchema");
        }
        if (version < batch_version) {
            tool.as_object().erase("annotations");
        }
    }
    return tools;
}

StartCall Session::open_call(const json::value& params, Request request) {
    const auto name = string_field(params, "name");
    std::vector<std::string_view> names;
    for (const auto& tool : catalogue_.tools) {
        names.push_back(string_field(tool, "name"));
    }
    if (std::ranges::count(names, name) == 0) {
        throw Refusal(Code::invalid_params,
                      fmt::format(R"(There is no tool "{}". Use one of {}.)",
                                  base::excerpt(name, 80), fmt::join(names, ", ")));
    }
    const json::value& arguments = field(params, "arguments");
    if (!arguments.is_null() && !arguments.is_object()) {
        throw Refusal(Code::invalid_params, R"("arguments" must be an object.)");
    }
    if (is_full()) {
        throw Refusal(Code::busy, "Too many calls are unfinished. Send this one again when some "
                                  "have been answered.");
    }
    if (const auto& token = field(field(params, "_meta"), "progressToken"); is_request_id(token)) {
        request.progress_token = token;
    }
    ++request.answer->unfinished;
    call_bytes_ += request.size;
    calls_.emplace(next_number_, std::move(request));
    return {next_number_++, std::string(name),
            arguments.is_object() ? arguments.get_object() : json::object()};
}

std::map<CallNumber, Session::Request>::iterator Session::find_awaited(const json::value& id) {
    return std::ranges::find_if(
        calls_, [&](const auto& call) { return !call.second.cancelled && call.second.id == id; });
}

std::optional<Send> Session::progress(CallNumber number, std::string_view message) {
    Request& call = calls_.at(number);
    if (call.cancelled || call.progress_token.is_null()) {
        return std::nullopt;
    }
    json::object params{{"progressToken", call.progress_token}, {"progress", ++call.progress}};
    if (call.version >= batch_version) {
        params["message"] = message;
    }
    return line_of(json::object{
        {"jsonrpc", "2.0"}, {"method", "notifications/progress"}, {"params", std::move(params)}});
}

std::optional<Send> Session::finish(CallNumber number, CallResult result) {
    const Request call = std::move(calls_.at(number));
    calls_.erase(number);
    call_bytes_ -= call.size;
    if (!call.cancelled) {
        json::object fields;
        fields["content"] = std::move(result.content);
        if (call.version >= structured_version && !result.structured.is_null()) {
            fields["structuredContent"] = std::move(result.structured);
        }
        fields["isError"] = result.is_error;
        respond(call, std::move(fields));
    }
    return release(*call.answer);
}

void Session::respond(const Request& request, json::object result) {
    if (request.version >= stateless_version) {
        result["resultType"] = "complete";
        result["_meta"].emplace_object()[server_key] = server_info();
    }
    json::object response{{"jsonrpc", "2.0"}, {"id", request.id}};
    response["result"] = std::move(result);
    request.answer->responses.emplace_back(std::move(response));
}

std::optional<Send> Session::release(Answer& answer) {
    if (--answer.unfinished > 0 || answer.responses.empty()) {
        return std::nullopt;
    }
    return answer.is_batch ? line_of(std::move(answer.responses)) : line_of(answer.responses[0]);
}

} // namespace mathsolver::mcp

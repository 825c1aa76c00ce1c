#pragma once

#include "mcp/framing.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <variant>

namespace mathsolver::mcp {

/// What a server offers, as the newest version of the protocol writes it.
struct Catalogue {
    std::string instructions;
    json::array tools;
};

/// The result of `tools/call`.
struct CallResult {
    json::array content;
    json::value structured; ///< Null if there is none.
    bool is_error = false;
};

using CallNumber = std::uint64_t;

struct Send {
    std::string line; ///< With its line break.
};

/// Each must be followed by one Session::finish(), even if it is cancelled.
struct StartCall {
    CallNumber number = 0;
    std::string tool; ///< One of the catalogue's.
    json::object arguments;
};

struct CancelCall {
    CallNumber number = 0;
};

using Action = std::variant<Send, StartCall, CancelCall>;

/// The server's side of the protocol, with no I/O. A request gives its version in `_meta` from
/// 2026-07-28 on, and otherwise has the one that `initialize` agreed.
class Session {
public:
    static constexpr std::size_t max_calls = 256;
    static constexpr std::size_t max_call_bytes = std::size_t{64} << 20;
    static constexpr std::size_t max_batch = 64;

    explicit Session(Catalogue catalogue);

    std::vector<Action> receive(const Frame& frame);

    /// Empty unless the client asked for progress, and still waits.
    std::optional<Send> progress(CallNumber number, std::string_view message);

    /// Empty if the call was cancelled, or others of its batch are unfinished.
    std::optional<Send> finish(CallNumber number, CallResult result);

    /// Whether another call would be refused.
    [[nodiscard]] bool is_full() const {
        return calls_.size() >= max_calls || call_bytes_ >= max_call_bytes;
    }

private:
    /// What a line is answered with: one response, or for a batch an array of them.
    struct Answer {
        bool is_batch = false;
        std::size_t unfinished = 1; ///< Its calls, and the reading of the line.
        json::array responses;
    };

    struct Request {
        json::value id;
        std::string_view version;
        std::shared_ptr<Answer> answer;
        json::value progress_token;
        std::size_t size = 0;
        std::uint64_t progress = 0;
        bool cancelled = false;
    };

    void take(const json::value& message, Request request, std::vector<Action>& actions);
    void serve(std::string_view method, const json::value& params, Request request,
               std::vector<Action>& actions);
    [[nodiscard]] std::string_view version_of(const json::value& params) const;
    [[nodiscard]] json::object initialize(const json::value& params);
    [[nodiscard]] json::array tools_for(std::string_view version) const;
    StartCall open_call(const json::value& params, Request request);
    std::map<CallNumber, Request>::iterator find_awaited(const json::value& id);
    static void respond(const Request& request, json::object result);
    static std::optional<Send> release(Answer& answer);

    Catalogue catalogue_;
    std::string_view agreed_version_;
    std::map<CallNumber, Request> calls_;
    CallNumber next_number_ = 0;
    std::size_t call_bytes_ = 0;
};

} // namespace mathsolver::mcp

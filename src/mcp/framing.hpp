#pragma once

#include "base/json.hpp"

#include <string>
#include <string_view>
#include <vector>

// MCP's stdio transport: a JSON-RPC message a line.
namespace mathsolver::mcp {

constexpr std::size_t max_message_size = std::size_t{4} << 20;

/// A string or an integer.
bool is_request_id(const json::value& id);

/// Finds the `id` of a message that cannot be parsed, in constant memory. An error without it
/// leaves the client waiting, and some clients write it last.
class IdFinder {
public:
    void feed(std::string_view bytes);

    /// Null unless the text was one whole object with a usable `id`.
    [[nodiscard]] json::value id() const;

private:
    void end_member();

    std::string member_; ///< The start of the current one, at the top level.
    std::string id_;
    std::size_t depth_ = 0;
    std::size_t values_ = 0; ///< At the top level.
    bool in_string_ = false;
    bool escaped_ = false;
};

struct Frame {
    std::string text; ///< Empty if it is too long.
    bool too_long = false;
    json::value id; ///< Of one that is too long.
};

/// Cuts bytes into lines, and leaves out blank ones. It never holds more than `limit` bytes.
class LineFramer {
public:
    explicit LineFramer(std::size_t limit = max_message_size) : limit_(limit) {}

    std::vector<Frame> feed(std::string_view bytes);

    /// At the end of the input: a last line that has no line break.
    std::vector<Frame> finish() { return feed("\n"); }

private:
    void append(std::string_view bytes);

    std::size_t limit_;
    std::string line_;
    std::optional<IdFinder> overflow_;
};

} // namespace mathsolver::mcp

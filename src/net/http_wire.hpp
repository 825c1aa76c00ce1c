#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// HTTP/1.1 as bytes, with no I/O. The only place where Beast is compiled.
namespace mathsolver::net {

using Headers = std::vector<std::pair<std::string, std::string>>;

/// Whether the pair can be sent as one header and nothing more.
bool is_valid_header(std::string_view name, std::string_view value);

/// A later header replaces an earlier one of the same name. Throws Error on an invalid one.
std::string request_head(std::string_view method, std::string_view target, const Headers& headers);

struct ResponseHead {
    int status = 0;
    Headers headers; ///< Names in lower case.

    /// Empty if absent. `name` is in lower case.
    [[nodiscard]] std::string_view header(std::string_view name) const;
};

/// Reads one response, skipping any informational ones before it.
class ResponseParser {
public:
    ResponseParser();
    ResponseParser(const ResponseParser&) = delete;
    ResponseParser& operator=(const ResponseParser&) = delete;
    ~ResponseParser();

    /// Appends to `body` what the bytes hold of it. Throws Error if they are not HTTP.
    void feed(std::string_view bytes, std::string& body);

    /// The connection has closed. False if that cut the response short.
    bool finish();

    [[nodiscard]] bool has_head() const;
    [[nodiscard]] const ResponseHead& head() const;
    [[nodiscard]] bool done() const;

    /// Whether another request may follow on the same connection.
    [[nodiscard]] bool reusable() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace mathsolver::net

#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace mathsolver {

struct Solution;

/// Why something did not succeed. Later versions may add values.
enum class ErrorKind {
    invalid_input,   ///< A question, option or input file that cannot be used.
    authentication,  ///< The credential is missing or wrong.
    permission,      ///< The credential may not do this.
    spend_limit,     ///< Out of credit; waiting does not help.
    not_found,       ///< An unknown or retired model, or an unknown file or route.
    invalid_request, ///< The server rejected the request.
    rate_limit,
    overloaded,
    server,
    network,
    certificate,
    protocol, ///< The server's reply made no sense.
    timeout,  ///< Silence on a connection, or a computation that overran.
    deadline,
    cancelled,
    output,    ///< The output folder could not be written.
    python,    ///< Python or SymPy is missing, or failed.
    cut_short, ///< The reply ended early: tokens, context or turns ran out.
    declined,  ///< The model refused, or the formula engine could not read the question.
    sandbox,   ///< Our sandbox cannot be used, or refused an operation.
    internal,
};

/// The enumerator's name, as it appears in JSON.
std::string_view to_string(ErrorKind kind);

/// The only type that the library throws. `what()` names the cause and the remedy.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message);
    Error(ErrorKind kind, const std::string& message, std::string request_id);
    Error(const Error& cause, std::shared_ptr<const Solution> solution);

    [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

    /// The server's id for the request that failed, or empty.
    [[nodiscard]] const std::string& request_id() const noexcept { return request_id_; }

    /// What a solve had received and stored before it failed. Null for other errors.
    [[nodiscard]] const std::shared_ptr<const Solution>& solution() const noexcept {
        return solution_;
    }

private:
    ErrorKind kind_;
    std::string request_id_;
    std::shared_ptr<const Solution> solution_;
};

} // namespace mathsolver

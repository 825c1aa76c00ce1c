#pragma once

#include "base/child_process.hpp"
#include "base/json.hpp"
#include "base/redactor.hpp"

#include <boost/asio/posix/stream_descriptor.hpp>

namespace mathsolver::sandbox {

/// How to start a program that speaks the protocol of docs/reference/command-sandboxes.md.
struct HelperProgram {
    base::Command command;
    base::Redactor redactor; ///< Of what is in its environment, and so perhaps in what it prints.
    std::string first_input; ///< Sent before any request.
    std::string title;       ///< How a sentence about it begins.
    std::string remedy;      ///< For when it cannot be started.

    /// Something that the program said, fit to stand in an error.
    [[nodiscard]] std::string quote(std::string_view text) const;
};

/// One running copy of such a program. It takes one request at a time, and after an exception or a
/// cancellation must take no other. Destroying this kills it.
class Helper {
public:
    /// Throws Error if it cannot be started. `program` must outlive this.
    Helper(const asio::any_io_executor& executor, const HelperProgram& program);

    /// The reply, which may report an error. Throws Error if the program ends, says something
    /// else, or takes longer than `limit`.
    Task<json::value> exchange(json::object request, Seconds limit);

    [[nodiscard]] bool has_exited() const { return process_->has_exited(); }

private:
    Task<> send_and_receive(std::string request, std::optional<std::string>& line);
    Task<> watch_errors();
    Task<> await_status(std::optional<int>& status);
    bool take_errors();
    [[nodiscard]] Error failure(ErrorKind kind, std::string_view what);

    const HelperProgram& program_;
    asio::posix::stream_descriptor errors_;
    std::unique_ptr<base::ChildProcess> process_;
    std::string last_errors_;
    std::int64_t requests_ = 0;
};

} // namespace mathsolver::sandbox

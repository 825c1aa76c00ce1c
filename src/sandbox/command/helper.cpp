#include "sandbox/command/helper.hpp"

#include "base/os/platform.hpp"
#include "base/text.hpp"
#include "sandbox/remote/provider.hpp"

#include <boost/asio/use_awaitable.hpp>
#include <fmt/format.h>

#include <array>

namespace mathsolver::sandbox {
namespace {

constexpr std::size_t longest_line = 2 * longest_output; // Escapes take room.
constexpr std::size_t kept_errors = std::size_t{16} << 10;
constexpr std::size_t longest_quotation = 900;

} // namespace

std::string HelperProgram::quote(std::string_view text) const {
    return base::excerpt(redactor.redact(text.substr(0, kept_errors)), longest_quotation);
}

Helper::Helper(const asio::any_io_executor& executor, const HelperProgram& program)
    : program_(program), errors_(executor) {
    try {
        std::array<base::Descriptor, 2> ends;
        if (const int error = base::make_pipe(ends)) {
            throw std::system_error(error, std::generic_category());
        }
        errors_.assign(ends[0].get());
        ends[0].release();
        errors_.non_blocking(true);
        base::Command command = program.command;
        command.errors = ends[1].get();
        process_ = std::make_unique<base::ChildProcess>(executor, command);
    } catch (const std::system_error& error) {
        throw Error(ErrorKind::sandbox, fmt::format("{} cannot be started ({}). {}", program.title,
                                                    error.code().message(), program.remedy));
    }
}

Task<json::value> Helper::exchange(json::object request, Seconds limit) {
    const std::string operation(request["op"].as_string());
    last_errors_.clear();
    request["id"] = ++requests_;
    std::string text = requests_ == 1 ? program_.first_input : "";
    text += base::write_json(std::move(request)) + "\n";

    std::optional<std::string> line;
    const Error silent(ErrorKind::timeout, "");
    try {
        co_await base::with_timeout(
            base::race(send_and_receive(std::move(text), line), watch_errors()), limit, silent);
    } catch (const std::length_error&) {
        throw failure(ErrorKind::protocol,
                      fmt::format("answered `{}` with over {} MiB", operation, longest_line >> 20));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::timeout) {
            throw;
        }
        throw failure(ErrorKind::timeout,
                      fmt::format("did not answer `{}` within {:g} s", operation, limit.count()));
    }
    if (!line) {
        std::optional<int> status;
        co_await base::race(await_status(status), base::sleep_for(Seconds(1)));
        const auto how =
            status ? fmt::format("ended with status {}", *status) : "closed its output";
        throw failure(ErrorKind::network,
                      fmt::format("{} before it answered `{}`", how, operation));
    }
    json::value reply = base::parse_json(*line).value_or(nullptr);
    if (base::integer_field(reply, "id") != requests_) {
        throw Error(ErrorKind::sandbox,
                    fmt::format("{} answered `{}` with \"{}\". A reply is a JSON object on one "
                                "line, with the request's id; all else belongs on standard error.",
                                program_.title, operation, program_.quote(*line)));
    }
    co_return reply;
}

Task<> Helper::send_and_receive(std::string request, std::optional<std::string>& line) {
    // If it has closed its input, what it printed first tells more than that does.
    co_await process_->write(request);
    line = co_await process_->read_line(longest_line);
}

/// Never returns. A program whose standard error is not drained would block.
Task<> Helper::watch_errors() {
    while (take_errors()) {
        co_await errors_.async_wait(asio::posix::descriptor_base::wait_read, asio::use_awaitable);
    }
    for (;;) {
        co_await base::sleep_for(std::chrono::hours(1));
    }
}

Task<> Helper::await_status(std::optional<int>& status) {
    status = co_await process_->wait();
}

/// Drains standard error and keeps its tail. False at EOF.
bool Helper::take_errors() {
    std::vector<char> piece(std::size_t{64} << 10);
    boost::system::error_code error;
    last_errors_.append(piece.data(), errors_.read_some(asio::buffer(piece), error));
    last_errors_.erase(0, last_errors_.size() - std::min(last_errors_.size(), kept_errors));
    return !error || error == asio::error::would_block;
}

Error Helper::failure(ErrorKind kind, std::string_view what) {
    take_errors();
    const std::string cleaned = program_.redactor.redact(last_errors_);
    std::string_view words = base::trim(cleaned);
    words.remove_prefix(words.size() - std::min(words.size(), longest_quotation / 2));
    const auto last = words.empty() ? "It printed no error." : "It said: " + program_.quote(words);
    return {kind, fmt::format("{} {}. {}", program_.title, what, last)};
}

} // namespace mathsolver::sandbox

#include "sandbox/session.hpp"

#include "base/text.hpp"
#include "sandbox/runtime.hpp"

#include <fmt/core.h>

namespace mathsolver::sandbox {
namespace {

// Without these, code could fill the host's disk with copies of a sparse file.
constexpr std::size_t most_outputs = 200;
constexpr std::int64_t most_output_bytes = std::int64_t{256} << 20;

/// Nothing can be done about a failure at this point, and the sandbox's TTL is behind us.
Task<> attempt(Task<> task, Seconds limit) {
    try {
        co_await base::race(std::move(task), base::sleep_for(limit));
    } catch (const std::exception&) {
        co_return;
    }
}

} // namespace

Session::Session(const Options& options)
    : options_(options), name_(base::random_id()),
      shared_(!options.sandbox_name.empty() || options.make_sandbox) {}

Task<json::value> Session::call(json::object request, Seconds timeout) {
    if (!sandbox_) {
        const auto executor = co_await asio::this_coro::executor;
        sandbox_ = open_sandbox(executor, options_);
    }
    request["session"] = json::object{{"name", name_}, {"shared", shared_}};
    const bool expected_to_be_known = established_;
    json::value reply = co_await call_runtime(*sandbox_, std::move(request), timeout);
    if (const auto* is_new = base::field(reply, "new_session").if_bool()) {
        established_ = true;
        was_reset_ = was_reset_ || (*is_new && expected_to_be_known);
    }
    co_return reply;
}

Task<std::vector<OutputFile>> Session::fetch_outputs(const json::value& reply) {
    const auto turn = co_await fetching_.acquire();
    std::vector<OutputFile> files;
    for (const auto& output : base::array_field(reply, "outputs")) {
        const std::string name(base::string_field(output, "name"));
        const bool is_known = fetched_.contains(name);
        if ((is_known && fetched_[name] == output) ||
            (!is_known && fetched_.size() > most_outputs)) {
            continue;
        }
        fetched_[name] = output;
        OutputFile file;
        if (is_known || fetched_.size() <= most_outputs) {
            file = co_await fetch(output);
        } else {
            file.error = fmt::format("Only {} files are collected, so this one and any after it "
                                     "were left. Put them in one archive.",
                                     most_outputs);
        }
        file.name = name;
        files.push_back(std::move(file));
    }
    co_return files;
}

Task<OutputFile> Session::fetch(const json::value& output) {
    OutputFile file;
    if (base::integer_field(output, "size").value_or(0) > most_output_bytes - fetched_bytes_) {
        file.error = fmt::format("It is too large: {} MiB of files are collected in all.",
                                 most_output_bytes >> 20);
        co_return file;
    }
    const std::string path(base::string_field(output, "path"));
    Transfer transfer = co_await sandbox_->download(path);
    fetched_bytes_ += std::ssize(transfer.content);
    file.content = std::move(transfer.content);
    if (!transfer.error.empty()) {
        file.error = fmt::format("It could not be read from the sandbox ({}).", transfer.error);
    }
    co_return file;
}

Task<> Session::close() {
    if (shared_ && established_) {
        json::object request;
        request["op"] = "stop";
        json::value ignored;
        const Seconds limit(5);
        co_await attempt(base::store_in(ignored, call(std::move(request), limit)), limit);
    }
    if (const auto sandbox = std::exchange(sandbox_, nullptr)) {
        co_await attempt(sandbox->close(), Seconds(30));
    }
    established_ = false;
}

} // namespace mathsolver::sandbox

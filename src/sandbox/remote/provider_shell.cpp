#include "sandbox/remote/provider_shell.hpp"

#include "base/text.hpp"
#include "sandbox/remote/providers.hpp"
#include "sandbox/runtime.hpp"

#include <fmt/core.h>

namespace mathsolver::sandbox {
namespace {

// Up to these sizes one command moves a file. A provider's own route costs a request more.
constexpr std::size_t small_upload = std::size_t{48} << 10;
constexpr std::size_t small_download = std::size_t{256} << 10;
constexpr Seconds longest_transfer{1800};
constexpr Seconds longest_call_off{3};

} // namespace

Task<Execution> ProviderShell::execute(std::string command, Seconds timeout) {
    const Options& options = lease_.options();
    Execution execution;
    try {
        co_await guarded(
            base::store_in(execution, lease_.provider().execute(std::move(command), timeout)),
            timeout + options.timeout * 2, options);
    } catch (const Error&) {
        lease_.doubt();
        throw;
    }
    co_return execution;
}

Task<Transfer> ProviderShell::upload(std::string path, std::string content) {
    if (content.size() > small_upload) {
        // This makes the folders, and names any fault of the path alike for all providers.
        const std::string empty;
        Transfer begun = co_await Sandbox::upload(path, empty);
        bool sent = false;
        std::optional<Error> ignored;
        if (begun.error.empty()) {
            co_await note_failure(
                guarded(base::store_in(sent, lease_.provider().upload(path, content)),
                        longest_transfer, lease_.options()),
                ignored);
        }
        if (sent || !begun.error.empty()) {
            co_return begun;
        }
    }
    co_return co_await Sandbox::upload(std::move(path), std::move(content));
}

Task<Transfer> ProviderShell::download(std::string path) {
    Transfer transfer;
    const std::size_t size = co_await download_piece(*this, path, small_download, transfer);
    if (!transfer.error.empty() || transfer.content.size() < small_download) {
        co_return transfer;
    }
    bool received = false;
    std::optional<Error> ignored;
    Provider& provider = lease_.provider();
    co_await note_failure(
        guarded(base::store_in(received, provider.download(path, transfer.content, size)),
                longest_transfer, lease_.options()),
        ignored);
    if (received && transfer.content.size() == size) {
        co_return transfer;
    }
    co_return co_await Sandbox::download(std::move(path));
}

Task<> ProviderShell::call(json::object request, Seconds timeout, json::value& reply) {
    const std::string id = base::random_id();
    request["call"] = id;
    bool over = false;
    co_await base::with_cleanup(call_or_rejoin(std::move(request), timeout, reply, over),
                                call_off_unless(over, id));
    if (base::field(reply, "unreadable") == true) { // Providers limit a command's output.
        std::optional<Error> ignored;
        co_await note_failure(fetch_reply(id, reply), ignored);
    }
}

Task<> ProviderShell::fetch_reply(std::string id, json::value& reply) {
    const Transfer kept = co_await download(fmt::format("{}/calls/{}", state_folder, id));
    if (auto whole = base::parse_json(kept.content); whole && whole->is_object()) {
        reply = std::move(*whole);
    }
}

Task<> ProviderShell::call_or_rejoin(json::object request, Seconds timeout, json::value& reply,
                                     bool& over) {
    json::object rejoin;
    rejoin["op"] = "rejoin";
    rejoin["call"] = request["call"];
    std::optional<Error> failure;
    try {
        reply = co_await call_runtime(*this, std::move(request), timeout);
    } catch (const Gone&) {
        over = true;
        throw;
    } catch (const Error& error) {
        if (!is_broken_connection(error)) {
            throw;
        }
        failure = error;
    }
    // From here on Gone must not escape, or the request would be made again.
    std::optional<Error> again = failure;
    for (int tries = 0; again && is_broken_connection(*again) && tries < lease_.options().retries;
         ++tries) {
        co_await base::sleep_for(Seconds(0.5 * tries));
        co_await note_failure(base::store_in(reply, call_runtime(*this, rejoin, timeout)), again);
    }
    over = !again;
    if (failure && (again || base::string_field(reply, "error") == "lost")) {
        throw Error(failure->kind(),
                    fmt::format("The call may or may not have run, and was not repeated. {}",
                                failure->what()));
    }
}

Task<> ProviderShell::call_off_unless(const bool& over, std::string id) {
    if (over) {
        co_return;
    }
    const auto command = fmt::format("mkdir -p {0}/calls; : > {0}/calls/{1}.off", state_folder, id);
    Execution execution;
    std::optional<Error> ignored; // Its own time limit will end it.
    co_await note_failure(
        guarded(base::store_in(execution, lease_.provider().execute(command, Seconds(30))),
                longest_call_off, lease_.options()),
        ignored);
}

} // namespace mathsolver::sandbox

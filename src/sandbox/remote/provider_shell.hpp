#pragma once

#include "base/json.hpp"
#include "sandbox/remote/lease.hpp"

namespace mathsolver::sandbox {

/// A sandbox that is ready, as a bare shell over which the runtime can be reached. Any call may
/// throw Gone, and has then done nothing that lasts.
class ProviderShell final : public Sandbox {
public:
    explicit ProviderShell(Lease& lease) : lease_(lease) {}

    Task<Execution> execute(std::string command, Seconds timeout) override;
    Task<Transfer> upload(std::string path, std::string content) override;
    Task<Transfer> download(std::string path) override;

    /// As call_runtime(). It is never carried out twice: if the connection breaks or the reply is
    /// cut, that is fetched again. If the caller gives up, it is called off.
    Task<> call(json::object request, Seconds timeout, json::value& reply);

private:
    Task<> call_or_rejoin(json::object request, Seconds timeout, json::value& reply, bool& over);
    Task<> fetch_reply(std::string id, json::value& reply);
    Task<> call_off_unless(const bool& over, std::string id);

    Lease& lease_;
};

} // namespace mathsolver::sandbox

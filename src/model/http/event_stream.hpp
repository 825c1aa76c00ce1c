#pragma once

#include "model/http/api_client.hpp"
#include "model/http/assembler.hpp"
#include "model/http/read_pacer.hpp"
#include "model/model.hpp"

namespace mathsolver::model {

/// The awaitable parser that all protocols share: it reads a response through the SSE decoder into
/// the protocol's assembler. Its errors carry the request's id.
class EventStream final : public ReplyStream {
public:
    /// `assembler` writes to `reply`. Updates are redacted, but the reply's content may hold a
    /// secret that was split between events.
    EventStream(const ApiClient& client, net::Response response,
                std::unique_ptr<Assembler> assembler, Reply& reply, const Attempt& attempt);

    Task<std::optional<Update>> next() override;

private:
    /// Decodes buffered bytes until they yield an update, and the plain deltas that follow: a
    /// burst of them then costs the caller one update.
    std::optional<Update> decode();
    Task<> receive();
    Task<> receive_whole();
    void end_stream();
    [[noreturn]] void rethrow_with_request_id() const;

    const ApiClient& client_;
    net::Response response_;
    net::SseDecoder decoder_;
    std::unique_ptr<Assembler> assembler_;
    Reply& reply_;
    Timeouts timeouts_;
    ReadPacer pacer_;
    Clock::time_point began_ = Clock::now();
    std::string_view undecoded_;
    const net::SseEvent* unapplied_ = nullptr;
    bool has_bytes_ = false; ///< Other than white space.
    bool has_event_ = false;
    bool has_token_ = false;
};

} // namespace mathsolver::model

#include "anthropic/message_stream.hpp"

#include "anthropic/api_error.hpp"
#include "base/text.hpp"

namespace mathsolver::anthropic {

MessageStream::MessageStream(net::Response response, MessageAssembler& assembler,
                             const base::Redactor& redactor, Patience patience)
    : response_(std::move(response)), assembler_(assembler), redactor_(redactor),
      patience_(patience) {}

Task<std::optional<Update>> MessageStream::next() {
    try {
        auto update = decode();
        while (!update && !assembler_.complete()) {
            co_await receive();
            update = decode();
        }
        if (!update) {
            co_await response_.discard_rest();
        }
        co_return update;
    } catch (const Error&) {
        rethrow_with_request_id();
    }
}

std::optional<Update> MessageStream::decode() {
    auto update = assembler_.take_update();
    while (!update && !assembler_.complete()) {
        const net::SseEvent* event = decoder_.feed(undecoded_);
        if (event == nullptr) {
            break;
        }
        if (redactor_.finds_secret(event->data)) {
            const std::string clean = redactor_.redact(event->data);
            assembler_.apply({event->name, clean});
        } else {
            assembler_.apply(*event);
        }
        update = assembler_.take_update();
    }
    return update;
}

Task<> MessageStream::receive() {
    const auto type = response_.head().header("content-type");
    if (type.starts_with("application/json") || type.starts_with("text/html")) {
        const std::string body =
            co_await response_.read_up_to(net::SseDecoder::max_event_size, patience_.silence);
        assembler_.apply_whole(redactor_.redact(body));
        co_return;
    }
    const Seconds limit = assembler_.server_at_work() ? patience_.work : patience_.silence;
    undecoded_ = co_await response_.read_some(limit);
    if (undecoded_.empty()) {
        assembler_.require_complete();
    }
}

void MessageStream::rethrow_with_request_id() const {
    const auto id = base::excerpt(redactor_.redact(response_.head().header("request-id")), 100);
    const auto identified = [&](const Error& error) {
        return Error(error.kind(), error.what(), id.empty() ? error.request_id() : id);
    };
    try {
        throw;
    } catch (const ApiError& error) {
        throw ApiError(identified(error), error.retryable, error.retry_after);
    } catch (const Error& error) {
        throw identified(error);
    }
}

} // namespace mathsolver::anthropic

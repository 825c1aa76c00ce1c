#include "model/http/event_stream.hpp"

#include "base/text.hpp"
#include "model/api_error.hpp"

namespace mathsolver::model {
namespace {

void redact(auto& change, const config::Redactor& redactor) {
    if constexpr (requires { change.text; }) {
        if (redactor.finds_secret(change.text)) {
            change.text = redactor.redact(change.text);
        }
    }
}

} // namespace

EventStream::EventStream(const ApiClient& client, net::Response response,
                         std::unique_ptr<Assembler> assembler, Reply& reply, const Attempt& attempt)
    : client_(client), response_(std::move(response)), assembler_(std::move(assembler)),
      reply_(reply), timeouts_(attempt.timeouts), pacer_(attempt.is_watched) {}

Task<std::optional<Update>> EventStream::next() {
    try {
        auto update = decode();
        while (!update && !reply_.complete()) {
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

std::optional<Update> EventStream::decode() {
    while (!reply_.complete()) {
        const net::SseEvent* event =
            unapplied_ != nullptr ? std::exchange(unapplied_, nullptr) : decoder_.feed(undecoded_);
        if (event == nullptr) {
            break;
        }
        has_event_ = true;
        if (assembler_->apply_if_plain(*event)) {
            continue;
        }
        if (reply_.has_update()) {
            unapplied_ = event; // It may be an error, which must not overtake what came before.
            break;
        }
        const std::string clean = client_.redactor().redact(event->data);
        assembler_->apply({event->name, clean});
    }
    auto update = reply_.take_update();
    if (update) {
        has_token_ = has_token_ || !std::holds_alternative<BlockStarted>(*update);
        std::visit([this](auto& change) { redact(change, client_.redactor()); }, *update);
    }
    return update;
}

Task<> EventStream::receive() {
    const Seconds usual = has_token_ ? timeouts_.idle : timeouts_.first_token;
    const Seconds limit = reply_.server_at_work() ? timeouts_.work : usual;
    const Seconds pause = pacer_.pause_at(Clock::now() - began_);
    if (pause > Seconds(0)) {
        co_await base::sleep_for(pause);
    }
    const auto asked = Clock::now();
    undecoded_ = co_await response_.read_some(limit);
    pacer_.note_read(undecoded_.size(), Clock::now() - asked);
    if (undecoded_.empty()) {
        end_stream();
    } else if (const auto start = has_bytes_ ? "" : base::trim(undecoded_); !start.empty()) {
        has_bytes_ = true;
        // Not by the content type, which a gateway may have sent before it knew the body.
        if (base::is_one_of(start.front(), "{[<")) {
            co_await receive_whole();
        }
    }
}

Task<> EventStream::receive_whole() {
    constexpr auto largest = net::SseDecoder::max_event_size;
    std::string body(std::exchange(undecoded_, {}));
    body += co_await response_.read_up_to(largest + 1, timeouts_.idle);
    if (body.size() > largest) {
        throw Error(ErrorKind::protocol, "The reply is larger than 32 MiB. Ask for less output.");
    }
    assembler_->apply_whole(client_.redactor().redact(body));
}

void EventStream::end_stream() {
    const config::Redactor& redactor = client_.redactor();
    // Some servers leave out the last blank line. An event that was cut off does not parse.
    std::string_view blank_line = "\n\n";
    if (const net::SseEvent* last = decoder_.feed(blank_line);
        last != nullptr && (last->data == "[DONE]" || base::parse_json(last->data))) {
        const std::string clean = redactor.redact(last->data);
        assembler_->apply({last->name, clean});
        has_event_ = true;
    }
    if (reply_.complete()) {
        return;
    }
    if (const std::string stray = redactor.redact(decoder_.stray_text()); !stray.empty()) {
        assembler_->apply_stray(stray);
        if (!base::field(base::parse_json(stray).value_or(nullptr), "error").is_null()) {
            assembler_->apply_whole(stray); // Throws the error that it holds.
        }
        if (!has_event_) {
            throw broken_reply("is no stream of events (" + base::excerpt(stray, 300) + ")");
        }
    }
    assembler_->end_of_stream();
}

void EventStream::rethrow_with_request_id() const {
    const auto id = base::excerpt(client_.redactor().redact(response_.head().header(
                                      client_.error_context().request_id_header)),
                                  100);
    const auto identified = [&](const Error& error) {
        return Error(error.kind(), error.what(), id.empty() ? error.request_id() : id);
    };
    try {
        throw;
    } catch (const ApiError& error) {
        ApiError reported(identified(error), error.retryable, error.retry_after);
        reported.said = error.said;
        throw ApiError(reported);
    } catch (const Error& error) {
        throw identified(error);
    }
}

} // namespace mathsolver::model

#include "engine/stop_reason.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace mathsolver::engine {
namespace {

using base::string_field;

Error refusal(const json::value& details) {
    const auto category = string_field(details, "category");
    const auto explanation = base::excerpt(string_field(details, "explanation"), 300);
    std::string message = "The model declined to answer";
    if (!category.empty() || !explanation.empty()) {
        message += fmt::format(" ({}{}{})", base::excerpt(category, 40),
                               category.empty() || explanation.empty() ? "" : ": ", explanation);
    }
    message += category == "cryptanalysis" ? ". Harmless number theory can trip this filter" : "";
    return {ErrorKind::declined, message + ". Reword the question, or try another --model."};
}

Error cut_short(std::string_view reason) {
    if (reason == "max_tokens") {
        return {ErrorKind::cut_short,
                "The reply was cut short at the limit on tokens. Raise --max-tokens."};
    }
    if (reason == "model_context_window_exceeded") {
        return {ErrorKind::cut_short, "The reply was cut short because the model's context is "
                                      "full. Ask a shorter question, or one part at a time."};
    }
    return {ErrorKind::cut_short,
            fmt::format("The reply stopped before it was finished (stop reason: {}). Try again.",
                        reason.empty() ? "none" : base::excerpt(reason, 60))};
}

} // namespace

NextStep next_step(const json::value& envelope, const json::array& content) {
    const auto reason = string_field(envelope, "stop_reason");
    if (reason == "refusal") {
        return refusal(base::field(envelope, "stop_details"));
    }
    if (reason == "pause_turn") {
        return Paused();
    }
    const bool finished = reason == "end_turn" || reason == "stop_sequence";
    WantsTools wanted;
    for (const auto& block : content) {
        if (string_field(block, "type") == "tool_use") {
            wanted.calls.push_back(block);
        }
    }
    // Some gateways say end_turn although a call is waiting.
    if (!wanted.calls.empty() && (finished || reason == "tool_use")) {
        return wanted;
    }
    if (finished) {
        return Finished();
    }
    return cut_short(reason);
}

bool is_about_length(const Error& error) {
    const auto text = base::to_lower(error.what());
    const auto says = [&](const char* words) { return text.find(words) != std::string::npos; };
    return (error.kind() == ErrorKind::invalid_request || error.kind() == ErrorKind::cut_short) &&
           (says("too long") || says("request is too large") || says("context"));
}

Error conversation_is_full(const Error& cause) {
    return {cause.kind(),
            "The conversation has grown too long for the model's context. Start a new one (/new at "
            "the prompt), and say again what it needs to know. The reports so far are kept.",
            cause.request_id()};
}

} // namespace mathsolver::engine

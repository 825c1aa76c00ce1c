#pragma once

#include "base/json.hpp"

#include <unordered_map>

namespace mathsolver::cas {

/// The replies to short requests, in bounded memory. When it is full it starts afresh: repeats
/// come close together, as the samples of one problem do.
class ReplyCache {
public:
    explicit ReplyCache(std::size_t most_bytes = std::size_t{4} << 20) : most_bytes_(most_bytes) {}

    /// Null if it is not known.
    [[nodiscard]] const json::value* find(const std::string& request) const {
        const auto found = replies_.find(request);
        return found == replies_.end() ? nullptr : &found->second;
    }

    /// A failure, or a reply that a time limit had a part in, is not kept.
    void add(std::string request, const json::value& reply) {
        constexpr std::size_t overhead = 400;
        const std::size_t size = request.size() + base::write_json(reply).size() + overhead;
        if (size > most_bytes_ / 256 || !base::field(reply, "error").is_null() ||
            base::field(reply, "timed_out") == true) {
            return;
        }
        if (bytes_ + size > most_bytes_) {
            replies_.clear();
            bytes_ = 0;
        }
        bytes_ += size;
        replies_.emplace(std::move(request), reply);
    }

private:
    std::unordered_map<std::string, json::value> replies_;
    std::size_t bytes_ = 0;
    std::size_t most_bytes_;
};

} // namespace mathsolver::cas

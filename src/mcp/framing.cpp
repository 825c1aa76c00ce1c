#include "mcp/framing.hpp"

#include "base/text.hpp"

namespace mathsolver::mcp {

bool is_request_id(const json::value& id) {
    return id.is_string() || id.is_int64() || id.is_uint64();
}

void IdFinder::feed(std::string_view bytes) {
    constexpr std::size_t longest_member = 1024;
    for (const char c : bytes) {
        if (in_string_) {
            in_string_ = escaped_ || c != '"';
            escaped_ = !escaped_ && c == '\\';
        } else if (depth_ == 0) {
            depth_ = c == '{' ? 1 : 0;
            values_ += base::is_space(c) ? 0U : 1U;
            continue;
        } else if (depth_ == 1 && (c == ',' || c == '}')) {
            end_member();
            depth_ = c == '}' ? 0 : 1;
            continue;
        } else if (c == '{' || c == '[') {
            ++depth_;
        } else if (depth_ > 1 && (c == '}' || c == ']')) {
            --depth_;
        } else {
            in_string_ = c == '"';
        }
        if (member_.size() < longest_member) {
            member_ += c;
        } else {
            member_.front() = '!'; // Cut short, it could read as another id.
        }
    }
}

void IdFinder::end_member() {
    if (base::trim(member_).starts_with(R"("id")")) {
        id_ = member_;
    }
    member_.clear();
}

json::value IdFinder::id() const {
    const auto parsed = base::parse_json("{" + id_ + "}").value_or(nullptr);
    const json::value& id = base::field(parsed, "id");
    return depth_ == 0 && values_ == 1 && is_request_id(id) ? id : json::value();
}

std::vector<Frame> LineFramer::feed(std::string_view bytes) {
    std::vector<Frame> frames;
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
        append(bytes.substr(0, end));
        bytes.remove_prefix(end + 1);
        if (overflow_) {
            Frame& frame = frames.emplace_back();
            frame.too_long = true;
            frame.id = overflow_->id();
        } else if (!base::trim(line_).empty()) {
            frames.emplace_back().text = std::move(line_);
        }
        line_.clear();
        overflow_.reset();
    }
    append(bytes);
    return frames;
}

void LineFramer::append(std::string_view bytes) {
    if (!overflow_ && line_.size() + bytes.size() > limit_) {
        overflow_.emplace().feed(std::exchange(line_, ""));
    }
    if (overflow_) {
        overflow_->feed(bytes);
    } else {
        line_ += bytes;
    }
}

} // namespace mathsolver::mcp

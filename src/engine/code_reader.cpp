#include "engine/code_reader.hpp"

#include "base/json.hpp"
#include "base/text.hpp"

namespace mathsolver::engine {

std::optional<CodeReader> CodeReader::for_tool(std::string_view name) {
    if (name == "python" || name == "code_execution") {
        return CodeReader("code", "python");
    }
    if (name == "execute" || name == "bash_code_execution") {
        return CodeReader("command", "bash");
    }
    if (name == "text_editor_code_execution") {
        return CodeReader("file_text", "python");
    }
    return name == "eval" ? std::optional(CodeReader("code", "javascript")) : std::nullopt;
}

std::string CodeReader::feed(std::string_view piece) {
    std::string code;
    for (const char c : piece) {
        if (in_string_) {
            read_in_string(c, code);
        } else if (c == '"') {
            in_string_ = true;
            key_ = in_value_ ? key_ : "";
        } else if (base::is_one_of(c, "{[")) {
            ++depth_;
        } else if (base::is_one_of(c, "]}")) {
            --depth_;
        } else if (depth_ == 1 && base::is_one_of(c, ":,")) {
            in_value_ = c == ':';
        }
    }
    return code;
}

void CodeReader::read_in_string(char c, std::string& code) {
    std::string text(1, c);
    if (c == '\\' || !escape_.empty()) {
        escape_ += c;
        if (!escape_is_whole()) {
            return;
        }
        const auto decoded = base::parse_json('"' + std::exchange(escape_, "") + '"');
        text = decoded && decoded->is_string() ? std::string(decoded->get_string()) : "\uFFFD";
    } else if (c == '"') {
        in_string_ = false;
        return;
    }
    if (!in_value_ && key_.size() <= field_.size()) {
        key_ += text;
    } else if (in_value_ && depth_ == 1 && key_ == field_) {
        code += text;
    }
}

bool CodeReader::escape_is_whole() const {
    if (escape_.size() < 2 || escape_[1] != 'u') {
        return escape_.size() == 2;
    }
    // A character beyond U+FFFF is a pair of escapes, the first from D800 to DBFF.
    const bool is_pair = escape_.size() > 3 && base::is_one_of(escape_[2], "dD") &&
                         base::is_one_of(escape_[3], "89abAB");
    return escape_.size() == (is_pair ? 12 : 6);
}

} // namespace mathsolver::engine

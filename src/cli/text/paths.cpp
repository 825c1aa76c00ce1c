#include "cli/text/paths.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace mathsolver::cli {
namespace {

std::string path_of_url(std::string_view url) {
    url.remove_prefix(std::min(url.find('/', std::string_view("file://").size()), url.size()));
    std::string path;
    for (std::size_t at = 0; at < url.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = url.data() + at + 1;
        const bool is_encoded = url[at] == '%' && at + 2 < url.size() &&
                                std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        path += is_encoded ? static_cast<char>(byte) : url[at];
        at += is_encoded ? 2 : 0;
    }
    return path;
}

} // namespace

std::vector<TypedPath> read_paths(std::string_view typed, std::string_view home) {
    std::vector<TypedPath> found;
    for (std::size_t at = 0; at < typed.size(); ++at) {
        if (base::is_space(typed[at])) {
            continue;
        }
        auto& [path, quote, is_last] = found.emplace_back();
        for (; at < typed.size() && (quote != 0 || !base::is_space(typed[at])); ++at) {
            const char c = typed[at];
            const char next = at + 1 < typed.size() ? typed[at + 1] : '\0';
            if (quote == 0 ? base::is_one_of(c, "'\"") : c == quote) {
                quote = quote == 0 ? c : '\0';
            } else if (c == '\\' && next != 0 &&
                       (quote == 0 || (quote == '"' && base::is_one_of(next, "\"\\$`")))) {
                path += typed[++at];
            } else {
                path += c;
            }
        }
        is_last = at == typed.size();
        if (path.starts_with("file://")) {
            path = path_of_url(path);
        } else if (!home.empty() && (path == "~" || path.starts_with("~/"))) {
            path.replace(0, 1, home);
        }
    }
    return found;
}

std::string escaped_path(std::string_view name, char open_quote) {
    std::string typed;
    for (const char c : name) {
        if (open_quote == '\'' && c == '\'') {
            typed += "'\\''";
        } else {
            const std::string_view special = open_quote == 0 ? " \t\n'\"\\" : "\"\\";
            typed.append(open_quote != '\'' && base::is_one_of(c, special) ? "\\" : "") += c;
        }
    }
    return typed;
}

} // namespace mathsolver::cli

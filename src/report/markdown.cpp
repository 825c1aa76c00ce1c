#include "report/markdown.hpp"

#include "base/text.hpp"
#include "report/inline_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace mathsolver::report {
namespace {

struct Fence {
    char mark;
    std::size_t width;
    std::size_t indent;
    std::string_view info;
};

std::optional<Fence> read_fence(std::string_view line) {
    const auto indent = base::run_length(line, 0, ' ');
    line.remove_prefix(indent);
    if (!line.starts_with("```") && !line.starts_with("~~~")) {
        return std::nullopt;
    }
    const auto width = base::run_length(line, 0, line[0]);
    const auto info = base::trim(line.substr(width));
    if (info.find('`') != std::string_view::npos) {
        return std::nullopt;
    }
    return Fence{line[0], width, indent, info};
}

bool closes(const Fence& open, std::string_view line) {
    const auto fence = read_fence(line);
    return fence && fence->mark == open.mark && fence->width >= open.width && fence->info.empty();
}

std::string demote_heading(std::string_view line, std::size_t top_level) {
    const auto level = base::run_length(line, 0, '#');
    const bool is_heading = level > 0 && line.substr(level).starts_with(' ');
    const auto missing = is_heading ? top_level - std::min(level, top_level) : 0;
    return std::string(missing, '#').append(line);
}

/// Fenced blocks are written again at the margin, where every viewer agrees on their extent.
std::string rewrite(std::string_view text, Markup markup, std::size_t top_level) {
    std::string out;
    std::string pending;
    std::optional<Fence> fence;
    const auto flush = [&] {
        const auto block = fence ? code_block(pending, base::slug(fence->info))
                                 : rewrite_inline(base::trim(pending), markup);
        if (!block.empty()) {
            out.append(out.empty() ? "" : "\n\n").append(block);
        }
        pending.clear();
    };

    const std::string clean = base::printable(text);
    for (auto line : base::split(clean, '\n')) {
        if (fence && closes(*fence, line)) {
            flush();
            fence.reset();
        } else if (fence) {
            line.remove_prefix(std::min(fence->indent, base::run_length(line, 0, ' ')));
            pending.append(line).push_back('\n');
        } else if (const auto opener = read_fence(line)) {
            flush();
            fence = opener;
        } else if (base::trim(line).empty()) {
            pending += '\n';
        } else {
            pending.append(markup == Markup::kept ? demote_heading(line, top_level)
                                                  : std::string(line));
            pending += '\n';
        }
    }
    flush();
    return out;
}

} // namespace

std::string safe_markdown(std::string_view text, std::size_t top_level) {
    return rewrite(text, Markup::kept, top_level);
}

std::string literal_text(std::string_view text) {
    return rewrite(text, Markup::escaped, 0);
}

std::string display_math(std::string_view latex) {
    return "$$\n" + harmless_math(base::printable(latex)) + "\n$$";
}

std::string code_block(std::string_view code, std::string_view language) {
    std::string text = base::printable(code);
    text.erase(text.find_last_not_of('\n') + 1);
    std::size_t width = 3;
    for (auto at = text.find('`'); at != std::string::npos; at = text.find('`', at)) {
        const auto run = base::run_length(text, at, '`');
        width = std::max(width, run + 1);
        at += run;
    }
    return fmt::format("{0}{1}\n{2}\n{0}", std::string(width, '`'), language, text);
}

std::string link_target(std::string_view path) {
    std::string target;
    for (const char c : path) {
        const auto byte = static_cast<unsigned char>(c);
        const bool plain = byte >= 0x80 || base::is_letter(c) || base::is_digit(c) ||
                           std::string_view("/._-").find(c) != std::string_view::npos;
        target += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
    }
    return target;
}

} // namespace mathsolver::report

#include "solver/replay/same_output.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace mathsolver::solver {
namespace {

constexpr double relative_tolerance = 1e-9;

constexpr auto sandbox_folders = std::to_array<std::string_view>(
    {"/files/output/", "/home/sandbox/outputs", "/tmp/outputs", "/tmp/large_tool_results/",
     "/large_tool_results/", "/mnt/data", "/tmp/data"});

struct Line {
    std::size_t number;
    std::string_view text;
};

bool is_file_details(std::string_view line) {
    return line.size() > 10 && (line[0] == '-' || line[0] == 'd') && line.substr(1, 2) == "rw" &&
           line.substr(1, 9).find_first_not_of("rwxst-") == std::string_view::npos;
}

std::vector<Line> telling_lines(std::string_view output) {
    const auto all = base::split(output, '\n');
    std::vector<Line> lines;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::string_view text = base::trim(all[i]);
        const std::string_view next = i + 1 < all.size() ? all[i + 1] : "";
        if (const auto at = text.find("Warning: ");
            at != std::string_view::npos && text.rfind(": ", at) != std::string_view::npos) {
            i += next.starts_with("  ") ? 1U : 0U; // The line of code that it quotes.
        } else if (is_file_details(text)) {
            lines.push_back({i + 1, text.substr(text.rfind(' ') + 1)});
        } else if (!text.empty() && !(text.starts_with("total ") && is_file_details(next)) &&
                   !text.starts_with("Matplotlib is building the font cache")) {
            lines.push_back({i + 1, text});
        }
    }
    return lines;
}

bool is_word_character(char c) {
    return base::is_letter(c) || base::is_digit(c) || c == '_' || c == '-';
}

std::size_t word_length(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_character) -
                                    text.begin());
}

/// Removes from the start of `text` something that differs from one sandbox to the next.
bool skip_accident(std::string_view& text) {
    if (text.starts_with("at 0x")) {
        text.remove_prefix(3 + word_length(text.substr(3)));
        return true;
    }
    for (const auto folder : sandbox_folders) {
        if (!text.starts_with(folder)) {
            continue;
        }
        text.remove_prefix(folder.size());
        // What follows may be a random name: a file of output, or a conversation's own folder.
        constexpr std::size_t session_length = 16;
        if (folder.ends_with('/')) {
            text.remove_prefix(word_length(text));
        } else if (text.starts_with('/') && word_length(text.substr(1)) == session_length &&
                   !text.substr(1 + session_length).starts_with('.')) {
            text.remove_prefix(1 + session_length);
        }
        return true;
    }
    return false;
}

struct Token {
    std::string_view text;
    std::optional<double> decimal;
};

Token take_token(std::string_view& text) {
    text = base::trim(text);
    if (skip_accident(text)) {
        return {"(accident)", std::nullopt};
    }
    Token token{text.substr(0, 1), std::nullopt};
    if (!text.empty() && base::is_digit(text[0])) {
        double value = 0;
        const auto [end, error] = base::read_leading_number(text, value);
        token.text = {text.data(), end};
        if (error == std::errc() && token.text.find_first_of(".eE") != std::string_view::npos) {
            token.decimal = value;
        }
    }
    text.remove_prefix(token.text.size());
    return token;
}

bool is_close(double a, double b) {
    return std::abs(a - b) <= relative_tolerance * std::max(a, b);
}

/// NumPy 2 prints `np.float64(0.5)` where NumPy 1 printed `0.5`.
std::string without_numpy_types(std::string_view line) {
    std::string text(line);
    for (const std::string_view type : {"np.float64(", "np.int64("}) {
        for (auto at = text.find(type); at != std::string::npos; at = text.find(type, at)) {
            text.erase(at, type.size());
            if (const auto end = text.find(')', at); end != std::string::npos) {
                text.erase(end, 1);
            }
        }
    }
    return text;
}

bool says_the_same(std::string_view first_line, std::string_view second_line) {
    const std::string first_text = without_numpy_types(first_line);
    const std::string second_text = without_numpy_types(second_line);
    std::string_view first = first_text;
    std::string_view second = second_text;
    while (!first.empty() || !second.empty()) {
        const Token a = take_token(first);
        const Token b = take_token(second);
        if (a.text != b.text && !(a.decimal && b.decimal && is_close(*a.decimal, *b.decimal))) {
            return false;
        }
    }
    return true;
}

/// A long line is quoted from a little before the place where it departs from the other.
std::string quoted(std::string_view line, std::string_view other) {
    constexpr std::size_t shown = 120;
    auto from = static_cast<std::size_t>(std::ranges::mismatch(line, other).in1 - line.begin());
    from = from > shown / 2 ? from - shown / 4 : 0;
    return line.empty() ? "nothing"
                        : fmt::format("\"{}{}\"", from > 0 ? "…" : "",
                                      base::excerpt(line.substr(from), shown));
}

} // namespace

bool may_differ_in_display(std::string_view recorded, std::string_view fresh) {
    std::string before(recorded);
    std::string now(fresh);
    std::erase_if(before, base::is_space);
    std::erase_if(now, base::is_space);
    const auto without_last_line = [](std::string_view text) {
        text = base::trim(text);
        return text.substr(0, text.rfind('\n') + 1);
    };
    return before == now || before.empty() || before.find("...") != std::string::npos ||
           !first_difference(recorded, without_last_line(fresh)) ||
           !first_difference(without_last_line(recorded), fresh);
}

std::optional<std::string> first_difference(std::string_view recorded, std::string_view fresh) {
    const auto before = telling_lines(recorded);
    const auto now = telling_lines(fresh);
    for (std::size_t i = 0; i < std::max(before.size(), now.size()); ++i) {
        const std::string_view then_text = i < before.size() ? before[i].text : "";
        const std::string_view now_text = i < now.size() ? now[i].text : "";
        if (!says_the_same(then_text, now_text)) {
            return fmt::format("at line {} the record has {}, and it now printed {}",
                               i < before.size() ? before[i].number : now[i].number,
                               quoted(then_text, now_text), quoted(now_text, then_text));
        }
    }
    return std::nullopt;
}

} // namespace mathsolver::solver

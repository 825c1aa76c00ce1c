#pragma once

#include "base/text.hpp"

#include <algorithm>
#include <string_view>

namespace mathsolver::cli::math {

/// LaTeX, a token at a time: a command with its backslash, or one character.
class Source {
public:
    explicit Source(std::string_view latex) : rest_(latex) {}

    /// After any spaces. Empty at the end.
    std::string_view peek() {
        rest_.remove_prefix(spaces());
        return first_token();
    }

    std::string_view take() { return skip(peek().size()); }

    /// Where a space is a token too.
    std::string_view take_in_text() { return skip(first_token().size()); }

    bool take_if(std::string_view token) { return peek() == token && !take().empty(); }

    /// What the next pair of `{}` or `[]` holds, unread. Empty if `open` does not come next.
    std::string_view take_enclosed(char open) {
        if (peek() != std::string_view(&open, 1)) {
            return {};
        }
        const auto end = std::min(base::closing_bracket(rest_, 0), rest_.size());
        return skip(std::min(end + 1, rest_.size())).substr(1, end - 1);
    }

    /// Digits, with the points and commas between them.
    std::string_view take_number() {
        std::size_t end = 0;
        for (std::size_t next = 0; next < rest_.size() && base::is_digit(rest_[next]);) {
            end = next + 1;
            const auto after = rest_.substr(end);
            next = end + (after.starts_with("{,}") ? 3 : 0) +
                   (after.starts_with('.') || after.starts_with(',') ? 1 : 0);
        }
        return skip(end);
    }

    [[nodiscard]] std::string_view rest() const { return rest_; }

    /// How many come next.
    [[nodiscard]] std::size_t spaces() const {
        return static_cast<std::size_t>(std::ranges::find_if_not(rest_, base::is_space) -
                                        rest_.begin());
    }

    std::string_view skip(std::size_t count) {
        const auto skipped = rest_.substr(0, count);
        rest_.remove_prefix(skipped.size());
        return skipped;
    }

private:
    [[nodiscard]] std::string_view first_token() const {
        if (!rest_.starts_with('\\')) {
            return base::first_characters(rest_, 1);
        }
        const auto name_end = std::find_if_not(rest_.begin() + 1, rest_.end(), base::is_letter);
        return name_end == rest_.begin() + 1 ? base::first_characters(rest_, 2)
                                             : std::string_view(rest_.begin(), name_end);
    }

    std::string_view rest_;
};

} // namespace mathsolver::cli::math

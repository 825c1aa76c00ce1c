#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::cli {

enum class Style { plain, bold, dim, italic, code, good, warning, bad };

struct Span {
    std::string text;
    Style style = Style::plain;

    bool operator==(const Span&) const = default;
};

/// Turns a stream of Markdown with LaTeX into text for a terminal. It holds back only a formula or
/// a delimiter that is not finished, and the result does not depend on where the stream is split.
class Prose {
public:
    /// A matrix that is too wide for the window is put on one line, which may wrap.
    void set_width(std::size_t columns) { width_ = columns; }

    std::vector<Span> feed(std::string_view bytes);

    /// Gives what was held back, and starts afresh.
    std::vector<Span> finish();

private:
    /// How much of the text was dealt with, or nothing if more must come first.
    using Step = std::optional<std::size_t>;

    std::vector<Span> drain();
    Step step(std::string_view text);
    Step line_start(std::string_view text);
    Step backticks(std::string_view text);
    Step stars(std::string_view text);
    Step dollar(std::string_view text);
    Step backslash(std::string_view text);
    Step enclosed(std::string_view text, std::string_view open, std::string_view close);
    Step bare_command(std::string_view text, std::size_t at, int groups);

    /// The first `count` bytes as they are.
    Step literal(std::string_view text, std::size_t count);

    /// Waits for more if more can come; otherwise the first `count` bytes are no delimiter.
    Step unfinished(std::string_view text, std::size_t count);

    void emit(std::string_view text);
    void emit_display(std::string_view latex);

    std::size_t width_ = std::string::npos;
    std::string held_;
    std::vector<Span> spans_;
    std::string fence_;           ///< What opened the block of code that we are in.
    std::size_t backticks_ = 0;   ///< How many opened the inline code that we are in.
    std::size_t indent_ = 0;      ///< Of the current line.
    char previous_ = '\n';        ///< In the source.
    char previous_visible_ = ' '; ///< The same, spaces aside.
    bool line_blank_ = true;
    bool after_display_ = false; ///< The line of a displayed formula has yet to be ended.
    bool heading_ = false;
    bool bold_ = false;
    bool italic_ = false;
    bool ended_ = false;
};

std::vector<Span> typeset(std::string_view markdown, std::size_t width);

/// With the formulas converted, and without styles.
std::string readable(std::string_view markdown);

/// The same for a line of working or an answer, whose LaTeX may have no delimiters. It is shortened
/// to about `limit` characters.
std::string readable_line(std::string_view text, std::size_t limit);

} // namespace mathsolver::cli

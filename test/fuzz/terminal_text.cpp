// What is typeset for the terminal, and what is read from it.

#include "base/text.hpp"
#include "cli/text/cells.hpp"
#include "cli/text/keys.hpp"
#include "cli/text/latex.hpp"
#include "cli/text/word_wrap.hpp"
#include "fuzz/targets.hpp"

namespace mathsolver::fuzz {
namespace {

/// The text, and then the style of each of its bytes.
std::string streamed_prose(const Pieces& pieces) {
    cli::Prose prose;
    prose.set_width(60);
    std::string text;
    std::string styles;
    const auto take = [&](const std::vector<cli::Span>& spans) {
        for (const auto& span : spans) {
            require(span.text == cli::harmless(span.text), "each span is harmless", span.text);
            text += span.text;
            styles.append(span.text.size(), static_cast<char>('0' + static_cast<int>(span.style)));
        }
    };
    for (const auto piece : pieces) {
        take(prose.feed(piece));
    }
    take(prose.finish());
    return text + "\n" + styles;
}

void check_wrapping(std::string line) {
    std::erase_if(line, base::is_space);
    base::replace_all(line, "e", " ");
    const auto width = 1 + (line.size() % 30);
    require(cli::width_of(cli::cut_to(line, width)) <= width, "what is cut fits", line);

    std::string wrapped;
    for (const auto& span : cli::WordWrap().feed({line}, 0, width).spans) {
        wrapped += span.text;
    }
    std::erase_if(line, base::is_space);
    std::erase_if(wrapped, base::is_space);
    require_same(line, wrapped, "wrapping changes only white space");
}

void check_keys(std::string_view bytes) {
    cli::KeyDecoder decoder;
    const auto take = [](const std::vector<cli::Key>& keys) {
        for (const auto& key : keys) {
            require(key.text == cli::harmless(key.text), "a paste is harmless", key.text);
        }
    };
    for (const auto piece : split_up(bytes)) {
        take(decoder.feed(piece));
    }
    take(decoder.give_up());
}

} // namespace

void check_terminal(std::string_view bytes) {
    const std::string text = cli::harmless(cli::without_colours(bytes));
    at_any_split(text, streamed_prose);

    std::string formula = cli::answer_line(text);
    for (const auto& line : cli::formula_lines(text)) {
        formula += line;
    }
    require(formula == cli::harmless(formula), "a formula is harmless", formula);
    if (bytes.size() % 4 == 0) {
        check_wrapping(text);
        check_keys(bytes);
    }
}

} // namespace mathsolver::fuzz

#include "report/plain_paragraph.hpp"

#include "base/character_set.hpp"
#include "latex/rewrite.hpp"
#include "latex/safety.hpp"

namespace mathsolver::report {
namespace {

bool is_plain_line(std::string_view line, const latex::ExtractedText& extracted) {
    static constexpr base::CharacterSet prose([](char c) {
        return latex::is_alphanumeric(c) || !base::is_ascii(c) ||
               base::is_one_of(c, " ,.:;?!'\"()=+-/^%");
    });
    // A digit or a sign may open a list, and the parser drops a byte-order mark.
    if (line.empty() || !(base::is_letter(line[0]) || line[0] == latex::token_start ||
                          (!base::is_ascii(line[0]) && line[0] != '\xEF'))) {
        return false;
    }
    for (prose.take_from(line); line.starts_with(latex::token_start); prose.take_from(line)) {
        const latex::ExtractedPart& part = take_part(line, extracted);
        if (part.kind != latex::ExtractedPart::Kind::inline_formula ||
            !latex::may_be_typeset(part.content)) {
            return false;
        }
    }
    return line.empty();
}

} // namespace

std::string_view find_plain_paragraph(std::string_view text,
                                      const latex::ExtractedText& extracted) {
    while (!text.empty()) {
        text.remove_prefix(base::run_length(text, 0, '\n'));
        auto paragraph = text.substr(0, text.find("\n\n"));
        text.remove_prefix(paragraph.size());
        paragraph.remove_suffix(paragraph.ends_with('\n') ? 1 : 0);
        if (is_plain_line(paragraph, extracted)) {
            return paragraph;
        }
    }
    return text;
}

const latex::ExtractedPart& take_part(std::string_view& text,
                                      const latex::ExtractedText& extracted) {
    std::size_t index = 0;
    for (text.remove_prefix(1); text.front() != latex::token_end; text.remove_prefix(1)) {
        index = (index * 10) + static_cast<std::size_t>(text.front() - '0');
    }
    text.remove_prefix(1);
    return extracted.parts.at(index);
}

} // namespace mathsolver::report

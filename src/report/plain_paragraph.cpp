#include "report/plain_paragraph.hpp"

#include "base/character_set.hpp"
#include "report/latex.hpp"

namespace mathsolver::report {
namespace {

bool is_plain_line(std::string_view line, const LiftedText& lifted) {
    static constexpr base::CharacterSet prose([](char c) {
        return is_alphanumeric(c) || !base::is_ascii(c) || base::is_one_of(c, " ,.:;?!'\"()=+-/^%");
    });
    // A digit or a sign may open a list, and the parser drops a byte-order mark.
    if (line.empty() || !(base::is_letter(line[0]) || line[0] == token_start ||
                          (!base::is_ascii(line[0]) && line[0] != '\xEF'))) {
        return false;
    }
    for (prose.take_from(line); line.starts_with(token_start); prose.take_from(line)) {
        const Lifted& part = take_part(line, lifted);
        if (part.kind != Lifted::Kind::inline_formula || !may_be_typeset(part.content)) {
            return false;
        }
    }
    return line.empty();
}

} // namespace

std::string_view find_plain_paragraph(std::string_view text, const LiftedText& lifted) {
    while (!text.empty()) {
        text.remove_prefix(base::run_length(text, 0, '\n'));
        auto paragraph = text.substr(0, text.find("\n\n"));
        text.remove_prefix(paragraph.size());
        paragraph.remove_suffix(paragraph.ends_with('\n') ? 1 : 0);
        if (is_plain_line(paragraph, lifted)) {
            return paragraph;
        }
    }
    return text;
}

const Lifted& take_part(std::string_view& text, const LiftedText& lifted) {
    std::size_t index = 0;
    for (text.remove_prefix(1); text.front() != token_end; text.remove_prefix(1)) {
        index = (index * 10) + static_cast<std::size_t>(text.front() - '0');
    }
    text.remove_prefix(1);
    return lifted.parts.at(index);
}

} // namespace mathsolver::report

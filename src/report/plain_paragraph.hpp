#pragma once

#include "report/lifting.hpp"

// Much of a reply is paragraphs of words and formulas, with no markup. They need no parser.
namespace mathsolver::report {

/// The first such paragraph in `text`, which is the rest of `lifted.text` from a paragraph's start
/// or end. It is one line, between blank ones. Empty, and at the end of `text`, if there is none.
std::string_view find_plain_paragraph(std::string_view text, const LiftedText& lifted);

/// Removes the token that `text` starts with, and gives its part.
const Lifted& take_part(std::string_view& text, const LiftedText& lifted);

} // namespace mathsolver::report

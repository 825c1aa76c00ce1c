#pragma once

#include <string>
#include <string_view>

// CommonMark lets a mark such as `**` open or close beside punctuation only if a space or more
// punctuation stands on its other side. Chinese has no spaces, so `**验证：**由` is not bold there.
namespace mathsolver::report {

/// A parser takes it for a letter, and base::printable() removes it.
constexpr char flanking_filler = '\x03';

/// Whether a mark with `inside` on one side and `outside` on the other fails that rule. Each is
/// one character, or is empty at the end of a line.
bool breaks_flanking(std::string_view inside, std::string_view outside);

/// Puts the filler inside the marks that are meant as emphasis, and fail that rule.
std::string with_flanking_mended(std::string_view markdown);

std::string_view last_character(std::string_view text);

} // namespace mathsolver::report

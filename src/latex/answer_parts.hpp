#pragma once

#include <string_view>
#include <vector>

namespace mathsolver::latex {

struct AnswerPart {
    std::string_view label; ///< As in `(a)`. It may be empty.
    std::string_view latex;

    bool operator==(const AnswerPart&) const = default;
};

/// Divides `(a) 9; (b) -2`, or `\text{mean: } 3; \text{median: } 2`. Nothing within brackets is
/// divided, nor is a list of bare values. There is always at least one part.
std::vector<AnswerPart> answer_parts(std::string_view answer);

} // namespace mathsolver::latex

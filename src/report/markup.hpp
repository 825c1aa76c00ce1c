#pragma once

#include "report/markdown.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::report {

/// The elements of a report, in either format. A parameter called `content` is the result of
/// another call, or words of ours. Every other may be anybody's.
struct Markup {
    bool html = false;
    bool in_table = false; ///< Whether what is written may be put in a Markdown table.

    [[nodiscard]] std::string text(std::string_view text, const ParseOptions& parse_options) const;
    [[nodiscard]] std::string formula(std::string_view latex) const;
    [[nodiscard]] std::string code_block(std::string_view code, std::string_view language) const;

    /// A displayed formula, or a line for each part if it has several.
    [[nodiscard]] std::string answer(std::string_view latex) const;

    /// Parts of a line. Only the first keeps its formulas.
    [[nodiscard]] std::string phrase(std::string_view text) const;
    [[nodiscard]] std::string name(std::string_view text) const;

    /// `target` must be percent-encoded.
    [[nodiscard]] std::string link(std::string_view label, std::string_view target) const;
    [[nodiscard]] std::string figure(std::string_view caption, std::string_view target) const;

    [[nodiscard]] std::string strong(std::string_view content) const;
    [[nodiscard]] std::string paragraph(std::string_view content) const;
    [[nodiscard]] std::string heading(int level, std::string_view content) const;
    [[nodiscard]] std::string warning(std::string_view title, std::string_view content) const;
    [[nodiscard]] std::string list(const std::vector<std::string>& contents) const;
};

/// The content of a lone HTML paragraph. Anything else stays as it is.
std::string_view without_paragraph(std::string_view html);

} // namespace mathsolver::report

#pragma once

#include <mathsolver/options.hpp>

#include <memory>
#include <string_view>

namespace mathsolver::report {

class PageFrame;
class Template;
struct Words;

/// How reports are to look.
struct Style {
    /// Reads the template and KaTeX, where they are needed. Throws Error if one cannot be used.
    explicit Style(const Options& options);

    [[nodiscard]] std::string_view extension() const { return frame ? ".html" : ".md"; }

    /// What a version adds to a file's name.
    [[nodiscard]] std::string_view suffix() const { return code ? "" : "_no-code"; }

    /// The user's template, or else our layout with its headings in that language.
    [[nodiscard]] const Template& report_for(const Words& words) const;
    [[nodiscard]] const Template& chapter_for(const Words& words) const;

    bool code;
    std::shared_ptr<const PageFrame> frame;         ///< Null for Markdown.
    std::shared_ptr<const Template> users_template; ///< It may be null.
};

} // namespace mathsolver::report

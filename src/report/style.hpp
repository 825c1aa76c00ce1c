#pragma once

#include <mathsolver/options.hpp>

#include <memory>
#include <string_view>

namespace mathsolver::report {

class PageFrame;
class Template;

/// How reports are to look.
struct Style {
    /// Reads the template and KaTeX, where they are needed. Throws Error if one cannot be used.
    explicit Style(const Options& options);

    [[nodiscard]] std::string_view extension() const { return frame ? ".html" : ".md"; }

    bool code;
    std::shared_ptr<const PageFrame> frame; ///< Null for Markdown.
    std::shared_ptr<const Template> report;
    std::shared_ptr<const Template> chapter;
};

} // namespace mathsolver::report

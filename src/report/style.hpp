#pragma once

#include <mathsolver/options.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace mathsolver::report {

class PageFrame;
class Template;
struct Words;

/// Whether the format is made from a report's HTML by another program.
bool is_converted(std::string_view format);

/// Whether they ask for a key or a converted document, which is written beside the full report.
bool wants_handout(const Options& options);

/// How reports are to look.
struct Style {
    /// Reads the template and KaTeX, where they are needed. Throws Error if one cannot be used.
    explicit Style(const Options& options);

    [[nodiscard]] std::string extension() const { return "." + format; }
    [[nodiscard]] bool is_html() const { return format != "md"; }
    [[nodiscard]] bool is_converted() const { return report::is_converted(format); }

    /// Of the report that is stored with a record. Beside a handout, that is the full one.
    [[nodiscard]] static Style stored_for(Options options);

    /// What a version adds to a file's name.
    [[nodiscard]] std::string_view suffix() const {
        return answers_only ? "_answers" : (code ? "" : "_no-code");
    }

    /// The user's template, or else our layout with its headings in that language.
    [[nodiscard]] const Template& report_for(const Words& words) const;
    [[nodiscard]] const Template& chapter_for(const Words& words) const;

    std::string format;
    bool code;
    bool answers_only;
    std::shared_ptr<const PageFrame> frame;         ///< Null unless the format is `html`.
    std::shared_ptr<const Template> users_template; ///< It may be null.
};

} // namespace mathsolver::report

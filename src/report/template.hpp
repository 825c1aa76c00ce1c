#pragma once

#include "base/placeholders.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::report {

/// The layout of a report: Markdown with placeholders, for either format.
class Template {
public:
    /// `known` gives the placeholders' names, in the order that `fill` will. Throws Error, naming
    /// `source`, if one is unknown or stands where its text would not stay text.
    Template(std::string_view text, base::Placeholders known, bool html, std::string_view source);

    /// Whether a placeholder stands in a table.
    [[nodiscard]] bool has_table() const { return has_table_; }

    /// Whether it has `{{reading}}`.
    [[nodiscard]] bool places_reading() const { return places_reading_; }

    /// Leaves out the headings that have nothing under them. Ends with a line feed.
    [[nodiscard]] std::string fill(const base::Placeholders& values) const;

private:
    void check_places(const base::Placeholders& known, std::string_view source);
    [[nodiscard]] std::string outline(const base::Placeholders& values) const;

    std::string text_; ///< With a marker for each placeholder.
    bool html_;
    bool has_table_ = false;
    bool places_reading_ = false;
};

} // namespace mathsolver::report

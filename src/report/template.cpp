#include "report/template.hpp"

#include "base/text.hpp"
#include "report/html.hpp"
#include "report/markup.hpp"

#include <mathsolver/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::report {
namespace {

// A marker is this noncharacter and a letter, which Markdown passes on as a word.
constexpr std::string_view marker_sign = "\uFDD0";
constexpr std::size_t marker_size = marker_sign.size() + 1;

std::size_t marker_index(std::string_view marker) {
    return static_cast<std::size_t>(marker[marker_sign.size()] - 'A');
}

bool is_marker(std::string_view text) {
    return text.size() == marker_size && text.starts_with(marker_sign);
}

/// A template may have the sign too, as it is or by its number.
std::string without_marker_signs(std::string_view text) {
    std::string plain = base::printable(text);
    base::replace_all(plain, marker_sign, "\uFFFD");
    for (auto at = plain.find("&#"); at != std::string::npos; at = plain.find("&#", at + 1)) {
        const bool is_hex = base::is_one_of(plain[at + 2], "xX");
        const auto digits = std::string_view(plain).substr(at + (is_hex ? 3 : 2), 8);
        unsigned code = 0;
        const char* end =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 10)
                .ptr;
        if (code == 0xFDD0) {
            plain[static_cast<std::size_t>(end - plain.data()) - 1] += 1; // The next noncharacter.
        }
    }
    return plain;
}

void count_markers(std::string_view text, std::vector<int>& counts, int step) {
    for (auto at = text.find(marker_sign); at != std::string_view::npos;
         at = text.find(marker_sign, at + 1)) {
        counts.at(marker_index(text.substr(at))) += step;
    }
}

/// 0 if the line is no heading.
std::size_t heading_level(std::string_view line) {
    const auto level = base::run_length(line, 0, '#');
    return line.substr(level).starts_with(' ') ? level : 0;
}

void end_block(std::string& markdown) {
    markdown.erase(markdown.find_last_not_of(" \n") + 1);
    markdown += markdown.empty() ? "" : "\n\n";
}

void put_markdown(std::string& out, std::string_view value, std::string_view& rest) {
    if (value.find('\n') == std::string_view::npos) {
        out += value;
        return;
    }
    // Inside a list item or a quote, only its first line would be: a fence would end there.
    end_block(out);
    out.append(value).append("\n\n");
    rest.remove_prefix(std::min(rest.find_first_not_of(" \n"), rest.size()));
}

void put_html(std::string& out, std::string_view name, std::string_view value,
              std::string_view& rest) {
    if (!out.ends_with("<p>") || !rest.starts_with("</p>")) {
        out += without_paragraph(value);
        return;
    }
    out.resize(out.size() - 3);
    rest.remove_prefix(4);
    out.append(fmt::format("<div class=\"section {}\">\n", name)).append(value).append("\n</div>");
}

} // namespace

Template::Template(std::string_view text, base::Placeholders known, bool html,
                   std::string_view source)
    : html_(html) {
    const std::string plain = without_marker_signs(text);
    char letter = 'A';
    for (auto& [name, marker] : known) {
        marker = std::string(marker_sign) + letter++;
    }
    text_ = base::fill_template(plain, known, source);
    if (text_.find(marker_sign) == std::string::npos) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("{} has no placeholder, so every report would be the same. Add "
                                "some, such as {{{{question}}}} and {{{{solution}}}}.",
                                source));
    }
    // No layout may hide that an answer is wrong. They go last if there is front matter.
    const auto warnings = base::fill_template("{{warnings}}", known, source);
    if (text_.find(warnings) == std::string::npos) {
        text_ = text_.starts_with("---\n") ? text_ + "\n" + warnings : warnings + "\n" + text_;
    }
    places_reading_ = std::ranges::any_of(known, [&](const auto& placeholder) {
        return placeholder.first == "reading" &&
               text_.find(placeholder.second) != std::string::npos;
    });
    check_places(known, source);
}

void Template::check_places(const base::Placeholders& known, std::string_view source) {
    const std::string whole = outline(known);
    std::vector<int> misplaced(known.size());
    count_markers(whole, misplaced, 1);
    const Tree tree = parse_text(whole, {latex::TextKind::trusted_markdown});
    for (Node* node : nodes_from(tree.get())) {
        const auto literal = literal_of(node);
        const bool is_text = is_named(node, "text") && !is_inside(node, "image");
        if (is_text || (html_ && is_named(node, "html_block"))) {
            count_markers(literal, misplaced, -1);
            has_table_ = has_table_ || (literal.find(marker_sign) != std::string_view::npos &&
                                        is_inside(node, "table"));
        }
    }
    for (std::size_t index = 0; index < known.size(); ++index) {
        if (misplaced[index] != 0) {
            throw Error(ErrorKind::invalid_input,
                        fmt::format("{} has {{{{{}}}}} inside code, a formula, an address or HTML. "
                                    "A placeholder brings its own formatting, so put it in "
                                    "ordinary text or on a line of its own.",
                                    source, known[index].first));
        }
    }
}

/// The template's text, with each placeholder that has a line to itself made a block, or left out.
std::string Template::outline(const base::Placeholders& values) const {
    struct Heading {
        std::size_t at;
        std::size_t level;
        bool has_placeholder = false;
    };
    std::string out;
    std::vector<Heading> bare; // Those with nothing under them so far, outermost first.
    const auto end_sections = [&](std::size_t level) {
        for (; !bare.empty() && bare.back().level >= level; bare.pop_back()) {
            if (!bare.back().has_placeholder) {
                bare.clear();
                return;
            }
            out.resize(bare.back().at);
        }
    };
    bool after_block = false;
    for (const auto line : base::split(text_, '\n')) {
        const auto content = base::trim(line);
        if (is_marker(content)) {
            end_block(out);
            after_block = true;
            if (values[marker_index(content)].second.empty()) {
                std::ranges::for_each(bare, [](Heading& one) { one.has_placeholder = true; });
            } else {
                out.append(content).append("\n\n");
                bare.clear();
            }
        } else if (!content.empty() || !after_block) {
            if (const auto level = heading_level(line); level > 0) {
                end_sections(level);
                bare.push_back({out.size(), level});
            } else if (!content.empty()) {
                bare.clear();
            }
            out.append(line).push_back('\n');
            after_block = false;
        }
    }
    end_sections(1);
    return out;
}

std::string Template::fill(const base::Placeholders& values) const {
    const std::string frame =
        html_ ? to_html(parse_text(outline(values), {latex::TextKind::trusted_markdown}))
              : outline(values);
    std::string out;
    std::string_view rest = frame;
    for (auto at = rest.find(marker_sign); at != std::string_view::npos;
         at = rest.find(marker_sign)) {
        const auto& [name, value] = values.at(marker_index(rest.substr(at)));
        out += rest.substr(0, at);
        rest.remove_prefix(at + marker_size);
        if (html_) {
            put_html(out, name, value, rest);
        } else {
            put_markdown(out, value, rest);
        }
    }
    out += rest;
    out.erase(out.find_last_not_of('\n') + 1);
    return out + "\n";
}

} // namespace mathsolver::report

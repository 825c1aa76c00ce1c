#include "report/fonts.hpp"

#include "base/character_set.hpp"
#include "base/embedded.hpp"
#include "latex/rewrite.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace mathsolver::report {
namespace {

/// What a formula can ask for. Each has the bit of its place here.
constexpr auto need_names = std::to_array<std::string_view>(
    {"plain", "operators", "delimiters", "ams", "bold", "italic", "bold-math", "calligraphic",
     "fraktur", "sans", "script", "typewriter"});

constexpr unsigned need(std::string_view name) {
    return 1U << static_cast<unsigned>(std::ranges::find(need_names, name) - need_names.begin());
}

constexpr unsigned every_need = ~0U;

struct FontUse {
    std::string_view font;
    unsigned needs; ///< All of them must be there.
};

/// Any other font is in every page that has a formula.
constexpr auto font_uses = std::to_array<FontUse>({
    {"KaTeX_AMS-Regular", need("ams")},
    {"KaTeX_Caligraphic-Bold", need("calligraphic") | need("bold")},
    {"KaTeX_Caligraphic-Regular", need("calligraphic")},
    {"KaTeX_Fraktur-Bold", need("fraktur") | need("bold")},
    {"KaTeX_Fraktur-Regular", need("fraktur")},
    {"KaTeX_Main-Bold", need("bold")},
    {"KaTeX_Main-BoldItalic", need("bold") | need("italic")},
    {"KaTeX_Main-Italic", need("italic")},
    {"KaTeX_Math-BoldItalic", need("bold-math")},
    {"KaTeX_SansSerif-Bold", need("sans") | need("bold")},
    {"KaTeX_SansSerif-Italic", need("sans") | need("italic")},
    {"KaTeX_SansSerif-Regular", need("sans")},
    {"KaTeX_Script-Regular", need("script")},
    {"KaTeX_Size1-Regular", need("operators")},
    {"KaTeX_Size2-Regular", need("operators")},
    {"KaTeX_Size3-Regular", need("delimiters")},
    {"KaTeX_Size4-Regular", need("delimiters")},
    {"KaTeX_Typewriter-Regular", need("typewriter")},
});

using NeedTable = std::unordered_map<std::string_view, unsigned>;

NeedTable read_need_table() {
    NeedTable table;
    for (const auto row : base::split(base::embedded_file("report/page/font_needs.csv"), '\n')) {
        const auto comma = row.find(',');
        if (comma == std::string_view::npos || row.starts_with("needs,")) {
            continue;
        }
        unsigned needs = 0;
        for (const auto name : base::split(row.substr(0, comma), ' ')) {
            needs |= need(name);
        }
        for (const auto symbol : base::split(row.substr(comma + 1), ' ')) {
            table[symbol] = needs;
        }
    }
    return table;
}

/// U+3000 to U+9FFF and the full-width forms, which come from the reader's own fonts.
bool is_east_asian(std::string_view character) {
    return (character[0] >= '\xE3' && character[0] <= '\xE9') ||
           character.starts_with("\xEF\xBC") || character.starts_with("\xEF\xBD");
}

/// For LaTeX as html_text() gives it.
unsigned needs_of(std::string_view latex) {
    static const NeedTable table = read_need_table();
    static constexpr base::CharacterSet ordinary(
        [](char c) { return base::is_ascii(c) && c != '\\' && c != '&'; });
    unsigned needs = need("plain");
    for (ordinary.take_from(latex); !latex.empty(); ordinary.take_from(latex)) {
        auto symbol = base::first_characters(latex, 1);
        bool is_plain = is_east_asian(symbol);
        if (symbol == "&") {
            is_plain = base::is_one_of(latex.substr(0, latex.substr(0, 6).find(';')),
                                       {"&amp", "&lt", "&gt", "&quot"});
        } else if (symbol == "\\") {
            const auto name = latex::letters_at(latex, 1);
            is_plain = name.empty();
            symbol = latex.substr(0, latex.starts_with("\\\\") ? 2 : 1 + name.size());
        }
        if (!is_plain) {
            const auto found = table.find(symbol);
            needs |= found == table.end() ? every_need : found->second;
        }
        latex.remove_prefix(symbol.size());
    }
    return needs;
}

} // namespace

void FontNeeds::add(std::string_view html) {
    for (auto at = html.find('<'); at != std::string_view::npos; at = html.find('<')) {
        const auto tag = html.substr(at, html.find('>', at) - at);
        html.remove_prefix(std::min(at + tag.size() + 1, html.size()));
        const auto content = html.substr(0, html.find('<'));
        if (base::is_one_of(tag, {R"(<span class="math")", R"(<div class="math display")"}) &&
            html.substr(content.size()).starts_with("</")) {
            needs_ |= needs_of(content);
        } else if (tag.find("class") != std::string_view::npos &&
                   tag.find("math") != std::string_view::npos && !tag.starts_with("<img ")) {
            needs_ = every_need; // A template's own HTML.
        }
    }
}

bool FontNeeds::includes(std::string_view font) const {
    const auto* use = std::ranges::find(font_uses, font, &FontUse::font);
    const unsigned wanted = use == font_uses.end() ? need("plain") : use->needs;
    return (needs_ & wanted) == wanted;
}

} // namespace mathsolver::report

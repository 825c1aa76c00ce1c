#pragma once

#include "latex/extract_math.hpp"
#include "report/nodes.hpp"

#include <functional>
#include <map>

// Text is parsed once, by cmark-gfm, and both formats are written from the tree. Unless its voice
// is trusted, a tree is shallow and holds no image, no HTML but a table's <br>, and only links to
// the web and to saved files.
namespace mathsolver::report {

struct ParseOptions {
    latex::TextKind text_kind;
    int top_level = 1;    ///< Of headings.
    bool programs = true; ///< Whether blocks of source code, and of its output, stay.

    /// From a generated file's name to where it is. A `sandbox:` link to any other is only text.
    const std::map<std::string, std::string, std::less<>>* saved_files = nullptr;
};

Tree parse_text(std::string_view text, const ParseOptions& parse_options);

/// For whole blocks of `extracted.text`. A tree is many times the size of its text, so `use` gets
/// that of one bounded piece at a time.
void parse_in_pieces(std::string_view blocks, const latex::ExtractedText& extracted,
                     const ParseOptions& parse_options, const std::function<void(Node*)>& use);

/// One displayed formula.
Tree formula_tree(std::string_view latex);

/// A paragraph of one formula.
Tree inline_formula_tree(std::string_view latex);

/// A code block's language if it only colours the code. Viewers draw or run some others.
std::string_view harmless_language(std::string_view language);

} // namespace mathsolver::report

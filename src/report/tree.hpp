#pragma once

#include "report/lifting.hpp"

#include <cmark-gfm.h>

#include <memory>
#include <vector>

// Text is parsed once, by cmark-gfm, and both formats are written from the tree. Unless its voice
// is trusted, a tree is shallow and holds no image, no HTML but a table's <br>, and only web links.
namespace mathsolver::report {

using Node = cmark_node;
using Tree = std::unique_ptr<Node, void (*)(Node*)>;

struct Reading {
    Voice voice;
    int top_level = 1;    ///< Of headings.
    bool programs = true; ///< Whether blocks of source code, and of its output, stay.
};

Tree parse_text(std::string_view text, const Reading& reading);

/// For whole blocks of `lifted.text`.
Tree parse_blocks(std::string_view blocks, const LiftedText& lifted, const Reading& reading);

/// One displayed formula.
Tree formula_tree(std::string_view latex);

/// A formula is a code span or a code block, with its LaTeX as the literal.
bool is_formula(Node* node);

/// For the extensions' nodes: `table`, `table_cell`, `strikethrough`.
bool is_named(Node* node, std::string_view name);
bool is_inside(Node* node, std::string_view name);

std::string_view literal_of(Node* node);
std::vector<Node*> children_of(Node* node);

/// The node and all below it, in the order of the text.
std::vector<Node*> nodes_from(Node* root);

/// Puts a node with that literal in the place of `old`, which is freed.
void replace_node(Node* old, cmark_node_type type, const std::string& literal);

/// A code block's language if it only colours the code. Viewers draw or run some others.
std::string_view harmless_language(std::string_view language);

} // namespace mathsolver::report

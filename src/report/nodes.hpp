#pragma once

#include <cmark-gfm.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

// cmark-gfm's trees, as C++ would have them.
namespace mathsolver::report {

using Node = cmark_node;
using Tree = std::unique_ptr<Node, void (*)(Node*)>;

/// With tables and strikethrough, and nothing made safe: see parse_text().
Tree parse_markdown(std::string_view text);

Node* new_node(cmark_node_type type, const std::string& literal);

/// Frees `node` if it cannot stand there.
void insert_before(Node* place, Node* node);

/// One that may not be typeset stays code.
void mark_as_formula(Node* node);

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

} // namespace mathsolver::report

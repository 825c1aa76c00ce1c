#include "report/nodes.hpp"

#include "latex/safety.hpp"

#include <cmark-gfm-core-extensions.h>

#include <mutex>

namespace mathsolver::report {

Tree parse_markdown(std::string_view text) {
    // cmark-gfm keeps its extensions, and the characters that they act on, in global tables.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    cmark_gfm_core_extensions_ensure_registered();
    const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
        cmark_parser_new(CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE), cmark_parser_free);
    for (const char* name : {"table", "strikethrough"}) {
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    }
    cmark_parser_feed(parser.get(), text.data(), text.size());
    return {cmark_parser_finish(parser.get()), cmark_node_free};
}

Node* new_node(cmark_node_type type, const std::string& literal) {
    Node* node = cmark_node_new(type);
    cmark_node_set_literal(node, literal.c_str());
    return node;
}

void mark_as_formula(Node* node) {
    if (latex::may_be_typeset(literal_of(node))) {
        cmark_node_set_user_data(node, node);
    }
}

void insert_before(Node* place, Node* node) {
    if (cmark_node_insert_before(place, node) == 0) {
        cmark_node_free(node);
    }
}

bool is_formula(Node* node) {
    return cmark_node_get_user_data(node) != nullptr;
}

bool is_named(Node* node, std::string_view name) {
    return cmark_node_get_type_string(node) == name;
}

bool is_inside(Node* node, std::string_view name) {
    while (node != nullptr && !is_named(node, name)) {
        node = cmark_node_parent(node);
    }
    return node != nullptr;
}

std::string_view literal_of(Node* node) {
    const char* literal = cmark_node_get_literal(node);
    return literal == nullptr ? "" : literal;
}

std::vector<Node*> children_of(Node* node) {
    std::vector<Node*> children;
    for (Node* child = cmark_node_first_child(node); child != nullptr;
         child = cmark_node_next(child)) {
        children.push_back(child);
    }
    return children;
}

std::vector<Node*> nodes_from(Node* root) {
    const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root),
                                                                  cmark_iter_free);
    std::vector<Node*> nodes;
    while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
        if (cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER) {
            nodes.push_back(cmark_iter_get_node(walk.get()));
        }
    }
    return nodes;
}

void replace_node(Node* old, cmark_node_type type, const std::string& literal) {
    insert_before(old, new_node(type, literal));
    cmark_node_free(old);
}

} // namespace mathsolver::report

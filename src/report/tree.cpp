#include "report/tree.hpp"

#include "base/character_set.hpp"
#include "report/emphasis.hpp"

#include <algorithm>

namespace mathsolver::report {
namespace {

constexpr int deepest_nesting = 24;

/// cmark-gfm is quadratic on some inputs, so it gets a bounded piece at a time.
std::size_t next_piece_size(std::string_view text) {
    constexpr std::size_t largest = 32'000;
    if (text.size() <= largest) {
        return text.size();
    }
    const auto window = text.substr(0, largest);
    for (const std::string_view seam : {"\n\n#", "\n\n", "\n", " ", "\x01"}) {
        if (const auto at = window.rfind(seam); at != std::string_view::npos && at > largest / 2) {
            return at;
        }
    }
    return base::first_characters(text, largest / 4).size();
}

bool is_blank(Node* node) {
    const auto type = cmark_node_get_type(node);
    return type == CMARK_NODE_LINEBREAK || type == CMARK_NODE_SOFTBREAK ||
           (type == CMARK_NODE_TEXT && base::trim(literal_of(node)).empty());
}

/// Frees it if nothing is left.
void trim_paragraph(Node* paragraph) {
    for (const auto edge : {cmark_node_first_child, cmark_node_last_child}) {
        while (edge(paragraph) != nullptr && is_blank(edge(paragraph))) {
            cmark_node_free(edge(paragraph));
        }
    }
    if (cmark_node_first_child(paragraph) == nullptr) {
        cmark_node_free(paragraph);
    }
}

bool is_web_address(std::string_view url) {
    return url.starts_with("https://") || url.starts_with("http://");
}

bool is_program(std::string_view language) {
    return !base::is_one_of(language, {"", "text", "txt", "plain", "plaintext", "latex", "tex",
                                       "markdown", "md", "csv"});
}

/// Puts the lifted parts back, and takes out what a voice may not use.
class Cleaner {
public:
    Cleaner(const std::vector<latex::ExtractedPart>& parts, const ParseOptions& parse_options)
        : parts_(parts), parse_options_(parse_options),
          trusted_(parse_options.text_kind == latex::TextKind::trusted_markdown) {}

    void clean_children(Node* parent, int depth) {
        for (Node* child : children_of(parent)) {
            clean(child, depth + 1);
        }
    }

private:
    /// Moves the text up to the next token into `plain`. Null at the end.
    const latex::ExtractedPart* next_part(std::string_view& text, std::string& plain) const {
        for (; !text.empty(); text.remove_prefix(1)) {
            // Tokens and disguises are control characters.
            static constexpr base::CharacterSet visible(
                [](char c) { return !base::is_control(c); });
            const auto run = visible.start_of(text.substr(0, text.size() - 1));
            plain += run;
            text.remove_prefix(run.size());
            const auto size =
                text[0] == latex::token_start ? text.substr(0, 12).find(latex::token_end) : 0;
            const auto disguise = static_cast<std::size_t>(text[0] - latex::first_disguise);
            if (std::size_t index = 0; size > 0 && size != std::string_view::npos &&
                                       base::read_number(text.substr(1, size - 1), index) &&
                                       index < parts_.size()) {
                text.remove_prefix(size + 1);
                return &parts_[index];
            }
            if (text[0] != flanking_filler) {
                plain += disguise < latex::disguised.size() ? latex::disguised[disguise] : text[0];
            }
        }
        return nullptr;
    }

    [[nodiscard]] std::string as_written(std::string_view text) const {
        std::string written;
        while (const latex::ExtractedPart* part = next_part(text, written)) {
            written += part->source;
        }
        return written;
    }

    void clean(Node* node, int depth) {
        const auto type = cmark_node_get_type(node);
        const std::string_view literal = literal_of(node);
        if (type == CMARK_NODE_TEXT) {
            become_text(node, std::string(literal));
        } else if (type == CMARK_NODE_CODE_BLOCK) {
            indented_block(node, depth);
        } else if (type == CMARK_NODE_CODE || (trusted_ && (type == CMARK_NODE_HTML_BLOCK ||
                                                            type == CMARK_NODE_HTML_INLINE))) {
            cmark_node_set_literal(node, as_written(literal).c_str());
        } else if (type == CMARK_NODE_HTML_BLOCK) {
            replace_node(node, CMARK_NODE_CODE_BLOCK, as_written(literal));
        } else if (type == CMARK_NODE_HTML_INLINE) {
            if (!base::is_one_of(literal, {"<br>", "<br/>", "<br />"}) ||
                !is_inside(node, "table")) {
                become_text(node, std::string(literal));
            }
        } else if (type == CMARK_NODE_SOFTBREAK && !trusted_) {
            replace_node(node, CMARK_NODE_LINEBREAK, ""); // Nobody here wraps lines by hand.
        } else if (type == CMARK_NODE_IMAGE && !trusted_) {
            // It leads into the model's sandbox, or to a stranger.
            become_text(node, "(Figure: " + text_below(node) + ")");
        } else if (type == CMARK_NODE_LINK && !trusted_ &&
                   as_written(cmark_node_get_url(node)).starts_with("sandbox:")) {
            sandbox_link(node, depth);
        } else if (type == CMARK_NODE_LINK && !trusted_ &&
                   !is_web_address(cmark_node_get_url(node))) {
            become_text(node, "[" + text_below(node) + "](" + cmark_node_get_url(node) + ")");
        } else if (depth > deepest_nesting &&
                   (type & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_INLINE) {
            become_text(node, text_below(node));
        } else {
            container(node, depth);
        }
    }

    /// OpenAI's models link to the files that their code saved.
    void sandbox_link(Node* node, int depth) {
        const std::string url = as_written(cmark_node_get_url(node));
        const std::string name = url.substr(url.find_last_of(":/") + 1);
        if (const auto* files = parse_options_.saved_files;
            files != nullptr && depth <= deepest_nesting) {
            for (const auto& [saved, target] : *files) {
                if (name == saved ||
                    name == base::percent_encoded(saved, "._-", base::NonAscii::encoded)) {
                    cmark_node_set_url(node, target.c_str());
                    container(node, depth);
                    return;
                }
            }
        }
        become_text(node, text_below(node));
    }

    void container(Node* node, int depth) {
        const auto type = cmark_node_get_type(node);
        if (depth > deepest_nesting &&
            (type == CMARK_NODE_LIST || type == CMARK_NODE_BLOCK_QUOTE)) {
            replace_node(node, CMARK_NODE_CODE_BLOCK, as_written(text_below(node)));
            return;
        }
        if (type == CMARK_NODE_LINK) {
            cmark_node_set_url(node, as_written(cmark_node_get_url(node)).c_str());
            cmark_node_set_title(node, "");
        } else if (type == CMARK_NODE_HEADING) {
            cmark_node_set_heading_level(
                node, std::max(cmark_node_get_heading_level(node), parse_options_.top_level));
        }
        clean_children(node, depth);
        if (type == CMARK_NODE_PARAGRAPH) {
            trim_paragraph(node);
        }
    }

    static std::string text_below(Node* root) {
        std::string text;
        for (Node* node : nodes_from(root)) {
            const bool parts_words = is_blank(node) || is_named(node, "paragraph");
            text += parts_words ? " " : literal_of(node);
        }
        return text;
    }

    /// Models indent their prose and formulas far more often than their code.
    void indented_block(Node* node, int depth) {
        const auto literal = literal_of(node);
        const bool is_prose = literal.find(latex::token_start) != std::string_view::npos &&
                              literal.find_first_of("\"=;{") == std::string_view::npos &&
                              literal.find("('") == std::string_view::npos;
        if (!is_prose || depth > deepest_nesting) {
            replace_node(node, CMARK_NODE_CODE_BLOCK, as_written(literal));
            return;
        }
        const Tree prose = parse_markdown(literal);
        clean_children(prose.get(), depth);
        for (Node* block : children_of(prose.get())) {
            insert_before(node, block);
        }
        cmark_node_free(node);
    }

    void become_text(Node* node, const std::string& text) {
        for (std::string_view rest = text; !rest.empty();) {
            std::string plain;
            const latex::ExtractedPart* part = next_part(rest, plain);
            std::ranges::replace_if(plain, base::is_space, ' '); // `&NewLine;` is one.
            if (!plain.empty()) {
                insert_before(node, new_node(CMARK_NODE_TEXT, base::printable(plain)));
            }
            if (part != nullptr) {
                put_back(node, *part);
            }
        }
        cmark_node_free(node);
    }

    void put_back(Node* place, const latex::ExtractedPart& part) {
        const bool is_code = part.kind == latex::ExtractedPart::Kind::code;
        if (is_code && !parse_options_.programs) {
            // A block with no language, after a program, is its output.
            const bool follows = &part > parts_.data() && &part - 1 == last_program_;
            if (is_program(part.language) || (follows && part.language.empty())) {
                last_program_ = is_program(part.language) ? &part : nullptr;
                return;
            }
        }
        Node* parent = cmark_node_parent(place);
        const bool is_block = part.kind != latex::ExtractedPart::Kind::inline_formula &&
                              cmark_node_get_type(parent) == CMARK_NODE_PARAGRAPH;
        Node* node = new_node(is_block ? CMARK_NODE_CODE_BLOCK : CMARK_NODE_CODE, part.content);
        if (!is_code) {
            mark_as_formula(node);
        }
        if (!is_block) {
            insert_before(place, node);
            return;
        }
        const std::string language(is_code ? harmless_language(part.language) : "latex");
        cmark_node_set_fence_info(node, language.c_str());
        Node* before = cmark_node_new(CMARK_NODE_PARAGRAPH);
        while (cmark_node_first_child(parent) != place) {
            cmark_node_append_child(before, cmark_node_first_child(parent));
        }
        insert_before(parent, before);
        trim_paragraph(before);
        insert_before(parent, node);
    }

    const std::vector<latex::ExtractedPart>& parts_;
    const ParseOptions& parse_options_;
    bool trusted_;
    const latex::ExtractedPart* last_program_ = nullptr;
};

} // namespace

Tree parse_text(std::string_view text, const ParseOptions& parse_options) {
    const std::string printable = base::printable(text);
    const latex::ExtractedText extracted = latex::extract_math(printable, parse_options.text_kind);
    Tree tree(cmark_node_new(CMARK_NODE_DOCUMENT), cmark_node_free);
    parse_in_pieces(extracted.text, extracted, parse_options, [&](Node* piece) {
        for (Node* block : children_of(piece)) {
            cmark_node_append_child(tree.get(), block);
        }
    });
    return tree;
}

void parse_in_pieces(std::string_view blocks, const latex::ExtractedText& extracted,
                     const ParseOptions& parse_options, const std::function<void(Node*)>& use) {
    Cleaner cleaner(extracted.parts, parse_options);
    for (std::string_view rest = blocks; !rest.empty();) {
        const auto size = parse_options.text_kind == latex::TextKind::trusted_markdown
                              ? rest.size()
                              : next_piece_size(rest);
        const Tree piece = parse_markdown(with_flanking_mended(rest.substr(0, size)));
        cleaner.clean_children(piece.get(), 0);
        use(piece.get());
        rest.remove_prefix(size);
    }
}

Tree formula_tree(std::string_view latex) {
    Tree tree(cmark_node_new(CMARK_NODE_DOCUMENT), cmark_node_free);
    Node* node = new_node(CMARK_NODE_CODE_BLOCK, base::printable(latex));
    mark_as_formula(node);
    cmark_node_append_child(tree.get(), node);
    return tree;
}

Tree inline_formula_tree(std::string_view latex) {
    Tree tree(cmark_node_new(CMARK_NODE_DOCUMENT), cmark_node_free);
    Node* paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
    Node* node = new_node(CMARK_NODE_CODE, base::printable(latex));
    mark_as_formula(node);
    cmark_node_append_child(paragraph, node);
    cmark_node_append_child(tree.get(), paragraph);
    return tree;
}

std::string_view harmless_language(std::string_view language) {
    const bool is_known = base::is_one_of(
        language, {"",   "python", "py",    "bash", "sh",   "shell", "console", "javascript",
                   "js", "json",   "latex", "tex",  "r",    "julia", "matlab",  "mathematica",
                   "c",  "cpp",    "java",  "rust", "lean", "sql",   "csv",     "yaml"});
    return is_known ? language : "text";
}

} // namespace mathsolver::report

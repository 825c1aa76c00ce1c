#include "report/html.hpp"

#include "base/embedded.hpp"
#include "base/os/read_file.hpp"
#include "base/os/wheel_folder.hpp"
#include "base/placeholders.hpp"
#include "base/text.hpp"
#include "latex/rewrite.hpp"

#include <mathsolver/error.hpp>

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>
#include <cstdlib>

namespace mathsolver::report {
namespace {

std::filesystem::path katex_folder() {
    if (const char* chosen = std::getenv("MATHSOLVER_KATEX"); chosen != nullptr && *chosen != 0) {
        return chosen;
    }
    const auto& wheel = base::wheel_folder();
    return wheel.empty() ? "/usr/share/javascript/katex" : wheel / "katex";
}

std::string katex_file(std::string_view name) {
    const std::filesystem::path folder = katex_folder();
    if (std::error_code error; !std::filesystem::is_regular_file(folder / name, error)) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("--format html needs KaTeX, and there is no {}. Install it (apt "
                                "install libjs-katex), or set MATHSOLVER_KATEX to the folder that "
                                "holds katex.min.js.",
                                base::printable((folder / name).string())));
    }
    return base::read_file(folder / name, "KaTeX's file", 8);
}

std::string sha256_base64(std::string_view text) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
    SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data());
    return base::to_base64({reinterpret_cast<const char*>(hash.data()), hash.size()});
}

} // namespace

std::string html_text(std::string_view text) {
    std::string out;
    for (const char c : base::printable(text)) {
        switch (c) {
        case '&': out += "&amp;"; break;
        case '<': out += "&lt;"; break;
        case '>': out += "&gt;"; break;
        case '"': out += "&quot;"; break;
        default: out += c;
        }
    }
    return out;
}

std::string to_html(Tree tree) {
    for (Node* node : nodes_from(tree.get())) {
        if (is_formula(node)) {
            const bool display = cmark_node_get_type(node) == CMARK_NODE_CODE_BLOCK;
            const auto latex =
                html_text(latex::rewrite_latex(literal_of(node), latex::Dialect::katex));
            replace_node(node, display ? CMARK_NODE_HTML_BLOCK : CMARK_NODE_HTML_INLINE,
                         display ? "<div class=\"math display\">" + latex + "</div>"
                                 : "<span class=\"math\">" + latex + "</span>");
        }
    }
    // The only HTML that an untrusted tree holds is ours.
    const std::unique_ptr<char, void (*)(void*)> html(
        cmark_render_html(tree.get(), CMARK_OPT_UNSAFE, nullptr), std::free);
    return std::string(base::trim(html.get()));
}

PageFrame::PageFrame() : script_(katex_file("katex.min.js")) {
    script_.append("\n").append(base::embedded_file("report/page/page.js"));
    base::replace_all(script_, "\r\n", "\n"); // As the browser does before it takes the hash.
    script_hash_ = sha256_base64(script_);
    style_ = take_fonts(katex_file("katex.min.css"));
    style_.append("\n").append(base::embedded_file("report/page/page.css"));
}

std::string PageFrame::take_fonts(std::string_view css) {
    constexpr std::string_view opener = "@font-face";
    constexpr std::string_view source = "src:url(";
    std::string others;
    for (auto at = css.find(opener); at != std::string_view::npos; at = css.find(opener)) {
        others += css.substr(0, at);
        const auto rule = css.substr(at, std::min(css.find('}', at), css.size()) + 1 - at);
        css.remove_prefix(at + rule.size());
        const auto start = rule.find(source);
        if (start == std::string_view::npos) {
            others += rule;
            continue;
        }
        // Of the font's files the first is WOFF2.
        const auto files = rule.substr(start + source.size());
        const auto file = files.substr(0, files.find(')'));
        fonts_.push_back(
            {std::filesystem::path(file).stem().string(),
             fmt::format("{}{}data:font/woff2;base64,{}){}\n", rule.substr(0, start), source,
                         base::to_base64(katex_file(file)),
                         files.substr(std::min(files.find_first_of(";}"), files.size())))});
    }
    return others.append(css);
}

std::string PageFrame::opening(std::string_view title, std::string_view language) const {
    return base::fill_template(base::embedded_file("report/page/opening.html"),
                               {{"script_hash", script_hash_},
                                {"title", html_text(base::excerpt(title, 80))},
                                {"language", std::string(language)},
                                {"style", style_}},
                               "The page");
}

std::string PageFrame::closing(const FontNeeds& needs) const {
    std::string out = "</main>\n";
    if (needs.has_formulas()) {
        out += "<style>\n";
        for (const auto& [name, rule] : fonts_) {
            if (needs.includes(name)) {
                out += rule;
            }
        }
        out.append("</style>\n<script>").append(script_).append("</script>\n");
    }
    return out + "</body>\n</html>\n";
}

} // namespace mathsolver::report

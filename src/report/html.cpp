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

/// Each font's list of files becomes the first of them, which is WOFF2, as data.
std::string with_fonts_inside(std::string_view css) {
    constexpr std::string_view source = "src:url(";
    std::string out;
    for (auto at = css.find(source); at != std::string_view::npos; at = css.find(source)) {
        out += css.substr(0, at);
        css.remove_prefix(at + source.size());
        out += fmt::format("src:url(data:font/woff2;base64,{})",
                           base::to_base64(katex_file(css.substr(0, css.find(')')))));
        css.remove_prefix(std::min(css.find_first_of(";}"), css.size()));
    }
    return out.append(css);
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
    style_ = with_fonts_inside(katex_file("katex.min.css"));
    style_.append("\n").append(base::embedded_file("report/page/page.css"));
}

std::string PageFrame::opening(std::string_view title) const {
    return base::fill_template(base::embedded_file("report/page/opening.html"),
                               {{"script_hash", script_hash_},
                                {"title", html_text(base::excerpt(title, 80))},
                                {"style", style_}},
                               "The page");
}

std::string PageFrame::closing() const {
    return "</main>\n<script>" + script_ + "</script>\n</body>\n</html>\n";
}

} // namespace mathsolver::report

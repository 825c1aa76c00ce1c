#include "cli/text/prose.hpp"

#include "base/text.hpp"
#include "latex/delimiters.hpp"
#include "support/harness.hpp"

#include <random>

namespace mathsolver::test {
namespace {

/// With each styled stretch in angle brackets.
std::string streamed(std::string_view text, std::size_t first, std::size_t step) {
    cli::Prose prose;
    std::string marked;
    cli::Style style = cli::Style::plain;
    const auto add = [&](const std::vector<cli::Span>& spans) {
        for (const auto& span : spans) {
            if (span.style != style) {
                marked.append(style == cli::Style::plain ? "" : "»")
                    .append(span.style == cli::Style::plain ? "" : "«");
            }
            style = span.style;
            REQUIRE(base::is_utf8(span.text));
            marked += span.text;
        }
    };
    add(prose.feed(text.substr(0, first)));
    for (std::size_t at = first; at < text.size(); at += step) {
        add(prose.feed(text.substr(at, step)));
    }
    add(prose.finish());
    add({cli::Span()});
    return marked;
}

void check_at_every_split(std::string_view text, std::string_view wanted) {
    CHECK(streamed(text, 0, 1) == wanted);
    for (std::size_t split = 0; split <= text.size(); ++split) {
        REQUIRE(streamed(text, split, text.size()) == wanted);
    }
}

std::string shown_so_far(std::string_view text) {
    std::string shown;
    for (const auto& span : cli::Prose().feed(text)) {
        shown += span.text;
    }
    return shown;
}

} // namespace

TEST_CASE("formulas are found in every delimiter") {
    check_at_every_split(R"(根是 \(x^2\), $y_1$, $ z^3 $ and $2\pi$.)", "根是 x², y₁, z³ and 2π.");
    check_at_every_split("So $$a^2$$, and\n\\[\nb^2\n\\]\nthen", "So \n    a²,\nand\n    b²\nthen");
    check_at_every_split("1. Add:\n   \\[ x^2\n\n\\]\n\nNext", "1. Add:\n       x²\n\nNext");
    check_at_every_split(R"(\begin{align*}a&=1\\bc&=2\end{align*})", "     a = 1\n    bc = 2");
    check_at_every_split(R"(It is \boxed{\frac{1}{2}}, or $\$5$.)", "It is 1/2, or $5.");
}

TEST_CASE("a matrix that the window would break goes on one line") {
    const auto* matrix = R"($$\begin{bmatrix}10&20\\30&40\end{bmatrix}$$)";
    CHECK(cli::typeset(matrix, 15).at(0).text == "    ⎡ 10  20 ⎤\n    ⎣ 30  40 ⎦");
    CHECK(cli::typeset(matrix, 14).at(0).text == "    [10, 20; 30, 40]");
}

TEST_CASE("prices, code and unfinished formulas stay as they are") {
    for (const auto* text :
         {"It costs $5 and $10.", "From $5-$10, or US$3/US$4.", "Pay 5 $ + 6 $ now", "$HOME/$USER",
          "$20 for one\n$x", R"(C:\temp\frac and \(x^2)", "$$ never\n\nclosed $$",
          "x**2 + y**2, 2 * 3 * 4, a*b*c"}) {
        check_at_every_split(text, text);
    }
    check_at_every_split(R"(\$5 is $x^2$ of $8)", "$5 is x² of $8");
    check_at_every_split("Use `$x^2$ **a**` here", "Use «`$x^2$ **a**`» here");
    check_at_every_split("```python\n# \\(a\\) $b$\n```\n$c^2$", "«# \\(a\\) $b$\n»c²");
}

TEST_CASE("headings, emphasis and bullets") {
    check_at_every_split("## Step $x^2$\n- **One:** a *real* root\n* two",
                         "«Step x²»\n• «One:» a «real» root\n• two");
    check_at_every_split("**never closed\nplain #1 -2", "«never closed»\nplain #1 -2");
}

TEST_CASE("only what is unfinished is held back") {
    CHECK(shown_so_far("A plain sentenc") == "A plain sentenc");
    CHECK(shown_so_far("So $x^2$") == "So x²");
    CHECK(shown_so_far("So \\(x^") == "So ");
    CHECK(shown_so_far("It costs $5 per kilo") == "It costs $5 per kilo");
    CHECK(shown_so_far("\\[" + std::string(9000, 'x')).size() == 9002);
}

TEST_CASE("no split of any text changes what is shown") {
    const auto pieces = base::split("$|$$|\\(|\\)|\\[|\\]|\\|*|**|`|```|\n| "
                                    "|#|-|x|5|or|é|{|}|\\boxed|\\begin{cases}|\\end{cases}",
                                    '|');
    std::mt19937 random(1);
    for (int round = 0; round < 3000; ++round) {
        std::string text;
        for (auto count = random() % 16; count > 0; --count) {
            text += pieces[random() % pieces.size()];
        }
        REQUIRE_MESSAGE(streamed(text, 0, 1) == streamed(text, text.size(), 1), text);
    }
}

TEST_CASE("real replies show no delimiter and no common command" *
          doctest::skip(outside_data().empty())) {
    const std::string file = read_file(outside_data() / "problems/math-qwen-outputs.jsonl");
    std::size_t replies = 0;
    for (const auto line : base::split(base::trim(file), '\n')) {
        const json::value row = base::parse_json(line).value();
        for (const auto& reply : row.at("code").as_array()) {
            const std::string_view text = reply.as_string();
            const std::string shown = streamed(text, 0, 5);
            CHECK(shown == streamed(text, text.size(), 1));
            for (const auto* raw :
                 {"\\(", "\\)", "\\[", "\\]", "\\frac", "\\boxed", "\\text", "\\cdot"}) {
                CHECK_MESSAGE(occurrences(shown, raw) == 0, std::string(raw), " in ",
                              shown.substr(0, 80));
            }
            ++replies;
        }
    }
    CHECK(replies > 200);
}

TEST_CASE("reports, the terminal and Python tell the same dollars from prices") {
    for (const auto& row : fixture_rows("dollars.jsonl")) {
        const std::string text(base::string_field(row, "text"));
        CAPTURE(text);
        json::array formulas;
        std::string unambiguous; // With `\(` and `\[` for the dollars of formulas.
        latex::FormulaFinder finder(text);
        for (std::size_t at = 0; at < text.size();) {
            const auto found = text[at] == '$' ? finder.find(at) : std::nullopt;
            const std::size_t size = found ? found->size : (text[at] == '\\' ? 2 : 1);
            if (found) {
                formulas.emplace_back(base::trim(found->latex));
                unambiguous.append(found->display ? "\\[" : "\\(")
                    .append(found->latex)
                    .append(found->display ? "\\]" : "\\)");
            } else {
                unambiguous += text[at] == '$' ? "\\$" : text.substr(at, size);
            }
            at += size;
        }
        CHECK(formulas == row.at("formulas").as_array());
        check_at_every_split(text, streamed(unambiguous, 0, 1));
    }
}

TEST_CASE("emphasis in Chinese needs no spaces, wherever the stream is split") {
    const std::string_view text = "**验证：**由步骤1**“结论”**得 *注意：*长*宽*高";
    for (std::size_t first = 0; first <= text.size(); ++first) {
        CHECK(streamed(text, first, 1) == "«验证：»由步骤1«“结论”»得 «注意：»长*宽*高");
    }
}

TEST_CASE("a line is readable whether or not its LaTeX has delimiters") {
    const auto shown = [](std::string_view line) { return cli::readable_line(line, 100); };
    CHECK(shown(R"(We have \(\frac{1}{2} \le 6\) apples.)") == "We have 1/2 ≤ 6 apples.");
    CHECK(shown(R"(&= x^{2} + \pi \\)") == "= x² + π");
    CHECK(shown(R"($$ \sqrt{2} \le 1)") == "√2 ≤ 1");
    CHECK(shown(R"(So 3 \le 2 \text{ in the end} holds)") == "So 3 ≤ 2 in the end holds");
    for (const std::string_view plain : {"- 3 * 2 = 6", "two apples", "$5 and $6", "x^2"}) {
        CHECK(shown(plain) == plain);
    }
}

} // namespace mathsolver::test

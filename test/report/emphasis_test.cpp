#include "report/markup.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

std::string with_emphasis(std::string_view text, bool html) {
    const auto written = report::Markup{html}.text(text, {latex::TextKind::model_markdown});
    return std::string(report::without_paragraph(written));
}

} // namespace

TEST_CASE("emphasis beside punctuation needs no space, and Markdown gains one") {
    struct Case {
        std::string text, html, markdown;
    };
    for (const auto& [text, html, markdown] : std::initializer_list<Case>{
             {"**验证：**由此**结论：**成立",
              "<strong>验证：</strong>由此<strong>结论：</strong>成立",
              "**验证：** 由此**结论：** 成立"},
             {"由**“定理”**可知", "由<strong>“定理”</strong>可知", "由 **“定理”** 可知"},
             {"**(1)**求导", "<strong>(1)</strong>求导", "**(1)** 求导"},
             {"*注意：*这里", "<em>注意：</em>这里", "*注意：* 这里"},
             {"***甲。***乙", "<em><strong>甲。</strong></em>乙", "***甲。*** 乙"},
             {"~~错。~~对", "<del>错。</del>对", "~~错。~~ 对"},
             {"用**`f`**算", "用<strong><code>f</code></strong>算", "用 **`f`** 算"},
             {"**答：**$x$", R"(<strong>答：</strong><span class="math">x</span>)", "**答：** $x$"},
             {"**Answer:**42", "<strong>Answer:</strong>42", "**Answer:** 42"},
             {"是**偶数**，故", "是<strong>偶数</strong>，故", "是**偶数**，故"}}) {
        CHECK(with_emphasis(text, true) == html);
        CHECK(with_emphasis(text, false) == markdown);
    }
}

TEST_CASE("stars that multiply, and those in code, stay") {
    for (const std::string text : {"长*（宽+1）*高", "x**(2) + (y+1)**3", "**未完：由"}) {
        CHECK(with_emphasis(text, true) == text);
    }
    CHECK(with_emphasis("`**甲：**乙`", true) == "<code>**甲：**乙</code>");
}

} // namespace mathsolver::test

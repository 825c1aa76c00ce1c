#include "report/markdown.hpp"

#include <doctest/doctest.h>

#include <ostream>

namespace mathsolver::test {

using report::literal_text;
using report::safe_markdown;

TEST_CASE("mathematics comes between dollars, and code is left alone") {
    CHECK(safe_markdown("The root is \\(r=\\sqrt{7}\\)\n```python\nprint('\\(')\n```") ==
          "The root is $r=\\sqrt{7}$\n\n```python\nprint('\\(')\n```");
    CHECK(safe_markdown("So\n\\[\na\n+ b\n\\]\nholds") == "So\n$$\na + b\n$$\nholds");
    CHECK(safe_markdown("`\\(x\\) <b>` and **bold** $a_1$") == "`\\(x\\) <b>` and **bold** $a_1$");
    CHECK(safe_markdown("So \\boxed{2^{10}}.") == "So $\\boxed{2^{10}}$.");
    CHECK(safe_markdown("It costs $5, or $6 with $x$.") == "It costs \\$5, or \\$6 with $x$.");
}

TEST_CASE("a model's text cannot open HTML, load an image or link to a script") {
    CHECK(safe_markdown("<script>alert(1)</script> x < 3") ==
          "\\<script>alert(1)\\</script> x < 3");
    CHECK(safe_markdown("$<img src=x>$ <!-- hide") == "$< img src=x>$ \\<!-- hide");
    CHECK(safe_markdown("![plot](https://example.com/a.png)") == "(Figure: plot)");
    CHECK(safe_markdown("![a [b]](https://example.com)") == "!\\[a [b]](https://example.com)");
    CHECK(safe_markdown("[a](javascript:x) [b](https://example.com)") ==
          "[a]\\(javascript:x) [b](https://example.com)");
    CHECK(safe_markdown("[a]: javascript:x") == "[a]\\: javascript:x");
    CHECK(safe_markdown("| `a | <b>` |") == "| \\`a | \\<b>\\` |");
}

TEST_CASE("a model's text cannot swallow or outrank the rest of the report") {
    CHECK(safe_markdown("```\nnever closed") == "```\nnever closed\n```");
    CHECK(safe_markdown("- a\n  ```\n  x\n<b>\n  ```") == "- a\n\n```\nx\n<b>\n```");
    CHECK(safe_markdown("$$ never closed") == "\\$\\$ never closed");
    CHECK(safe_markdown("# Answer\n#### Step") == "### Answer\n#### Step");
    CHECK(report::code_block("a ```` b\n", "text") == "`````text\na ```` b\n`````");
    CHECK(report::display_math("5$$ <b>") == "$$\n5\\$\\$ < b>\n$$");
}

TEST_CASE("a question reads as it was typed") {
    CHECK(literal_text("solve y'' + 4y = 0 (for x < 3)") == "solve y'' + 4y = 0 (for x < 3)");
    CHECK(literal_text("2*x*3 and a_1, \\int, $a_1*b$") == "2\\*x\\*3 and a\\_1, \\\\int, $a_1*b$");
    CHECK(literal_text("# one\n- two\n1. three <b>") == "\\# one  \n\\- two  \n1\\. three \\<b>");
}

} // namespace mathsolver::test

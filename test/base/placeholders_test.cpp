#include "base/placeholders.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE("each placeholder is filled once, and LaTeX's double braces stay") {
    const base::Placeholders values{{"one", "{{two}}"}, {"two", "2"}};
    CHECK(base::fill_template("{{one}} {{ two }} {{{two}}}", values, "") == "{{two}} 2 {2}");
    CHECK(base::fill_template(R"(x^{{2}} \frac{{a}}{b} {{)", values, "") ==
          R"(x^{{2}} \frac{{a}}{b} {{)");
}

TEST_CASE("an unknown placeholder is named, with its line and the known ones") {
    const base::Placeholders values{{"one", "1"}, {"two", "2"}};
    const Error error = error_from([&] { base::fill_template("a\n{{One}}", values, "my.md"); });
    CHECK(error.kind() == ErrorKind::invalid_input);
    CHECK(std::string(error.what()) ==
          "my.md has the unknown placeholder {{One}} on line 2. Use one of: {{one}}, {{two}}.");
}

TEST_CASE_FIXTURE(TempFolder, "a template saved on Windows reads the same") {
    CHECK(base::read_template(write("t.md", "\xEF\xBB\xBF# a\r\nb"), "--flag") == "# a\nb");
    CHECK(error_from([&] { base::read_template(path() / "none", "--flag"); }).what() ==
          Has("--flag"));
}

} // namespace mathsolver::test

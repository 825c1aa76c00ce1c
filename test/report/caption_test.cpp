#include "report/caption.hpp"

#include "report/markup.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

std::string caption_from(const std::string& name, const std::string& code = "") {
    return report::caption_of({name, "", std::nullopt}, {{"python", code, "", 0}});
}

} // namespace

TEST_CASE("a figure's caption is the title that its code gave it") {
    const std::string two = "plt.title('Roots')\nplt.savefig('a.png')\n"
                            "ax.set_title(\"Graph of $\\\\sin x$\", pad=2)\n"
                            "fig.savefig(os.path.join(folder, \"b.png\"))";
    CHECK(caption_from("a.png", two) == "Roots");
    CHECK(caption_from("b.png", two) == R"(Graph of $\sin x$)");
    CHECK(caption_from("a.png",
                       "f = graph({\"title\": \"阻尼\", \"x\": \"t\"})\nf.savefig('a.png')") ==
          "阻尼");
    CHECK(caption_from("a.png", "a.set_title('L'); b.set_title('R'); f.suptitle(r'$\\nu$')\n"
                                "f.savefig('a.png')") == R"($\nu$)");
}

TEST_CASE("a title that is computed, or is another figure's, gives way to the name's words") {
    for (const std::string code :
         {"plt.title(f'n = {n}')", "plt.title('n = ' + n)", "plt.title('n = {}'.format(n))",
          "a.set_title('L'); b.set_title('R')", "plt.title('Old'); plt.close()",
          "plt.title('Old'); plt.savefig('old.png')", "plt.title('''Long''')", "plt.title('"}) {
        CAPTURE(code);
        CHECK(caption_from("damped_wave.png", code + "\nplt.savefig('damped_wave.png')") ==
              "Damped wave");
    }
    for (const char* name : {"figure_1.png", "plot.png", "cfile_68a1f0c2.png", ".png", ""}) {
        CHECK(caption_from(name).empty());
    }
}

TEST_CASE("a caption keeps its formulas, unless one could end it") {
    const report::Markup markdown;
    CHECK(markdown.figure(R"(Graph of \(x^2\))", "a.png") == "![Graph of $x^2$](a.png)");
    CHECK(occurrences(markdown.figure("$x](https://example.com/a.png)^2$", "a.png"), "](") == 1);
}

} // namespace mathsolver::test

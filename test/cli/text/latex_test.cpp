#include "cli/text/latex.hpp"

#include "base/text.hpp"
#include "support/harness.hpp"

#include <random>

namespace mathsolver::test {
namespace {

void check_formulas(std::initializer_list<std::pair<const char*, const char*>> cases) {
    for (const auto& [latex, wanted] : cases) {
        CHECK(cli::formula_line(latex) == wanted);
    }
}

std::string displayed(std::string_view latex) {
    std::string text;
    for (const auto& line : cli::formula_lines(latex)) {
        text += line + "\n";
    }
    return text;
}

} // namespace

TEST_CASE("symbols, scripts and spaces") {
    check_formulas({
        {R"(x^2+\sqrt{2})", "x² + √2"},
        {R"(- 2 x y-(-3)\le\pm\alpha_{n+1})", "-2xy - (-3) ≤ ±αₙ₊₁"},
        {R"(x^23, a_i^{-1}, 30^\circ, f''(x))", "x²3, aᵢ⁻¹, 30°, f''(x)"},
        {R"(2\sin x\cos{\left(x \right)}+\ln^2|x-1|)", "2 sin x cos(x) + ln² |x - 1|"},
        {R"(\int_0^1 x\,\mathrm{d}x=\sum\limits_{k=1}^\infty a_k)", "∫₀¹ x dx = ∑ₖ₌₁^∞ aₖ"},
        {R"(\lim_{x \to 0} \frac{\sin x}{x})", "lim[x→0] (sin x)/x"},
        {R"(\{x\in\mathbb{R} | x \not= 1{,}000.5\})", "{x ∈ ℝ | x ≠ 1,000.5}"},
        {R"(\boxed{5\text{ cm, if $n^2$ is 50\%}})", "5 cm, if n² is 50%"},
        {R"(x=1\quad\text{or}\quad x=-1)", "x = 1  or  x = -1"},
        {R"(\binom{n}{2}\equiv{n\choose k}\pmod{7})", "C(n, 2) ≡ C(n, k) (mod 7)"},
        {R"(\hat{x}+\overline{z+w}+\vec{AB})", "x\u0302 + overline(z + w) + vec(AB)"},
        {R"(\frac{d}{dx}\left(x\right)=\frac{dy}{dx})", "d/dx (x) = dy/dx"},
        {R"(no solution)", "no solution"},
        {R"(\unknown{x^2}{b}+\other y)", R"(\unknown{x²}{b} + \other y)"},
    });
    CHECK(cli::answer_line(R"((a) \frac12; (b) -2)") == "(a) 1/2; (b) -2");
    CHECK(cli::answer_line("(1, 2); (3, 4)") == "(1, 2); (3, 4)");
}

TEST_CASE("brackets stay wherever the meaning needs them") {
    check_formulas({
        {R"(\frac{-b\pm\sqrt{b^2-4ac}}{2a})", "(-b ± √(b² - 4ac))/(2a)"},
        {R"(\frac12 x+\frac{1}{2x}+\frac{x}{2})", "(1/2)x + 1/(2x) + x/2"},
        {R"(\frac{\frac{a}{b}}{\frac{c}{d}})", "(a/b)/(c/d)"},
        {R"(\frac12\text{base}, \frac{1}{dn}, \frac{e^\pi}{2})", "(1/2)base, 1/(dn), (e^π)/2"},
        {R"(9.8\,\mathrm{m/s}^2+\boxed{\phantom{0}})", "9.8 m/s² + □"},
        {R"(1\div\frac34)", "1 ÷ (3/4)"},
        {R"(2\frac{1}{3}, 2\frac{x}{3})", "2 1/3, 2(x/3)"},
        {R"(\frac{a}{b}^2, \left(\frac{a}{b}\right)^2, \frac{n}{2}!)", "(a/b)², (a/b)², (n/2)!"},
        {R"(\frac{1}{(x+1)(x-1)}, \frac{1}{(x+1)^2}, \frac{1}{n!})",
         "1/((x + 1)(x - 1)), 1/(x + 1)², 1/n!"},
        {R"(\sin\frac{\pi}{2}, {a+b\over c})", "sin(π/2), (a + b)/c"},
        {R"(\sqrt{2}x, \sqrt{2x}, \sqrt{x}^3, \sqrt{x^3}, \sqrt{n!})",
         "√2·x, √(2x), (√x)³, √(x³), √(n!)"},
        {R"(\sqrt[3]{8}, x^2\sqrt[5]{y}, \sqrt[q]{x})", "∛8, x²·⁵√y, x^(1/q)"},
        {R"(e^{-x^2}, x^{\frac12}, e^{i\pi}, e^\pi x)", "e^(-x²), x^(1/2), e^(iπ), e^π x"},
        {R"({x^2}^3, 2^{3^4}, x^{1.5}, a_{bc})", "(x²)³, 2^(3⁴), x^1.5, a_(bc)"},
    });
}

TEST_CASE("matrices, cases and aligned equations take lines when they are displayed") {
    const auto* product = R"(A=\begin{pmatrix}1&-2\\30&4\end{pmatrix}x)";
    CHECK(cli::formula_line(product) == "A = (1, -2; 30, 4)x");
    CHECK(displayed(product) == "A = ⎛  1  -2 ⎞x\n    ⎝ 30   4 ⎠\n");
    CHECK(displayed(R"(\left[\begin{matrix}a\\b\\c\end{matrix}\right]^T)") ==
          "⎡ a ⎤ᵀ\n⎢ b ⎥\n⎣ c ⎦\n");
    const auto* absolute = R"(\begin{cases}x,&x\ge0\\[2pt]-x,&\text{else}\end{cases})";
    CHECK(cli::formula_line(absolute) == "{x, x ≥ 0; -x, else}");
    CHECK(displayed(absolute) == "⎧ x,   x ≥ 0\n⎩ -x,  else\n");
    CHECK(displayed(R"(\begin{aligned}f(x)&=x+x\\&=2x\\\end{aligned})") ==
          "f(x) = x + x\n     = 2x\n");
}

TEST_CASE("any text converts, however broken or deep") {
    for (const auto* opening :
         {"{", "\\sqrt", "\\frac{", "x^{", "\\text{$", "\\begin{pmatrix}", "\\sqrt["}) {
        std::string deep;
        for (int i = 0; i < 20'000; ++i) {
            deep += opening;
        }
        CHECK(cli::formula_line(deep) == deep);
    }
    const auto pieces = base::split(
        R"({ } [ ] ^ _ & \\ \ $ | x 1 - é \frac \sqrt \left \right \text )"
        R"(\begin{array} \begin{cases} \begin \end \over \not \hat \limits \, \underbrace)",
        ' ');
    std::mt19937 random(1);
    for (int round = 0; round < 5000; ++round) {
        std::string latex;
        for (auto count = random() % 14; count > 0; --count) {
            latex += pieces[random() % pieces.size()];
        }
        REQUIRE_MESSAGE(base::is_utf8(displayed(latex)), latex);
    }
}

} // namespace mathsolver::test

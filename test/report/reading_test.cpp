#include "report/reading.hpp"

#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

struct AskedAndRead {
    std::string question;
    std::string reading;
};

} // namespace

TEST_CASE("a reading that only repeats the question is known") {
    for (const auto& pair : std::initializer_list<AskedAndRead>{
             {"Solve $x^2 - 7x + 12 = 0$.", "Solve $x^{2} - 7 x + 12 = 0$ for $x$."},
             {"solve x^2 = 2*x", "Solve $x^{2} = 2 x$ for $x$."},
             {R"(Factor \(x^3 - 8\))", "Factorise $x^{3} - 8$."},
             {R"(Differentiate $y = x^2 \sin x$.)",
              R"(Find the derivative of $y = x^{2} \sin\left(x\right)$ with respect to $x$.)"},
             {"Solve the system $2x + y = 5$, $x - y = 1$.",
              "Solve $2 x + y = 5$ and $x - y = 1$ together, for $x$ and $y$."},
             {"solve y' = y, y(0) = 1 and plot it",
              R"(Solve the differential equation $y' = y$ for $y{\left(x \right)}$, with )"
              R"($y\left(0\right) = 1$, and plot it.)"},
             {"Solve the following system:\n$x + y = 1/2$\n$x = y$",
              R"(Solve $x + y = \frac{1}{2}$ and $x = y$ together, for $x$ and $y$.)"},
             {"Find the domain of the function: $f(x) = x$", "For $f(x) = x$, find the domain."},
             {"解方程：$x^2 = 4$。", "Solve $x^{2} = 4$ for $x$."},
             {"求函数 $x^3$ 的导数。", "Find the derivative of $x^{3}$ with respect to $x$."}}) {
        CAPTURE(pair.question);
        CHECK(report::repeats_question(pair.reading, pair.question));
    }
}

TEST_CASE("a reading that settles or changes anything is shown") {
    for (const auto& pair : std::initializer_list<AskedAndRead>{
             {"Solve $ax = 1$.", "Solve $a x = 1$ for $x$."},
             {R"(Solve $\alpha x = 1$.)", R"(Solve $\alpha x = 1$ for $x$.)"},
             {"Solve $x + y = 1$ for $y$.", "Solve $x + y = 1$ for $x$."},
             {"Differentiate $x y$.", "Find the derivative of $x y$ with respect to $x$."},
             {"Solve $y' = t y$.", "Solve the differential equation $y' = t y$ for $y(x)$."},
             {"expand e^2x", "Expand $e^{2} x$."},
             {"expand e^2x", "Expand $e^{2 x}$."},
             {"Expand $x^10$.", "Expand $x^{10}$."},
             {"simplify 1/2 x", R"(Simplify $\frac{1}{2} x$.)"},
             {R"(Simplify $\sin x y$.)", R"(Simplify $\sin\left(x\right) y$.)"},
             {R"(Simplify $\sin x^2$.)", R"(Simplify $\sin\left(x\right)^{2}$.)"},
             {R"(Evaluate $\log 100$.)", R"(Evaluate $\ln 100$.)"},
             {R"(Evaluate $2\frac{1}{2}$.)", R"(Evaluate $2 \cdot \frac{1}{2}$.)"},
             {"evaluate 1,500 + 2", "Evaluate $1500 + 2$."},
             {"solve 1 = 1/2x", R"(Solve $1 = \frac{1}{2} x$ for $x$.)"},
             {"Find the range of $x^2$.", "For $x^{2}$, find the domain."},
             {"evaluate 1 2", "Evaluate $12$."},
             {"Factor $X^2 - x$.", "Factorise $x^{2} - x$."},
             {"Solve $x^2 = 4$, $x$ positive.", "Solve $x^{2} = 4$ for $x$."},
             {"Solve $x > 1$ or $x < 3$.", "Solve $x > 1$ and $x < 3$ together, for $x$."},
             {"Simplify $x^2 - 1$.", "Factorise $x^{2} - 1$."},
             {"integrate x to 3 from 1", "Integrate $x$ from $3$ to $1$."},
             {"Find $x +$ the derivative of $x$.", "Find the derivative of $x + x$."},
             {"求 $x^2 = 4$ 的正根。", "Solve $x^{2} = 4$ for $x$."},
             {"", "Solve $x = 1$ for $x$."}}) {
        CAPTURE(pair.question);
        CHECK_FALSE(report::repeats_question(pair.reading, pair.question));
    }
}

} // namespace mathsolver::test

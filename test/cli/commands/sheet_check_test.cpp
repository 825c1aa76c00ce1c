#include "support/program.hpp"

namespace mathsolver::test {

TEST_CASE("check --sheet finds a wrong answer, and a false line under a right one") {
    const TempFolder folder;
    std::ignore = folder.write("sheet.tex", R"(\begin{questions}
        \question Differentiate.
        \begin{parts}
        \part $x^3$ \begin{solution} $3x^2$ \end{solution}
        \part $e^{2x}$ \begin{solution} $e^{2x}$ \end{solution}
        \end{parts}
        \question Solve $x^2 = 9$.
        \begin{solution} As $3 \cdot 3 = 6$, we get $x = 3$ or $x = -3$. \end{solution}
        \question Prove it. \begin{solution} It is clear. \end{solution}
        \end{questions})");
    Program program(keyless_mathsolver_in(folder, {"check", "--sheet", "sheet.tex"}));
    CHECK(program.finish() == 1);
    CHECK(program.out == Has("✓ 1(a): 3x² is verified"));
    CHECK(program.out == Has("✗ 1(b): e²ˣ is refuted"));
    CHECK(program.out == Has("✗ 2: x = 3 or x = -3 is verified"));
    CHECK(program.out == Has("? 3: unchecked"));
    CHECK(program.out == Has("1 verified, 2 with an error, 1 not known"));
}

TEST_CASE("check --sheet says so if the sheet has no solutions") {
    const TempFolder folder;
    std::ignore = folder.write("sheet.md", "1. factor 12\n2. factor 15");
    Program program(keyless_mathsolver_in(folder, {"check", "--sheet", "sheet.md"}));
    CHECK(program.finish() == 2);
    CHECK(program.err == Has("no solutions to test"));
}

} // namespace mathsolver::test

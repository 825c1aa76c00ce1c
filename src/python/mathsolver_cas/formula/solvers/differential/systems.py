"""Systems y' = Ay, by eigenvalues and generalised eigenvectors."""

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.differential.tasks import VectorSystem
from ...answers import Answer
from ...declined import Declined
from ...lines import equal, shown_as, solutions, values_of
from ...recipes import linear_odes as recipes
from ...recipes.equations import polynomial_roots
from ...worksheet import Worksheet, chain

Solution = tuple[sp.Expr, sp.Matrix]
"""An exponential, and the vector that it multiplies."""


def _written(factor: sp.Expr, vector: sp.Matrix) -> str:
    return f"{to_latex(factor) * (factor != 1)} {to_latex(vector)}".strip()


def _for_eigenvalue(
    sheet: Worksheet, task: VectorSystem, value: sp.Expr, count: int
) -> list[Solution]:
    matrix, t, found = task.matrix, task.t, []
    shifted, growth = matrix - value * sp.eye(matrix.rows), sp.exp(sp.re(value) * t)
    chains = sheet.run("chains", recipes.chain_solutions, matrix, value, count)
    eigenvectors = [links[0] for links in chains if len(links) == 1]
    sheet.step(
        rf"For $\lambda = {to_latex(value)}$, solve $(A - \lambda I) v = 0$.",
        *(
            shown_as(
                f"{to_latex(shifted)} v = 0, \\quad v = {to_latex(v)}", equal(shifted * v, 0 * v)
            )
            for v in eigenvectors
        ),
    )
    for links in chains:
        if len(links) > 1:
            powers = [rf"(A - \lambda I){f'^{k}' * (k > 1)} w" for k in range(1, len(links))]
            terms = [f"{to_latex(t**k / sp.factorial(k))} {p}" for k, p in enumerate(powers, 1)]
            sheet.step(
                rf"There are too few eigenvectors, so take a $w$ with $(A - \lambda "
                rf"I)^{len(links)} w "
                rf"= 0$. It gives the solution $e^{{\lambda t}} \left(w + "
                rf"{' + '.join(terms)}\right)$.",
                shown_as(("w", links[0]), equal(shifted ** len(links) * links[0], 0 * links[0])),
                *(
                    shown_as((power, link), equal(shifted**k * links[0], link))
                    for k, (power, link) in enumerate(zip(powers, links[1:], strict=True), 1)
                ),
            )
        found += [(growth, v) for v in sheet.run("real", recipes.real_solutions, links, value, t)]
    lines = (shown_as(_written(g, v), equal((g * v).diff(t), matrix * g * v)) for g, v in found)
    is_real = sp.im(value) == 0
    parts = r"The real and imaginary parts of $e^{\lambda t} v$ are solutions, and serve for the "
    parts += "conjugate too."
    sheet.step(f"This gives the solution{'s' * (count > 1)}:" if is_real else parts, *lines)
    return found


def solve_system(sheet: Worksheet, task: VectorSystem) -> Answer:
    matrix, t, letter = task.matrix, task.t, sp.Symbol("lambda")
    polynomial = matrix.charpoly(letter).as_expr()
    roots = sheet.run("eigenvalues", polynomial_roots, polynomial, letter)
    if any(sp.degree(f, letter) > 2 for f, _ in sp.factor_list(polynomial, letter)[1]):
        raise Declined("The eigenvalues of the matrix have no short closed form.")
    sheet.step(
        "Find the eigenvalues of the matrix $A$.",
        equal(
            sp.Determinant(letter * sp.eye(matrix.rows) - matrix), polynomial, sp.factor(polynomial)
        ),
        solutions((polynomial, 0), letter, list(dict.fromkeys(roots))),
    )
    upper = [root for root in dict.fromkeys(roots) if sp.im(root) >= 0]
    found = [
        each for root in upper for each in _for_eigenvalue(sheet, task, root, roots.count(root))
    ]
    constants, name = sp.symbols(f"C1:{len(found) + 1}"), rf"\mathbf{{{task.name}}}"
    terms = [(c * g, v) for c, (g, v) in zip(constants, found, strict=True)]
    y = sum((g * v for g, v in terms), sp.zeros(matrix.rows, 1))
    latex = f"{name} = {' + '.join(_written(*term) for term in terms)}"
    text = " + ".join(f"{to_text(g)}·({', '.join(map(to_text, v))})" for g, v in terms)
    sheet.step(
        "The general solution is their combination.", shown_as(latex, equal(y.diff(t), matrix * y))
    )
    if task.start is not None:
        equations = list(zip(y.subs(t, task.point), task.start, strict=True))
        (values,) = sheet.run(
            "constants", sp.linsolve, [a - b for a, b in equations], list(constants)
        )
        fitted = dict(zip(constants, map(sp.simplify, values), strict=True))
        y = y.subs(fitted).expand()
        latex, text = f"{name} = {to_latex(y)}", f"({', '.join(map(to_text, y))})"
        sheet.step(
            f"Put ${chain(t, task.point)}$, equate the result with {inline(task.start)}, and "
            "solve.",
            values_of(equations, fitted),
            shown_as(latex, equal(y.subs(t, task.point), task.start)),
        )
    sheet.require_verified("The check could not confirm the solution of the system.")
    return Answer(latex, f"{task.name} = {text}")

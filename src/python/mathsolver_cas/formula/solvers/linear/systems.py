"""Linear systems by row reduction, and least squares by the normal equations."""

from typing import Any

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....notation.vectors import column
from ....topics.linear.tasks import Fit, LinearSystem
from ...answers import NO_SOLUTION, Answer, answer_of, in_words, joined
from ...lines import equal
from ...recipes import linear as recipes
from ...worksheet import Worksheet
from .showing import named, reduce_rows, spaced, stated, vector_answer, weighted


def equation(left: Any, right: Any) -> Answer:
    return Answer(f"{to_latex(left)} = {to_latex(right)}", f"{to_text(left)} = {to_text(right)}")


def _solved(sheet: Worksheet, matrix: Any, right: Any, least_squares: bool) -> list[Any]:
    if least_squares:
        sheet.step(
            "A least-squares solution solves the normal equations $A^T A x = A^T b$.",
            equal("A^T A", sp.MatMul(matrix.T, matrix), matrix.T * matrix),
            equal("A^T b", sp.MatMul(matrix.T, right), matrix.T * right),
        )
        matrix, right = (
            sheet.run("normal", recipes.tidied, matrix.T * each) for each in (matrix, right)
        )
    sentence = "Write the augmented matrix, and reduce it by Gauss-Jordan elimination."
    reduce_rows(sheet, sentence, matrix.row_join(right), matrix.cols)
    solution: list[Any] = sheet.run(
        "solution", recipes.solution_of, sp.Matrix(matrix), sp.Matrix(right)
    )
    return solution


def _parameters(task: LinearSystem, count: int) -> list[sp.Symbol]:
    names = "t" if count == 1 else "st" if count == 2 else ""
    is_free = names and {*names}.isdisjoint(map(str, task.unknowns))
    return [
        sp.Symbol(name) for name in (names if is_free else (f"t_{k + 1}" for k in range(count)))
    ]


def find_solutions(sheet: Worksheet, task: LinearSystem) -> Answer:
    solution = _solved(sheet, task.matrix, task.right, task.least_squares)
    if not solution:
        sheet.step("One row says that 0 equals a number that is not zero, so there is no solution.")
        return in_words("not a linear combination") if task.combines else NO_SOLUTION
    point, *directions = solution
    if task.combines:
        answer = weighted(task, [(c, task.matrix.col(k)) for k, c in enumerate(point)])
        sheet.step(
            "Take 0 for each free coefficient. " * bool(directions)
            + "The last column gives the coefficients.",
            stated(f"{to_latex(task.right)} = {answer.latex}", task.matrix * point, task.right),
        )
        return answer
    terms = list(zip(_parameters(task, len(directions)), directions, strict=True))
    general = sum((t * d for t, d in terms), point)
    values = joined(map(equation, task.unknowns, general))
    sentence = "Read off the solution."
    if terms:
        sentence = (
            "An unknown whose column has no pivot is free. Give it a parameter, "
            "and read off the others."
        )
        sheet.notes.append(f"{' and '.join(inline(t) for t, _ in terms)} may take any real value.")
    weights = task.matrix.T if task.least_squares else sp.eye(task.matrix.rows)
    sheet.step(
        sentence, stated(spaced(values), weights * task.matrix * general, weights * task.right)
    )
    if not task.as_vectors:
        return values
    if not terms:
        return vector_answer(task, point)
    return weighted(task, [(sp.S.One, point)] * (not point.is_zero_matrix) + terms)


def find_fit(sheet: Worksheet, task: Fit) -> Answer:
    x, powers = sp.Symbol("x"), range(task.degree + 1)
    matrix = sp.ImmutableMatrix([[a**k for k in powers] for a, _ in task.points])
    right = column(b for _, b in task.points)
    model = " + ".join(f"c_{k} {to_latex(x**k)}" if k else "c_0" for k in powers)
    sheet.step(
        f"Each point gives an equation for the coefficients of $y = {model}$.",
        equal("A", matrix),
        equal("b", right),
    )
    (coefficients,) = _solved(sheet, matrix, right, least_squares=True)
    answer = named("y", answer_of(sp.Add(*(c * x**k for k, c in enumerate(coefficients)))))
    sheet.step("The last column holds the coefficients.", str(answer.latex))
    return answer

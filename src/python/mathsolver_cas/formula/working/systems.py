"""Working for systems of equations, by the method that is asked for."""

from collections.abc import Callable, Sequence

import sympy as sp

from ...notation import inline
from ..lines import Quotient, Terms, equal, equivalent, follows, latex_of, shown_as, values_of
from ..recipes.equations import polynomial_roots
from ..worksheet import Worksheet
from .equations import explain_polynomial
from .matrices import explain_row_reduction

Equation = tuple[sp.Expr, sp.Expr]
Point = Sequence[sp.Expr]


def explain_linear_system(
    sheet: Worksheet, equations: list[Equation], unknowns: list[sp.Symbol], point: Point | None
) -> None:
    """Each equation has its unknowns on the left. `point` is None if they are inconsistent."""
    if point is None:
        if not sheet.explained(_by_rows, equations, unknowns):
            sheet.step("Eliminate the unknowns one by one.")
        sheet.step("A row says that zero equals something else, so the equations are inconsistent.")
        return
    values = {x: value for x, value in zip(unknowns, point, strict=True) if x != value}
    is_unique = len(values) == len(unknowns) == len(equations)
    method = _METHODS.get(sheet.method) if is_unique else None
    if method is None or not sheet.explained(method, equations, values):
        sheet.explained(_by_rows, equations, unknowns)
    if values:
        sheet.conclude("Read off the solution.", values_of(equations, values))


def _inline(equation: Equation) -> str:
    return "${} = {}$".format(*map(latex_of, equation))


def _matrices(equations: list[Equation], unknowns: Sequence[sp.Symbol]) -> list[sp.Matrix]:
    left, right = (sp.ImmutableMatrix(side) for side in zip(*equations, strict=True))
    return [left.jacobian(list(unknowns)), right]


def _by_rows(sheet: Worksheet, equations: list[Equation], unknowns: list[sp.Symbol]) -> None:
    matrix, right = _matrices(equations, unknowns)
    augmented = matrix.row_join(right)
    rows = augmented * sp.Matrix([*unknowns, -1])
    sheet.step(
        f"Write the augmented matrix, with columns for {', '.join(map(inline, unknowns))} and the "
        "right-hand side.",
        shown_as(augmented, equal(rows, sp.Matrix([a - b for a, b in equations]))),
        rule="elimination",
    )
    explain_row_reduction(sheet, sp.Matrix(augmented), len(unknowns))


def _by_cramer(
    sheet: Worksheet, equations: list[Equation], values: dict[sp.Symbol, sp.Expr]
) -> None:
    matrix, right = _matrices(equations, list(values))
    whole = matrix.det()
    sheet.step(
        "Find the determinant of the coefficients.", equal("D", sp.Determinant(matrix), whole)
    )
    for column, (x, value) in enumerate(values.items()):
        changed = matrix[:, :column].row_join(right).row_join(matrix[:, column + 1 :])
        sheet.step(
            f"By Cramer's rule, put the right-hand side in the column of {inline(x)}, and divide "
            "that determinant by $D$.",
            equal(f"D_{{{latex_of(x)}}}", sp.Determinant(changed), changed.det()),
            equal(latex_of(x), Quotient(changed.det(), whole), value),
            rule="Cramer's rule",
        )


def _by_inverse(
    sheet: Worksheet, equations: list[Equation], values: dict[sp.Symbol, sp.Expr]
) -> None:
    matrix, right = _matrices(equations, list(values))
    inverse = matrix.inv()
    sheet.step(
        "Invert the matrix of coefficients.",
        shown_as(
            (f"{latex_of(matrix)}^{{-1}}", inverse), equal(matrix * inverse, sp.eye(matrix.rows))
        ),
        rule="the inverse matrix",
    )
    column = sp.ImmutableMatrix(list(values.values()))
    sheet.step("Multiply the right-hand side by it.", equal(sp.MatMul(inverse, right), column))


def _one_by_one(
    sheet: Worksheet, equations: list[Equation], values: dict[sp.Symbol, sp.Expr]
) -> None:
    """Removes one unknown, solves the smaller system, and substitutes back."""
    pairs = [(k, x) for k, (left, _) in enumerate(equations) for x in values if left.has(x)]
    k, x = min(pairs, key=lambda pair: abs(equations[pair[0]][0].diff(pair[1])) != 1)
    (left, right), others = equations[k], equations[:k] + equations[k + 1 :]
    slope = left.diff(x)
    if not others:
        if slope != 1:
            hint = f"Divide both sides by the coefficient of {inline(x)}."
            sheet.step(f"Divide by {inline(slope)}.", values_of(equations, values), hint=hint)
        return
    formula, smaller = sp.expand(x - (left - right) / slope), []
    if sheet.method == "substitution":
        sentence = f"Solve {_inline((left, right))} for {inline(x)}."
        sheet.step(sentence, equivalent((left, right), (x, formula)))
    for other in others:
        if not other[0].has(x):
            smaller.append(other)
        elif sheet.method == "substitution":
            put_in = other[0].subs(x, Terms(*formula.as_ordered_terms()))
            constant, rest = sp.expand(other[0].subs(x, formula)).as_independent(
                *values, as_Add=True
            )
            smaller.append((rest, other[1] - constant))
            sheet.step(
                f"Substitute that into {_inline(other)}, and collect terms.",
                follows(equations, (put_in, other[1])),
                equivalent((put_in, other[1]), smaller[-1]),
                rule="substitution",
            )
        else:
            smaller.append(_eliminated(sheet, (left, right), other, x))
    rest = {y: value for y, value in values.items() if y != x}
    _one_by_one(sheet, smaller, rest)
    into = (x, formula) if sheet.method == "substitution" else (left, right)
    sheet.step(
        f"Put what is known into {_inline(into)}, to find {inline(x)}.",
        shown_as((x, values[x]), equal(formula, values[x], where=rest)),
    )


def _eliminated(sheet: Worksheet, first: Equation, second: Equation, x: sp.Symbol) -> Equation:
    p, q = sp.fraction(sp.cancel(second[0].diff(x) / first[0].diff(x)))
    is_added = p.could_extract_minus_sign()
    scaled = [
        tuple(sp.expand(side * multiple) for side in equation)
        for equation, multiple in ((first, -p if is_added else p), (second, q))
    ]
    combine = "Add them" if is_added else "Subtract the first from the second"
    left, right = (b + a if is_added else b - a for a, b in zip(*scaled, strict=True))
    sheet.step(
        f"Take two equations, multiplied so that {inline(x)} has coefficients of the same size.",
        *map(equivalent, (first, second), scaled),
    )
    sheet.step(
        f"{combine}, to eliminate {inline(x)}.",
        follows(scaled, (left, right)),
        rule="elimination",
    )
    return left, right


_METHODS: dict[str | None, Callable[..., None]] = {
    "Cramer's rule": _by_cramer,
    "the inverse matrix": _by_inverse,
    "substitution": _one_by_one,
    "elimination": _one_by_one,
}


def explain_by_substitution(
    sheet: Worksheet, gaps: list[sp.Expr], unknowns: list[sp.Symbol], points: list[Point]
) -> bool:
    """For two polynomial equations, of which one gives an unknown in terms of the other."""
    if len(gaps) != 2 or len(unknowns) != 2 or not points:
        return False
    options = [
        (first, second, y, x)
        for first, second in (gaps, gaps[::-1])
        for y, x in (unknowns[::-1], unknowns)
        if first.diff(y).is_number and first.diff(y) != 0
    ]
    if not options:
        return False
    first, second, y, x = min(options, key=lambda option: abs(option[0].diff(option[2])) != 1)
    formula = sp.expand(y - first / first.diff(y))
    polynomial = sp.expand(second.subs(y, formula))
    sheet.step(f"Solve one equation for {inline(y)}.", equivalent((first, 0), (y, formula)))
    sheet.step(
        "Substitute that into the other, and multiply out.",
        equivalent((second, 0), (polynomial, 0), where={y: formula}),
        rule="substitution",
    )
    explain_polynomial(sheet, polynomial, x, polynomial_roots(polynomial, x))
    found = (dict(zip(unknowns, point, strict=True)) for point in points)
    sheet.step(f"Find {inline(y)} for each value.", values_of([(f, 0) for f in gaps], *found))
    return True

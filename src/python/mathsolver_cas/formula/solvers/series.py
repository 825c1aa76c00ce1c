"""Taylor polynomials."""

import sympy as sp

from ...notation import inline, to_latex, to_text
from ...topics.series import TaylorPolynomial
from ..answers import Answer, answer_of, is_finished
from ..declined import Declined
from ..real import assuming, require_defined
from ..recipes.calculus import derivative_of, taylor_polynomial
from ..worksheet import Worksheet

_MOST_DEGREE = 60
_MOST_ROWS = 8


def expand_in_series(sheet: Worksheet, task: TaylorPolynomial) -> Answer:
    require_defined(task.expression)
    f, x, point = assuming([task.expression, task.variable, task.point])
    if task.degree > _MOST_DEGREE or not point.is_finite or task.decimal or task.places is not None:
        raise Declined(
            f"A Taylor polynomial is exact, about a finite point, of degree {_MOST_DEGREE} at most."
        )
    coefficients = sheet.attempt(15, "coefficients", taylor_polynomial, f, x, point, task.degree)
    if coefficients is None or not is_finished(sp.Tuple(*coefficients)):
        raise Declined(f"SymPy finds no Taylor series of this function about {to_text(point)}.")
    if sp.Tuple(*coefficients).has(sp.I) and not f.has(sp.I):
        raise Declined(f"The function is not real near {to_text(point)}.")
    with sheet.optional_working():
        _explain(sheet, f, x, point, coefficients)
    answer = _in_rising_powers(coefficients, x - point)
    sheet.step(f"Add up the terms to degree {task.degree}.", f"{answer.latex}")
    sheet.notes.append(f"The terms of degree {task.degree + 1} and above are left out.")
    with sheet.figure_for(task):
        from ..drawing import draw_graph, label, range_around

        polynomial = sp.Add(*(c * (x - point) ** k for k, c in enumerate(coefficients)))
        curves = {label(f): f, f"polynomial of degree {task.degree}": polynomial}
        title = f"Taylor polynomial about {label(x, '=', point)}"
        span = range_around([point - 1, point + 1], 0.5 + min(task.degree, 15) / 6)
        draw_graph(
            sheet, "taylor_polynomial", title, curves, x, task.picture, span=span, fit_to=[f]
        )
    return answer


def _in_rising_powers(coefficients: list[sp.Expr], offset: sp.Expr) -> Answer:
    """Term by term, since SymPy would reorder the terms and multiply out (x - 1)/2."""
    latex = text = ""
    for power, coefficient in enumerate(coefficients):
        if coefficient == 0:
            continue
        negative = coefficient.could_extract_minus_sign() and not coefficient.is_Add
        size = -coefficient if negative else coefficient
        if power == 1 and offset.is_Add:
            alone = answer_of(offset)
            term = Answer(rf"\left({alone.latex}\right)", f"({alone.text})")
            term = (
                term
                if size == 1
                else answer_of(sp.Mul(*sp.Mul.make_args(size), offset, evaluate=False))
            )
        else:
            term = answer_of(size * offset**power)
        sign = (" - " if negative else " + ") if latex else "-" * negative
        latex, text = f"{latex}{sign}{term.latex}", f"{text}{sign}{term.text}"
    return Answer(latex or "0", text or "0")


def _explain(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, point: sp.Expr, coefficients: list[sp.Expr]
) -> None:
    at = to_latex(point)
    if not f.subs(x, point).is_finite:
        sheet.step("Expand each part in its known series, and combine them power by power.")
        return
    rows, derivative = [], f
    for order, coefficient in enumerate(coefficients[:_MOST_ROWS]):
        value = coefficient * sp.factorial(order)
        rows.append([str(order), inline(derivative), inline(value), inline(coefficient)])
        derivative = derivative_of(derivative, x)
    offset = to_latex(x) if point == 0 else f"({to_latex(x - point)})"
    more = " The first few are:" * (len(coefficients) > _MOST_ROWS)
    sheet.step(f"The coefficient of ${offset}^k$ is $f^{{(k)}}({at})/k!$.{more}")
    sheet.table(["$k$", f"$f^{{(k)}}({to_latex(x)})$", f"$f^{{(k)}}({at})$", "Coefficient"], *rows)

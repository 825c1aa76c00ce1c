"""Taylor and Maclaurin polynomials."""

from dataclasses import dataclass

import sympy as sp

from ..notation import inline
from ..questions.data import take_datum
from ..questions.formulas import Formulas
from ..questions.request import NotUnderstood, Token
from ..questions.variables import named_variables, points_of, variable_of
from ..tasks import Task
from ..time_limit import OutOfTime, time_limit

_SEARCHED_DEGREE = 24


@dataclass(frozen=True)
class TaylorPolynomial(Task):
    """The series up to and including the power `degree`, without an order term."""

    expression: sp.Expr
    variable: sp.Symbol
    point: sp.Expr
    degree: int


def taylor(formulas: Formulas, about_zero: bool = False) -> Task:
    named, points = named_variables(formulas), points_of(formulas)
    # As data after the function, unless it is a formula in those letters.
    bodies = [f.value.rhs if f.defined_name else f.value for f in formulas.left]
    spare = {"n", "a", "c", "x_0"} - {x.name for body in bodies for x in body.free_symbols}
    centre_given = None if points else take_datum(formulas, *spare - {"n"})
    points = points if centre_given is None else [(None, centre_given)]
    degree_given = (
        None if "order" in formulas.request.slots else take_datum(formulas, *spare & {"n"})
    )
    if degree_given is not None:
        formulas.request.add("order", Token("NUMBER", str(degree_given), f"n = {degree_given}", 0))
    subject = formulas.scalar_subject()
    if len(points) > 1 or (about_zero and points and points[0][1] != 0):
        raise NotUnderstood("A series is about one point, and a Maclaurin series is about 0.")
    variable, point = points[0] if points else (None, sp.Integer(0))
    if (
        variable is not None
        and variable.name in ("a", "c", "x_0")
        and not subject.value.has(variable)
    ):
        variable = None
    x = variable_of(subject, *named, variable)
    degree = _degree(formulas, subject.value, x, point)
    centre = inline(sp.Eq(x, point, evaluate=False))
    reading = f"Find the Taylor polynomial of {subject.shown} about {centre}"
    reading += f", up to and including degree {degree}."
    return TaylorPolynomial(subject.value, x, point, degree, reading=reading)


def _degree(formulas: Formulas, f: sp.Expr, x: sp.Symbol, point: sp.Expr) -> int:
    request = formulas.request
    if (order := request.take_number("order")) is not None:
        return order
    if last := request.take("last term"):
        base, power = formulas.expression(last).as_base_exp()
        if base != x - point or not (power.is_Integer and power > 0):
            raise NotUnderstood(f"{last.place} should be a power of {x - point}.")
        return int(power)
    count = request.take_number("terms")
    if not count or request.take_number("first") not in (None, 1):
        raise NotUnderstood("A series goes on for ever: say how far to go, as in “up to x^5”.")
    try:
        with time_limit(8):
            for size in range(count, _SEARCHED_DEGREE, count + 1):
                polynomial = sp.Poly(sp.series(f.subs(x, x + point), x, 0, size).removeO(), x)
                if polynomial.length() >= count and not polynomial.is_zero:
                    return int(polynomial.monoms()[-count][0])
    except (OutOfTime, sp.PolynomialError, sp.PoleError, NotImplementedError, ValueError):
        pass
    raise NotUnderstood(f"No Taylor series with {count} terms was found: name the degree instead.")

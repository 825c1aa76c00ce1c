"""Series solutions."""

import sympy as sp

from ...notation import inline, to_latex
from ...questions.request import NotUnderstood
from ...tasks import Task
from ..sentences import Reader
from .equations import coefficients_of, equation_shown, initial_values, ode_in, take_kind
from .signals import scalar
from .tasks import (
    SeriesSolution,
)
from .wording import Said

_MOST_TERMS = 20


def series(said: Said, by_phrases: Reader) -> Task:
    said.take("series", "frobenius", "each")
    is_general, as_set = said.take("general"), said.take("set")
    if not (said.take("solve") or is_general):
        raise NotUnderstood("A series is found here only as the solution of an equation.")
    form = said.matching(r"y ?(?:\(x\))? ?= ?∑_\{n ?= ?0\}\^\{?∞\}? ?[ac]_\{?n\}? ?x\^\{?n\}?")
    said.matching(r"x ?> ?0")
    ode = ode_in(said.rest(), by_phrases)
    take_kind(said, ode)
    (given, forcing), x = coefficients_of(ode), ode.variable
    points = {scalar(text) for text in [said.value("at")] if text}
    points |= {x - scalar(text) for text in [said.value("powers of")] if text}
    points |= {sp.S.Zero} if said.take("maclaurin") or form else set()
    point, *others = points | {each.point for each in ode.conditions} or {sp.S.Zero}
    below = sp.lcm([sp.denom(sp.together(each)) for each in (*given, forcing)])
    *coefficients, forcing = (sp.cancel(each * below) for each in (*given, forcing))
    start = initial_values(ode, point)
    everything = sp.Tuple(*coefficients, forcing, point, *start)
    if everything.free_symbols - {x} or not all(each.is_polynomial(x) for each in everything):
        raise NotUnderstood(
            "A series solution needs coefficients that are polynomials in one letter."
        )
    if others or not point.is_Rational or (ode.conditions and not start):
        raise NotUnderstood(
            "A series needs one rational centre, and all or none of the values there."
        )
    degree, terms, first = said.number("degree"), said.number("terms"), said.number("all terms")
    if first is not None:
        # Whether zeros count is not said, and the answer that does not count them covers both.
        terms = max(first, terms or 0)
    if not 0 < max(degree or 0, terms or 0) <= _MOST_TERMS and (degree, terms) != (None, None):
        raise NotUnderstood(f"A series solution is given to at most {_MOST_TERMS} terms.")
    if as_set and (start or forcing != 0):
        raise NotUnderstood(
            "Independent solutions need a homogeneous equation, with no conditions."
        )
    name = ode.functions[0].name
    reading = (
        f"Solve ${equation_shown(name, coefficients, forcing)}$ in powers of {inline(x - point)}"
    )
    reading += "".join(
        f", with ${name}{chr(39) * k}({to_latex(point)}) = {to_latex(value)}$"
        for k, value in enumerate(start)
    )
    reading += f", up to the coefficient $a_{{{degree}}}$" * (degree is not None)
    reading += f", to {terms} terms that are not zero" * (terms is not None)
    return SeriesSolution(
        name,
        x,
        tuple(coefficients),
        forcing,
        point,
        start,
        degree,
        terms,
        as_set,
        reading=f"{reading}.",
    )

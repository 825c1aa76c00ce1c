"""Tangents, normals, linearisations, and derivatives along implicit and parametric curves."""

import re
from dataclasses import replace

import sympy as sp
from sympy.core.function import AppliedUndef

from ...notation import inline
from ...questions.data import coordinates
from ...questions.formulas import Formulas, listing
from ...questions.request import NotUnderstood, Token
from ...tasks import Task
from .curves import curve_of, graph_of, letters_of, name_of, site_on, take_asks, take_site
from .tasks import CurveDerivative, Locus, Path, SoughtTangents, Tangent, X, Y

_NAMES = {
    "tangent": "tangent line",
    "normal": "normal line",
    "slope": "slope of the tangent",
    "normal slope": "slope of the normal",
    "linearisation": "linearisation",
}


def _argument(formulas: Formulas, token: Token, graph: Path, names: set[str]) -> sp.Expr:
    """The 4.1 of `f(4.1)`, or of `√4.1` where the function is √x."""
    formula = formulas.read(token)
    if isinstance(formula.value, AppliedUndef) and formula.value.name in names:
        candidates = [each for each in formula.value.args[:1] if each.is_number]
    else:
        written = (node.text for node in formula.tree.walk() if node.kind == "number")
        candidates = [
            number
            for number in set(map(sp.Rational, written))
            if graph.up.subs(graph.x, number) == formula.value
        ]
    if len(candidates) != 1:
        raise NotUnderstood(f"{token.place} should be a value of the function, such as f(4.1).")
    return candidates[0]


def _slope_of(formulas: Formulas, token: Token, is_across: bool) -> sp.Expr:
    """Of a line, or of one at right angles to it."""
    line = formulas.read(token).value
    gap = line.lhs - line.rhs if isinstance(line, sp.Eq) else sp.nan
    a, b = gap.diff(X), gap.diff(Y)
    rise, run = (b, a) if is_across else (-a, b)
    if gap.free_symbols - {X, Y} or not (rise.is_number and run.is_number and run.is_nonzero):
        raise NotUnderstood(f"{token.place} should be a line that gives the tangent a slope.")
    return rise / run


def _sought(formulas: Formulas) -> SoughtTangents:
    request, said, asks = formulas.request, formulas.request.peek("ask"), take_asks(formulas)
    slopes = [formulas.expression(token) for (token,) in request.take_all("slope")]
    for slot in ("parallel", "across"):
        slopes += [_slope_of(formulas, t, slot == "across") for (t,) in request.take_all(slot)]
    slopes += [sp.S.Zero for _ in request.take_all("level")]
    points = [coordinates(formulas, token) for (token,) in request.take_all("through")]
    places = [token for token, *_ in request.take_all("points")]
    if places:
        request.take_all("where")
    graph, formula = graph_of(formulas)
    data = sp.Tuple(*slopes, *(value for point in points for value in point))
    if (
        asks != ("tangent",) * (not places)
        or len(data) != (2 if points else 1)
        or not all(value.is_number and value.is_real for value in data)
        or (points and slopes)
        or graph.up.free_symbols != {X}
    ):
        raise NotUnderstood("Ask for the tangents, or for their points, under one condition.")
    if points and sp.simplify(graph.up.subs(X, data[0]) - data[1]) == 0:
        raise NotUnderstood("The point is on the curve: for the tangent there, say “at”.")
    what = "points of contact of the tangents" if places else "tangents"
    how = f"pass through {inline(data)}" if points else f"have slope {inline(data[0])}"
    return SoughtTangents(
        graph,
        None if points else data[0],
        (data[0], data[1]) if points else None,
        bool(places),
        not any(re.search("(?:point|line|tangent)s", each.spelling) for each in (*said, *places)),
        variables=(X, Y),
        reading=f"Find the {what} of {formula} that {how}.",
    )


def tangent(formulas: Formulas) -> Task | None:
    request = formulas.request
    forms = request.take_all("form")
    for _, *held in forms:
        if held and not re.fullmatch(r"y=[ma]x\+[bc]", held[0].value.replace(" ", "")):
            raise NotUnderstood(f"{held[0].place} is not a form that a line is given in here.")
    is_sought = request.slots.keys() & {"slope", "parallel", "across", "through", "level"}
    task = _sought(formulas) if is_sought else _at_point(formulas)
    return replace(task, in_slope_form=True) if task and forms else task


def _at_point(formulas: Formulas) -> Tangent | None:
    asks, values = take_asks(formulas), take_site(formulas)
    if not asks:
        return None
    estimate = formulas.request.take("estimate")
    formulas.take(*(f for f in formulas.left if f.token.value.replace(" ", "") == "L(x)"))
    names = set(map(name_of, formulas.left))
    curve, formula = curve_of(formulas)
    site, where = site_on(curve, values)
    reading = f"Find the {listing([_NAMES[ask] for ask in asks])} of {formula} {where}."
    is_graph = isinstance(curve, Path) and curve.kind == "graph" and site.parameter is not None
    if (estimate or "linearisation" in asks) and not (is_graph and asks == ("linearisation",)):
        raise NotUnderstood("A linearisation is of a function, at a value of its variable.")
    if estimate is None or isinstance(curve, Locus):
        return Tangent(curve, site, asks, variables=letters_of(curve), reading=reading)
    at = _argument(formulas, estimate, curve, names)
    reading += f" Use it to estimate the value at {inline(sp.Eq(curve.x, at))}."
    asks = (*asks, "estimate") if formulas.request.take_all("use it") else ("estimate",)
    return Tangent(curve, site, asks, at, variables=letters_of(curve), reading=reading)


def curve_derivative(formulas: Formulas) -> Task | None:
    orders, values = tuple(sorted(map(int, take_asks(formulas)))), take_site(formulas)
    if not orders:
        return None
    curve, formula = curve_of(formulas)
    if isinstance(curve, Path) and curve.kind == "graph":
        return None
    if isinstance(curve, Locus):
        formulas.request.take_all("cartesian")
    site, where = site_on(curve, values) if values else (None, "")
    names = [("$dy/dx$", "$d^2y/dx^2$")[order - 1] for order in orders]
    reading = f"Find {listing(names)} along the curve {formula} {where}".strip() + "."
    return CurveDerivative(curve, orders, site, variables=letters_of(curve), reading=reading)

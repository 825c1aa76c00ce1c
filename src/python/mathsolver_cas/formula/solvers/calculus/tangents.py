"""Tangents and normals, and derivatives along implicit and parametric curves."""

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.calculus.tasks import CurveDerivative, Locus, Path, Site, Tangent
from ...answers import Answer, answer_of, as_asked, joined, with_decimal_text
from ...declined import Declined
from ...lines import Factors, Quotient, Terms, defined, equal, equivalent
from ...real import SWITCHES, has_jumps
from ...real_roots import real_roots
from ...recipes.applications import implicit_derivative, neat_value, parametric_derivative
from ...recipes.calculus import derivative_of
from ...worksheet import Worksheet
from .common import captioned, real, sum_of

Place = dict[sp.Symbol, sp.Expr]

_SYMBOLS = {1: (r"\frac{dy}{dx}", "dy/dx"), 2: (r"\frac{d^2y}{dx^2}", "d²y/dx²")}


def _sole_root(sheet: Worksheet, gaps: list[sp.Expr], u: sp.Symbol) -> sp.Expr:
    if gaps[0].free_symbols == {u}:
        roots = real_roots(sheet, gaps[0], u, [])
        found = [r for r in roots.points if all(neat_value(gap, {u: r}) == 0 for gap in gaps[1:])]
        if len(found) == 1 and roots.period is None:
            sheet.step(f"At the point, {inline(sp.Eq(u, found[0]))}.")
            return found[0]
    raise Declined("The question does not single out one point of the curve.")


def _place(sheet: Worksheet, curve: Path | Locus, site: Site) -> Place:
    if isinstance(curve, Locus):
        pairs = ((curve.x, site.across), (curve.y, site.up))
        place = {letter: value for letter, value in pairs if value is not None}
        for letter in {curve.x, curve.y} - place.keys():
            place[letter] = _sole_root(sheet, [neat_value(curve.relation, place)], letter)
        gaps = [curve.relation]
    else:
        pairs = ((curve.across, site.across), (curve.up, site.up))
        gaps, t = [f - given for f, given in pairs if given is not None], curve.parameter
        place = {t: _sole_root(sheet, gaps, t) if site.parameter is None else site.parameter}
        for guard in (guard for guard in curve.guards if guard.free_symbols == {t}):
            _value(sheet, "part", guard, place, quietly=True)
    if any(neat_value(gap, place) != 0 for gap in gaps):
        raise Declined("The point is not on the curve.")
    return place


def _value(sheet: Worksheet, name: str, f: sp.Expr, place: Place, quietly: bool = False) -> sp.Expr:
    value = neat_value(f, place) if quietly else sheet.run(name, neat_value, f, place)
    if value.has(sp.zoo, sp.nan, sp.oo, -sp.oo, sp.I) or (value.is_number and not value.is_real):
        raise Declined("The curve has no point there, or no finite slope.")
    return value


def _require_smooth(sheet: Worksheet, curve: Path | Locus) -> None:
    formulas = [curve.relation] if isinstance(curve, Locus) else [curve.across, curve.up]
    if any(f.has(*SWITCHES) or has_jumps(f, u) for f in formulas for u in f.free_symbols):
        sheet.require_verified("The curve may have a corner or a jump at the point.")


def _implicitly(sheet: Worksheet, curve: Locus) -> sp.Expr:
    f, x, y = curve.relation, curve.x, curve.y
    rate = sp.Symbol("y'", real=True)
    slope = sheet.run("slope", implicit_derivative, f, x, y, 1)
    differentiated = (Terms(f.diff(x), Factors(f.diff(y), rate)), 0)
    sheet.step(
        f"Bring all terms to one side and differentiate with respect to {inline(x)}. By the chain "
        f"rule, each derivative of a term in {inline(y)} has the factor $y'$.",
        f"{to_latex(differentiated[0])} = 0",
    )
    sheet.step("Solve for $y'$.", equivalent(differentiated, (rate, slope)))
    return slope


def _rates(sheet: Worksheet, path: Path) -> list[sp.Expr]:
    t = path.parameter
    rates = [sheet.run(n, derivative_of, f, t) for n, f in (("dx", path.across), ("dy", path.up))]
    if path.kind == "graph":
        sheet.step("Differentiate.", equal(sp.Derivative(path.up, t), rates[1]))
        return rates
    if path.kind == "polar":
        sheet.step(
            r"Use $x = r\cos\theta$ and $y = r\sin\theta$.",
            defined("x", path.across),
            defined("y", path.up),
        )
    lines = (
        equal(rf"\frac{{d{name}}}{{d{to_latex(t)}}}", sp.Derivative(f, t), rate)
        for name, f, rate in zip("xy", (path.across, path.up), rates, strict=True)
    )
    sheet.step(f"Differentiate each coordinate with respect to {inline(t)}.", *lines)
    return rates


def _direction(sheet: Worksheet, curve: Path | Locus, place: Place) -> list[sp.Expr]:
    if isinstance(curve, Locus):
        _implicitly(sheet, curve)
        rates = [curve.relation.diff(curve.y), -curve.relation.diff(curve.x)]
    else:
        rates = _rates(sheet, curve)
    direction = [
        _value(sheet, name, f, place) for name, f in zip(("run", "rise"), rates, strict=True)
    ]
    if direction == [0, 0]:
        raise Declined("The curve has a singular point there, at which it may have no tangent.")
    return direction


def line_through(
    sheet: Worksheet, curve: Path | Locus, point: sp.Tuple, slope: sp.Expr | None, name: str
) -> Answer:
    x, y = curve.x, curve.y
    if slope is None:
        sheet.step(f"The {name} is vertical.", defined(x, point[0]))
        return Answer(f"{to_latex(x)} = {to_latex(point[0])}", f"{x} = {to_text(point[0])}")
    level = sheet.run("intercept", neat_value, point[1] - slope * x, {x: point[0]})
    line = sum_of(slope * x, level)
    unworked = Terms(point[1], Factors(slope, x - point[0]))
    left = f"L({to_latex(x)})" if name == "linearisation" else to_latex(y)
    sheet.step(
        f"The {name} passes through {inline(point)} with slope {inline(slope)}.",
        equal(left, unworked, slope * x + level),
    )
    return Answer(f"{left} = {line.latex}", f"{left} = {line.text}")


def find_tangent(sheet: Worksheet, task: Tangent) -> Answer:
    curve, site = real(task.curve), real(task.site)
    _require_smooth(sheet, curve)
    place = _place(sheet, curve, site)
    formulas = (curve.x, curve.y) if isinstance(curve, Locus) else (curve.across, curve.up)
    point = sp.Tuple(
        *(_value(sheet, n, f, place) for n, f in zip(("x0", "y0"), formulas, strict=True))
    )
    run, rise = _direction(sheet, curve, place)
    slope = sheet.run("m", sp.simplify, rise / run) if run != 0 else None
    if slope is not None:
        sheet.step(f"Put in the point {inline(point)} to find the slope.", defined("m", slope))
    normal = sp.radsimp(sp.simplify(-run / rise)) if rise != 0 else None
    if normal and any("normal" in ask for ask in task.asks):
        sheet.step(
            "The normal is perpendicular to the tangent, so its slope is $-1/m$.",
            defined("-1/m", normal),
        )
    answers = {}
    for ask in task.asks:
        own = normal if "normal" in ask else slope
        if ask == "estimate" and slope is not None and task.estimate_at is not None:
            step = task.estimate_at - point[0]
            value = sheet.run("estimate", sp.simplify, point[1] + slope * step)
            unworked = Terms(point[1], Factors(slope, step))
            sheet.step(
                "Follow the tangent to estimate the value.", equal(unworked, value, decimal=True)
            )
            answers[ask] = with_decimal_text(as_asked(sheet, task, value))
        elif "slope" not in ask:
            if task.decimal or task.places is not None:
                raise Declined("The formula engine gives the equation of a line exactly.")
            answers[ask] = line_through(sheet, curve, point, own, ask)
        elif own is None:
            raise Declined("The line is vertical, so it has no slope.")
        else:
            answers[ask.replace("normal slope", "slope of the normal")] = as_asked(sheet, task, own)
    return captioned(answers)


def differentiate_along(sheet: Worksheet, task: CurveDerivative) -> Answer:
    curve = real(task.curve)
    _require_smooth(sheet, curve)
    place = _place(sheet, curve, real(task.site)) if task.site else None
    found = {}
    if isinstance(curve, Locus):
        found[1] = _implicitly(sheet, curve)
        if 2 in task.orders:
            found[2] = sheet.run("second", implicit_derivative, curve.relation, curve.x, curve.y, 2)
            sheet.step(
                "Differentiate again, put in $y'$, and simplify by the equation of the curve.",
                defined("y''", found[2]),
            )
    else:
        t, (run, rise) = curve.parameter, _rates(sheet, curve)
        if run == 0:
            raise Declined("The curve is a vertical line.")
        found[1] = sheet.run("slope", parametric_derivative, curve.up, curve.across, t)
        sheet.step(
            "Divide the one by the other.", equal(_SYMBOLS[1][0], Quotient(rise, run), found[1])
        )
        if 2 in task.orders:
            found[2] = sheet.run("second", parametric_derivative, found[1], curve.across, t)
            sheet.step(
                f"Differentiate the slope with respect to {inline(t)}, and divide again.",
                equal(_SYMBOLS[2][0], Quotient(sp.Derivative(found[1], t), run), found[2]),
            )
    answers = []
    for order in task.orders:
        (latex, text), value = _SYMBOLS[order], found[order]
        if place is not None:
            value = _value(sheet, "value", value, place)
            sheet.step("Put in the point.", defined(latex, value))
            sheet.require_verified("The curve may have a singular point there.")
        answer = as_asked(sheet, task, value) if place else answer_of(value)
        answers.append(Answer(f"{latex} = {answer.latex}", f"{text} = {answer.text}"))
    return joined(answers, "; ")

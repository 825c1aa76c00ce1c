"""Areas between curves, volumes of revolution and centroids."""

from itertools import combinations

import sympy as sp

from ....notation import inline, to_latex
from ....topics.calculus.regions import NoRegion, Strip, cut_at_zeros, layouts_of, middle, strips_of
from ....topics.calculus.tasks import Axis, Centroid, RegionMeasure, X, Y
from ...answers import Answer, as_asked, is_approximate, with_decimal_text
from ...declined import Declined
from ...lines import Factors, Quotient, Raised, Terms, equal
from ...lines.written import worked_out
from ...real import assuming, edges, with_real_roots
from ...real_roots import breakpoints, same
from ...recipes.applications import real_value
from ...recipes.calculus import total
from ...recipes.numbers import sign_at
from ...worksheet import Worksheet
from .common import integral_value

Piece = tuple[Strip, sp.Expr]
"""A strip, and its integrand as it is first written."""


class Symbolic:
    """SymPy's way to study the curves of a region."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet

    def breaks(self, f: sp.Expr, u: sp.Symbol, low: sp.Expr, high: sp.Expr) -> list[sp.Expr]:
        f, u = assuming([f, u])
        points = breakpoints(self.sheet, [f, *edges(f, u)], u, (low, high))
        if any(map(is_approximate, points)):
            raise Declined("The curves meet at a point that has no formula.")
        return [p for p in points if not any(end.is_finite and same(p, end) for end in (low, high))]

    def sign(self, f: sp.Expr, u: sp.Symbol, at: sp.Expr) -> int | None:
        return sign_at(with_real_roots(f), {u: at})

    def limit(self, f: sp.Expr, u: sp.Symbol, at: sp.Expr, side: int) -> sp.Expr:
        value = real_value(f, {u: at})
        if not value.is_real:
            value = sp.limit(with_real_roots(f), u, at, "+" if side > 0 else "-")
        if not value.is_extended_real:
            raise Declined("A curve has no limit at the edge of the region.")
        return value


def _strips(
    sheet: Worksheet, task: RegionMeasure | Centroid, preferred: sp.Symbol | None = None
) -> tuple[sp.Symbol, list[Strip]]:
    region, layouts = task.region, layouts_of(task.region)
    if not layouts:
        raise Declined("The curves cannot all be solved for x, or all for y.")
    layout = next((each for each in layouts if each.u == preferred), layouts[0])
    try:
        strips = strips_of(region, layout, Symbolic(sheet))
    except NoRegion as reason:
        raise Declined(f"{str(reason).capitalize()}.") from None
    if not all(curve.is_polynomial() for curve in region.curves):
        sheet.require_verified("Not every point at which the curves meet is sure to be found.")
    u, v = (to_latex(each) for each in (layout.u, Y if layout.u == X else X))
    sheet.step(
        "Find where the curves meet, and which is the greater in between. The region is:",
        *(
            rf"{to_latex(s.low)} \le {u} \le {to_latex(s.high)}, \quad "
            rf"{to_latex(s.bottom)} \le {v} \le {to_latex(s.top)}"
            for s in strips
        ),
    )
    if task.picture:
        with sheet.figure_for(task):
            _draw(sheet, layout.u, strips)
    return layout.u, strips


def _draw(sheet: Worksheet, u: sp.Symbol, strips: list[Strip]) -> None:
    from ...drawing import draw_graph, label, range_around

    v = Y if u == X else X
    curves = {label(v, "=", f): f for strip in strips for f in (strip.top, strip.bottom)}
    corners = {
        (end, real_value(f, {u: end}))
        for strip in strips
        for end in (strip.low, strip.high)
        for f in (strip.top, strip.bottom)
    }
    points = sorted(corner for corner in corners if all(each.is_real for each in corner))
    span = range_around([at for at, _ in points], 0.15)
    draw_graph(
        sheet,
        "region",
        "The region's edges and corners",
        curves,
        u,
        None,
        span=span,
        y=v,
        points=points,
    )


def _less(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    return first if second == 0 else Terms(first, Factors(-1, second))


def _integrate(
    sheet: Worksheet, sentence: str, name: str, u: sp.Symbol, pieces: list[Piece]
) -> sp.Expr:
    values = []
    for count, (strip, written) in enumerate(pieces):
        f = sp.expand(worked_out(written))
        integrals = (sp.Integral(each, (u, strip.low, strip.high)) for each in (written, f))
        own = name if len(pieces) == 1 else f"{name}_{{{count + 1}}}"
        sheet.step("Likewise for the next part." if count else sentence, equal(own, *integrals))
        values.append(integral_value(sheet, f, u, strip.low, strip.high))
    if len(values) == 1:
        return values[0]
    value = sheet.run("total", total, values)
    sheet.step("Add the parts.", equal(name, Terms(*values), value, decimal=True))
    return value


def _area(sheet: Worksheet, u: sp.Symbol, strips: list[Strip]) -> sp.Expr:
    pieces = [(strip, _less(strip.top, strip.bottom)) for strip in strips]
    return _integrate(sheet, "Integrate the greater curve less the smaller.", "A", u, pieces)


def _washers(analysis: Symbolic, u: sp.Symbol, strips: list[Strip], axis: Axis) -> list[Piece]:
    pieces, sides = [], []
    for whole in strips:
        arms = [whole.bottom - axis.level, whole.top - axis.level]
        for strip in cut_at_zeros(whole, [*arms, sum(arms)], u, analysis):
            low, high, both = (
                analysis.sign(f, u, middle(strip.low, strip.high)) for f in (*arms, sum(arms))
            )
            inner, outer = arms if both != -1 else [-arms[1], -arms[0]]
            is_disc = inner == 0 or low != high
            face = Raised(outer, 2) if is_disc else _less(Raised(outer, 2), Raised(inner, 2))
            pieces.append((strip, Factors(sp.pi, face)))
            sides.append((strip, both))
    for (first, side), (second, other) in combinations(sides, 2):
        if side != other and first.high > second.low and second.high > first.low:
            raise Declined("The region lies on both sides of the axis, and sweeps a part twice.")
    return pieces


def _shells(sheet: Worksheet, u: sp.Symbol, strips: list[Strip], axis: Axis) -> list[Piece]:
    parts = [
        s for whole in strips for s in cut_at_zeros(whole, [u - axis.level], u, Symbolic(sheet))
    ]
    beyond = [strip for strip in parts if strip.low >= axis.level]
    if beyond and beyond != parts:
        sheet.require_verified(
            "The region lies on both sides of the axis, and sweeps a part twice."
        )
        sheet.step(
            "The region is symmetric about the axis, so one half sweeps out the whole solid."
        )
    radius = u - axis.level if beyond else axis.level - u
    return [(s, Factors(2 * sp.pi, radius, _less(s.top, s.bottom))) for s in beyond or parts]


def measure_region(sheet: Worksheet, task: RegionMeasure) -> Answer:
    axis = task.axis
    if axis is None:
        value = _area(sheet, *_strips(sheet, task))
        return with_decimal_text(as_asked(sheet, task, value))
    along = Y if axis.letter == X else X
    u, strips = _strips(sheet, task, {"shells": axis.letter, "washers": along}.get(task.slicing))
    if u == along:
        method, pieces = "washers", _washers(Symbolic(sheet), u, strips, axis)
        sentence = r"Slice across the axis into discs or washers, each of area $\pi(R^2 - r^2)$."
    else:
        method, pieces = "shells", _shells(sheet, u, strips, axis)
        sentence = r"Slice along the axis into cylindrical shells, each of area $2\pi r h$."
    if task.slicing not in ("", method):
        sheet.warnings.append(
            f"The method of {task.slicing} was asked for, but {method} were used: the curves "
            f"could not all be written as functions of {inline(X if u == Y else Y)}."
        )
    return with_decimal_text(as_asked(sheet, task, _integrate(sheet, sentence, "V", u, pieces)))


def find_centroid(sheet: Worksheet, task: Centroid) -> Answer:
    u, strips = _strips(sheet, task)
    area, v, means = _area(sheet, u, strips), Y if u == X else X, {}
    densities = {
        u: [(s, Factors(u, _less(s.top, s.bottom))) for s in strips],
        v: [(s, Quotient(_less(Raised(s.top, 2), Raised(s.bottom, 2)), 2)) for s in strips],
    }
    for letter, other in ((X, Y), (Y, X)):
        sentence = f"Find the moment about the {inline(other)}-axis."
        moment = _integrate(sheet, sentence, f"{{M_{other}}}", u, densities[letter])
        if not (area.is_finite and moment.is_finite):
            raise Declined("The region has no centroid: an integral diverges.")
        means[letter] = sheet.run("mean", sp.simplify, moment / area)
        sheet.step(
            "Divide by the area.",
            equal(rf"\bar{{{letter}}}", Quotient(moment, area), means[letter]),
        )
    x, y = (as_asked(sheet, task, means[letter]) for letter in (X, Y))
    return Answer(rf"\left({x.latex}, {y.latex}\right)", f"({x.text}, {y.text})")

"""Critical points of a function with corners, cusps or ends, by the first derivative test."""

from itertools import pairwise

import sympy as sp
from sympy.core.relational import Relational

from ...notation import inline
from ..answers import readable
from ..corners import formulas_on, stretches_between
from ..declined import Declined
from ..lines import equal, shown_as
from ..real import edges, gap, with_real_roots
from ..real_roots import EVERYWHERE, Window, breakpoints, real_roots
from ..recipes.calculus import derivative_of
from ..recipes.equations import point_between, values_at
from ..recipes.numbers import holds, sign_at
from ..worksheet import Worksheet

Classified = tuple[tuple[sp.Expr, sp.Expr], str]
"""A point of the graph, and its kind."""

UNCLASSIFIED = ("critical point", "end of the domain")

_KINDS = {(-1, 1): "local minimum", (1, -1): "local maximum"}
_SLOPES = {1: "rising", -1: "falling", None: "undefined"}


def critical_points(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, conditions: list[Relational]
) -> list[Classified]:
    cuts = breakpoints(sheet, [*edges(f, x), *map(gap, conditions)], x, EVERYWHERE)
    f, conditions = with_real_roots(f), [with_real_roots(c) for c in conditions]
    slopes = _monotonic_stretches(sheet, f, x, cuts, conditions)
    signs = {ends: sign_at(slope, {x: point_between(*ends)}) for ends, slope in slopes.items()}
    places, rows, points = sorted({end for ends in slopes for end in ends} | {*cuts}), [], []
    for place in (p for p in places if p.is_finite and holds(conditions, {x: p})):
        left, right = (next((s for s in slopes if s[side] == place), None) for side in (1, 0))
        limits = {sp.Integer(0)}
        if place in cuts:
            sides = ((left, "-"), (right, "+"))
            limits = {sp.simplify(sp.limit(slopes[s], x, place, way)) for s, way in sides if s}
        if left and right and len(limits) == 1 and all(v.is_finite and v != 0 for v in limits):
            continue
        before, after = signs[left] if left else None, signs[right] if right else None
        kind = _KINDS.get((before or 0, after or 0), UNCLASSIFIED[not (left and right)])
        point = (place, sheet.run("height", values_at, f, x, [place])[0])
        derivative = "zero" if limits == {0} else "does not exist"
        rows.append(
            [inline(readable(sp.Tuple(*point))), derivative, _SLOPES[before], _SLOPES[after], kind]
        )
        points.append((point, kind))
    if rows:
        sheet.step("The signs of the derivative on either side tell the kind of each point.")
        sheet.table(["Point", "Derivative", "Before", "After", "Kind"], *rows)
    sheet.notes.append(
        "A critical point is a point of the domain at which the derivative is zero or does not "
        "exist. Some books leave out the ends of the domain."
    )
    return points


def _monotonic_stretches(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, cuts: list[sp.Expr], conditions: list[Relational]
) -> dict[Window, sp.Expr]:
    """The derivative on each stretch of the domain in which it exists and is not zero."""
    stretches = [s for s in stretches_between(cuts) if holds(conditions, {x: point_between(*s)})]
    slopes: dict[Window, sp.Expr] = {}
    for (low, high), form in zip(stretches, formulas_on(sheet, f, x, stretches), strict=True):
        slope = sheet.run("derivative", derivative_of, form, x)
        where = inline(readable(sp.Tuple(low, high)))
        sheet.step(
            f"On {where}, set the derivative to zero.",
            shown_as((slope, 0), equal(sp.Derivative(form, x), slope)),
        )
        between = [c for c in (sp.Gt(x, low), sp.Lt(x, high)) if c.is_Relational]
        top = sp.numer(sp.together(slope))
        roots = real_roots(sheet, top, x, between, (low, high)) if slope != 0 else None
        if roots is None or (roots.period is not None and roots.points):
            raise Declined("The function has infinitely many critical points.")
        slopes |= dict.fromkeys(pairwise([low, *roots.points, high]), slope)
    return slopes

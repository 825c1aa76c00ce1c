"""Points of inflection of a smooth function of one variable."""

import sympy as sp

from ...notation import inline
from ...topics.stationary_points import InflectionPoints
from ..answers import Answer, answer_of, joined, readable
from ..declined import Declined
from ..lines import equal, shown_as
from ..real import SWITCHES, assuming, domain_conditions, has_jumps, is_odd_root, require_defined
from ..real_roots import real_roots, require_proof_of_none
from ..recipes.calculus import derivative_of, nature_of
from ..recipes.equations import values_at
from ..worksheet import Worksheet
from .stationary_points import draw_marked


def find_inflection_points(sheet: Worksheet, task: InflectionPoints) -> Answer:
    require_defined(task.expression)
    f, x = assuming([task.expression, task.variable], real=True)
    if f.free_symbols != {x} or has_jumps(f, x) or f.has(*SWITCHES) or f.find(is_odd_root):
        raise Declined(
            "Points of inflection need a smooth function of one variable and no other letter."
        )
    if task.decimal or task.places is not None:
        raise Declined("The formula engine gives points of inflection exactly, not rounded.")
    slope = sheet.run("derivative", derivative_of, f, x)
    second = sheet.run("second_derivative", derivative_of, slope, x)
    sheet.step(
        "Differentiate twice, and set the result to zero.",
        shown_as((second, 0), equal(sp.Derivative(f, x, 2), second)),
    )
    roots = real_roots(sheet, second, x, domain_conditions(f), explain=True)
    require_proof_of_none(sheet, roots)
    if roots.period is not None and roots.points:
        raise Declined("The formula engine cannot list all the points of inflection.")
    if any(condition.rel_op in ("<=", ">=") for condition in domain_conditions(f)):
        sheet.require_verified("The concavity may change where the second derivative has no value.")
    heights = sheet.run("heights", values_at, f, x, roots.points)
    natures = sheet.run("natures", nature_of, slope, x, roots.points)
    rows, points = [], []
    for point, nature in zip(zip(roots.points, heights, strict=True), natures, strict=True):
        if nature is None:
            raise Declined("The derivatives do not tell whether the concavity changes.")
        order = nature[0] + 1
        rows.append([inline(readable(sp.Tuple(*point))), str(order), "yes" if order % 2 else "no"])
        points += [point] * (order % 2)
    if rows:
        sheet.step(
            "The concavity changes where the first higher derivative that is not zero is of odd "
            "order."
        )
        sheet.table(["Point", "That order", "Inflection"], *rows)
    draw_marked(sheet, task, "Points of inflection", points)
    if not points:
        return Answer(r"\emptyset", "none")
    return joined(answer_of(sp.Tuple(*point)) for point in points)

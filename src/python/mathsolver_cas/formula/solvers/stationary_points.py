"""Stationary, turning and critical points of a function of one variable."""

from dataclasses import replace

import sympy as sp
from sympy.core.relational import Relational

from ...notation import inline, to_latex
from ...topics.stationary_points import StationaryPoints, Vertex
from ..answers import Answer, answer_of, joined, readable, with_kind
from ..declined import Declined
from ..lines import equal, shown_as
from ..real import SWITCHES, assuming, domain_conditions, has_jumps, is_odd_root, require_defined
from ..real_roots import real_roots, require_proof_of_none
from ..recipes.algebra import completed_square
from ..recipes.calculus import derivative_of, nature_of
from ..recipes.equations import values_at
from ..worksheet import Worksheet
from .critical_points import UNCLASSIFIED, Classified, critical_points


def find_stationary_points(sheet: Worksheet, task: StationaryPoints) -> Answer:
    require_defined(task.expression)
    f, x = assuming([task.expression, task.variable], real=True)
    is_smooth = not f.has(*SWITCHES) and not f.find(is_odd_root)
    if (
        f.free_symbols != {x}
        or has_jumps(f, x)
        or f.has(sp.sign)
        or not (is_smooth or task.critical)
    ):
        raise Declined(
            "Stationary points need a smooth function of one variable and no other letter."
        )
    if task.decimal or task.places is not None:
        raise Declined("The formula engine gives stationary points exactly, not rounded.")
    conditions = domain_conditions(f) + [sp.Gt(x, 0)] * bool(task.variable.is_positive)
    has_ends = any(condition.rel_op in ("<=", ">=") for condition in conditions)
    if task.critical and (has_ends or not is_smooth):
        points = critical_points(sheet, f, x, conditions)
    else:
        points = _stationary_points(sheet, f, x, conditions)
    if task.turning:
        points = [(point, kind) for point, kind in points if kind.startswith("local")]
    draw_marked(sheet, task, "Stationary points", [point for point, _ in points])
    if not points:
        return Answer(r"\emptyset", "none")
    answers = ((answer_of(sp.Tuple(*point)), kind) for point, kind in points)
    bare = joined(Answer(answer.latex, f"{kind} at {answer.text}") for answer, kind in answers)
    in_full = ", ".join(with_kind(point, kind, UNCLASSIFIED) for point, kind in points)
    return replace(bare, latex=in_full if task.classify else bare.latex, in_full=in_full)


def draw_marked(
    sheet: Worksheet, task: StationaryPoints, title: str, marks: list[tuple[sp.Expr, sp.Expr]]
) -> None:
    f, x = assuming([task.expression, task.variable], real=True)
    with sheet.figure_for(task):
        from ..drawing import draw_graph, label

        curves, stem = {label(sp.Symbol("y"), "=", f): f}, title.lower().replace(" ", "_")
        draw_graph(sheet, stem, title, curves, x, task.picture, points=marks)


def find_vertex(sheet: Worksheet, task: Vertex) -> Answer:
    f, x = assuming([task.expression, task.variable], real=True)
    if f.free_symbols != {x} or f.has(sp.I) or task.decimal or task.places is not None:
        raise Declined(
            "The formula engine finds a vertex exactly, for real numerical coefficients."
        )
    sheet.step("Complete the square.", equal(f, sheet.run("completed", completed_square, f, x)))
    (place,) = sheet.run("place", sp.solve, f.diff(x), x)
    (height,) = sheet.run("height", values_at, f, x, [place])
    opens = "upwards" if sp.LC(f, x).is_positive else "downwards"
    sheet.step(
        f"The vertex is where the square is zero. From there the parabola opens {opens}.",
        to_latex(sp.Tuple(place, height)),
    )
    draw_marked(sheet, task, "Vertex", [(place, height)])
    return answer_of(sp.Tuple(place, height))


def _stationary_points(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, conditions: list[Relational]
) -> list[Classified]:
    slope = sheet.run("derivative", derivative_of, f, x)
    sheet.step(
        "Differentiate, and set the derivative to zero.",
        shown_as((slope, 0), equal(sp.Derivative(f, x), slope)),
    )
    roots = real_roots(sheet, slope, x, conditions, explain=True)
    require_proof_of_none(sheet, roots)
    if roots.period is not None and roots.points:
        raise Declined("The formula engine cannot list all the stationary points of this function.")
    heights = sheet.run("heights", values_at, f, x, roots.points)
    natures = sheet.run("natures", nature_of, f, x, roots.points)
    rows, points = [], []
    for point, nature in zip(zip(roots.points, heights, strict=True), natures, strict=True):
        if nature is None:
            raise Declined("The derivatives do not tell what kind of stationary point this is.")
        order, sign = nature
        kind = (
            "point of inflection" if order % 2 else f"local {'minimum' if sign > 0 else 'maximum'}"
        )
        evidence = f"order {order}, {'positive' if sign > 0 else 'negative'}"
        rows.append([inline(readable(sp.Tuple(*point))), evidence, kind])
        points.append((point, kind))
    if rows:
        sheet.step("The first higher derivative that is not zero tells the kind of each point.")
        sheet.table(["Point", "That derivative", "Kind"], *rows)
    return points

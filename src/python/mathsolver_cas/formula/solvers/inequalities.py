"""Inequalities in one variable, by a sign chart."""

from itertools import pairwise

import sympy as sp
from sympy.core.relational import Relational

from ...notation import inline, to_text
from ...tasks import Task
from ...topics.equations import SolveInequality
from ..answers import NO_SOLUTION, Answer, answer_of, is_approximate, readable
from ..declined import Declined
from ..lines import equivalent
from ..real import assuming, domain_conditions, edges, gap, require_defined, with_real_roots
from ..real_roots import breakpoints, window_of
from ..recipes.equations import point_between, where_true
from ..recipes.numbers import holds, sign_at
from ..worksheet import Worksheet
from .periodic_sets import period_of, periodic_set

_SIGNS = {1: "positive", -1: "negative", 0: "zero", None: "undefined"}


def solve_inequality(sheet: Worksheet, task: SolveInequality) -> Answer:
    require_defined(*task.relations)
    if any(relation.free_symbols - {task.variable} for relation in task.relations):
        raise Declined("The solution depends on the values of the other letters in the inequality.")
    if task.decimal or task.places is not None:
        raise Declined(
            "The formula engine gives the solution of an inequality exactly, not rounded."
        )
    relations, conditions = assuming(task.relations), assuming(domain_conditions(*task.guards))
    x = assuming(task.variable, real=True)
    if task.variable.is_positive:
        relations = [*assuming(relations, real=True), sp.Gt(x, 0)]
    return solution_set(sheet, task, relations, assuming(conditions, real=True), x)


def solution_set(
    sheet: Worksheet,
    task: Task,
    relations: list[Relational],
    conditions: list[Relational],
    x: sp.Symbol,
) -> Answer:
    """Where all the relations hold. Each side is continuous between its critical points."""
    implied = [each for relation in relations for each in domain_conditions(gap(relation))]
    tests = list(dict.fromkeys([*relations, *conditions, *implied]))
    if (period := period_of(tests, x)) is not None:
        return periodic_set(sheet, tests, x, period)
    functions = [gap(test) for test in tests]
    functions += [edge for f in functions for edge in edges(f, x)]
    points = breakpoints(sheet, functions, x, window_of(relations, x))
    tests = [with_real_roots(test) for test in tests]
    region = sheet.run("solution", where_true, tests, x, points)
    if conditions or sheet.method or not sheet.explained(_explain_linear, relations, x):
        _explain(sheet, relations, tests, x, points)
    if task.picture:
        with sheet.figure_for(task):
            _draw(sheet, task, relations[0], x, points, region)
    if region is sp.S.EmptySet:
        return NO_SOLUTION
    if region == sp.S.Reals:
        return Answer(r"\mathbb{R}", f"every real {x}")
    answer, rounded = answer_of(region), ", approximately" * is_approximate(region)
    return Answer(answer.latex, f"{to_text(x)} ∈ {to_text(readable(region))}{rounded}")


def _explain_linear(sheet: Worksheet, relations: list[Relational], x: sp.Symbol) -> bool:
    for relation in relations:
        poly = gap(relation).as_poly(x)
        if poly is None or poly.degree() != 1 or relation.rel_op in ("==", "!="):
            return False
        slope, constant = poly.all_coeffs()
        collected = relation.func(slope * x, -constant, evaluate=False)
        sentence = f"collect the terms in {inline(x)} on one side, and the rest on the other."
        sheet.step(f"In {inline(relation)}, {sentence}", equivalent(relation, collected))
        if slope != 1:
            turned = relation.reversed if slope < 0 else relation
            reverses = " It is negative, so the inequality is reversed." * bool(slope < 0)
            sheet.step(
                f"Divide by {inline(slope)}.{reverses}",
                equivalent(collected, turned.func(x, -constant / slope, evaluate=False)),
                hint=f"Divide both sides by the coefficient of {inline(x)}, and mind its sign.",
            )
    if len(relations) > 1:
        sheet.step("Keep the values that satisfy all of these.")
    return True


def _explain(
    sheet: Worksheet,
    relations: list[Relational],
    tests: list[Relational],
    x: sp.Symbol,
    points: list[sp.Expr],
) -> None:
    gaps = [gap(relation) for relation in relations]
    shown = [sp.factor(f) if f.is_rational_function(x) else f for f in gaps]
    compared = (r.func(f, 0, evaluate=False) for r, f in zip(relations, shown, strict=True))
    if shown != [relation.lhs for relation in relations]:
        sheet.step("Compare with zero, in factors.", *map(equivalent, relations, compared))
    if points:
        critical = ", ".join(inline(readable(point)) for point in points)
        sheet.step(
            f"The sign can change only at a zero or an edge of the domain: {critical}.",
            hint="Find where each factor is zero or undefined.",
        )
        sheet.step(
            "Test one point of each interval, and each critical point itself.", rule="a sign chart"
        )
    else:
        sheet.step("The sign never changes, so test any one point.")
    places = []
    for low, high in pairwise([-sp.oo, *points, sp.oo]):
        places.append((sp.Interval.open(low, high), point_between(low, high)))
        places += [(sp.FiniteSet(high), high)] * bool(high.is_finite)
    rows = [
        [
            inline(readable(place, 6)),
            inline(readable(point, 6)),
            *(_SIGNS[sign_at(with_real_roots(f), {x: point})] for f in gaps),
            "yes" if holds(tests, {x: point}) else "no",
        ]
        for place, point in places
    ]
    sheet.table(["Where", f"Test {inline(x)}", *map(inline, shown), "Holds"], *rows)


def _draw(
    sheet: Worksheet,
    task: Task,
    relation: Relational,
    x: sp.Symbol,
    points: list[sp.Expr],
    region: sp.Set,
) -> None:
    from ..drawing import draw_graph, label, range_around

    pieces = region.args if isinstance(region, sp.Union) else [region]
    draw_graph(
        sheet,
        "inequality",
        "The solution set (shaded)",
        {label(sp.Symbol("y"), "=", side): side for side in relation.args if side != 0},
        x,
        task.picture,
        span=range_around(points) if points else None,
        shaded=[(piece.inf, piece.sup) for piece in pieces if isinstance(piece, sp.Interval)],
    )

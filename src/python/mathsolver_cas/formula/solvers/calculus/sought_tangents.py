"""The tangents that have a given slope, or that pass through a point off the curve."""

import sympy as sp

from ....notation import inline
from ....topics.calculus.tasks import SoughtTangents
from ...answers import Answer, answer_of, in_words, is_approximate, joined
from ...declined import Declined
from ...lines import equal, solutions
from ...real import domain_conditions
from ...real_roots import real_roots
from ...recipes.applications import neat_value
from ...recipes.calculus import derivative_of
from ...worksheet import Worksheet
from .common import real
from .tangents import line_through


def find_tangents(sheet: Worksheet, task: SoughtTangents) -> Answer:
    graph = real(task.graph)
    f, x = graph.up, graph.x
    rate = sheet.run("rate", derivative_of, f, x)
    sheet.step("Differentiate.", equal(sp.Derivative(f, x), rate))
    if task.through is None:
        left, right = rate, task.slope
        sentence = f"The tangent must have slope {inline(task.slope)}."
    else:
        left, right = f + rate * (task.through[0] - x), task.through[1]
        sentence = (
            f"The tangent at {inline(x)} must pass through {inline(sp.Tuple(*task.through))}."
        )
    conditions = [c for part in (f, *graph.guards) for c in domain_conditions(part)]
    roots = real_roots(sheet, left - right, x, conditions)
    if roots.period is not None or any(map(is_approximate, roots.points)):
        raise Declined("The points of contact are endless, or have no formula.")
    sheet.require_verified("Not every point of contact is sure to be found.")
    equation = sp.Eq(left, right, evaluate=False)
    sheet.step(
        f"{sentence} Solve {inline(equation)}.",
        solutions(equation, x, roots.points, complete=False),
    )
    answers = {}
    for root in roots.points:
        point = sp.Tuple(root, sheet.run("height", neat_value, f, {x: root}))
        if task.wants_points:
            sheet.step(f"The curve has the point {inline(point)}.")
            found = answer_of(point)
        else:
            slope = sheet.run("slope", neat_value, rate, {x: root})
            found = line_through(sheet, graph, point, slope, "tangent")
        answers[found.latex] = found
    return joined(answers.values()) if answers else in_words("none")

"""Exact equations, solutions in the form that is asked for, and orthogonal trajectories."""

import sympy as sp

from ....notation import inline
from ....topics.differential.first_order import parts_of
from ....topics.differential.tasks import Exactness, FirstOrder
from ...answers import Answer, in_words, joined
from ...lines import equal, shown_as
from ...real import assuming
from ...worksheet import Worksheet
from ..implicit_odes import implicitly, is_exact
from ..odes import solve_ode


def solve_first_order(sheet: Worksheet, task: FirstOrder) -> Answer:
    if task.family is not None and (parts := parts_of(task)):
        m, n, x, y = parts
        sheet.step(
            f"Along each curve {inline(task.family)} is constant. Differentiating that gives its "
            "slope.",
            equal("y'", -task.family.diff(x) / task.family.diff(y), sp.factor(n / m)),
        )
        sheet.step(
            "An orthogonal trajectory has the negative reciprocal as its slope.",
            shown_as(("y'", -m / n), equal(-m / n * task.family.diff(x), task.family.diff(y))),
        )
    if task.form == "explicit":
        sheet.require_verified("No explicit solution was found that the check confirms.")
        return solve_ode(sheet, task)
    return implicitly(sheet, task) or solve_ode(sheet, task)


def solve_exactness(sheet: Worksheet, task: Exactness) -> Answer:
    sheet.require_verified("The check could not confirm whether the equation is exact.")
    with sheet.draft() as keep:
        found = is_exact(sheet, *assuming([task.m, task.n, task.x, task.y]))
        if not found or task.problem is None:
            keep()
            return in_words("exact" if found else "not exact")
    return joined([in_words("exact"), solve_first_order(sheet, task.problem)], "; ")

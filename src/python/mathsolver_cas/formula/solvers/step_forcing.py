"""Linear equations whose forcing term has steps, by superposition.

The solution is that for the forcing before the first step, plus, from each step on, the response
to it of a system at rest.
"""

from dataclasses import replace

import sympy as sp

from ...notation import inline, to_latex
from ...topics.odes import SolveOde
from ..answers import is_finished
from ..corners import corners_of, formulas_on, stretches_between, switches
from ..declined import Declined
from ..real import gap
from ..recipes.odes import response_from_rest
from ..worksheet import Worksheet, chain
from .ode_branches import is_linear

STEPS = (sp.Heaviside, sp.sign)


def without_steps(sheet: Worksheet, task: SolveOde) -> tuple[SolveOde, sp.Expr]:
    """The problem before the first step, and what must be added to its solution."""
    x, y, form = task.variable, task.functions[0], gap(task.equations[0])
    slots = sp.symbols(f"d:{sp.ode_order(form, y) + 1}", cls=sp.Dummy)
    plain = form.xreplace({y.diff(x, k): slot for k, slot in enumerate(slots)})
    coefficients, forcing = [plain.diff(s) for s in slots], -plain.subs(dict.fromkeys(slots, 0))
    if len(task.equations) > 1 or not is_linear(task) or sp.Tuple(*coefficients).has(*STEPS):
        raise Declined("Steps are solved only as the forcing of one linear equation.")
    corners = corners_of(switches(forcing, x), x)
    forms = formulas_on(sheet, forcing, x, stretches_between(corners))
    changes = zip(corners, forms, forms[1:], strict=False)
    responses = [
        (at, _response(sheet, coefficients, y, at, change))
        for at, before, after in changes
        if (change := sp.expand(after - before)) != 0
    ]
    conditions = []
    for c in task.conditions:
        begun = sp.Add(*(response for at, response in responses if at < c.point))
        conditions.append(replace(c, value=c.value - begun.diff(x, c.order).subs(x, c.point)))
    left = sp.Add(*(c * y.diff(x, k) for k, c in enumerate(coefficients)))
    first = sp.Eq(left, forms[0], evaluate=False)
    moved = ", with the responses taken off the conditions" * (conditions != [*task.conditions])
    sheet.step(
        f"The rest of the solution solves the equation as it is before the first step{moved}. "
        f"Until the responses are added back, {inline(y)} stands for this part.",
        to_latex(first),
    )
    if responses and not any("unit step" in note for note in sheet.notes):
        at = responses[0][0]
        step = inline(sp.Heaviside(x - at))
        sheet.notes.append(f"{step} is the unit step: 0 before {inline(at)}, and 1 after.")
    switched_on = sp.Add(*(sp.Heaviside(x - at) * response for at, response in responses))
    return replace(task, equations=(first,), conditions=tuple(conditions)), switched_on


def _response(
    sheet: Worksheet, coefficients: list[sp.Expr], y: sp.Expr, at: sp.Expr, change: sp.Expr
) -> sp.Expr:
    response = sheet.run("response", response_from_rest, coefficients, y, at, change)
    if not is_finished(response) or response.has(sp.I):
        raise Declined("The response to a step has no closed form.")
    sheet.step(
        f"At ${chain(y.args[0], at)}$ the forcing changes by {inline(change)}. Starting there "
        "from rest, the response is:",
        to_latex(response),
    )
    return response

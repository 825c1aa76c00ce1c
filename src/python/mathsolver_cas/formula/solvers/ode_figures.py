"""The figure for a differential equation's solution in closed form."""

import math

import sympy as sp

from ...notation import inline
from ...topics.odes import SolveOde
from ..drawing import draw_graph, label
from ..real_roots import Window
from ..working.odes import in_falling_order
from ..worksheet import Worksheet


def draw_solutions(
    sheet: Worksheet,
    task: SolveOde,
    branches: list[list[sp.Eq]],
    constants: list[sp.Symbol],
    lifetime: Window,
) -> None:
    curves = {}
    for number, branch in enumerate(branches, start=1):
        for choice in _sample_values(constants):
            values = ", ".join(label(constant, "=", value) for constant, value in choice.items())
            for equation in branch:
                name = sp.Symbol(equation.lhs.name)
                words = values or label(name, "=", equation.rhs)
                if values and len(branch) > 1:
                    words = f"{label(name)}: {words}"
                if values and len(branches) > 1:
                    words = f"branch {number}: {words}"
                curves[words] = equation.rhs.subs(choice)
    left, right = (in_falling_order(side, list(task.functions)) for side in task.equations[0].args)
    subject = label(left, "=", right) if len(task.equations) == 1 else "the system"
    low, high = _span(task, sp.Tuple(*curves.values()))
    draw_graph(
        sheet,
        "solution",
        f"{'Some solutions' if constants else 'Solution'} of {subject}",
        curves,
        task.variable,
        task.picture,
        span=(max(low, float(lifetime[0])), min(high, float(lifetime[1]))),
        y=sp.Symbol(", ".join(function.name for function in task.functions)),
        points=[(c.point, c.value) for c in task.conditions if c.order == 0],
    )
    if constants:
        names = ", ".join(map(inline, constants))
        sheet.notes.append(f"The figure takes sample values for {names}.")


def _sample_values(constants: list[sp.Symbol]) -> list[dict[sp.Symbol, int]]:
    if len(constants) == 1:
        return [{constants[0]: value} for value in (-1, 1, 2)]
    one_at_a_time = [{c: int(c == chosen) for c in constants} for chosen in constants]
    return [*one_at_a_time, dict.fromkeys(constants, 1)]


def _span(task: SolveOde, curves: sp.Tuple) -> tuple[float, float]:
    """Long enough for a few oscillations or for a decay, short enough not to be all growth."""
    x = task.variable

    def rates(*kinds: type) -> list[float]:
        slopes = (part.args[0].diff(x) for part in curves.atoms(*kinds))
        return [float(slope) for slope in slopes if slope.is_number and slope != 0]

    waves, fastest = rates(sp.sin, sp.cos), max(rates(sp.exp), default=0)
    lengths = [4 * math.pi / min(map(abs, waves)) * (2 if fastest < 0 else 1)] if waves else []
    if fastest:
        lengths.append(3 / fastest if fastest > 0 else 6 / -fastest)
    explosive = any(part.args[0].diff(x).has(x) for part in curves.atoms(sp.exp))
    length = min(lengths, default=1.5 if explosive else 4.0)
    points = [float(condition.point) for condition in task.conditions] or [0.0]
    runs_forwards = lengths and (task.conditions or fastest <= 0)
    low = min(points) - (0 if runs_forwards else length / 2)
    return float(f"{low:.4g}"), float(f"{max(*points, min(points) + length):.4g}")

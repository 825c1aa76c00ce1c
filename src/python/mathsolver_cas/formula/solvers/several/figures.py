"""Polar and parametric curves, surfaces, contours, and slope and vector fields."""

import numpy as np
import sympy as sp

from ....notation import inline
from ....proving.roots.marks import period_of
from ....topics.several.tasks import Drawing
from ...answers import NO_ANSWER, Answer
from ...declined import Declined
from ...drawing import label, labels, stated_range
from ...real import assuming, with_real_roots
from ...recipes import field_figures as recipes
from ...recipes.sampling import sample
from ...worksheet import Worksheet

_STEPS = {
    "polar": "For each angle, mark the point at the distance $r$ from the pole. A negative $r$ "
    "is measured in the opposite direction.",
    "parametric": "For each value of the parameter, mark the point that the formulas give, and "
    "join the points in order.",
    "surface": "Over each point of a grid, mark the height that the formula gives.",
    "contours": "Join the points at which the function has the same value. Where the curves are "
    "close together, it is steep.",
    "slope field": "At each point of a grid, draw a short segment with the slope that the "
    "equation gives. Every solution follows the segments.",
    "vector field": "At each point of a grid, draw the field's vector. The arrows are scaled "
    "down together, and the very longest are cut short.",
}


def _usual_span(task: Drawing) -> tuple[sp.Expr, sp.Expr]:
    """A curve that closes is followed all the way round."""
    if len(task.variables) == 2:
        return sp.Integer(-3), sp.Integer(3)
    (t,), formulas = task.variables, sp.Tuple(*task.formulas)
    if task.kind == "polar":
        formulas = sp.Tuple(*formulas, sp.cos(t))
    if (period := period_of(formulas, t)) is not None:
        return sp.S.Zero, period
    return (
        (sp.S.Zero, 4 * sp.pi) if formulas.has(sp.sin, sp.cos) else (sp.Integer(-3), sp.Integer(3))
    )


def draw(sheet: Worksheet, task: Drawing) -> Answer:
    names = assuming(task.variables)
    plain = assuming(task.formulas)
    formulas = [with_real_roots(f) for f in plain]
    spans = [span or _usual_span(task) for span in task.spans]
    window = [end for span in spans for end in stated_range(span)]
    grid = np.meshgrid(*np.linspace(window[::2], window[1::2], 41).T)
    at = dict(zip(names, grid, strict=True))
    if not np.isfinite(sum(sample(f, at) + 0 * grid[0] for f in formulas)).any():
        raise Declined("The formula has no real values in the range to be drawn. Give a range.")
    axes = names if len(names) == 2 else sp.symbols("x y")

    def titled(title: str) -> dict[str, str]:
        return labels(sheet, None, title, *axes)

    whole, stem = label(sp.Tuple(*plain)), task.kind.replace(" ", "_")
    if task.kind == "polar":
        radii = {label(sp.Symbol("r"), "=", f): g for f, g in zip(plain, formulas, strict=True)}
        title = next(iter(radii)) if len(radii) == 1 else "Polar curves"
        sheet.draw(stem, recipes.polar_curves, radii, names[0], window, titled(title))
    elif task.kind == "parametric":
        sheet.draw(
            stem, recipes.parametric_curve, formulas, names[0], window, titled(f"The curve {whole}")
        )
    elif task.kind == "vector field":
        sheet.draw(
            stem, recipes.vector_field, formulas, names, window, titled(f"The field {whole}")
        )
    else:
        recipe, title = {
            "surface": (recipes.surface, label(sp.Symbol("z"), "=", plain[0])),
            "contours": (recipes.contours, f"Contours of {label(plain[0])}"),
            "slope field": (recipes.slope_field, "Slope field of " + label("y'", "=", plain[0])),
        }[task.kind]
        sheet.draw(stem, recipe, formulas[0], names, window, titled(title))
    ranges = (
        f"{inline(x)} from {inline(a)} to {inline(b)}"
        for x, (a, b) in zip(names, spans, strict=True)
    )
    sheet.step(f"Take {' and '.join(ranges)}.")
    sheet.step(_STEPS[task.kind])
    return NO_ANSWER

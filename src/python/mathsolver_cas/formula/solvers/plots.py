"""Graphs of functions and of equations in two variables."""

import numpy as np
import sympy as sp

from ...notation import inline
from ...topics.plots import Plot, PlotRelation
from ..answers import NO_ANSWER, Answer, readable
from ..declined import Declined
from ..drawing import draw_graph, label, labels, natural_span, range_around, stated_range
from ..real import assuming, domain_conditions, gap, require_defined, with_real_roots
from ..real_roots import real_roots
from ..recipes.figures import implicit_graph
from ..recipes.sampling import sample
from ..worksheet import Worksheet

_MOST_FEATURES = 8


def plot(sheet: Worksheet, task: Plot) -> Answer:
    require_defined(*task.curves)
    curves, x = assuming(task.curves), assuming(task.variable)
    if any(f.free_symbols - {x} for f in curves):
        raise Declined(f"Nothing can be drawn while letters other than {x} have no value.")
    stated = task.picture.span if task.picture else None
    span = stated_range(stated) if stated else natural_span([with_real_roots(f) for f in curves], x)
    y = sp.Symbol("f" if x.name == "y" else "y")
    title = f"Graph of {label(y, '=', curves[0])}" if len(curves) == 1 else "Graphs"
    named = {label(y, "=", f): f for f in curves}
    draw_graph(sheet, "graph", title, named, x, task.picture, span=span)
    sheet.step(
        f"Sample from ${span[0]:.4g}$ to ${span[1]:.4g}$ and join the points, leaving a gap "
        "wherever the curve jumps or is not real."
    )
    with sheet.optional_working():
        _describe(sheet, curves, x, stated or tuple(map(sp.Rational, map(str, span))))
    return NO_ANSWER


def _describe(
    sheet: Worksheet, curves: list[sp.Expr], x: sp.Symbol, ends: tuple[sp.Expr, ...]
) -> None:
    """The zeros and stationary points of one curve, or the crossings of two, in the range drawn."""
    if len(curves) == 1:
        features = {"It is zero": curves[0], "Its slope is zero": curves[0].diff(x)}
    else:
        features = {"The curves cross": curves[0] - curves[1]} if len(curves) == 2 else {}
    low, high = sorted(ends)
    inside = [sp.Ge(x, low), sp.Le(x, high), *domain_conditions(*curves)]
    for words, f in features.items():
        try:
            points = real_roots(Worksheet(), f, x, inside, (low, high)).points
        except Declined:
            continue
        if 0 < len(points) <= _MOST_FEATURES:
            places = ", ".join(inline(readable(point, 6)) for point in points)
            sheet.step(f"{words} where {inline(x)} is {places}.")


def plot_relation(sheet: Worksheet, task: PlotRelation) -> Answer:
    require_defined(*task.equations)
    equations, names = assuming(task.equations), assuming(task.variables)
    if any(equation.free_symbols - set(names) for equation in equations):
        raise Declined("Nothing can be drawn while a third letter has no value.")
    curves = {label(e.lhs, "=", e.rhs): with_real_roots(gap(e)) for e in equations}
    span, height = (task.picture.span, task.picture.height) if task.picture else (None, None)
    if span:
        window = [*stated_range(span), *stated_range(height or span)]
    else:
        window = _window(list(curves.values()), names)
        window[2:] = stated_range(height) if height else window[2:]
    words = labels(
        sheet,
        task.picture,
        "Curves in the plane" if len(curves) > 1 else next(iter(curves)),
        *names,
    )
    sheet.draw("curves", implicit_graph, curves, names, window, words)
    sheet.step(
        "Sample the plane on a grid, and trace where the two sides of an equation are equal."
    )
    return NO_ANSWER


def _window(gaps: list[sp.Expr], names: list[sp.Symbol]) -> list[float]:
    """Around the curves if they are bounded, and otherwise around their part nearest the origin."""
    for radius in (10, 100, 1000, 1):
        grid = np.meshgrid(*[np.linspace(-radius, radius, 400)] * 2)
        on_curve = np.zeros((400, 399), dtype=bool)
        for f in gaps:
            signs = np.sign(sample(f, dict(zip(names, grid, strict=True))) + 0 * grid[0])
            on_curve |= signs[:, 1:] * signs[:, :-1] < 0
            on_curve |= np.pad((signs[1:] * signs[:-1] < 0)[:, 1:], ((0, 1), (0, 0)))
        if on_curve.any():
            xs, ys = (axis[:, 1:][on_curve] for axis in grid)
            if max(abs(xs).max(), abs(ys).max()) > 0.98 * radius:
                return [-radius, radius] * 2
            return [
                float(f"{end:.3g}") for axis in (xs, ys) for end in range_around(list(axis), 0.2)
            ]
    raise Declined("No curve of real points was found to draw.")

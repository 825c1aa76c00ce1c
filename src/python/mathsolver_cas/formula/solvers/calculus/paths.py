"""Lengths, surfaces of revolution, averages and distances, and the mean value theorems."""

import sympy as sp

from ....notation import inline, to_latex
from ....topics.calculus.tasks import MeanValuePoints, Path, PathMeasure
from ...answers import Answer, as_asked, joined, with_decimal_text
from ...declined import Declined
from ...lines import Factors, Quotient, Raised, Terms, equal, solutions
from ...real import SWITCHES, edges
from ...real_roots import real_roots, same
from ...recipes.applications import neat_value, square_root
from ...recipes.calculus import derivative_of
from ...worksheet import Worksheet
from .common import captioned, integral_value, real

_SETUPS = {
    "length": ("L", "Integrate the element of length."),
    "surface": (
        "S",
        r"Each element sweeps out a band of area $2\pi r\,ds$, at its distance $r$ from the axis.",
    ),
    "sector": ("A", r"A thin sector has area $\frac{1}{2} r^2\,d\theta$."),
    "average": ("I", "Integrate the function over the interval."),
    "displacement": (r"\Delta s", "The displacement is the integral of the velocity."),
    "distance": ("d", "The distance is the integral of the speed."),
}


def _speed(sheet: Worksheet, path: Path) -> sp.Expr:
    t = path.parameter
    formulas = (
        [path.radius] if path.radius is not None else [f for f in (path.across, path.up) if f != t]
    )
    rates = [sheet.run("rate", derivative_of, f, t) for f in formulas]
    sheet.step(
        "Differentiate.",
        *(equal(sp.Derivative(f, t), r) for f, r in zip(formulas, rates, strict=True)),
    )
    legs = (
        [path.radius, *rates] if path.radius is not None else [sp.S.One] * (2 - len(rates)) + rates
    )
    speed = sheet.run("speed", square_root, sp.Add(*(leg**2 for leg in legs)))
    written = Raised(Terms(*(leg if leg == 1 else Raised(leg, 2) for leg in legs)), sp.S.Half)
    sheet.step(
        "Find the element of length.", equal(rf"\frac{{ds}}{{d{to_latex(t)}}}", written, speed)
    )
    return speed


def _integrand(sheet: Worksheet, task: PathMeasure, path: Path, ask: str) -> sp.Expr:
    if ask == "sector" and path.radius is not None:
        sheet.require_verified("The radius may sweep a part of the region twice.")
        return path.radius**2 / 2
    if ask not in ("length", "surface"):
        return sp.Abs(path.up) if ask == "distance" else path.up
    sheet.require_verified("The curve may break, or cross the axis, somewhere in the range.")
    speed = _speed(sheet, path)
    if task.axis is None:
        return speed
    offset = (path.across if task.axis.letter.name == "x" else path.up) - task.axis.level
    # Roots that meet under one sign often cancel.
    return (
        2 * sp.pi * square_root(offset**2 * speed**2)
        if not offset.is_polynomial()
        else 2 * sp.pi * sp.Abs(offset) * speed
    )


def _mean_slope(sheet: Worksheet, graph: Path, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    first, last = (sheet.run("height", neat_value, graph.up, {graph.x: end}) for end in (low, high))
    parts = (
        neat_value(g, {graph.x: end}) for g in (graph.up, *graph.guards) for end in (low, high)
    )
    if any(part.has(sp.zoo, sp.nan, sp.I, sp.oo) for part in parts):
        raise Declined("The function has no value at an end of the interval.")
    value = sheet.run("mean_slope", sp.simplify, (last - first) / (high - low))
    written = Quotient(Terms(last, Factors(-1, first)), Terms(high, Factors(-1, low)))
    sheet.step(
        "Divide the change in the function by the change in its variable.", equal(written, value)
    )
    return value


def _mean(sheet: Worksheet, integral: sp.Expr, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    value = sheet.run("mean", sp.simplify, integral / (high - low))
    line = equal(Quotient(integral, high - low), value, decimal=True)
    sheet.step("Divide by the length of the interval.", line)
    return value


def measure_path(sheet: Worksheet, task: PathMeasure) -> Answer:
    path, (low, high), answers = real(task.path), real(task.bounds), {}
    for ask in task.asks:
        if ask == "rate":
            value = _mean_slope(sheet, path, low, high)
        else:
            f, (name, sentence) = _integrand(sheet, task, path, ask), _SETUPS[ask]
            sheet.step(sentence, equal(name, sp.Integral(f, (path.parameter, low, high))))
            value = integral_value(sheet, f, path.parameter, low, high)
            value = _mean(sheet, value, low, high) if ask == "average" else value
        answers[ask] = with_decimal_text(as_asked(sheet, task, value))
    return captioned(answers)


def find_mean_value_points(sheet: Worksheet, task: MeanValuePoints) -> Answer:
    graph, (low, high) = real(task.graph), task.bounds
    f, x = graph.up, graph.x
    if edges(f, x) or graph.guards or f.has(*SWITCHES) or not f.is_polynomial(x):
        sheet.require_verified("The function may not meet the conditions of the theorem.")
    if task.theorem == "integrals":
        sheet.step(_SETUPS["average"][1], equal("I", sp.Integral(f, (x, low, high))))
        side, mean = f, _mean(sheet, integral_value(sheet, f, x, low, high), low, high)
    else:
        mean = _mean_slope(sheet, graph, low, high)
        side = sheet.run("derivative", derivative_of, f, x)
        sheet.step("Differentiate.", equal(sp.Derivative(f, x), side))
    if task.theorem == "rolle" and mean != 0:
        raise Declined("Rolle's theorem does not apply: the values at the ends differ.")
    roots = real_roots(sheet, side - mean, x, [x > low, x < high], (low, high)).points
    roots = [root for root in roots if not same(root, low) and not same(root, high)]
    if not roots:
        raise Declined("The function does not meet the conditions of the theorem.")
    equation = sp.Eq(side, mean, evaluate=False)
    sentence = f"Solve {inline(equation)}, and keep the solutions inside the interval."
    sheet.step(sentence, solutions(equation, x, roots, complete=False))
    found = (as_asked(sheet, task, root) for root in roots)
    return joined(
        Answer(*(f"c {'= ' * ('≈' not in str(a.text))}{s}" for s in (a.latex, a.text)))
        for a in found
    )

"""Riemann sums and the rules of quadrature, and Newton's and Euler's methods."""

from dataclasses import replace

import sympy as sp

from ....notation import inline, to_latex
from ....tasks import Task
from ....topics.calculus.tasks import Euler, Newton, Quadrature
from ...answers import Answer, answer_of, as_asked, joined
from ...declined import Declined
from ...lines import Factors, Quotient, Terms, defined, equal
from ...real import assuming
from ...recipes.applications import euler_values, newton_iterates, real_value, weighted_sum
from ...recipes.numbers import rounded
from ...worksheet import Worksheet
from .common import captioned

_PLACES = 6
_MOST_PLACES = 30
_MOST_ROWS = 13
_MOST_ITERATIONS = 19
_NAMES = {"left": "left sum", "right": "right sum", "simpson": "Simpson's rule"}


def _decimal(value: sp.Expr, places: int = _PLACES) -> str:
    """With no trailing zeros if it is exact."""
    digits = rounded(value, places)
    return (
        digits.rstrip("0").rstrip(".")
        if (value * 10**places).is_Integer and "." in digits
        else digits
    )


def _result(sheet: Worksheet, task: Task, value: sp.Expr) -> Answer:
    """A decimal, unless the exact value is asked for."""
    if task.exact or task.fraction:
        if value.has(sp.Float):
            raise Declined("The exact value is too long to write.")
        return answer_of(value)
    if (task.places or 0) > _MOST_PLACES:
        raise Declined(f"The method is carried to {_MOST_PLACES} decimal places at most.")
    if task.places is None and (value * 10**10).is_Integer:
        return as_asked(sheet, replace(task, decimal=True), value)
    small = max(0, -int(sp.log(abs(value), 10))) if value != 0 else 0
    digits = sheet.run(
        "decimal", rounded, value, _PLACES + small if task.places is None else task.places
    )
    return Answer(rf"\approx {digits}", f"≈ {digits}")


def _table(sheet: Worksheet, head: list[str], rows: list[list[str]]) -> None:
    if len(rows) > _MOST_ROWS:
        rows = [*rows[: _MOST_ROWS - 3], ["…"] * len(head), *rows[-2:]]
    sheet.table(head, *rows)


def _samples(rule: str, count: int) -> tuple[list[sp.Expr], list[int], int]:
    """The places in units of h, their weights, and the number that divides h."""
    places = [sp.Integer(k) for k in range(count + 1)]
    if rule == "trapezoid":
        return places, [1, *[2] * (count - 1), 1], 2
    if rule == "simpson":
        return places, [1, *([4, 2] * (count // 2))[:-1], 1], 3
    shift = {"left": 0, "right": 1, "midpoint": sp.S.Half}[rule]
    return [place + shift for place in places[:-1]], [1] * count, 1


def apply_rule(sheet: Worksheet, task: Quadrature) -> Answer:
    (f, x), (low, high) = assuming([task.integrand, task.variables[0]]), task.bounds
    h, answers = (high - low) / task.count, {}
    sheet.step("Find the width of a subinterval.", equal("h", Quotient(high - low, task.count), h))
    for rule in task.asks:
        name = _NAMES.get(rule, f"{rule} rule")
        places, weights, divisor = _samples(rule, task.count)
        nodes = [low + place * h for place in places]
        values = [real_value(f, {x: node}) for node in nodes]
        for node in (
            n for n, value in zip(nodes, values, strict=True) if not value.evalf().is_real
        ):
            raise Declined(f"The rule needs the value at {node}, where the function has none.")
        sheet.step(f"Evaluate the function at the points of {'the ' * (rule != 'simpson')}{name}.")
        rows = [
            [inline(n), _decimal(v), str(w)] for n, v, w in zip(nodes, values, weights, strict=True)
        ]
        _table(sheet, [inline(x), inline(f), "Weight"], rows)
        value = sheet.run(rule, weighted_sum, f, x, nodes, [w * h / divisor for w in weights])
        scale = "h" if divisor == 1 else f"h/{divisor}"
        sheet.step(
            f"Add the weighted values, and multiply by ${scale}$.",
            rf"{rule[0].upper()}_{{{task.count}}} \approx {to_latex(h / divisor)} \cdot "
            rf"\left({_decimal(value * divisor / h)}\right) \approx {_decimal(value)}",
        )
        answers[name] = _result(sheet, task, value)
    return captioned(answers)


def apply_newton(sheet: Worksheet, task: Newton) -> Answer:
    f, x = assuming([task.function, task.variables[0]])
    count, name = task.steps or _MOST_ITERATIONS, to_latex(x)
    current = sp.Symbol(f"{x}_n", real=True)
    step = Terms(current, Factors(-1, Quotient(f.subs(x, current), f.diff(x).subs(x, current))))
    sheet.step("Differentiate.", equal(sp.Derivative(f, x), f.diff(x)))
    sheet.step(
        "Each iterate is where the tangent at the one before meets the axis.",
        defined(f"{name}_{{n+1}}", step),
    )
    iterates = sheet.run("iterates", newton_iterates, f, x, task.start, count)
    if len(iterates) <= count:
        raise Declined("Newton's method breaks down: an iterate has no value, or a level tangent.")
    value, places = iterates[-1], max(task.places or 0, _PLACES) + 2
    if task.steps is None:
        if abs(value - iterates[-2]) > 1e-40:
            raise Declined("The iterates do not settle quickly: try another first guess.")
        settled = next(k for k, each in enumerate(iterates) if abs(each - value) < 10**-places)
        iterates = iterates[: settled + 2]
        sheet.require_verified("The iterates may not have reached a root.")
    rows = [[str(k), _decimal(each, places)] for k, each in enumerate(iterates, task.first_index)]
    _table(sheet, ["$n$", f"${name}_n$"], rows)
    if task.steps is None:
        return _result(sheet, task, value).labelled(x)
    answers = [
        _result(sheet, task, iterates[k]).labelled(sp.Symbol(f"{x}_{task.first_index + k}"))
        for k in (*task.earlier, count)
    ]
    return joined(answers, ", ") if task.earlier else answers[0]


def apply_euler(sheet: Worksheet, task: Euler) -> Answer:
    slope, x, y = assuming([task.slope, *task.variables])
    places = [task.start[0] + k * task.step for k in range(task.steps + 1)]
    x_n, y_n = (sp.Symbol(f"{each}_n", real=True) for each in (x, y))
    step = Terms(y_n, Factors(task.step, slope.subs({x: x_n, y: y_n})))
    sheet.step("Each step follows the slope at its start.", defined(f"{to_latex(y)}_{{n+1}}", step))
    values = sheet.run("values", euler_values, slope, x, y, places, task.start[1])
    if len(values) < len(places):
        raise Declined("Euler's method breaks down: a slope has no value, or is far too large.")
    rows = [
        [str(k), _decimal(a), _decimal(b)]
        for k, (a, b) in enumerate(zip(places, values, strict=True))
    ]
    _table(sheet, ["$n$", inline(x_n), inline(y_n)], rows)
    answer = _result(sheet, task, values[-1])
    return Answer(
        answer.latex, f"{y}({_decimal(places[-1])}) ≈ {str(answer.text).removeprefix('≈ ')}"
    )

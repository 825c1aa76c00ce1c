"""Equations of the first order, m + n y' = 0, solved as F(x, y) = C."""

from collections.abc import Callable

import sympy as sp

from ...notation import inline, to_latex, to_text
from ...topics.differential.first_order import parts_of
from ...topics.odes import SolveOde
from ..answers import Answer, is_finished, joined
from ..lines import equal, shown_as
from ..real import assuming
from ..recipes import odes as recipes
from ..recipes.linear_odes import abel_factor
from ..working.integrals import integral_latex, integrated
from ..working.letters import unused
from ..working.odes import separated
from ..worksheet import Worksheet, chain, within

_SECONDS = 4

Method = Callable[[Worksheet, sp.Expr, sp.Expr, sp.Symbol, sp.Symbol], sp.Expr | None]


def _integral(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    with sheet.substeps():
        return integrated(sheet, f, x) if f != 0 else f


def is_exact(sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol) -> bool:
    slopes = [sp.simplify(m.diff(y)), sp.simplify(n.diff(x))]
    agree = bool(sp.simplify(slopes[0] - slopes[1]) == 0)
    sheet.step(
        f"With $M = {to_latex(m)}$ and $N = {to_latex(n)}$, compare the partial derivatives. They "
        + ("are equal, so the equation is exact." if agree else "differ, so it is not exact."),
        shown_as((f"M_{y}", slopes[0]), equal(sp.Derivative(m, y), slopes[0])),
        shown_as((f"N_{x}", slopes[1]), equal(sp.Derivative(n, x), slopes[1])),
    )
    return agree


def as_exact(
    sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol
) -> sp.Expr | None:
    if not is_exact(sheet, m, n, x, y):
        return None
    along = _integral(Worksheet(), m, x)
    rest = sp.simplify(n - along.replace(sp.Abs, lambda inside: inside).diff(y))
    if rest.has(x):
        return None
    across = _integral(Worksheet(), rest, y)
    sheet.step(
        f"So there is an $F$ with $F_{x} = M$ and $F_{y} = N$. Integrate $M$ with {inline(y)} held "
        f"fixed. The constant may depend on {inline(y)}.",
        shown_as(f"F = {to_latex(along)} + g({y})", equal(sp.Derivative(along, x), m)),
    )
    sheet.step(
        f"Differentiate this with respect to {inline(y)}, and compare it with $N$.",
        shown_as(
            (f"F_{y} = {to_latex(sp.simplify(n - rest))} + g'({y})", n),
            equal(n - sp.Derivative(along, y), rest),
        ),
        shown_as((f"g'({y})", rest), equal(n - sp.Derivative(along, y), rest)),
        shown_as((f"g({y})", across), equal(sp.Derivative(across, y), rest)),
    )
    return along + across


def _by_factor(
    sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol
) -> sp.Expr | None:
    gap = m.diff(y) - n.diff(x)
    for own, other, ratio, text in (
        (x, y, gap / n, f"(M_{y} - N_{x})/N"),
        (y, x, -gap / m, f"(N_{x} - M_{y})/M"),
    ):
        rate = sp.simplify(ratio)
        if not rate.has(other) and rate != 0:
            is_exact(sheet, m, n, x, y)
            factor = sheet.run("factor", abel_factor, _integral(Worksheet(), rate, own))
            sheet.step(
                f"But ${text} = {to_latex(rate)}$ does not depend on {inline(other)}, so it "
                "gives an "
                "integrating factor. Multiply the equation by it.",
                shown_as(
                    chain(r"\mu", f"e^{{{integral_latex(rate, own)}}}", factor),
                    equal(factor.diff(own), rate * factor),
                ),
                rule="an integrating factor",
            )
            return as_exact(sheet, sp.expand(m * factor), sp.expand(n * factor), x, y)
    return None


def _by_separation(
    sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol
) -> sp.Expr | None:
    sides = separated(sheet, m, n, x, y)
    if sides is None:
        return None
    of_x, of_y = sides
    left, right = _integral(sheet, of_y, y), _integral(sheet, of_x, x)
    sheet.step(
        "Integrate each side.",
        equal(sp.Integral(of_y, y), left),
        equal(sp.Integral(of_x, x), right),
    )
    return left - right


def _as_homogeneous(
    sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol
) -> sp.Expr | None:
    v = next(unused("vwz", m, n, x, y, real=True))
    rest = sp.factor(sp.simplify((-m / n).subs(y, v * x) - v))
    if rest.has(x) or rest == 0:
        return None
    sheet.step(
        f"The slope depends only on {inline(y / x)}. Substitute ${y} = {v} {x}$, so that "
        f"${y}' = {v} + {x} {v}'$.",
        shown_as((f"{x} {v}'", rest), equal(v + rest, (-m / n).subs(y, v * x))),
        rule="substitution",
    )
    level = _by_separation(sheet, -rest, x, x, v)
    sheet.step(f"Put {inline(y / x)} back for ${v}$.")
    return None if level is None else level.subs(v, y / x)


def _closed(
    sheet: Worksheet, task: SolveOde, level: sp.Expr, x: sp.Symbol, y: sp.Symbol
) -> Answer | None:
    value = next(unused("CK", level))
    sentence = "The solutions are the curves on which this is constant."
    for condition in task.conditions:
        value = sp.simplify(level.subs({x: condition.point, y: condition.value}))
        sentence += (
            f" The point {inline(sp.Tuple(condition.point, condition.value))} gives its value."
        )
    if not is_finished(sp.Tuple(level, value)) or sp.Tuple(level, value).has(sp.I):
        return None
    sheet.script.state(
        "level", level, "What is constant along each solution, as the working derives."
    )
    m, n, *_ = assuming(parts_of(task) or [])
    sheet.step(
        sentence,
        shown_as((level, value), equal(sp.Derivative(level, x) * n, sp.Derivative(level, y) * m)),
    )
    answers = [Answer(chain(level, value), f"{to_text(level)} = {to_text(value)}")]
    form = task.equations[0].lhs - task.equations[0].rhs
    constants = (
        [] if task.conditions else within(1, recipes.constant_solutions, form, task.functions[0])
    )
    for height in constants or []:
        if height.is_number and level.subs(y, height).has(sp.zoo, sp.nan, sp.oo, -sp.oo):
            sheet.step(
                "A constant solution was lost in dividing.",
                shown_as((y, height), equal(m.subs(y, height), 0)),
            )
            answers.append(Answer(chain(y, height), f"{y} = {to_text(height)}"))
    return joined(answers, "; ")


def implicitly(sheet: Worksheet, task: SolveOde) -> Answer | None:
    parts = parts_of(task)
    if parts is None or len(task.conditions) > 1 or any(c.order for c in task.conditions):
        return None
    m, n, x, y = assuming(parts)
    methods: list[Method] = [as_exact, _by_separation, _by_factor, _as_homogeneous]
    if sheet.method == "an integrating factor":
        methods.insert(0, methods.pop(2))
    for method in sheet.routes(methods, task.equations):
        with sheet.draft() as keep:
            level = within(_SECONDS, method, sheet, m, n, x, y)
            if level is not None and (answer := _closed(sheet, task, level, x, y)):
                sheet.require_verified("The check could not confirm the implicit solution.")
                keep()
                return answer
    return None

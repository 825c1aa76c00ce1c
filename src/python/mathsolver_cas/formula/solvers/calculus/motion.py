"""Position, velocity and acceleration along a line."""

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.calculus.tasks import QUANTITIES, Motion
from ...answers import Answer, answer_of, as_asked
from ...declined import Declined
from ...lines import defined, equal
from ...recipes.applications import neat_value
from ...recipes.calculus import derivative_of
from ...worksheet import Worksheet
from .common import captioned, real

_LETTERS = "sva"


def _laws(sheet: Worksheet, task: Motion, orders: list[int]) -> dict[int, sp.Expr]:
    graph = real(task.graph)
    t, laws = graph.parameter, {task.order: graph.up}
    for order in range(task.order + 1, max(orders) + 1):
        laws[order] = sheet.run(QUANTITIES[order], derivative_of, laws[order - 1], t)
        sheet.step(
            f"The {QUANTITIES[order]} is the derivative of the {QUANTITIES[order - 1]}.",
            equal(f"{_LETTERS[order]}(t)", sp.Derivative(laws[order - 1], t), laws[order]),
        )
    for order, time, value in (each for each in task.known if each[0] >= min(orders)):
        primitive = sheet.run("antiderivative", sp.integrate, laws[order + 1], t)
        if primitive.has(sp.Integral):
            raise Declined(
                f"The {QUANTITIES[order + 1]} has no antiderivative that could be found."
            )
        constant = sheet.run("constant", neat_value, value - primitive, {t: time})
        laws[order], letter = primitive + constant, _LETTERS[order]
        sheet.step(
            f"The {QUANTITIES[order]} is an antiderivative of the {QUANTITIES[order + 1]}.",
            equal(sp.Integral(laws[order + 1], t), primitive, constant="C"),
        )
        sheet.step(
            f"Since ${letter}({to_latex(time)}) = {to_latex(value)}$, the constant is "
            f"{inline(constant)}.",
            defined(f"{letter}(t)", laws[order]),
        )
    return laws


def describe_motion(sheet: Worksheet, task: Motion) -> Answer:
    orders = [1 if name == "speed" else QUANTITIES.index(name) for name, _ in task.asks]
    laws, t, answers = _laws(sheet, task, orders), real(task.graph).parameter, {}
    for (name, time), order in zip(task.asks, orders, strict=True):
        law, letter = laws[order], _LETTERS[order]
        if name == "speed":
            law, letter = sp.Abs(law, evaluate=False), "|v|"
            sheet.step("The speed is the size of the velocity.")
        if time is None:
            found = answer_of(law)
            if name != "speed":
                found = Answer(f"{letter}(t) = {found.latex}", f"{letter}(t) = {to_text(law)}")
            answers[name] = found
            continue
        sheet.require_verified("The motion may not be smooth at that time.")
        value = sheet.run("value", neat_value, law, {t: time})
        if not value.is_real:
            raise Declined(f"The {name} has no value at that time.")
        sheet.step(
            f"Put in {inline(sp.Eq(t, time))}.", defined(f"{letter}({to_latex(time)})", value)
        )
        answers[name] = as_asked(sheet, task, value)
    return captioned(answers)

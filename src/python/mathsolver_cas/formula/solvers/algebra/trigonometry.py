"""Identities, right triangles, and one circular function from another."""

from itertools import product

import sympy as sp

from ....notation import inline, to_latex
from ....tasks import Task
from ....topics.algebra.angles import FromRatio, Identity, RightTriangle
from ...answers import Answer, as_asked, in_words, with_decimal_text
from ...declined import Declined
from ...lines import Factors, Quotient, Terms, equal
from ...real import WAVES, with_real_roots
from ...recipes.numbers import rounded, sign_at
from ...recipes.trigonometry import in_sines, without_cosines_squared
from ...worksheet import Worksheet
from .angles import in_degrees
from .writing import composed, equated, fraction

_TRIALS = (sp.pi / 6, sp.S.One, sp.Integer(2), sp.Integer(-2), sp.Integer(4), sp.Rational(1, 3))


def _counterexample(task: Identity) -> dict[sp.Symbol, sp.Expr] | None:
    letters = list(sp.ordered(sp.Tuple(task.left, task.right).free_symbols))[:4]
    left, right, *guards = map(with_real_roots, (task.left, task.right, *task.guards))
    for values in product(_TRIALS[: 6 if len(letters) < 3 else 2], repeat=len(letters)):
        point = dict(zip(letters, values, strict=True))
        is_allowed = all(value > 0 or not letter.is_positive for letter, value in point.items())
        signs = (sign_at(each, point) for each in (left, right, *guards))
        if is_allowed and sign_at(left - right, point) and None not in signs:
            return point
    return None


def _rewrite_each(
    sheet: Worksheet, sides: list[sp.Expr], sentence: str, new: list[sp.Expr]
) -> list[sp.Expr]:
    changes = [equal(old, form) for old, form in zip(sides, new, strict=True) if old != form]
    if changes and sides[0] != sides[1]:
        sheet.step(sentence, *changes)
        return new
    return sides


def _with_single_angles(sheet: Worksheet, sides: list[sp.Expr]) -> list[sp.Expr]:
    new = [sp.expand_trig(side) for side in sides]
    if new == sides or sides[0] == sides[1]:
        return sides
    waves = [w for w in sp.ordered(sp.Tuple(*sides).atoms(sp.Function)) if sp.expand_trig(w) != w]
    sheet.step(
        "Use the addition and multiple-angle formulas.",
        *(equal(wave, sp.expand_trig(wave)) for wave in waves),
    )
    lines = []
    for old, form in zip(sides, new, strict=True):
        top, bottom = (sp.expand_trig(part) for part in sp.fraction(old))
        if old != form and old not in waves:
            lines.append(equal(old, *[Quotient(top, bottom)] * (bottom != 1), form))
    if lines:
        sheet.step("Put these in, and simplify.", *lines)
    return new


def identity(sheet: Worksheet, task: Identity) -> Answer:
    sheet.require_verified("The formula engine could not establish this identity.")
    if point := _counterexample(task):
        where = ", ".join(inline(sp.Eq(*each)) for each in point.items())
        values = " and ".join(inline(side.subs(point)) for side in (task.left, task.right))
        if task.is_claimed:
            raise Declined(f"This is not an identity: at {where}, its sides are {values}.")
        sheet.step(f"At {where}, the sides are {values}.")
        return in_words("not an identity")
    sides = [task.left, task.right]
    sides = _rewrite_each(
        sheet, sides, "Write everything in sines and cosines.", [*map(in_sines, sides)]
    )
    sides = _with_single_angles(sheet, sides)
    if sp.Tuple(*sides).has(sp.sinh, sp.cosh, sp.tanh):
        sides = _rewrite_each(
            sheet, sides, "Use the definitions by exponentials.", [s.rewrite(sp.exp) for s in sides]
        )
    if sides[0] != sides[1]:
        together = sheet.run("difference", sp.together, sides[0] - sides[1])
        top = sp.numer(together)
        gap = Terms(sides[0], Factors(-1, sides[1]))
        if sp.denom(together) != 1:
            sheet.step(
                "Subtract one side from the other, over a common denominator.", equal(gap, together)
            )
        spread = sp.expand(top)
        sheet.step(
            f"Multiply out the {'difference' if top == together else 'numerator'}.",
            equal(gap if top == together else top, spread),
        )
        if spread != 0 and without_cosines_squared(spread) == 0:
            sheet.step(r"Use $\cos^2 = 1 - \sin^2$.", equal(spread, 0))
        elif spread != 0:
            raise Declined("The formula engine found no way from one side to the other.")
    sheet.step("So the two sides are equal, wherever both are defined.")
    is_shown = task.is_claimed and task.left != task.right
    return equated(task.left, task.right) if is_shown else in_words("an identity")


def from_ratio(sheet: Worksheet, task: FromRatio) -> Answer:
    angle, value, (low, high) = task.variable, task.value, task.interval
    sine, cosine, name = sp.sin(angle), sp.cos(angle), task.ratio.func
    value = value if name in (sp.sin, sp.cos, sp.tan) else 1 / value
    known = {sp.csc: sp.sin, sp.sec: sp.cos, sp.cot: sp.tan}.get(name, name)
    other = sine if known == sp.cos else cosine
    signs = {sp.sign(other.subs(angle, low + (high - low) * k / 16)) for k in range(1, 16)}
    if len(signs) != 1 or (known != sp.tan and (value**2 - 1).is_positive):
        raise Declined("These facts do not fix one angle.")
    square = 1 / (1 + value**2) if known == sp.tan else 1 - value**2
    size = sp.sqrt(sp.numer(sp.together(square))) / sp.sqrt(sp.denom(sp.together(square)))
    values = {other: min(signs) * size}
    values[cosine if other == sine else sine] = value * (values[other] if known == sp.tan else 1)
    rule = r"\sec^2 = 1 + \tan^2" if known == sp.tan else r"\sin^2 + \cos^2 = 1"
    if not any(rule in str(block).replace("\\\\", "\\") for block in sheet.blocks):
        side = "positive" if min(signs) > 0 else "negative"
        sheet.step(
            f"Use ${rule}$. In that interval, {inline(other)} is {side}.",
            *(str(equated(*each).latex) for each in values.items()),
        )
    half = {
        f(angle / 2): sp.sign(f((low + high) / 4)) * sp.sqrt((1 + s * cosine) / 2)
        for f, s in ((sp.cos, 1), (sp.sin, -1))
    }
    spelt = sp.expand_trig(in_sines(task.expression)).subs(half)
    result = sheet.run("value", sp.simplify, spelt.subs(values))
    result = sp.radsimp(result) if result.is_number else result
    if result.has(angle, *WAVES, sp.zoo, sp.nan):
        raise Declined("The formula engine cannot write that with the given ratio.")
    sheet.step(
        "Write it in the sine and the cosine, and put these in.",
        " = ".join(dict.fromkeys(map(to_latex, (task.expression, spelt, result)))),
    )
    sheet.require_verified("The value could not be confirmed.")
    return as_asked(sheet, task, result)


def right_triangle(sheet: Worksheet, task: RightTriangle) -> Answer:
    order = ("opposite side", "adjacent side", "hypotenuse")
    top, bottom = sorted((task.known, task.wanted), key=order.index)
    name = "tan" if bottom != "hypotenuse" else "sin" if top == "opposite side" else "cos"
    ratio = getattr(sp, name)(task.angle)
    value = sheet.run("side", sp.Mul, task.length, ratio if top == task.wanted else 1 / ratio)
    is_decimal = (task.length * 10**6).is_Integer
    length = as_asked(sheet, Task(decimal=is_decimal), task.length)
    written = composed(
        rf"\{name}\left(%s\right)", f"{name}(%s)", in_degrees(task.angle * 180 / sp.pi)
    )
    exact = (
        composed("%s %s", "%s·%s", length, written)
        if top == task.wanted
        else fraction(length, written)
    )
    digits = sheet.run("decimal", rounded, value, 3)
    sheet.step(
        rf"${written.latex}$ is the {top} divided by the {bottom}. Solve for the {task.wanted}.",
        rf"{exact.latex} \approx {digits}",
    )
    if task.places is not None or task.decimal or not value.has(sp.Function):
        return with_decimal_text(as_asked(sheet, task, value))
    return Answer(rf"{exact.latex} \approx {digits}", f"{exact.text} ≈ {digits}")

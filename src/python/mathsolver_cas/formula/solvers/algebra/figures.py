"""Triangles, sectors, and lines in relation to other lines and to points."""

from dataclasses import replace

import sympy as sp

from ....notation import inline, to_latex
from ....topics.algebra.figures import (
    ANGLES,
    SIDES,
    Coterminal,
    DistanceToLine,
    OfSector,
    OfTriangle,
    TwoLines,
)
from ...answers import Answer, as_asked, in_words, with_decimal_text
from ...declined import Declined
from ...lines import Degrees, Factors, Quotient, Raised, Terms, equal
from ...recipes import trigonometry
from ...worksheet import Worksheet
from .angles import in_degrees
from .lines import solved_for_y
from .writing import X, Y

_PLACES = 3
_Parts = dict[str, sp.Expr]


def _degrees(angle: sp.Expr) -> sp.Expr:
    return sp.expand(angle * 180 / sp.pi)


def _show(sheet: Worksheet, sentence: str, name: str, value: sp.Expr) -> None:
    """Of several things that are asked about one triangle, only the first derives a part."""
    size = _degrees(value) if name in ANGLES else value
    exact = not size.has(sp.Function) and (name in SIDES or size.is_Rational)
    line = f"{name} = {to_latex(size)}" if exact else rf"{name} \approx {size.evalf(6)}"
    if not any(getattr(block, "sentence", "") == sentence for block in sheet.blocks):
        law = sentence.partition(",")[0].removeprefix("By ") * sentence.startswith("By")
        sheet.step(sentence, line + r"^\circ" * (name in ANGLES), rule=law)


def _by_sines(sheet: Worksheet, parts: _Parts, known: str, name: str) -> sp.Expr:
    """The angle opposite the second of two sides."""
    sine = parts[name.lower()] * sp.sin(parts[known]) / parts[known.lower()]
    acute = sheet.run("angle", sp.asin, sine)
    angles = {acute, sp.pi - acute} if sine <= 1 else set()
    fitting = [each for each in angles if (sp.pi - each - parts[known]).evalf(30, chop=True) > 0]
    if len(fitting) != 1:
        raise Declined(
            f"{'Two triangles have' if fitting else 'No triangle has'} those parts: the law of "
            f"sines gives sin {name} ≈ {sine.evalf(4)}."
        )
    rule = rf"\sin {name} = {name.lower()} \sin {known} / {known.lower()}"
    _show(sheet, f"By the law of sines, ${rule}$. Only one such angle fits.", name, fitting[0])
    return fitting[0]


def _find(sheet: Worksheet, parts: _Parts, name: str) -> sp.Expr:
    """Adds the part, and whatever it needs."""
    if name in parts:
        return parts[name]
    side, angle = name.lower(), name.upper()
    b, c = (each for each in SIDES if each != side)
    pair = next((each for each in ANGLES if {each, each.lower()} <= parts.keys()), None)
    if name == angle and {b.upper(), c.upper()} <= parts.keys():
        value = sp.pi - parts[b.upper()] - parts[c.upper()]
        rule = rf"The angles add up to $180^\circ$, which gives ${name}$."
    elif name == angle and set(SIDES) <= parts.keys():
        value = sheet.run("angle", trigonometry.angle_from_sides, parts[side], parts[b], parts[c])
        if not value.evalf().is_positive or value == sp.pi:
            raise Declined("No triangle has those sides: one is too long for the other two.")
        rule = rf"By the law of cosines, $\cos {name} = ({b}^2 + {c}^2 - {side}^2)/(2{b}{c})$."
    elif name == side and {b, c, angle} <= parts.keys():
        value = sheet.run("side", trigonometry.third_side, parts[b], parts[c], parts[angle])
        rule = rf"By the law of cosines, ${name}^2 = {b}^2 + {c}^2 - 2{b}{c}\cos {angle}$."
    elif name == side and pair and angle in parts:
        value = parts[pair.lower()] * sp.sin(parts[angle]) / sp.sin(parts[pair])
        value = sheet.run("side", sp.radsimp, value)
        rule = rf"By the law of sines, ${name} = {pair.lower()} \sin {angle} / \sin {pair}$."
    else:
        missing = [each for each in ANGLES if each not in parts]
        if len(missing) == 2 and pair:
            other = next(each for each in missing if each.lower() in parts)
            parts[other] = _by_sines(sheet, parts, pair, other)
        else:
            _find(sheet, parts, missing[0] if len(missing) == 1 else min({*SIDES} - parts.keys()))
        return _find(sheet, parts, name)
    _show(sheet, rule, name, value)
    parts[name] = value
    return value


def _rounded_if_long(sheet: Worksheet, task: OfTriangle, value: sp.Expr, is_long: bool) -> Answer:
    is_rounded = is_long and task.places is None and not task.exact
    sheet.require_verified("That part of the triangle could not be confirmed.")
    return as_asked(sheet, replace(task, places=_PLACES) if is_rounded else task, value)


def measure(sheet: Worksheet, task: OfTriangle) -> Answer:
    parts = dict(task.given)
    if task.asked == "area":
        between = min(ANGLES, key=lambda each: (each.lower() in parts, each not in parts))
        names = [*(each for each in SIDES if each != between.lower()), between]
        b, c, included = (_find(sheet, parts, name) for name in names)
        value = sheet.run("area", sp.expand, b * c * sp.sin(included) / 2)
        rule = r"\frac{{1}}{{2}} {} {} \sin {}".format(*names)
        factors = (sp.S.Half, b, c, sp.sin(included))
        written = Factors(*(f.evalf(8) if f.has(sp.Function) else f for f in factors))
        result = value.evalf(6) if value.has(sp.Function) else value
        sheet.step(f"The area is ${rule}$.", equal(written, result))
    else:
        value = _find(sheet, parts, task.asked)
    return with_decimal_text(_rounded_if_long(sheet, task, value, value.has(sp.Function)))


def angle(sheet: Worksheet, task: OfTriangle) -> Answer:
    size = _degrees(_find(sheet, dict(task.given), task.asked))
    return in_degrees(_rounded_if_long(sheet, task, size, not size.is_Integer))


def sector(sheet: Worksheet, task: OfSector) -> Answer:
    r, theta = task.radius, task.radians
    factors = (sp.S.Half, r**2, theta) if task.is_area else (r, theta)
    value = sheet.run("size", sp.Mul, *factors)
    rule = r"area is $\frac{1}{2} r^2 \theta$" if task.is_area else r"length is $r\theta$"
    sheet.step(
        rf"With $\theta$ in radians, the {rule}.", equal(Factors(*factors), value, decimal=True)
    )
    return with_decimal_text(as_asked(sheet, task, value))


def coterminal(sheet: Worksheet, task: Coterminal) -> Answer:
    size, turn = (
        (_degrees(task.radians), sp.Integer(360)) if task.in_degrees else (task.radians, 2 * sp.pi)
    )
    turns = sheet.run("turns", sp.floor, size / turn)
    value = size - turns * turn
    sides = (Terms(size, Factors(-turns, turn)), value)
    sheet.step(
        "Add or subtract whole turns, which leave the terminal side where it is.",
        equal(*(map(Degrees, sides) if task.in_degrees else sides)),
    )
    answer = as_asked(sheet, task, value)
    return in_degrees(answer) if task.in_degrees else answer


def two_lines(sheet: Worksheet, task: TwoLines) -> Answer:
    first, second = (solved_for_y(sheet, line)[0] for line in task.lines)
    if first == second:
        sheet.step("The lines have the same direction.")
        return in_words("parallel")
    if sp.oo in (first, second):
        is_right = 0 in (first, second)
        sheet.step(
            f"One line is vertical, and the other is {'' if is_right else 'not '}horizontal."
        )
    else:
        product = sp.expand(first * second)
        is_right = product == -1
        sheet.step(
            "The slopes differ. Those of perpendicular lines have the product $-1$.",
            equal(Factors(first, second), product),
        )
    return in_words("perpendicular" if is_right else "neither")


def distance(sheet: Worksheet, task: DistanceToLine) -> Answer:
    a, b = task.line.diff(X), task.line.diff(Y)
    height = abs(task.line.subs({X: task.point[0], Y: task.point[1]}))
    value = sheet.run("distance", sp.radsimp, height / sp.sqrt(a**2 + b**2))
    sheet.step(
        r"The distance to $ax + by + c = 0$ is $|ax_0 + by_0 + c| / \sqrt{a^2 + b^2}$. "
        f"At the point, {inline(task.line)} has the size {inline(height)}.",
        equal("d", Quotient(height, Raised(Terms(a**2, b**2), sp.S.Half)), value, decimal=True),
    )
    return with_decimal_text(as_asked(sheet, task, value))

"""Angles, polar coordinates, roots of complex numbers, and identities."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar

import sympy as sp
from sympy.core.function import AppliedUndef

from ...notation import inline, value_of
from ...notation.vocabulary import CIRCULAR
from ...questions.formulas import OPERATORS, Formulas, all_shown, is_scalar, listing
from ...questions.ranges import ranges_of
from ...questions.request import NotUnderstood, Request
from ...tasks import Task
from ..equations import Solve
from .curves import X, Y, curve_of, point_of
from .features import RATIOS, refuse_bare_degrees
from .items import Itemised, YesOrNo

R, THETA = sp.symbols("r theta")

_SEXAGESIMAL = re.compile(r"(-?)\s*(\d+)\s*°\s*(\d+)\s*'(?:\s*([\d.]+)\s*'')?")
_QUADRANTS = ("I", "II", "III", "IV")
_MOST_ROOTS = 24
_USUAL_RANGE = re.compile(r"r>=?0|0<=(?:θ|theta)<2(?:π|pi)")


@dataclass(frozen=True)
class ConvertAngle(Task):
    reads_own_answer: ClassVar[bool] = True

    radians: sp.Expr
    unit: str
    """radians, degrees, or DMS for degrees, minutes and seconds."""
    is_reference: bool = False
    """Whether the acute angle to the x-axis is wanted in its place."""


@dataclass(frozen=True)
class ConvertPoint(Task):
    point: sp.Tuple
    to_polar: bool


@dataclass(frozen=True)
class ConvertEquation(Task):
    curve: sp.Expr
    to_polar: bool
    variables: tuple[sp.Symbol, ...] = (X, Y, R, THETA)


@dataclass(frozen=True)
class ComplexRoots(Solve):
    """The solutions of zⁿ = w."""


@dataclass(frozen=True)
class FromRatio(Task):
    """An expression in an angle, of which one circular function and an interval are known."""

    expression: sp.Expr
    ratio: sp.Expr
    value: sp.Expr
    variable: sp.Symbol
    interval: tuple[sp.Expr, sp.Expr]


@dataclass(frozen=True)
class Identity(YesOrNo):
    left: sp.Expr
    right: sp.Expr
    guards: tuple[sp.Expr, ...] = ()
    is_claimed: bool = True
    """Whether it is to be shown, and not decided."""


@dataclass(frozen=True)
class RightTriangle(Task):
    angle: sp.Expr
    known: str
    length: sp.Expr
    wanted: str


def with_degrees_joined(request: Request) -> None:
    """Minutes and seconds would be read as primes."""
    for (token,) in request.take_all("formula"):
        if parts := _SEXAGESIMAL.fullmatch(token.value):
            sign, degrees, minutes, seconds = parts.groups("0")
            token = replace(token, value=f"{sign}({degrees} + {minutes}/60 + {seconds}/3600)°")
        request.add("formula", token)


def convert_angle(formulas: Formulas, unit: str = "") -> Task | None:
    request = formulas.request
    source = request.take_value("from")
    if len(formulas.left) != 1 or formulas.left[0].value.has(sp.Function, *OPERATORS):
        return None
    if isinstance(formulas.left[0].value, sp.Eq) and formulas.left[0].defined_name is None:
        return None
    subject = formulas.scalar_subject()
    angle, has_sign, is_reference = subject.value, "°" in subject.token.value, not unit
    if not (angle.is_number and angle.is_real):
        return None
    if has_sign and source == "radians":
        raise NotUnderstood(f"{subject.token.place} is in degrees, and is said to be in radians.")
    if not has_sign and source == "degrees":
        angle, has_sign = angle * sp.pi / 180, True
    if not has_sign and unit in ("radians", "DMS"):
        raise NotUnderstood(f"Say whether {subject.token.place} is in degrees: write °.")
    unit = unit or ("degrees" if has_sign else "radians")
    if unit == "DMS":
        request.take_all("second")
    words = "degrees, minutes and seconds" if unit == "DMS" else unit
    reading = (
        f"Give the {'reference angle of' if is_reference else 'angle'} {subject.shown} in {words}."
    )
    return ConvertAngle(angle, unit, is_reference, reading=reading)


def convert_coordinates(formulas: Formulas, to_polar: bool) -> Task | None:
    name = "polar" if to_polar else "rectangular"
    if formulas.request.take_value("source") == name:
        raise NotUnderstood(f"The question converts from {name} coordinates to the same.")
    if token := formulas.request.take("point"):
        point = point_of(formulas, token, is_polar=not to_polar)
        if not to_polar:
            refuse_bare_degrees(point[1], token)
        usual = (f for f in formulas.left if _USUAL_RANGE.fullmatch("".join(f.token.value.split())))
        formulas.take(*(usual if to_polar else ()))
        if point.free_symbols or (to_polar and point == sp.Tuple(0, 0)):
            raise NotUnderstood(f"{token.place} should be two numbers that fix an angle.")
        reading = f"Convert the point {inline(point)} to {name} coordinates"
        reading += r", with $r > 0$ and $0 \le \theta < 2\pi$." if to_polar else "."
        return ConvertPoint(point, to_polar, reading=reading)
    if len(formulas.left) != 1 or not isinstance((given := formulas.left[0]).value, sp.Eq):
        return None
    curve = curve_of(given) if to_polar else given.value.lhs - given.value.rhs
    if to_polar and any(guard.free_symbols for guard in given.guards):
        raise NotUnderstood(f"{given.token.place} should be a polynomial equation in x and y.")
    if curve is None or not (to_polar or set() < curve.free_symbols <= {R, THETA}):
        return None
    formulas.take(given)
    reading = f"Convert the equation {given.shown} to {name} coordinates."
    return ConvertEquation(curve, to_polar, reading=reading)


def complex_roots(formulas: Formulas, count: int = 0) -> Task | None:
    request = formulas.request
    count = count or request.take_number("order") or 0
    numbers = [each for each in formulas.left if each.token.kind == "NUMBER"]
    is_counted = (
        bool(numbers)
        and numbers[0].value == count
        and (len(formulas.left) > 1 or "unity" in request.slots)
    )
    formulas.take(*numbers[:is_counted])
    if request.take_all("unity"):
        number, words = sp.S.One, "$1$"
    elif len(formulas.left) == 1:
        subject = formulas.scalar_subject()
        number, words = subject.value, subject.shown
    else:
        return None
    said = request.take_value("numbers")
    if (
        not 1 < count <= _MOST_ROOTS
        or not number.is_number
        or number == 0
        or said not in ("", "complex")
    ):
        return None
    has_no_real_root = number.has(sp.I) or (count % 2 == 0 and number.is_negative)
    if not (said or is_counted or has_no_real_root or number == 1 or count == 2):
        raise NotUnderstood("Say whether the real roots are wanted, or all the complex ones.")
    z = sp.Symbol("z")
    reading = f"Find the {count} complex numbers $z$ with $z^{{{count}}}$ equal to {words}."
    return ComplexRoots(
        (sp.Eq(z**count, number, evaluate=False),), (z,), numbers="complex", reading=reading
    )


def _quadrants(formulas: Formulas, angle: sp.Symbol) -> set[int]:
    """Those that the signs of other ratios allow."""
    allowed = {0, 1, 2, 3}
    for each in list(formulas.left):
        value = each.value
        is_sign = isinstance(value, sp.Gt | sp.Lt) and value.rhs == 0
        if is_sign and value.lhs.args == (angle,) and value.lhs.func in RATIOS.values():
            formulas.take(each)
            allowed &= {q for q in range(4) if value.subs(angle, sp.pi * (2 * q + 1) / 4)}
    return allowed


def from_ratio(formulas: Formulas) -> Task | None:
    request = formulas.request
    known = [
        each
        for each in formulas.left
        if isinstance(each.value, sp.Eq) and each.value.lhs.func in RATIOS.values()
    ]
    if len(known) != 1 or not (angle := known[0].value.lhs.args[0]).is_Symbol:
        return None
    ratio, value = known[0].value.args
    if value.has(angle) or len(value.free_symbols) > 1:
        return None
    formulas.take(known[0], *(each for each in formulas.left if each.value == angle))
    letters = [formulas.symbol(t) for phrase in request.take_all("parameter") for t in phrase]
    spans, allowed = ranges_of(formulas), _quadrants(formulas, angle)
    if said := request.take_value("quadrant"):
        allowed &= {_QUADRANTS.index(said)}
    if (spans and len(allowed) < 4) or len(spans) > 1 or set(letters) - value.free_symbols:
        return None
    if not spans and len(allowed) == 2 and value.is_number:
        allowed = {q for q in allowed if ratio.subs(angle, sp.pi * (2 * q + 1) / 4) * value > 0}
    if spans and spans[0].variable in (None, angle):
        interval = (spans[0].low, spans[0].high)
    elif len(allowed) == 1:
        interval = (min(allowed) * sp.pi / 2, (min(allowed) + 1) * sp.pi / 2)
    else:
        return None
    names = [token.value for (token,) in request.take_all("asked")]
    if names == ["ratios"]:
        names = [name for name, function in RATIOS.items() if function != ratio.func]
    wanted = [RATIOS[name](angle) for name in names if name in RATIOS]
    plain = [
        each
        for each in formulas.left
        if is_scalar(each.value) and each.value.free_symbols == {angle}
    ]
    formulas.take(*plain)
    wanted += [each.value for each in plain]
    waves = {wave for each in wanted for wave in each.atoms(sp.Function)}
    if not wanted or any(
        each.xreplace(dict.fromkeys(waves, sp.Dummy())).has(angle) for each in wanted
    ):
        return None
    if not spans and not all((wave.args[0] / angle).is_Integer for wave in waves):
        raise NotUnderstood("A quadrant does not fix half of an angle: give an interval.")
    tasks = [FromRatio(each, ratio, value, angle, interval) for each in wanted]
    captions = [next((n for n, f in RATIOS.items() if each == f(angle)), "") for each in wanted]
    reading = f"Find {all_shown(wanted)}, given {known[0].shown} with {inline(angle)} between "
    reading += f"{listing([*map(inline, interval)])}."
    if len(tasks) == 1 and not captions[0]:
        return replace(tasks[0], reading=reading)
    if not all(captions):
        raise NotUnderstood("Ask for these one at a time, or label them (a), (b).")
    return Itemised(
        tuple(zip(captions, tasks, strict=True)), (angle,), formulas.chosen, reading=reading
    )


def identity(formulas: Formulas, is_claimed: bool) -> Task | None:
    if len(formulas.left) != 1 or not isinstance((given := formulas.left[0]).value, sp.Eq):
        return None
    left, right = given.value.args
    if not (is_scalar(left) and is_scalar(right)) or given.defined_name is not None:
        return None
    if given.value.has(AppliedUndef, sp.I, sp.conjugate, sp.re, sp.im, sp.Mod, *OPERATORS):
        return None
    names = given.tree.names() - {"pi", "e"}
    if not names or (names & {"z", "w"} and given.value.has(sp.Abs)):
        return None
    turns = [wave for wave in given.value.atoms(sp.Function) if wave.has(sp.pi)]
    turns += [power.exp for power in given.value.atoms(sp.Pow) if power.base.is_negative]
    if any(each.has(*sp.symbols("k m n")) for each in turns):
        raise NotUnderstood("Identities are tested for real letters, and these may be integers.")
    angles = (
        value_of(n.children[0])
        for n in given.tree.walk()
        if n.kind == "function" and n.text in CIRCULAR
    )
    for angle in angles:
        refuse_bare_degrees(angle.as_coeff_Add()[0], given.token)
    formulas.take(given)
    verb = "Show that" if is_claimed else "Decide whether"
    reading = f"{verb} {given.shown} holds for all real values at which both sides are defined."
    return Identity(left, right, given.guards, is_claimed, reading=reading)


def right_triangle(formulas: Formulas, wanted: str) -> Task | None:
    sides = formulas.request.take_all("side given")
    angles = [each for each in formulas.left if each.defined_name is not None]
    if len(sides) != 1 or len(angles) != 1 or "°" not in angles[0].token.value:
        return None
    (name, *letters, length), (letter, angle) = sides[0], angles[0].value.args
    formulas.take(angles[0], *(each for each in formulas.left if each.value == letter))
    size = formulas.expression(length)
    if any(formulas.symbol(each) != letter for each in letters) or name.value == wanted:
        return None
    if not (angle.is_number and 0 < angle < sp.pi / 2 and size.is_positive):
        raise NotUnderstood("The angle should be acute, and the length positive.")
    reading = f"In a right triangle with the acute angle {angles[0].shown}, the {name.value} is "
    reading += f"{inline(size)}. Find the {wanted}."
    return RightTriangle(angle, name.value, size, wanted, reading=reading)

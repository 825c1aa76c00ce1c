"""Triangles, sectors, and lines in relation to other lines and to points."""

import re
from dataclasses import dataclass
from typing import ClassVar

import sympy as sp

from ...notation import inline
from ...questions.formulas import all_shown
from ...questions.request import NotUnderstood
from ...tasks import Task
from .curves import line_of, point_of
from .items import Itemised, YesOrNo
from .theorems import WHETHER
from .wording import Wording

SIDES, ANGLES = "abc", "ABC"

_LAWS = {"edges": "the law of cosines", "ratios": "the law of sines"}
_GREEK = {"α": "A", "β": "B", "γ": "C"}


@dataclass(frozen=True)
class OfTriangle(Task):
    """A side or the area. Each side is opposite the angle with the same letter."""

    given: tuple[tuple[str, sp.Expr], ...]
    """Three of the sides and angles, the angles in radians."""
    asked: str


@dataclass(frozen=True)
class AngleOfTriangle(OfTriangle):
    reads_own_answer: ClassVar[bool] = True

    in_degrees: bool = False
    """Whether the question says so."""


@dataclass(frozen=True)
class OfSector(Task):
    radius: sp.Expr
    radians: sp.Expr
    is_area: bool
    """Otherwise the length of the arc is asked for."""


@dataclass(frozen=True)
class Coterminal(Task):
    """The angle from 0 up to a full turn that has the same terminal side."""

    reads_own_answer: ClassVar[bool] = True

    radians: sp.Expr
    in_degrees: bool


@dataclass(frozen=True)
class TwoLines(YesOrNo):
    """Whether they are parallel, perpendicular or neither."""

    lines: tuple[sp.Expr, ...]


@dataclass(frozen=True)
class DistanceToLine(Task):
    point: sp.Tuple
    line: sp.Expr


def triangle(wording: Wording) -> Task | None:
    law = wording.take("(?:use|using|by) law of (edges|ratios)(?: to)?")
    is_whole = bool(wording.take("solve(?: for)? (?:triangle|remaining sides and angles)"))
    asked = ["area"] * len(wording.take("area"))
    if not (wording.take("triangle") or law or is_whole):
        return None
    given: dict[str, sp.Expr] = {}
    stated = []
    for (each,) in wording.take("(?:(?:length|measure|size) of )?(?:sides? |angles? )?#"):
        name, equals, _ = wording.plain(each).partition("=")
        name = _GREEK.get(name, name)
        if name == ANGLES and not equals:
            continue
        if name not in (*SIDES, *ANGLES) or name in (*given, *asked):
            return None
        if equals:
            given[name] = wording.number(each)
            stated.append(wording.formula(each))
        else:
            asked.append(name)
    if is_whole and not asked:
        asked = [name for name in SIDES + ANGLES if name not in given]
    in_degrees = bool(wording.take("in degrees"))
    if not asked or not wording.is_used_up():
        return None
    angles = [value for name, value in given.items() if name in ANGLES]
    if len(given) != 3 or len(angles) == 3:
        raise NotUnderstood("Give three parts of the triangle, one of them a side.")
    if not all(value > 0 for value in given.values()) or sum(angles) >= sp.pi:
        raise NotUnderstood("No triangle has those parts. An angle in degrees needs its sign, °.")
    parts = tuple(sorted(given.items()))
    items = tuple(
        (f"angle {n}", AngleOfTriangle(parts, n, in_degrees))
        if n in ANGLES
        else (n if n == "area" else f"side {n}", OfTriangle(parts, n))
        for n in asked
    )
    reading = f"In the triangle with {all_shown(stated)}, where each side is opposite the angle "
    reading += f"with its letter, find: {', '.join(name for name, _ in items)}."
    method = " and ".join(_LAWS[name] for (name,) in law) or None
    return Itemised(items, (), wording.formulas.chosen, reading=reading, method=method)


def sector(wording: Wording) -> Task | None:
    area = wording.take_one("area of (?:circular )?sector")
    arc = wording.take_one("length of (?:circular )?arc|arc length")
    radius = wording.take_one("radius (?:of |is )?#")
    angle = wording.take_one("(?:central )?angle (?:of |is )?#(?: radians?| rad)?")
    idle = "(?:on )?circle|(?:subtended|intercepted|cut off) by|subtends|subtending|sector"
    if (area is None) == (arc is None) or not (radius and angle and wording.is_used_up(idle)):
        return None
    r, theta = wording.number(radius[0]), wording.number(angle[0])
    if not (r > 0 and 0 < theta <= 2 * sp.pi):
        raise NotUnderstood("The radius should be positive, and the angle at most 2π or 360°.")
    noun = "length of the arc" if area is None else "area of the sector"
    reading = f"Find the {noun} with radius {inline(r)} and an angle of {inline(theta)} radians."
    return OfSector(r, theta, area is not None, reading=reading)


def coterminal(wording: Wording) -> Task | None:
    given = wording.take_one("coterminal (?:angle )?(?:with|to|of|for) #")
    bounds = wording.take_one("between # and #|positive angle less than #")
    is_least = wording.take_one("(?:least|smallest) positive") is not None
    if not given or bool(bounds) == is_least or not wording.is_used_up("angle|which"):
        return None
    if bounds and [*map(wording.number, bounds)] not in ([2 * sp.pi], [0, 2 * sp.pi]):
        return None
    angle = wording.number(given[0])
    units = {"°" in wording.plain(each) for each in (*given, *(bounds or ())[-1:])}
    if len(units) > 1 or (angle / (2 * sp.pi)).is_integer:
        return None
    reading = f"Find the angle within the first turn that ends as {wording.formula(given[0]).shown}"
    return Coterminal(angle, units.pop(), reading=f"{reading} does.")


def two_lines(wording: Wording) -> Task | None:
    asked = wording.take_one("parallel ,? ?perpendicular ,? ?or neither")
    given = wording.take("#")
    idle = f"{WHETHER}|lines|graphs|equations|pair"
    if asked is None or len(given) != 2 or not wording.is_used_up(idle):
        return None
    tokens = [wording.token(each) for (each,) in given]
    lines = tuple(line_of(wording.formulas, token) for token in tokens)
    if not sp.cancel(lines[0] / lines[1]).free_symbols:
        raise NotUnderstood("The two equations give the same line.")
    both = all_shown(map(wording.formulas.read, tokens))
    reading = f"Decide whether the lines {both} are parallel, perpendicular or neither."
    return TwoLines(lines, reading=reading)


def distance_to_line(wording: Wording) -> Task | None:
    asked = wording.take_one("(?:shortest |perpendicular )?distance")
    given = wording.take_one("(?:from |between )?(?:point )?# (?:to|and|from) line #")
    if asked is None or not given or not wording.is_used_up():
        return None
    if re.search("[zt]", "".join(map(wording.plain, given)).replace("sqrt", "")):
        return None  # Lines in space are another topic's.
    point = point_of(wording.formulas, wording.token(given[0]))
    if point.free_symbols:
        return None
    line = line_of(wording.formulas, wording.token(given[1]))
    reading = f"Find the distance from {inline(point)} to the line {inline(sp.Eq(line, 0))}."
    return DistanceToLine(point, line, reading=reading)

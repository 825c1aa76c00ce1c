"""Circles, parabolas, ellipses and hyperbolas whose axes are horizontal and vertical."""

from dataclasses import dataclass

import sympy as sp

from ....notation import inline, to_latex
from ....topics.algebra.curves import FindCurve
from ....topics.algebra.features import OfConic
from ...answers import Answer, answer_of, as_asked, in_words, joined
from ...declined import Declined
from ...lines import Terms, equal
from ...recipes import geometry
from ...worksheet import Worksheet
from .lines import find_line, point_answer
from .writing import (
    X,
    Y,
    composed,
    equated,
    fraction,
    in_brackets,
    shifted,
    signed,
    times,
    total,
)


def _offset(letter: sp.Symbol, by: sp.Expr) -> Answer:
    return in_brackets(shifted(letter, by)) if by != 0 else answer_of(letter)


def _square(letter: sp.Symbol, by: sp.Expr) -> Answer:
    return composed("%s^{2}", "%s²", _offset(letter, by))


@dataclass(frozen=True)
class _Conic:
    kind: str
    origin: sp.Tuple
    """The centre, or a parabola's vertex."""
    axis: int
    """0 if the foci lie side by side, and 1 if one above the other."""
    size: sp.Expr
    """a², or the p of a parabola."""
    width: sp.Expr = sp.S.Zero
    """b²."""

    @property
    def reach(self) -> sp.Expr:
        """From the origin to a focus."""
        sign = -1 if self.kind == "hyperbola" else 1
        return self.size if self.kind == "parabola" else sp.sqrt(self.size - sign * self.width)

    def along(self, *distances: sp.Expr) -> list[sp.Tuple]:
        moves = ((d, 0)[:: 1 - 2 * self.axis] for d in distances)
        return [sp.Tuple(self.origin[0] + a, self.origin[1] + b) for a, b in moves]

    @property
    def equation(self) -> Answer:
        u, v = list(zip((X, Y), self.origin, strict=True))[:: 1 - 2 * self.axis]
        if self.kind == "parabola":
            return equated(_square(*v), total([times(4 * self.size, _offset(*u))]))
        if self.kind == "circle":
            return equated(total([(False, _square(*u)), (False, _square(*v))]), self.size)
        first, second = (
            _square(*each) if below == 1 else fraction(_square(*each), below)
            for each, below in ((u, self.size), (v, self.width))
        )
        terms = [(False, first), (self.kind == "hyperbola", second)]
        return equated(total(terms[:: -1 if self.kind == "ellipse" and self.axis else 1]), 1)

    @property
    def curve(self) -> sp.Expr:
        u, v = (X - self.origin[0], Y - self.origin[1])[:: 1 - 2 * self.axis]
        if self.kind == "parabola":
            return v**2 - 4 * self.size * u
        return u**2 / self.size + v**2 / self.width * (-1 if self.kind == "hyperbola" else 1) - 1


def _recognised(sheet: Worksheet, curve: sp.Expr) -> _Conic:
    a, h, b, k, rest = sheet.run("completed", geometry.completed, curve, X, Y)
    constant = rest.subs({X: 0, Y: 0})
    if a * b == 0 and rest.free_symbols:
        slope, axis = rest.diff(Y if a else X), int(bool(a))
        origin = sp.Tuple(h, -constant / slope) if a else sp.Tuple(-constant / slope, k)
        conic = _Conic("parabola", origin, axis, -slope / (4 * (a + b)))
    elif a * b != 0 and rest != 0 and max(squares := [-rest / a, -rest / b]) > 0:
        kind = "circle" if a == b else "ellipse" if a * b > 0 else "hyperbola"
        axis = int(bool(squares[1] > squares[0]))
        conic = _Conic(kind, sp.Tuple(h, k), axis, max(squares), abs(min(squares)))
    else:
        raise Declined(
            "The equation is that of lines, of a point or of nothing: not a proper conic."
        )
    how = "Rearrange the equation" if (h, k) == (0, 0) else "Complete the squares"
    sheet.step(f"{how}, for the {conic.kind}'s standard form.", str(conic.equation.latex))
    return conic


def _explain_reach(sheet: Worksheet, conic: _Conic) -> None:
    if conic.kind == "parabola":
        sheet.conclude(
            "The factor on the right is $4p$. The focus is $p$ from the vertex along the axis, "
            "and the directrix as far on the other side.",
            equal("p", conic.size),
        )
    else:
        sign = 1 if conic.kind == "hyperbola" else -1
        sheet.step(
            f"The foci lie on the {('horizontal', 'vertical')[conic.axis]} axis of the "
            f"{conic.kind}, at a distance $c$ from the centre {inline(conic.origin)}, where "
            f"$c^2 = a^2 {'+-'[sign < 0]} b^2$.",
            equal("c^2", Terms(conic.size, sign * conic.width), conic.reach**2),
            equal("c", conic.reach),
        )


def of_conic(sheet: Worksheet, task: OfConic) -> Answer:
    # Of several features, only the first shows the standard form.
    is_first = not task.is_later
    conic = _recognised(sheet if is_first else Worksheet(), task.curve)
    kind, feature, size = conic.kind, task.feature, conic.size
    u, v = (X, Y)[:: 1 - 2 * conic.axis]
    is_central, a, c = kind != "parabola", sp.sqrt(size), conic.reach
    if feature in ("foci", "directrix", "eccentricity") and kind != "circle":
        _explain_reach(sheet, conic)
    points, lines = [], []
    match feature:
        case "type":
            return in_words(kind)
        case "standard form":
            return conic.equation
        case "radius" if kind == "circle":
            return as_asked(sheet, task, a)
        case "major axis" | "minor axis" if kind == "ellipse":
            half = a if feature == "major axis" else sp.sqrt(conic.width)
            sheet.step(f"Half of the {feature} is {inline(half)}, the root of its denominator.")
            return as_asked(sheet, task, 2 * half)
        case "eccentricity":
            return as_asked(sheet, task, c / a if is_central else sp.S.One)
        case "centre" if is_central:
            points = [conic.origin]
        case "vertices" if kind != "circle":
            points = conic.along(-a, a) if is_central else [conic.origin]
        case "foci" if kind != "circle":
            points = conic.along(-c, c) if is_central else conic.along(c)
        case "directrix" if kind != "circle":
            ends = conic.along(-size / c, size / c) if is_central else conic.along(-c)
            lines = [equated(u, end[conic.axis]) for end in ends]
        case "axis of symmetry" if not is_central:
            lines = [equated(v, conic.origin[1 - conic.axis])]
        case "asymptotes" if kind == "hyperbola":
            slope = sp.sqrt(conic.width / size) ** (1 - 2 * conic.axis)
            sheet.step(
                f"The asymptotes pass through the centre, with slopes $\\pm {to_latex(slope)}$."
            )
            run = _offset(X, conic.origin[0])
            lines = [
                equated(Y, total([times(s * slope, run), *signed(conic.origin[1])]))
                for s in (1, -1)
            ]
        case _:
            raise Declined(f"This is a {kind}, which has no {feature}.")
    return joined([*(point_answer(sheet, task, point) for point in points), *lines])


def _through_three(sheet: Worksheet, task: FindCurve) -> sp.Expr:
    a, b, c = sp.symbols("a b c")
    is_circle, points = task.kind == "circle", task.given("through")
    sides = (X**2 + Y**2 + a * X + b * Y + c, sp.S.Zero) if is_circle else (Y, a * X**2 + b * X + c)
    found = sheet.run("coefficients", geometry.fitted, sides[0] - sides[1], [a, b, c], points, X, Y)
    if not found or (found[a] == 0 and not is_circle):
        raise Declined("No such curve passes through those three points.")
    sheet.step(
        f"Put each point into ${equated(*sides).latex}$.",
        *(str(equated(*(s.subs({X: p, Y: q}) for s in sides)).latex) for p, q in points),
    )
    sheet.step(
        "Solve these equations.",
        r",\quad ".join(str(equated(*each).latex) for each in found.items()),
    )
    return (sides[0] - sides[1]).subs(found)


def _quadratic(sheet: Worksheet, task: FindCurve) -> Answer:
    if vertices := task.given("vertex"):
        ((h, k),), ((p, q),) = vertices, task.given("through")
        if p == h or q == k:
            raise Declined("No parabola with that vertex and a vertical axis has that point.")
        lead = sheet.run("lead", sp.simplify, (q - k) / (p - h) ** 2)
        sheet.step("Put the vertex and the point into $y = a(x - h)^2 + k$.", equal("a", lead))
        f = sp.expand(lead * (X - h) ** 2 + k)
    else:
        f = sp.expand(Y - _through_three(sheet, task))
    if task.form == "general" or (task.form != "vertex" and not vertices):
        return equated(Y, total(signed(f)))
    lead, h, _, _, k = geometry.completed(f, X, Y)
    return equated(Y, total([times(lead, _square(X, h)), *signed(k)]))


def _circle(sheet: Worksheet, task: FindCurve) -> _Conic:
    if ends := task.given("diameter"):
        centre = sheet.run("centre", geometry.midpoint, *ends)
        sheet.step("The centre is the midpoint of the diameter.", to_latex(centre))
    elif not task.given("centre"):
        return _recognised(sheet, _through_three(sheet, task))
    else:
        (centre,) = task.given("centre")
    for point in (ends or task.given("through"))[:1]:
        square = sheet.run("radius", geometry.distance, centre, point) ** 2
        sheet.step(
            f"The radius is the distance from the centre to {inline(point)}.", equal("r^2", square)
        )
    for radius in task.given("radius"):
        square = radius**2
    return _Conic("circle", centre, 0, square, square)


def _parabola(sheet: Worksheet, task: FindCurve) -> _Conic:
    facts = dict(task.facts)
    vertex, focus = facts.get("vertex", sp.Tuple()), facts.get("focus", sp.Tuple())
    if (line := facts.get("directrix")) is None:
        axis = int(vertex[0] == focus[0])
        p = focus[axis] - vertex[axis]
    else:
        axis = int(line.has(Y))
        level = -line.subs({X: 0, Y: 0}) / line.diff((X, Y)[axis])
        p = vertex[axis] - level if not focus else (focus[axis] - level) / 2
        vertex = vertex or _Conic("parabola", focus, axis, p).along(-p)[0]
    sheet.step(
        f"The vertex, {inline(vertex)}, is halfway from the directrix to the focus, and $p$ is "
        "the step from it to the focus.",
        equal("p", p),
    )
    return _Conic("parabola", vertex, axis, p)


def _central(sheet: Worksheet, task: FindCurve) -> _Conic:
    facts, sign = dict(task.facts), -1 if task.kind == "hyperbola" else 1
    pair = next((p for p in map(task.given, ("vertex", "focus")) if len(p) == 2), None)
    centre = sheet.run("centre", geometry.midpoint, *pair) if pair else facts["centre"]
    a, b, c = (
        geometry.distance(centre, facts[name]) if name in facts else sp.nan
        for name in ("vertex", "co-vertex", "focus")
    )
    a = facts["major axis"] / 2 if "major axis" in facts else a
    b = facts["minor axis"] / 2 if "minor axis" in facts else b
    if (e := facts.get("eccentricity")) is not None:
        a, c = (c / e, c) if a is sp.nan else (a, a * e)
    size = b**2 + c**2 if a is sp.nan else a**2
    width = sign * (size - c**2) if b is sp.nan else b**2
    if not (size > 0 and width > 0):
        raise Declined(f"No {task.kind} fits these facts.")
    sheet.step(
        f"The centre is {inline(centre)}. From it a vertex is $a$ away and a focus $c$, where "
        f"$c^2 = a^2 {'-+'[sign < 0]} b^2$.",
        equal("a^2", size),
        equal("b^2", width),
    )
    axis = int(facts["vertex" if "vertex" in facts else "focus"][0] == centre[0])
    return _Conic(task.kind, centre, axis, size, width)


def find_curve(sheet: Worksheet, task: FindCurve) -> Answer:
    if task.places is not None or task.decimal:
        raise Declined("The formula engine gives an equation exactly, not rounded.")
    sheet.require_verified(f"No {task.kind} with horizontal and vertical axes fits these facts.")
    if task.kind in ("line", "quadratic"):
        return (find_line if task.kind == "line" else _quadratic)(sheet, task)
    conic = {"circle": _circle, "parabola": _parabola}.get(task.kind, _central)(sheet, task)
    answer = conic.equation
    sheet.conclude("Put these into the standard form.", str(answer.latex))
    if task.form == "general":
        curve = sp.expand(sp.numer(sp.together(conic.curve)))
        terms = sp.Poly(curve, X, Y).terms(order="grlex")
        spread = [term for (i, j), n in terms for term in signed(n * X**i * Y**j)]
        answer = equated(total(spread), 0)
        sheet.step("Multiply out.", str(answer.latex))
    return answer

"""Tests stationary points and their kin, by the sign of a derivative on each side."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

import sympy
from sympy import Expr

from ..answers.points import named_points
from ..answers.shapes import Answer, Nature, Value, items_of, remarks_in
from ..numeric.evaluation import Unsupported
from ..proving.asymptotics import Approach, differ, limit
from ..proving.balls import Ball, precision, real_function
from ..proving.constants import sign
from ..proving.derivatives import derivative
from ..proving.domain import domain_map
from ..proving.functions import CORNERS, STEPS
from ..proving.roots import Point, between, compare, exactly, is_defined, sign_at, sign_marks
from ..proving.roots.marks import period_of
from ..proving.roots.points import box
from ..proving.substitution import substituted
from ..topics.stationary_points import InflectionPoints, StationaryPoints, Vertex
from .claims import APPROXIMATION, Claim, claim_of, unreadable
from .equations import is_empty
from .findings import Passed, Refuted, Unchecked, proved, shown, weakest
from .numbers import same_as_enclosed, same_number
from .solving.real_sets import SolutionSet, require_same_set
from .solving.roundings import Pairing, may_be_rounded, shown_point, stands_for

_NATURES = {(-1, 1): "minimum", (1, -1): "maximum", (1, 1): "neither", (-1, -1): "neither"}


@dataclass(frozen=True)
class _Place:
    point: Point
    standing: Literal["required", "optional", "doubtful"]
    """Books differ on the ends of the domain."""
    nature: str | None = None
    is_smooth: bool = True


def _one_sided(task: StationaryPoints, f: Expr, point: Point) -> list[Expr]:
    if point.exact is None:
        raise Unsupported("the function has a corner that could not be examined")
    limits = [limit(f, Approach(task.variable, point.exact, side)).value for side in (-1, 1)]
    if None in limits:
        raise Unsupported("the function has a corner that could not be examined")
    return limits


def _place(task: StationaryPoints, point: Point, sides: tuple[int | None, ...]) -> _Place | None:
    """What a mark is, given the signs of the slope beside it; None where there is no graph."""
    f, x = task.expression, task.variable
    if not is_defined(f, x, point):
        return None
    slope = sign_at(derivative(f, x), x, point)
    if None in sides:
        is_optional = (task.critical and not slope) or (slope == 0 and not task.turning)
        return _Place(point, "optional" if is_optional else "doubtful")
    nature = _NATURES.get(sides)  # type: ignore[arg-type]
    is_level, is_smooth = slope == 0, slope is not None
    if not is_smooth:
        limits = _one_sided(task, f, point)
        if any(differ(each, substituted(f, {x: point.exact})) for each in limits):
            if task.turning:
                raise Unchecked("the extrema of a function with a jump are not tested")
            return _Place(point, "required") if task.critical else None
        left, right = _one_sided(task, derivative(f, x), point)
        has_slope = not left.is_infinite and not differ(left, right)
        is_level = (has_slope and sign(left) == 0) or (task.critical and not has_slope)
    counts = nature != "neither" if task.turning else is_level
    return _Place(point, "required", nature, is_smooth) if counts else None


def _inflection(
    task: StationaryPoints, point: Point, sides: tuple[int | None, ...]
) -> _Place | None:
    """As `_place`, given the signs of the second derivative. Books differ on a cusp."""
    f, x = task.expression, task.variable
    if set(sides) != {-1, 1} or not is_defined(f, x, point):
        return None
    if sign_at(_deciding(task), x, point) is None:
        if any(
            differ(each, substituted(f, {x: point.exact})) for each in _one_sided(task, f, point)
        ):
            raise Unchecked("the inflection points of a function with a jump are not tested")
        if differ(*_one_sided(task, derivative(f, x), point)):
            return _Place(point, "optional", "inflection")
    return _Place(point, "required", "inflection")


def _deciding(task: StationaryPoints) -> Expr:
    """The derivative whose signs tell."""
    return derivative(task.expression, task.variable, 1 + isinstance(task, InflectionPoints))


def _places(task: StationaryPoints, hints: list[Expr]) -> tuple[list[_Place], bool]:
    """The points that count, and whether they are all."""
    f, x = task.expression, task.variable
    is_inflection = isinstance(task, InflectionPoints)
    if is_inflection and f.has(*CORNERS, *STEPS):
        raise Unchecked("the inflection points of a function with corners are not tested")
    slope, place_at = _deciding(task), _inflection if is_inflection else _place
    marks = domain_map(f, x) | sign_marks(slope, x, hints=hints)
    guards = [guard for guard in task.guards if guard.free_symbols == {x}]
    if not marks.complete:
        raise Unchecked("not all the zeros of the derivative could be found")
    points = marks.points
    if marks.families:
        reach = 3 * max((family.period for family in marks.families), key=float)
        points = tuple(marks.within(-reach, reach))
    samples = [exactly(between(*pair)) for pair in pairwise((None, *points, None))]
    signs = [sign_at(slope, x, each) if is_defined(f, x, each) else None for each in samples]
    if 0 in signs:
        raise Unchecked(f"the graph is {'straight' if is_inflection else 'level'} on an interval")
    beside = list(zip(points, pairwise(signs), strict=True))
    places = (place_at(task, *each) for each in (beside[1:-1] if marks.families else beside))
    on_graph = (p for p in places if p and all(is_defined(g, x, p.point) for g in guards))
    return list(on_graph), not marks.families


def _claimed(task: StationaryPoints, answer: Answer) -> list[tuple[Claim, Claim | None, Answer]]:
    """Each point's place, its height if that is given, and the item that carries its remarks."""
    x, items = task.variable.name, () if is_empty(answer) else items_of(answer)
    if all(isinstance(i, Value) and i.name in (None, x) and not i.value.is_Matrix for i in items):
        return [(claim_of(item, task), None, item) for item in items]
    height = "x" if x == "y" else "y"
    points = named_points(answer, [x, height])
    if points is None or any(point.keys() != {x, height} for point in points):
        raise unreadable(answer, "points (x, y)")
    owners = items if len(items) == len(points) else [Answer()] * len(points)
    return [
        (claim_of(point[x], task), claim_of(point[height], task), owner)
        for point, owner in zip(points, owners, strict=True)
    ]


def _fits(task: StationaryPoints, claim: Claim, place: _Place) -> bool:
    return stands_for(claim, task, place.point)


def _check_height(task: StationaryPoints, point: Point, claim: Claim) -> Passed:
    f, x = task.expression, task.variable
    what = f"the height at {shown(x)} = {shown_point(point)}"
    if point.exact is not None:
        return same_number(substituted(f, {x: point.exact}), claim, task, what)

    def enclosure(bits: int) -> Ball:
        with precision(bits + 32):
            return real_function(f)({x: box(*point.bounds(bits))}).ball

    return same_as_enclosed(enclosure, claim, task, what)


def _has_nature(task: StationaryPoints, place: _Place, point: Point, remark: Nature) -> bool:
    """False if it cannot be told."""
    x, words = task.variable, remark.words - {"global"}
    if place.nature == "inflection":
        return words == {"inflection"} and not re.search("(?i)stationary|horizontal", remark.text)
    said = {"inflection": "neither", "saddle": "neither"}
    if place.nature is None or not words or not words <= {*_NATURES.values(), *said}:
        return False
    if {said.get(word, word) for word in words} != {place.nature}:
        if remark.inferred or len(words) > 1:
            return False
        kind = "no extremum" if place.nature == "neither" else f"a local {place.nature}"
        raise Refuted(f"at {shown(x)} = {shown_point(point)} the slope's signs show {kind}")
    if "global" in remark.words:
        if point.exact is None or place.nature == "neither":
            return False
        beyond = sympy.Lt if place.nature == "minimum" else sympy.Gt
        relation = beyond(
            task.expression, substituted(task.expression, {x: point.exact}), evaluate=False
        )
        fault = Unchecked if remark.inferred else Refuted
        require_same_set(
            SolutionSet((relation,), (), x, hints=(point.exact,)),
            [],
            missing=lambda _, text: fault(f"the {place.nature} is not global: see {text}"),
        )
    return place.is_smooth or "inflection" not in words


def check_stationary_points(task: StationaryPoints, answer: Answer) -> Passed:
    x, claims = task.variable, _claimed(task, answer)
    kind = "turning" if task.turning else "critical" if task.critical else "stationary"
    kind = "inflection" if isinstance(task, InflectionPoints) else kind
    signs = "the sign of the " + ("second derivative" if kind == "inflection" else "slope")
    if isinstance(task, Vertex) and any(up is None for _, up, _ in claims):
        raise unreadable(answer, "a point (x, y)")
    if task.expression.free_symbols != {x}:
        raise Unchecked(f"{kind} points are tested only for a function without parameters")
    if any(sign(across.value) is None for across, _, _ in claims):
        raise Unchecked(f"only real numbers, and no families, are tested as {kind} points")
    places, is_whole = _places(task, [across.value for across, _, _ in claims])
    pairing: Pairing[_Place] = Pairing()
    steps, natures = [], 0
    for across, up, item in claims:
        place = pairing.take(places, partial(_fits, task, across))
        if place is None and is_whole:
            raise Refuted(f"there is no {kind} point at {shown(x)} = {shown(across.value)}")
        if place is None:
            continue
        if place.standing == "doubtful":
            raise Unchecked(f"books differ on whether an end of the domain is a {kind} point")
        point = place.point if may_be_rounded(across, task) else exactly(across.value)
        pairing.has_rounding |= compare(exactly(across.value), place.point) != 0
        steps += [_check_height(task, point, up)] if up else []
        remarks = (each for each in remarks_in(item) if isinstance(each, Nature))
        natures += sum(_has_nature(task, place, point, remark) for remark in remarks)
    for place in sorted(places, key=lambda each: each.point.size()):
        if place.standing == "required" and place not in pairing.taken:
            text = f"the {kind} point at {shown(x)} = {shown_point(place.point)}"
            if place in pairing.doubtful:
                raise pairing.missing(place, text)
            raise Refuted(f"{text} is missing")
    if not is_whole:
        return _check_periodic(task, places, bool(claims))
    detail = f"{signs} shows that these are all the {kind} points"
    detail = f"{detail}, and their heights are right" if steps else detail
    detail = detail if claims else f"{signs} shows that there is no {kind} point"
    if isinstance(task, Vertex):
        detail = "the slope is zero there, and the point is on the parabola"
    is_rounded = pairing.has_rounding or any(APPROXIMATION in step.detail for step in steps)
    passed = weakest(*steps, detail=f"{detail}; {APPROXIMATION}" if is_rounded else detail)
    said = sum(isinstance(each, Nature) for each in remarks_in(answer))
    return passed.covering(Nature) if natures == said else passed


def _check_periodic(task: StationaryPoints, places: list[_Place], has_claims: bool) -> Passed:
    if places or has_claims or period_of(_deciding(task), task.variable) is None:
        raise Unchecked("the derivative has endless zeros or breaks, and not all could be examined")
    return proved("the derivative is periodic, and its signs show that there is no such point")

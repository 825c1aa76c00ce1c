"""Reads the points that an answer gives, and compares them with the true ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sympy import Expr

from ...answers.labels import whole_word
from ...answers.shapes import Answer, Ordered, Value, items_of
from ...proving.balls import Ball, precision, real_function
from ...proving.constants import sign
from ...proving.roots import Point, compare, exactly
from ...proving.roots.marks import period_of
from ...proving.roots.points import box
from ...proving.substitution import substituted
from ...topics.calculus.tasks import Features, Path
from ..claims import APPROXIMATION, Claim, claim_of
from ..findings import Passed, Refuted, Unchecked, proved, shown
from ..numbers import same_as_enclosed, same_number
from ..solving.roundings import shown_point, stands_for
from .charts import Chart, family_of, members_near
from .clauses import Clause, mathematics, together

_HEIGHT_WORDS = whole_word("values?") + "|值(?!点)"


@dataclass(frozen=True)
class Spot:
    place: Claim | None = None
    height: Claim | None = None


def height_ball(graph: Path, point: Point, bits: int) -> Ball:
    with precision(bits + 32):
        return real_function(graph.up)({graph.parameter: box(*point.bounds(bits))}).ball


def same_height(task: Features, point: Point, claim: Claim) -> Passed:
    f, x = task.graph.up, task.graph.parameter
    what = f"the value at {shown(x)} = {shown_point(point)}"
    if point.exact is not None:
        return same_number(substituted(f, {x: point.exact}), claim, task, what)
    return same_as_enclosed(lambda bits: height_ball(task.graph, point, bits), claim, task, what)


def _items(text: str, role: str | None, answer: Answer, task: Features) -> Iterator[Spot]:
    """`role` is what a bare number is."""
    x = task.graph.parameter.name
    if value := re.fullmatch(r"[a-zA-Z]\s*\((.+?)\)\s*(?:=|(?=≈))(.+)", text):
        if value[1].strip() == x:
            text = f"{task.graph.y} = {value[2]}"
        else:
            text = f"({value[1]}, {value[2]})"
    text = re.sub(rf"^\(\s*{x}\s*,\s*y\s*\)\s*=|^[A-Z](?=\s*\()", "", text)
    for item in items_of(mathematics(text, answer)):
        if isinstance(item, Ordered) and len(item.items) == 2 and item.brackets == "()":
            yield Spot(*(claim_of(each, task) for each in item.items))
            continue
        name = (item.name or "").partition("_")[0]
        own = {x: "places", task.graph.y.name: "heights", "f": "heights", "": role}.get(name)
        if own is None or not isinstance(item, Value):
            raise Unchecked(f"the answer does not say whether {text} is a place or a value")
        claim = claim_of(item, task)
        yield Spot(place=claim) if own == "places" else Spot(height=claim)


def spots_in(clauses: Sequence[Clause], answer: Answer, task: Features) -> list[Spot]:
    """`(1, 2)`, `x = 1`, `f(1) = 2`, `2 at x = 1`, `at x = 1 with value 2`, or a value alone."""
    spots: list[Spot] = []
    role: str | None = None
    shared: Claim | None = None
    for clause in (each for each in clauses if each.text):
        is_extremum = clause.label.endswith("imum")
        role = role if spots else "places" if not is_extremum else None
        if role is None and (re.search(_HEIGHT_WORDS, clause.words) or "absolute" in clause.label):
            role = "heights"
        role = role or (task.wants[0] if len(task.wants) == 1 else None)
        text = re.sub(
            rf"\(\s*((?:{_HEIGHT_WORDS})[^()]*|[fy]\b[^,]*=[^,]*)\)$", r" value \1", clause.text
        )
        before, *after = re.split(whole_word("at|when"), text, maxsplit=1)
        place, *trailing = re.split(_HEIGHT_WORDS, after[0], maxsplit=1) if after else [""]
        said = [re.sub(_HEIGHT_WORDS, "", each).strip(" :=") for each in (before, *trailing)]
        if not after:
            own = "heights" if re.search(_HEIGHT_WORDS, before) else role
            for spot in _items(said[0], own, answer, task):
                if spot.place is None and spots and spots[-1].place and not spots[-1].height:
                    spot = replace(spots.pop(), height=spot.height)
                spots.append(replace(spot, height=spot.height or shared))
            continue
        heights = [s for each in said if each for s in _items(each, "heights", answer, task)]
        if len(heights) > 1:
            raise Unchecked("it is not clear which value of the answer goes with which place")
        shared, role = (heights[0].height if heights else None), "places"
        spots += [spot for spot in heights if spot.place]
        for spot in _items(place.strip(" :"), role, answer, task):
            spots += [spot] * bool(spot.height) + [replace(spot, height=shared or spot.height)]
    if len({spot.place is None for spot in spots}) > 1:
        raise Unchecked("it is not clear which value of the answer goes with which place")
    if any(spot.height and spot.height.value.free_symbols for spot in spots):
        raise Unchecked("a value that depends on a letter is not tested")
    return spots


def periods_in(spots: Sequence[Spot]) -> list[Expr]:
    periods = (family_of(spot.place.value)[1] for spot in spots if spot.place)
    return [abs(period) for period in periods if period is not None]


def _listed(spot: Spot, chart: Chart, what: str) -> list[Claim]:
    """The places that it stands for, in the chart's period if there is one."""
    assert spot.place is not None
    offset, period = family_of(spot.place.value)
    if sign(offset) is None:
        raise Unchecked(f"{shown(offset)} is not known to be a real number")
    if (period is None) != (chart.period is None):
        raise Unchecked(f"{what} is tested as a family just where the graph repeats for ever")
    if period is None or chart.period is None:
        return [spot.place]
    if spot.place.slack or (spot.height and not period_of(chart.graph.up, chart.graph.parameter)):
        raise Unchecked("a family of points is tested only if it is exact, and of one height")
    places = (offset + shift for shift in members_near(offset, period, chart.period))
    return [replace(spot.place, value=p) for p in places if sign(p) != -1 == sign(p - chart.period)]


def _same_heights(
    task: Features, spots: Sequence[Spot], true: Sequence[Point], what: str
) -> Passed:
    steps: list[Passed] = []
    found = set()
    for spot in spots:
        assert spot.height is not None
        count = len(steps)
        for index, point in enumerate(true):
            try:
                steps.append(same_height(task, point, spot.height))
                found.add(index)
            except Refuted:
                continue
        if len(steps) == count:
            raise Refuted(f"no {what} has the value {shown(spot.height.value)}")
    for index in set(range(len(true))) - found:
        raise Refuted(f"the {what} at {shown_point(true[index])} is missing")
    return together(steps)


def same_spots(
    task: Features,
    chart: Chart,
    spots: Sequence[Spot],
    true: Sequence[Point],
    what: str,
    doubtful: Sequence[Point] = (),
) -> Passed:
    """`doubtful` are the points on which books differ."""
    x = shown(task.graph.parameter)
    if spots and spots[0].place is None:
        try:
            return _same_heights(task, spots, true, what)
        except Refuted as finding:
            if doubtful or (not task.wants and "absolute" not in what):
                raise Unchecked(f"if the answer gives values at inner points, {finding}") from None
            raise
    steps, found = [], set()
    for spot in spots:
        for claim in _listed(spot, chart, f"a {what}"):
            fitting = [index for index, point in enumerate(true) if stands_for(claim, task, point)]
            if len(fitting) > 1 or (
                not fitting and any(stands_for(claim, task, p) for p in doubtful)
            ):
                raise Unchecked(f"books differ on whether {x} = {shown(claim.value)} is a {what}")
            if not fitting:
                raise Refuted(f"there is no {what} at {x} = {shown(claim.value)}")
            point = true[fitting[0]]
            found.add(fitting[0])
            if compare(exactly(claim.value), point) != 0:
                steps.append(proved(APPROXIMATION))
            steps += [same_height(task, point, spot.height)] if spot.height else []
    for index in sorted(set(range(len(true))) - found):
        missing = f"the {what} at {x} = {shown_point(true[index])} is missing"
        if "absolute" not in what or not spots:
            raise Refuted(missing)
        if "places" in task.wants:
            raise Unchecked(missing)
    return together(steps)

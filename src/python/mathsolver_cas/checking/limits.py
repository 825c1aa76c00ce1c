"""Estimates a limit from values ever closer to the point, at hundreds of digits."""

from itertools import pairwise

import sympy
from mpmath import mp
from sympy import Expr, Rational, Symbol

from ..numeric.evaluation import Number
from ..numeric.sampling import value_at
from ..tasks import Side
from .estimates import Estimate
from .findings import Unchecked, shown

_POWERS = (25, 50, 100, 200)
_STRIDES = [Rational(n, 1009) for n in (1013, 1597, 2311, 4073, 7919)]
_COUNTERS = ("n", "k", "m")


def _levels(
    expression: Expr, x: Symbol, point: Expr, side: int, whole: bool
) -> list[list[Number]] | None:
    """A few values at each of several distances, or None if there are none on this side."""
    for powers in (_POWERS, (6, 12, 24, 48)):
        levels = []
        for power in powers:
            reaches = [stride * 10**power for stride in _STRIDES]
            if whole:
                reaches = [sympy.Integer(int(r) // 60 * 60 + n) for n, r in enumerate(reaches)]
            places = [-side * r if point.is_infinite else point + side / r for r in reaches]
            levels.append([value_at(expression, {x: place}, digits=6 * power) for place in places])
        if not any(None in level for level in levels):
            return levels
    return None


def _trend(levels: list[list[Number]]) -> Estimate:
    spreads = [max(abs(value - level[0]) for value in level) for level in levels]
    steps = [abs(later[0] - earlier[0]) for earlier, later in pairwise(levels)]
    last = levels[-1][0]
    errors = [step + spread for step, spread in zip(steps, spreads[1:], strict=True)]
    floor = abs(last) * mp.mpf(10) ** -40
    if errors[-1] <= errors[-2] * 1e-3 + floor and errors[-2] <= errors[-3] + floor:
        return Estimate(last, errors[-1] + floor)
    signs = {mp.sign(value) for level in levels for value in level}
    sizes = [(min(map(abs, level)), max(map(abs, level))) for level in levels]
    gains = [later[0] - earlier[1] for earlier, later in pairwise(sizes)]
    keeps_growing = gains[0] > 0 and all(b >= a * 0.99 for a, b in pairwise(gains))
    if signs in ({1}, {-1}) and keeps_growing:
        return Estimate(mp.inf * signs.pop(), why="the values grow without bound")
    swings = all(spread > size[1] * 0.05 for spread, size in zip(spreads, sizes, strict=True))
    if (
        swings
        and spreads[-1] > spreads[0] / 10
        and (len(signs) > 1 or sizes[-1][1] < sizes[0][1] * 10)
    ):
        return Estimate(None, why="the values oscillate without settling")
    raise Unchecked("the values settle too slowly to tell the limit")


def _differ(first: Estimate, second: Estimate) -> bool:
    if first.is_finite and second.is_finite:
        return bool(abs(first.value - second.value) > 1e4 * (first.error + second.error))
    return bool(first.value != second.value)


def estimate_limit(expression: Expr, x: Symbol, point: Expr, side: Side) -> Estimate:
    if point.is_infinite:
        sides = [-1 if point > 0 else 1]
    else:
        sides = {"both": [-1, 1], "left": [-1], "right": [1]}[side]
    whole = bool(point.is_infinite) and x.name in _COUNTERS
    found = (_levels(expression, x, point, each, whole) for each in sides)
    trends = [_trend(levels) for levels in found if levels is not None]
    if not trends:
        raise Unchecked("the expression could not be evaluated near the point")
    if len(trends) == 2 and _differ(*trends):
        left, right = (shown(trend.value) for trend in trends)
        return Estimate(None, why=f"from the left it is {left}, and from the right {right}")
    return max(trends, key=lambda trend: trend.error)

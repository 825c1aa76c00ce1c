"""The pieces of the real line on which some expressions are analytic, ready to be tested."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

import sympy
from sympy import Expr, Rational, Symbol

from ..numeric.evaluation import Unsupported
from .domain import domain_map
from .roots import Point, between, exactly
from .roots.marks import common_period

_PERIODS = 3


@dataclass(frozen=True)
class Piece:
    low: Point | None
    high: Point | None
    """None stands for infinity."""

    @cached_property
    def sample(self) -> Rational:
        """A short fraction inside."""
        return between(self.low, self.high)

    @cached_property
    def odd_samples(self) -> tuple[Rational, Rational]:
        """Points inside at which nothing is likely to agree by accident."""
        middle = exactly(self.sample)
        below, above = between(self.low, middle), between(middle, self.high)
        return (
            self.sample + (above - self.sample) * Rational(739, 1000),
            self.sample + (below - self.sample) * Rational(317, 1000),
        )


@dataclass(frozen=True)
class Pieces:
    in_order: tuple[Piece, ...]
    is_complete: bool
    """Whether every break is known. If not, the pieces serve only to look for a counterexample."""
    repeats: bool
    """Whether the breaks go on periodically, so that only a few periods are listed."""

    @property
    def joins(self) -> list[tuple[Piece, Point, Piece]]:
        return [(left, left.high, right) for left, right in pairwise(self.in_order) if left.high]


def rational(value: Fraction) -> Rational:
    return Rational(value.numerator, value.denominator)


@lru_cache(maxsize=64)
def _pieces(expression: Expr, x: Symbol) -> Pieces:
    marks = domain_map(expression, x)
    if not marks.families:
        ends = [None, *marks.points, None]
        return Pieces(tuple(Piece(*pair) for pair in pairwise(ends)), marks.complete, False)
    periods = [family.period for family in marks.families]
    period = common_period(periods)
    reach = sympy.ceiling(_PERIODS * (period or sum(periods)))
    fixed = [sympy.floor(rational(point.bounds(32)[0])) for point in marks.points]
    points = marks.within(min([0, *fixed]) - reach, max([0, *fixed]) + reach + 1)
    listed = tuple(Piece(*pair) for pair in pairwise(points))
    return Pieces(listed, marks.complete and period is not None, True)


def pieces_of(expressions: Iterable[Expr], x: Symbol) -> Pieces:
    """Raises `Unsupported` if the expressions cannot be mapped, or hold another symbol."""
    together = sympy.Add(*expressions, x, evaluate=False)
    if together.free_symbols != {x}:
        raise Unsupported("the domain cannot be mapped for every value of a parameter")
    return _pieces(together, x)

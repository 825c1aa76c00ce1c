"""Pairs the solutions that an answer gives with the true ones, which decimals only approximate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from sympy import Expr, S, pi

from ...proving.balls import Ball, enclose, flint, precision, to_mpmath
from ...proving.roots import Point, compare, exactly
from ...tasks import Task
from ..claims import Claim
from ..findings import Refuted, Unchecked, shown
from ..numbers import Enclosure, same_as_enclosed, same_number, shown_value

Found = TypeVar("Found")


def may_be_rounded(claim: Claim, task: Task) -> bool:
    return bool(claim.slack) or (task.places is not None and claim.value.is_number)


def _unit(claim: Claim) -> Expr:
    """An angle in degrees is rounded in degrees."""
    is_in_degrees = claim.value.has(pi) and "pi" not in claim.tree.names()
    return pi / 180 if is_in_degrees and (claim.value / pi).is_Rational else S.One


def _in_own_unit(claim: Claim) -> Claim:
    unit = _unit(claim)
    return replace(claim, value=claim.value / unit, slack=tuple(s / unit for s in claim.slack))


def require_asked_form(claim: Claim, task: Task) -> None:
    """Of a claim that is exactly right, where the question may ask for a decimal."""
    if task.places is not None or task.decimal:
        claim = _in_own_unit(claim)
        same_number(claim.value, claim, task, "the solution")


def _chopped(ball: Ball) -> Ball:
    """A part that may be zero, and is far below the other's last digit, need not be written."""
    number = flint().acb(ball)
    slight = abs(number) * flint().arb(2) ** -100
    parts = (number.real, number.imag)
    return flint().acb(*(0 if p.contains(0) and abs(p) < slight else p for p in parts))


def is_rounding(claim: Claim, task: Task, exact: Expr | None, enclosure: Enclosure) -> bool:
    """Raises `Unchecked` for a near miss, such as a decimal that was cut off."""
    if not may_be_rounded(claim, task):
        return False
    unit, claim = _unit(claim), _in_own_unit(claim)

    def scaled(bits: int) -> Ball:
        with precision(bits + 32):
            return _chopped(enclosure(bits) / enclose(unit, bits=bits + 32))

    try:
        if exact is None:
            return same_as_enclosed(scaled, claim, task, "a solution").basis == "proof"
        return same_number(exact / unit, claim, task, "a solution").basis == "proof"
    except Refuted:
        return False


def stands_for(claim: Claim, task: Task, point: Point) -> bool:
    """Whether the claim is the point, exactly or rightly rounded."""
    if compare(exactly(claim.value), point) == 0:
        require_asked_form(claim, task)
        return True
    return is_rounding(claim, task, point.exact, point.ball)


def shown_number(exact: Expr | None, enclosure: Enclosure) -> str:
    if exact is None:
        return shown(to_mpmath(enclosure(128)))
    return shown(exact) if len(shown(exact)) <= 24 else shown_value(exact)


def shown_point(point: Point) -> str:
    value = point.exact
    if value is not None and value.is_Rational and value.q > 20 and 10**15 % value.q == 0:
        return shown(point.number(), 25)
    return shown_number(value, point.ball)


@dataclass
class Pairing(Generic[Found]):
    """Each claim stands for one solution, and for a new one if it can."""

    taken: list[Found] = field(default_factory=list)
    doubtful: list[Found] = field(default_factory=list)
    """Others to which a claim's digits fit as well, and so not certainly left out."""
    has_rounding: bool = False

    def take(self, solutions: Sequence[Found], fits: Callable[[Found], bool]) -> Found | None:
        fitting, doubt = [], None
        for solution in solutions:
            try:
                fitting += [solution] * fits(solution)
            except Unchecked as near_miss:
                doubt = near_miss
                self.doubtful.append(solution)
        if not fitting and doubt:
            raise doubt
        if not fitting:
            return None
        chosen = next((each for each in fitting if each not in self.taken), fitting[0])
        self.taken.append(chosen)
        self.doubtful += fitting
        return chosen

    def missing(self, solution: Found, text: str) -> Refuted | Unchecked:
        if solution in self.doubtful:
            return Unchecked(f"the answer has too few digits to tell whether it gives {text}")
        return Refuted(f"{text} is also a solution, and is missing")

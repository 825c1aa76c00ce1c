"""Polynomial congruences in one unknown."""

from dataclasses import dataclass
from typing import Literal

import sympy as sp

from ..notation import Congruence, inline
from ..questions.formulas import Formula, Formulas, all_shown
from ..questions.ranges import ranges_of
from ..questions.request import NotUnderstood
from ..questions.variables import named_variables
from ..tasks import Task


@dataclass(frozen=True)
class SolveCongruence(Task):
    """The integers that satisfy all the congruences.

    Each side is a polynomial in the unknown with integer coefficients, and each modulus is an
    integer above 1.
    """

    congruences: tuple[Congruence, ...]
    unknown: sp.Symbol
    low: int | None = None
    high: int | None = None
    """The range that the question gives, ends included."""
    pick: Literal["all", "largest", "smallest"] = "all"
    """The smallest is asked for only with `low`, and the largest only with `high`."""


def _as_congruence(formula: Formula) -> Congruence | None:
    """`x mod 5 = 3` is one too, as long as 3 can be a remainder."""
    value = formula.value
    if isinstance(value, sp.Eq):
        for left, right in (value.args, value.args[::-1]):
            if isinstance(left, sp.Mod) and right.is_Integer and left.args[1].is_Integer:
                dividend, modulus = left.args
                return Congruence(dividend, right, modulus) if 0 <= right < modulus else None
    return value if isinstance(value, Congruence) else None


def has_congruence(formulas: Formulas) -> bool:
    return any(_as_congruence(formula) is not None for formula in formulas.left)


def _whole_range(formulas: Formulas, x: sp.Symbol) -> tuple[int | None, int | None]:
    """The first and last integers that the question's conditions allow."""
    allowed = sp.Interval(-sp.oo, sp.oo)
    for span in ranges_of(formulas):
        if span.variable not in (None, x) or not (span.low.is_number and span.high.is_number):
            raise NotUnderstood(f"The range at {span.token.place} must give numbers for {x}.")
        allowed &= sp.Interval(span.low, span.high, *span.open_ends)
    for formula in list(formulas.left):
        ends = formula.value.args if hasattr(formula.value, "lts") else ()
        if x in ends and any(end.is_Rational for end in ends):
            formulas.take(formula)
            allowed &= formula.value.as_set()
    if sign := formulas.request.take_value("sign"):
        allowed &= sp.Rel(x, 0, sign).as_set()
    if not isinstance(allowed, sp.Interval):
        raise NotUnderstood(f"The conditions leave no range for {x}.")
    low = sp.floor(allowed.start) + 1 if allowed.left_open else sp.ceiling(allowed.start)
    high = sp.ceiling(allowed.end) - 1 if allowed.right_open else sp.floor(allowed.end)
    return int(low) if low.is_finite else None, int(high) if high.is_finite else None


def congruences(formulas: Formulas) -> Task:
    stated = [formula for formula in formulas.left if _as_congruence(formula) is not None]
    mentioned = [formula for formula in formulas.left if isinstance(formula.value, sp.Symbol)]
    formulas.take(*stated, *mentioned)
    found = sp.Tuple(*(_as_congruence(formulas.expand(formula)) for formula in stated))
    letters = {*found.free_symbols, *named_variables(formulas), *(f.value for f in mentioned)}
    if len(letters) != 1 or not found.free_symbols:
        raise NotUnderstood("A congruence is solved for one unknown, with no other letter.")
    (x,) = letters
    for formula, each in zip(stated, found, strict=True):
        sides = [side.as_poly(x) for side in (each.lhs, each.rhs)]
        is_whole = all(side is not None and side.domain.is_ZZ for side in sides)
        if formula.guards or not (is_whole and each.modulus.is_Integer and each.modulus > 1):
            raise NotUnderstood(
                f"{formula.token.place} should hold polynomials with whole coefficients, and a "
                "whole modulus above 1."
            )
    request = formulas.request
    for numbers, *names in (*request.take_all("numbers"), *request.take_all("typed")):
        if numbers.value != "integer" or any(formulas.symbol(name) != x for name in names):
            raise NotUnderstood(f"{numbers.place} has no part in a congruence.")
    (low, high), pick = _whole_range(formulas, x), request.take_value("pick")
    if pick and (low if pick == "smallest" else high) is None:
        raise NotUnderstood(f"There is no {pick} solution without a bound, such as “positive”.")
    reading = f"Solve {all_shown(found)} for the integer {inline(x)}"
    reading += "" if low is None else f" from {low}"
    reading += "" if high is None else f" up to {high}"
    return SolveCongruence(
        tuple(found),
        x,
        low,
        high,
        "largest" if pick == "largest" else "smallest" if pick else "all",
        reading=reading + (f", and take the {pick} solution." if pick else "."),
    )

"""Questions for the remainder, factor, rational root and binomial theorems."""

from dataclasses import dataclass
from typing import ClassVar

import sympy as sp

from ...notation import inline
from ...questions.request import NotUnderstood
from ...tasks import Task
from .forms import are_polynomials
from .items import YesOrNo
from .wording import Wording

WHETHER = "(?:(?:determine|decide|state|tell|check) (?:whether|if)(?: or not)?)"

_MOST_POWER = 100
_LARGEST_COEFFICIENT = 10_000


@dataclass(frozen=True)
class Remainder(Task):
    polynomial: sp.Expr
    divisor: sp.Expr
    """Of degree 1."""
    variable: sp.Symbol


@dataclass(frozen=True)
class IsFactor(Remainder, YesOrNo):
    is_claimed: bool = False


@dataclass(frozen=True)
class PossibleRoots(Task):
    """The fractions that the rational root theorem allows."""

    polynomial: sp.Expr
    variable: sp.Symbol


@dataclass(frozen=True)
class Coefficient(Task):
    expression: sp.Expr
    variable: sp.Symbol
    power: int


@dataclass(frozen=True)
class PerfectSquare(Task):
    """The constant that completes x² + bx, and the square that it makes."""

    reads_own_answer: ClassVar[bool] = True

    start: sp.Expr
    variable: sp.Symbol


def _letter(*polynomials: sp.Expr) -> sp.Symbol:
    letters = sp.Tuple(*polynomials).free_symbols
    if len(letters) != 1 or not are_polynomials(*polynomials):
        raise NotUnderstood("The question needs polynomials in one letter.")
    return letters.pop()


def factor_or_remainder(wording: Wording) -> Task | None:
    theorem = wording.take("(?:use|using|by) (?:remainder|factor) theorem(?: to)?")
    claimed = wording.take_one("(?:show|prove|verify) that # is factor of #")
    asked = wording.take_one(f"{WHETHER} # is factor of #|is # factor of #")
    divided = wording.take_one("remainder when # is divided by #") if theorem else None
    clauses = list(filter(None, (claimed, asked, divided and divided[::-1])))
    if len(clauses) != 1 or not wording.is_used_up():
        return None
    divisor, polynomial = map(wording.expression, clauses[0])
    x = _letter(divisor, polynomial)
    if sp.degree(divisor, x) != 1 or wording.formula(clauses[0][0]).defined_name == x:
        raise NotUnderstood("The theorem needs a divisor of degree 1, such as x - 2.")
    if divided:
        reading = f"Find the remainder when {inline(polynomial)} is divided by {inline(divisor)}."
        return Remainder(polynomial, divisor, x, reading=reading)
    verb = "Show that" if claimed else "Decide whether"
    reading = f"{verb} {inline(divisor)} is a factor of {inline(polynomial)}."
    return IsFactor(polynomial, divisor, x, bool(claimed), reading=reading)


def possible_roots(wording: Wording) -> Task | None:
    wording.take("(?:use|using|by) rational (?:roots?|zeros?) (?:theorem|test)(?: to)?")
    asked = wording.take_one("(?:all (?:of )?)?(?:possible|potential) rational (?:roots|zeroe?s)")
    given = wording.take_one("#")
    if asked is None or not given or not wording.is_used_up("polynomial|function|equation"):
        return None
    value = wording.formula(given[0]).value
    is_equation = isinstance(value, sp.Eq) and value.rhs == 0
    f = sp.expand(value.lhs if is_equation else wording.expression(given[0]))
    polynomial = sp.Poly(f, x := _letter(f))
    ends = (polynomial.LC(), polynomial.TC())
    if polynomial.domain != sp.ZZ or not all(0 < abs(c) <= _LARGEST_COEFFICIENT for c in ends):
        raise NotUnderstood(
            "The theorem needs whole coefficients, with the first and the last from 1 to "
            f"{_LARGEST_COEFFICIENT:,} in size."
        )
    reading = f"List the fractions that the rational root theorem allows for {inline(f)}."
    return PossibleRoots(f, x, reading=reading)


def coefficient(wording: Wording) -> Task | None:
    named = wording.take_one("coefficient of #(?: term)?(?= in)|# coefficient")
    constant = wording.take_one("constant term|term independent of #")
    wording.take(r"in expansion|(?<=\d )expansion")
    given = wording.take_one("#")
    method = (
        "the binomial theorem" if wording.take("(?:use|using) expansion theorem(?: to)?") else None
    )
    if (named is None) == (constant is None) or not given or not wording.is_used_up():
        return None
    f = wording.expression(given[0])
    if named:
        x, power = wording.expression(named[0]).as_base_exp()
    else:
        letters = {wording.expression(constant[0])} if constant else f.free_symbols
        x, power = letters.pop() if len(letters) == 1 else sp.nan, sp.S.Zero
    if not (x.is_Symbol and power.is_Integer and f.has(x)):
        raise NotUnderstood("Ask for the coefficient of a whole power of one letter.")
    powers = [each for each in f.atoms(sp.Pow) if each.free_symbols]
    if f.atoms(sp.Function) or not all(
        p.exp.is_Integer and abs(p.exp) <= _MOST_POWER and (p.exp > 0 or p.base.is_Symbol)
        for p in powers
    ):
        raise NotUnderstood(f"The expansion must be finite, with powers up to {_MOST_POWER}.")
    reading = f"Find the coefficient of ${x}^{{{power}}}$ in the expansion of {inline(f)}."
    return Coefficient(f, x, int(power), reading=reading, method=method)


def perfect_square(wording: Wording) -> Task | None:
    asked = wording.take_one(
        "(?:value|number|constant)(?: term)? that completes square (?:, )?and (?:then )?"
        "(?:(?:re)?write (?:it |result )?as perfect square|factor)"
    )
    given = wording.take_one("#")
    if asked is None or not given or not wording.is_used_up():
        return None
    text = wording.written[int(given[0])].removesuffix("c").rstrip(" _\\").removesuffix("+")
    start = sp.expand(wording.expression(given[0], text))
    polynomial = sp.Poly(start, x := _letter(start))
    if (polynomial.degree(), polynomial.LC(), polynomial.TC()) != (2, 1, 0):
        raise NotUnderstood("The square that is completed should begin x² + bx.")
    reading = f"Find the constant that makes {inline(start)} a square, and write that square."
    return PerfectSquare(start, x, reading=reading)

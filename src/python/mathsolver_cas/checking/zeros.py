"""Finds the zeros of a function of one variable numerically, with no solver's help."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import sympy
from mpmath import mp
from sympy import Expr, Symbol

from ..numeric.evaluation import Number, Undefined, evaluator
from ..numeric.sampling import digits_for, value_at
from .findings import Unchecked

_HIGHEST_DEGREE = 60
_MOST_ZEROS = 60
_SEARCH_DIGITS = 30
_FINE_DIGITS = 90
_SATURATING = (sympy.exp, sympy.tanh, sympy.coth, sympy.erf, sympy.sinh, sympy.cosh)

Function = Callable[[Number], Number | None]


@dataclass(frozen=True)
class Zeros:
    real: list[Number]
    complex: list[Number] | None = None
    """The non-real zeros, known only where every zero is: for a rational function."""
    cut_short: bool = False
    """There are more real zeros than were looked for."""

    @property
    def exhaustive(self) -> bool:
        return self.complex is not None


def is_close(first: Number, second: Number, digits: int = 14) -> bool:
    scale = max(abs(first), abs(second), mp.mpf(10) ** -digits)
    return bool(abs(first - second) <= scale * mp.mpf(10) ** -digits)


def distinct(numbers: list[Number], digits: int = 14) -> list[Number]:
    kept: list[Number] = []
    for number in numbers:
        if not any(is_close(number, other, digits) for other in kept):
            kept.append(number)
    return kept


def real_function(expression: Expr, x: Symbol) -> Function:
    evaluate = evaluator(expression)

    def function(place: Number) -> Number | None:
        try:
            value = evaluate({x: place})
        except Undefined:
            return None
        return None if mp.im(value) else value

    return function


def polynomial_zeros(expression: Expr, x: Symbol) -> Zeros | None:
    """Every zero of a rational function's numerator; Sturm's theorem confirms the real count."""
    if not expression.is_rational_function(x) or expression.free_symbols - {x}:
        return None
    if any(
        abs(power.exp) > _HIGHEST_DEGREE
        for power in expression.atoms(sympy.Pow)
        if power.base.has(x)
    ):
        return None
    polynomial = sympy.Poly(expression.as_numer_denom()[0], x, extension=True)
    if polynomial.is_zero or polynomial.degree() > _HIGHEST_DEGREE:
        return None
    polynomial = polynomial.sqf_part()
    if polynomial.degree() < 1:
        return Zeros([], [])
    digits = digits_for(polynomial.as_expr()) + 40
    with mp.workdps(digits):
        coefficients = [value_at(c, real=False, digits=digits) for c in polynomial.all_coeffs()]
        try:
            roots = mp.polyroots(coefficients, maxsteps=600, extraprec=2 * mp.prec)
        except mp.NoConvergence:
            raise Unchecked("the roots of the polynomial did not settle numerically") from None
    real = sorted(mp.re(root) for root in roots if not mp.im(root))
    is_rational = polynomial.domain.is_ZZ or polynomial.domain.is_QQ
    if is_rational and polynomial.count_roots() != len(real):
        raise Unchecked("the real roots of the polynomial could not be told from the others")
    return Zeros(real, [root for root in roots if mp.im(root)])


def critical_parts(expression: Expr, x: Symbol) -> set[Expr]:
    """The parts at whose zeros the expression may break: divisors, radicands, the insides of bars."""
    parts = set()
    for part in sympy.preorder_traversal(expression):
        if part.is_Pow and not (part.exp.is_Integer and part.exp > 0):
            parts.add(part.base)
        elif isinstance(part, sympy.Abs | sympy.log | sympy.sign):
            parts.add(part.args[0])
        elif isinstance(part, sympy.tan | sympy.sec):
            parts.add(sympy.cos(part.args[0]))
        elif isinstance(part, sympy.cot | sympy.csc):
            parts.add(sympy.sin(part.args[0]))
        elif isinstance(part, sympy.asin | sympy.acos | sympy.acosh | sympy.atanh | sympy.asec):
            parts |= {part.args[0] - 1, part.args[0] + 1}
        elif isinstance(part, sympy.Max | sympy.Min):
            parts |= {a - b for a in part.args for b in part.args}
    return {part for part in parts if part.has(x)}


def landmarks(expression: Expr, x: Symbol) -> list[Number]:
    """Where the polynomials inside vanish or come nearest to it: the 1000 of exp(-(x-1000)^2)."""
    places = []
    for part in expression.atoms(sympy.Add):
        if part.has(x) and part.is_polynomial(x) and (zeros := polynomial_zeros(part, x)):
            places += zeros.real + [root.real for root in zeros.complex or []]
    return distinct(places)[:12]


def _grid(centres: list[Number], span: tuple[Number, Number]) -> list[Number]:
    near = [mp.mpf(step) / 32 for step in range(1, 640)]
    far = [20 * mp.mpf("1.04") ** step for step in range(280)]
    far += [mp.mpf(10) ** (6 + step / 2) for step in range(1, 30)]
    far += [mp.mpf(10) ** power for power in (25, 30, 40, 60, 100, 200, 400)]
    tiny = [mp.mpf(10) ** (-step / 4) for step in range(6, 48)] + [1 / place for place in far[-22:]]
    places = {mp.zero, *(sign * place for place in near + far + tiny for sign in (1, -1))}
    for centre in centres:
        offsets = tiny[:42:2] + near[:160:4]
        places |= {centre, *(centre + sign * offset for offset in offsets for sign in (1, -1))}
    low, high = span
    if mp.isfinite(high - low):
        places |= set(mp.linspace(low, high, 1001))
        low, high = low - (high - low) / 100, high + (high - low) / 100
    return sorted(place for place in places if low - 1 <= place <= high + 1)


def _boundary(side_of: Callable[[Number], object], inside: Number, outside: Number) -> Number:
    """Bisects to the last place that is on the same side as `inside`."""
    side = side_of(inside)
    for _ in range(230):
        is_wide = inside * outside > 0 and not 0.1 < inside / outside < 10
        middle = mp.sign(inside) * mp.sqrt(inside * outside) if is_wide else (inside + outside) / 2
        inside, outside = (middle, outside) if side_of(middle) == side else (inside, middle)
    return inside


def _crossing(function: Function, left: Number, right: Number) -> Iterator[Number]:
    """The zero at a change of sign, unless it is a pole or a jump."""
    ends = [function(left), function(right)]
    if None in ends:
        return
    place = _boundary(lambda at: mp.sign(function(at) or 0), left, right)
    height = function(place)
    if height is not None and abs(height) <= max(map(abs, ends)) * 1e-10:
        with mp.workdps(50):
            if function(+place) is not None:
                yield place


def _dip(function: Function, left: Number, right: Number) -> Iterator[Number]:
    """The zeros hidden where the graph nears the axis between two grid points: a touch or a pair."""
    start = function(left)
    if not start:
        return
    low, high, earlier = left, right, abs(start)
    for step in range(1, 301):
        inner = (low + (high - low) * 0.45, low + (high - low) * 0.55)
        first, second = map(function, inner)
        if first is None or second is None:
            return
        for place, height in zip(inner, (first, second), strict=True):
            if height * start < 0:
                yield from _crossing(function, left, place)
                yield from _crossing(function, place, right)
                return
        if not first or not second:
            break
        low, high = (low, inner[1]) if abs(first) < abs(second) else (inner[0], high)
        if step % 25 == 0:
            if abs(first) > earlier * 0.9:
                return
            earlier = abs(first)
    yield inner[0] if abs(first) < abs(second) else inner[1]


def _edge(function: Function, inside: Number, outside: Number) -> Iterator[Number]:
    """A zero at the edge of the domain, or between it and the last grid point."""
    edge = _boundary(lambda at: function(at) is None, inside, outside)
    start, height = function(inside), function(edge)
    if start and height and start * height < 0:
        yield from _crossing(function, inside, edge)
    with mp.workdps(50):
        edge = mp.chop(+edge, mp.mpf(10) ** -60)
        if function(edge) == 0:
            yield edge


def _searches(
    function: Function, places: list[Number], saturates: bool
) -> Iterator[tuple[Number, Iterator[Number]]]:
    """Each promising stretch of the grid, with a search of it that has not begun."""
    with mp.workdps(_SEARCH_DIGITS):
        heights = [function(place) for place in places]
    for index, place in enumerate(places):
        if heights[index] == 0:
            # tanh(x) - 1 is never zero, but far out no precision shows it.
            with mp.workdps(900):
                heights[index] = None if saturates and abs(place) > 30 else function(place)
            if heights[index] == 0:
                yield place, iter([place])
    samples = list(zip(places, heights, strict=True))
    for (left, before), (right, after) in pairwise(samples):
        if before and after and before * after < 0:
            yield left, _crossing(function, left, right)
        elif (before is None) != (after is None) and not (saturates and abs(left) > 1e6):
            inside, outside = (left, right) if after is None else (right, left)
            if function(outside) is None and abs(inside) < 1e7:
                yield left, _edge(function, inside, outside)
    for (left, a), (_, b), (right, c) in zip(samples, samples[1:], samples[2:], strict=False):
        if a and b and c and a * b > 0 and b * c > 0 and abs(b) <= min(abs(a), abs(c)):
            if max(abs(a), abs(c)) > abs(b) * 1.001 and abs(left) < 1e7:
                yield left, _dip(function, left, right)


def real_zeros(expression: Expr, x: Symbol, span: tuple[Number, Number] | None = None) -> Zeros:
    """Exhaustive for a rational function; otherwise a scan for crossings, touches and edges."""
    if (zeros := polynomial_zeros(expression, x)) is not None:
        return zeros
    function = real_function(expression, x)
    powers = (power.exp for power in expression.atoms(sympy.Pow))
    saturates = expression.has(*_SATURATING) or any(power.has(x) for power in powers)
    found: list[Number] = []
    with mp.workdps(_FINE_DIGITS):
        places = _grid(landmarks(expression, x), span or (-mp.inf, mp.inf))
        for _, search in sorted(_searches(function, places, saturates), key=lambda s: abs(s[0])):
            found = distinct(found + list(search))
            if len(found) > _MOST_ZEROS:
                return Zeros(sorted(found), cut_short=True)
    return Zeros(sorted(found))

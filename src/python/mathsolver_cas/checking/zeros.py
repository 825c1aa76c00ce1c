"""Finds the zeros of a function of one variable numerically, with no solver's help."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import sympy
from mpmath import mp
from sympy import Expr, Symbol

from ..numeric.evaluation import Number, Undefined, evaluator, total
from ..numeric.sampling import SATURATING, digits_for, value_at
from .findings import Unchecked

_HIGHEST_DEGREE = 60
_MOST_ZEROS = 48
_SEARCH_DIGITS = 30
_FINE_DIGITS = 90
_RESOLUTION = 1e-70
_FARTHEST_DETAIL = 1e7

Function = Callable[[Number], Number | None]


@dataclass(frozen=True)
class Zeros:
    real: list[Number]
    complex: list[Number] | None = None
    """The non-real zeros, known only where every zero is: for a rational function."""
    cut_short: bool = False
    """There are more real zeros than were looked for."""
    has_stretch: bool = False
    """The function vanishes on a whole interval, of which `real` holds only a few points."""

    @property
    def exhaustive(self) -> bool:
        return self.complex is not None


def is_close(first: Number, second: Number, digits: int = 14) -> bool:
    tolerance = 10.0**-digits
    return bool(abs(first - second) <= max(abs(first), abs(second), tolerance) * tolerance)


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


@lru_cache(maxsize=32)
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
    """The parts at whose zeros the expression may break, such as divisors and radicands."""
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


def _boundary(function: Function, inside: Number, outside: Number) -> Number:
    """Bisects to the last place where the function has a value."""
    if function(inside + (outside - inside) * _RESOLUTION) is None:
        return inside
    for _ in range(230):
        middle = (inside + outside) / 2
        inside, outside = (inside, middle) if function(middle) is None else (middle, outside)
    return inside


def _sign_change(function: Function, left: Number, right: Number) -> Number | None:
    """Where the sign changes, by Ridders' method; None at a pole or a hole."""
    low, high = function(left), function(right)
    if low is None or high is None or low * high > 0:
        return None
    if not low or not high:
        return right if low else left
    ceiling = max(abs(low), abs(high)) * 1e6
    for _ in range(260):
        is_wide = left * right > 0 and not 0.1 < left / right < 10
        middle = mp.sign(left) * mp.sqrt(left * right) if is_wide else (left + right) / 2
        trials = [(middle, function(middle))]
        if (height := trials[0][1]) and not is_wide:
            leap = mp.sign(low - high) * height / mp.sqrt(height**2 - low * high)
            trials.append(
                (middle + (middle - left) * leap, function(middle + (middle - left) * leap))
            )
        for place, height in trials:
            if height is None or abs(height) > ceiling:
                return None
            if not height:
                return place
            if left <= place <= right:
                left, low, right, high = (
                    (place, height, right, high) if height * low > 0 else (left, low, place, height)
                )
        if right - left <= abs(left) * _RESOLUTION:
            break
    return left


def _crossing(function: Function, left: Number, right: Number) -> Iterator[Number]:
    """The zero at a change of sign, unless it is a pole or a jump."""
    place = _sign_change(function, *sorted((left, right)))
    if place is not None:
        ends = max(abs(function(end) or 0) for end in (left, right))
        if abs(function(place) or 0) <= ends * 1e-10:
            yield place


def _dip(function: Function, left: Number, right: Number) -> Iterator[Number]:
    """The zeros hidden where the graph nears the axis between grid points: a touch or a pair."""
    step = (right - left) * mp.mpf(10) ** -38

    def slope(place: Number) -> Number | None:
        before, after = function(place - step), function(place + step)
        return None if before is None or after is None else total([after, -before])

    lowest, start = _sign_change(slope, left, right), function(left)
    height = None if lowest is None else function(lowest)
    if height is None or not start:
        return
    if abs(height) <= abs(start) * 1e-36:
        yield lowest
    elif height * start < 0:
        yield from _crossing(function, left, lowest)
        yield from _crossing(function, lowest, right)


def _edge(function: Function, inside: Number, outside: Number) -> Iterator[Number]:
    """A zero at the edge of the domain, or between it and the last grid point."""
    edge = _boundary(function, inside, outside)
    yield from _crossing(function, inside, edge)
    with mp.workdps(50):
        edge = mp.chop(+edge, mp.mpf(10) ** -60)
        is_zero = function(edge) == 0
    if is_zero:
        yield edge


def _heights(function: Function, places: list[Number], saturates: bool) -> list[Number | None]:
    heights = []
    for place in places:
        with mp.workdps(_SEARCH_DIGITS):
            height = function(place)
        if height == 0:
            # tanh(x) - 1 is never zero, but far out no precision shows it.
            is_extreme = bool(place) and not 1e-12 < abs(place) < (30 if saturates else 1e12)
            with mp.workdps(900 if saturates else 200):
                height = None if is_extreme else function(place)
        heights.append(height)
    return heights


def _searches(
    function: Function, samples: list[tuple[Number, Number | None]]
) -> Iterator[tuple[Number, Iterator[Number]]]:
    """Each promising stretch of the grid, with a search of it that has not begun."""
    for (left, before), (right, after) in pairwise(samples):
        if before and after and before * after < 0:
            yield left, _crossing(function, left, right)
        elif (before is None) != (after is None) and abs(left) < _FARTHEST_DETAIL:
            inside, outside = (left, right) if after is None else (right, left)
            if function(outside) is None:
                yield left, _edge(function, inside, outside)
    for (left, a), (_, b), (right, c) in zip(samples, samples[1:], samples[2:], strict=False):
        if a and b and c and a * b > 0 and b * c > 0 and abs(left) < _FARTHEST_DETAIL:
            sides = abs(a), abs(c)
            if abs(b) <= min(sides) and abs(b) * 1.001 < max(sides):
                yield left, _dip(function, left, right)


def _zeros_on_grid(samples: list[tuple[Number, Number | None]]) -> tuple[list[Number], bool]:
    """The grid points that are zeros. Of a whole stretch of them, a few round ones stand for it."""
    zeros, has_stretch = [], False
    for vanishes, run in groupby(samples, key=lambda sample: sample[1] == 0):
        places = [place for place, _ in run] if vanishes else []
        has_stretch |= len(places) > 3
        zeros += sorted(places, key=lambda place: (not mp.isint(2 * place), abs(place)))[:3]
    return zeros, has_stretch


@lru_cache(maxsize=32)
def real_zeros(expression: Expr, x: Symbol, span: tuple[Number, Number] | None = None) -> Zeros:
    """Exhaustive for a rational function; otherwise a scan for crossings, touches and edges."""
    if (zeros := polynomial_zeros(expression, x)) is not None:
        return zeros
    function = real_function(expression, x)
    powers = (power.exp for power in expression.atoms(sympy.Pow))
    saturates = expression.has(*SATURATING) or any(power.has(x) for power in powers)
    with mp.workdps(_FINE_DIGITS):
        centres = landmarks(expression, x)
        places = _grid(centres, span or (-mp.inf, mp.inf))
        samples = list(zip(places, _heights(function, places, saturates), strict=True))
        on_grid, has_stretch = _zeros_on_grid(samples)
        with mp.workdps(60):
            # The domain of sqrt(x^2 - 2) + sqrt(2 - x^2) is two points, which no grid meets.
            on_grid += [c for c in centres if function(+c) == 0 and not (saturates and abs(c) > 30)]
        searches = [*_searches(function, samples), *((zero, iter([zero])) for zero in on_grid)]
        found: list[Number] = []
        for _, search in sorted(searches, key=lambda each: abs(each[0])):
            found += [zero for zero in search if not any(is_close(zero, f) for f in found)]
            if len(found) > _MOST_ZEROS:
                return Zeros(sorted(found), cut_short=True)
    return Zeros(sorted(found), has_stretch=has_stretch)

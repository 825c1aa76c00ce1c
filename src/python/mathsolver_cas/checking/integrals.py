"""Estimates a definite integral by quadrature, between the places where the integrand breaks."""

from functools import lru_cache, reduce
from itertools import pairwise

import sympy
from mpmath import mp
from sympy import Expr, Symbol

from ..numeric.evaluation import Number, Undefined, evaluator
from ..numeric.sampling import value_at
from .estimates import PRECISE, Estimate, agreed
from .findings import Unchecked, shown
from .zeros import critical_parts, distinct, landmarks, real_zeros

_MOST_PIECES = 50
_STRIDES = ("1", "1.37", "1.91", "2.43", "3.3", "4.71", "6.1", "8.3")


def end_value(end: Expr, digits: int = 150) -> Number:
    if end in (sympy.oo, -sympy.oo):
        return mp.inf if end > 0 else -mp.inf
    value = value_at(end, digits=digits)
    if value is None or mp.im(value):
        raise Unchecked(f"{shown(end)} is not a real number")
    return value


class _Quadrature:
    def __init__(self, integrand: Expr, x: Symbol) -> None:
        self.integrand, self.x = integrand, x
        self.evaluate = evaluator(integrand)

    def height(self, place: Number) -> Number:
        with mp.workprec(2 * mp.prec):
            return self.evaluate({self.x: place})

    def cuts(self, low: Number, high: Number) -> list[Number]:
        places = []
        for part in sorted(critical_parts(self.integrand, self.x), key=str):
            zeros = real_zeros(part, self.x, (low, high))
            if zeros.cut_short:
                raise Unchecked("the integrand breaks at too many points")
            places += zeros.real
        places += landmarks(self.integrand, self.x)
        if self.integrand.has(sympy.floor, sympy.ceiling) and high - low < _MOST_PIECES:
            places += map(mp.mpf, range(int(low), int(high) + 1))
        for far in (mp.mpf(sign * 10**power) for sign in (1, -1) for power in range(1, 9)):
            if mp.isfinite(high - low) and high - low > 100:
                places.append(far)
        inside = [place for place in [*places, mp.zero] if low < place < high]
        ends = [end for end in (low, high) if mp.isfinite(end)]
        return sorted(distinct(ends + inside, 30) + [end for end in (low, high) if mp.isinf(end)])

    def divergence(self, end: Number, inward: int) -> int:
        """The sign of the infinity at this end, where f falls off no faster than 1/x; else 0."""
        levels = []
        with mp.workdps(100):
            for power in (10, 20, 40):
                reaches = [mp.mpf(stride) * mp.mpf(10) ** power for stride in _STRIDES]
                try:
                    if mp.isinf(end):
                        levels.append([self.height(-inward * r) * r for r in reaches])
                    else:
                        levels.append([self.height(end + inward / r) / r for r in reaches])
                except Undefined:
                    return 0
        signs = {mp.sign(value) for level in levels for value in level}
        least = [min(map(abs, level)) for level in levels]
        holds_up = all(later >= earlier * (1 - 1e-7) for earlier, later in pairwise(least))
        return int(signs.pop()) if signs in ({1}, {-1}) and holds_up else 0

    def piece(self, low: Number, high: Number) -> tuple[Number, Number]:
        def height(place: Number) -> Number:
            try:
                return self.height(place)
            except Undefined:
                distance = min(abs(place - low), abs(place - high))
                if distance < mp.eps * 1e12 * max(1, abs(place)) or abs(place) > 1e15:
                    return 0
                raise

        turns = self.integrand.has(sympy.sin, sympy.cos) and mp.isfinite(high - low)
        count = min(2 + int((high - low) / 4), 60) if turns else 2
        value, error = mp.quad(
            height,
            mp.linspace(low, high, count) if count > 2 else [low, high],
            error=True,
            maxdegree=8,
        )
        return value, error

    def frequency(self) -> Number | None:
        """What the frequencies of the integrand's sines and cosines are all multiples of."""
        waves = [w.args[0].diff(self.x) for w in self.integrand.atoms(sympy.sin, sympy.cos)]
        waves = [abs(wave) for wave in waves if wave != 0]
        if not waves or not all(wave.is_number and (wave / waves[0]).is_Rational for wave in waves):
            return None
        return value_at(waves[0] * reduce(sympy.gcd, [wave / waves[0] for wave in waves]))

    def wavy_tail(self, start: Number, direction: int, frequency: Number) -> Estimate:
        def height(distance: Number) -> Number:
            return self.height(start + direction * distance)

        far, farther = (max(abs(height(mp.mpf(s) * r)) for s in _STRIDES) for r in (10**6, 10**12))
        if farther > far / 2:
            raise Unchecked("the integrand oscillates without dying away")
        runs = []
        for digits, periods in ((24, 1), (30, 3)):
            with mp.workdps(digits):
                split = periods * 2 * mp.pi / frequency
                ends = sorted([start, start + direction * split])
                tail = mp.quadosc(height, [split, mp.inf], omega=frequency)
                runs.append(self.piece(*ends)[0] + tail)
        return agreed(*runs)

    def is_damped(self, direction: int) -> bool:
        return all(abs(self.height(direction * mp.mpf(s) * 10**4)) < 1e-60 for s in _STRIDES)

    def estimate(self, low: Number, high: Number) -> Estimate:
        direction = 1 if mp.isinf(high) else -1
        if (
            mp.isinf(high - low)
            and (frequency := self.frequency())
            and not self.is_damped(direction)
        ):
            return self.wavy_tail(low if direction == 1 else high, direction, frequency)
        for precisions in ((44, 52), (66, 76)):
            runs = []
            for digits in precisions:
                with mp.workdps(digits):
                    runs.append(self.piece(low, high))
            estimate = agreed(runs[0][0], *runs[1])
            if estimate.is_within(PRECISE / 100) or not estimate.is_within(1e-3):
                break
        return estimate


@lru_cache(maxsize=32)
def estimate_integral(integrand: Expr, x: Symbol, first: Expr, last: Expr) -> Estimate:
    low, high = end_value(first), end_value(last)
    if low == high:
        return Estimate(mp.zero)
    orientation = 1 if low < high else -1
    quadrature = _Quadrature(integrand, x)
    pieces = list(pairwise(quadrature.cuts(*sorted((low, high)))))
    if len(pieces) > _MOST_PIECES:
        raise Unchecked("the integrand breaks at too many points")
    infinities = {}
    for left, right in pieces:
        for end, inward in ((left, 1), (right, -1)):
            if sign := quadrature.divergence(end, inward):
                infinities[sign * orientation] = end
    if infinities:
        place = shown(next(iter(infinities.values())))
        value = mp.inf * next(iter(infinities)) if len(infinities) == 1 else None
        return Estimate(value, why=f"the area near {shown(x)} = {place} is infinite")
    estimates = [quadrature.estimate(*piece) for piece in pieces]
    value = mp.fsum(estimate.value for estimate in estimates)
    return Estimate(orientation * value, mp.fsum(estimate.error for estimate in estimates))

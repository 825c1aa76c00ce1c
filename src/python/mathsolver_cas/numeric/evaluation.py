"""Evaluates a SymPy expression with mpmath, at the precision in force when it is called.

A sum that cancels down to rounding noise is exactly zero here, so that `sqrt(2 - x^2)` is defined
at x = sqrt(2) and `1/(2 - x^2)` is not.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

import mpmath
import sympy
from mpmath import mp
from sympy import Basic

Number = Any
Values = Mapping[Basic, Number]
Evaluator = Callable[[Values], Number]

MOST_TERMS = 200_000
_NOISY_BITS = 24
_LARGEST_EXPONENT_BITS = 2000


class Undefined(ArithmeticError):
    """The expression has no value at this point."""


class Unsupported(Exception):
    """The expression holds something that cannot be evaluated numerically."""


class Imprecise(Unsupported):
    """No affordable precision could show the value at this point."""


_TRUSTS_CANCELLATION = ContextVar("trusts_cancellation", default=True)


@contextmanager
def distrusting_cancellation() -> Iterator[None]:
    """Raises `Imprecise` where terms cancel, for points at which a real remainder could be lost."""
    token = _TRUSTS_CANCELLATION.set(False)
    try:
        yield
    finally:
        _TRUSTS_CANCELLATION.reset(token)


def _magnitude(value: Number) -> Number:
    """As `mp.mag`, which is too slow for the innermost loop."""
    if type(value) is mpmath.mpf and value._mpf_[1]:
        return value._mpf_[2] + value._mpf_[3]
    return mp.mag(value) if value else -math.inf


def _denoised(value: Number, scale: Number) -> Number:
    if isinstance(value, mpmath.mpc):
        real, imaginary = _denoised(value.real, scale), _denoised(value.imag, scale)
        return mp.mpc(real, imaginary) if imaginary else real
    if not scale or _magnitude(value) > _magnitude(scale) - mp.prec + _NOISY_BITS:
        return value
    if mp.isinf(scale):
        raise Undefined
    if not _TRUSTS_CANCELLATION.get():
        raise Imprecise("the numbers involved are too far apart in size to be compared")
    return mp.zero


def total(terms: list[Number]) -> Number:
    return _denoised(mp.fsum(terms), max(terms, key=_magnitude, default=0))


def _moderate(value: Number) -> Number:
    if _magnitude(value) > _LARGEST_EXPONENT_BITS:
        raise Undefined
    return value


def _periodic(function: Callable[[Number], Number]) -> Callable[[Number], Number]:
    def denoised(angle: Number) -> Number:
        if _magnitude(angle) > mp.prec - 2 * _NOISY_BITS:
            raise Undefined
        return _denoised(function(angle), angle)

    return denoised


def _whole(value: Number) -> Number:
    """The nearest integer, if rounding alone keeps the value from it."""
    nearest = mp.nint(value)
    return value if total([value, -nearest]) else nearest


def _log(value: Number, base: Number = None) -> Number:
    logarithm = mp.log(value) if total([value, -mp.one]) else mp.zero
    return logarithm if base is None else logarithm / _log(base)


def _exp(value: Number) -> Number:
    result = mp.exp(_moderate(value))
    return _denoised(result, result)


def _factorial(value: Number) -> Number:
    if mp.re(value) < 0:
        raise Undefined
    return mp.factorial(_moderate(value))


_sin, _cos = _periodic(mp.sin), _periodic(mp.cos)
_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: _sin(x) / _cos(x),
    "cot": lambda x: _cos(x) / _sin(x),
    "sec": lambda x: 1 / _cos(x),
    "csc": lambda x: 1 / _sin(x),
    "asin": lambda x: mp.asin(_whole(x)),
    "acos": lambda x: mp.acos(_whole(x)),
    "acosh": lambda x: mp.acosh(_whole(x)),
    "acot": lambda x: mp.acot(x) if x else mp.pi / 2,
    "exp": _exp,
    "log": _log,
    "Abs": abs,
    "floor": lambda x: mp.floor(_whole(x)),
    "ceiling": lambda x: mp.ceil(_whole(x)),
    "Mod": lambda x, m: total([x, -m * mp.floor(_whole(x / m))]),
    "factorial": _factorial,
    "Max": max,
    "Min": min,
    "conjugate": mp.conj,
}
_SAME_IN_MPMATH = """atan atan2 asec acsc sinh cosh tanh coth sech csch asinh atanh acoth asech
    acsch sign erf erfc erfi Si Ci Ei li Shi Chi LambertW gamma binomial re im arg zeta
    harmonic besselj bessely airyai airybi fresnels fresnelc"""
_CONSTANTS = {sympy.pi: mp.pi, sympy.E: mp.e, sympy.I: mp.j, sympy.EulerGamma: mp.euler}


def _function(name: str) -> Callable[..., Number]:
    if name in _FUNCTIONS:
        return _FUNCTIONS[name]
    if name not in _SAME_IN_MPMATH.split():
        raise Unsupported(f"{name} cannot be evaluated numerically")
    function = getattr(mp, name.lower())
    return lambda *arguments: function(*map(_moderate, arguments))


def _power(expression: Basic, real: bool) -> Evaluator:
    written = expression.exp
    base, exponent = _compile(expression.base, real), _compile(written, real)
    if written.is_Integer:
        whole = int(written)
        return lambda values: base(values) ** whole
    odd_root = real and written.is_Rational and written.q % 2 == 1

    def power(values: Values) -> Number:
        value, raised = base(values), _moderate(exponent(values))
        if not value and not raised:
            raise Undefined
        if value == 1 and mp.mag(raised) > mp.prec:
            raise Imprecise("a number close to 1 is raised to too high a power")
        if not mp.im(value) and value < 0 and not mp.isint(raised):
            raised = _whole(raised)
        if odd_root and not mp.im(value) and value < 0:
            return (-1) ** (written.p % 2) * (-value) ** raised
        result = value**raised
        return _denoised(result, result)

    return power


def _derivative(expression: Basic, real: bool) -> Evaluator:
    operand = _compile(expression.expr, real)
    orders: dict[Basic, int] = {}
    for variable, count in expression.variable_count:
        orders[variable] = orders.get(variable, 0) + int(count)

    def derivative(values: Values) -> Number:
        def nearby(*position: Number) -> Number:
            return operand({**values, **dict(zip(orders, position, strict=True))})

        position = [values.get(variable, mp.one) for variable in orders]
        height = nearby(*position)
        if len(orders) == 1:
            slope = mp.diff(nearby, position[0], *orders.values())
        else:
            slope = mp.diff(nearby, position, list(orders.values()))
        return _denoised(slope, mp.ldexp(abs(height), -2 * _NOISY_BITS))

    return derivative


def _repeated(expression: Basic, real: bool) -> Evaluator:
    """A finite sum or product, or a definite integral, by its outermost variable."""
    *inner, outer = expression.limits
    if len(outer) != 3:
        raise Unsupported("an indefinite integral has no single value")
    variable = outer[0]
    body = _compile(
        expression.func(expression.function, *inner) if inner else expression.function, real
    )
    ends = [_compile(end, real) for end in outer[1:]]

    def evaluate(values: Values) -> Number:
        first, last = (end(values) for end in ends)
        if isinstance(expression, sympy.Integral):
            return mp.quad(lambda at: body({**values, variable: at}), [first, last])
        if not (mp.isint(first) and mp.isint(last)) or last < first - 1:
            raise Undefined
        if last - first > MOST_TERMS:
            raise Unsupported("there are too many terms to add up one by one")
        indices = range(int(first), int(last) + 1)
        terms = [body({**values, variable: mp.mpf(index)}) for index in indices]
        return total(terms) if isinstance(expression, sympy.Sum) else mp.fprod(terms)

    return evaluate


def _determinant(matrix: Any, real: bool) -> Evaluator:
    entries = [[_compile(entry, real) for entry in row] for row in matrix.tolist()]

    def determinant(values: Values) -> Number:
        rows = [[entry(values) for entry in row] for row in entries]
        pivots = eliminate(rows)
        return mp.fprod(pivots) if len(pivots) == len(rows) else mp.zero

    return determinant


def eliminate(rows: list[list[Number]]) -> list[Number]:
    """Gaussian elimination's pivots, signed so that their product is the determinant."""
    pivots = []
    while rows and rows[0]:
        best = max(range(len(rows)), key=lambda index: abs(rows[index][0]))
        pivot = rows[best]
        if pivot[0]:
            pivots.append(pivot[0] * (-1) ** best)
            rows = [
                [total([a, -b * row[0] / pivot[0]]) for a, b in zip(row, pivot, strict=True)]
                for row in rows[:best] + rows[best + 1 :]
            ]
        rows = [row[1:] for row in rows]
    return pivots


def _substituted(expression: Basic, real: bool) -> Evaluator:
    body = _compile(expression.expr, real)
    points = [_compile(point, real) for point in expression.point]
    pairs = list(zip(expression.variables, points, strict=True))
    return lambda values: body({**values, **{name: point(values) for name, point in pairs}})


def _atom(expression: Basic) -> Evaluator:
    if expression.is_Symbol:
        return lambda values: values[expression]
    if expression.is_Rational:
        numerator, denominator = int(expression.p), int(expression.q)
        if denominator == 1:
            return lambda values: mp.mpf(numerator)
        return lambda values: mp.mpf(numerator) / denominator
    if expression.is_Float:
        return lambda values: mp.mpf(expression._mpf_)
    if expression in _CONSTANTS:
        return lambda values: +_CONSTANTS[expression]
    raise Unsupported(f"{expression} is not a finite number")


def _compile(expression: Basic, real: bool) -> Evaluator:
    if expression.is_Atom:
        return _atom(expression)
    if isinstance(expression, sympy.Derivative):
        return _derivative(expression, real)
    if isinstance(expression, sympy.Sum | sympy.Product | sympy.Integral):
        return _repeated(expression, real)
    if isinstance(expression, sympy.Determinant):
        return _determinant(expression.arg, real)
    if isinstance(expression, sympy.Subs):
        return _substituted(expression, real)
    if expression.is_Pow:
        return _checked(_power(expression, real), real)
    function = (
        None if expression.is_Add or expression.is_Mul else _function(type(expression).__name__)
    )
    parts = [_compile(argument, real) for argument in expression.args]
    if function is not None:
        return _checked(lambda values: function(*[part(values) for part in parts]), real)
    combine = total if expression.is_Add else mp.fprod
    return lambda values: combine([part(values) for part in parts])


def _checked(evaluate: Evaluator, real: bool) -> Evaluator:
    def checked(values: Values) -> Number:
        try:
            result = evaluate(values)
        except (ZeroDivisionError, OverflowError, ValueError, TypeError, mp.NoConvergence):
            raise Undefined from None
        if isinstance(result, mpmath.mpc) and not result.imag:
            result = result.real
        if not mp.isfinite(result) or (real and isinstance(result, mpmath.mpc)):
            raise Undefined
        return result

    return checked


@lru_cache(maxsize=256)
def evaluator(expression: Basic, real: bool = True) -> Evaluator:
    """A function of the symbols' values, which raises `Undefined` outside the domain.

    With `real`, and no i in the expression, every step must be real and odd roots are real roots.
    """
    real = real and not expression.has(sympy.I)
    return _checked(_compile(expression, real), real)

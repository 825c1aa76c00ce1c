"""Numerical fingerprints, which two answers share whenever `matching` finds them equal.

An answer's fingerprint is the set of the values in it, to twelve digits, whatever their order,
names and units. A value that can be read in several ways has a mark for each (`50%` is 50 and 0.5),
and marks that meet in one value count as one from then on. Each rule of `comparison` and
`parameters` is either covered in that way, or leaves its answers with no fingerprint.
"""

import zlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy
from mpmath import mp
from sympy import Expr, Rational, Symbol

from ..answers.constants import added_constant, constants_in
from ..answers.regions import numbers_in, spans
from ..answers.shapes import (
    DIVERGES,
    DOES_NOT_EXIST,
    Alternative,
    Answer,
    Clock,
    Labelled,
    Ordered,
    Ranging,
    Ratio,
    Region,
    Several,
    Statement,
    Value,
    Words,
    walk,
)
from ..failures import LIBRARY_FAILURES
from ..numeric.evaluation import Imprecise, Number, Undefined, Unsupported
from ..numeric.sampling import value_at
from ..time_limit import OutOfTime, time_limit
from ..topics.forms import Rewrite
from .comparison import Setting, has_arbitrary_constant, restates, spelling_of, statement_of
from .matching import readings_of, setting_for, task_of, verdict_on
from .outcome import Context
from .parameters import USUAL_PARAMETERS, arguments_of
from .plain_numbers import plain_number

Marks = set[Hashable]

_SECONDS = 2
_ENDLESS = "∞"
_NO_VALUE = (DIVERGES, DOES_NOT_EXIST.replace(" ", ""), "infinity")
# Two of these can agree at all the comparison's sample points, and not at ours.
_JUMPING = (
    sympy.floor,
    sympy.ceiling,
    sympy.frac,
    sympy.Mod,
    sympy.Piecewise,
    sympy.Heaviside,
    sympy.Max,
    sympy.Min,
    sympy.sign,
    sympy.arg,
)
_UNFINISHED = (sympy.Integral, sympy.Derivative, sympy.Limit, sympy.Sum, sympy.Product)


class _NoFingerprint(Exception):
    """The answer has to be compared with every other."""


_FAILURES = (_NoFingerprint, OutOfTime, Imprecise, Undefined, Unsupported, *LIBRARY_FAILURES)


def _require(holds: object) -> None:
    if not holds:
        raise _NoFingerprint


def _chosen_for(letter: Symbol, purpose: str) -> Expr:
    """A number between 0.4 and 0.9, inside the range that the comparison samples."""
    return Rational(4001 + zlib.crc32(f"{letter.name} {purpose}".encode()) % 5000, 10007)


def _values(expression: Expr, purpose: str = "first") -> list[Number]:
    """Over the reals and over the complex numbers, which differ in the cube root of -8."""
    point = {letter: _chosen_for(letter, purpose) for letter in expression.free_symbols}
    values = [value_at(expression, point, real) for real in (True, False)]
    # A zero may be what rounding has left of something else.
    _require(values[1] and values[0] != 0 and (values[0] or not point))
    return [value for value in values if value is not None]


def _mark(value: Number) -> str:
    with mp.workdps(40):
        # The factor keeps short decimals away from the places where the rounding turns.
        size = (abs(value) + mp.re(value) / 3 + mp.im(value) / 7) * mp.euler
        low, high = (str(mp.nstr(size * (1 + mp.mpf(side) / 10**20), 12)) for side in (-1, 1))
    _require(low == high)
    return low


def _require_smooth(expression: Expr) -> None:
    _require(isinstance(expression, Expr) and not expression.is_Matrix)
    _require(not expression.has(*_UNFINISHED, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan))
    _require(not (expression.free_symbols and expression.has(*_JUMPING)))


def _equation_marks(equation: Statement) -> Marks:
    """A ratio of two values, which multiplying through leaves as it is."""
    gap = equation.left - equation.right
    _require_smooth(gap)
    pairs = zip(_values(gap), _values(gap, "second"), strict=True)
    with mp.workdps(40):
        return {("equation", _mark(first / second)) for first, second in pairs}


@dataclass(frozen=True)
class _Marker:
    setting: Setting
    ignores_constants: bool
    """Some answer has a `+ C`, and so may equal any that differs from it by a constant."""
    arguments: tuple[Symbol, ...]
    """The usual ones. `f(t) = t^2` among answers about `f(x)` has its letter changed."""

    def scalar(self, value: Expr) -> Marks:
        if value in (sympy.oo, -sympy.oo):
            return {_ENDLESS}
        _require_smooth(value)
        if (variable := self.setting.integration_variable) is not None:
            value = sympy.Derivative(value, variable) if value.has(variable) else sympy.S.Zero
        elif self.ignores_constants:
            letters = value.free_symbols - set(constants_in(value))
            slopes = (
                _chosen_for(each, "slope") * sympy.Derivative(value, each) for each in letters
            )
            value = sympy.Add(*slopes)
        return {"0"} if value == 0 else set(map(_mark, _values(value)))

    def quantity(self, answer: Value, value: Expr) -> Marks:
        letters = {letter.name for letter in value.free_symbols}
        _require(not (value.has(sympy.pi) and len(letters) == 1 and letters <= set("nkm")))
        if self.setting.integration_variable is None and (constants := constants_in(value)):
            is_added = len(constants) == 1 and added_constant(value) is not None
            _require(not self.setting.is_solution(answer))
            _require(is_added or not has_arbitrary_constant(value))
        factor = {"%": Rational(1, 100), "°": sympy.pi / 180}.get(answer.unit or "")
        return self.scalar(value) | (self.scalar(value * factor) if factor else set())

    def item(self, answer: Answer) -> Marks:
        marks: Marks = set()
        if (spelling := spelling_of(answer)) is not None:
            marks.add(_ENDLESS if spelling in _NO_VALUE else ("words", spelling))
        if equation := statement_of(answer):
            marks |= _equation_marks(equation)
        if isinstance(answer, Value):
            return marks | self.quantity(answer, answer.value)
        if isinstance(answer, Statement):
            is_value = answer.sign == "=" and restates(answer)
            return marks | self.scalar(answer.right) if is_value else marks
        if isinstance(answer, Clock):
            return {("time", answer.fields[0] % 12, *answer.fields[1:])}
        if isinstance(answer, Ratio):
            _require(all(each.is_number and each.is_positive for each in answer.terms))
            return self.scalar(answer.terms[0] / sum(answer.terms[1:]))
        _require(isinstance(answer, Words))
        return marks

    def items(self, answer: Answer) -> Iterator[Marks]:
        _require(not any(isinstance(each, Alternative | Ranging) for each in answer.remarks))
        if isinstance(answer, Labelled):
            for _, part in answer.parts:
                yield from self.items(part)
        elif isinstance(answer, Several | Ordered):
            for item in answer.items:
                yield from self.items(item)
        elif isinstance(answer, Value) and answer.value.is_Matrix:
            yield from (self.quantity(answer, entry) for entry in answer.value)
        else:
            yield self.item(answer)

    def ends(self, numbers: sympy.Set) -> list[Marks]:
        pieces = spans(numbers)
        _require(pieces is not None)
        return [self.scalar(end) for piece in pieces or () for end in piece[:2]]

    def readings(self, answer: Answer) -> Iterator[list[Marks]]:
        """Item by item, and as a set of numbers, in which intervals that touch are one."""
        _require(not any(isinstance(each, Alternative | Ranging) for each in answer.remarks))
        _require(arguments_of(answer) in ((), self.arguments))
        if isinstance(answer, Ordered):
            letters = (letter for value in _values_in(answer) for letter in value.free_symbols)
            _require(not any(letter.name in USUAL_PARAMETERS for letter in letters))
        if not isinstance(answer, Region):
            yield list(self.items(answer))
        if not isinstance(answer, Value) and (numbers := numbers_in(answer)) is not None:
            yield self.ends(numbers)


def _values_in(answer: Answer) -> Iterator[Expr]:
    for each in walk(answer):
        if isinstance(each, Labelled):
            yield from (value for _, part in each.parts for value in _values_in(part))
        elif isinstance(each, Value):
            yield each.value


class _Classes:
    """Union-find."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def find(self, member: Hashable) -> Hashable:
        while (parent := self._parents.setdefault(member, member)) != member:
            self._parents[member] = member = self._parents[parent]
        return member

    def join(self, members: Iterable[Hashable]) -> None:
        first, *others = map(self.find, members)
        for other in others:
            self._parents[other] = first


def _joined(readings: dict[str, list[list[Marks]]], verified: list[str]) -> dict[str, Hashable]:
    marks, answers = _Classes(), _Classes()
    for item in (item for found in readings.values() for reading in found for item in reading):
        marks.join(item)
    for text, found in readings.items():
        sets = (frozenset(marks.find(next(iter(item))) for item in reading) for reading in found)
        answers.join([text, *sets])
    if verified:
        answers.join(verified)
    return {text: answers.find(text) for text in readings}


def _read_all(texts: Sequence[str], problem: str) -> tuple[dict[str, list[Answer]], list[str]]:
    """Each text's readings, and the texts that the check verifies, which are all right."""
    task = task_of(problem)
    read: dict[str, list[Answer]] = {}
    verified = []
    for text in texts:
        earlier = OutOfTime.count
        if task and not isinstance(task, Rewrite) and verdict_on(problem, text) == "verified":
            verified.append(text)
        with suppress(*_FAILURES), time_limit(_SECONDS):
            if OutOfTime.count == earlier and (answers := readings_of(text, problem, task)):
                read[text] = list({repr((each, each.remarks)): each for each in answers}.values())
    return read, verified


def fingerprints_of(texts: Sequence[str], problem: str) -> dict[str, Hashable]:
    """A text that has none is left out."""
    earlier = OutOfTime.count
    setting = setting_for(Context(problem), task_of(problem))
    if OutOfTime.count != earlier:
        return {}
    read, verified = _read_all(texts, problem)
    answers = [answer for found in read.values() for answer in found]
    marker = _Marker(
        setting,
        any(has_arbitrary_constant(value) for each in answers for value in _values_in(each)),
        next(filter(None, map(arguments_of, answers)), ()),
    )
    readings = {}
    for text, found in read.items():
        with suppress(*_FAILURES), time_limit(_SECONDS):
            own = [reading for answer in found for reading in marker.readings(answer)]
            if (number := plain_number(text)) is not None:
                own.append([marker.scalar(Rational(number))])
            readings[text] = own
    return _joined(readings, [text for text in verified if text in readings])

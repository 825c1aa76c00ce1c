"""Whether two answers mean the same."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import sympy
from sympy import Expr, Symbol

from ..answers.constants import added_constant, constants_in, differ_by_a_constant, same_family
from ..answers.points import coordinates, named_points
from ..answers.regions import FLIPPED, numbers_in, spans
from ..answers.shapes import (
    DIVERGES,
    DOES_NOT_EXIST,
    Alternative,
    Answer,
    Clock,
    Condition,
    Labelled,
    Multiplicity,
    Nature,
    Numeral,
    Ordered,
    Ranging,
    Ratio,
    Region,
    Several,
    Statement,
    Value,
    Words,
    items_of,
)
from ..answers.units import units_agree
from ..numeric.evaluation import Unsupported
from ..numeric.sampling import same_value, sample_points, value_at
from .rounding import is_near, is_written_rounded

Item = TypeVar("Item")

_UNFINISHED = (sympy.Integral, sympy.Derivative, sympy.Limit, sympy.Sum, sympy.Determinant)


@dataclass(frozen=True)
class Setting:
    """What the problem, when it is known, says about how to compare."""

    asks_percentage: bool = False
    integration_variable: Symbol | None = None
    general_solution: bool = False
    has_no_constants: bool = False
    tolerance: Expr = sympy.S.Zero

    def is_solution(self, answer: Value) -> bool:
        """Of a differential equation, so that its constants may be renamed and recombined."""
        return self.general_solution or answer.name in ("y", "x", "u")


def has_arbitrary_constant(value: Expr) -> bool:
    """In `A + B + C` or `a + b + c` the last letter is no constant of integration."""
    names = {constant.name for constant in constants_in(value)}
    return any(re.fullmatch(r"C|[Cc]_\d", name) for name in names) and "A" not in names


def _paired(
    ours: Sequence[Item], theirs: Sequence[Item], same: Callable[[Item, Item], bool]
) -> bool:
    """The same items in any order. Repeats count only if the expected answer has them."""
    unmatched = list(theirs)
    for item in ours:
        index = next((i for i, other in enumerate(unmatched) if same(item, other)), None)
        if index is None:
            return False
        del unmatched[index]
    has_repeats = len(set(map(repr, ours))) < len(ours) or any(
        same(first, second) for i, first in enumerate(ours) for second in ours[:i] if unmatched
    )
    if unmatched and (has_repeats or len(ours) < 2):
        return False
    return all(any(same(item, extra) for item in ours) for extra in unmatched)


def _in_order(
    ours: Sequence[Item], theirs: Sequence[Item], same: Callable[[Item, Item], bool]
) -> bool:
    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def _equal(first: Expr, second: Expr) -> bool:
    if first.is_Matrix or second.is_Matrix:
        both = first.is_Matrix and second.is_Matrix and first.shape == second.shape
        return bool(both) and all(map(_equal, first, second))
    if second.has(*_UNFINISHED) and not first.has(*_UNFINISHED):
        return False
    try:
        return same_value(first, second)
    except Unsupported:
        return bool(sympy.expand(first - second) == 0)


def statement_of(answer: Answer) -> Statement | None:
    if isinstance(answer, Value) and answer.named is not None and not answer.value.is_Matrix:
        return Statement(answer.named, "=", answer.value)
    return answer if isinstance(answer, Statement) else None


def _same_statement(expected: Statement, given: Statement) -> bool:
    """One is the other multiplied through by a number, with its terms on whichever side."""
    ours, theirs = expected.left - expected.right, given.left - given.right
    if ours == 0 or theirs == 0:
        return bool(ours == theirs)
    for point in sample_points(ours, theirs):
        if value_at(ours, point) and value_at(theirs, point):
            scale = ours.subs(point) / theirs.subs(point)
            sign = given.sign if scale.is_positive else FLIPPED[given.sign]
            return sign == expected.sign and _equal(ours, scale * theirs)
    return False


def restates(equation: Statement) -> bool:
    """`x^2 - 1 = (x - 1)(x + 1)` and `a + b = 7` restate the question before they answer."""
    names_a_sum = equation.right.is_number and not equation.left.atoms(sympy.Number) - {-1}
    return bool(names_a_sum or _equal(equation.left, equation.right))


def _same_equation(expected: Answer, given: Answer) -> bool:
    ours, theirs = statement_of(expected), statement_of(given)
    if ours and theirs:
        return _same_statement(ours, theirs)
    if isinstance(expected, Value) and isinstance(given, Statement) and given.sign == "=":
        return restates(given) and _equal(expected.value, given.right)
    return False


def _same_region(expected: Answer, given: Answer, equal: Callable[[Expr, Expr], bool]) -> bool:
    ours, theirs = numbers_in(expected), numbers_in(given)
    if ours is None or theirs is None:
        return False
    our_spans, their_spans = spans(ours), spans(theirs)
    if our_spans is None or their_spans is None:
        return bool(ours == theirs)
    return _in_order(
        our_spans, their_spans, lambda a, b: a[2:] == b[2:] and all(map(equal, a[:2], b[:2]))
    )


def _same_time(first: Clock, second: Clock) -> bool:
    def of_day(clock: Clock) -> tuple[int, ...]:
        hour = clock.fields[0]
        return (hour % 12 + 12 * (clock.half == "p") if clock.half else hour, *clock.fields[1:])

    one_half_missing = None in (first.half, second.half)
    return of_day(first) == of_day(second) or (one_half_missing and first.fields == second.fields)


def _ratio(answer: Answer) -> tuple[Expr, ...] | None:
    if isinstance(answer, Value) and answer.value.is_Rational and not answer.value.is_Integer:
        return answer.value, sympy.S.One
    return answer.terms if isinstance(answer, Ratio) else None


def _same_ratio(expected: Answer, given: Answer, equal: Callable[[Expr, Expr], bool]) -> bool:
    ours, theirs = _ratio(expected), _ratio(given)
    if ours is None or theirs is None or not any(ours) or not any(theirs):
        return False
    if not all(isinstance(term, Expr) for term in ours + theirs):
        return False
    return _in_order(ours, theirs, lambda a, b: equal(a * sum(theirs), b * sum(ours)))


def spelling_of(answer: Answer) -> str | None:
    """An answer as words: `\\text{no}` is words, and `no` may have been read as n times o."""
    if isinstance(answer, Words):
        return re.sub(r"^(?:the|an?) |\s|[{}]", "", answer.text)
    if isinstance(answer, Value) and answer.tree.kind in ("symbol", "multiply"):
        letters = answer.tree.children or (answer.tree,)
        if all(letter.kind == "symbol" for letter in letters):
            return "".join(letter.text for letter in letters).lower()
    return None


def _same_words(expected: Answer, given: Answer) -> bool:
    ours, theirs = spelling_of(expected), spelling_of(given)
    no_value = {DIVERGES.replace(" ", ""), DOES_NOT_EXIST.replace(" ", "")}
    if (ours and ours == theirs) or {ours, theirs} == no_value:
        return True
    if isinstance(expected, Value) and expected.value in (sympy.oo, -sympy.oo):
        return theirs == DIVERGES or (theirs == "infinity" and expected.value == sympy.oo)
    return ours == DIVERGES and isinstance(given, Value) and given.value in (sympy.oo, -sympy.oo)


def _same_numeral(expected: Answer, given: Answer) -> bool:
    """The base, like a unit, may be missing on one side."""
    if isinstance(expected, Numeral) and isinstance(given, Numeral):
        return (expected.digits, expected.base) == (given.digits, given.base)
    numeral, other = (expected, given) if isinstance(expected, Numeral) else (given, expected)
    assert isinstance(numeral, Numeral)
    return isinstance(other, Value) and other.tree.text.lstrip("0") == numeral.digits


def _claims(answer: Answer) -> dict[object, object]:
    """What its remarks say, by what they are about."""
    claims: dict[object, object] = {}
    for remark in answer.remarks:
        if isinstance(remark, Nature):
            claims[Nature] = remark.words - {"global", "asymptotically", "repelling"}
        elif isinstance(remark, Multiplicity) and remark.count:
            claims[Multiplicity] = remark.count
        elif isinstance(remark, Condition) and remark.numbers is not None:
            claims[remark.letters] = remark.numbers & claims.get(remark.letters, sympy.S.Reals)
    if isinstance(answer, Value) and answer.modulus:
        claims["modulus"] = answer.modulus
    return claims


def _remarks_agree(expected: Answer, given: Answer) -> bool:
    """A remark, like a unit, may be missing on one side. Only `n ∈ ℕ` never goes without saying."""
    ours, theirs = _claims(expected), _claims(given)
    narrowed = (
        any(isinstance(each, Ranging) and each.over == "naturals" for each in answer.remarks)
        for answer in (expected, given)
    )
    return len(set(narrowed)) == 1 and all(ours[k] == theirs[k] for k in ours.keys() & theirs)


@dataclass(frozen=True)
class _Comparison:
    setting: Setting

    def equal(self, expected: Expr, given: Expr) -> bool:
        return _equal(expected, given) or is_near(expected, given, self.setting.tolerance)

    def same(self, expected: Answer, given: Answer) -> bool:
        others = [each.answer for each in given.remarks if isinstance(each, Alternative)]
        forms = [each.answer for each in expected.remarks if isinstance(each, Alternative)]
        return _remarks_agree(expected, given) and all(
            any(self.same_but_for_remarks(form, each) for form in (expected, *forms))
            for each in (given, *others)
        )

    def same_but_for_remarks(self, expected: Answer, given: Answer) -> bool:
        kinds = {type(expected), type(given)}
        if Labelled in kinds:
            return self.same_parts(expected, given)
        if Region in kinds:
            return _same_region(expected, given, self.equal)
        if Several in kinds:
            return self.same_items(expected, given)
        if Words in kinds:
            return _same_words(expected, given)
        if Numeral in kinds:
            return _same_numeral(expected, given)
        if Ratio in kinds:
            return _same_ratio(expected, given, self.equal)
        if isinstance(expected, Clock) and isinstance(given, Clock):
            return _same_time(expected, given)
        if Ordered in kinds:
            return self.same_tuple(expected, given)
        if isinstance(expected, Value) and isinstance(given, Value):
            return self.same_quantity(expected, given) or _same_equation(expected, given)
        return _same_equation(expected, given)

    def same_parts(self, expected: Answer, given: Answer) -> bool:
        if isinstance(expected, Labelled) and isinstance(given, Labelled):
            ours, theirs = dict(expected.parts), dict(given.parts)
            if ours.keys() == theirs.keys():
                return all(self.same(ours[label], theirs[label]) for label in ours)

        def answers(answer: Answer) -> Sequence[Answer]:
            if isinstance(answer, Labelled):
                return [part for _, part in answer.parts]
            return items_of(answer)

        return _in_order(answers(expected), answers(given), self.same)

    def same_items(self, expected: Answer, given: Answer) -> bool:
        for named in (expected, given):
            points = named_points(named)
            names = sorted(points[0]) if points else []
            is_system = len({name.partition("_")[0] for name in names}) > 1
            has_tuples = any(isinstance(i, Ordered) for i in items_of(expected) + items_of(given))
            if is_system or (has_tuples and len(names) > 1):
                ours, theirs = named_points(expected, names), named_points(given, names)
                if ours is not None and theirs is not None:
                    return _paired(ours, theirs, self.same_point)
        wanted, offered = items_of(expected), items_of(given)
        return _paired(wanted, offered, self.same) or self.same_families(wanted, offered)

    def same_point(self, expected: dict[str, Value], given: dict[str, Value]) -> bool:
        if expected.keys() != given.keys():
            return False
        return all(self.same_quantity(expected[name], given[name]) for name in expected)

    def same_families(self, expected: Sequence[Answer], given: Sequence[Answer]) -> bool:
        ours, theirs = _members(expected), _members(given)
        return ours is not None and ours == theirs

    def same_tuple(self, expected: Answer, given: Answer) -> bool:
        if isinstance(expected, Ordered) and isinstance(given, Ordered):
            if expected.name and given.name and expected.name != given.name:
                return self.same_items(Several((expected,)), given)
            brackets = {expected.brackets, given.brackets}
            if len(expected.items) == 2 and len(brackets) == 2 and "⟨⟩" not in brackets:
                return False
            return _in_order(expected.items, given.items, self.same)
        ours, theirs = coordinates(expected), coordinates(given)
        return ours is not None and theirs is not None and _in_order(ours, theirs, self.same)

    def same_quantity(self, expected: Value, given: Value) -> bool:
        if expected.name and given.name and not _names_agree(expected.name, given.name):
            return False
        if "%" in (expected.unit, given.unit) and expected.unit != given.unit:
            part, other = (expected, given) if expected.unit == "%" else (given, expected)
            bare = self.setting.asks_percentage and self.equal(part.value, other.value)
            return other.unit is None and (bare or self.equal(part.value / 100, other.value))
        if "°" in (expected.unit, given.unit):
            angle, other = (expected, given) if expected.unit == "°" else (given, expected)
            if other.unit in (None, "rad") and other.value.has(sympy.pi):
                return self.equal(angle.value * sympy.pi / 180, other.value)
        if not units_agree(expected.unit, given.unit):
            return False
        is_rounded = is_written_rounded(expected) or is_written_rounded(given)
        if _equal(expected.value, given.value) or (
            is_rounded and is_near(expected.value, given.value, self.setting.tolerance, whole=True)
        ):
            return True
        if expected.value.is_Matrix or given.value.is_Matrix or given.value.has(*_UNFINISHED):
            return False
        return self.same_but_for_constants(expected, given) or self.same_families(
            [expected], [given]
        )

    def same_but_for_constants(self, expected: Value, given: Value) -> bool:
        setting, ours, theirs = self.setting, expected.value, given.value
        if setting.has_no_constants:
            return False
        if setting.integration_variable is not None:
            return differ_by_a_constant(ours, theirs, setting.integration_variable)
        names = {constant.name for constant in constants_in(ours)}
        is_arbitrary, is_solution = has_arbitrary_constant(ours), setting.is_solution(expected)
        if len(ours.free_symbols) == len(names) and not is_solution:
            return False
        constant = added_constant(ours)
        if is_arbitrary and constant is not None and len(names) == 1 and not is_solution:
            their_constant = added_constant(theirs) or 0
            return differ_by_a_constant(ours - constant, theirs - their_constant, None)
        return (is_arbitrary or is_solution) and same_family(ours, theirs)


def _names_agree(first: str, second: str) -> bool:
    """`x = 2` is not `y = 2`, but a function may go by any name."""
    stems = {first.partition("_")[0], second.partition("_")[0]}
    return len(stems) == 1 or not stems <= set("xyz")


def _members(families: Sequence[Answer]) -> set[str] | None:
    """The members of families such as π/6 + 2πn that lie near zero, to forty digits."""
    members: set[str] = set()
    for family in families:
        if (
            not isinstance(family, Value)
            or family.value.is_Matrix
            or not family.value.has(sympy.pi)
        ):
            return None
        symbols = list(family.value.free_symbols)
        if len(symbols) != 1 or symbols[0].name not in ("n", "k", "m"):
            return None
        if family.value.subs(symbols[0], 0) == 0 and not family.name:
            return None
        values = (family.value.subs(symbols[0], n).n(45) for n in range(-60, 61))
        members |= {str(v.n(40)) for v in values if v.is_real and abs(v) < 25}
    return members or None


def same_answer(expected: Answer, given: Answer, setting: Setting) -> bool:
    return _Comparison(setting).same(expected, given)

"""Families and functions that differ only in the letter that they run over."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from sympy import Expr, Symbol

from ..answers.shapes import Answer, Arguments, Ordered, Ranging, Several, Value, remarks_in, walk

USUAL_PARAMETERS = frozenset(["k", "m", "n", "r", "s", "t", "lambda", "mu"])
_MOST_RENAMED = 3


def _values(answer: Answer) -> list[Expr]:
    return [each.value for each in walk(answer) if isinstance(each, Value)]


def _letters(answer: Answer) -> set[Symbol]:
    return {symbol for value in _values(answer) for symbol in value.free_symbols}


def _ranges(answer: Answer) -> dict[str, str]:
    ranging = (each for each in remarks_in(answer) if isinstance(each, Ranging))
    return {letter: each.over for each in ranging for letter in each.letters}


def arguments_of(answer: Answer) -> tuple[Symbol, ...]:
    written = (each for each in remarks_in(answer) if isinstance(each, Arguments))
    return tuple(dict.fromkeys(v for each in written for v in each.values if isinstance(v, Symbol)))


def _substituted(answer: Answer, changes: dict[Symbol, Expr]) -> Answer:
    if isinstance(answer, Several | Ordered):
        return replace(answer, items=tuple(_substituted(item, changes) for item in answer.items))
    if isinstance(answer, Value):
        return replace(answer, value=answer.value.xreplace(changes))
    return answer


def _shifted(expected: Answer, given: Answer, over: str) -> Iterator[Answer]:
    """2k + 1 is 2n - 1 over the integers, and a line may start anywhere and go at any speed."""
    (ours,), (theirs,) = _letters(expected), _letters(given)
    for wanted, offered in zip(_values(expected), _values(given), strict=False):
        slope = offered.diff(theirs)
        if offered.is_Matrix or wanted.is_Matrix or not slope.is_number or slope == 0:
            continue
        change = ((wanted - offered.subs(theirs, 0)) / slope).expand()
        speed, start = change.diff(ours), change.subs(ours, 0)
        is_whole = speed in (1, -1) and start.is_Integer
        is_line = over == "reals" and isinstance(expected, Ordered) and speed.is_number
        if (over == "integers" and is_whole) or (is_line and speed.is_real and speed != 0):
            yield _substituted(given, {theirs: change})
        return


def renamings(expected: Answer, given: Answer, problem: str) -> Iterator[Answer]:
    """`given` in the letters of `expected`, if one of them says that its letters are bound."""
    arguments = arguments_of(expected), arguments_of(given)
    if all(arguments) and len(arguments[0]) == len(arguments[1]) and arguments[0] != arguments[1]:
        if (_letters(given) - set(arguments[1])) & set(arguments[0]):
            return
        given = _substituted(given, dict(zip(arguments[1], arguments[0], strict=True)))
        yield given
    ranges = _ranges(expected), _ranges(given)
    letters = _letters(expected), _letters(given)
    ours, theirs = (sorted(a - b, key=str) for a, b in (letters, letters[::-1]))
    if (
        len(ours) != len(theirs)
        or len(ours) > _MOST_RENAMED
        or set(arguments[0]) & {*ours, *theirs}
    ):
        return
    for order in permutations(ours) if ours else ():
        said = [
            {ranges[0].get(a.name), ranges[1].get(b.name)} - {None}
            for a, b in zip(order, theirs, strict=True)
        ]
        is_usual = isinstance(expected, Ordered) and all(
            each.name in USUAL_PARAMETERS and not re.search(rf"\b{each.name}\b", problem)
            for each in ours + theirs
        )
        if all(len(each) == 1 or (is_usual and not each) for each in said):
            yield _substituted(given, dict(zip(theirs, order, strict=True)))
    if len(letters[0]) == len(letters[1]) == 1 and not any(arguments):
        overs = {over.get(str(*each)) for over, each in zip(ranges, letters, strict=True)} - {None}
        if len(overs) == 1:
            yield from _shifted(expected, given, str(*overs))

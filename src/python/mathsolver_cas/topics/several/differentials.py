"""Reads a request for the differential of a function of one variable or several."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import sympy as sp

from ...conventions import Conventions
from ...notation import inline
from ...questions.formulas import all_shown
from ...questions.request import NotUnderstood
from ...tasks import Evaluate, Task
from ..derivatives import Differentiate
from .tasks import OwnAnswer

UPRIGHT_D = r"\\(?:mathrm|text|operatorname)\s*\{\s*~?\s*d\s*\}|\{\\rm\s+d\}"

_SIGN = r"d ?(?P<asked>[a-zA-Z])"
_FIND = r"(?i:find|compute|calculate|determine)"
_WORDS = r"(?i:(?:the )?(?:total )?differential)"
_GIVEN = r"(?i:if|let|for|when|where|given(?: that)?)(?: the function)?"
_FUNCTION = (
    r"(?:(?P<name>[a-zA-Z]) ?(?:\((?P<letters>[a-z](?:, ?[a-z])*)\))? ?= ?)?(?P<body>[^=,;]+?)"
)
_POINT = r"(?P<point>\([^=]+\)|[a-z] ?= ?[^=,]+?(?:, ?[a-z] ?= ?[^=,]+?)*)"
_AT = rf"(?: at (?:the point )?{_POINT})?"
_SENTENCES = (
    rf"(?:{_FIND} )?{_WORDS}(?: {_SIGN})?(?: of(?: the function)?| {_GIVEN}|:) {_FUNCTION}{_AT}",
    rf"{_FIND} {_SIGN},? {_GIVEN} {_FUNCTION}{_AT}",
    rf"(?:{_GIVEN} )?{_FUNCTION} ?[,.;] (?:then )?{_FIND}(?= )(?: {_WORDS})?(?: {_SIGN})?{_AT}",
    rf"(?:求|计算) ?(?:函数)? ?{_FUNCTION} ?(?:在点? ?{_POINT} ?处)?的全?微分 ?(?:{_SIGN})?",
    rf"(?:设|已知)?(?:函数)? ?{_FUNCTION} ?, ?求(?=.) ?(?:全?微分)? ?(?:{_SIGN})?",
    rf"求全?微分 ?(?:{_SIGN})? ?: ?{_FUNCTION}",
)


@dataclass(frozen=True)
class Differential(OwnAnswer):
    name: str
    parts: tuple[Differentiate, ...]
    """The first derivative by each variable."""


def _plain(question: str) -> str:
    text = re.sub(
        r"\$|\\[()\[\],;]|\\(?:left|right)(?=[()])", " ", re.sub(UPRIGHT_D, "d", question)
    )
    text = " ".join(text.translate(str.maketrans("，：（）", ",:()")).split())
    return re.sub(r" (?=[,)])|(?<=\() ", "", text).rstrip(" .。")


def _variables(f: sp.Expr, listed: str | None) -> list[str]:
    if listed:
        return re.findall("[a-z]", listed)
    letters = sorted(letter.name for letter in f.free_symbols)
    if not letters or (len(letters) > 1 and not set(letters) <= set("xyz")):
        raise NotUnderstood("Say which letters are the variables, as in f(x, t) = a x t.")
    return letters


def _place(point: str | None, variables: list[str]) -> str:
    if point and point.startswith("("):
        values = point[1:-1].split(",")
        if len(values) != len(variables):
            raise NotUnderstood("The point needs one coordinate for each variable.")
        point = ", ".join(map(" = ".join, zip(variables, values, strict=True)))
    return f" at {point}" if point else ""


def _refuse_product(question: str, by_phrases: Callable[[str], Task]) -> None:
    """A wording that is not known here must not be read as d times y."""
    try:
        task = by_phrases(question)
    except NotUnderstood:
        return
    if isinstance(task, Evaluate) and task.expression.has(sp.Symbol("d")):
        raise NotUnderstood(
            "Ask for a differential as in “Find dy if y = x^2 at x = 1”, or write a product as d*y."
        )


def read(question: str, chosen: Conventions, by_phrases: Callable[[str], Task]) -> Task | None:
    text = _plain(question)
    found = next(filter(None, (re.fullmatch(each, text) for each in _SENTENCES)), None)
    if found is None:
        if re.search(rf"(?:{_FIND} |求 ?){_SIGN}(?![a-zA-Z]| ?/)", text):
            _refuse_product(question, by_phrases)
        return None
    name = found["name"] or "f"
    if found["asked"] not in (None, name):
        raise NotUnderstood(f"The question does not give {found['asked']} as a function.")

    def derivative(x: str, place: str = "") -> Differentiate:
        task = by_phrases(f"differentiate ${found['body']}$ with respect to {x}{place}")
        if not isinstance(task, Differentiate) or len(task.variables) > 1:
            raise NotUnderstood("A differential needs a function, as in y = x sin x.")
        extras = (task.assumed, task.positive, task.picture, task.decimal, task.at and not place)
        if any(extras) or task.places is not None:
            raise NotUnderstood("Ask for the differential alone, or for it at a point.")
        return task

    f = derivative("x").expression
    variables = _variables(f, found["letters"])
    letters = {*variables, *(letter.name for letter in f.free_symbols)}
    if letters & {name, "d"} or len(set(variables)) < len(variables):
        raise NotUnderstood(f"Give {name} in terms of other letters than {name} and d.")
    place = _place(found.groupdict().get("point"), variables)
    parts = tuple(derivative(x, place) for x in variables)
    first = parts[0]
    if place and {x.name for x, _ in first.at} != set(variables):
        raise NotUnderstood("The point needs one coordinate for each variable.")
    reading = f"Find the differential of {inline(f)}, as a function of "
    reading += all_shown(part.variables[0] for part in parts)
    if place:
        reading += f", at {all_shown(sp.Eq(*pair, evaluate=False) for pair in first.at)}"
    return replace(
        Differential(name, parts, reading=" ".join([f"{reading}.", *first.conventions])),
        conventions=first.conventions,
        open_conventions=first.open_conventions,
    )

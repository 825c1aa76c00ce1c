"""The first terms of a sequence, and quantities that vary with each other."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar

import sympy as sp

from ...notation import inline
from ...questions.formulas import OPERATORS, Formulas, all_shown
from ...questions.request import NotUnderstood, Request, Token
from ...tasks import Task

_BRACED = re.compile(
    r"\\\{(.+)\\\}\s*_\{\s*([a-z])\s*=\s*(\d+)\s*\}\s*\^\s*\{?\s*∞\s*\}?", re.DOTALL
)
_TERM = re.compile(r"(?<![\\a-zA-Z])([a-zA-Z])_(?:\{\s*([a-z])\s*(?:([-+])\s*(\d))?\s*\}|([a-z]))")
_START = re.compile(r"([a-zA-Z])_\{?\s*(\d+)\s*\}?\s*=(.+)", re.DOTALL)
_FROM = re.compile(r"([a-z])\s*>=\s*(\d+)")
_MOST_TERMS = 30

EARLIER = sp.symbols("P_1:4")
"""In a recurrence, the terms before the one that it gives, the latest first."""


@dataclass(frozen=True)
class FirstTerms(Task):
    reads_own_answer: ClassVar[bool] = True

    name: str
    rule: sp.Expr
    """The term whose index is `variable`."""
    variable: sp.Symbol
    start: int
    count: int
    seeds: tuple[sp.Expr, ...] = ()


@dataclass(frozen=True)
class Variation(Task):
    """`subject = k · law`, for a constant k that one case fixes."""

    subject: sp.Symbol
    law: sp.Expr
    case: tuple[tuple[sp.Symbol, sp.Expr], ...]
    query: tuple[tuple[sp.Symbol, sp.Expr], ...]
    """The values of all the letters but one; none if the constant is asked for."""
    variables: tuple[sp.Symbol, ...]


def definitions_aside(request: Request) -> None:
    """A term such as a_{n+1} is not notation."""
    for (token,) in request.take_all("formula"):
        request.add("definition", token)


def _rule(formulas: Formulas, token: Token) -> tuple[str, sp.Symbol, sp.Expr, int] | None:
    """The sequence's name, its index, the term at that index, and how far ahead it was written."""
    left, equals, right = token.value.partition("=")
    head = _TERM.fullmatch(left.strip())
    if not equals or head is None:
        return None
    name, letter = head[1], head[2] or head[5]
    ahead = int(f"{head[3]}{head[4]}") if head[3] else 0

    def earlier(term: re.Match[str]) -> str:
        back = ahead - (int(f"{term[3]}{term[4]}") if term[3] else 0)
        if (term[1], term[2] or term[5]) != (name, letter) or not 0 < back <= len(EARLIER):
            raise NotUnderstood(f"In {token.place}, a term should be one of the three before.")
        return f" (P_{back}) "

    if "P" in token.value or letter in "ie":
        raise NotUnderstood(f"In {token.place}, use other letters than P, i and e.")
    text = re.sub(r"\s*\((P_\d)\)\s*", r" {\1} ", _TERM.sub(earlier, right))
    rule, n = formulas.expression(replace(token, value=text)), sp.Symbol(letter)
    return name, n, rule.xreplace({n: n - ahead}), ahead


def first_terms(formulas: Formulas) -> Task | None:
    request = formulas.request
    tokens = [token for (token,) in request.take_all("definition")]
    count = request.take_number("count")
    if not tokens or count is None:
        return None
    rules, seeds, bounds = [], {}, []
    for token in tokens:
        if braced := _BRACED.fullmatch(token.value):
            rules.append(_rule(formulas, replace(token, value=f"a_{braced[2]} = {braced[1]}")))
            bounds.append((braced[2], int(braced[3])))
        elif seed := _START.fullmatch(token.value):
            seeds[seed[1], int(seed[2])] = formulas.expression(replace(token, value=seed[3]))
        elif bound := _FROM.fullmatch(token.value):
            bounds.append((bound[1], int(bound[2])))
        else:
            rules.append(_rule(formulas, token))
    if len(rules) != 1 or rules[0] is None or len(bounds) > 1:
        return None
    name, n, rule, ahead = rules[0]
    depth = max((k + 1 for k, each in enumerate(EARLIER) if rule.has(each)), default=0)
    first_made = bounds[0][1] + ahead if bounds else None
    start = min((index for _, index in seeds), default=1 if first_made is None else first_made)
    if sorted(seeds) != [(name, start + k) for k in range(depth)] or (
        bounds and bounds[0][0] != n.name
    ):
        raise NotUnderstood("The starting terms do not fit the rule.")
    if first_made not in (None, start + depth) or (ahead and not depth and not bounds):
        raise NotUnderstood("The rule does not start just after the terms that are given.")
    if not 0 < count <= _MOST_TERMS or rule.has(*OPERATORS):
        raise NotUnderstood(f"Up to {_MOST_TERMS} terms of a plain formula are written out.")
    named = rule.xreplace({p: sp.Symbol(f"{name}_{{{n}-{k + 1}}}") for k, p in enumerate(EARLIER)})
    reading = f"Write out {count} terms of ${name}_{n} = {inline(named)[1:]}, from ${n} = {start}$"
    values = tuple(seeds[key] for key in sorted(seeds))
    reading += f", starting with {all_shown(values)}." if values else "."
    return FirstTerms(name, rule, n, start, count, values, reading=reading)


def variation(formulas: Formulas) -> Task | None:
    request = formulas.request
    laws = sorted(request.take_all("varies"), key=lambda phrase: phrase[0].start)
    names = [each for each in formulas.left if isinstance(each.value, sp.Symbol)]
    values = [
        each for each in formulas.left if each.defined_name is not None and each.value.rhs.is_number
    ]
    if not laws or not names or names[0].token.start > laws[0][0].start or len(names) > 2:
        return None
    law = sp.Mul(
        *(formulas.symbol(t) ** sp.Rational(power.value) for power, *tokens in laws for t in tokens)
    )
    subject, letters = names[0].value, law.free_symbols
    pairs = [each.value.args for each in values]
    is_constant = bool(request.take_all("constant"))
    if len(names) == 1 + (not is_constant):
        count = len(letters) + 1
        # "Find y when x = 5, if y = 12 when x = 3" asks first.
        asks_first = (
            not is_constant and bool(values) and names[1].token.start < values[0].token.start
        )
        case, query = (
            (pairs[-count:], pairs[:-count]) if asks_first else (pairs[:count], pairs[count:])
        )
        everything = letters | {subject}
        wanted = set() if is_constant else everything - {names[1].value}
        if (
            subject not in letters
            and {x for x, _ in case} == everything
            and sorted(map(str, wanted)) == sorted(str(x) for x, _ in query)
            and wanted != everything
        ):
            formulas.take(*names, *values)
            given = all_shown(sp.Eq(*each) for each in case)
            reading = f"With {inline(subject)} proportional to {inline(law)}, and {given}, find "
            reading += (
                "the constant."
                if is_constant
                else f"{names[1].shown} at {all_shown(sp.Eq(*each) for each in query)}."
            )
            return Variation(
                subject,
                law,
                tuple(case),
                tuple(query),
                tuple(sorted(everything, key=str)),
                reading=reading,
            )
    raise NotUnderstood(
        "Give one value of each letter, and then ask for one letter or for the constant."
    )

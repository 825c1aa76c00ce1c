"""Arithmetic and geometric sequences, and compound interest."""

import re
from dataclasses import dataclass
from typing import ClassVar

import sympy as sp

from ...notation import inline, value_of
from ...questions.formulas import listing
from ...questions.request import NotUnderstood
from ...tasks import Task
from .wording import Wording

N = sp.Symbol("n")

_MOST_TERMS = 2000
_MOST_PERIODS = 20_000
_PERIODS = {"annually|yearly": 1, "semi ?annually|half yearly": 2, "quarterly": 4, "monthly": 12}
_PERIODS |= {"weekly": 52, "daily": 365}
_IS = "(?:is |equals )?"


@dataclass(frozen=True)
class Progression(Task):
    tests_name: ClassVar[bool] = True

    is_geometric: bool
    terms: tuple[tuple[int, sp.Expr], ...]
    """Those that are given, each after its index, in order. The first index is 1."""
    step: sp.Expr | None
    """The common difference or ratio, if it is given."""
    asked: str
    """step, term or sum."""
    index: sp.Expr = N
    """A number, n for the general term or sum, or infinity."""


@dataclass(frozen=True)
class Interest(Task):
    amount: sp.Expr
    rate: sp.Expr
    years: sp.Expr
    periods: int | None
    """In a year; None if the interest is continuous."""
    is_final: bool
    """Whether the amount is the one at the end, so that the principal is asked for."""


def _listed_terms(wording: Wording) -> list[sp.Expr]:
    if listed := wording.take_one(r"((?:\S\d+(?: ,)? ){2,})etcetera"):
        return [wording.number(each) for each in re.findall(r"\d+", listed[0])]
    if added := wording.take_one("# etcetera"):
        text = wording.written[int(added[0])].rstrip()
        if text.endswith(("+", "-")) and (tree := wording.formula(added[0], text[:-1]).tree):
            return [*map(value_of, tree.children)] if tree.kind == "add" else [sp.nan]
        return [sp.nan]
    return []


def _asked(wording: Wording, step: str) -> list[tuple[str, sp.Expr]]:
    counts = wording.take("sum of first # terms|# ordinal partial sum")
    asked = [
        ("sum", N if wording.plain(n) == "n" else sp.Integer(wording.count(n, _MOST_TERMS)))
        for (n,) in counts
    ]
    asked += [("sum", sp.oo) for _ in wording.take("sum without end|sum of infinite|infinite sum")]
    asked += [("term", N) for _ in wording.take("(?:formula for )?general term|explicit formula")]
    asked += [
        ("term", sp.Integer(wording.count(n, _MOST_TERMS)))
        for (n,) in wording.take("# ordinal term")
    ]
    asked += [("term", sp.S.One) for _ in wording.take("first term")]
    return asked + [("step", N) for _ in wording.take(f"common {step}")]


def progression(wording: Wording) -> Task | None:
    kinds = wording.take("(arithmetic|geometric) (?:sequence|progression|series)")
    if len({kind for (kind,) in kinds}) != 1:
        return None
    is_geometric = kinds[0] == ["geometric"]
    noun, letters = ("ratio", "rq") if is_geometric else ("difference", "d")
    terms = list(enumerate(_listed_terms(wording), 1))
    for (value,) in wording.take(f"first term {_IS}#"):
        terms.append((1, wording.number(value)))
    for index, value in wording.take(f"# ordinal term {_IS}#(?! ordinal)"):
        terms.append((wording.count(index, _MOST_TERMS), wording.number(value)))
    steps = [wording.number(value) for (value,) in wording.take(f"common {noun} {_IS}#")]
    asked = _asked(wording, noun)
    names = set()
    for (each,) in wording.take("#"):
        name, equals, _ = wording.plain(each).replace("\\", "").partition("=")
        term = re.fullmatch(r"([atubS])_([1-9]\d{0,2}|n)", name)
        names |= {term[1]} - {"S"} if term else set()
        if equals and name in (*letters, "a"):
            value = wording.number(each)
            steps += [value] * (name != "a")
            terms += [(1, value)] * (name == "a")
        elif equals and term and term[1] != "S" and term[2] != "n":
            terms.append((int(term[2]), wording.number(each)))
        elif not equals and name in (*letters,):
            asked.append(("step", N))
        elif not equals and term:
            if "{" not in wording.written[int(each)].partition("_")[0]:  # {aₙ} only names it.
                index = N if term[2] == "n" else sp.Integer(int(term[2]))
                asked.append(("sum" if term[1] == "S" else "term", index))
        else:
            return None
    values = [value for _, value in terms]
    if len(set(asked)) != 1 or len(steps) > 1 or len(names) > 1 or not wording.is_used_up():
        return None
    if not all(value.is_number and value.is_real for value in values):
        return None
    if len(dict(terms)) < len(terms) or len(terms) + len(steps) < 2:
        raise NotUnderstood(f"Give two different terms, or one term and the common {noun}.")
    if is_geometric and 0 in (*values, *steps):
        raise NotUnderstood("No term or ratio of a geometric sequence is zero.")
    (what, index), terms = asked[0], sorted(terms, key=lambda term: term[0])
    facts = [inline(sp.Eq(sp.Symbol(f"a_{k}"), value)) for k, value in terms]
    facts += [f"the common {noun} {inline(each)}" for each in steps]
    wanted = {
        "step": f"the common {noun}",
        "term": f"the term $a_{{{index}}}$",
        "sum": "the sum to infinity" if index == sp.oo else f"the sum of the first ${index}$ terms",
    }[what]
    reading = f"Find {wanted} of the {kinds[0][0]} sequence with {listing(facts)}."
    step = steps[0] if steps else None
    return Progression(is_geometric, tuple(terms), step, what, index, reading=reading)


_DEPOSIT = (
    "# dollars (?:is|are) (?:invested|deposited|borrowed)|"
    "(?:you )?(?:invest|deposit|borrow|lend out|lend) # dollars|"
    "(?:investment|deposit|principal|loan) of # dollars"
)
_FINAL_AMOUNT = (
    "(?:final |total |accumulated )?(?:amount|balance)|future value|value of investment|"
    "total (?:accumulated|owed(?: at time of repayment)?)|"
    "how much (?:money )?will (?:be in account|there be|you have|it be worth|you owe)"
)
_TARGET = "(?:that will amount to|to (?:obtain|have|get|reach|accumulate|yield)) # dollars"
# Said of anything but the rate, "per year" makes the question one about an annuity.
_RATE = (
    "(?:(?:annual )?(?:interest )?rate (?:of |is )?)?#(?: annual)?(?: interest)?(?: rate)?"
    "(?: per (?:year|annum))?"
)
_PRINCIPAL = (
    "(?:principal|present value)(?: is)?(?: needed| required)?(?= ,)|"
    "how much (?:money )?(?:needs to|must|should) be (?:invested|deposited)(?: now| today)?"
)


def interest(wording: Wording) -> Task | None:
    frequencies: list[int | None] = [
        count for words, count in _PERIODS.items() for _ in wording.take(f"compounded (?:{words})")
    ]
    frequencies += [None for _ in wording.take("compounded continuously|continuous interest")]
    deposit, target = wording.take_one(_DEPOSIT), wording.take_one(_TARGET)
    is_asked = wording.take_one(_PRINCIPAL if target else _FINAL_AMOUNT) is not None
    time = wording.take_one("(?:for|after|in|at end of) # (years?|months?)")
    rate, amount = wording.take_one(_RATE), deposit or target
    idle = (
        "(?:if invested )?at|(?:savings )?account|(?:which )?(?:earns|pays)|"
        "earning|paying|into|debt is repaid"
    )
    if not (len(frequencies) == 1 and is_asked and time and rate and amount):
        return None
    if (deposit and target) or "%" not in wording.plain(rate[0]) or not wording.is_used_up(idle):
        return None
    size, percent, periods = wording.number(amount[0]), wording.number(rate[0]), frequencies[0]
    years = wording.number(time[0]) / (12 if time[1].startswith("month") else 1)
    if not all(each.is_Rational and each > 0 for each in (size, percent, years)):
        raise NotUnderstood("The amount, the rate and the time should be positive decimals.")
    if not (periods is None or (years * periods).is_Integer):
        raise NotUnderstood("The time is not a whole number of the periods of compounding.")
    if years * (periods or 1) > _MOST_PERIODS or years * percent > 30:
        raise NotUnderstood("The time is too long, or the rate too high, for a sum of money.")
    aim = "principal that grows to" if target else "final amount from a principal of"
    often = f"{periods} times a year" if periods else "continuously"
    reading = f"Find the {aim} {wording.formula(amount[0]).shown} in {inline(years)} years, at "
    reading += f"{wording.formula(rate[0]).shown} a year compounded {often}."
    return Interest(size, percent, years, periods, bool(target), reading=reading)

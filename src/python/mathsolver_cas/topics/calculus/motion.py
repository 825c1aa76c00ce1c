"""Motion along a line: from one of position, velocity and acceleration to the others."""

from dataclasses import replace

import sympy as sp

from ...notation import inline
from ...questions.formulas import Formula, Formulas, listing
from ...questions.request import NotUnderstood
from ...tasks import Task
from .curves import is_entire, is_plain, name_of
from .tasks import QUANTITIES, Motion, Path

T = sp.Symbol("t")
_ORDERS = {"s": 0, "x": 0, "y": 0, "h": 0, "v": 1, "a": 2}

Ask = tuple[str, sp.Expr | None]


def _mention(formulas: Formulas, formula: Formula) -> tuple[int, sp.Expr, sp.Expr | None] | None:
    """The order, time and any value of `s(t)`, `v(2)` or `v(0) = 3`."""
    left, equals, right = formula.token.value.partition("=")
    name, bracket, time = left.strip().partition("(")
    if name.strip() not in _ORDERS or not (bracket and time.endswith(")")) or "(" in time:
        return None
    texts = (time[:-1], right) if equals else (time[:-1],)
    at, *value = (formulas.expression(replace(formula.token, value=text)) for text in texts)
    return _ORDERS[name.strip()], at, value[0] if value else None


def _law(formulas: Formulas) -> Formula:
    laws = [f for f in formulas.left if name_of(f) in _ORDERS]
    if len(laws) != 1 or laws[0].defined_name.args not in ((), (T,)):
        raise NotUnderstood("Give one of s(t), v(t) and a(t) as a formula in t.")
    if not is_plain(laws[0].value.rhs) or laws[0].value.rhs.free_symbols - {T}:
        raise NotUnderstood(
            f"{laws[0].token.place} should be a formula in t, with no other letter."
        )
    formulas.take(*laws)
    return laws[0]


def _time(formulas: Formulas, last_word: int) -> sp.Expr | None:
    """The one time, after all that is asked for, at which it is wanted."""
    said = [f for f in formulas.left if name_of(f) == "t"]
    formulas.take(*said)
    tokens = [*(f.token for f in said), *(token for (token,) in formulas.request.take_all("at"))]
    if not tokens:
        return None
    letter, time = formulas.assignment(tokens[0])
    if len(tokens) > 1 or tokens[0].start < last_word or letter not in (None, T):
        raise NotUnderstood("Name one time, after all that is asked for, as in “at t = 2”.")
    return None if time == T else time


def motion(formulas: Formulas) -> Task | None:
    request = formulas.request
    start = min((token.start for token, *_ in request.take_all("find")), default=None)
    words = [token for token, *_ in request.take_all("quantity")]
    if start is None or not (words or "described" in request.slots):
        return None
    law = _law(formulas)
    order, asked = _ORDERS[name_of(law)], [token for token in words if token.start > start]
    described = [*(token for token, *_ in request.take_all("described")), *words]
    if any(token.value != QUANTITIES[order] for token in described if token not in asked):
        raise NotUnderstood(
            "Write a position as s(t), a velocity as v(t), an acceleration as a(t)."
        )
    known = [
        (
            QUANTITIES.index(word.value),
            sp.S.Zero,
            formulas.expression(held[0]) if held else sp.S.Zero,
        )
        for word, *held in request.take_all("initial")
    ]
    named: list[Ask] = []
    for formula in list(formulas.left):
        found = _mention(formulas, formula)
        if found and found[2] is not None:
            known.append((found[0], found[1], found[2]))
        elif found and formula.token.start > start:
            named.append((QUANTITIES[found[0]], None if found[1] == T else found[1]))
        if found and (found[2] is not None or formula.token.start > start):
            formulas.take(formula)
    time = _time(formulas, max((token.start for token in asked), default=start))
    is_general = any(token.start > start for token, *_ in request.take_all("always"))
    if is_general and time is not None and len(asked) + len(named) > 1:
        raise NotUnderstood("Ask for formulas in t, or for values at one time, but not for both.")
    asks = {token.value: time for token in asked}
    if len(dict(named)) < len(named) or (
        time is not None and any(at is not None for _, at in named)
    ):
        raise NotUnderstood("Ask for each quantity at one time only.")
    asks |= {name: time if at is None else at for name, at in named}
    lowest = min((1 if name == "speed" else QUANTITIES.index(name) for name in asks), default=order)
    _require_conditions(known, lowest, order)
    if not asks or not all(at is None or (at.is_number and at.is_real) for at in asks.values()):
        raise NotUnderstood("Ask for a position, a velocity, a speed or an acceleration.")
    if lowest < order and (law.guards or not is_entire(law.value.rhs, T)):
        raise NotUnderstood("A motion is integrated only from polynomials, sines and exponentials.")
    wanted = [
        name + ("" if at is None else f" at {inline(sp.Eq(T, at))}") for name, at in asks.items()
    ]
    given = [f"{QUANTITIES[k]} {inline(v)} at {inline(sp.Eq(T, at))}" for k, at, v in known]
    reading = f"From the {listing([f'{QUANTITIES[order]} {law.shown}', *given])}, "
    return Motion(
        Path("graph", T, T, law.value.rhs, law.guards),
        order,
        tuple(sorted(known, key=lambda each: -each[0])),
        tuple(asks.items()),
        variables=(T,),
        reading=f"{reading}find the {listing(wanted)}.",
    )


def _require_conditions(known: list[tuple[int, sp.Expr, sp.Expr]], lowest: int, order: int) -> None:
    orders = [each[0] for each in known]
    are_numbers = all(v.is_number and v.is_real for _, *values in known for v in values)
    if not (are_numbers and {*range(lowest, order)} <= {*orders} <= {*range(order)}) or len(
        {*orders}
    ) < len(orders):
        raise NotUnderstood("Each integration needs one value, such as v(0) = 1 or s(0) = 0.")

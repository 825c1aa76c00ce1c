"""Riemann sums and the rules of quadrature, and Newton's and Euler's methods."""

import re
from contextlib import suppress
from dataclasses import replace

import sympy as sp
from sympy.core.function import AppliedUndef

from ...notation import NotationError, guards_of, inline
from ...questions.data import take_datum
from ...questions.formulas import Formulas, listing
from ...questions.request import NotUnderstood, Token
from ...tasks import Task
from .curves import (
    drop_mentions,
    graph_of,
    is_plain,
    require_values,
    stretch_shown,
    take_asks,
    take_stretch,
)
from .tasks import Euler, Newton, Quadrature, Stretch, X

_MOST_PANELS = 200
_MOST_STEPS = 50
_NODES = {"left": (0,), "right": (1,), "midpoint": (sp.S.Half,)}
_RULES = {"left": "the left sum", "right": "the right sum", "simpson": "Simpson's rule"}


def _number(formulas: Formulas, token: Token) -> sp.Expr:
    value = formulas.assignment(token)[1]
    if not (value.is_number and value.is_real):
        raise NotUnderstood(f"{token.place} should be a number.")
    return value


def _given(formulas: Formulas, slot: str, *names: str) -> set[sp.Expr]:
    """All the values that a phrase, or a letter, gives to one thing."""
    # The "equal" of "4 equal steps" has been read as a sign.
    tokens = (replace(t, value=t.value.rstrip("= ")) for t, *_ in formulas.request.take_all(slot))
    found = {_number(formulas, token) for token in tokens}
    return (found | {take_datum(formulas, *names)}) - {None}


def _count(values: set[sp.Expr], most: int, what: str) -> int:
    count, *others = values or {sp.S.Zero}
    if others or not (count.is_Integer and 0 < count <= most):
        raise NotUnderstood(f"The question should give one whole number of {what}, up to {most}.")
    return int(count)


def quadrature(formulas: Formulas) -> Task | None:
    asks = take_asks(formulas)
    if not asks:
        return None
    counts = _given(formulas, "count", "n", "N") | {n - 1 for n in _given(formulas, "ordinates")}
    width = take_datum(formulas, "h")
    stretch, letter = take_stretch(formulas)
    if stretch.is_bounded:
        graph, _ = graph_of(formulas, letter)
        integral, guards = sp.Integral(graph.up, (graph.x, stretch.low, stretch.high)), graph.guards
    else:
        subject = formulas.scalar_subject()
        written = (node for node in subject.tree.walk() if node.kind == "integral")
        integral, guards = subject.value, ()
        with suppress(NotationError):
            guards = tuple(guard for node in written for guard in guards_of(node.children[0]))
    is_definite = isinstance(integral, sp.Integral) and [len(each) for each in integral.limits] == [
        3
    ]
    if not is_definite or integral.free_symbols or not is_plain(integral.function):
        raise NotUnderstood("The rule needs a definite integral, with no other letter.")
    x, low, high = integral.limits[0]
    if not (high - low).is_positive:
        raise NotUnderstood("The rule needs a finite range, from low to high.")
    count = _count(
        counts | ({(high - low) / width} if width else set()), _MOST_PANELS, "subintervals"
    )
    if "simpson" in asks and count % 2:
        raise NotUnderstood("Simpson's rule needs an even number of subintervals.")
    nodes = {k + node for ask in asks for node in _NODES.get(ask, (0, 1)) for k in range(count)}
    places = [low + node * (high - low) / count for node in sorted(nodes)]
    require_values(guards, x, places)
    heights = (integral.function.subs(x, place) for place in places)
    if formulas.request.take_all("area") and any(height.is_negative for height in heights):
        raise NotUnderstood("The curve dips below the axis: ask for the integral, not the area.")
    rules = listing([_RULES.get(ask, f"the {ask} rule") for ask in asks])
    reading = f"Approximate {inline(integral)} by {rules}, with {count} subintervals."
    return Quadrature(integral.function, (low, high), count, asks, variables=(x,), reading=reading)


def _function_with_root(formulas: Formulas) -> tuple[sp.Expr, sp.Symbol]:
    if radicals := formulas.request.take_all("radical"):
        ((order, number),) = radicals
        return X ** int(order.value) - _number(formulas, number), X
    drop_mentions(formulas)
    for formula in formulas.left:
        value = formula.value
        if isinstance(value, sp.Eq) and formula.defined_name is None:
            formulas.take(formula)
            left, right = formulas.expand(formula).value.args
            if len((left - right).free_symbols) != 1 or not is_plain(left - right):
                raise NotUnderstood(f"{formula.token.place} should be an equation in one letter.")
            return left - right, (left - right).free_symbols.pop()
        if formula.tree.kind in ("root", "function") and value.is_Pow and value.is_number:
            formulas.take(formula)
            return X**value.exp.q - value.base**value.exp.p, X
    graph, _ = graph_of(formulas)
    if graph.up.free_symbols != {graph.x}:
        raise NotUnderstood("The function should have one variable, and no other letter.")
    return graph.up, graph.x


def newton(formulas: Formulas) -> Task | None:
    request = formulas.request
    if not take_asks(formulas):
        return None
    formulas.left += [formulas.read(token) for token in request.peek("start") if "_" in token.value]
    starts = {_number(formulas, token) for (token,) in request.take_all("start")}
    indexed = {index: take_datum(formulas, f"x_{index}") for index in (0, 1)}
    first = min((index for index, value in indexed.items() if value is not None), default=None)
    starts |= set(indexed.values()) - {None}
    is_given = bool(starts)
    wanted = [f for f in formulas.left if re.fullmatch(r"x_\d+", str(f.value))]
    formulas.take(*wanted)
    counts = _given(formulas, "steps")
    if wanted and first is not None:
        counts.add(sp.Integer(max(int(str(each.value)[2:]) for each in wanted) - first))
    elif wanted:
        raise NotUnderstood("Name the first guess x_0 or x_1, so that the iterates can be counted.")
    steps = _count(counts, _MOST_STEPS, "steps") if counts else None
    stretch, letter = take_stretch(formulas) if steps is None else (Stretch(), None)
    is_radical = "radical" in request.slots or all(each.value.is_number for each in formulas.left)
    f, x = _function_with_root(formulas)
    bracket = (stretch.low, stretch.high) if stretch.is_bounded else None
    if letter not in (None, x) or (bracket is None and stretch != Stretch()):
        raise NotUnderstood("The root should lie in a finite range, as in “in [0, 1]”.")
    # A root does not depend on the first guess, as an iterate does.
    if not is_given and bracket:
        starts = {(stretch.low + stretch.high) / 2}
    elif not is_given and steps is None and is_radical:
        starts = {sp.ceiling((-f.subs(x, 0)) ** (1 / sp.degree(f, x)))}
    if (
        None not in indexed.values()
        or len(starts) != 1
        or not all(start.is_number and start.is_real for start in starts)
    ):
        raise NotUnderstood("Newton's method needs one first guess, such as x_0 = 1.")
    start = starts.pop()
    reading = f"Apply Newton's method to {inline(sp.Eq(f, 0, evaluate=False))}, from "
    reading += f"${x}_{first or 0} = {inline(start)[1:]}"
    reading += f", to find ${x}_{{{(first or 0) + steps}}}$." if steps else ", to find a root."
    reading += f" It lies in {stretch_shown(stretch)}." * bool(bracket)
    asked = {int(str(each.value)[2:]) - (first or 0) for each in wanted}
    earlier = tuple(sorted(count for count in asked if 0 < count < (steps or 0)))
    reading += "".join(f" Give ${x}_{{{(first or 0) + count}}}$ too." for count in earlier)
    return Newton(f, start, first or 0, steps, bracket, earlier, variables=(x,), reading=reading)


def euler(formulas: Formulas) -> Task | None:
    if not take_asks(formulas):
        return None
    sizes, counts = _given(formulas, "size", "h"), _given(formulas, "steps", "n")
    equations = [f for f in formulas.left if f.value.has(sp.Derivative)]
    derivatives = sp.Tuple(*(each.value for each in equations)).atoms(sp.Derivative)
    if len(equations) != 1 or len(derivatives) != 1 or not isinstance(equations[0].value, sp.Eq):
        raise NotUnderstood("Euler's method needs one equation of the first order.")
    (rate,), (equation,) = derivatives, equations
    unknown, x, y, p = rate.expr, rate.variables[0], sp.Symbol(rate.expr.name), sp.Dummy()
    gap = (equation.value.lhs - equation.value.rhs).xreplace({rate: p}).xreplace({unknown: y})
    if len(rate.variables) > 1 or gap.diff(p).has(p) or gap.free_symbols - {x, y, p}:
        raise NotUnderstood(
            f"{equation.token.place} should give the derivative, with no parameter."
        )
    slope = -gap.subs(p, 0) / gap.diff(p)
    formulas.take(equation)
    starts, ends = [], {_number(formulas, t) for (t,) in formulas.request.take_all("at")}
    for formula in list(formulas.left):
        left, right = (
            formula.value.args if isinstance(formula.value, sp.Eq) else (formula.value, None)
        )
        if isinstance(left, AppliedUndef) and left.func == unknown.func:
            formulas.take(formula)
            if right is not None:
                starts.append((left.args[0], right))
            elif left != unknown:
                ends.add(left.args[0])
    if len(starts) != 1 or not all(v.is_number and v.is_real for v in (*starts[0], *ends, *sizes)):
        raise NotUnderstood("Euler's method needs one initial value, such as y(0) = 1.")
    start = starts[0]
    counts |= {(end - start[0]) / size for end in ends for size in sizes}
    steps = _count(counts, _MOST_STEPS, "steps")
    sizes |= {(end - start[0]) / steps for end in ends}
    if len(sizes) != 1 or 0 in sizes or not is_plain(slope):
        raise NotUnderstood("Euler's method needs one step size, such as h = 0.1.")
    size = sizes.pop()
    require_values([1 / gap.diff(p)], x, [start[0] + k * size for k in range(steps)])
    reading = f"Apply Euler's method to {equation.shown}, from {inline(sp.Tuple(*start))}, "
    reading += f"with {steps} step{'s' * (steps > 1)} of size {inline(size)}."
    return Euler(slope, start, size, steps, variables=(x, y), reading=reading)

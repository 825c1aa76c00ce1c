"""Builders for derivatives, integrals, limits, series and sums."""

import re
from dataclasses import replace

import sympy as sp

from .. import tasks
from ..notation import to_latex
from ..time_limit import OutOfTime, time_limit
from .formulas import Formula, Formulas, Range, all_shown, is_scalar, listing, shown
from .operators import as_single_task
from .request import NotUnderstood, Token

_SIDES: dict[str, tasks.Side] = {"+": "right", "-": "left", "left": "left", "right": "right"}
_MOST_ORDER = 100
_SEARCHED_DEGREE = 24


def named_variables(formulas: Formulas) -> list[sp.Symbol]:
    return [formulas.symbol(token) for (token,) in formulas.request.take_all("variable")]


def variable_of(subject: Formula, *named: sp.Symbol | None) -> sp.Symbol:
    """The one that the question names, or that a definition names, or the only letter there is."""
    candidates = set(named) - {None}
    head = subject.tree.children[0] if subject.tree.kind == "relation" else None
    if not candidates and head is not None and head.kind == "apply":
        candidates = {sp.Symbol(argument.text) for argument in head.children}
    if (
        not candidates
        and head is not None
        and head.text == "y"
        and subject.value.has(sp.Symbol("x"))
    ):
        candidates = {sp.Symbol("x")}
    candidates = candidates or subject.value.free_symbols or {sp.Symbol("x")}
    if len(candidates) > 1:
        letters = listing(sorted(map(str, candidates)))
        raise NotUnderstood(f"The variable could be any of {letters}: say “with respect to” which.")
    return next(iter(candidates))


def one_range(formulas: Formulas) -> Range | None:
    ranges = formulas.ranges()
    if len(ranges) > 1:
        raise NotUnderstood(f"{ranges[1].token.place} starts a second range, and one is enough.")
    return ranges[0] if ranges else None


def _points(formulas: Formulas) -> list[tuple[sp.Symbol | None, sp.Expr]]:
    return [formulas.assignment(token) for (token,) in formulas.request.take_all("at")]


def differentiate(formulas: Formulas) -> tasks.Task:
    order = formulas.request.take_number("order")
    named, points = named_variables(formulas), _points(formulas)
    # A letter that is given a number names a point, so it must outlast the differentiation.
    numbered = [
        f
        for f in formulas.left[1:]
        if isinstance(f.defined_name, sp.Symbol) and f.value.rhs.is_number
    ]
    formulas.take(*numbered)
    points += [formula.value.args for formula in numbered]
    subject = formulas.scalar_subject()
    if isinstance(subject.value, sp.Derivative):
        raise NotUnderstood("The derivative is asked for twice, in words and in notation: use one.")
    if len(named) > 1 and order in (None, len(named)):
        variables = named
    else:
        only_point = (
            [points[0][0]] if len(points) == 1 and len(subject.value.free_symbols) < 2 else []
        )
        variables = [variable_of(subject, *(named or only_point))] * (1 if order is None else order)
    if not 0 < len(variables) <= _MOST_ORDER:
        raise NotUnderstood(f"The order of a derivative must be from 1 to {_MOST_ORDER}.")
    at = tuple((variables[0] if x is None else x, value) for x, value in points)
    if len(dict(at)) < len(at) or not set(dict(at)) <= subject.value.free_symbols | set(variables):
        raise NotUnderstood("The point does not give one value each to letters of the function.")
    which = "derivative" if len(variables) == 1 else f"derivative of order {len(variables)}"
    reading = f"Find the {which} of {subject.shown}"
    reading += f" with respect to {all_shown(dict.fromkeys(variables))}"
    reading += (
        f" at {listing([shown(sp.Eq(*pair, evaluate=False)) for pair in at])}." if at else "."
    )
    return tasks.Differentiate(subject.value, tuple(variables), at, reading=reading)


def _without_differential(formulas: Formulas) -> list[sp.Symbol]:
    """Takes the dx of `integrate x^2 dx`, and gives its variable."""
    for index, formula in enumerate(formulas.left):
        match = re.fullmatch(r"([^∫]*[^∫/*+\-\s])\s*\*?\s*d\s*([a-zα-ω])", formula.token.value)
        if match:
            formulas.left[index] = formulas.read(replace(formula.token, value=match[1]))
            return [formulas.symbol(replace(formula.token, value=match[2]))]
    return []


def integrate(formulas: Formulas) -> tasks.Task:
    named, span = named_variables(formulas) + _without_differential(formulas), one_range(formulas)
    subject = formulas.scalar_subject()
    if isinstance(subject.value, sp.Integral):
        written = as_single_task(subject.value)
        if not isinstance(written, tasks.Integrate) or written.bounds:
            if span or named:
                raise NotUnderstood(f"{subject.token.place} already has its variable and bounds.")
            return evaluation_of(subject)
        named.append(written.variable)
        subject = replace(subject, value=written.expression, latex=to_latex(written.expression))
    x = variable_of(subject, *named, span.variable if span else None)
    reading = f"Integrate {subject.shown} with respect to {shown(x)}"
    if span is None:
        return tasks.Integrate(subject.value, x, reading=f"{reading}.")
    reading += f" from {shown(span.low)} to {shown(span.high)}."
    return tasks.Integrate(subject.value, x, (span.low, span.high), reading=reading)


def evaluation_of(subject: Formula) -> tasks.Task:
    task = as_single_task(subject.value) or tasks.Evaluate(subject.value)
    if isinstance(task, tasks.Evaluate) and any(
        len(limit) == 1
        for integral in subject.value.atoms(sp.Integral)
        for limit in integral.limits
    ):
        raise NotUnderstood(
            "An indefinite integral can stand only by itself, not inside a formula."
        )
    return replace(task, reading=f"Evaluate {subject.shown}.")


def limit(formulas: Formulas) -> tasks.Task:
    approaches, points = formulas.request.take_all("approach"), _points(formulas)
    said_side = formulas.request.take_value("side")
    if len(approaches) + len(points) != 1:
        if not (approaches or points or said_side) and any(
            f.value.has(sp.Limit) for f in formulas.left
        ):
            return evaluation_of(formulas.scalar_subject())
        raise NotUnderstood("A limit needs one point to approach, as in “as x -> 0”.")
    if approaches and not formulas.left and not said_side:
        name, rest = approaches[0]
        written = Token("FORMULA", f"lim {name.value}->{rest.value}", rest.written, rest.start)
        return evaluation_of(formulas.read(written))
    if approaches:
        name, target = approaches[0]
        mark = re.search(r"(?<=.)(?:\^?([-+])|\^[{(]\s*([-+])\s*[)}])$", target.value)
        if mark:
            target = replace(target, value=target.value[: mark.start()])
            if said_side and _SIDES[mark[1] or mark[2]] != said_side:
                raise NotUnderstood(f"{target.place} is approached from two different sides.")
            said_side = mark[1] or mark[2]
        points = [(formulas.symbol(name), formulas.expression(target))]
    subject, side = formulas.scalar_subject(), _SIDES.get(said_side, "both")
    x, point = variable_of(subject, points[0][0]), points[0][1]
    reading = rf"Find the limit of {subject.shown} as ${to_latex(x)} \to {to_latex(point)}$"
    reading += "." if side == "both" else f" from the {side}."
    return tasks.TakeLimit(subject.value, x, point, side, reading=reading)


def taylor(formulas: Formulas, about_zero: bool = False) -> tasks.Task:
    named, points = named_variables(formulas), _points(formulas)
    subject = formulas.scalar_subject()
    if len(points) > 1 or (about_zero and points and points[0][1] != 0):
        raise NotUnderstood("A series is about one point, and a Maclaurin series is about 0.")
    variable, point = points[0] if points else (None, sp.Integer(0))
    if (
        variable is not None
        and variable.name in ("a", "c", "x_0")
        and not subject.value.has(variable)
    ):
        variable = None
    x = variable_of(subject, *named, variable)
    degree = _degree(formulas, subject.value, x, point)
    centre = shown(sp.Eq(x, point, evaluate=False))
    reading = f"Find the Taylor polynomial of {subject.shown} about {centre}"
    reading += f", up to and including degree {degree}."
    return tasks.TaylorPolynomial(subject.value, x, point, degree, reading=reading)


def _degree(formulas: Formulas, f: sp.Expr, x: sp.Symbol, point: sp.Expr) -> int:
    request = formulas.request
    if (order := request.take_number("order")) is not None:
        return order
    if last := request.take("last term"):
        base, power = formulas.expression(last).as_base_exp()
        if base != x - point or not (power.is_Integer and power > 0):
            raise NotUnderstood(f"{last.place} should be a power of {x - point}.")
        return int(power)
    count = request.take_number("terms")
    if not count or request.take_number("first") not in (None, 1):
        raise NotUnderstood("A series goes on for ever: say how far to go, as in “up to x^5”.")
    try:
        with time_limit(8):
            for size in range(count, _SEARCHED_DEGREE, count + 1):
                polynomial = sp.Poly(sp.series(f.subs(x, x + point), x, 0, size).removeO(), x)
                if polynomial.length() >= count and not polynomial.is_zero:
                    return int(polynomial.monoms()[-count][0])
    except (OutOfTime, sp.PolynomialError, sp.PoleError, NotImplementedError, ValueError):
        pass
    raise NotUnderstood(f"No Taylor series with {count} terms was found: name the degree instead.")


def summation(formulas: Formulas, product: bool = False) -> tasks.Task:
    named, span = named_variables(formulas), one_range(formulas)
    word = "product" if product else "sum"
    if span is None and not named and len(formulas.left) > 1:
        return _of_listed_terms(formulas, word)
    subject = formulas.scalar_subject()
    if span is None and not named and isinstance(subject.value, sp.Product if product else sp.Sum):
        return evaluation_of(subject)
    if span is None or any(span.open_ends):
        raise NotUnderstood(f"A {word} needs its first and last index, as in “for n = 1 to 10”.")
    if span.variable is None and not named and not subject.value.free_symbols:
        raise NotUnderstood(f"{subject.token.place} has no index to run over.")
    k = variable_of(subject, *named, span.variable)
    reading = f"Find the {word} of {subject.shown} for {shown(k)}"
    reading += f" from {shown(span.low)} to {shown(span.high)}."
    return tasks.Summation(subject.value, k, (span.low, span.high), product, reading=reading)


def _of_listed_terms(formulas: Formulas, word: str) -> tasks.Task:
    terms = list(formulas.left)
    for term in terms:
        if not is_scalar(term.value):
            raise NotUnderstood(f"{term.token.place} is not a term of a {word}.")
    formulas.take(*terms)
    value = (sp.Add if word == "sum" else sp.Mul)(*(term.value for term in terms))
    return tasks.Evaluate(value, reading=f"Find the {word} of {all_shown(terms)}.")


def stationary_points(formulas: Formulas, turning: bool = False) -> tasks.Task:
    named, subject = named_variables(formulas), formulas.scalar_subject()
    reading = f"Find the {'turning' if turning else 'stationary'} points of {subject.shown}."
    return tasks.StationaryPoints(
        subject.value, variable_of(subject, *named), turning, reading=reading
    )

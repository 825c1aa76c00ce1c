"""Convergence of series, integrals and sequences, and power series."""

import re
from dataclasses import replace

import sympy as sp

from ...notation import inline
from ...questions.data import take_datum
from ...questions.evaluation import evaluation_of
from ...questions.formulas import OPERATORS, Formulas, listing
from ...questions.request import NotUnderstood, Request, Token
from ...tasks import Task
from ..limits import TakeLimit, of_sequence
from .curves import drop_mentions, graph_of, take_asks
from .power_terms import power_term
from .tasks import Convergence, PowerSeries, SeriesDomain

_BARE_SUM = re.compile(r"∑(?:_\{?([nk])\}?(?![\s}]*=))?(?![_^])\s*")
_BRACED = re.compile(r"\\\{(.+)\\\}(?:_\{[nk]\s*=\s*\d+\}\^\{?∞\}?)?")
_DOMAIN = ("radius", "interval")


def with_bounds_written(request: Request) -> None:
    """Where a series starts changes nothing about its convergence, so books leave it out."""
    signs = [token for token, *_ in request.take_all("sigma")]
    for (token,) in request.take_all("formula"):
        text = "∑ " * bool(signs) + token.value
        if (bare := _BARE_SUM.match(text)) and "value" not in request.slots:
            index = bare[1] or ("n" if re.search(r"(?<![li])n", text) else "k")
            first = 2 if re.search("ln|log", text) else 1
            text = f"∑_{{{index}={first}}}^{{∞}} ({text[bare.end() :]})"
        elif "sequence" in request.slots and (braced := _BRACED.fullmatch(text)):
            text = braced[1]
        request.add("formula", replace(token, value=text))


def _of_power_series(series: sp.Expr, formula: str, asks: tuple[str, ...], is_open: bool) -> Task:
    (n, first, _), (x, *others) = series.limits[0], series.free_symbols
    term = None if others else power_term(series.function, n, first, x)
    if term is None:
        raise NotUnderstood("The series should be a power series, with no other letter.")
    reading = f"Find the {listing(list(asks))} of convergence of {formula}."
    reading += " Leave out the ends of the interval." * is_open
    return SeriesDomain(term, asks, is_open, variables=(x,), reading=reading)


def _to_show(said: list[Token]) -> str:
    words = " ".join(sorted(token.spelling for token in said))
    found = re.fullmatch(
        r"(absolutely )?(?:(conditionally) )?(con|di)verge(?:s|nt)|(收敛|发散)", words
    )
    if found is None:
        raise NotUnderstood("Say what is to be shown: that the series converges, or diverges.")
    how = (found[1] or found[2] or "").strip()
    return f"{'diverges' if found[3] == 'di' or words == '发散' else 'converges'} {how}".strip()


def convergence(formulas: Formulas) -> Task | None:
    request, said, asks = formulas.request, formulas.request.peek("ask"), take_asks(formulas)
    if not asks:
        return None
    if request.take_all("series") and "sequence" in request.slots:
        raise NotUnderstood("Ask about the sequence, or about the series, but not about both.")
    test, wants_value = request.take_value("test"), bool(request.take_all("value"))
    request.take_all("variable")
    drop_mentions(formulas, "x")
    is_reversed = all(re.match("diverge|发散", token.spelling) for token in said)
    is_plain = asks == ("converges",)
    if request.take_all("sequence"):
        limit = of_sequence(formulas)
        assert isinstance(limit, TakeLimit)
        if test or not is_plain:
            raise NotUnderstood("Only whether a sequence converges, and its limit, are found.")
        reading = limit.reading.replace("Find the limit of", "Decide on the convergence of")
        subject = sp.Limit(limit.expression, limit.variable, sp.oo)
        task = Convergence(subject, is_reversed=is_reversed, variables=(), reading=reading)
        return limit if wants_value else task
    formula = formulas.scalar_subject()
    subject = formula.value
    is_series = isinstance(subject, sp.Sum) and subject.limits[0][2] == sp.oo
    is_integral = isinstance(subject, sp.Integral) and len(subject.limits[0]) == 3
    if (
        not (is_series or is_integral)
        or len(subject.limits) > 1
        or subject.function.has(*OPERATORS)
    ):
        raise NotUnderstood(f"{formula.token.place} should be an infinite series or an integral.")
    if wants_value and is_plain and not test:
        return evaluation_of(formula)
    if wants_value or (is_integral and (test or not is_plain or subject.free_symbols)):
        raise NotUnderstood("Ask for the value, or for a test of convergence, but not for both.")
    if subject.free_symbols:
        if is_reversed or "absolutely" in asks or test not in ("", "ratio"):
            raise NotUnderstood("For a power series, ask for the radius or the interval.")
        if {"open interval", "interval"} <= set(asks):
            raise NotUnderstood("Ask for the interval with its ends, or without, but not for both.")
        domain = tuple(dict.fromkeys("radius" if ask == "radius" else "interval" for ask in asks))
        return _of_power_series(subject, formula.shown, domain, "open interval" in asks)
    if set(asks) & {*_DOMAIN, "open interval"}:
        raise NotUnderstood(f"{formula.token.place} is not a power series: it has no variable.")
    absolutely = "absolutely" in asks
    how = "absolutely, converges conditionally or diverges" if absolutely else "or diverges"
    reading = (
        f"Decide whether {formula.shown} converges {how}{f', by the {test} test' * bool(test)}."
    )
    to_show = _to_show(said) if is_series and request.take_all("show") else ""
    return Convergence(
        subject, absolutely, test, to_show, is_reversed, variables=(), reading=reading
    )


def _centre(formulas: Formulas) -> tuple[sp.Symbol | None, sp.Expr]:
    named, centres = None, {take_datum(formulas, "a", "c", "x_0")}
    for (token,) in formulas.request.take_all("at"):
        if token.value not in ("a", "c") or centres == {None}:
            letter, value = formulas.assignment(token)
            named = letter if letter and letter.name not in ("a", "c", "x_0") else None
            centres.add(value)
    for (token,) in formulas.request.take_all("powers"):
        offset = formulas.expression(token)
        (named,) = offset.free_symbols
        centres.add(named - offset)
    centre, *others = centres - {None} or {sp.S.Zero}
    if others or centre is None or not (centre.is_number and centre.is_real):
        raise NotUnderstood("A power series is about one number.")
    return named, centre


def power_series(formulas: Formulas) -> Task | None:
    asks, slots = take_asks(formulas), formulas.request.slots
    is_asked = "powers" in slots or {"series", "maclaurin"} & set(asks)
    if not is_asked or slots.keys() & {"order", "terms", "last term", "range"}:
        return None
    if any(formula.value.has(sp.Sum) for formula in formulas.left):
        return None
    named, centre = _centre(formulas)
    graph, formula = graph_of(formulas, named)
    if ("maclaurin" in asks and centre != 0) or graph.up.free_symbols != {graph.x}:
        raise NotUnderstood("A series is of a function of one letter, and Maclaurin's is about 0.")
    domain = [ask for ask in _DOMAIN if ask in asks]
    reading = f"Find the power series of {formula} about {inline(sp.Eq(graph.x, centre))}"
    reading += f", and its {listing(domain)} of convergence." if domain else "."
    return PowerSeries(graph.up, centre, ("series", *domain), variables=(graph.x,), reading=reading)

"""Linear equations: their coefficients, fundamental sets and Wronskians."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

import sympy as sp

from ...notation import inline, to_latex
from ...proving.identities import is_identically_zero
from ...questions.formulas import all_shown
from ...questions.request import NotUnderstood, quoted
from ...tasks import Task, with_letters_replaced
from ..odes import SolveOde
from ..sentences import Reader
from .signals import scalar
from .tasks import (
    AbelWronskian,
    FundamentalSet,
    ReducedOde,
    Wronskian,
)
from .wording import Said

_KNOWN = r"[a-z]_\{?1\}? ?(?:\( ?[a-z] ?\))? ?=(.+)"
_HALF_LINE = r"\( ?0 ?, ?\+?(?:∞|inf(?:inity)?|oo) ?\)|[xt] ?> ?0"
_HIGHEST_ORDER = 12


def _with_primes(text: str) -> str:
    """For `(D - 1)^2 y = x`, in which D is the derivative."""
    match = re.fullmatch(r"([-+\dD\s()^{}*]*D[-+\dD\s()^{}*]*)([yx]) ?=(.*)", text)
    if match is None or "D" in match[3]:
        return text
    y = sp.Symbol(match[2])
    operator = sp.Poly(scalar(f"{match[1]} * {y}") / y, sp.Symbol("D"))
    if operator.free_symbols_in_domain or operator.degree() > _HIGHEST_ORDER:
        raise NotUnderstood(f"{quoted(text)} should be a polynomial in D, applied to {y}.")
    terms = (f"({to_latex(c)}) {y}{chr(39) * k}" for (k,), c in operator.terms())
    return f"{' + '.join(terms)} = {match[3]}"


def ode_in(formulas: Sequence[str], by_phrases: Reader, instruction: str = "solve") -> SolveOde:
    """The equation and its conditions, as the core reads them."""
    task = by_phrases(f"{instruction} {', '.join(map(_with_primes, formulas))}")
    if not isinstance(task, SolveOde):
        raise NotUnderstood("The question does not give a differential equation.")
    return task


def fields_of(ode: SolveOde, **changes: Any) -> dict[str, Any]:
    return {each.name: getattr(ode, each.name) for each in fields(SolveOde)} | changes


def coefficients_of(ode: SolveOde) -> tuple[tuple[sp.Expr, ...], sp.Expr]:
    """Those of one linear equation, and its forcing term."""
    y, form = ode.functions[0], ode.equations[0].lhs - ode.equations[0].rhs
    slots = sp.symbols(f"d:{sp.ode_order(form, y) + 1}", cls=sp.Dummy)
    form = form.xreplace({y.diff(ode.variable, k): slot for k, slot in enumerate(slots)})
    found = tuple(form.diff(slot) for slot in slots)
    if len(ode.equations) > 1 or sp.Tuple(*found).has(*slots) or sp.expand(found[-1]) == 0:
        raise NotUnderstood("This needs one linear differential equation.")
    return found, -form.xreplace(dict.fromkeys(slots, sp.S.Zero))


def initial_values(ode: SolveOde, point: sp.Expr) -> tuple[sp.Expr, ...]:
    """Empty unless the conditions are just the values of y, y' and so on at the point."""
    conditions = sorted(ode.conditions, key=lambda each: each.order)
    wanted = [(k, point) for k in range(sp.ode_order(ode.equations[0], ode.functions[0]))]
    is_complete = [(each.order, each.point) for each in conditions] == wanted
    return tuple(each.value for each in conditions) if is_complete else ()


def equation_shown(name: str, coefficients: Sequence[sp.Expr], forcing: sp.Expr) -> str:
    text = ""
    for k, c in reversed(list(enumerate(coefficients))):
        is_negative = c.could_extract_minus_sign() and not c.is_Add
        size = to_latex(-c if is_negative else c)
        factor = rf"\left({size}\right)" if c.is_Add else "" if size == "1" else f"{size} "
        derivative = name + ("'" * k if k < 4 else f"^{{({k})}}")
        text += f" {'-' if is_negative else '+'} {factor}{derivative}" * (c != 0)
    return f"{text.removeprefix(' + ').strip()} = {to_latex(forcing)}"


def take_kind(said: Said, ode: SolveOde) -> None:
    """ "The homogeneous equation" of one that is not homogeneous is another equation."""
    said.take("kind")
    if "homogeneous" in said.tags:
        x, y, k = ode.variable, ode.functions[0], sp.Dummy(positive=True)
        form, slope, height = ode.equations[0].lhs - ode.equations[0].rhs, sp.Dummy(), sp.Dummy()
        plain = form.xreplace({y.diff(x): slope, y: height})
        scaled = plain.xreplace({x: k * x, height: k * height})
        is_first = sp.ode_order(form, y) == 1
        if form.subs(y, 0).doit() == 0 or (is_first and not sp.simplify(scaled / plain).has(slope)):
            said.take("homogeneous")


def _with_known(said: Said, by_phrases: Reader) -> tuple[SolveOde, sp.Expr | None]:
    """The equation, and the solution y_1 if one is given."""
    given = said.matching(_KNOWN)
    if said.take("is solution") and not given:
        given = said.matching(r"y ?(?:\( ?[a-z] ?\))? ?=([^']+)")
    is_positive, is_general = bool(said.matching(_HALF_LINE)), said.take("general")
    ode = ode_in(said.rest(), by_phrases, "general solution of" if is_general else "solve")
    take_kind(said, ode)
    known = scalar(given[0][1], said.chosen) if given else None
    if known is not None:
        t = sp.Symbol("t")
        if known.has(t) and not sp.Tuple(*coefficients_of(ode)).has(ode.variable):
            ode = with_letters_replaced(ode, {ode.variable: t})
            ode = replace(ode, reading=ode.reading.replace(r"\left(x \right)", r"\left(t \right)"))
        coefficients, x = coefficients_of(ode)[0], ode.variable
        residual = sp.Add(*(c * known.diff(x, k) for k, c in enumerate(coefficients)))
        if len(given) > 1 or len(coefficients) != 3:
            raise NotUnderstood("One solution may be given, of an equation of the second order.")
        if is_identically_zero(known, [x]) or not is_identically_zero(residual, [x]):
            raise NotUnderstood(f"{inline(known)} was not found to solve the homogeneous equation.")
    if is_positive and any(not each.point.is_nonnegative for each in ode.conditions):
        raise NotUnderstood("A condition lies outside the interval on which the equation is set.")
    if is_positive:
        reading = f"{ode.reading} Take ${ode.variable} > 0$."
        ode = replace(ode, positive=ode.positive | {ode.variable}, reading=reading)
    return ode, known


def _on_half_line(ode: SolveOde) -> SolveOde:
    """Books solve an equation that is singular at 0 to the right of it."""
    x = ode.variable
    is_left = any(not each.point.is_positive for each in ode.conditions)
    coefficients, forcing = coefficients_of(ode)
    has_root = any(p.base == x and not p.exp.is_Integer for p in forcing.atoms(sp.Pow))
    is_singular = coefficients[-1].subs(x, 0) == 0 or has_root or forcing.has(sp.log(x))
    if x in ode.positive or is_left or not is_singular:
        return ode
    return replace(ode, positive=ode.positive | {x}, reading=f"{ode.reading} Take ${x} > 0$.")


def _homogeneous(ode: SolveOde) -> tuple[tuple[sp.Expr, ...], str]:
    coefficients, forcing = coefficients_of(ode)
    if forcing != 0 or ode.conditions:
        raise NotUnderstood("This needs a homogeneous equation, with no conditions.")
    text = f"${equation_shown(ode.functions[0].name, coefficients, forcing)}$"
    return coefficients, text + f", for ${ode.variable} > 0$" * (ode.variable in ode.positive)


def linear(said: Said, by_phrases: Reader) -> Task | None:
    is_set, is_second = said.take("set"), said.take("second")
    is_general = "general" in said.tags
    if not (said.take("solve", "all") or is_general or is_set or is_second):
        raise NotUnderstood("Say what is asked of the equation, such as “solve”.")
    method = "reduction of order" if said.take("reduction") else None
    ode, known = _with_known(said, by_phrases)
    if known is None and not is_set:
        return None if is_second else replace(ode, method=method)
    ode = _on_half_line(ode)
    given = "" if known is None else f" One solution{{}} is {inline(known)}."
    if not (is_set or is_second):
        reading = ode.reading + given.replace("{}", " of the homogeneous equation", 1)
        return ReducedOde(**fields_of(ode, reading=reading, method=method), known=known)
    coefficients, text = _homogeneous(ode)
    if is_second and known is None:
        raise NotUnderstood("A second solution needs a first one, such as y_1 = x.")
    asked = "a second, independent solution" if is_second else "a fundamental set of solutions"
    reading = f"Find {asked} of {text}.{given.replace('{}', '', 1)}"
    return FundamentalSet(
        ode, coefficients, known, is_second, reading=reading, positive=ode.positive, method=method
    )


def _abel(said: Said, by_phrases: Reader) -> Task:
    said.take("solutions", "solve", "set")
    starts = said.matching(r"W ?\(([^(),]+)\) ?=(.+)")
    ode, known = _with_known(said, by_phrases)
    start = tuple(scalar(text) for match in starts for text in match.groups())
    if len(starts) > 1 or not all(each.is_number for each in start):
        raise NotUnderstood("One value of the Wronskian may be given, such as W(1) = 2.")
    ode = ode if start and not start[0].is_positive else _on_half_line(ode)
    coefficients, text = _homogeneous(ode)
    reading = f"Find the Wronskian of a fundamental set of solutions of {text}"
    reading += ", with $W({}) = {}$.".format(*map(to_latex, start)) if start else "."
    return AbelWronskian(
        coefficients, ode.variable, start, known, reading=reading, positive=ode.positive
    )


def _listed(said: Said, items: list[str]) -> list[str]:
    """The functions, without the names that point to them, as in "of f and g, where f = ..."."""
    heads = [re.split(r" ?[(=]", each)[0] for each in items if "=" in each]
    if heads and [each.partition("(")[0] for each in items[: -len(heads)]] == heads:
        items = items[len(heads) :]
    for each in items[1:]:
        if not re.fullmatch(r"[,;]? ?(?:and|和|与)?", said.joints[each]):
            raise NotUnderstood(f"{quoted(each)} is not part of one list of functions.")
    return items


def wronskian(said: Said, by_phrases: Reader) -> Task:
    said.take("wronskian")
    if any("=" in each and re.search(r"'|d\^|D", each) for each in said.formulas):
        return _abel(said, by_phrases)
    is_positive, items = bool(said.matching(_HALF_LINE)), said.rest()
    items = _listed(said, items)
    if len(items) == 1 and (group := re.fullmatch(r"W? ?(?:\\?\{|[(\[])(.*?)\\?[)\]}]", items[0])):
        items = group[1].split(",")
    named = [re.fullmatch(r"(?:([a-z](?:_\{?\d\}?)?) ?(?:\([a-z]\))? ?=)?(.+)", i) for i in items]
    labels = [match[1] for match in named if match and match[1]]
    functions = tuple(scalar(match[2], said.chosen) for match in named if match)
    letters = [x for x in sp.symbols("x t theta") if sp.Tuple(*functions).has(x)]
    if not 2 <= len(functions) <= 6 or len(letters) != 1 or labels != sorted(set(labels)):
        raise NotUnderstood("A Wronskian needs from two to six functions of x or of t, in order.")
    for letter in sp.Tuple(*functions).free_symbols:
        if letter in functions and letter not in letters:
            raise NotUnderstood(f"{inline(letter)} may be a function, and is not defined.")
    at = said.value("at")
    point = None if at is None else scalar(at)
    reading = f"Find the Wronskian of {all_shown(functions)}"
    reading += "." if point is None else f", at ${letters[0]} = {to_latex(point)}$."
    positive = frozenset(letters if is_positive else ())
    return Wronskian(functions, letters[0], point, reading=reading, positive=positive)

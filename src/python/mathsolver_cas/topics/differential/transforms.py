"""Laplace transforms, initial value problems by them, and Fourier series."""

import re
from dataclasses import replace
from typing import Literal, cast

import sympy as sp

from ...notation import inline, to_latex
from ...questions.request import NotUnderstood
from ...tasks import Task
from ..sentences import Reader
from . import signals
from .equations import coefficients_of, equation_shown, initial_values, ode_in
from .tasks import ForcedProblem, FourierSeries, InverseTransform, Transform
from .wording import Said

METHOD = "Laplace transforms"
DEFINITION = "the definition"

_DEFINITION = re.compile(r"([a-zA-Z]) ?\( ?([a-z]) ?\) ?=")


def _variable(items: list[str], usual: str) -> sp.Symbol:
    """The one in `f(t) = ...`, or else the first of the usual letters that is written."""
    if named := _DEFINITION.match(items[0]):
        return sp.Symbol(named[2])
    text = re.sub(
        r"\\[a-z]+|sinh?|cosh?|exp|sqrt|delta|step|abs|pi|otherwise", " ", " ".join(items)
    )
    return sp.Symbol(next((letter for letter in usual if letter in text), usual[0]))


def _subject(said: Said) -> list[str]:
    """The formulas, without a name that only points to them, as in "the transform of f(t), if"."""
    heads = {m[0].rstrip(" =") for each in said.formulas if (m := _DEFINITION.match(each))}
    items = [each for each in said.rest() if each not in heads | {head[0] for head in heads}]
    if not items:
        raise NotUnderstood("The question does not give a function to work on.")
    return items


def _notes(value: sp.Expr) -> tuple[str, ...]:
    meanings = {
        sp.Heaviside: "$u$ is the unit step.",
        sp.DiracDelta: r"$\delta$ is the unit impulse.",
    }
    return tuple(text for kind, text in meanings.items() if value.has(kind))


def laplace(said: Said) -> Task:
    items = _subject(said)
    said.take("by table")
    if said.take("inverse"):
        s = _variable(items, "sp")
        (text, *said.formulas), t = signals.without_name(items), sp.Symbol("t")
        transform = signals.scalar(text, said.chosen)
        if transform.has(t) or (transform.free_symbols and not transform.has(s)):
            raise NotUnderstood("A Laplace transform should be a function of s.")
        reading = f"Find the inverse Laplace transform of {inline(transform)}."
        return InverseTransform(transform, s, t, reading=reading)
    said.take("transform")
    t, s = _variable(items, "tx"), sp.Symbol("s")
    function = signals.from_zero_on(signals.without_name(items), t, said.chosen)
    others = function.free_symbols & set(sp.symbols("s t x y f"))
    # In sin 2τ the letter is the variable under another name, and not a constant.
    is_constant = function.is_number or function in sp.symbols("a b c k A C K")
    if others - {t} or t.name not in "tx" or not (function.has(t) or is_constant):
        raise NotUnderstood("The function to be transformed should be a formula in t.")
    signals.impulses(function, t)
    return Transform(
        function,
        t,
        s,
        reading=f"Find the Laplace transform of {inline(function)}, a function of ${t}$.",
        conventions=_notes(function),
        method=DEFINITION if said.take("by definition") else None,
    )


def _forcing_apart(formulas: list[str], said: Said) -> tuple[list[str], dict[sp.Symbol, sp.Expr]]:
    """With a letter for each step and impulse, and for a forcing term that is given in pieces."""
    unknowns = set(re.findall(r"([a-zA-Z])'", " ".join(formulas)))
    is_start = [bool(re.match(r"[a-zA-Z]'* ?\([^a-z]*\) ?=", each)) for each in formulas]
    starts = [each for each, found in zip(formulas, is_start, strict=True) if found]
    items = [each for each in formulas if each not in starts]
    if len(items) == 2 and re.fullmatch(r"[tx] ?>=? ?0", items[1]):
        items.pop()
    if not items:
        raise NotUnderstood("The question does not give a differential equation.")
    equation, whole, meanings = items[0], sp.Symbol("Z_70"), {}
    named = _DEFINITION.match(items[1]) if len(items) > 1 else None
    if named and named[1] not in unknowns and f"{named[1]}({named[2]})" in equation:
        equation = equation.replace(f"{named[1]}({named[2]})", "(Z_{70})")
        pieces = signals.without_name(items[1:])
        meanings[whole] = signals.from_zero_on(pieces, sp.Symbol(named[2]), said.chosen)
    elif len(items) > 1 and signals.is_condition(items[1]):
        left, _, first = equation.partition("=")
        equation, pieces = f"{left} = Z_{{70}}", [first, *items[1:]]
        meanings[whole] = signals.from_zero_on(pieces, _variable(pieces, "tx"), said.chosen)
    else:
        starts += items[1:]
    if unknowns & {letter.name for letter in sp.Tuple(*meanings.values()).free_symbols}:
        raise NotUnderstood("Only the forcing term may be given in pieces, and not the equation.")
    equation, switches = signals.with_placeholders(equation, unknowns)
    return [equation, *starts], meanings | switches


def forced(said: Said, by_phrases: Reader) -> Task | None:
    """None unless the transform is asked for, or the equation has steps, impulses or pieces."""
    is_asked = said.take("by transform")
    if not is_asked and not re.search(r"δ|delta|[dD]irac|[uUH][_(}]|<", " ".join(said.formulas)):
        return None
    formulas, meanings = _forcing_apart(said.formulas, said)
    if not meanings and not is_asked:
        return None
    said.rest()
    said.require_solving()
    said.take("kind")
    ode = ode_in(formulas, by_phrases)
    method = METHOD if is_asked else None
    if len(ode.equations) > 1 and not meanings:
        return replace(ode, method=method)
    coefficients, forcing = coefficients_of(ode)
    t, name = ode.variable, ode.functions[0].name
    is_named = forcing.has(t) or re.search(rf"d\}}? ?{t}|\({t}\)", formulas[0])
    is_plain = not sp.Tuple(*coefficients).has(t, *meanings) and forcing.is_polynomial(
        *meanings, sp.Dummy()
    )
    forcing = forcing.xreplace(meanings)
    t = t if is_named or (forcing.has(t) and not forcing.has(sp.Symbol("t"))) else sp.Symbol("t")
    start = initial_values(ode, sp.S.Zero)
    if not is_plain or not start or sp.Tuple(forcing, *coefficients, *start).has(sp.Symbol("s")):
        if not meanings:
            return replace(ode, method=method)
        raise NotUnderstood("Steps and impulses need constant coefficients, and all values at 0.")
    if len(forcing.free_symbols & set(sp.symbols("t x"))) > 1 or sp.Tuple(*coefficients).has(t):
        raise NotUnderstood("The equation should have one variable.")
    signals.impulses(forcing, t)
    values = (f"${name}{chr(39) * k}(0) = {to_latex(value)}$" for k, value in enumerate(start))
    equation = equation_shown(name, coefficients, forcing)
    reading = f"Solve ${equation}$ for ${t} > 0$, with {' and '.join(values)}."
    return ForcedProblem(
        name,
        t,
        coefficients,
        forcing,
        start,
        reading=reading,
        conventions=_notes(forcing),
        method=method,
    )


def fourier(said: Said) -> Task:
    kind = cast(Literal["full", "sine", "cosine"], said.value("fourier"))
    said.take("periodic")
    repeats = said.matching(r"([a-zA-Z]) ?\(([a-z]) ?\+([^()]+)\) ?= ?\1 ?\(\2\)")
    periods = [match[3] for match in repeats] + list(filter(None, [said.value("period")]))
    items = _subject(said)
    if signals.is_condition(items[0]):
        items = [*items[1:], items[0]]
    x = _variable(items, "xtθ")
    x = sp.Symbol("theta") if x.name == "θ" else x
    items, whole = signals.without_name(items), None
    if len(items) == 1:
        raise NotUnderstood("A Fourier series needs an interval, as in “on (-pi, pi)”.")
    if len(items) % 2 and signals.is_condition(items[-1]):
        whole = signals.span_of(items.pop(), x)
    given = signals.pieces_in(items, x, said.chosen)
    low, high = whole or (given[0].low, given[-1].high)
    if (given[0].low, given[-1].high) == (-sp.oo, sp.oo) and len(given) > 1:
        given[0], given[-1] = given[0]._replace(low=low), given[-1]._replace(high=high)
        given = [piece for piece in given if piece.low != piece.high]
    if (given[0].low, given[-1].high) != (low, high) or sp.Tuple(low, high).has(sp.oo, -sp.oo):
        raise NotUnderstood("The function must be given on the whole of one finite interval.")
    if any(signals.order_of(a, b) >= 0 or f.has(sp.DiracDelta) for a, b, f in given):
        raise NotUnderstood("Each piece needs a plain formula, and an interval with rising ends.")
    if any(w.has(*sp.symbols("k m n")) for *_, f in given for w in f.atoms(sp.sin, sp.cos)):
        raise NotUnderstood("A frequency k, m or n may be a whole number: use a number or a.")
    if kind != "full" and low != 0:
        raise NotUnderstood(f"A {kind} series needs a function on an interval that starts at 0.")
    period = (high - low) * (1 if kind == "full" else 2)
    if any(sp.expand(signals.scalar(text) - period) != 0 for text in periods):
        raise NotUnderstood("The period does not fit the interval on which the function is given.")
    pieces = [(*each,) for a, b, f in given for each in signals.stretches(f, x, a, b)]
    parts = " and ".join(f"{inline(f)} on {inline(sp.Tuple(a, b))}" for a, b, f in given)
    name = "Fourier series" if kind == "full" else f"Fourier {kind} series"
    reading = f"Find the {name}, with period {inline(period)}, of {parts}."
    return FourierSeries(tuple(pieces), x, kind, reading=reading)

"""Antiderivatives and definite integrals."""

import re
from dataclasses import dataclass, replace

import sympy as sp

from ..notation import inline, to_latex
from ..questions.evaluation import evaluation_of
from ..questions.formulas import OPERATORS, Formulas
from ..questions.request import NotUnderstood, Request
from ..questions.variables import named_variables, one_range, variable_of
from ..tasks import Interval, Task

_X = sp.Symbol("x")
_USUAL_CONSTANTS = {*"abckmnpq", "alpha", "beta", "lambda", "omega"}
"""Beside these letters alone, x is the variable."""
_LAST_DIFFERENTIAL = re.compile(r"(.*[^/*+\-\s])\s*\*?\s*(?<!mo)d\s*([a-zα-ω]|theta)", re.DOTALL)
_DIFFERENTIAL = re.compile(
    r"(?:^|(?<=[\w)}]\s)|(?<=[{(]))d\s*[r-zθ](?=\s*(?:/(?!\s*d)|\}\s*\{(?!\s*d)|$))"
)


@dataclass(frozen=True)
class Integrate(Task):
    """An antiderivative, or with bounds a definite integral."""

    expression: sp.Expr
    variable: sp.Symbol
    bounds: Interval | None = None


def take_differential(request: Request) -> None:
    """The dx of `integrate 1/x dx` names the variable. That of `dx/x` needs the integral sign."""
    for (token,) in request.take_all("formula"):
        last = None if "∫" in token.value else _LAST_DIFFERENTIAL.fullmatch(token.value)
        if last:
            if _DIFFERENTIAL.search(last[1]):
                raise NotUnderstood(f"{token.place} has two differentials: write ∫ for each.")
            request.add("variable", replace(token, kind="NAME", value=last[2]))
        text = last[1] if last else token.value
        is_inside = "∫" not in text and _DIFFERENTIAL.search(text)
        request.add("formula", replace(token, value=f"∫ {text}" if is_inside else text))


def integrate(formulas: Formulas) -> Task:
    named, span = named_variables(formulas), one_range(formulas)
    subject = formulas.scalar_subject()
    if isinstance(subject.value, sp.Integral):
        integrand, (variable, *bounds), *outer = subject.value.args
        if bounds or outer or integrand.has(*OPERATORS):
            if span or named:
                raise NotUnderstood(f"{subject.token.place} already has its variable and bounds.")
            return evaluation_of(subject)
        named.append(variable)
        subject = replace(subject, value=integrand, latex=to_latex(integrand))
    named += [span.variable] if span and span.variable is not None else []
    letters = {letter.name for letter in subject.value.free_symbols}
    is_bound = span is not None and sp.Tuple(span.low, span.high).has(_X)
    is_usual = letters - _USUAL_CONSTANTS == {"x"} and subject.tree.kind != "relation"
    x = _X if is_usual and not named and not is_bound else variable_of(subject, *named)
    reading = f"Integrate {subject.shown} with respect to {inline(x)}"
    if span is None:
        return Integrate(subject.value, x, reading=f"{reading}.")
    reading += f" from {inline(span.low)} to {inline(span.high)}."
    return Integrate(subject.value, x, (span.low, span.high), reading=reading)

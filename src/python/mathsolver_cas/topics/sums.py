"""Sums and products, finite or infinite."""

from dataclasses import dataclass
from itertools import pairwise

import sympy as sp

from ..notation import inline
from ..questions.evaluation import evaluation_of
from ..questions.formulas import Formulas, all_shown, is_scalar
from ..questions.request import NotUnderstood
from ..questions.variables import named_variables, one_range, variable_of
from ..tasks import Evaluate, Interval, Task


@dataclass(frozen=True)
class Summation(Task):
    term: sp.Expr
    index: sp.Symbol
    bounds: Interval
    product: bool = False


def summation(formulas: Formulas, product: bool = False) -> Task:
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
    reading = f"Find the {word} of {subject.shown} for {inline(k)}"
    reading += f" from {inline(span.low)} to {inline(span.high)}."
    return Summation(subject.value, k, (span.low, span.high), product, reading=reading)


def _of_listed_terms(formulas: Formulas, word: str) -> Task:
    terms = list(formulas.left)
    for term in terms:
        if not is_scalar(term.value):
            raise NotUnderstood(f"{term.token.place} is not a term of a {word}.")
    # In "1,5 and 2,5" every number is joined to its neighbour by a comma alone.
    joined = [b.token.start == a.token.start + len(a.token.written) + 1 for a, b in pairwise(terms)]
    if len(terms) > 3 and all(is_joined == (n % 2 == 0) for n, is_joined in enumerate(joined)):
        raise NotUnderstood("These commas may be decimal commas: write decimals with a point.")
    formulas.take(*terms)
    value = (sp.Add if word == "sum" else sp.Mul)(*(term.value for term in terms))
    return Evaluate(value, reading=f"Find the {word} of {all_shown(terms)}.")

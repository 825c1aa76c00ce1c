"""Derivatives of any order, at a point or not."""

from dataclasses import dataclass

import sympy as sp

from ..notation import inline
from ..questions.formulas import Formulas, all_shown, listing
from ..questions.request import NotUnderstood
from ..questions.variables import named_variables, points_of, variable_of
from ..tasks import Task

_MOST_ORDER = 100


@dataclass(frozen=True)
class Differentiate(Task):
    """A derivative; `variables` is (x, x) for the second one."""

    expression: sp.Expr
    variables: tuple[sp.Symbol, ...]
    at: tuple[tuple[sp.Symbol, sp.Expr], ...] = ()
    guards: tuple[sp.Expr, ...] = ()


def differentiate(formulas: Formulas) -> Task:
    order = formulas.request.take_number("order")
    named, points = named_variables(formulas), points_of(formulas)
    # A letter that is given a number names a point, so it must outlast the differentiation.
    numbered = [
        f for f in formulas.left if isinstance(f.defined_name, sp.Symbol) and f.value.rhs.is_number
    ]
    numbered = numbered[1:] if len(numbered) == len(formulas.left) else numbered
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
        letters = subject.value.free_symbols
        if not named and letters and not set(only_point) <= {None, *letters}:
            raise NotUnderstood("The point should give a value to the variable of the function.")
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
        f" at {listing([inline(sp.Eq(*pair, evaluate=False)) for pair in at])}." if at else "."
    )
    return Differentiate(subject.value, tuple(variables), at, subject.guards, reading=reading)

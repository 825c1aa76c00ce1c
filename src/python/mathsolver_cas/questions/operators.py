"""Turns an operator written in notation, such as an integral sign, into its task."""

from collections.abc import Callable

import sympy as sp

from .. import tasks

OPERATORS = (sp.Integral, sp.Derivative, sp.Limit, sp.Sum, sp.Product, sp.Determinant)

_SIDES: dict[str, tasks.Side] = {"+": "right", "-": "left", "+-": "both"}


def peel(operator: sp.Basic) -> tuple[tasks.Task, Callable[[sp.Expr], sp.Expr]]:
    """The task of the innermost operation, and what puts the outer ones back on its result."""
    if isinstance(operator, sp.Derivative):
        variables = [x for x, count in operator.variable_count for _ in range(count)]
        return tasks.Differentiate(operator.expr, tuple(variables)), _itself
    if isinstance(operator, sp.Limit):
        f, x, point, side = operator.args
        return tasks.TakeLimit(
            f, x, point, "both" if point.is_infinite else _SIDES[str(side)]
        ), _itself
    if isinstance(operator, sp.Determinant):
        return tasks.MatrixQuestion("determinant", operator.arg), _itself
    (x, *bounds), *outer = operator.limits
    task: tasks.Task
    if isinstance(operator, sp.Integral):
        task = tasks.Integrate(operator.function, x, (bounds[0], bounds[1]) if bounds else None)
    else:
        product = isinstance(operator, sp.Product)
        task = tasks.Summation(operator.function, x, (bounds[0], bounds[1]), product)
    return task, (lambda inner: operator.func(inner, *outer)) if outer else _itself


def _itself(value: sp.Expr) -> sp.Expr:
    return value


def as_single_task(expression: sp.Basic) -> tasks.Task | None:
    """The task, if the expression is one operator on plain operands."""
    if isinstance(expression, sp.Subs) and isinstance(expression.expr, sp.Derivative):
        inner = as_single_task(expression.expr)
        if isinstance(inner, tasks.Differentiate):
            at = tuple(zip(expression.variables, expression.point, strict=True))
            return tasks.Differentiate(inner.expression, inner.variables, at)
    if not isinstance(expression, OPERATORS) or any(
        part.has(*OPERATORS) for part in expression.args
    ):
        return None
    return None if len(getattr(expression, "limits", ())) > 1 else peel(expression)[0]

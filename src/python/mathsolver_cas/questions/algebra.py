"""Builders for values, forms of an expression and questions about a matrix."""

from dataclasses import replace
from functools import reduce

import sympy as sp

from .. import tasks
from .calculus import evaluation_of, integrate
from .formulas import Formulas, all_shown
from .operators import OPERATORS
from .request import NotUnderstood

_VERBS: dict[tasks.Form, str] = {
    "simplify": "Simplify {}",
    "factor": "Factorise {}",
    "expand": "Expand {}",
    "partial fractions": "Write {} in partial fractions",
    "complete the square": "Complete the square in {}",
}


def evaluate(formulas: Formulas, told_to: bool = True) -> tasks.Task:
    if (
        any(isinstance(f.value, sp.Integral) for f in formulas.left)
        and "range" in formulas.request.slots
    ):
        return integrate(formulas)
    for (token,) in formulas.request.take_all("at"):
        formulas.left.append(formulas.read(token))
    numbered = [
        f for f in formulas.left if isinstance(f.defined_name, sp.Symbol) and f.value.rhs.is_number
    ]
    variables = {
        x for f in formulas.left for d in f.value.atoms(sp.Derivative) for x in d.variables
    }
    point = [formula for formula in numbered if formula.defined_name in variables]
    formulas.take(*point)
    subject = formulas.subject()
    task = evaluation_of(subject)
    if point:
        if not isinstance(task, tasks.Differentiate) or task.at:
            raise NotUnderstood(f"{point[0].token.place} has no part in a question of this kind.")
        reading = f"Evaluate {subject.shown} at {all_shown(point)}."
        return replace(task, at=tuple(formula.value.args for formula in point), reading=reading)
    value = subject.value
    if any(guard.has(sp.zoo, sp.nan) for guard in subject.guards):
        raise NotUnderstood(f"{subject.token.place} is undefined for those values.")
    pending = value.is_Matrix or value.has(*OPERATORS) or r"\text{where" in subject.latex
    if value.free_symbols and not told_to and not pending:
        raise NotUnderstood(
            f"The question does not say what to do with {subject.token.place}: simplify, factor, "
            "differentiate or plot it, for instance."
        )
    return task


def rewrite(formulas: Formulas, form: tasks.Form) -> tasks.Task:
    over: tasks.Numbers = "unstated"
    if form == "factor":
        said = formulas.request.take_value("numbers")
        over = "real" if said == "real" else "complex" if said == "complex" else "unstated"
    subject = formulas.subject()
    if subject.value.has(*OPERATORS) and form == "simplify":
        return evaluation_of(subject)
    field = "" if over == "unstated" else f" over the {over} numbers"
    reading = f"{_VERBS[form].format(subject.shown)}{field}."
    return tasks.Rewrite(form, subject.value, over, subject.guards, reading=reading)


def common_measure(formulas: Formulas, greatest: bool) -> tasks.Task:
    name = "greatest common divisor" if greatest else "least common multiple"
    values = [formula.value for formula in formulas.left]
    if len(values) < 2 or not all(isinstance(value, sp.Integer) for value in values):
        raise NotUnderstood(f"The {name} needs two or more whole numbers.")
    formulas.take(*formulas.left)
    reading = f"Find the {name} of {all_shown(values)}."
    return tasks.Evaluate(reduce(sp.gcd if greatest else sp.lcm, values), reading=reading)


def of_matrix(formulas: Formulas, operation: tasks.MatrixOperation) -> tasks.Task:
    subject = formulas.subject()
    matrix = subject.value
    if operation == "determinant" and isinstance(matrix, sp.Determinant):
        return evaluation_of(subject)
    if not isinstance(matrix, sp.MatrixBase):
        raise NotUnderstood(f"{subject.token.place} should be a matrix, such as [[1, 2], [3, 4]].")
    return tasks.MatrixQuestion(
        operation, matrix, reading=f"Find the {operation} of {subject.shown}."
    )

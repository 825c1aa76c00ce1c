"""Graphs, and the figure that any question may ask for."""

from dataclasses import dataclass, replace

import sympy as sp
from sympy.core.function import AppliedUndef

from ..notation import inline
from ..questions.formulas import OPERATORS, Formula, Formulas, all_shown, is_scalar, listing
from ..questions.ranges import Range, ranges_of
from ..questions.request import NotUnderstood
from ..tasks import Picture, Task
from .derivatives import Differentiate
from .odes import PhasePortrait

_X, _Y = sp.symbols("x y")


@dataclass(frozen=True)
class Plot(Task):
    """Graphs of functions of one variable."""

    curves: tuple[sp.Expr, ...]
    variable: sp.Symbol


@dataclass(frozen=True)
class PlotRelation(Task):
    """The curves in the plane on which equations in two variables hold."""

    equations: tuple[sp.Eq, ...]
    variables: tuple[sp.Symbol, sp.Symbol]


def _given_functions(formulas: Formulas) -> list[Formula]:
    """In "Let f(x) = ... and g(x) = ... Plot f(x)", the definitions are not themselves drawn."""
    asked_at = formulas.request.asked_at
    stem = [f for f in formulas.left if f.token.start < asked_at]
    # A domain of f is not that of f(x - 1).
    ranges = (*formulas.request.peek("range"), *formulas.request.peek("interval"))
    if any(f.defined_name is None for f in stem) or any(t.start < asked_at for t in ranges):
        return []
    # r(θ) is polar.
    given = [
        f for f in stem if isinstance(f.defined_name, AppliedUndef) and f.defined_name.name != "r"
    ]
    used = {node.text for f in formulas.left if f.token.start > asked_at for node in f.tree.walk()}
    return given if any(f.defined_name.name in used for f in given) else []


def plot(formulas: Formulas) -> Task:
    written = [f for f in formulas.left if not isinstance(f.value, (sp.And, sp.Contains))]
    if not written:
        raise NotUnderstood("The question does not give a formula to draw.")
    names = [(f.defined_name, f) for f in written if f.defined_name is not None]
    constants = [
        f
        for n, f in names
        if n.is_Symbol
        and n not in (_X, _Y)
        and not f.value.has(_X, _Y)
        and f.value.rhs.free_symbols <= {name for name, _ in names}
    ]
    given = constants + _given_functions(formulas)
    keep = [name.name for name, f in names if not any(f is each for each in given)]
    written = [formulas.expand(f, keep) for f in written if not any(f is each for each in given)]
    formulas.left = [f for f in formulas.left if isinstance(f.value, (sp.And, sp.Contains))]
    defined = {formula.defined_name for formula in written}
    written = [f for f in written if not (isinstance(f.value, AppliedUndef) and f.value in defined)]
    reading = f"Plot {all_shown(written)}."
    curves, relations = [], []
    for formula in written:
        name, value = formula.defined_name, formula.value
        if (
            name is not None
            and name.name == "r"
            and {s.name for s in value.free_symbols} & {"theta", "phi"}
        ):
            raise NotUnderstood(
                f"{formula.token.place} is a polar curve: write r = f(θ), with no other letter."
            )
        value = value.rhs if name is not None and name != _X else value
        if not (is_scalar(value) or isinstance(value, sp.Eq)) or value.has(
            AppliedUndef, sp.ImmutableMatrix, *OPERATORS
        ):
            raise NotUnderstood(f"{formula.token.place} is not a function or an equation to draw.")
        curves += [value] * is_scalar(value)
        relations.append(sp.Eq(_Y, value, evaluate=False) if is_scalar(value) else value)
    if len(curves) < len(relations) or not curves:
        if (
            not relations
            or not sp.Tuple(*relations).free_symbols <= {_X, _Y}
            or sp.Tuple(*curves).has(_Y)
        ):
            raise NotUnderstood("Only equations in x and y can be drawn as curves in the plane.")
        return PlotRelation(tuple(relations), (_X, _Y), reading=reading)
    letters = sp.Tuple(*curves).free_symbols or {_X}
    if len(letters) > 1:
        raise NotUnderstood(
            f"A graph has one variable, and this has {listing(sorted(map(str, letters)))}."
        )
    return Plot(tuple(curves), letters.pop(), reading=reading)


def _axes(task: Task) -> tuple[sp.Symbol | None, sp.Symbol]:
    if isinstance(task, (PlotRelation, PhasePortrait)):
        return task.variables
    across = (
        task.variables[0] if isinstance(task, Differentiate) else getattr(task, "variable", None)
    )
    return across, _Y


def with_picture(task: Task, formulas: Formulas) -> Task:
    """The task with a figure, in the ranges that the task itself had no use for."""
    across, up = _axes(task)
    ranges: dict[str, Range] = {}
    reading = task.reading.removesuffix(".")
    if not isinstance(task, (Plot, PlotRelation, PhasePortrait)):
        reading += ", and plot it"
    for span in ranges_of(formulas):
        horizontal = span.variable in (None, across) or (across is None and span.variable != up)
        axis = "span" if horizontal else "height"
        if axis in ranges or not (horizontal or span.variable == up):
            raise NotUnderstood(f"The range at {span.token.place} belongs to neither axis.")
        ranges[axis] = span
        name = (across or span.variable or _X) if horizontal else up
        reading += f", for {inline(name)} from {inline(span.low)} to {inline(span.high)}"
    ends = {axis: (span.low, span.high) for axis, span in ranges.items()}
    title = formulas.request.take_value("title") or None
    picture = Picture(ends.get("span"), ends.get("height"), title)
    return replace(
        task, picture=picture, reading=reading + ", under the title given" * bool(title) + "."
    )

"""Indefinite integrals, and definite ones that hold other letters."""

import sympy as sp

from ...notation import inline
from ...topics.integrals import Integrate
from .. import giac
from ..answers import Answer, answer_of, as_asked, is_finished, joined, provided
from ..corners import with_bars
from ..declined import Declined
from ..lines import equal
from ..real import assuming, edges, has_jumps, require_defined
from ..recipes import calculus as recipes
from ..working.integrals import evaluated
from ..worksheet import Worksheet
from .antiderivatives import antiderivative
from .definite_integrals import definite_integral, split_points

_SECONDS = 10


def integrate(sheet: Worksheet, task: Integrate) -> Answer:
    require_defined(task.expression)
    f, x = assuming([task.expression, task.variable])
    if has_jumps(f, x, but=(sp.Heaviside,)):
        raise Declined("The formula engine does not integrate floors, maxima or factorials.")
    f, bounds = with_bars(sheet, f), assuming(task.bounds or ())
    if not all(bound.is_extended_real for bound in bounds):
        raise Declined("The bounds of an integral must be real.")
    if bounds and f.free_symbols <= {x} and not sp.Tuple(*bounds).free_symbols:
        return definite_integral(sheet, task, f, x, *bounds)
    if bounds:
        value, letters = _with_letters(sheet, f, x, *bounds)
        unstated = [letter for letter in map(sp.Symbol, letters) if letter not in task.positive]
        return provided(as_asked(sheet, task, value), [letter > 0 for letter in unstated])
    if task.decimal or task.places is not None:
        raise Declined("An antiderivative is not a number, so it cannot be given as a decimal.")
    result = antiderivative(sheet, f, x)
    if result is None:
        raise Declined(
            f"The formula engine finds no antiderivative in closed form.{giac.remedy()} "
            "With bounds, a value can be found."
        )
    constant = "K" if any(symbol.name == "C" for symbol in f.free_symbols) else "C"
    line = equal(sp.Integral(f, x), result, constant=constant)
    sheet.step("Add the constant of integration.", line)
    if task.picture:
        with sheet.figure_for(task):
            from ..drawing import draw_graph, label

            curves = {label(f): f, label(result) + " (antiderivative)": result}
            draw_graph(sheet, "antiderivative", "An antiderivative", curves, x, task.picture)
    return joined([answer_of(result), Answer(constant, constant)], " + ")


def _with_letters(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, start: sp.Expr, end: sp.Expr
) -> tuple[sp.Expr, list[str]]:
    """Where the integrand or the bounds hold other letters, and those taken to be positive."""
    if not edges(f, x) and not sp.Tuple(start, end).has(sp.oo, -sp.oo):
        with sheet.draft() as keep:
            primitive = antiderivative(sheet, f, x, ask_giac=False)
            if primitive is not None and not edges(primitive, x):
                pieces = sheet.run("pieces", recipes.changes_across, primitive, x, [(start, end)])
                sheet.step(
                    "Subtract the antiderivative's values at the ends.",
                    evaluated(primitive, x, start, end, *pieces),
                    rule="the fundamental theorem of calculus",
                )
                keep()
                return sheet.run("value", recipes.total, pieces), []
    letters = (f.free_symbols - {x}) | start.free_symbols | end.free_symbols
    positive = {letter: assuming(letter, positive=True) for letter in letters}
    integrand, bounds = f.subs(positive), (x, start.subs(positive), end.subs(positive))
    value = sheet.attempt(_SECONDS, "value", sp.integrate, integrand, bounds)
    if not is_finished(value) or (value.has(sp.I) and not f.has(sp.I)) or value.has(sp.oo, -sp.oo):
        raise Declined("The value of the integral depends on conditions on its other letters.")
    for trial in (sp.Rational(3, 7), sp.Rational(23, 3)):
        at = {letter: trial * (k + 1) for k, letter in enumerate(sp.ordered(positive.values()))}
        ends = [bound.subs(at) for bound in bounds[1:]]
        if len(split_points(Worksheet(), integrand.subs(at), x, *ends)) > 2:
            raise Declined(
                "For some values of its letters, the integral crosses a pole or a corner."
            )
    sheet.step(
        "The value comes from computer algebra.", equal(sp.Integral(integrand, bounds), value)
    )
    sheet.notes.append(f"Taken to be positive: {', '.join(map(inline, sp.ordered(letters)))}.")
    return value, sorted(letter.name for letter in letters)

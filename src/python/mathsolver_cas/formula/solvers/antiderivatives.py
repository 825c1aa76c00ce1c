"""Finds an antiderivative, and tests it by differentiating."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from ...notation import inline
from .. import giac
from ..answers import is_finished
from ..corners import corners_of, formulas_on, inside, stretches_between, switches
from ..declined import Declined
from ..lines import equal
from ..real import domain_conditions, edges, with_real_roots
from ..real_roots import Window, real_roots
from ..recipes import calculus as recipes
from ..recipes.numbers import holds
from ..recipes.piecewise import joined_at, repeated
from ..working.integrals import explain_antiderivative
from ..working.integration import derive
from ..worksheet import Worksheet, within

Method = Callable[[Worksheet, sp.Expr, sp.Symbol], sp.Expr | None]

_SECONDS = 5
_ELEMENTARY = ("sympy.functions.elementary", "sympy.core")


def antiderivative(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, ask_giac: bool = True
) -> sp.Expr | None:
    """One whose derivative has been compared with f, with its working."""
    methods: list[Method] = [_by_rules, _by_algorithms, _by_working, *[_by_giac] * ask_giac]
    if f.is_rational_function(x) and len(sp.factor_list(sp.denom(sp.together(f)))[1]) > 1:
        methods[:2] = methods[1::-1]
    if switches(f, x):
        methods[:0] = [_by_signs, _piece_by_piece, _period_by_period]
    for method in sheet.routes(methods, f):
        with sheet.draft() as keep:
            result = within(2 * _SECONDS, method, sheet, f, x)
            if result is not None:
                _add_notes(sheet, f, x, result)
                keep()
                return result
    return None


def _by_rules(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    return _by_sympy(sheet, f, x, recipes.antiderivative_by_rules)


def _by_algorithms(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    return _by_sympy(sheet, f, x, sp.integrate)


def _by_sympy(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, recipe: Callable[..., Any]
) -> sp.Expr | None:
    raw = sheet.attempt(_SECONDS, "integral", recipe, f, x)
    result = None if raw is None else recipes.tidied(raw, x)
    if result is None or not _is_antiderivative(result, f, x):
        return None
    if result != raw:
        sheet.script.record("antiderivative", result, recipes.tidied, raw, x)
    if switches(f, x):
        # SymPy often drops the bars, and the test points may all lie where that does no harm.
        sheet.require_verified("SymPy's antiderivative may hold on only some of the pieces.")
    _explain(sheet, f, x, result)
    return result


def _explain(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, result: sp.Expr) -> None:
    if not sheet.explained(explain_antiderivative, f, x):
        sheet.step(
            "The usual methods do not reach this integral, so its antiderivative comes from "
            "computer algebra. Differentiating confirms it.",
            equal(sp.Derivative(result, x), f),
        )
    elif sheet.last_result != result:
        sheet.step("Tidy up. A constant term may be dropped.", equal(sp.Integral(f, x), result))


def _by_working(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    """The rules that write the working reach some integrals that SymPy does not."""
    found = None if switches(f, x) else derive(f, x, sheet.method)
    if found is None:
        return None
    sheet.script.state("integral", found.value, "Found as in the working.")
    result = sheet.run("antiderivative", recipes.tidied, found.value, x)
    if not _is_antiderivative(result, f, x):
        return None
    sheet.script.record("agrees", True, recipes.differentiates_to, result, f, x)
    sheet.require_verified("The antiderivative that was found could not be confirmed.")
    _explain(sheet, f, x, result)
    return result


def _by_giac(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    raw = giac.ask("integrate", f, x)
    if raw is None:
        return None
    raw = within(1, _without_constant_signs, raw, f, x) or raw
    giac.credit(sheet, "integral", raw)
    result = sheet.run("antiderivative", recipes.tidied, raw, x)
    if not _is_antiderivative(result, f, x):
        return None
    sheet.script.record("agrees", True, recipes.differentiates_to, result, f, x)
    if jumps := sorted(result.atoms(sp.sign), key=str):
        places = " or ".join(inline(jump.args[0]) for jump in jumps)
        sheet.notes.append(f"This holds between the zeros of {places}; across one, $C$ changes.")
    sheet.step(
        "Giac gives this antiderivative. Differentiating it gives the integrand back.",
        equal(sp.Derivative(result, x), f),
    )
    return result


def _without_constant_signs(result: sp.Expr, f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """Giac keeps sign(u) even where u has one sign on all of the integrand's domain."""
    for sign in sp.ordered(result.atoms(sp.sign)):
        stretches = _domain(f, x, sign.args[0])
        values = {sign.subs(x, inside(*ends)) for ends in stretches}
        if len(values) == 1 and (value := values.pop()).is_Integer:
            result = result.subs(sign, value)
    return result


def _domain(f: sp.Expr, x: sp.Symbol, *cuts: sp.Expr) -> list[Window]:
    """The stretches on which f is real and smooth, and none of the `cuts` is zero."""
    conditions = [with_real_roots(condition) for condition in domain_conditions(f)]
    stretches = stretches_between(corners_of([*edges(f, x), *cuts], x))
    return [ends for ends in stretches if holds(conditions, {x: inside(*ends)})]


def _by_signs(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    (contents,) = switches(f, x)
    if contents.diff(x).has(x):
        return None
    result = sheet.run("antiderivative", recipes.antiderivative_by_signs, f, x)
    if result is None or not _is_antiderivative(result, f, x):
        return None
    sheet.step(
        "Integrate on each side of the corner, with constants that make the two sides meet.",
        equal(sp.Integral(f, x), result),
    )
    return result


def _piece_by_piece(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    if f.free_symbols == {x}:
        stretches = _domain(f, x)
    else:
        stretches = stretches_between(corners_of(switches(f, x), x))
    corners = [high for _, high in stretches[:-1]]
    forms = formulas_on(sheet, f, x, stretches)
    found: dict[sp.Expr, sp.Expr] = {}
    for form in dict.fromkeys(forms):
        found[form] = -found[-form] if -form in found else _of_one_piece(sheet, form, x)
    pieces = [found[form] for form in forms]
    result = sheet.run("joined", joined_at, corners, pieces, x, f.has(sp.Heaviside))
    extra = [inside(*ends) for ends in stretches]
    if result.has(sp.Float, sp.oo, -sp.oo) or not _is_antiderivative(result, f, x, *extra):
        return None
    conditions = [c for c in domain_conditions(result) if c.free_symbols == {x}]
    if not all(holds(conditions, {x: point}) for point in extra if point.is_number):
        return None
    sheet.step(
        "Choose the constants so that the pieces meet, since an antiderivative is continuous.",
        equal(sp.Integral(f, x), result),
    )
    return result


def _period_by_period(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    """For a function such as |sin x|, which repeats from each corner to the next."""
    (contents,) = switches(f, x)
    roots = real_roots(Worksheet(), contents, x, [])
    if roots.period is None or not roots.points or roots.searched or domain_conditions(f):
        return None
    start, period = roots.points[0], roots.period / len(roots.points)
    if sp.simplify(f.subs(x, x + period) - f) != 0:
        return None
    (form,) = formulas_on(sheet, f, x, [(start, start + period)])
    piece = _of_one_piece(sheet, form, x)
    if edges(piece, x):
        return None
    result = sheet.run("joined", repeated, piece, x, start, period)
    sheet.step(
        f"The integrand has period {inline(period)}, so each whole period adds the same area.",
        equal(sp.Integral(f, x), result),
    )
    return result


def _of_one_piece(sheet: Worksheet, form: sp.Expr, x: sp.Symbol) -> sp.Expr:
    result = sp.Integer(0) if form == 0 else antiderivative(sheet, form, x)
    if result is None:
        raise Declined("One of the pieces has no antiderivative in closed form.")
    return result


def _is_antiderivative(candidate: sp.Expr, f: sp.Expr, x: sp.Symbol, *points: sp.Expr) -> bool:
    if not is_finished(candidate) or (candidate.has(sp.I) and not f.has(sp.I)):
        return False
    return recipes.differentiates_to(candidate, f, x, *(p for p in points if p.is_number))


def _add_notes(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, result: sp.Expr) -> None:
    divisors = [
        c for c in domain_conditions(result) if not c.has(x) and c not in domain_conditions(f)
    ]
    if divisors:
        sheet.notes.append(f"This holds provided that {' and '.join(map(inline, divisors))}.")
    if result.has(sp.tan) and not edges(f, x):
        sheet.notes.append("This holds between the poles of the tangent; across one, $C$ changes.")
    calls = result.atoms(sp.Function) - f.atoms(sp.Function)
    special = {type(c).__name__ for c in calls if not type(c).__module__.startswith(_ELEMENTARY)}
    if special := special - {"Heaviside"}:
        sheet.notes.append(f"The result needs a special function: {', '.join(sorted(special))}.")

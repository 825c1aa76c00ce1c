"""Finds an antiderivative, and tests it by differentiating."""

import sympy as sp

from ...notation import to_latex
from ..answers import (
    is_finished,
)
from ..real import (
    domain_conditions,
    edges,
)
from ..recipes import calculus as recipes
from ..recipes.numbers import sign_at
from ..working.integrals import explain_antiderivative, integral_latex
from ..worksheet import Worksheet, chain, inline, within

_SECONDS = 5
_TEST_POINTS = [sp.Rational(k, 37) for k in (-811, -139, -53, -11, 5, 29, 61, 97, 173, 911)]
_ELEMENTARY = ("sympy.functions.elementary", "sympy.core")


def antiderivative(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    """One whose derivative has been compared with f, with its working."""
    methods = [recipes.antiderivative_by_rules, sp.integrate, recipes.antiderivative_by_signs]
    if f.is_rational_function(x) and len(sp.factor_list(sp.denom(sp.together(f)))[1]) > 1:
        methods[:2] = methods[1::-1]
    for method in methods:
        raw = within(_SECONDS, method, f, x)
        result = None if raw is None else within(_SECONDS, recipes.tidied, raw, x)
        if result is None or not is_finished(result) or (result.has(sp.I) and not f.has(sp.I)):
            continue
        if _differentiates_to(result, f, x):
            break
    else:
        return None
    sheet.script.record("integral", raw, method, f, x)
    if result != raw:
        sheet.script.record("antiderivative", result, recipes.tidied, raw, x)
    explained = False
    with sheet.optional_working():
        explained = explain_antiderivative(sheet, f, x)
    if explained:
        sheet.conclude("Put the pieces together.", chain(integral_latex(f, x), result))
    else:
        sheet.step("SymPy's general algorithms give this antiderivative.", to_latex(result))
    _add_notes(sheet, f, x, result)
    return result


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
    if special:
        sheet.notes.append(f"The result needs a special function: {', '.join(sorted(special))}.")


def _differentiates_to(candidate: sp.Expr, f: sp.Expr, x: sp.Symbol) -> bool:
    """Whether it does so, as a real function, at each test point where f is defined."""
    others = sorted(f.free_symbols - {x}, key=str)
    fixed = {symbol: sp.Rational(17 + 6 * k, 13) for k, symbol in enumerate(others)}
    difference, tested = candidate.diff(x) - f, 0
    for point in _TEST_POINTS:
        at = {**fixed, x: point}
        if sign_at(sp.Abs(f, evaluate=False) if f.has(sp.I) else f, at) is not None:
            tested += 1
            if sign_at(difference, at) != 0 or not (
                f.has(sp.I) or sign_at(candidate, at) is not None
            ):
                return False
    return tested > 0 or sp.simplify(difference) == 0

"""The limit of a function that is known only to lie between two others."""

import sympy as sp
from sympy.core.function import AppliedUndef

from ...notation import inline
from ...questions.formulas import Formulas
from ...questions.request import NotUnderstood
from ...tasks import Task
from .curves import is_plain
from .tasks import Squeeze


def _holds_near(condition: sp.Basic, x: sp.Symbol, point: sp.Expr) -> bool:
    """Whether a range of x takes in all that is near the point, but perhaps the point itself."""
    if isinstance(condition, sp.And):
        return all(_holds_near(each, x, point) for each in condition.args)
    if isinstance(condition, sp.Ne):
        return bool(condition.lhs == x and condition.rhs.is_number)
    if not hasattr(condition, "lts") or x not in condition.args or condition.free_symbols != {x}:
        return False
    return bool((condition.gts - condition.lts).subs(x, point).is_extended_positive)


def squeeze(formulas: Formulas) -> Task | None:
    limits = [f for f in formulas.left if isinstance(f.value, sp.Limit)]
    if len(limits) != 1 or not isinstance(limits[0].value.args[0], AppliedUndef):
        return None
    f, x, point, side = limits[0].value.args
    chains = [
        each for each in formulas.left if isinstance(each.value, sp.And) and each.value.has(f)
    ]
    if (
        len(chains) != 1
        or f.args != (x,)
        or not all(hasattr(r, "lts") for r in chains[0].value.args)
    ):
        return None
    relations = chains[0].value.args
    bounds = [r.lts for r in relations if r.gts == f], [r.gts for r in relations if r.lts == f]
    if len(relations) != 2 or not all(
        len(b) == 1 and is_plain(b[0]) and b[0].free_symbols <= {x} for b in bounds
    ):
        raise NotUnderstood(f"{chains[0].token.place} should give one bound on each side.")
    if not point.is_number or (point.is_finite and str(side) != "+-"):
        raise NotUnderstood("A function is squeezed at a number, from both sides, or at infinity.")
    formulas.take(*limits, *chains)
    formulas.take(*(c for c in formulas.left if c.value == x or _holds_near(c.value, x, point)))
    formulas.request.take_all("variable")
    reading = f"Find {limits[0].shown}, given that {chains[0].shown} near {inline(point)}."
    return Squeeze(bounds[0][0], bounds[1][0], point, variables=(x,), reading=reading)

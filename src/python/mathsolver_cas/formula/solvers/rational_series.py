"""Infinite series whose terms are quotients of polynomials, with or without alternating signs.

SymPy's own sums of these are often wrong, so they are done by partial fractions.
"""

import sympy as sp

from ...notation import inline, to_latex
from ..lines import equal
from ..recipes.calculus import total
from ..recipes.sums import by_polygamma, shifted_fractions
from ..working.equations import bracketed
from ..worksheet import Worksheet, chain

_MOST_TERMS_SHOWN = 12


def _excess_degree(term: sp.Expr, k: sp.Symbol) -> int:
    top, bottom = sp.fraction(sp.cancel(term))
    return int(sp.degree(top, k) - sp.degree(bottom, k))


def by_partial_fractions(sheet: Worksheet, series: sp.Sum) -> sp.Expr | None:
    term, (k, low, _) = series.function, series.limits[0]
    if not term.is_rational_function(k):
        halves = [term.subs(k, 2 * k + low + odd) for odd in (0, 1)]
        if not all(h.is_rational_function(k) and _excess_degree(h, k) < 0 for h in halves):
            return None
        term, low = sp.Add(*halves), sp.Integer(0)
        sheet.step(
            "The terms tend to zero, so they may be added in pairs.",
            chain(series, sp.Sum(term, (k, low, sp.oo))),
        )
    if sp.cancel(term) == 0:
        return None
    if _excess_degree(term, k) > -2:
        return _divergence(sheet, term, k)
    fractions = sheet.run("fractions", sp.apart, term, k)
    if fractions != term:
        sheet.step(
            "Split the term into partial fractions.",
            equal(term, fractions),
            rule="partial fractions",
        )
    left_over, rest = sheet.run("telescoped", shifted_fractions, fractions, k, low)
    if left_over:
        _explain_telescoping(sheet, left_over, sp.Sum(rest, (k, low, sp.oo)))
    if rest != 0:
        value = sheet.run("rest", by_polygamma, rest, k, low)
        if value is None:
            return None
        sheet.step(
            rf"Use the digamma function $\psi$. From 0 to infinity, $1/({to_latex(k)} + a) - "
            rf"1/({to_latex(k)} + b)$ sums to $\psi(b) - \psi(a)$, and for $m > 1$, "
            rf"$1/({to_latex(k)} + a)^m$ sums to $(-1)^m \psi^{{(m-1)}}(a)/(m-1)!$.",
            chain(sp.Sum(rest, (k, low, sp.oo)), value),
        )
        left_over = [*left_over, value]
    return sheet.run("value", total, left_over)


def _divergence(sheet: Worksheet, term: sp.Expr, k: sp.Symbol) -> sp.Expr | None:
    power = k ** _excess_degree(term, k)
    ratio = sheet.run("ratio", sp.limit, term / power, k, sp.oo)
    if not (ratio.is_positive or ratio.is_negative):
        return None
    sheet.step(
        f"For large {inline(k)} the term is like {inline(ratio * power)}, so by the limit "
        "comparison test the series diverges."
    )
    return sp.sign(ratio) * sp.oo


def _explain_telescoping(sheet: Worksheet, left_over: list[sp.Expr], rest: sp.Sum) -> None:
    shown = left_over if len(left_over) <= _MOST_TERMS_SHOWN else [sp.Add(*left_over)]
    cancels = rest.function == 0
    sheet.step(
        "Shift the index in each fraction so that the denominators match, making up for the terms "
        "that this adds. "
        + ("The fractions cancel, and" if cancels else "Then")
        + " this is left:",
        " + ".join([*map(bracketed, shown), *[to_latex(rest)] * (not cancels)]),
    )

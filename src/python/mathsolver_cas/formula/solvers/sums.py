"""Sums and products over an index."""

import sympy as sp

from ...notation import inline, to_latex
from ...topics.sums import Summation
from .. import giac
from ..answers import (
    Answer,
    as_asked,
    in_words,
    is_finished,
    provided,
    with_decimal_text,
)
from ..declined import Declined
from ..lines import equal
from ..real import STAIRS, WAVES, assuming, domain_conditions, gap, require_defined
from ..recipes.calculus import total
from ..recipes.sums import closed_form, converges
from ..working.equations import bracketed
from ..worksheet import Worksheet, chain, within
from .rational_series import by_partial_fractions

_SECONDS = 10
_TERMS_SHOWN = 4
_TERMS_TESTED = 60
_MOST_DIGITS = 4000
_UNSETTLED = "SymPy takes the series to diverge, but that could not be confirmed."


def add_up(sheet: Worksheet, task: Summation) -> Answer:
    require_defined(task.term)
    k = assuming(task.index, integer=True)
    counts = {
        s: assuming(s, integer=True, nonnegative=True) for s in sp.Tuple(*task.bounds).free_symbols
    }
    term, low, high = (part.subs({**counts, task.index: k}) for part in (task.term, *task.bounds))
    _require_terms(term, k, low, high)
    series = (sp.Product if task.product else sp.Sum)(term, (k, low, high))
    _write_out(sheet, series, term, k, low, high)
    methods = [_by_sympy]
    if high == sp.oo and not task.product:
        methods = [by_partial_fractions, _in_two_series, _divergence, _by_sympy, _by_giac]
    for method in sheet.routes(methods, series):
        with sheet.draft() as keep:
            value = within(2 * _SECONDS, method, sheet, series)
            if value is not None:
                keep()
                break
    else:
        raise Declined("SymPy finds no closed form for this.")
    if value is sp.nan:
        return in_words("diverges")
    conditions = []
    if isinstance(value, sp.Piecewise):
        value, condition = value.args[0]
        conditions = [condition]
    if value.is_Rational and max(abs(value.p), value.q).bit_length() > 3.3 * _MOST_DIGITS:
        raise Declined(f"The exact value has more than {_MOST_DIGITS} digits.")
    if not value.is_infinite:
        sheet.step("In closed form:", equal(series, value, given=conditions, decimal=True))
    if counts:
        sheet.notes.append(
            f"Taken to be whole numbers: {', '.join(map(inline, sp.ordered(counts)))}."
        )
    if task.picture:
        sheet.warnings.append("Sums and products are not drawn.")
    return provided(with_decimal_text(as_asked(sheet, task, value)), conditions)


def _require_terms(term: sp.Expr, k: sp.Symbol, low: sp.Expr, high: sp.Expr) -> None:
    if not (low.is_integer and (high.is_integer or high == sp.oo)) or (high - low).is_negative:
        raise Declined(
            "The index must count upwards from a whole number, to another or to infinity."
        )
    suspects = {low + step for step in range(3)}
    for condition in domain_conditions(term):
        if gap(condition).is_polynomial(k):
            suspects |= {root for root in sp.roots(gap(condition), k) if root.is_integer}
    for index in suspects:
        inside = not (index - low).is_negative and not (high - index).is_negative
        if inside and term.subs(k, index).has(sp.zoo, sp.nan, sp.oo):
            raise Declined(f"The term for {k} = {index} is undefined.")


def _write_out(
    sheet: Worksheet, series: sp.Expr, term: sp.Expr, k: sp.Symbol, low: sp.Expr, high: sp.Expr
) -> None:
    count = high - low + 1
    short = bool(count.is_Integer and count <= _TERMS_SHOWN + 2)
    terms = [
        bracketed(term.subs(k, low + step)) for step in range(count if short else _TERMS_SHOWN)
    ]
    if not short:
        terms += [r"\cdots"] + [bracketed(term.subs(k, high))] * (high != sp.oo)
    sign = " + " if isinstance(series, sp.Sum) else r" \cdot "
    sheet.step("Write out the terms.", chain(series, sign.join(terms)))


def _rational_part(series: sp.Expr) -> sp.Expr:
    terms = sp.Add.make_args(series.function)
    return sp.Add(*(term for term in terms if term.is_rational_function(series.variables[0])))


def _in_two_series(sheet: Worksheet, series: sp.Sum) -> sp.Expr | None:
    """Keeps the rational part of the term from SymPy."""
    rational = _rational_part(series)
    if rational in (0, series.function) or series.free_symbols:
        return None
    first, second = (sp.Sum(t, *series.limits) for t in (rational, series.function - rational))
    sheet.step("Add it up as two series.", chain(series, f"{to_latex(first)} + {to_latex(second)}"))
    values = [by_partial_fractions(sheet, first), _by_sympy(sheet, second)]
    if not all(is_finished(value) and value.is_finite for value in values):
        return None
    sheet.step("The two sums are:", *map(chain, (first, second), values))
    return sheet.run("value", total, values)


def _divergence(sheet: Worksheet, series: sp.Sum) -> sp.Expr | None:
    """Infinity with its sign, or NaN, if the series does not converge."""
    if (
        series.free_symbols
        or sheet.attempt(_SECONDS / 2, "convergent", converges, series) is not False
    ):
        return None
    term, k = series.function, series.variables[0]
    size = within(2, sp.limit, abs(term), k, sp.oo)
    if size is not None and size != 0 and (is_finished(size) or size.has(sp.AccumBounds)):
        sheet.step("The terms do not tend to zero, so the series diverges.")
    elif term.has(*WAVES) or any(p.base.is_negative for p in term.atoms(sp.Pow)):
        return None
    else:
        sheet.step("By the comparison or integral test, the series diverges.")
        ratio = within(2, sp.limit, term * k * sp.log(k), k, sp.oo)
        if ratio is None or not (ratio.is_extended_positive or ratio.is_extended_negative):
            sheet.require_verified(_UNSETTLED)
    if term.has(*WAVES, *STAIRS):
        sheet.require_verified(_UNSETTLED)
    late = sp.Dummy(positive=True, integer=True)
    tail = term.subs(k, late + 1000)
    return sp.oo if tail.is_positive else -sp.oo if tail.is_negative else sp.nan


def _by_sympy(sheet: Worksheet, series: sp.Expr) -> sp.Expr | None:
    """The closed form. If it holds only on a condition, it is a Piecewise with that one case."""
    value, condition = sheet.attempt(_SECONDS, "value", closed_form, series), sp.true
    if isinstance(value, sp.Piecewise):
        value, condition = _general_case(sheet, value)
    if not is_finished(value) or (value.has(sp.oo, -sp.oo) and series.free_symbols):
        return None
    agrees, (k, low, high) = within(3, _agrees, series, value), series.limits[0]
    if agrees is False:
        sheet.require_verified(
            "SymPy's closed form disagrees with adding up the terms.", by_proof=True
        )
    elif agrees is None and high == sp.oo:
        known_to_err = isinstance(series, sp.Sum) and _rational_part(series) != 0
        doubt = "The terms settle too slowly to confirm SymPy's result."
        if known_to_err or value.is_infinite:
            sheet.require_verified(doubt)
        else:
            sheet.warn_unless_verified(doubt)
    with sheet.optional_working():
        if isinstance(series, sp.Sum):
            _explain(sheet, series.function, k, low, high)
    return sp.Piecewise((value, condition))


def _by_giac(sheet: Worksheet, series: sp.Sum) -> sp.Expr | None:
    value = None if series.free_symbols else giac.ask("sum", series.function, *series.limits[0])
    if not is_finished(value) or not value.is_number:
        return None
    giac.credit(sheet, "value", value)
    return value


def _general_case(sheet: Worksheet, value: sp.Piecewise) -> tuple[sp.Expr | None, sp.Basic]:
    """The one case that is a formula and not a special value, and its condition."""
    (first, condition), (second, otherwise) = value.args[0], value.args[-1]
    if len(value.args) != 2 or otherwise != sp.true:
        return None, condition
    if isinstance(condition, sp.Eq):
        first, condition = second, sp.Ne(*condition.args)
    sheet.warnings.append(f"The formula holds provided that {inline(condition)}.")
    return sheet.run("formula", sp.simplify, first) if is_finished(first) else None, condition


def _agrees(series: sp.Expr, value: sp.Expr) -> bool | None:
    """Compares with the terms, for one choice of the letters; None if their sum does not settle."""
    letters = list(sp.ordered(series.free_symbols))
    at = {s: sp.Rational(1, 7 + 2 * i) for i, s in enumerate(letters)}
    at |= {count: 9 + 4 * i for i, count in enumerate(s for s in letters if s.is_integer)}
    k, low, high = series.limits[0].subs(at)
    combine, term = sp.Add if isinstance(series, sp.Sum) else sp.Mul, series.function.subs(at)

    def partial(count: int) -> sp.Expr:
        return combine(*(term.subs(k, low + step).evalf(40) for step in range(count))).evalf(40)

    if high - low < _TERMS_TESTED:
        direct = partial(high - low + 1)
    else:
        direct = partial(_TERMS_TESTED)
        settled = abs(direct - partial(_TERMS_TESTED - 11)) < abs(direct) / 10**13
        if high != sp.oo or not settled:
            return None
    return bool(abs(direct - value.subs(at).evalf(40)) <= (abs(direct) + 1e-20) / 10**10)


def _explain(sheet: Worksheet, term: sp.Expr, k: sp.Symbol, low: sp.Expr, high: sp.Expr) -> None:
    ratio = sp.simplify(term.subs(k, k + 1) / term)
    if term.is_polynomial(k):
        powers = [power for (power,) in sp.Poly(term, k).monoms()]
        sums = (sp.Sum(k**power, (k, low, high)) for power in powers)
        sheet.step(
            f"The term is {inline(sp.expand(term))}, so use the sums of powers.",
            *(equal(each, sp.factor(each.doit())) for each in sums),
        )
    elif not ratio.has(k):
        formula = (
            r"\frac{a}{1 - r}"
            if high == sp.oo
            else rf"a \frac{{1 - r^{{{to_latex(high - low + 1)}}}}}{{1 - r}}"
        )
        first = term.subs(k, low)
        sheet.step(
            f"It is geometric, with $a = {to_latex(first)}$ and $r = {to_latex(ratio)}$.",
            f"S = {formula}",
        )
    elif term.is_rational_function(k) and term.free_symbols == {k} and sp.apart(term, k).is_Add:
        sheet.step(
            "In partial fractions, most terms cancel or form known sums.",
            equal(term, sp.apart(term, k)),
        )
    elif high == sp.oo and not (ratio * (k + 1)).has(k):
        sheet.step(
            f"It is the exponential series at {inline(ratio * (k + 1))}.",
            r"e^z = \sum_{j=0}^{\infty} \frac{z^j}{j!}",
        )
    elif high == sp.oo and term.is_Pow and term.base == k:
        sheet.step(
            f"It is a $p$-series with $p = {to_latex(-term.exp)}$, whose sum from 1 is $\\zeta(p)$."
        )

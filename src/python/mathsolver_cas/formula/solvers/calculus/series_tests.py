"""The tests for the convergence of a series. Each writes its working, if it decides."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import sympy as sp

from ....notation import inline, to_latex
from ....topics.calculus.power_terms import size_of
from ...lines import Quotient, Raised, equal
from ...real import STAIRS, WAVES
from ...recipes.series import limit_at_infinity, term_ratio
from ...worksheet import Worksheet, within

_SECONDS = 4


class Finding(NamedTuple):
    converges: bool
    test: str
    is_conditional: bool = False


Test = Callable[[Worksheet, sp.Expr, sp.Symbol], bool | None]
"""Whether a series with terms of one sign converges. None if the test cannot tell."""


def _fate(converges: object) -> str:
    return "converges" if converges else "diverges"


def _limit(sheet: Worksheet, f: sp.Expr, n: sp.Symbol) -> sp.Expr | None:
    return sheet.attempt(_SECONDS, "limit", limit_at_infinity, f, n)


def _geometric(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> bool | None:
    ratio = term_ratio(a, n)
    if ratio.has(n) or not a.has(n):
        return None
    sheet.run("ratio", term_ratio, a, n)
    sheet.step(
        f"This is a geometric series with $|r| = {to_latex(ratio)}$, which is "
        f"{'' if ratio < 1 else 'not '}less than 1, so it {_fate(ratio < 1)}."
    )
    return bool(ratio < 1)


def _p_series(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> bool | None:
    factor, power = a.as_coeff_exponent(n)
    if factor.has(n) or power.has(n) or power >= 0:
        return None
    sheet.step(
        f"This is {'a multiple of ' * (factor != 1)}the $p$-series with $p = {to_latex(-power)}$. "
        f"It {_fate(power < -1)}, since $p {'>' if power < -1 else chr(92) + 'le'} 1$."
    )
    return bool(power < -1)


def _divergence(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> bool | None:
    value = _limit(sheet, a, n)
    if value is None or value == 0:
        return None
    sheet.step(
        "The terms do not tend to zero, so the series diverges.",
        equal(sp.Limit(a, n, sp.oo), value),
    )
    return False


def _by_growth(
    sheet: Worksheet, name: str, written: sp.Expr, worked: sp.Expr, n: sp.Symbol
) -> bool | None:
    value = _limit(sheet, worked, n)
    if value is None or value == 1:
        return None
    line = equal(sp.Limit(written, n, sp.oo), sp.Limit(worked, n, sp.oo), value)
    sheet.step(f"Apply the {name} test.", line)
    size = "less" if value < 1 else "greater"
    sheet.step(f"The limit is {size} than 1, so the series {_fate(value < 1)}.")
    return bool(value < 1)


def _ratio(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> bool | None:
    return _by_growth(sheet, "ratio", Quotient(a.subs(n, n + 1), a), term_ratio(a, n), n)


def _root(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> bool | None:
    worked = sp.powdenest(sp.expand_power_base(a ** (1 / n), force=True), force=True)
    return _by_growth(sheet, "root", Raised(a, 1 / n), worked, n)


def _yardsticks(a: sp.Expr, n: sp.Symbol) -> list[tuple[sp.Expr, bool, str]]:
    """Terms to compare with, whether their series converge, and what those are called."""
    power = within(_SECONDS, limit_at_infinity, -sp.log(a) / sp.log(n), n)
    if power is None:
        return []
    if power.is_infinite:
        ratio = within(_SECONDS, limit_at_infinity, term_ratio(a, n), n)
        if ratio is not None and ratio.is_positive and ratio != 1:
            return [(ratio**n, bool(ratio < 1), "geometric series")]
    powers = (
        [power, (power + 1) / 2 if power > 1 else sp.S.One] if power.is_finite else [sp.Integer(2)]
    )
    return [(n**-p, bool(p > 1), f"$p$-series with $p = {to_latex(p)}$") for p in powers if p > 0]


def _limit_comparison(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> bool | None:
    for b, converges, name in _yardsticks(a, n):
        value = within(_SECONDS, limit_at_infinity, a / b, n)
        if value is None or not (value.is_finite if converges else value != 0):
            continue
        _limit(sheet, a / b, n)
        sheet.step(
            f"Compare the terms with {inline(b)}. That is the {name}, which {_fate(converges)}.",
            equal(sp.Limit(Quotient(a, b), n, sp.oo), value),
        )
        size = "finite" if converges else "not zero"
        sheet.step(
            f"The limit is {size}, so by the limit comparison test "
            f"the series {_fate(converges)} too."
        )
        return converges
    return None


def _comparison(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> bool | None:
    """The plain bound if it holds in the end, and otherwise one with room to spare."""
    for b, converges, name in _yardsticks(a, n):
        value = within(_SECONDS, limit_at_infinity, a / b, n)
        if value is None or not (value.is_finite if converges else value != 0):
            continue
        scale = value if value.is_positive else sp.S.One
        excess = sp.factor(sp.together((a - scale * b).subs(n, n + 2)))
        if value == scale and not (excess.is_nonpositive if converges else excess.is_nonnegative):
            scale = 2 * scale if converges else scale / 2
        sign = r"\le" if converges else r"\ge"
        sheet.step(f"For all large {inline(n)}:", f"{to_latex(a)} {sign} {to_latex(scale * b)}")
        sheet.step(
            f"The {name} {_fate(converges)}, so by the comparison test this series does too."
        )
        return converges
    return None


def _integral(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> bool | None:
    if a.has(sp.factorial, sp.binomial) or within(_SECONDS, limit_at_infinity, a, n) != 0:
        return None
    x = sp.Symbol("x", positive=True)
    f = a.subs(n, x)
    primitive = sheet.attempt(_SECONDS, "antiderivative", sp.integrate, f, x)
    if primitive is None or primitive.has(sp.Integral, sp.I, sp.Piecewise):
        return None
    if (value := _limit(sheet, primitive, x)) is None:
        return None
    sheet.step(
        f"For large {inline(x)}, {inline(f)} is positive and decreasing, "
        "so the integral test applies.",
        equal(sp.Integral(f, x), primitive, constant="C"),
        equal(sp.Limit(primitive, x, sp.oo), value),
    )
    sheet.step(f"The improper integral {_fate(value.is_finite)}, so the series does too.")
    return bool(value.is_finite)


_TESTS: dict[str, Test] = {
    "geometric series": _geometric,
    "p-series": _p_series,
    "divergence": _divergence,
    "ratio": _ratio,
    "root": _root,
    "limit comparison": _limit_comparison,
    "integral": _integral,
    "comparison": _comparison,
}


def _order(a: sp.Expr, n: sp.Symbol, asked: str) -> list[str]:
    """The tests that a teacher would try on such a term, in turn."""
    powers = [p for p in a.atoms(sp.Pow, sp.exp) if p.as_base_exp()[1].has(n)]
    names = [asked] * (asked in _TESTS) + ["geometric series", "p-series"]
    if a.has(sp.factorial, sp.binomial):
        return [*names, "ratio", "divergence", "limit comparison"]
    growth = ["root" if any(p.as_base_exp()[0].has(n) for p in powers) else "ratio"] * bool(powers)
    return [*names, "divergence", *growth, "limit comparison", "integral"]


def _of_sizes(sheet: Worksheet, a: sp.Expr, n: sp.Symbol, asked: str) -> Finding | None:
    for name in dict.fromkeys(_order(a, n, asked)):
        with sheet.draft() as keep:
            converges = within(3 * _SECONDS, _TESTS[name], sheet, a, n)
            if converges is not None:
                keep()
                return Finding(converges, name)
    return None


def _oscillating(a: sp.Expr, n: sp.Symbol) -> list[sp.Expr]:
    return [w for w in a.atoms(*WAVES) if (sp.limit(w.args[0], n, sp.oo)).is_infinite]


def _bounded(sheet: Worksheet, a: sp.Expr, n: sp.Symbol, waves: list[sp.Expr]) -> Finding | None:
    bound, factor = a.as_independent(*waves, as_Add=False)
    if any(w.func not in (sp.sin, sp.cos) for w in waves) or not factor.is_polynomial(*waves):
        return None
    size = sp.Add(*map(abs, sp.Poly(factor, *waves).coeffs()))
    if size.has(n):
        return None
    sheet.step(
        "Sines and cosines are at most 1 in size, so compare with the series of the bound.",
        rf"\left|{to_latex(a)}\right| \le {to_latex(size * bound)}",
    )
    found = _of_sizes(sheet, size * bound, n, "")
    return Finding(True, "comparison") if found and found.converges else None


def _alternating(sheet: Worksheet, a: sp.Expr, n: sp.Symbol) -> Finding | None:
    # A formula with no waves or steps is monotonic in the end.
    if a.has(sp.factorial, sp.binomial) and within(_SECONDS, limit_at_infinity, a, n) is None:
        return None
    if _limit(sheet, a, n) != 0:
        return None
    sheet.step(
        "The signs alternate, and in the end the sizes decrease to zero, so the series converges "
        "by the alternating series test.",
        equal(sp.Limit(a, n, sp.oo), 0),
    )
    return Finding(True, "alternating series", is_conditional=True)


def _alternates(term: sp.Expr, a: sp.Expr, n: sp.Symbol) -> bool:
    signs = [sp.sign((term / a).subs(n, count).evalf()) for count in range(20, 26)]
    return all(first == -second != 0 for first, second in pairwise(signs))


def decide(
    sheet: Worksheet, term: sp.Expr, index: sp.Symbol, absolutely: bool = False, asked: str = ""
) -> Finding | None:
    """`is_conditional` can be relied on only if `absolutely` is set."""
    n = sp.Symbol(index.name, positive=True)
    a, term = (each.subs(index, n) for each in (size_of(term, index), term))
    if a.has(*STAIRS) or any(p.base.is_negative and p.exp.has(n) for p in a.atoms(sp.Pow)):
        return None
    if waves := _oscillating(a, n):
        return _bounded(sheet, a, n, waves)
    alternates = a != term and _alternates(term, a, n)
    if a.evalf(30, subs={n: 1000}).is_negative:
        a = -a
    is_slow = not a.has(sp.factorial) and not any(
        p.as_base_exp()[1].has(n) for p in a.atoms(sp.Pow, sp.exp)
    )
    is_first = asked == "alternating series" or (is_slow and not asked)
    if alternates and not absolutely and is_first and (found := _alternating(sheet, a, n)):
        return found
    if a != term:
        sheet.step(f"Look at the series of the sizes of the terms, {inline(a)}.")
    found = _of_sizes(sheet, a, n, asked)
    if found is None or found.converges or a == term or a == -term:
        return found
    if found.test in ("geometric series", "divergence", "ratio", "root"):
        sheet.step("The sizes do not tend to zero, so the series diverges whatever its signs.")
        return found
    return _alternating(sheet, a, n) if alternates else None

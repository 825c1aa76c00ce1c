"""Finds all the real roots of one equation, and knows whether it has found them all.

An equation is reduced to polynomials where it can be, and is otherwise given to SymPy. Every
candidate is substituted back, and SymPy's list is trusted only if a numerical search agrees.
"""

from dataclasses import dataclass
from math import lcm

import sympy as sp
from sympy.core.relational import Relational

from ..notation import inline, to_latex
from .answers import readable
from .declined import Declined
from .lines import OR, Line, follows, solutions
from .real import WAVES, domain_conditions, edges, gap, has_jumps, with_real_roots
from .recipes import equations as recipes
from .recipes.numbers import holds
from .working.equations import (
    explain_polynomial,
    explain_squaring,
    explain_substitution,
    substitution_for,
)
from .worksheet import Worksheet, within

Window = tuple[sp.Expr, sp.Expr]

EVERYWHERE = (-sp.oo, sp.oo)
_MOST_DEGREE = 60
_SECONDS = 5


@dataclass(frozen=True)
class Roots:
    points: list[sp.Expr]
    period: sp.Expr | None = None
    """If set, the points are those of one period and repeat for ever."""
    searched: bool = False
    """Whether they come from a numerical search, which may have missed some."""


class WholeIntervals(Declined):
    """The equation holds throughout an interval, so its roots cannot be listed."""


def numerator(f: sp.Expr) -> sp.Expr:
    return sp.expand(sp.numer(sp.together(f)))


def require_modest_degree(f: sp.Expr) -> None:
    if any(
        p.exp.is_Rational and abs(p.exp) > _MOST_DEGREE and p.free_symbols for p in f.atoms(sp.Pow)
    ):
        raise Declined(f"The formula engine takes powers of an unknown up to {_MOST_DEGREE}.")


def window_of(restrictions: list[Relational], x: sp.Symbol) -> Window:
    """The tightest bounds on x that relations linear in it give."""
    low, high = EVERYWHERE
    for relation in restrictions:
        slope = gap(relation).diff(x)
        if slope.is_number and slope != 0 and relation.rel_op not in ("==", "!="):
            bound = -gap(relation).subs(x, 0) / slope
            if (relation.rel_op[0] == ">") == bool(slope > 0):
                low = max(low, bound)
            else:
                high = min(high, bound)
    return low, high


def real_roots(
    sheet: Worksheet,
    f: sp.Expr,
    x: sp.Symbol,
    conditions: list[Relational],
    window: Window = EVERYWHERE,
    explain: bool = False,
) -> Roots:
    """The roots of f, a function of the real symbol x alone, that meet the conditions."""
    if has_jumps(f, x) or f.has(sp.I):
        raise Declined("The formula engine cannot find every solution of an equation of this kind.")
    require_modest_degree(f)
    _require_positive_bases(sheet, f, x)
    working = sheet if explain else Worksheet()
    tests = [sp.Eq(f, 0, evaluate=False), *conditions, *domain_conditions(f)]
    tests = list(dict.fromkeys(map(with_real_roots, tests)))
    period, searched = None, False
    polynomials = _as_polynomials(sheet, working, f, x)
    if polynomials is None:
        period = _period(f, x) if sp.oo in map(abs, window) else None
        if period is not None:
            if window != EVERYWHERE or any(_period(gap(c), x) is None for c in conditions):
                raise Declined("The solutions repeat for ever: give both ends of a range, or none.")
            period = _common_period([period, *(_period(gap(c), x) for c in conditions)])
            window = (sp.Integer(0), period)
        real = with_real_roots(f)
        candidates, searched = _transcendental_roots(sheet, working, real, x, window, tests)
        if period is not None:
            tests += [sp.Ge(x, 0), sp.Lt(x, period)]
    else:
        candidates = []
        for polynomial in polynomials:
            if polynomial == 0:
                raise WholeIntervals(
                    "The equation may hold on whole intervals, which were not found."
                )
            found = sheet.run("roots", recipes.polynomial_roots, polynomial, x)
            explain_polynomial(working, polynomial, x, found)
            candidates = candidates + found if candidates else found
    if f.is_polynomial(x) and not conditions:
        return Roots(sorted(filter(is_real, set(candidates)), key=lambda root: root.evalf(50)))
    points = sheet.run("solutions", recipes.satisfying, tests, x, candidates)
    if polynomials is not None:
        _explain_substituting_back(working, f, x, candidates, points)
    elif points:
        where = "" if period is None else f" in one period, from 0 to {inline(period)}"
        working.step(f"Each of these satisfies the equation{where}.", _satisfying(f, x, points))
    return Roots(points, period, searched)


def require_proof_of_none(sheet: Worksheet, roots: Roots) -> None:
    if roots.searched and not roots.points:
        sheet.require_verified(
            "A numerical search found no solution, but cannot prove that there is none.",
            by_proof=True,
        )


def _require_positive_bases(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> None:
    """A negative base has real powers only here and there, where no search would find them."""
    for power in f.atoms(sp.Pow):
        if power.exp.has(x) and not power.base.is_positive:
            if power.base != x or not (power.exp == x or power.exp.has(sp.log(x))):
                raise Declined("An unknown exponent needs a base that is surely positive.")
            sheet.notes.append(f"{inline(power)} is taken to be defined only for {inline(x > 0)}.")


def is_real(number: sp.Expr) -> bool:
    value = number.evalf(50)
    return bool(abs(sp.im(value)) <= abs(value) / 10**40)


def listed(x: sp.Symbol, values: list[sp.Expr]) -> str:
    return r",\quad ".join(f"{to_latex(x)} = {to_latex(readable(value))}" for value in values)


def breakpoints(
    sheet: Worksheet, functions: list[sp.Expr], x: sp.Symbol, window: Window
) -> list[sp.Expr]:
    """The zeros of the functions in the window, in order, but for whole intervals of zeros."""
    points: list[sp.Expr] = []
    for f in dict.fromkeys(functions):
        if f.has(x):
            roots = _isolated_roots(sheet, f, x, window)
            points += [root for root in roots if not any(same(root, seen) for seen in points)]
    inside = (point for point in points if window[0] <= point <= window[1])
    return sorted(inside, key=lambda point: point.evalf(50))


def _isolated_roots(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, window: Window) -> list[sp.Expr]:
    try:
        roots = real_roots(sheet, f, x, [], window)
    except WholeIntervals:
        cases = recipes.without_absolute_values(f)
        if cases == [f] and f.has(sp.Pow) and within(2, sp.simplify, f) != 0:
            raise
        return breakpoints(sheet, [case for case in cases if case != f], x, window)
    if roots.period is not None and roots.points:
        raise Declined("The answer repeats for ever: give a range, such as 0 <= x <= 2 pi.")
    return roots.points


def same(first: sp.Expr, second: sp.Expr) -> bool:
    a, b = first.evalf(50), second.evalf(50)
    return bool(abs(a - b) <= max(abs(a), abs(b)) / 10**35)


def _period(f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    """A period of f, if x occurs only linearly inside circular functions."""
    waves = [w for w in f.atoms(*WAVES) if w.has(x)]
    waves = [wave for wave in waves if wave.args[0].diff(x).is_number]
    if not waves or f.xreplace({wave: sp.Dummy() for wave in waves}).has(x):
        return None
    return _common_period([2 * sp.pi / abs(wave.args[0].diff(x)) for wave in waves])


def shared_period(functions: list[sp.Expr], x: sp.Symbol) -> sp.Expr | None:
    periods = [_period(f, x) for f in functions if f.has(x)]
    return _common_period(periods) if periods and None not in periods else None


def _common_period(periods: list[sp.Expr]) -> sp.Expr | None:
    ratios = [period / periods[0] for period in periods]
    if not all(ratio.is_Rational for ratio in ratios):
        return None
    return periods[0] * lcm(*(ratio.p for ratio in ratios))


def _as_polynomials(
    sheet: Worksheet, working: Worksheet, f: sp.Expr, x: sp.Symbol
) -> list[sp.Expr] | None:
    """Polynomials among whose roots are all those of f, if algebra alone leads to some."""
    if not _is_algebraic(f, x) and not _is_sum_of_logarithms(f, x):
        return None
    if f.is_rational_function(x):
        if not f.is_polynomial(x):
            working.step("Multiply by the common denominator.", follows((f, 0), (numerator(f), 0)))
        return [numerator(f)]
    if f.has(sp.Abs):
        sentence = "An absolute value is either its contents or their negative."
        cases = sheet.run("cases", recipes.without_absolute_values, f)
    else:
        if _is_algebraic(f, x):
            sentence = "Isolate each root sign and raise both sides to its power."
            recipe = recipes.without_radicals
        else:
            sentence = "Combine the logarithms into one, and take exponentials."
            recipe = recipes.without_logarithms
        cases = [sheet.attempt(_SECONDS, "reduced", recipe, f, x)]
        if cases == [None]:
            return None
    if f.has(sp.Abs) or not working.explained(explain_squaring, f, x, cases[0]):
        working.step(sentence, OR.join(f"{to_latex(g)} = 0" for g in cases))
    reduced = [_as_polynomials(sheet, working, case, x) for case in cases]
    return None if None in reduced else list(dict.fromkeys(p for ps in reduced for p in ps or []))


def _is_algebraic(f: sp.Expr, x: sp.Symbol) -> bool:
    """Whether x meets only arithmetic, roots and absolute values."""
    calls = [call for call in f.atoms(sp.Function) if not isinstance(call, sp.Abs)]
    powers = [power for power in f.atoms(sp.Pow) if not power.exp.is_Rational]
    return not any(part.has(x) for part in calls + powers)


def _is_sum_of_logarithms(f: sp.Expr, x: sp.Symbol) -> bool:
    terms = (term for term in sp.Add.make_args(sp.expand(f, log=False)) if term.has(x))
    parts = (term.as_independent(x, as_Add=False)[1] for term in terms)
    return all(isinstance(part, sp.log) for part in parts)


def _satisfying(f: sp.Expr, x: sp.Symbol, points: list[sp.Expr]) -> Line:
    return solutions((f, 0), x, points, complete=False)


def _explain_substituting_back(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, candidates: list[sp.Expr], points: list[sp.Expr]
) -> None:
    failed = [
        value for value in dict.fromkeys(candidates) if value not in points and is_real(value)
    ]
    if failed:
        rejected = " and ".join(f"${listed(x, [value])}$" for value in failed)
        sheet.step(
            f"Substitute back, and reject {rejected}: "
            "the original equation fails or is undefined there, or that is outside the range.",
            *[_satisfying(f, x, points)] * bool(points),
            hint="Put each value into the original equation, and keep those that fit.",
        )
    elif points:
        sheet.step("Substitute back: the original equation holds.", _satisfying(f, x, points))


def _transcendental_roots(
    sheet: Worksheet,
    working: Worksheet,
    f: sp.Expr,
    x: sp.Symbol,
    window: Window,
    tests: list[Relational],
) -> tuple[list[sp.Expr], bool]:
    """Candidates, and whether a numerical search is all that they rest on."""
    from .rearranging import rearranged
    from .recipes import sampling

    if within(2, sp.simplify, f) == 0:
        raise WholeIntervals("The equation may hold on whole intervals, which were not found.")
    # A root close to a pole shows no change of sign until the denominator is cleared.
    top = sp.numer(sp.together(f))
    radius = sampling.search_radius(top, x)
    low, high = (sp.sign(end) * radius if end.is_infinite else end for end in window)
    low, high = max(low, min(high, 0) - radius), min(high, max(low, 0) + radius)
    # A little beyond the ends, so that a root at an end shows as a change of sign.
    search = (top, x, round(float(low) - 0.001, 4), round(float(high) + 0.001, 4))
    seen = within(2 * _SECONDS, sampling.numerical_roots, *search)
    genuine = [r for r in seen or [] if low <= r <= high and holds(tests[1:], {x: r})]
    # Far out the grid is too coarse for waves, so roots there mean that others were passed over.
    endless = f.has(*WAVES) and sp.oo in map(abs, window) and any(abs(r) > 60 for r in seen or [])
    seconds = 1 if seen is None or endless else _SECONDS
    simpler = rearranged(f, x)
    ways = [simpler.pieces] if simpler else []
    for pieces in sheet.routes([*ways, *_ways_to_split(f, x)], f):
        found = [within(seconds, recipes.exact_roots, piece, x, *window) for piece in pieces]
        exact = [root for roots in found for root in roots or []]
        if None not in found and all(any(abs(r - e) < 1e-12 for e in exact) for r in genuine):
            if simpler and pieces == simpler.pieces:
                lines = (f"{inline(piece)[1:-1]} = 0" for piece in pieces)
                working.step(simpler.how, r" \quad\text{or}\quad ".join(lines))
            else:
                with working.optional_working():
                    explain_substitution(working, f, x)
            for piece, roots in zip(pieces, found, strict=True):
                sheet.script.record("roots", roots, recipes.exact_roots, piece, x, *window)
            if seen is None:
                sheet.warn_unless_verified("That SymPy found every root could not be confirmed.")
            return found[0] if len(found) == 1 and found[0] else exact, False
    if seen is None or endless:
        raise Declined("The equation has no closed form and too many roots: give a range for them.")
    sheet.script.record("decimals", seen, sampling.numerical_roots, *search)
    working.step("There is no formula for the roots, so search for them numerically.")
    sheet.warn_unless_verified(
        f"The roots of {inline(sp.Eq(f, 0, evaluate=False))} were found by a numerical search from "
        f"{inline(low)} to {inline(high)}. That there are no others is not proved.",
        by_proof=True,
    )
    # A root at the end of the domain shows no change of sign.
    ends = [within(1, recipes.exact_roots, edge, x, *window) or [] for edge in edges(f, x)]
    roots = sheet.run("roots", sampling.made_exact, f, x, seen)
    extra = [end for each in ends for end in each if not any(same(end, root) for root in roots)]
    return roots + extra if extra else roots, True


def _ways_to_split(f: sp.Expr, x: sp.Symbol) -> list[tuple[sp.Expr, ...]]:
    """Lists of expressions, of which one is zero wherever f is."""
    ways = []
    substitution = within(2, substitution_for, f, x)
    if substitution is not None:
        values = recipes.polynomial_roots(substitution.polynomial, substitution.symbol)
        if not any(value.has(sp.Float) for value in values):
            ways.append([substitution.kernel - v for v in dict.fromkeys(values) if is_real(v)])
    ways.append([f])
    for form in (f, sp.expand_trig(f)):
        factors = sp.Mul.make_args(within(2, sp.factor, sp.numer(sp.together(form))) or f)
        bases = [part.base if part.is_Pow and part.exp.is_number else part for part in factors]
        if len(bases) > 1:
            ways.append([base for base in bases if base.has(x)])
    return [tuple(way) for way in ways]

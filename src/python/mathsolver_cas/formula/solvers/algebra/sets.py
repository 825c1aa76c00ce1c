"""Domains, ranges, and the numbers that meet conditions."""

import sympy as sp
from sympy.core.relational import Relational

from ....notation import inline, to_latex, to_text
from ....topics.algebra.functions import Domain, ExcludedValues, OfFunction, Piece, Range
from ....topics.algebra.sets import SolveEither
from ...answers import Answer, answer_of, in_words, is_approximate, joined, readable
from ...declined import Declined
from ...real import assuming, domain_conditions, edges, gap, has_jumps, with_real_roots
from ...real_roots import breakpoints, listed, shared_period, window_of
from ...recipes.equations import where_true, without_absolute_values
from ...recipes.functions import image
from ...worksheet import Worksheet
from ..periodic_sets import period_of, periodic_set

_NEEDS = {
    "!=": "Nothing may be divided by zero",
    ">": "A logarithm, or an even root in a denominator, needs a positive number",
    ">=": "An even root needs a number that is not negative",
}


def as_answer(region: sp.Set) -> Answer:
    pieces = region.args if isinstance(region, sp.Union) else [region]
    parts = [sp.FiniteSet(p) for each in pieces if isinstance(each, sp.FiniteSet) for p in each]
    parts += [each for each in pieces if not isinstance(each, sp.FiniteSet)]
    if region == sp.S.Reals:
        return Answer(r"\left(-\infty, \infty\right)", "(-∞, ∞)")
    parts = [readable(p) for p in sorted(parts, key=lambda p: p.inf.evalf() if p else 0)]
    about = is_approximate(region)
    latex = r"\approx " * about + r" \cup ".join(map(to_latex, parts))
    return Answer(latex, "≈ " * about + " ∪ ".join(map(to_text, parts)))


def tests_of(piece: Piece) -> list[Relational]:
    needed = domain_conditions(*piece.guards, piece.expression)
    return [
        each
        for each in dict.fromkeys(assuming([*piece.conditions, *needed]))
        if each.free_symbols or each.is_Relational
    ]


def _marks(
    sheet: Worksheet, tests: list[Relational], x: sp.Symbol, *more: sp.Expr
) -> list[sp.Expr]:
    functions = [*map(gap, tests), *more]
    functions += [edge for f in functions for edge in edges(f, x)]
    return breakpoints(sheet, functions, x, window_of(tests, x))


def region_where(sheet: Worksheet, tests: list[Relational], x: sp.Symbol) -> sp.Set:
    points = _marks(sheet, tests, x)
    return sheet.run("numbers", where_true, list(map(with_real_roots, tests)), x, points)


def _explain_needs(sheet: Worksheet, piece: Piece, x: sp.Symbol) -> None:
    needs = assuming(domain_conditions(*piece.guards, piece.expression))
    if not needs:
        sheet.step(f"No operation in {inline(piece.expression)} rules out any real number.")
    for need in needs:
        is_plain = need.rhs == 0 and need.rel_op in _NEEDS
        why = (
            _NEEDS[need.rel_op] if is_plain else "An inverse circular or hyperbolic function needs"
        )
        sheet.step(f"{why}:", to_latex(need))
        if period_of([need], x) is None and not need.has(sp.sin, sp.cos):
            with sheet.optional_working(), sheet.substeps():
                own = region_where(Worksheet(), [need, *domain_conditions(gap(need))], x)
                sheet.step("That holds on this set.", str(as_answer(own).latex))


def domain(sheet: Worksheet, task: Domain) -> Answer:
    x, regions = assuming(task.variable), []
    sheet.require_verified("The domain could not be confirmed.")
    for piece in task.pieces:
        _explain_needs(sheet, piece, x)
        tests = tests_of(piece)
        if len(task.pieces) == 1 and (period := period_of(tests, x)) is not None:
            answer = periodic_set(sheet, tests, x, period)
            return as_answer(sp.S.Reals) if answer.latex == r"\mathbb{R}" else answer
        regions.append(region_where(sheet, tests, x))
    answer = as_answer(sp.Union(*regions))
    sheet.conclude("The domain is where every condition holds.", str(answer.latex))
    return answer


def excluded_values(sheet: Worksheet, task: ExcludedValues) -> Answer:
    x = assuming(task.variable)
    divisors = [gap(test) for test in tests_of(task.pieces[0])]
    points = breakpoints(sheet, divisors, x, (-sp.oo, sp.oo))
    sheet.step(
        "A value is excluded if it makes a denominator zero, before anything is cancelled.",
        *(f"{to_latex(sp.factor(each))} = 0" for each in divisors),
    )
    sheet.require_verified("The excluded values could not be confirmed.")
    return joined(answer_of(point).labelled(x) for point in points) if points else in_words("none")


def values_of(sheet: Worksheet, task: OfFunction) -> sp.Set:
    x, images = assuming(task.variable), []
    for piece in task.pieces:
        f, tests = assuming(piece.expression), tests_of(piece)
        if has_jumps(f, x):
            raise Declined("The formula engine does not find the range of a step function.")
        if period := shared_period([f, *map(gap, tests)], x):
            sheet.step(f"The function repeats every {inline(period)}, so look at one period.")
            tests += [sp.Ge(x, 0), sp.Le(x, period)]
        slopes = [sp.together(case.diff(x)) for case in without_absolute_values(f)]
        points = _marks(sheet, tests, x, *(sp.numer(s) for s in slopes if s != 0), *edges(f, x))
        region = sheet.run("domain", where_true, list(map(with_real_roots, tests)), x, points)
        images.append(sheet.run("values", image, with_real_roots(f), x, region, points))
        where = f"On {'$' + str(as_answer(region).latex) + '$'}, {inline(f)} "
        if points:
            sheet.step(f"{where}can turn or break only here.", listed(x, points))
            where = "Between these points it "
        sheet.step(
            f"{where}is continuous and never turns, so it takes every value between its limits "
            "at the ends.",
            str(as_answer(images[-1]).latex),
        )
    return sp.Union(*images)


def range_of(sheet: Worksheet, task: Range) -> Answer:
    sheet.require_verified("The range could not be confirmed.")
    return as_answer(values_of(sheet, task))


def solve_either(sheet: Worksheet, task: SolveEither) -> Answer:
    if task.places is not None or task.decimal:
        raise Declined("The formula engine gives a set of numbers exactly, not rounded.")
    x, regions = assuming(task.variable), []
    sheet.require_verified("The set could not be confirmed.")
    for relations, guards in zip(task.alternatives, task.guards, strict=True):
        tests = assuming([*relations, *domain_conditions(*guards, *map(gap, relations))])
        regions.append(region_where(sheet, tests, x))
        stated = " and ".join(map(inline, relations))
        sheet.step(f"These are the numbers with {stated}.", str(as_answer(regions[-1]).latex))
    answer = as_answer(sp.Union(*regions))
    if len(regions) > 1:
        sheet.step("One alternative is enough, so take the union.", str(answer.latex))
    return answer

"""Simplifying, factorising, expanding, partial fractions and completing the square."""

import math
from collections.abc import Callable

import sympy as sp

from ...notation import inline, to_latex
from ...tasks import Evaluate, Task
from ...topics.assumptions import range_of
from ...topics.forms import Form, Rewrite
from ..answers import Answer, as_asked, is_approximate, is_finished, readable
from ..declined import Declined
from ..lines import Factors, Quotient, Raised, Terms, equal, solutions
from ..real import assuming, domain_conditions, gap, is_odd_root, require_defined
from ..real_roots import EVERYWHERE, breakpoints
from ..recipes import algebra as recipes
from ..recipes.equations import polynomial_roots
from ..recipes.simplifying import simplest, simplest_between
from ..working.partial_fractions import decompose
from ..worksheet import Worksheet, within

_MOST_DEGREE = 500
_MOST_TERMS = 20_000


def rewrite(sheet: Worksheet, task: Rewrite) -> Answer:
    f = task.expression
    require_defined(f)
    if f.is_Matrix or not is_finished(f) or (f.is_number and task.form in ("simplify", "expand")):
        if task.form not in ("simplify", "expand"):
            raise Declined("That can be done only to a plain expression.")
        from .evaluation import evaluate

        return evaluate(sheet, Evaluate(f, places=task.places, decimal=task.decimal))
    powers = (p for p in f.atoms(sp.Pow) if p.exp.is_Rational and p.base.free_symbols)
    if any(abs(power.exp) > _MOST_DEGREE for power in powers):
        raise Declined(f"The formula engine rewrites powers up to {_MOST_DEGREE}.")
    if _terms_when_expanded(f) > _MOST_TERMS:
        raise Declined(f"Multiplied out, this could have more than {_MOST_TERMS:,} terms.")
    result = _FORMS[task.form](sheet, task, f)
    if task.picture:
        with sheet.figure_for(task):
            from ..drawing import draw_graph, label

            curves = {label(sp.Symbol("y"), "=", result): result}
            draw_graph(sheet, "graph", "Graph", curves, _variable(result), task.picture)
    return as_asked(sheet, task, result)


def _terms_when_expanded(f: sp.Expr) -> int:
    """An upper bound, which is loose where like terms would combine."""
    if len(f.free_symbols) < 2 or not (f.is_Add or f.is_Mul or (f.is_Pow and f.exp.is_Integer)):
        return len(f.args) if f.is_Add else 1
    counts = [_terms_when_expanded(part) for part in f.args]
    if f.is_Pow:
        return math.comb(abs(int(f.exp)) + counts[0] - 1, counts[0] - 1)
    return sum(counts) if f.is_Add else math.prod(counts)


def _variable(f: sp.Expr) -> sp.Symbol:
    """The only letter, or x among several."""
    letters = [s for s in f.free_symbols if len(f.free_symbols) == 1 or s.name == "x"]
    if not letters:
        raise Declined("The expression needs exactly one variable for that.")
    return letters[0]


def within_bounds(sheet: Worksheet, task: Task, f: sp.Expr) -> sp.Expr:
    """Simpler, if the bounds that the question puts on its letters allow."""
    for x in sp.ordered(f.free_symbols if task.assumed else ()):
        span = range_of(task, sp.Symbol(x.name))
        if span != sp.S.Reals and not x.is_positive:
            simpler = sheet.run("within_range", simplest_between, f, x, span.start, span.end)
            if simpler != f:
                sheet.require_verified("The simplest form in that range could not be confirmed.")
            f = simpler
    return f


def _simplify(sheet: Worksheet, task: Rewrite, f: sp.Expr) -> sp.Expr:
    roots = [power for power in f.atoms(sp.Pow) if not power.exp.is_integer]
    if f.has(sp.Abs, sp.log, sp.conjugate) or roots:
        # Under odd roots alone, SymPy would only make needless absolute values of real letters.
        f = f if roots and all(map(is_odd_root, roots)) and not f.has(sp.Function) else assuming(f)
        sheet.notes.append("The letters are taken to be real.")
    result = sheet.run("simplified", simplest, f)
    result = within_bounds(sheet, task, result)
    if not is_finished(result):
        raise Declined("The simplest form depends on conditions on the letters.")
    if result == f:
        sheet.step(_why_it_stays(f), to_latex(f))
    elif task.assumed and not f.is_rational_function():
        sheet.step(
            "Simplify, with the signs that the parts have in that range.",
            equal(f, result, given=assuming(task.assumed)),
        )
    elif f.is_polynomial():
        sheet.step("Multiply out, and collect like terms.", equal(f, result))
    elif f.is_rational_function():
        top, bottom = map(sp.factor, sp.fraction(sp.together(f)))
        factored = Quotient(top, bottom)
        sheet.step("Write it as one fraction, and factorise above and below.", equal(f, factored))
        sheet.step("Cancel the common factors.", equal(factored, result))
    elif f.has(sp.sin, sp.cos, sp.tan, sp.sec, sp.csc, sp.cot):
        sheet.step("Use the trigonometric identities.", equal(f, sp.expand_trig(f), result))
    else:
        sheet.step(
            "Use the laws of powers and logarithms, cancel, and collect like terms.",
            equal(f, result),
        )
    _state_domain(sheet, task, result)
    return result


def _why_it_stays(f: sp.Expr) -> str:
    """Reading has already collected like terms and powers, so f may differ from what was typed."""
    if f.is_polynomial():
        return "With like terms and powers collected, this is the simplest form."
    if f.is_rational_function() and not f.is_Add:
        return "In this form, the numerator and the denominator have no common factor."
    return "With like terms and powers collected, this is the simplest form that the engine finds."


def _state_domain(sheet: Worksheet, task: Rewrite, result: sp.Expr) -> None:
    """Cancelling hides places at which the original has no value."""
    needed = assuming(domain_conditions(*task.guards))
    lost = [c for c in needed if c not in assuming(domain_conditions(result))]
    letters = list(sp.Tuple(*needed).free_symbols)
    only_poles = all(c.rel_op == "!=" and gap(c).is_rational_function() for c in needed)
    if lost and only_poles and len(letters) == 1:
        x, divisors = letters[0], [gap(c) for c in needed]
        poles = within(2, breakpoints, Worksheet(), divisors, x, EVERYWHERE)
        if poles:
            excluded = (sp.Ne(x, readable(pole), evaluate=False) for pole in poles)
            sheet.notes.append(
                f"Excluded values, at which the original divides by zero: "
                f"{', '.join(map(inline, excluded))}."
            )
            return
    if lost:
        stated = (c.func(sp.factor(gap(c)), 0, evaluate=False) for c in lost)
        sheet.notes.append(
            f"The original is defined only where {' and '.join(map(inline, stated))}."
        )


def _expand(sheet: Worksheet, task: Rewrite, f: sp.Expr) -> sp.Expr:
    if f.has(sp.log):
        if task.real:
            raise Declined("The laws of logarithms need letters that are positive.")
        f = assuming(f, positive=True)
        sheet.notes.append("The letters are taken to be positive, as the laws of logarithms need.")
    result = sheet.run("expanded", recipes.multiplied_out, f)
    if f.is_Pow and f.base.is_Add and len(f.base.args) == 2 and f.exp in range(2, 9):
        a, b = f.base.as_ordered_terms()
        terms = (
            Factors(
                *[sp.binomial(f.exp, k)] * (0 < k < int(f.exp)),
                *(base if n == 1 else Raised(base, n) for base, n in ((a, f.exp - k), (b, k)) if n),
            )
            for k in range(f.exp + 1)
        )
        sheet.step(
            "Use the binomial theorem.", equal(f, Terms(*terms)), rule="the binomial theorem"
        )
    elif f.is_Mul and len(f.args) > 1 and (sums := [p for p in f.args if p.is_Add]):
        rest = sp.expand(f / sums[0])
        terms = (Factors(term, rest) for term in sums[0].as_ordered_terms())
        sheet.step(f"Multiply each term of {inline(sums[0])} by the rest.", equal(f, Terms(*terms)))
    sheet.step("Multiply out, and collect like terms.", equal(f, result))
    return result


def _factor(sheet: Worksheet, task: Rewrite, f: sp.Expr) -> sp.Expr:
    if f.is_number:
        return _prime_factors(sheet, f)
    if task.over in ("real", "complex"):
        x = _variable(f)
        if not f.is_polynomial(x) or f.free_symbols != {x} or (task.over == "real" and f.has(sp.I)):
            raise Declined(
                f"Over the {task.over} numbers, only a polynomial in one letter is factorised."
            )
        roots = sheet.run("roots", polynomial_roots, f, x)
        if any(map(is_approximate, roots)):
            raise Declined("The polynomial's roots have no closed form, so nor have its factors.")
        result = sheet.run("factors", recipes.linear_factors, f, x, roots, task.over == "real")
        sheet.step("Find the roots.", solutions((f, 0), x, roots))
        sheet.step("Each root gives a factor.", equal(f, result))
        return result
    result = sheet.run("factors", sp.factor, f)
    with sheet.optional_working():
        _explain_factors(sheet, f, result)
    sheet.notes.append("The factors have rational coefficients, and none can be split further.")
    return result


def _explain_factors(sheet: Worksheet, f: sp.Expr, result: sp.Expr) -> None:
    common, rest = sp.factor_terms(sp.expand(f)).as_independent(sp.Add, as_Add=False)
    if common != 1 and rest.is_Add:
        sheet.step("Take out the common factor.", equal(f, Factors(common, rest)))
    if not rest.is_Add or not rest.is_polynomial() or sp.factor(rest) == rest:
        sheet.step("Nothing more can be taken out.", to_latex(result))
        return
    x = next(sp.ordered(rest.free_symbols))
    poly, factors = sp.Poly(rest, x), [factor for factor, _ in sp.factor_list(rest)[1]]
    roots = [root for g in factors if sp.degree(g, x) == 1 for root in sp.roots(g, x)]
    if _is_difference_of_squares(rest):
        sheet.step("It is a difference of two squares, $a^2 - b^2 = (a - b)(a + b)$.")
    elif poly.degree() == 2 and len(roots) == 2 and poly.length() == 3:
        a, b, c = poly.all_coeffs()
        first, second = (sp.expand(-a * root) for root in roots)
        sheet.step(
            f"{inline(first)} and {inline(second)} have product {inline(a * c)} "
            f"and sum {inline(b)}: use them to split the middle term, and group.",
            equal(rest, Terms(a * x**2, first * x, second * x, c)),
            hint=f"Look for two numbers with product {inline(a * c)} and sum {inline(b)}.",
        )
    elif roots:
        sheet.step(
            "By the factor theorem, each value that makes it zero gives a factor.",
            solutions((rest, 0), x, roots, complete=False),
        )
    sheet.step("So, in full:", equal(f, result), rule="factoring")


def _is_difference_of_squares(f: sp.Expr) -> bool:
    terms = sorted(assuming(f, positive=True).args, key=lambda term: bool(term.is_negative))
    roots = [sp.sqrt(term * sign) for term, sign in zip(terms, (1, -1), strict=False)]
    whole = all(power.exp.is_Integer for root in roots for power in root.atoms(sp.Pow))
    return len(terms) == 2 and whole and not sp.Tuple(*roots).has(sp.I)


def _prime_factors(sheet: Worksheet, number: sp.Expr) -> sp.Expr:
    if not number.is_Integer or abs(number) < 2:
        raise Declined("Only a whole number other than 0, 1 and -1 has a prime factorisation.")
    powers = sheet.run("prime_powers", sp.factorint, number)
    factors = [
        sp.Pow(p, k, evaluate=False) if k > 1 else sp.Integer(p) for p, k in sorted(powers.items())
    ]
    result = sp.Mul(*factors, evaluate=False)
    sheet.step("Divide by each prime as often as it goes.", equal(number, result))
    return result


def _partial_fractions(sheet: Worksheet, _: Rewrite, f: sp.Expr) -> sp.Expr:
    x = _variable(f)
    if not f.is_rational_function(x):
        raise Declined("Only a quotient of polynomials has partial fractions.")
    result = sheet.run("fractions", sp.apart, f, x)
    if not sheet.explained(_explain_partial_fractions, f, x):
        sentence = "Give each power of each factor a fraction, and match the coefficients."
        sheet.step(sentence, equal(f, result), rule="partial fractions")
    return result


def _explain_partial_fractions(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> bool:
    _, steps = decompose(f, x) or (f, [])
    sheet.add(*steps)
    return bool(steps)


def _complete_the_square(sheet: Worksheet, _: Rewrite, f: sp.Expr) -> sp.Expr:
    x = _variable(f)
    if not f.is_polynomial(x) or sp.degree(f, x) != 2:
        raise Declined("Only a quadratic has a square to complete.")
    result = sheet.run("completed", recipes.completed_square, f, x)
    a, b, _constant = sp.Poly(f, x).all_coeffs()
    sheet.step(
        f"Take out {inline(a)}, and halve the coefficient of {inline(x)}: {inline(b / (2 * a))}.",
        equal(a * (x + b / (2 * a)) ** 2, sp.expand(a * (x + b / (2 * a)) ** 2)),
    )
    sheet.step("Correct the constant term.", equal(f, result), rule="completing the square")
    return result


def _rationalise(sheet: Worksheet, _: Rewrite, f: sp.Expr) -> sp.Expr:
    result = sheet.run("rationalised", recipes.rationalised, f)
    bottom = sp.denom(sp.together(f))
    if bottom.is_Add and len(bottom.args) == 2 and result != f:
        conjugate = bottom.args[1] - bottom.args[0]
        if not any(power.exp.q > 2 for power in f.atoms(sp.Pow) if power.exp.is_Rational):
            sheet.step(
                f"Multiply above and below by {inline(conjugate)}. Below, that gives:",
                equal(Factors(bottom, conjugate), sp.expand(bottom * conjugate)),
                rule="the conjugate",
            )
    sheet.step("With the roots cleared from the denominator:", equal(f, result))
    sheet.require_verified("The formula engine could not clear the roots from the denominator.")
    return result


_FORMS: dict[Form, Callable[[Worksheet, Rewrite, sp.Expr], sp.Expr]] = {
    "simplify": _simplify,
    "expand": _expand,
    "factor": _factor,
    "partial fractions": _partial_fractions,
    "complete the square": _complete_the_square,
    "rationalise": _rationalise,
}

"""The remainder, factor, rational root and binomial theorems."""

import sympy as sp

from ....notation import inline, to_latex
from ....topics.algebra.theorems import (
    Coefficient,
    IsFactor,
    PerfectSquare,
    PossibleRoots,
    Remainder,
)
from ...answers import Answer, as_asked, in_words, joined
from ...declined import Declined
from ...lines import Factors, Quotient, Raised, Terms, equal
from ...recipes import laws
from ...worksheet import Worksheet
from .writing import composed, in_brackets, shifted


def _value_at_root(sheet: Worksheet, task: Remainder) -> sp.Expr:
    x = task.variable
    lead, constant = sp.Poly(task.divisor, x).all_coeffs()
    root, polynomial = -constant / lead, sp.Poly(task.polynomial, x)
    value = sheet.run("remainder", sp.expand, task.polynomial.subs(x, root))
    sheet.step(
        f"The divisor is zero at {inline(sp.Eq(x, root))}. By the remainder theorem, the remainder "
        "is the polynomial's value there.",
        equal(Terms(*(c * root**n for (n,), c in polynomial.terms())), value),
    )
    return value


def remainder(sheet: Worksheet, task: Remainder) -> Answer:
    return as_asked(sheet, task, _value_at_root(sheet, task))


def is_factor(sheet: Worksheet, task: IsFactor) -> Answer:
    value = _value_at_root(sheet, task)
    if value != 0 and task.is_claimed:
        raise Declined(f"It is not a factor: the remainder is {inline(value)}.")
    sheet.step("By the factor theorem, the divisor is a factor just if that value is 0.")
    return in_words("a factor" if value == 0 else "not a factor")


def possible_roots(sheet: Worksheet, task: PossibleRoots) -> Answer:
    polynomial = sp.Poly(task.polynomial, task.variable)
    ends = (polynomial.TC(), polynomial.LC())
    tops, bottoms = (sheet.run("divisors", sp.divisors, each) for each in ends)
    sheet.step(
        f"In a root $p/q$ in lowest terms, $p$ divides the constant term, {inline(ends[0])}, "
        f"and $q$ divides the leading coefficient, {inline(ends[1])}.",
        *(
            rf"{letter} = \pm " + r", \pm ".join(map(str, values))
            for letter, values in (("p", tops), ("q", bottoms))
        ),
    )
    fractions = dict.fromkeys(sp.Rational(p, q) for q in bottoms for p in tops)
    return joined(composed(r"\pm %s", "±%s", each) for each in fractions)


def _by_general_term(sheet: Worksheet, task: Coefficient) -> sp.Expr | None:
    x, (base, n) = task.variable, task.expression.as_base_exp()
    terms = [term.as_coeff_exponent(x) for term in base.as_ordered_terms()]
    if len(terms) != 2 or n == 1 or any(c.has(x) for c, _ in terms) or terms[0][1] == terms[1][1]:
        return None
    (a, p), (b, q), k = *terms, sp.Symbol("k")
    place = (task.power - p * n) / (q - p)
    general = Factors(sp.binomial(n, k), Raised(a * x**p, n - k), Raised(b * x**q, k))
    sheet.step(
        f"By the binomial theorem, the general term has {inline(x)} to the power "
        f"{inline(sp.expand(p * (n - k) + q * k))}. "
        f"That is {task.power} at $k = {to_latex(place)}$.",
        equal(general),
        rule="the binomial theorem",
    )
    if not (place.is_Integer and 0 <= place <= n):
        sheet.step(f"Since $k$ is a whole number from 0 to {n}, there is no such term.")
        return sp.S.Zero
    choices = sheet.run("choices", sp.binomial, n, place)
    value = sheet.run("coefficient", sp.expand, choices * a ** (n - place) * b**place)
    written = Factors(choices, Raised(a, n - place), Raised(b, place))
    sheet.step("Work out that term's coefficient.", equal(written, value))
    return value


def coefficient(sheet: Worksheet, task: Coefficient) -> Answer:
    value = _by_general_term(sheet, task)
    if value is None:
        f, x = task.expression, task.variable
        sheet.step("Multiply out, and read off the term.", equal(f, sp.expand(f)))
        value = sheet.run("coefficient", laws.coefficient_of, f, x, task.power)
    return as_asked(sheet, task, value)


def perfect_square(sheet: Worksheet, task: PerfectSquare) -> Answer:
    x = task.variable
    middle = sheet.run("middle", laws.coefficient_of, task.start, x, 1)
    half = middle / 2
    sheet.step(
        f"Halve the coefficient of {inline(x)}, and square it.",
        equal(Raised(Quotient(middle, 2), 2), half**2),
        equal(task.start + half**2, Raised(x + half, 2)),
    )
    return composed(r"%s; \quad %s^{2}", "%s; %s²", half**2, in_brackets(shifted(x, -half)))

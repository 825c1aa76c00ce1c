"""Division with remainder, common factors and multiples, and polynomials with given roots."""

from collections import Counter

import sympy as sp

from ....notation import inline, to_latex
from ....topics.algebra.curves import WithRoots
from ....topics.algebra.forms import CommonMeasure, Divide
from ....topics.algebra.functions import Zeros
from ...answers import NO_SOLUTION, Answer, answer_of, as_asked, joined
from ...declined import Declined
from ...lines import Factors, Quotient, Terms, equal
from ...real import gap
from ...real_roots import is_real, require_modest_degree
from ...recipes import laws
from ...recipes.equations import polynomial_roots
from ...recipes.geometry import polynomial_with_roots
from ...worksheet import Worksheet
from .writing import X, composed, equated, fraction, signed, total


def _synthetic(sheet: Worksheet, task: Divide) -> None:
    x = task.variable
    lead, constant = sp.Poly(task.divisor, x).all_coeffs()
    root, coefficients = -constant / lead, sp.Poly(task.dividend, x).all_coeffs()
    sums = coefficients[:1]
    for coefficient in coefficients[1:]:
        sums.append(sp.expand(coefficient + root * sums[-1]))
    sheet.step(
        f"The divisor is zero at {inline(root)}. Bring down the first coefficient; then multiply "
        f"by {inline(root)} and add to the next, column by column."
    )
    sheet.table(
        ["Coefficients", *map(inline, coefficients)],
        ["Add", "", *(inline(sp.expand(root * each)) for each in sums[:-1])],
        ["Sums", *map(inline, sums)],
    )
    scaled = f", divided by {inline(lead)}," * (lead != 1)
    sheet.step(
        f"The last sum is the remainder. The others{scaled} are the quotient's coefficients."
    )


def divide(sheet: Worksheet, task: Divide) -> Answer:
    x, divisor = task.variable, sp.expand(task.divisor)
    rounds = sheet.run("rounds", laws.long_division, task.dividend, divisor, x)
    remainder = sp.expand(task.dividend)
    if task.is_synthetic:
        _synthetic(sheet, task)
    for term, rest in rounds:
        if not task.is_synthetic:
            taken = sp.expand(term * divisor)
            sheet.step(
                f"{inline(sp.LT(remainder, x))} divided by {inline(sp.LT(divisor, x))} is "
                f"{inline(term)}. Multiply the divisor by this, and subtract.",
                equal(Terms(remainder, Factors(-1, taken)), rest),
            )
        remainder = rest
    quotient = sp.Add(*(term for term, _ in rounds))
    sheet.step(f"The quotient is {inline(quotient)}, and the remainder is {inline(remainder)}.")
    if task.only_quotient:
        return total(signed(quotient))
    if task.is_split:
        latex = r"\text{quotient: } %s, \quad \text{remainder: } %s"
        return composed(latex, "quotient: %s, remainder: %s", quotient, remainder)
    if remainder == 0 or not divisor.is_Add:
        return total(signed(quotient) + signed(sp.expand(remainder / divisor)))
    is_negative = bool(sp.LC(remainder, x).is_negative)
    rest = fraction(-remainder if is_negative else remainder, divisor)
    return total([*signed(quotient), (is_negative, rest)])


def common_measure(sheet: Worksheet, task: CommonMeasure) -> Answer:
    given = list(task.polynomials)
    sheet.step("Factorise each.", *(equal(each, sp.factor(each)) for each in given))
    measure = sheet.run("common", laws.common_measure, given, task.greatest)
    rule = "they all have, to its lowest" if task.greatest else "occurs, to its highest"
    sheet.step(f"Take each factor that {rule} power.", to_latex(measure))
    if not task.numerators:
        return answer_of(measure)
    fractions = []
    for top, bottom in zip(task.numerators, given, strict=True):
        missing = sp.factor(measure / bottom)
        fractions.append(fraction(sp.expand(top * missing), measure))
        if missing != 1:
            sheet.step(
                f"Multiply above and below by {inline(missing)}.",
                equal(Quotient(top, bottom), Quotient(sp.expand(top * missing), measure)),
            )
    return joined(fractions)


def with_roots(sheet: Worksheet, task: WithRoots) -> Answer:
    factors = Factors(*(X - root for root in task.roots))
    monic = sheet.run("monic", polynomial_with_roots, list(task.roots), X)
    sheet.step("Each root $r$ gives a factor $x - r$. Multiply out.", equal(factors, monic))
    if task.point is not None:
        height = monic.subs(X, task.point[0])
        if height == 0 or task.point[1] == 0:
            raise Declined("That point does not fix the leading coefficient.")
        scale = sp.simplify(task.point[1] / height)
        why = f"At {inline(sp.Eq(X, task.point[0]))} this is {inline(height)}, and should be "
        why += f"{inline(task.point[1])}: multiply by {inline(scale)}."
    elif task.leading is not None:
        scale, why = task.leading, f"Multiply by the leading coefficient, {inline(task.leading)}."
    else:
        scale = sp.denom(sp.together(monic))
        why = f"Multiply by {inline(scale)} to clear the fractions."
        sheet.notes.append("Any nonzero multiple has the same roots.")
    result = sp.expand(scale * monic)
    if scale != 1:
        sheet.step(why, to_latex(result))
    sheet.require_verified("No polynomial was found that meets all of these conditions.")
    return equated(result, 0) if task.is_equation else answer_of(result)


def zeros(sheet: Worksheet, task: Zeros) -> Answer:
    f, (x,) = gap(task.equations[0]), task.unknowns
    require_modest_degree(f)
    sheet.step("Factorise.", equal(f, sp.factor(f)))
    roots = Counter(sheet.run("roots", polynomial_roots, f, x))
    kept = sorted(filter(is_real, roots)) + [r for r in roots if not is_real(r)] * (
        task.numbers != "real"
    )
    sheet.step("The multiplicity of a zero is the power of its factor.")
    sheet.require_verified("The multiplicities could not be confirmed.")
    if not kept:
        return NO_SOLUTION
    return joined(
        composed(
            r"%s \text{ (multiplicity %s)}",
            "%s (multiplicity %s)",
            as_asked(sheet, task, root),
            roots[root],
        )
        for root in kept
    )

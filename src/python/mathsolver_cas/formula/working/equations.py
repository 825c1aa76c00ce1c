"""Working for one equation."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from ...notation import inline, to_latex
from ..answers import is_approximate, readable
from ..lines import (
    OR,
    Factors,
    Line,
    Raised,
    Terms,
    equal,
    equivalent,
    follows,
    shown_as,
    solutions,
)
from ..recipes.equations import polynomial_roots
from ..worksheet import Worksheet, chain


def either(x: sp.Expr, values: list[sp.Expr]) -> str:
    return OR.join(
        to_latex(x) + (r" \approx " if is_approximate(v) else " = ") + to_latex(readable(v))
        for v in dict.fromkeys(values)
    )


def bracketed(value: sp.Expr) -> str:
    """LaTeX that can safely stand as a factor."""
    latex = to_latex(value)
    return rf"\left({latex}\right)" if value.is_Add or latex.startswith("-") else latex


def explain_polynomial(
    sheet: Worksheet, polynomial: sp.Expr, x: sp.Symbol, roots: list[sp.Expr]
) -> None:
    """How the roots follow from `polynomial = 0`."""
    poly, equation = sp.Poly(polynomial, x), (polynomial, 0)
    if poly.degree() < 1:
        sheet.step(f"No value of {inline(x)} makes {inline(polynomial)} zero.")
        return
    if poly.degree() == 1:
        slope, constant = (-poly if poly.LC().could_extract_minus_sign() else poly).all_coeffs()
        collected = (slope * x, -constant)
        sheet.step(
            f"Collect the terms in {inline(x)} on one side, and the rest on the other.",
            equivalent(equation, collected),
        )
        if slope != 1:
            hint = f"Divide both sides by the coefficient of {inline(x)}."
            sheet.step(f"Divide by {inline(slope)}.", solutions(collected, x, roots), hint=hint)
        return
    if poly.degree() == 2 and sheet.method in _FOR_QUADRATICS:
        _FOR_QUADRATICS[sheet.method](sheet, poly, x)
        return
    factors = poly.factor_list()[1]
    if len(factors) == 1 and factors[0][1] == 1:
        _explain_irreducible(sheet, factors[0][0], x)
        return
    is_turned = poly.LC().could_extract_minus_sign()
    factored = (sp.factor(-polynomial if is_turned else polynomial), 0)
    sentence = "Change every sign, and factorise." if is_turned else "Factorise."
    sheet.step(sentence, equivalent(equation, factored), rule="factoring")
    zero = [factor.as_expr() for factor, _ in factors]
    linear = [factor for factor, _ in factors if factor.degree() == 1]
    values = [root for factor in linear for root in sp.roots(factor)]
    choices = equivalent(factored, (sp.Mul(*zero), 0))
    sheet.step(
        "A product is zero just when one of its factors is.",
        shown_as(OR.join(f"{to_latex(factor)} = 0" for factor in zero), choices),
        *[solutions((sp.prod(linear).as_expr(), 0), x, values)] if linear else [],
    )
    for factor, _ in factors:
        if factor.degree() > 1:
            _explain_irreducible(sheet, factor, x)


def _roots(poly: sp.Poly, x: sp.Symbol) -> Line:
    return solutions((poly.as_expr(), 0), x, polynomial_roots(poly.as_expr(), x))


def _explain_irreducible(sheet: Worksheet, poly: sp.Poly, x: sp.Symbol) -> None:
    equation = f"${to_latex(poly.as_expr())} = 0$"
    if poly.length() == 2 and poly.TC() != 0 and sheet.method not in _FOR_QUADRATICS:
        _by_taking_roots(sheet, poly, x)
    elif poly.degree() == 2:
        _FOR_QUADRATICS.get(sheet.method, _by_formula)(sheet, poly, x)
    elif any(map(is_approximate, polynomial_roots(poly.as_expr(), x))):
        sentence = f"{equation} does not factorise, so its roots are computed numerically."
        sheet.step(sentence, _roots(poly, x))
    else:
        sheet.step(f"Solve {equation} by radicals.", _roots(poly, x))


def _by_taking_roots(sheet: Worksheet, poly: sp.Poly, x: sp.Symbol) -> None:
    if poly.degree() == 2 and poly.nth(1) != 0:
        _by_completing_the_square(sheet, poly, x)
        return
    power = (x ** poly.degree(), -poly.TC() / poly.LC())
    equation = (poly.as_expr(), 0)
    sheet.step(f"In ${to_latex(equation[0])} = 0$, isolate the power.", equivalent(equation, power))
    sheet.step("Take the roots, with every sign.", _roots(poly, x), rule="square roots")


def _by_formula(sheet: Worksheet, poly: sp.Poly, x: sp.Symbol) -> None:
    a, b, c = poly.all_coeffs()
    discriminant = sp.expand(b**2 - 4 * a * c)
    both = [(-b + sign * sp.sqrt(discriminant)) / (2 * a) for sign in (1, -1)]
    formula = rf"\frac{{{to_latex(-b)} \pm \sqrt{{{to_latex(discriminant)}}}}}{{{to_latex(2 * a)}}}"
    sheet.step(
        f"Apply the quadratic formula to ${to_latex(poly.as_expr())} = 0$. First find the "
        "discriminant.",
        equal(r"\Delta", Terms(Raised(b, 2), Factors(-4, a, c)), discriminant),
        rule="the quadratic formula",
    )
    sheet.step(
        "Put it into the formula, and take each sign.",
        shown_as((x, formula), solutions((poly.as_expr(), 0), x, both)),
        _roots(poly, x),
    )


def _by_completing_the_square(sheet: Worksheet, poly: sp.Poly, x: sp.Symbol) -> None:
    a, b, c = poly.all_coeffs()
    half, left = b / (2 * a), x**2 + b / a * x
    moved, right = (left, -c / a), sp.together(half**2 - c / a)
    start = "Move" if a == 1 else f"Divide by {inline(a)}, and move"
    sheet.step(f"{start} the constant to the right.", equivalent((poly.as_expr(), 0), moved))
    square = ((x + half) ** 2, right)
    if half != 0:
        added = (Terms(*left.as_ordered_terms(), half**2), Terms(-c / a, half**2))
        sheet.step(
            f"Add the square of half the coefficient of {inline(x)} to both sides. The left side "
            "is then a square.",
            equivalent(moved, added),
            equivalent(added, square),
            rule="completing the square",
        )
    both = [sign * sp.sqrt(right) - half for sign in (1, -1)]
    sheet.step(
        "Take square roots, with both signs.",
        shown_as((x + half, rf"\pm {bracketed(sp.sqrt(right))}"), solutions(square, x, both)),
        _roots(poly, x),
        rule="square roots",
    )


_FOR_QUADRATICS: dict[str | None, Callable[[Worksheet, sp.Poly, sp.Symbol], None]] = {
    "the quadratic formula": _by_formula,
    "completing the square": _by_completing_the_square,
    "square roots": _by_taking_roots,
}


def explain_squaring(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, polynomial: sp.Expr) -> bool:
    """For an equation `f = 0` with one square or cube root, which leads to the polynomial."""
    roots = [p for p in f.atoms(sp.Pow) if p.has(x) and not p.exp.is_Integer]
    if len(roots) != 1 or roots[0].exp not in (sp.S.Half, sp.Rational(1, 3)):
        return False
    rest, term = f.as_independent(roots[0], as_Add=True)
    if not (term / roots[0]).is_polynomial(x) or not rest.is_polynomial(x):
        return False
    isolated = (-term, rest) if term.could_extract_minus_sign() else (term, -rest)
    index = roots[0].exp.q
    raised = tuple(side**index for side in isolated)
    sheet.step("Have the root alone on one side.", equivalent((f, 0), isolated))
    sheet.step(
        "Square both sides. This may add solutions, so each must be tested at the end."
        if index == 2
        else "Cube both sides.",
        follows(isolated, raised),
    )
    if sp.degree(polynomial, x) > 1:
        sheet.step("Bring everything to one side.", equivalent(raised, (polynomial, 0)))
    return True


@dataclass(frozen=True)
class Substitution:
    """An equation is `polynomial = 0` once `symbol` stands for `kernel`."""

    symbol: sp.Symbol
    kernel: sp.Expr
    polynomial: sp.Expr


def substitution_for(f: sp.Expr, x: sp.Symbol) -> Substitution | None:
    """A function of x of which f is a rational function, such as e^x or sin x."""
    u = sp.Symbol("w" if x.name == "u" else "u")
    options = [_exponentials_as_powers(f, x, u)]
    for kernel in sp.ordered(call for call in f.atoms(sp.Function) if call.has(x)):
        options.append((kernel, f.subs(kernel, u)))
        if isinstance(kernel, (sp.sin, sp.cos)):
            other = (sp.cos if isinstance(kernel, sp.sin) else sp.sin)(*kernel.args)
            squared = sp.expand_trig(f).subs(other**2, 1 - kernel**2)
            options.append((kernel, squared.subs(kernel, u)))
    if f.has(sp.log(x)):  # Then x is positive, and ln x² is 2 ln x.
        positive = sp.Dummy(positive=True)
        split = sp.expand_log(f.subs(x, positive)).subs(sp.log(positive), u)
        options.append((sp.log(x), split.subs(positive, x)))
    for kernel, changed in filter(None, options):
        if not changed.has(x) and changed.is_rational_function(u):
            polynomial = sp.expand(sp.numer(sp.together(changed)))
            if polynomial.has(u) and sp.degree(polynomial, u) <= 20:
                return Substitution(u, kernel, polynomial)
    return None


def _exponentials_as_powers(
    f: sp.Expr, x: sp.Symbol, u: sp.Symbol
) -> tuple[sp.Expr, sp.Expr] | None:
    """Writes 4^x and 2^(x+1) alike in terms of u = 2^x."""
    powers = list(sp.ordered(p for p in f.atoms(sp.exp, sp.Pow) if p.as_base_exp()[1].has(x)))
    pairs = [power.as_base_exp() for power in powers]
    rates = [sp.expand_log(sp.log(base), factor=True) * index.diff(x) for base, index in pairs]
    if not rates or not all(rate.is_number and rate.is_real and rate != 0 for rate in rates):
        return None
    ratios = [sp.simplify(rate / rates[0]) for rate in rates]
    if not all(ratio.is_Rational for ratio in ratios):
        return None
    unit = sp.gcd_list(ratios) * sp.sign(rates[0])
    base = sp.simplify(sp.exp(rates[0] * unit))
    changes = {p: p.subs(x, 0) * u ** (r / unit) for p, r in zip(powers, ratios, strict=True)}
    return base**x, f.xreplace(changes)


def explain_substitution(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> None:
    found = substitution_for(f, x)
    if found is None:
        factored = sp.factor(sp.expand_trig(f))
        if sum(part.has(x) for part in sp.Mul.make_args(factored)) > 1:
            sheet.step(
                "Factorise, and set each factor to zero.",
                equivalent((f, 0), (factored, 0)),
                rule="factoring",
            )
        return
    values = polynomial_roots(found.polynomial, found.symbol)
    if len(values) > 1:
        sheet.step(
            f"Put ${chain(found.symbol, found.kernel)}$.",
            equivalent((f, 0), (found.polynomial, 0), where={found.symbol: found.kernel}),
            rule="substitution",
        )
        explain_polynomial(sheet, found.polynomial, found.symbol, values)
    sheet.step(
        f"Isolate {inline(found.kernel)}, and invert it wherever it can take the value.",
        shown_as(
            either(found.kernel, values), solutions((found.polynomial, 0), found.symbol, values)
        ),
    )

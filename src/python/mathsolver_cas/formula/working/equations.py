"""Working for one equation."""

from dataclasses import dataclass

import sympy as sp

from ...notation import to_latex
from ..answers import is_approximate, readable
from ..recipes.equations import polynomial_roots
from ..worksheet import Worksheet, chain, inline

_OR = r"\quad\text{or}\quad "


def either(x: sp.Expr, values: list[sp.Expr]) -> str:
    return _OR.join(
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
    poly = sp.Poly(polynomial, x)
    if poly.degree() < 1:
        sheet.step(f"No value of {inline(x)} makes {inline(polynomial)} zero.")
        return
    if poly.degree() == 1:
        slope, constant = poly.all_coeffs()
        collected = chain(slope * x) + " = " + to_latex(-constant)
        sheet.step(f"Collect the terms in {inline(x)} on one side.", collected)
        if slope != 1:
            sheet.step(f"Divide by {inline(slope)}.", either(x, roots))
        return
    factors = poly.factor_list()[1]
    if len(factors) == 1 and factors[0][1] == 1:
        _explain_irreducible(sheet, factors[0][0], x)
        return
    sheet.step("Factorise.", chain(polynomial, sp.factor(polynomial)) + " = 0")
    linear = [root for f, _ in factors if f.degree() == 1 for root in sp.roots(f)]
    sheet.step(
        "A product is zero just when one of its factors is.",
        _OR.join(f"{to_latex(factor.as_expr())} = 0" for factor, _ in factors),
        *[either(x, linear)] * bool(linear),
    )
    for factor, _ in factors:
        if factor.degree() > 1:
            _explain_irreducible(sheet, factor, x)


def _explain_irreducible(sheet: Worksheet, poly: sp.Poly, x: sp.Symbol) -> None:
    equation = f"${to_latex(poly.as_expr())} = 0$"
    roots = polynomial_roots(poly.as_expr(), x)
    if poly.length() == 2 and poly.TC() != 0:
        power = f"{to_latex(x ** poly.degree())} = {to_latex(-poly.TC() / poly.LC())}"
        sheet.step(f"In {equation}, isolate the power and take its roots.", power, either(x, roots))
    elif poly.degree() == 2:
        a, b, c = poly.all_coeffs()
        discriminant = sp.expand(b**2 - 4 * a * c)
        squared = f"{b}^2" if b.is_Integer and b >= 0 else rf"\left({to_latex(b)}\right)^2"
        filled = rf"{squared} - 4 \cdot {bracketed(a)} \cdot {bracketed(c)}"
        formula = (
            rf"\frac{{{to_latex(-b)} \pm \sqrt{{{to_latex(discriminant)}}}}}{{{to_latex(2 * a)}}}"
        )
        sheet.step(
            f"Apply the quadratic formula to {equation}.",
            chain(r"\Delta", filled, discriminant),
            chain(x, formula),
            either(x, roots),
        )
    elif any(map(is_approximate, roots)):
        sentence = f"{equation} does not factorise, so its roots are computed numerically."
        sheet.step(sentence, either(x, roots))
    else:
        sheet.step(f"Solve {equation} by radicals.", either(x, roots))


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
            sheet.step("Factorise, and set each factor to zero.", f"{to_latex(factored)} = 0")
        return
    values = polynomial_roots(found.polynomial, found.symbol)
    if len(values) > 1:
        sheet.step(
            f"Put ${chain(found.symbol, found.kernel)}$.", f"{to_latex(found.polynomial)} = 0"
        )
        explain_polynomial(sheet, found.polynomial, found.symbol, values)
    sheet.step(
        f"Isolate {inline(found.kernel)}, and invert it wherever it can take the value.",
        either(found.kernel, values),
    )

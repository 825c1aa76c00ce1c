"""Working for one differential equation, by the method that its form calls for."""

import sympy as sp

from ...notation import to_latex
from ..recipes.equations import polynomial_roots
from ..worksheet import Worksheet, chain, inline
from .equations import explain_polynomial
from .integrals import integral_latex


def primed(value: sp.Basic, functions: list[sp.Expr]) -> sp.Basic:
    """With y(x) and its derivatives as the plain symbols y, y' and y''."""
    names = {d: d.expr.name + "'" * d.derivative_count for d in value.atoms(sp.Derivative)}
    names |= {function: function.name for function in functions}
    return value.xreplace({old: sp.Symbol(name) for old, name in names.items()})


def in_falling_order(side: sp.Expr, functions: list[sp.Expr]) -> str:
    """LaTeX for one side of an equation, with its highest derivative first."""
    terms = sorted(sp.Add.make_args(side), key=lambda term: -sp.ode_order(term, functions[0]))
    return " + ".join(to_latex(primed(term, functions)) for term in terms).replace("+ -", "-")


def explain_method(
    sheet: Worksheet, equation: sp.Eq, y: sp.Expr, x: sp.Symbol, general: sp.Eq
) -> None:
    order = sp.ode_order(equation, y)
    slots = sp.symbols(f"d:{order + 1}", cls=sp.Dummy)
    form = (equation.lhs - equation.rhs).xreplace(
        {y.diff(x, k): slots[k] for k in range(order + 1)}
    )
    coefficients = [sp.simplify(form.diff(slot)) for slot in slots]
    if not sp.Tuple(*coefficients).has(*slots):
        forcing = -form.subs(dict.fromkeys(slots, 0))
        if _explain_linear(sheet, coefficients, forcing, y, x, general):
            return
    if order == 1 and not coefficients[1].has(slots[1]):
        letter = sp.Symbol(y.name)
        slope = (-form.subs(slots[1], 0) / coefficients[1]).subs(slots[0], letter)
        parts = sp.separatevars(slope, [x, letter], dict=True)
        if parts:
            _explain_separation(sheet, parts["coeff"] * parts[x], parts[letter], x, letter)
            return
    method = sp.classify_ode(equation, y)[0].replace("_", " ")
    sheet.step(f"SymPy classifies the equation as “{method}”, and solves it by that method.")


def _explain_linear(
    sheet: Worksheet,
    coefficients: list[sp.Expr],
    forcing: sp.Expr,
    y: sp.Expr,
    x: sp.Symbol,
    general: sp.Eq,
) -> bool:
    order, name = len(coefficients) - 1, to_latex(sp.Symbol(y.name))
    constant = not sp.Tuple(*coefficients).has(x)
    r = sp.Symbol(
        "s" if "r" in (y.name, x.name) or any(c.has(sp.Symbol("r")) for c in coefficients) else "r"
    )
    if not any(coefficients[:-1]):
        times = "" if order == 1 else f" {order} times"
        sheet.step(
            f"Integrate {inline(forcing / coefficients[-1])}{times} with respect to {inline(x)}."
        )
        return True
    if order == 1 and forcing != 0:
        _explain_integrating_factor(
            sheet, coefficients[0] / coefficients[1], forcing / coefficients[1], name, x
        )
        return True
    scaled = [
        sp.simplify(c / coefficients[-1] * x ** (order - k)) for k, c in enumerate(coefficients)
    ]
    if constant:
        polynomial = sp.Add(*(c * r**k for k, c in enumerate(coefficients)))
        kind, trial = "linear with constant coefficients", f"e^{{{r} {to_latex(x)}}}"
    elif order > 1 and not sp.Tuple(*scaled).has(x):
        polynomial = sp.expand(sp.Add(*(c * sp.ff(r, k) for k, c in enumerate(scaled))))
        kind, trial = "of Cauchy-Euler type", f"{to_latex(x)}^{r}"
    else:
        return False
    without = " in it, without its forcing term," * (forcing != 0)
    sheet.step(
        f"The equation is {kind}. Trying ${name} = {trial}${without} "
        "gives the characteristic equation.",
        f"{to_latex(polynomial)} = 0",
    )
    roots = polynomial_roots(polynomial, r)
    explain_polynomial(sheet, polynomial, r, roots)
    if constant:
        sheet.step(_basis_rules(roots, x))
    if forcing != 0:
        constants = [c for c in general.free_symbols if c.name[0] == "C" and c.name[1:].isdigit()]
        particular = sp.expand(general.rhs.subs(dict.fromkeys(constants, 0)))
        sheet.step(
            f"Add a particular solution for the forcing term {inline(forcing)}, from undetermined "
            "coefficients or variation of parameters.",
            chain(f"{name}_p", particular),
        )
    return True


def _basis_rules(roots: list[sp.Expr], x: sp.Symbol) -> str:
    t, rules = to_latex(x), []
    if any(not root.has(sp.I) for root in roots):
        rules.append(f"A real root $a$ gives the solution $e^{{a {t}}}$.")
    pairs = [root for root in roots if root.has(sp.I)]
    if pairs:
        rules.append(
            rf"A pair $a \pm bi$ gives $e^{{a {t}}} \cos b{t}$ and $e^{{a {t}}} \sin b{t}$."
        )
        if len(pairs) == 2 and pairs[0].is_number:
            a, b = pairs[0].as_real_imag()
            rules.append(f"Here $a = {to_latex(a)}$ and $b = {to_latex(abs(b))}$.")
    if len(set(roots)) < len(roots):
        rules.append(f"Each repeat of a root multiplies its solution by ${t}$.")
    return " ".join(rules)


def _explain_integrating_factor(
    sheet: Worksheet, p: sp.Expr, q: sp.Expr, name: str, x: sp.Symbol
) -> None:
    factor = sp.simplify(sp.exp(sp.integrate(p, x)))
    product, right = rf"{to_latex(factor)}\, {name}", sp.simplify(factor * q)
    sheet.step(
        f"The equation is linear, ${name}' + p {name} = q$, with $p = {to_latex(p)}$ and "
        f"$q = {to_latex(q)}$. Find the integrating factor.",
        chain(r"\mu", f"e^{{{integral_latex(p, x)}}}", factor),
    )
    sheet.step(
        "Multiplying by it makes the left side a derivative.",
        chain(rf"\left({product}\right)'", right),
    )
    sheet.step("Integrate both sides.", chain(product, sp.integrate(right, x)) + " + C")


def _explain_separation(
    sheet: Worksheet, of_x: sp.Expr, of_y: sp.Expr, x: sp.Symbol, y: sp.Symbol
) -> None:
    sheet.step(
        "Separate the variables.", f"{integral_latex(1 / of_y, y)} = {integral_latex(of_x, x)}"
    )
    sides = [sp.integrate(1 / of_y, y), sp.integrate(of_x, x)]
    left, right = (side.replace(sp.log, lambda inside: sp.log(sp.Abs(inside))) for side in sides)
    sheet.step(f"Integrate both sides, and solve for {inline(y)}.", f"{chain(left, right)} + C")

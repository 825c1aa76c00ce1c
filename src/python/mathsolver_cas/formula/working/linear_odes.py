"""Working for a linear differential equation."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp
from sympy.simplify.fu import TR8

from ...notation import inline, to_latex
from ..lines import Factors, Line, Quotient, Terms, equal, shown_as, true_that, values_of
from ..recipes.equations import polynomial_roots
from ..worksheet import Worksheet, chain
from .equations import explain_polynomial
from .integrals import integral_latex, integrated
from .letters import coefficients, unused

_MOST_UNKNOWNS = 8


@dataclass(frozen=True)
class Linear:
    """The coefficient of the function itself is first."""

    coefficients: list[sp.Expr]
    forcing: sp.Expr
    y: sp.Expr

    @property
    def x(self) -> sp.Symbol:
        return self.y.args[0]

    @property
    def name(self) -> str:
        return to_latex(sp.Symbol(self.y.name))

    def left_side(self, function: sp.Expr) -> sp.Expr:
        return sp.Add(*(c * function.diff(self.x, k) for k, c in enumerate(self.coefficients)))

    def particular(self, value: sp.Expr) -> Line:
        return shown_as((f"{self.name}_p", value), equal(self.left_side(value), self.forcing))


def explain_linear(sheet: Worksheet, ode: Linear, general: sp.Eq) -> bool:
    x, order, top = ode.x, len(ode.coefficients) - 1, ode.coefficients[-1]
    is_constant = not sp.Tuple(*ode.coefficients).has(x)
    if not any(ode.coefficients[:-1]):
        _integrate_repeatedly(sheet, ode, order)
        return True
    by_trial = ode.forcing == 0 or sheet.method == "undetermined coefficients"
    if order == 1 and (sheet.method == "an integrating factor" or not (is_constant and by_trial)):
        explain_integrating_factor(sheet, ode.coefficients[0] / top, ode.forcing / top, ode.y)
        return True
    r = next(unused("rsm", sp.Tuple(*ode.coefficients, ode.forcing, ode.y), complex=True))
    trial = sp.exp(r * x) if is_constant else x**r
    scale = trial if is_constant else trial * top / x**order
    polynomial = sp.expand(sp.simplify(ode.left_side(trial) / scale))
    if polynomial.has(x):
        return False
    kind = "linear with constant coefficients" if is_constant else "of Cauchy-Euler type"
    without = " in it, without its forcing term," * (ode.forcing != 0)
    sheet.step(
        f"The equation is {kind}. Trying ${ode.name} = {to_latex(trial)}${without} "
        "gives the characteristic equation.",
        shown_as((polynomial, 0), equal(ode.left_side(trial), polynomial * scale)),
    )
    roots = polynomial_roots(polynomial, r)
    explain_polynomial(sheet, polynomial, r, roots)
    rules = _basis_rules(roots, x) if is_constant else _euler_rules(roots, x)
    if ode.forcing == 0:
        sheet.step(rules)
        return True
    known = sp.Tuple(*ode.coefficients, ode.forcing, x).free_symbols
    constants = sorted(general.rhs.free_symbols - known, key=str)
    basis = [sp.simplify(general.rhs.diff(constant)) for constant in constants]
    free = sp.Add(*(c * f for c, f in zip(constants, basis, strict=True)))
    sheet.step(rules, shown_as((f"{ode.name}_h", free), equal(ode.left_side(free), 0)))
    may_guess = is_constant and sheet.method != "variation of parameters"
    is_found = may_guess and sheet.explained(_by_undetermined_coefficients, ode, roots)
    if not is_found and not (order == 2 and sheet.explained(_by_variation, ode, *basis)):
        particular = sp.expand(general.rhs.subs(dict.fromkeys(constants, 0)))
        sheet.step("A particular solution comes from computer algebra.", ode.particular(particular))
    return True


def _integrate_repeatedly(sheet: Worksheet, ode: Linear, order: int) -> None:
    x, right = ode.x, ode.forcing / ode.coefficients[-1]
    for done, constant in enumerate(sp.symbols(f"K1:{order + 1}"), start=1):
        before, right = right, integrated(sheet, right, x) + constant
        name = ode.name + "'" * (order - done)
        line = shown_as((name, right), equal(sp.Derivative(right, x), before))
        sheet.step(f"Integrate both sides with respect to {inline(x)}.", line)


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


def _euler_rules(roots: list[sp.Expr], x: sp.Symbol) -> str:
    t = to_latex(x)
    pair = rf"A pair $a \pm bi$ gives ${t}^a \cos(b \ln {t})$ and ${t}^a \sin(b \ln {t})$."
    rules = {
        f"A real root $a$ gives the solution ${t}^a$.": any(not root.has(sp.I) for root in roots),
        pair: any(root.has(sp.I) for root in roots),
        rf"Each repeat of a root multiplies its solution by $\ln {t}$.": len({*roots}) < len(roots),
    }
    return " ".join(rule for rule, applies in rules.items() if applies)


def explain_integrating_factor(sheet: Worksheet, p: sp.Expr, q: sp.Expr, y: sp.Expr) -> None:
    """For y' + p y = q."""
    x, letter = y.args[0], sp.Symbol(y.name)
    name = to_latex(letter)
    exponent = integrated(Worksheet(), p, x).replace(sp.Abs, lambda inside: inside)
    factor = sp.simplify(sp.exp(exponent))
    right = sp.simplify(factor * q)
    sheet.step(
        f"The equation is linear, ${name}' + p {name} = q$, with $p = {to_latex(p)}$ and "
        f"$q = {to_latex(q)}$. Find the integrating factor.",
        shown_as(
            chain(r"\mu", f"e^{{{integral_latex(p, x)}}}", factor),
            equal(sp.Derivative(factor, x), p * factor),
        ),
        rule="an integrating factor",
    )
    sheet.step(
        "Multiplying by it makes the left side a derivative.",
        shown_as(
            (rf"\left({to_latex(factor * letter)}\right)'", right),
            equal((factor * y).diff(x) - right, factor * (y.diff(x) + p * y - q)),
        ),
    )
    primitive = integrated(sheet, right, x)
    line = shown_as(
        (factor * letter, Terms(*[primitive] * (primitive != 0), sp.Symbol("C"))),
        equal(sp.Derivative(primitive, x), right),
    )
    sheet.step("Integrate both sides.", line)


def _by_shape(f: sp.Expr, x: sp.Symbol) -> dict[sp.Expr, sp.Expr]:
    """The coefficient of each function of x in a sum."""
    found: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(sp.expand(f)):
        multiple, shape = term.as_independent(x, as_Add=False) if term.has(x) else (term, sp.S.One)
        shape = sp.powsimp(shape)
        found[shape] = found.get(shape, 0) + multiple
    return found


def _families(forcing: sp.Expr, x: sp.Symbol) -> dict[tuple[sp.Expr, sp.Expr], int] | None:
    """The highest n for each a and b, if every term is like x^n e^(ax) cos(bx)."""
    degrees: dict[tuple[sp.Expr, sp.Expr], int] = {}
    for shape in _by_shape(forcing, x):
        rest, wave = shape.as_independent(sp.sin, sp.cos, as_Add=False)
        power, growth = rest.as_independent(sp.exp, as_Add=False)
        if not (wave == 1 or isinstance(wave, sp.sin | sp.cos)) or not power.is_polynomial(x):
            return None
        a, b = growth.diff(x) / growth, sp.S.Zero if wave == 1 else wave.args[0] / x
        if a.has(x) or b.has(x):
            return None
        degrees[a, b] = max(degrees.get((a, b), 0), int(sp.degree(power, x)))
    return degrees


def _trial(
    a: sp.Expr, b: sp.Expr, powers: range, x: sp.Symbol, names: Iterator[sp.Symbol]
) -> list[sp.Expr]:
    waves = [sp.cos(b * x), sp.sin(b * x)] if b != 0 else [1]
    return [next(names) * x**n * sp.exp(a * x) * wave for wave in waves for n in powers]


def _by_undetermined_coefficients(sheet: Worksheet, ode: Linear, roots: list[sp.Expr]) -> bool:
    x = ode.x
    forcing = sp.expand(TR8(sp.expand(ode.forcing.rewrite([sp.sinh, sp.cosh], sp.exp))))
    families = _families(forcing, x)
    if families is None:
        return False
    known = sp.Tuple(*ode.coefficients, forcing, ode.y, sp.Symbol("C"))
    names, terms, is_resonant = coefficients(known), [], False
    for (a, b), degree in families.items():
        repeats = sum(sp.expand(root - a - sp.I * b) == 0 for root in roots)
        terms += _trial(a, b, range(degree + repeats, repeats - 1, -1), x, names)
        is_resonant |= repeats > 0
    if len(terms) > _MOST_UNKNOWNS:
        return False
    trial, wanted = sp.Add(*terms), _by_shape(forcing, x)
    unknowns = sorted(trial.free_symbols - known.free_symbols, key=str)
    left = {shape: c for shape, c in _by_shape(ode.left_side(trial), x).items() if c != 0}
    equations = [(c, wanted.get(shape, sp.S.Zero)) for shape, c in left.items()]
    (solution,) = sp.linsolve([c - value for c, value in equations], unknowns)
    values = dict(zip(unknowns, solution, strict=True))
    if forcing != sp.expand(ode.forcing):
        sheet.step("Write the forcing term as a sum.", equal(ode.forcing, forcing))
    resonance = (
        f" Where that would solve the homogeneous equation, multiply it by {inline(x)} until it "
        "does not."
    )
    sheet.step(
        "For a particular solution, try the form of the forcing term, with undetermined "
        f"coefficients.{resonance * is_resonant}",
        shown_as((f"{ode.name}_p", Terms(*terms)), ode.particular(trial.subs(values))),
        rule="undetermined coefficients",
    )
    slopes = [
        shown_as((f"{ode.name}_p" + "'" * k, slope), equal(sp.Derivative(trial, x, k), slope))
        for k in range(1, len(ode.coefficients))
        for slope in [sp.expand(trial.diff(x, k))]
    ]
    collected = Terms(*(c if shape == 1 else Factors(c, shape) for shape, c in left.items()))
    sheet.step(
        "Differentiate it, put it into the equation, and collect like terms.",
        *slopes,
        shown_as((collected, forcing), equal(ode.left_side(trial), collected)),
    )
    sheet.step("Compare the coefficients.", *(true_that(each, values) for each in equations))
    sheet.step("Solve for them.", values_of(equations, values), ode.particular(trial.subs(values)))
    return True


def _by_variation(sheet: Worksheet, ode: Linear, first: sp.Expr, second: sp.Expr) -> None:
    x, name = ode.x, ode.name
    matrix = sp.ImmutableMatrix([[first, second], [first.diff(x), second.diff(x)]])
    wronskian, forcing = sp.simplify(matrix.det()), ode.forcing / ode.coefficients[-1]
    sheet.step(
        f"Use variation of parameters: look for ${name}_p = u_1 {name}_1 + u_2 {name}_2$, with "
        f"${name}_1 = {to_latex(first)}$ and ${name}_2 = {to_latex(second)}$. Find their "
        "Wronskian.",
        equal("W", sp.Determinant(matrix), wronskian),
        rule="variation of parameters",
    )
    terms = []
    for k, own, other, formula in (
        (1, first, -second, f"-{name}_2"),
        (2, second, first, f"{name}_1"),
    ):
        slope = sp.simplify(other * forcing / wronskian)
        sheet.step(
            f"With the forcing term $g$ of the equation in standard form, $u_{k}' = {formula} g "
            "/ W$.",
            equal(f"u_{k}'", Quotient(Factors(other, forcing), wronskian), slope),
        )
        with sheet.substeps():
            value = integrated(sheet, slope, x)
        sheet.step("Integrate.", equal(f"u_{k}", sp.Integral(slope, x), value))
        terms.append(value * own)
    total = sp.expand(sp.Add(*terms))
    sheet.step(
        "Put them together.", ode.particular(min(total, sp.trigsimp(total), key=sp.count_ops))
    )

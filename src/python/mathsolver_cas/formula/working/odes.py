"""Working for one differential equation, by the method that its form calls for."""

import sympy as sp

from ...notation import inline, to_latex
from ..lines import Terms, equal, shown_as
from ..real import assuming
from ..worksheet import Worksheet, chain
from .integrals import integrated
from .letters import unused
from .linear_odes import Linear, explain_integrating_factor, explain_linear
from .ode_forms import in_falling_order, primed, restated

__all__ = ["explain_method", "in_falling_order", "primed"]

_CONSTANT = sp.Symbol("C")


def explain_method(
    sheet: Worksheet, equation: sp.Eq, y: sp.Expr, x: sp.Symbol, general: sp.Eq
) -> bool:
    """Says whether one of the usual methods applies."""
    order = sp.ode_order(equation, y)
    slots = sp.symbols(f"d:{order + 1}", cls=sp.Dummy)
    form = (equation.lhs - equation.rhs).xreplace(
        {y.diff(x, k): slots[k] for k in range(order + 1)}
    )
    coefficients = [sp.simplify(form.diff(slot)) for slot in slots]
    is_linear = not sp.Tuple(*coefficients).has(*slots)
    linear = Linear(coefficients, -form.subs(dict.fromkeys(slots, 0)), y)
    if order > 1 or coefficients[1].has(slots[1]):
        return is_linear and explain_linear(sheet, linear, general)
    letter = sp.Symbol(y.name)
    m, n = (part.subs(slots[0], letter) for part in (form.subs(slots[1], 0), coefficients[1]))
    methods = [_by_separation, _as_bernoulli, _as_exact, _as_homogeneous]
    if sheet.method == "substitution":
        methods = [_as_bernoulli, _as_homogeneous, _by_separation, _as_exact]
    separates = sheet.method == "separation of variables" or (
        linear.forcing == 0 and sp.Tuple(*coefficients).has(x) and not sheet.method
    )
    if is_linear:
        is_done = separates and sheet.explained(_by_separation, m, n, x, letter)
        return is_done or explain_linear(sheet, linear, general)
    return any(sheet.explained(method, m, n, x, letter) for method in methods)


# Each of these is for the equation m + n y' = 0.


def separated(
    sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol
) -> tuple[sp.Expr, sp.Expr] | None:
    """The integrands in x and in y of m dx + n dy = 0, with the step that parts them."""
    parts = sp.separatevars(-m / n, [x, y], dict=True)
    if not parts:
        return None
    of_x, of_y = parts["coeff"] * parts[x], 1 / parts[y]
    sheet.step(
        "Separate the variables.",
        shown_as((sp.Integral(of_y, y), sp.Integral(of_x, x)), equal(of_x / of_y, -m / n)),
        rule="separation of variables",
    )
    return of_x, of_y


def _by_separation(sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol) -> bool:
    sides = separated(sheet, m, n, x, y)
    if sides is None:
        return False
    of_x, of_y = sides
    with sheet.substeps():
        left, right = (
            integrated(sheet, *assuming([f, letter])) for f, letter in ((of_y, y), (of_x, x))
        )
    slopes = (
        equal(sp.Derivative(left, assuming(y)), of_y),
        equal(sp.Derivative(right, assuming(x)), of_x),
    )
    sheet.step(
        f"Integrate both sides. Then solve for {inline(y)}, and rename the constant.",
        shown_as((left, Terms(right, _CONSTANT)), *slopes),
    )
    return True


def _as_bernoulli(sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol) -> bool:
    by_power: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(sp.expand(m / n)):
        multiple, power = term.as_coeff_exponent(y)
        by_power[power] = by_power.get(power, 0) + multiple
    if len(by_power) != 2 or sp.S.One not in by_power or sp.Tuple(*by_power.values()).has(y):
        return False
    p = by_power.pop(sp.S.One)
    ((power, q),) = by_power.items()
    function, new = sp.Function(y.name)(x), sp.Function(next(unused("vwz", m, n, x, y)).name)(x)
    original = function.diff(x) + (m / n).subs(y, function)
    sheet.step(
        f"This is a Bernoulli equation, with the power {inline(y**power)}.",
        restated(function.diff(x) + p * function, -q * function**power, original),
    )
    rate, meaning = 1 - power, {new: function ** (1 - power)}
    sheet.step(
        f"Substitute ${new.name} = {to_latex(y**rate)}$, so that ${new.name}' = "
        f"{to_latex(rate / y**power)} \\cdot {to_latex(y)}'$. Multiplied by "
        f"{inline(rate / y**power)}, the equation becomes linear.",
        restated(
            new.diff(x) + rate * p * new, -rate * q, original * rate / function**power, meaning
        ),
        rule="substitution",
    )
    explain_integrating_factor(sheet, rate * p, -rate * q, new)
    sheet.step(f"Put {inline(y**rate)} back for ${new.name}$, and solve for {inline(y)}.")
    return True


def _as_homogeneous(sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol) -> bool:
    v = sp.Symbol(next(unused("vwz", m, n, x, y)).name)
    rest = sp.simplify((-m / n).subs(y, v * x).subs(x, sp.Dummy(positive=True)) - v)
    if rest.has(sp.Dummy) or rest == 0:
        return False
    function, new = sp.Function(y.name)(x), sp.Function(v.name)(x)
    original = function.diff(x) + (m / n).subs(y, function)
    sheet.step(
        f"The slope depends only on {inline(y / x)}. Substitute ${to_latex(y)} = "
        f"{to_latex(v * x)}$, "
        f"so that ${to_latex(y)}' = {v} + {to_latex(x)} {v}'$.",
        restated(x * new.diff(x), rest.subs(v, new), original, {new: function / x}),
        rule="substitution",
    )
    if not _by_separation(sheet, -rest, x, x, v):
        return False
    sheet.step(f"Put {inline(y / x)} back for ${v}$.")
    return True


def _as_exact(sheet: Worksheet, m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol) -> bool:
    if sp.simplify(m.diff(y) - n.diff(x)) != 0:
        return False
    along = sp.integrate(m, x)
    potential = along + sp.integrate(sp.simplify(n - along.diff(y)), y)
    first, second = to_latex(x), to_latex(y)
    sheet.step(
        f"Write it as $M + N {second}' = 0$, with $M = {to_latex(m)}$ and $N = {to_latex(n)}$. "
        "It is exact.",
        shown_as(chain(f"M_{second}", f"N_{first}", m.diff(y)), equal(m.diff(y), n.diff(x))),
    )
    sheet.step(
        f"Integrate $M$ with respect to {inline(x)}, and add the function of {inline(y)} that "
        "makes "
        f"the derivative with respect to {inline(y)} equal to $N$. The result is constant.",
        shown_as((potential, _CONSTANT), equal(potential.diff(x), m), equal(potential.diff(y), n)),
    )
    return True

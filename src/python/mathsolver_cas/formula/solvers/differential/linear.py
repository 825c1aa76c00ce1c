"""Wronskians, fundamental sets, and reduction of order."""

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.differential.equations import coefficients_of, equation_shown
from ....topics.differential.tasks import AbelWronskian, FundamentalSet, ReducedOde, Wronskian
from ....topics.odes import SolveOde
from ...answers import Answer, answer_of, is_finished
from ...declined import Declined
from ...lines import Factors, Terms, equal, latex_of, shown_as
from ...real import assuming
from ...recipes import linear_odes as recipes
from ...recipes.equations import polynomial_roots
from ...working.integrals import integral_latex, integrated
from ...working.letters import unused
from ...working.linear_odes import Linear, explain_linear
from ...worksheet import Worksheet, chain, within
from ..ode_branches import answer_for, constants_in
from ..odes import general_solution, meeting_conditions

_SECONDS = 6
_UNCONFIRMED = "The check could not confirm the formula engine's result."
_RULE = "reduction of order"


def _tidy(value: sp.Expr) -> sp.Expr:
    plain = sp.powsimp(sp.factor(sp.expand(value)))
    is_circular = plain.has(sp.sin, sp.cos, sp.tan, sp.sinh, sp.cosh)
    return min(plain, sp.simplify(plain), key=sp.count_ops) if is_circular else plain


def _integral(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    with sheet.substeps():
        value = within(_SECONDS, integrated, sheet, f, x) if f != 0 else f
    if not is_finished(value):
        raise Declined(f"The integral of {to_text(f)} was not found in closed form.")
    return value


def solve_wronskian(sheet: Worksheet, task: Wronskian) -> Answer:
    x, size = (
        next(iter(sp.Tuple(*task.functions).free_symbols & {task.x, assuming(task.x)})),
        len(task.functions),
    )
    if sp.Tuple(*task.functions).has(sp.Abs, sp.sign, sp.Heaviside):
        raise Declined("A Wronskian is found only for functions with no corners.")
    rows = sp.ImmutableMatrix([[f.diff(x, k) for f in task.functions] for k in range(size)])
    value = sheet.run(
        "wronskian",
        sp.simplify,
        sheet.run("determinant", sp.wronskian, list(task.functions), x, "berkowitz"),
    )
    sheet.step(
        "Put the functions in the first row, and the derivative of each row below it.",
        equal("W", sp.Determinant(rows), value),
    )
    if task.point is not None:
        value = sp.simplify(value.subs(x, task.point))
        sheet.step(
            f"Put ${chain(x, task.point)}$.",
            equal("W", sp.Determinant(rows.subs(x, task.point)), value),
        )
    elif value != 0:
        sheet.notes.append(
            "The Wronskian is not identically zero, so the functions are independent."
        )
    sheet.require_verified(_UNCONFIRMED)
    return answer_of(value).labelled(sp.Symbol("W"))


def _abel_factor(sheet: Worksheet, coefficients: tuple[sp.Expr, ...], x: sp.Symbol) -> sp.Expr:
    p = sp.cancel(coefficients[-2] / coefficients[-1])
    p = sp.expand(p) if p.has(sp.sin, sp.cos) else p
    sheet.step(
        f"Divided by its first coefficient, the equation has $p = {to_latex(p)}$ as its second."
    )
    exponent = _integral(sheet, p, x)
    factor = sheet.run("abel", recipes.abel_factor, -exponent)
    sheet.step(
        "By Abel's formula $W' = -pW$, so the Wronskian of any solutions is a constant times this.",
        shown_as(
            chain(f"e^{{-{integral_latex(p, x)}}}", factor), equal(factor.diff(x), -p * factor)
        ),
    )
    return factor


def _second_solution(
    sheet: Worksheet,
    coefficients: tuple[sp.Expr, ...],
    first: sp.Expr,
    factor: sp.Expr,
    x: sp.Symbol,
) -> sp.Expr:
    slope = _tidy(factor / first**2)
    sheet.step(
        "Look for a second solution $y_2 = u y_1$. The Wronskian of the two is $y_1^2 u'$.",
        equal("u'", Factors(factor, first**-2), slope),
        rule=_RULE,
    )
    u = _integral(sheet, slope, x)
    second = _tidy(u * first).as_independent(x, as_Add=False)[1]
    left = sp.Add(*(c * second.diff(x, k) for k, c in enumerate(coefficients)))
    sheet.step(
        "Integrate, and multiply by $y_1$. A constant factor may be dropped.",
        equal("u", sp.Integral(slope, x), u),
        shown_as(("y_2", second), equal(left, 0)),
    )
    return second


def solve_abel(sheet: Worksheet, task: AbelWronskian) -> Answer:
    x = task.x
    factor = _abel_factor(sheet, task.coefficients, x)
    constant = next(unused("CK", sp.Tuple(*task.coefficients)))
    value = constant * factor
    if task.start:
        point, given = task.start
        value = given * factor / factor.subs(x, point)
        if not is_finished(value) or task.coefficients[-1].subs(x, point) == 0:
            raise Declined("The equation is singular where the Wronskian is given.")
        sheet.step(
            "The given value fixes the constant.",
            shown_as(("W", value), equal(value.subs(x, point), given)),
        )
    else:
        sheet.notes.append(f"The constant {inline(constant)} depends on which solutions are taken.")
    if task.known is not None:
        sheet.explained(
            lambda own: bool(_second_solution(own, task.coefficients, task.known, factor, x) != 0)
        )
    sheet.require_verified(_UNCONFIRMED)
    return Answer(f"W = {to_latex(value)}", f"W = {to_text(value)}")


def _basis(sheet: Worksheet, task: FundamentalSet) -> list[sp.Expr]:
    ode, x = task.problem, task.problem.variable
    if task.known is not None:
        factor = _abel_factor(sheet, task.coefficients, x)
        return [task.known, _second_solution(sheet, task.coefficients, task.known, factor, x)]
    if all(c.is_Rational for c in task.coefficients):
        r = sp.Symbol("r")
        polynomial = sp.Add(*(c * r**k for k, c in enumerate(task.coefficients)))
        roots = sheet.run("roots", polynomial_roots, polynomial, r)
        sheet.explained(
            explain_linear, Linear(list(task.coefficients), sp.S.Zero, ode.functions[0]), None
        )
        return sheet.run("basis", recipes.exponential_basis, roots, x)
    branches = general_solution(sheet, ode)
    if not branches:
        raise Declined(
            "No fundamental set was found in closed form. Give one solution, as y_1 = x."
        )
    return [branches[0][0].rhs.diff(constant) for constant in constants_in(ode, branches[0])]


def solve_fundamental(sheet: Worksheet, task: FundamentalSet) -> Answer:
    basis, x = _basis(sheet, task), task.problem.variable
    sheet.require_verified(_UNCONFIRMED)
    if task.only_second:
        return answer_of(basis[1]).labelled(sp.Symbol("y_2"))
    latex = rf"\left\{{{', '.join(map(to_latex, basis))}\right\}}"
    lefts = (sp.Add(*(c * f.diff(x, k) for k, c in enumerate(task.coefficients))) for f in basis)
    sheet.step(
        "These independent solutions are a fundamental set.",
        shown_as(latex, *(equal(each, 0) for each in lefts)),
    )
    return Answer(latex, f"{{{', '.join(map(to_text, basis))}}}")


def _reduced(sheet: Worksheet, task: SolveOde, first: sp.Expr) -> sp.Expr:
    ((_, b, a), forcing), x, name = coefficients_of(task), task.variable, task.functions[0].name
    letter = next(unused("uv", *task.equations)).name
    top, middle = _tidy(a * first), _tidy(2 * a * first.diff(x) + b * first)
    u = sp.Function(letter)(x)
    left = sp.Add(*(c * (u * first).diff(x, k) for k, c in enumerate(coefficients_of(task)[0])))
    p, q = sp.cancel(_tidy(middle / top)), _tidy(forcing / top)
    sheet.step(
        f"Put ${name} = {letter} \\cdot {to_latex(first)}$. The terms in ${letter}$ itself cancel, "
        f"which leaves an equation of the first order for ${letter}'$.",
        shown_as(
            equation_shown(letter, [sp.S.Zero, p, sp.S.One], q),
            equal(left - forcing, top * (u.diff(x, 2) + p * u.diff(x) - q)),
        ),
        rule=_RULE,
    )
    factor = sheet.run("factor", recipes.abel_factor, _integral(sheet, p, x))
    right = _tidy(factor * q)
    sheet.step(
        f"Multiply by the integrating factor {inline(factor)}.",
        shown_as(
            (rf"\left({latex_of(Factors(factor, sp.Symbol(letter + chr(39))))}\right)'", right),
            equal(factor.diff(x), p * factor),
        ),
    )
    c1, c2 = sp.symbols("C1 C2")
    slopes = _tidy(_integral(sheet, right, x) / factor), _tidy(1 / factor)
    slope = Terms(*[slopes[0]] * (right != 0), c2 * slopes[1])
    whole = (slopes[0] + c2 * slopes[1]) * factor
    sheet.step(
        "Integrate, and divide by it.", shown_as((f"{letter}'", slope), equal(whole.diff(x), right))
    )
    own, free = (_integral(sheet, each, x) for each in slopes)
    sheet.step(
        "Integrate again.",
        shown_as((letter, own + c2 * free + c1), equal((own + c2 * free).diff(x), slope)),
    )
    second = _tidy(free * first).as_independent(x, as_Add=False)[1]
    return c1 * first + c2 * second + sp.expand(own * first)


def solve_reduced(sheet: Worksheet, task: ReducedOde) -> Answer:
    y, (coefficients, forcing) = task.functions[0], coefficients_of(task)
    general = _reduced(sheet, task, task.known)
    sheet.script.state("general", general, "The general solution, as the working derives it.")
    left = sp.Add(*(c * general.diff(task.variable, k) for k, c in enumerate(coefficients)))
    sheet.step(
        f"Multiply by {inline(task.known)}, and rename the constants.",
        shown_as((y.name, general), equal(left, forcing)),
    )
    branches = [[sp.Eq(y, general)]]
    branches = meeting_conditions(sheet, task, branches[0]) if task.conditions else branches
    if not branches:
        raise Declined("No values of the constants were found that meet the conditions.")
    sheet.require_verified(_UNCONFIRMED)
    return answer_for(task, branches[0][0])

"""Ordinary differential equations: in closed form if there is one, and otherwise numerically."""

from dataclasses import replace

import sympy as sp

from ...notation import to_latex, to_text
from ...tasks import SolveOde
from ..answers import Answer, answer_of, is_finished, joined, readable
from ..declined import Declined
from ..real import assuming, edges, gap, require_defined
from ..real_roots import EVERYWHERE, Window, breakpoints
from ..recipes import odes as recipes
from ..recipes.numbers import sign_at
from ..working.odes import explain_method, in_falling_order, primed
from ..worksheet import Worksheet, chain, inline, within
from .equations import NO_SOLUTION
from .numerical_odes import first_order_form, solve_numerically

Branch = list[sp.Eq]
"""One solution: an equation for each unknown function."""

_SECONDS = 5


def solve_ode(sheet: Worksheet, task: SolveOde) -> Answer:
    require_defined(*task.equations)
    if task.decimal or task.places is not None:
        raise Declined("The solution is a function, so it cannot be given as a decimal.")
    task = _with_positive_letters(task)
    _require_unique_solution(task)
    with sheet.draft() as keep:
        branches = _closed_form(sheet, task)
        if branches is not None:
            keep()
    if branches is None:
        return solve_numerically(sheet, task)
    if not branches:
        return NO_SOLUTION
    lifetime = _lifetime(sheet, task, branches)
    with sheet.figure_for(task):
        _draw(sheet, task, branches, lifetime)
    return joined(
        (joined(_answer(task, equation) for equation in branch) for branch in branches), ", "
    )


def _with_positive_letters(task: SolveOde) -> SolveOde:
    """So that y'' + k^2 y = 0 is solved by sines, and not by exponentials of square roots."""
    letters = sp.Tuple(*task.equations).free_symbols - {task.variable}
    positive = {letter: assuming(letter, positive=True) for letter in letters}
    conditions = (
        replace(c, point=c.point.subs(positive), value=c.value.subs(positive))
        for c in task.conditions
    )
    equations = (
        sp.Eq(*(side.subs(positive) for side in e.args), evaluate=False) for e in task.equations
    )
    return replace(task, equations=tuple(equations), conditions=tuple(conditions))


def _answer(task: SolveOde, equation: sp.Eq) -> Answer:
    left, right = (answer_of(primed(side, list(task.functions))) for side in equation.args)
    named = to_text(equation.lhs) if equation.lhs in task.functions else left.text
    return Answer(f"{left.latex} = {right.latex}", f"{named} = {right.text}")


def _shown(task: SolveOde, branch: Branch) -> list[str]:
    return [str(_answer(task, equation).latex) for equation in branch]


def _constants(task: SolveOde, branch: Branch) -> list[sp.Symbol]:
    known = sp.Tuple(*task.equations, *(c.value for c in task.conditions)).free_symbols
    return sorted(sp.Tuple(*branch).free_symbols - known - {task.variable}, key=str)


def _is_explicit(task: SolveOde, branch: Branch) -> bool:
    return all(e.lhs in task.functions and not e.rhs.has(*task.functions) for e in branch)


def _closed_form(sheet: Worksheet, task: SolveOde) -> list[Branch] | None:
    branches = _general_solution(sheet, task)
    if branches is None:
        return None
    steady = _steady_solutions(task, branches)
    if not task.conditions:
        for branch in steady:
            sheet.notes.append(
                f"${_shown(task, branch)[0]}$ is a solution too, which the formula omits."
            )
        if any(equation.rhs.has(sp.log) for branch in branches for equation in branch):
            sheet.notes.append("The formula holds where its logarithms are real.")
        if not _is_linear(task):
            sheet.notes.append(
                "A non-linear equation may have singular solutions beside the general one."
            )
        return branches
    if not all(_is_explicit(task, branch) for branch in branches):
        return None
    found = [each for branch in branches + steady for each in _particular(sheet, task, branch)]
    if found:
        return [list(branch) for branch in dict.fromkeys(map(tuple, found))]
    if _is_linear(task) and len({condition.point for condition in task.conditions}) > 1:
        if within(_SECONDS, recipes.fitted, branches[0], task.variable, _conditions(task)) == []:
            sheet.step("No values of the constants meet all the conditions.")
            return []
    return None


def _general_solution(sheet: Worksheet, task: SolveOde) -> list[Branch] | None:
    equations, functions = list(task.equations), list(task.functions)
    if sp.Tuple(*equations).has(sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.Max, sp.Min):
        return None  # SymPy solves one case of these, and gives it as the whole solution.
    branches = sheet.attempt(_SECONDS, "general", recipes.general_solution, equations, functions)
    if not branches or not all(is_finished(e) for branch in branches for e in branch):
        return None
    if not sp.Tuple(*equations).has(sp.I):
        real = [branch for branch in branches if not sp.Tuple(*branch).has(sp.I)]
        letters = sp.Tuple(*equations).free_symbols - {task.variable}
        branches = real or (branches if letters else [])
    if not branches or not all(_satisfies(task, branch) for branch in branches):
        return None
    with sheet.optional_working():
        if len(equations) == 1:
            explain_method(sheet, equations[0], functions[0], task.variable, branches[0][0])
        else:
            _explain_system(sheet, task)
    sheet.step(
        "The general solution is:", *(text for branch in branches for text in _shown(task, branch))
    )
    if sp.Tuple(*equations).free_symbols - {task.variable}:
        sheet.notes.append(
            "The other letters are taken to be positive constants with no special values."
        )
    return branches


def _is_linear(task: SolveOde) -> bool:
    forms = [primed(gap(equation), list(task.functions)) for equation in task.equations]
    unknowns = sp.Tuple(*forms).free_symbols - sp.Tuple(*task.equations).free_symbols
    return not any(form.diff(unknown).has(*unknowns) for form in forms for unknown in unknowns)


def _explain_system(sheet: Worksheet, task: SolveOde) -> None:
    rates, names = first_order_form(task)
    matrix = sp.Matrix(rates[1:]).jacobian(names[1:])
    if not matrix.has(*names):
        sheet.step("The system is linear, with this matrix of coefficients.", chain("A", matrix))
        pairs = (
            rf"\lambda = {to_latex(value)},\quad v = {to_latex(sp.simplify(vector))}"
            for value, _, vectors in matrix.eigenvects()
            for vector in vectors
        )
        solution = rf"v e^{{\lambda {to_latex(task.variable)}}}"
        sheet.step(f"Each eigenvalue and eigenvector gives a solution ${solution}$.", *pairs)


def _satisfies(task: SolveOde, branch: Branch, near: sp.Expr | None = None) -> bool:
    """Whether it leaves no residual: at `near` if given, and otherwise on some stretch."""
    if not _is_explicit(task, branch):
        verdict = within(_SECONDS, sp.checkodesol, task.equations[0], branch[0], task.functions[0])
        return len(branch) == 1 and verdict == (True, 0)
    formulas = {equation.lhs: equation.rhs for equation in branch}
    residuals = [gap(equation).subs(formulas).doit() for equation in task.equations]
    letters = list(sp.ordered(sp.Tuple(*residuals).free_symbols - {task.variable}))
    at = {letter: sp.Rational(11 + 4 * k, 7) for k, letter in enumerate(letters)}
    points = [sp.Rational(k, 19) for k in (7, 41, -83)] if near is None else [near.subs(at)]
    return any(all(sign_at(r, {**at, task.variable: p}) == 0 for r in residuals) for p in points)


def _steady_solutions(task: SolveOde, branches: list[Branch]) -> list[Branch]:
    """Constant solutions that dividing by a factor has lost, as y = 0 is for y' = y^2."""
    if len(task.functions) > 1 or _is_linear(task):
        return []
    y, level = task.functions[0], sp.Dummy(real=True)
    levels = within(2, sp.solve, gap(task.equations[0]).subs(y, level).doit(), level) or []
    lost = []
    for value in (value for value in levels if value.is_number):
        members = (
            within(1, sp.solve, gap(e).subs(y, value), _constants(task, [e])) for (e,) in branches
        )
        if not any(found and not sp.Tuple(*found).has(task.variable) for found in members):
            lost.append([sp.Eq(y, value)])
    return lost


def _conditions(task: SolveOde) -> list[tuple[sp.Expr, int, sp.Expr, sp.Expr]]:
    return [(c.function, c.order, c.point, c.value) for c in task.conditions]


def _particular(sheet: Worksheet, task: SolveOde, branch: Branch) -> list[Branch]:
    """The members of this branch that meet the conditions."""
    x, conditions = task.variable, _conditions(task)
    start = {x: task.conditions[0].point}
    logarithms = sp.Tuple(*branch).atoms(sp.log)
    if _is_linear(task) and any(each.args[0].subs(start).is_negative for each in logarithms):
        branch = sheet.run("real_form", recipes.with_logarithms_real_at, branch, start)
    found = []
    with sheet.draft() as keep:
        for constants in (
            sheet.attempt(_SECONDS, "constants", recipes.fitted, branch, x, conditions) or []
        ):
            solution = sheet.run("solution", recipes.with_constants, branch, constants)
            real = not sp.Tuple(*solution).has(sp.I) or sp.Tuple(*task.equations).has(sp.I)
            just_after = task.conditions[0].point + sp.Rational(1, 1000)
            if real and is_finished(sp.Tuple(*solution)) and _satisfies(task, solution, just_after):
                found.append(solution)
                _explain_conditions(sheet, task, branch, constants, solution)
                keep()
    return found


def _explain_conditions(
    sheet: Worksheet,
    task: SolveOde,
    branch: Branch,
    constants: dict[sp.Symbol, sp.Expr],
    solution: Branch,
) -> None:
    formulas, lines = {equation.lhs: equation.rhs for equation in branch}, []
    for c in task.conditions:
        name = to_latex(sp.Symbol(c.function.name)) + "'" * c.order
        value = sp.simplify(
            formulas[c.function].diff(task.variable, c.order).subs(task.variable, c.point)
        )
        lines.append(chain(f"{name}({to_latex(c.point)})", value, c.value))
    sheet.step("Apply the conditions.", *lines)
    values = r",\quad ".join(chain(*pair) for pair in constants.items())
    sheet.step(
        "Solve for the constants, and put them in.",
        *[values] * bool(values),
        *_shown(task, solution),
    )


def _require_unique_solution(task: SolveOde) -> None:
    """Picard's theorem needs rates that are smooth at the initial values."""
    form = within(2, first_order_form, task)
    if (
        form is None
        or len({condition.point for condition in task.conditions}) != 1
        or _is_linear(task)
    ):
        return
    rates, names = form
    start = {sp.Symbol(c.function.name + "'" * c.order): c.value for c in task.conditions}
    start[task.variable] = task.conditions[0].point
    if (
        sp.Tuple(*rates, *sp.Matrix(rates).jacobian(names[1:]))
        .xreplace(start)
        .has(sp.zoo, sp.nan, sp.oo)
    ):
        raise Declined(
            "The equation is singular at the initial values, so its solution may not be unique."
        )


def _lifetime(sheet: Worksheet, task: SolveOde, branches: list[Branch]) -> Window:
    """The interval around the initial point that ends where the solution's formula breaks down."""
    x, low, high = assuming(task.variable), *EVERYWHERE
    formulas = sp.Tuple(*(assuming(equation.rhs) for equation in branches[0]))
    if len(branches) == 1 and task.conditions and formulas.free_symbols == {x}:
        start = task.conditions[0].point
        solution = {equation.lhs: equation.rhs for equation in branches[0]}
        in_equations = (e for each in task.equations for e in edges(gap(each), task.variable))
        breaks = [edge for formula in formulas for edge in edges(formula, x)]
        breaks += [assuming(edge.subs(solution).doit()) for edge in in_equations]
        for window in (EVERYWHERE, (start - 20, start + 20)):
            if (points := within(2, breakpoints, Worksheet(), breaks, x, window)) is not None:
                low = max([low, *(point for point in points if point < start)])
                high = min([high, *(point for point in points if point > start)])
                break
    if (low, high) != EVERYWHERE:
        interval = inline(readable(sp.Interval.open(low, high)))
        sheet.notes.append(
            f"The solution through the initial point holds for {inline(x)} in {interval}."
        )
    return low, high


def _draw(sheet: Worksheet, task: SolveOde, branches: list[Branch], lifetime: Window) -> None:
    from ..drawing import draw_graph, label

    if not all(_is_explicit(task, branch) for branch in branches):
        raise Declined("The solution is given only implicitly.")
    x, curves = task.variable, {}
    for branch in branches:
        constants = _constants(task, branch)
        for choice in _sample_constants(constants):
            for equation in branch:
                name = sp.Symbol(equation.lhs.name)
                values = ", ".join(
                    label(constant, "=", value) for constant, value in choice.items()
                )
                words = f"{label(name)}: {values}" if len(branch) > 1 else values
                words = words if choice else label(name, "=", equation.rhs)
                curves[words + " " * (words in curves)] = equation.rhs.subs(choice)
    left, right = (in_falling_order(side, list(task.functions)) for side in task.equations[0].args)
    subject = label(left, "=", right) if len(task.equations) == 1 else "the system"
    title = f"{'Some solutions' if constants else 'Solution'} of {subject}"
    vertical = sp.Symbol(", ".join(function.name for function in task.functions))
    start = [(c.point, c.value) for c in task.conditions if c.order == 0]
    left_end, right_end = _span(task, list(curves.values()))
    span = max(left_end, float(lifetime[0])), min(right_end, float(lifetime[1]))
    draw_graph(
        sheet, "solution", title, curves, x, task.picture, span=span, y=vertical, points=start
    )
    if constants:
        sheet.notes.append(
            f"The figure takes sample values for {', '.join(map(inline, constants))}."
        )


def _sample_constants(constants: list[sp.Symbol]) -> list[dict[sp.Symbol, sp.Expr]]:
    if len(constants) == 1:
        return [{constants[0]: sp.Integer(value)} for value in (-1, 1, 2)]
    units = [{c: sp.Integer(int(c == chosen)) for c in constants} for chosen in constants]
    return (
        [*units, dict.fromkeys(constants, sp.Integer(1))] if len(constants) == 2 else units or [{}]
    )


def _span(task: SolveOde, curves: list[sp.Expr]) -> tuple[float, float]:
    """Long enough for a few oscillations or for a decay, short enough not to be all growth."""
    x, parts = task.variable, sp.Tuple(*curves)

    def rates(*kinds: type) -> list[float]:
        slopes = (part.args[0].diff(x) for part in parts.atoms(*kinds))
        return [
            float(slope) for slope in slopes if slope.is_number and slope.is_real and slope != 0
        ]

    waves, growths = [abs(rate) for rate in rates(sp.sin, sp.cos)], rates(sp.exp)
    lengths = [4 * float(sp.pi) / min(waves)] if waves else []
    if growths:
        fastest = max(growths)
        decays = (fastest < 0 and not waves) or all(
            f.has(sp.exp) and sp.limit(f, x, sp.oo).is_number for f in curves
        )
        lengths = (
            [*(2 * each for each in lengths), 6 / -fastest] if fastest < 0 and decays else lengths
        )
        lengths += [3 / fastest] * (fastest > 0)
    nonlinear_growth = any(part.args[0].diff(x).has(x) for part in parts.atoms(sp.exp))
    length = min(lengths, default=1.5 if nonlinear_growth else 4.0)
    points = [float(c.point) for c in task.conditions] or [0.0]
    before = 0 if lengths and (task.conditions or not growths or max(growths) < 0) else length / 2
    return float(f"{min(points) - before:.4g}"), float(
        f"{max(max(points), min(points) + length):.4g}"
    )

"""Ordinary differential equations: in closed form if there is one, and otherwise numerically."""

from dataclasses import replace

import sympy as sp

from ...notation import inline, to_latex
from ...topics.odes import SolveOde
from ..answers import NO_SOLUTION, Answer, is_finished, joined, readable
from ..declined import Declined
from ..lines import equal, shown_as, values_of
from ..real import assuming, edges, gap, require_defined
from ..real_roots import EVERYWHERE, Window, breakpoints
from ..recipes import odes as recipes
from ..working.odes import explain_method
from ..worksheet import Worksheet, chain, within
from .numerical_odes import first_order_form, initial_values, solve_numerically
from .ode_branches import (
    Branch,
    answer_for,
    constants_in,
    is_explicit,
    is_linear,
    satisfies,
    shown,
    tested,
)
from .singular_solutions import singular_solutions
from .step_forcing import STEPS, without_steps

_SECONDS = 5


def solve_ode(sheet: Worksheet, task: SolveOde) -> Answer:
    require_defined(*task.equations)
    if task.decimal or task.places is not None:
        raise Declined("The solution is a function, so it cannot be given as a decimal.")
    task = _with_positive_letters(task)
    _require_unique_solution(task)
    for method in sheet.routes([_in_closed_form, _as_family, solve_numerically], task.equations):
        with sheet.draft() as keep:
            answer = method(sheet, task)
            if answer is not None:
                keep()
                return answer
    raise Declined("The formula engine has no other method for this equation.")


def _as_family(sheet: Worksheet, task: SolveOde) -> Answer | None:
    from .implicit_odes import implicitly

    return None if task.conditions or task.particular else implicitly(sheet, task)


def _in_closed_form(sheet: Worksheet, task: SolveOde) -> Answer | None:
    has_steps = sp.Tuple(*task.equations).has(*STEPS)
    branches = within(3 * _SECONDS, _with_steps, sheet, task) if has_steps else _smooth(sheet, task)
    if not branches:
        return None if branches is None else NO_SOLUTION
    if sp.Tuple(*task.equations).free_symbols - {task.variable}:
        sheet.notes.append(
            "The other letters are taken to be positive constants with no special values."
        )
    singular = []
    if task.particular:
        branches = [_one_solution(sheet, task, branches)]
    elif not task.conditions:
        singular = singular_solutions(sheet, task, branches)
    lifetime = _lifetime(sheet, task, branches)
    with sheet.figure_for(task):
        from .ode_figures import draw_solutions

        if not all(is_explicit(task, branch) for branch in branches):
            raise Declined("The solution is given only implicitly.")
        constants = constants_in(task, [equation for branch in branches for equation in branch])
        draw_solutions(sheet, task, branches, constants, lifetime)
    general = joined(answer_for(task, equation) for branch in branches for equation in branch)
    return joined([general, *(answer_for(task, equation) for (equation,) in singular)], "; ")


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


def _with_steps(sheet: Worksheet, task: SolveOde) -> list[Branch] | None:
    before, switched_on = without_steps(sheet, task)
    branches = _smooth(sheet, before)
    if not branches:
        return branches
    ((equation,),) = branches
    whole = [sp.Eq(equation.lhs, sheet.run("whole", sp.Add, equation.rhs, switched_on))]
    sheet.step("Add each response, from its moment on.", *shown(task, whole))
    return [whole]


def _one_solution(sheet: Worksheet, task: SolveOde, branches: list[Branch]) -> Branch:
    """The member of the general solution with the plainest constants, other than zero itself."""
    for branch in branches:
        constants = constants_in(task, branch)
        zero = dict.fromkeys(constants, sp.Integer(0))
        for choice in (zero, *({**zero, constant: sp.Integer(1)} for constant in constants)):
            member = [equation.subs(choice) for equation in branch]
            is_proper = all(isinstance(e, sp.Eq) and is_finished(e) for e in member)
            if is_proper and any(e.rhs != 0 for e in member) and satisfies(task, member):
                member = sheet.run("particular", recipes.with_constants, branch, choice)
                values = ", ".join(f"${chain(*pair)}$" for pair in choice.items())
                sheet.step(f"For a particular solution, take {values}.", *tested(task, member))
                return member
    raise Declined("No plain choice of the constants gives a particular solution.")


def _smooth(sheet: Worksheet, task: SolveOde) -> list[Branch] | None:
    branches = general_solution(sheet, task)
    if branches is None:
        return None
    if not task.conditions:
        if any(equation.rhs.has(sp.log) for branch in branches for equation in branch):
            sheet.notes.append("The formula holds where its logarithms are real.")
        if not is_linear(task) and not task.particular:
            sheet.notes.append(
                "Constant solutions, envelopes and limiting curves were looked for. A non-linear "
                "equation may have other singular solutions."
            )
        return branches
    if not all(is_explicit(task, branch) for branch in branches):
        return None
    branches = branches + singular_solutions(sheet, task, branches)
    found = [each for branch in branches for each in meeting_conditions(sheet, task, branch)]
    if found:
        return [list(branch) for branch in dict.fromkeys(map(tuple, found))]
    if not is_linear(task) or len({condition.point for condition in task.conditions}) == 1:
        return None
    problem = (branches[0], task.variable, _conditions(task))
    if sheet.attempt(_SECONDS, "constants", recipes.fitted, *problem) != []:
        return None
    sheet.step("No values of the constants meet all the conditions.")
    return []


def general_solution(sheet: Worksheet, task: SolveOde) -> list[Branch] | None:
    equations, functions = list(task.equations), list(task.functions)
    if sp.Tuple(*equations).has(sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.Max, sp.Min):
        return None  # SymPy solves one case of these, and gives it as the whole solution.
    if len(equations) == 1 and not is_linear(task):
        lines = sheet.attempt(1, "general", recipes.clairaut_lines, gap(equations[0]), *functions)
        if lines is not None:
            sheet.step(
                "This is Clairaut's equation: a constant in place of the derivative gives the "
                "general solution, a family of lines.",
                *tested(task, [lines]),
            )
            return [[lines]]
    branches = sheet.attempt(_SECONDS, "general", recipes.general_solution, equations, functions)
    if not branches or not all(is_finished(e) for branch in branches for e in branch):
        return None
    if not sp.Tuple(*equations).has(sp.I):
        real = [branch for branch in branches if not sp.Tuple(*branch).has(sp.I)]
        letters = sp.Tuple(*equations).free_symbols - {task.variable}
        branches = real or (branches if letters else [])
    if branches and is_linear(task):
        branches = [_real_somewhere(sheet, task, branch) for branch in branches]
    if not branches or not all(satisfies(task, branch) for branch in branches):
        return None
    if len(branches) == len(equations) == 1 and not is_linear(task) and not task.conditions:
        wider = within(2, recipes.with_either_sign, branches[0][0])
        if wider is not None and satisfies(task, [wider]):
            branches = [
                [sheet.script.record("wider", wider, recipes.with_either_sign, branches[0][0])]
            ]
    if len(equations) > 1:
        sheet.explained(_explain_system, task)
    elif not sheet.explained(
        explain_method, equations[0], functions[0], task.variable, branches[0][0]
    ):
        sheet.step(
            "The usual methods do not reach this equation, so its solution comes from computer "
            "algebra. Putting it into the equation confirms it."
        )
    sheet.step("The general solution is:", *(line for b in branches for line in tested(task, b)))
    return branches


def _real_somewhere(sheet: Worksheet, task: SolveOde, branch: Branch) -> Branch:
    """SymPy's solution may hold ln(sin x - 1). In a linear one, turning it changes a constant."""
    x = task.variable
    insides = [u.args[0] for u in sp.Tuple(*branch).atoms(sp.log) if u.free_symbols == {x}]
    points = [sp.Rational(k, 19) for k in (7, 41, 83, 1901, -7, -83)]
    if any(all(u.subs(x, point).is_positive for u in insides) for point in points):
        return branch
    return sheet.run("real_form", recipes.with_logarithms_real_at, branch, {x: points[0]})


def _explain_system(sheet: Worksheet, task: SolveOde) -> None:
    rates, names = first_order_form(task)
    matrix = sp.Matrix(rates[1:]).jacobian(names[1:])
    if not matrix.has(*names):
        sheet.step("The system is linear, with this matrix of coefficients.", chain("A", matrix))
        pairs = (
            shown_as(
                rf"\lambda = {to_latex(value)},\quad v = {to_latex(sp.simplify(vector))}",
                equal(matrix * vector, value * vector),
            )
            for value, _, vectors in matrix.eigenvects()
            for vector in vectors
        )
        solution = rf"v e^{{\lambda {to_latex(task.variable)}}}"
        sheet.step(f"Each eigenvalue and eigenvector gives a solution ${solution}$.", *pairs)


def _conditions(task: SolveOde) -> list[tuple[sp.Expr, int, sp.Expr, sp.Expr]]:
    return [(c.function, c.order, c.point, c.value) for c in task.conditions]


def meeting_conditions(sheet: Worksheet, task: SolveOde, branch: Branch) -> list[Branch]:
    """The members of this branch that meet the conditions."""
    x, conditions = task.variable, _conditions(task)
    start = {x: task.conditions[0].point}
    logarithms = sp.Tuple(*branch).atoms(sp.log)
    if is_linear(task) and any(each.args[0].subs(start).is_negative for each in logarithms):
        branch = sheet.run("real_form", recipes.with_logarithms_real_at, branch, start)
    found = []
    with sheet.draft() as keep:
        for constants in (
            sheet.attempt(_SECONDS, "constants", recipes.fitted, branch, x, conditions) or []
        ):
            solution = sheet.run("solution", recipes.with_constants, branch, constants)
            real = not sp.Tuple(*solution).has(sp.I) or sp.Tuple(*task.equations).has(sp.I)
            just_after = task.conditions[0].point + sp.Rational(1, 1000)
            if real and is_finished(sp.Tuple(*solution)) and satisfies(task, solution, just_after):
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
    equations = []
    for c in task.conditions:
        name = to_latex(sp.Symbol(c.function.name)) + "'" * c.order
        value = sp.simplify(
            formulas[c.function].diff(task.variable, c.order).subs(task.variable, c.point)
        )
        equations.append((value, c.value))
        text = chain(f"{name}({to_latex(c.point)})", value, c.value)
        lines.append(shown_as(text, equal(value, c.value, where=constants)))
    sheet.step("Apply the conditions.", *lines)
    sheet.step(
        "Solve for the constants, and put them in.",
        *[values_of(equations, constants)] * bool(constants),
        *tested(task, solution, task.conditions[0].point + sp.Rational(1, 1000)),
    )


def _require_unique_solution(task: SolveOde) -> None:
    """Picard's theorem needs rates that are smooth at the initial values."""
    points = {condition.point for condition in task.conditions}
    form = within(2, first_order_form, task) if len(points) == 1 else None
    if form is None or is_linear(task):
        return
    rates, names = assuming(form)
    start = {assuming(name): value for name, value in initial_values(task).items()}
    start[names[0]] = points.pop()
    slopes = sp.Matrix(rates).jacobian(names[1:])
    if sp.Tuple(*rates, *slopes).xreplace(start).has(sp.zoo, sp.nan, sp.oo):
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
        # A step in the forcing does not end the solution.
        whole = sp.Tuple(formulas, sp.Tuple(*map(gap, task.equations)))
        formulas, forms = whole.xreplace({step: sp.Dummy() for step in whole.atoms(*STEPS)})
        in_equations = (edge for form in forms for edge in edges(form, task.variable))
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

"""Initial-value problems that have no closed form."""

import sympy as sp

from ...notation import inline, to_latex
from ...topics.odes import SolveOde
from ..answers import Answer
from ..declined import Declined
from ..real import gap, with_real_roots
from ..working.odes import primed
from ..worksheet import Worksheet

_DEFAULT_LENGTH = 10


def first_order_form(task: SolveOde) -> tuple[list[sp.Expr], list[sp.Symbol]]:
    """Rates and names of the equivalent first-order system; the independent variable is first."""
    orders = {y: max(sp.ode_order(e, y) for e in task.equations) for y in task.functions}
    ladders = [[sp.Symbol(y.name + "'" * k) for k in range(n + 1)] for y, n in orders.items()]
    forms = [primed(gap(equation), list(task.functions)) for equation in task.equations]
    highest = sp.solve(forms, [ladder[-1] for ladder in ladders], dict=True)
    if len(highest) != 1 or len(highest[0]) != len(ladders):
        raise Declined("The equation does not give its highest derivative a single value.")
    names = [name for ladder in ladders for name in ladder[:-1]]
    rates = [name.subs(highest[0]) for ladder in ladders for name in ladder[1:]]
    return [sp.Integer(1), *rates], [task.variable, *names]


def initial_values(task: SolveOde) -> dict[sp.Symbol, sp.Expr]:
    """By the names that `first_order_form` uses."""
    return {sp.Symbol(c.function.name + "'" * c.order): c.value for c in task.conditions}


def solve_numerically(sheet: Worksheet, task: SolveOde) -> Answer:
    from ..drawing import label, labels, stated_range, tidy
    from ..recipes import figures, sampling

    rates, names = first_order_form(task)
    known = initial_values(task)
    points = {condition.point for condition in task.conditions}
    letters = sp.Tuple(*rates, *points, *known.values()).free_symbols - set(names)
    if (
        len(points) != 1
        or set(known) != set(names[1:])
        or len(known) < len(task.conditions)
        or letters
    ):
        raise Declined(
            "SymPy finds no closed form. For a numerical solution, give a number for every "
            "constant and a full set of initial values at one point."
        )
    start = [float(value) for value in (*points, *(known[name] for name in names[1:]))]
    end = start[0] + _DEFAULT_LENGTH
    if task.picture and task.picture.span:
        low, high = stated_range(task.picture.span)
        end = high if high > start[0] else low
    rates = [with_real_roots(rate) for rate in rates]
    table = sheet.script.keep("table", sampling.numerical_solution, rates, names, start, end)
    if len(table) < 20:
        raise Declined("SymPy finds no closed form, and the numerical solution fails at once.")
    rows = sheet.run("rows", sampling.some_rows, table)
    sheet.warnings.append("No closed form was found: this solution is numerical.")
    if abs(table[-1, 0] - end) > 1e-6 * abs(end - start[0]):
        sheet.warnings.append(
            rf"It stops at ${to_latex(names[0])} \approx {table[-1, 0]:.4g}$, beyond which it "
            "blows up or cannot be computed accurately."
        )
    pairs = zip(names[1:], rates[1:], strict=True)
    system = (
        rf"\frac{{d {to_latex(n)}}}{{d {to_latex(names[0])}}} = {to_latex(r)}" for n, r in pairs
    )
    sheet.step("Write it as equations of the first order.", *system)
    sheet.step(
        "Integrate by the fourth-order Runge-Kutta method, in 4,000 steps. Values are kept for as "
        "long as they agree with those from 2,000 steps to one part in a million."
    )
    sheet.table(
        [inline(name) for name in names], *([f"{value:g}" for value in row] for row in rows)
    )
    with sheet.figure_for(task):
        plain = [sp.Symbol(function.name) for function in task.functions]
        columns = {label(name): names.index(name) for name in plain}
        vertical = sp.Symbol(", ".join(map(str, plain)))
        words = labels(sheet, task.picture, "Numerical solution", names[0], vertical)
        sheet.draw("numerical_solution", figures.table_graph, table, columns, words)
    last = ", ".join(
        f"{y.name}({tidy(rows[-1][0]):g}) ≈ {rows[-1][names.index(sp.Symbol(y.name))]:g}"
        for y in task.functions
    )
    return Answer(None, f"numerical solution, with {last}")

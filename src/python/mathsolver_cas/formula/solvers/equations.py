"""One equation in one unknown."""

from decimal import Decimal

import sympy as sp
from sympy.core.relational import Relational

from ...notation import inline, to_latex, to_text
from ...topics.equations import Solve
from ..answers import (
    NO_SOLUTION,
    Answer,
    answer_of,
    as_asked,
    is_finished,
    joined,
    readable,
    with_circular_decimal,
    with_decimal,
)
from ..declined import Declined
from ..lines import equivalent, follows, solutions
from ..real import assuming, domain_conditions, gap, require_defined
from ..real_roots import (
    Roots,
    WholeIntervals,
    is_real,
    numerator,
    real_roots,
    require_modest_degree,
    require_proof_of_none,
    same,
    window_of,
)
from ..recipes import equations as recipes
from ..recipes.numbers import holds
from ..working.equations import explain_polynomial
from ..worksheet import Worksheet
from .inequalities import solution_set
from .selection import chosen
from .systems import solve_system


def solve_equations(sheet: Worksheet, task: Solve) -> Answer:
    require_defined(*task.equations)
    is_short = len(task.unknowns) > len(task.equations)
    if is_short and task.numbers in ("real", "integer") and sp.Tuple(*task.equations).has(sp.I):
        raise Declined("Give the real and imaginary parts as separate equations.")
    if len(task.equations) > 1 or len(task.unknowns) > 1:
        return solve_system(sheet, task)
    if gap(task.equations[0]).free_symbols - set(task.unknowns):
        return _rearrange(sheet, task)
    f = gap(task.equations[0])
    if task.numbers == "complex" or (f.has(sp.I) and task.numbers == "unstated"):
        return _solve_over_complex_numbers(sheet, task)
    equation, x = assuming([task.equations[0], task.unknowns[0]])
    f, restrictions = gap(equation), assuming(task.restrictions)
    conditions = [c for c in assuming(domain_conditions(*task.guards)) if c.free_symbols == {x}]
    conditions += restrictions
    _explain_first_steps(sheet, task, equation, x)
    try:
        roots = real_roots(sheet, f, x, conditions, window_of(restrictions, x), explain=True)
    except WholeIntervals:
        if task.pick != "all" or task.numbers == "integer":
            raise
        return solution_set(sheet, task, [equation, *restrictions], conditions, x)
    if task.picture:
        with sheet.figure_for(task):
            _draw(sheet, task, equation, x, roots)
    if roots.period is not None and roots.points:
        return _families(sheet, task, x, roots)
    if f.is_rational_function(x) and not restrictions and task.numbers != "integer":
        others = [root for root in _complex_roots(f, x, conditions) if not is_real(root)]
        if others and not roots.points and task.numbers == "unstated" and task.pick == "all":
            sheet.notes.append("There are no real roots, so the answer lists the complex ones.")
            return _listing(sheet, task, x, others)
        if others:
            values = ", ".join(inline(readable(root)) for root in others)
            sheet.notes.append(f"The answer lists the real roots. The complex ones are {values}.")
    elif task.numbers == "unstated" and not restrictions:
        sheet.notes.append("The equation is solved over the real numbers.")
    require_proof_of_none(sheet, roots)
    return _listing(sheet, task, x, chosen(sheet, task, roots.points))


def _explain_first_steps(sheet: Worksheet, task: Solve, equation: sp.Eq, x: sp.Symbol) -> None:
    f = gap(equation)
    is_linear = f.is_polynomial(x) and not sp.expand(f).diff(x).has(x)
    is_product = equation.rhs == 0 and not is_linear and not f.is_Add
    # Reading has already multiplied out 2(x + 3), so only the question as written still shows it.
    if f.is_polynomial(x) and r"\left(" in task.reading and not is_product:
        sides = tuple(map(sp.expand, equation.args))
        sheet.step("Multiply out the brackets.", equivalent(equation, sides))
        f = sp.expand(f)
    if equation.rhs != 0 and f.is_rational_function(x) and not is_linear:
        sheet.step("Bring everything to one side.", equivalent(equation, (f, 0)))


def _listing(sheet: Worksheet, task: Solve, x: sp.Symbol, roots: list[sp.Expr]) -> Answer:
    if not roots:
        return NO_SOLUTION
    if task.degrees:
        angles = sheet.run("degrees", recipes.in_degrees, roots)
        return joined(_in_degrees(sheet, task, angle).labelled(x) for angle in angles)
    decimals = [with_decimal(root) for root in roots if r"\approx" in with_decimal(root)]
    if decimals:
        sheet.notes.append("As decimals: " + ", ".join(f"${text}$" for text in decimals) + ".")
    return joined(with_circular_decimal(as_asked(sheet, task, r)).labelled(x) for r in roots)


def _in_degrees(sheet: Worksheet, task: Solve, angle: sp.Expr) -> Answer:
    """22.5°, as books write it, and (180/7)° where the decimal does not end soon."""
    size = as_asked(sheet, task, angle)
    if angle.is_Rational and angle.q > 1 and task.places is None and not task.decimal:
        if 10_000 % angle.q or task.fraction:
            size = Answer(size.latex, f"({size.text})")
        else:
            digits = str(Decimal(angle.p) / angle.q)
            size = Answer(digits, digits)
    return joined([size, Answer(r"^\circ", "°")], "")


def _complex_roots(f: sp.Expr, x: sp.Symbol, conditions: list[Relational]) -> list[sp.Expr]:
    return _allowed(recipes.polynomial_roots(numerator(f), x), f, x, conditions)


def _allowed(
    roots: list[sp.Expr], f: sp.Expr, x: sp.Symbol, conditions: list[Relational]
) -> list[sp.Expr]:
    """The distinct roots at which no denominator is zero."""
    divisors = [gap(c) for c in [*conditions, *domain_conditions(f)] if c.rel_op == "!="]
    return [
        root
        for root in dict.fromkeys(roots)
        if not any(holds([sp.Eq(d, 0, evaluate=False)], {x: root}) for d in divisors)
    ]


def _solve_over_complex_numbers(sheet: Worksheet, task: Solve) -> Answer:
    f, x = gap(task.equations[0]), task.unknowns[0]
    require_modest_degree(f)
    if (
        not f.is_rational_function(x)
        or numerator(f) == 0
        or task.restrictions
        or task.pick != "all"
    ):
        raise Declined(
            "Over the complex numbers, the formula engine solves only polynomial equations."
        )
    roots = sheet.run("roots", recipes.polynomial_roots, numerator(f), x)
    explain_polynomial(sheet, numerator(f), x, roots)
    roots = [
        sp.expand_complex(root) for root in _allowed(roots, f, x, domain_conditions(*task.guards))
    ]
    if task.picture:
        sheet.warnings.append("Complex roots are not drawn.")
    return _listing(sheet, task, x, roots)


def _families(sheet: Worksheet, task: Solve, x: sp.Symbol, roots: Roots) -> Answer:
    if task.pick != "all" or task.numbers == "integer" or task.decimal or task.places is not None:
        raise Declined("The solutions repeat for ever: give a range, such as 0 <= x < 2 pi.")
    n = sp.Symbol("k" if x.name == "n" else "n")
    members = []
    for first, step in _progressions(roots.points, roots.period):
        start, turns = answer_of(readable(first)), answer_of(step * n)
        members.append(joined([start, turns], " + ") if first != 0 else turns)
    sheet.step("Adding a whole number of periods to a solution gives another.")
    sheet.notes.append(f"Periodic solutions come as families: {inline(n)} is any integer.")
    families = joined(member.labelled(x) for member in members)
    return joined([families, Answer(rf"{n} \in \mathbb{{Z}}", f"{n} ∈ ℤ")])


def _progressions(points: list[sp.Expr], period: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    """The points of one period as few families: 0 and pi, every 2 pi, are 0 every pi."""
    families, left = [], list(points)
    for count in range(len(points), 0, -1):
        for first in list(left):
            wanted = [first + period * turn / count for turn in range(count)]
            members = [point for point in left if any(same(point, each) for each in wanted)]
            if len(members) == count:
                families.append((first, period / count))
                left = [point for point in left if point not in members]
    return sorted(families, key=lambda family: family[0].evalf())


def _rearrange(sheet: Worksheet, task: Solve) -> Answer:
    """Makes the unknown the subject of a formula that has other letters in it."""
    f, x = gap(task.equations[0]), task.unknowns[0]
    require_modest_degree(f)
    if task.restrictions or task.pick != "all" or task.numbers == "integer" or task.picture:
        raise Declined("That depends on the values of the other letters in the equation.")
    if f.is_rational_function(x) and 1 <= sp.degree(numerator(f), x) <= 2:
        polynomial = sp.collect(numerator(f), x)
        roots = sheet.run("roots", recipes.polynomial_roots, polynomial, x)
        if sp.denom(sp.together(f)).has(x):
            sheet.step("Multiply by the common denominator.", follows((f, 0), (polynomial, 0)))
        explain_polynomial(sheet, polynomial, x, roots)
        divisors = [gap(c) for c in domain_conditions(*task.guards) if c.rel_op == "!="]
        roots = [r for r in roots if all(sp.simplify(d.subs(x, r)) != 0 for d in divisors)]
        provisos = [sp.LC(polynomial, x), *(d.subs(x, r) for d in divisors for r in roots)]
        provisos = [sp.factor(proviso) for proviso in provisos if proviso.free_symbols]
        if provisos:
            stated = " and ".join(dict.fromkeys(rf"${to_latex(p)} \ne 0$" for p in provisos))
            sheet.notes.append(f"This holds provided that {stated}.")
    else:
        roots = _invert(sheet, f, x)
    if not roots:
        return NO_SOLUTION
    return joined(as_asked(sheet, task, root).labelled(x) for root in dict.fromkeys(roots))


def _invert(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """For an unknown that occurs once, under operations that are one-to-one on positive numbers."""
    calls = [call for call in f.atoms(sp.Function) if call.has(x)]
    refusal = Declined(f"With other letters in it, this cannot be solved in full for {to_text(x)}.")
    if f.count(x) != 1 or not all(isinstance(call, (sp.exp, sp.log)) for call in calls):
        raise refusal
    if any(power.exp.is_even and power.base.has(x) for power in f.atoms(sp.Pow)):
        raise refusal
    unknown = assuming(x)
    f = assuming(f, positive=True).subs(assuming(x, positive=True), unknown)
    roots = sheet.attempt(5, "solutions", recipes.rearranged, f, unknown) or []
    roots = [root for root in roots if not root.has(sp.I)]
    if len(roots) != 1 or not is_finished(roots[0]):
        raise refusal
    if sp.simplify(sp.expand_log(f.subs(unknown, roots[0]), force=True)) != 0:
        raise refusal
    sheet.step(
        f"Undo the operations on {inline(x)}, from the outside in.",
        solutions((f, 0), unknown, roots),
    )
    sheet.notes.append("The other letters are taken to be positive, and such that this is defined.")
    return roots


def _draw(sheet: Worksheet, task: Solve, equation: sp.Eq, x: sp.Symbol, roots: Roots) -> None:
    from ..drawing import draw_graph, label, range_around

    sides = [side for side in equation.args if side != 0]
    points, span = roots.points, None
    if roots.period is not None:
        span = range_around([0, roots.period], 0.25)
    elif points:
        span = range_around(points)
    draw_graph(
        sheet,
        "roots",
        f"Solutions of {label(equation.lhs, '=', equation.rhs)}",
        {label(sp.Symbol("y"), "=", side): side for side in sides},
        x,
        task.picture,
        span=span,
        points=[(point, equation.rhs.subs(x, point)) for point in points],
    )

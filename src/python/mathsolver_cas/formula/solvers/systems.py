"""Systems of equations."""

from dataclasses import replace

import sympy as sp

from ...notation import inline, to_latex
from ...topics.equations import Solve
from ...topics.plots import PlotRelation
from ..answers import NO_SOLUTION, Answer, as_asked, joined, readable
from ..declined import Declined
from ..lines import equivalent, follows, solutions
from ..real import assuming, domain_conditions, gap, with_real_roots
from ..real_roots import is_real, numerator, real_roots, require_modest_degree
from ..recipes import equations as recipes
from ..recipes.numbers import holds, sign_at
from ..working.systems import explain_by_substitution, explain_linear_system
from ..worksheet import Worksheet, chain
from .selection import chosen

Point = tuple[sp.Expr, ...]

_MOST_COMBINATIONS = 3000
_INFINITE = "The system may have infinitely many solutions, which the formula engine cannot list."


def solve_system(sheet: Worksheet, task: Solve) -> Answer:
    gaps, unknowns = [gap(equation) for equation in task.equations], list(task.unknowns)
    for f in gaps:
        require_modest_degree(f)
    if task.pick != "all" and task.wanted is None:
        raise Declined(f"A system has no {task.pick} solution: name the unknown that is meant.")
    points = all_solutions(sheet, gaps, unknowns)
    if any(value.free_symbols for point in points for value in point):
        if task.restrictions or task.guards or task.numbers == "integer":
            raise Declined(_INFINITE)
        if task.wanted and points[0][unknowns.index(task.wanted)].has(*unknowns):
            raise Declined(f"The equations do not determine {task.wanted}.")
    else:
        points = _admissible(sheet, task, gaps, points)
    if task.picture:
        with sheet.figure_for(task):
            _draw(sheet, task, points)
    if not points:
        return NO_SOLUTION
    if task.wanted is not None:
        values = list(dict.fromkeys(point[unknowns.index(task.wanted)] for point in points))
        if task.pick != "all":
            values = chosen(sheet, task, sorted(values))
        return joined(as_asked(sheet, task, value).labelled(task.wanted) for value in values)
    return joined_points(sheet, task, unknowns, points)


def joined_points(
    sheet: Worksheet, task: Solve, unknowns: list[sp.Symbol], points: list[Point]
) -> Answer:
    latex, text = [], []
    for point in points:
        values = [as_asked(sheet, task, value) for value in point]
        bare = ", ".join(str(value.latex).removeprefix(r"\approx ") for value in values)
        latex.append(
            r"\approx " * any("≈" in str(v.text) for v in values) + rf"\left({bare}\right)"
        )
        text.append(str(joined(map(Answer.labelled, values, unknowns)).text))
    sheet.notes.append(f"A solution is written as {inline(sp.Tuple(*unknowns))}.")
    return Answer(", ".join(latex), "; or ".join(text))


def all_solutions(sheet: Worksheet, gaps: list[sp.Expr], unknowns: list[sp.Symbol]) -> list[Point]:
    """Candidates that include every real solution; for polynomials, every complex one too."""
    if not all(f.is_rational_function(*unknowns) for f in gaps):
        return _by_substitution(sheet, gaps, unknowns)
    polynomials = [numerator(f) for f in gaps]
    if all(sp.total_degree(p, *unknowns) <= 1 for p in polynomials):
        return _linear(sheet, polynomials, unknowns)
    if any(p.free_symbols - set(unknowns) for p in polynomials):
        raise Declined("A non-linear system with letters other than its unknowns is not supported.")
    return _polynomial(sheet, polynomials, unknowns)


def _admissible(
    sheet: Worksheet, task: Solve, gaps: list[sp.Expr], candidates: list[Point]
) -> list[Point]:
    conditions = domain_conditions(*task.guards, *gaps)
    divisors = [gap(condition) for condition in conditions if condition.rel_op == "!="]
    tests = [with_real_roots(test) for test in (*task.equations, *conditions, *task.restrictions)]
    real, others = [], []
    for point in candidates:
        at = dict(zip(task.unknowns, point, strict=True))
        if not all(map(is_real, point)):
            others += [point] * all(sign_at(divisor, at) != 0 for divisor in divisors)
        elif holds(tests, at):
            real += [point] * (task.numbers != "integer" or all(v.is_integer for v in point))
    if len(real) + len(others) < len(candidates):
        sheet.step("Substitute back, and reject what fails an equation or a stated condition.")
    real.sort(key=lambda point: [value.evalf(30) for value in point])
    if not others or task.restrictions or task.pick != "all":
        return real
    if task.numbers == "complex" or (task.numbers == "unstated" and not real):
        sheet.notes.append("The answer includes the complex solutions.")
        return real + others
    values = ", ".join(inline(readable(sp.Tuple(*point))) for point in others)
    sheet.notes.append(f"The answer lists the real solutions. The complex ones are {values}.")
    return real


def _linear(sheet: Worksheet, gaps: list[sp.Expr], unknowns: list[sp.Symbol]) -> list[Point]:
    points = [tuple(p) for p in sheet.run("solutions", recipes.linear_solutions, gaps, unknowns)]
    matrix, right = sp.linear_eq_to_matrix(gaps, unknowns)
    augmented = matrix.row_join(right)
    if augmented.free_symbols:
        if not matrix.is_square or sp.simplify(matrix.det()) == 0:
            raise Declined("The number of solutions depends on the other letters in the system.")
        if matrix.det().free_symbols:
            sheet.notes.append(rf"This holds provided that ${to_latex(matrix.det())} \ne 0$.")
    equations = list(zip(matrix * sp.Matrix(unknowns), right, strict=True))
    explain_linear_system(sheet, equations, unknowns, points[0] if points else None)
    if not points:
        return []
    pairs = list(zip(unknowns, points[0], strict=True))
    free = [inline(unknown) for unknown, value in pairs if unknown == value]
    if free:
        sheet.notes.append(
            f"There are infinitely many solutions: {', '.join(free)} may be anything."
        )
    return points


def _polynomial(sheet: Worksheet, gaps: list[sp.Expr], unknowns: list[sp.Symbol]) -> list[Point]:
    values, combinations, start = [], 1, len(sheet.blocks)
    for x in unknowns:
        polynomial = sheet.attempt(8, "eliminant", recipes.eliminant, gaps, unknowns, x)
        if polynomial is None or polynomial == 0:
            raise Declined(_INFINITE)
        if not polynomial.has(x):
            sheet.step("Elimination leads to $1 = 0$, so the equations are inconsistent.")
            return []
        values.append(sheet.run("values", recipes.polynomial_roots, polynomial, x))
        combinations *= len(set(values[-1]))
        others = ", ".join(inline(unknown) for unknown in unknowns if unknown != x)
        sheet.step(
            f"Eliminate {others}, and solve for {inline(x)}."
            if others
            else "Find the common factor.",
            follows([(f, 0) for f in gaps], (sp.factor(polynomial), 0)),
            solutions((polynomial, 0), x, values[-1]),
            rule="elimination",
        )
    if combinations > _MOST_COMBINATIONS:
        raise Declined("The system has too many solutions for the formula engine to list.")
    sheet.step("Keep the combinations of these values that satisfy every equation.")
    points = sheet.run("solutions", recipes.combinations_that_fit, gaps, unknowns, *values)
    end = len(sheet.blocks)
    if sheet.method != "elimination" and sheet.explained(
        explain_by_substitution, gaps, unknowns, points
    ):
        del sheet.blocks[start:end]
    return points


def _by_substitution(
    sheet: Worksheet, gaps: list[sp.Expr], unknowns: list[sp.Symbol]
) -> list[Point]:
    """For two equations, of which one gives an unknown in terms of the other."""
    if len(gaps) == len(unknowns) == 2 and not sp.Tuple(*gaps).free_symbols - set(unknowns):
        for first, second in (gaps, gaps[::-1]):
            for y, x in (unknowns, unknowns[::-1]):
                if first.diff(y).is_number and first.diff(y) != 0:
                    formula = sp.expand(y - first / first.diff(y))
                    f, formula, real_x = assuming([second.subs(y, formula), formula, x])
                    sheet.step(
                        f"Substitute ${chain(y, formula)}$.",
                        equivalent((second, 0), (f, 0), where={y: formula}),
                        rule="substitution",
                    )
                    roots = real_roots(sheet, f, real_x, domain_conditions(formula), explain=True)
                    if roots.period is not None or (roots.searched and not roots.points):
                        raise Declined(_INFINITE)
                    ys = sheet.run(
                        "values", recipes.values_at, with_real_roots(formula), real_x, roots.points
                    )
                    pairs = zip(roots.points, ys, strict=True)
                    return [pair if x == unknowns[0] else pair[::-1] for pair in pairs]
    raise Declined("The formula engine cannot find every solution of a system of this kind.")


def _draw(sheet: Worksheet, task: Solve, points: list[Point]) -> None:
    from ..drawing import range_around
    from .plots import plot_relation

    if len(task.unknowns) != 2 or task.picture is None:
        raise Declined("Only a system in two unknowns can be drawn.")
    picture = task.picture
    real = [p for p in points if all(value.is_number and is_real(value) for value in p)]
    if real:
        ends = tuple(map(sp.Float, range_around([0, *(value for p in real for value in p)], 0.6)))
        picture = replace(picture, span=picture.span or ends, height=picture.height or ends)
    plot_relation(sheet, PlotRelation(task.equations, task.unknowns, picture=picture))

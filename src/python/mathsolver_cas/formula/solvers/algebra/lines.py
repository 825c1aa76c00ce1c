"""Points and lines of the plane."""

import sympy as sp

from ....notation import inline, to_latex
from ....topics.algebra.curves import FindCurve
from ....topics.algebra.features import Intercepts, OfLine, OfPoints
from ...answers import Answer, answer_of, as_asked, in_words, joined, with_decimal_text
from ...lines import Quotient, Raised, Terms, equal
from ...real import assuming, domain_conditions
from ...real_roots import real_roots
from ...recipes import geometry
from ...worksheet import Worksheet
from .writing import X, Y, composed, equated, in_brackets, shifted, signed, times, total


def point_answer(sheet: Worksheet, task: OfLine | OfPoints, point: sp.Tuple) -> Answer:
    x, y = (as_asked(sheet, task, each) for each in point)
    return composed(r"\left(%s, %s\right)", "(%s, %s)", x, y)


def _slope_between(sheet: Worksheet, first: sp.Tuple, second: sp.Tuple) -> sp.Expr:
    slope = sheet.run("slope", geometry.slope_between, first, second)
    if slope == sp.oo:
        sheet.step("The points have the same $x$, so the line through them is vertical.")
    else:
        run, rise = (Terms(b, -a) for a, b in zip(first, second, strict=True))
        sheet.step("The slope is the rise over the run.", equal("m", Quotient(rise, run), slope))
    return slope


def _midpoint(sheet: Worksheet, first: sp.Tuple, second: sp.Tuple) -> sp.Tuple:
    middle = sheet.run("midpoint", geometry.midpoint, first, second)
    means = zip(("x_M", "y_M"), first, second, middle, strict=True)
    sheet.step(
        "For the midpoint, average each coordinate.",
        *(equal(name, Quotient(Terms(a, b), 2), mean) for name, a, b, mean in means),
    )
    return middle


def _slope_answer(sheet: Worksheet, task: OfLine | OfPoints, slope: sp.Expr) -> Answer:
    return in_words("undefined") if slope == sp.oo else as_asked(sheet, task, slope)


def of_points(sheet: Worksheet, task: OfPoints) -> Answer:
    first, second = task.first, task.second
    if task.feature == "slope":
        return _slope_answer(sheet, task, _slope_between(sheet, first, second))
    if task.feature == "midpoint":
        return point_answer(sheet, task, _midpoint(sheet, first, second))
    length = sheet.run("distance", geometry.distance, first, second)
    squares = Terms(*(Raised(Terms(b, -a), 2) for a, b in zip(first, second, strict=True)))
    sheet.step(
        "Use Pythagoras' theorem.",
        equal("d^2", squares, length**2),
        equal("d", length, decimal=True),
    )
    return with_decimal_text(as_asked(sheet, task, length))


def _explicit(slope: sp.Expr, intercept: sp.Expr) -> Answer:
    rising = [times(slope, answer_of(X))] if slope != 0 else []
    return equated(Y, total(rising + signed(intercept)))


def solved_for_y(sheet: Worksheet, line: sp.Expr) -> tuple[sp.Expr, Answer]:
    slope = sheet.run("slope", geometry.slope_of, line, X, Y)
    if slope == sp.oo:
        answer = equated(X, sp.expand(X - line / line.diff(X)))
        sheet.step("The given line is vertical.", str(answer.latex))
    else:
        answer = _explicit(slope, -line.subs({X: 0, Y: 0}) / line.diff(Y))
        sheet.step(
            f"Solve the given equation for $y$. Its slope is {inline(slope)}.", str(answer.latex)
        )
    return slope, answer


def _perpendicular(sheet: Worksheet, slope: sp.Expr) -> sp.Expr:
    if slope in (0, sp.oo):
        sheet.step("Horizontal and vertical lines are perpendicular to each other.")
        return sp.oo if slope == 0 else sp.S.Zero
    other = sp.radsimp(-1 / slope)
    sheet.step(
        "The slopes of perpendicular lines have the product $-1$.",
        equal("m", Quotient(-1, slope), other),
    )
    return other


def of_line(sheet: Worksheet, task: OfLine) -> Answer:
    slope, equation = solved_for_y(sheet, task.curve)
    if task.feature == "slope-intercept form":
        return equation
    if task.feature == "perpendicular slope":
        slope = _perpendicular(sheet, slope)
    elif task.feature == "parallel slope":
        sheet.step("Parallel lines have the same slope.")
    return _slope_answer(sheet, task, slope)


def intercepts(sheet: Worksheet, task: Intercepts) -> Answer:
    along, other = (X, Y) if task.feature[0] == "x" else (Y, X)
    section, *guards = (each.subs(other, 0) for each in (task.curve, *task.guards))
    roots = []
    sheet.require_verified(f"The {task.feature} could not be confirmed.")
    if sp.Tuple(section, *guards).has(sp.zoo, sp.nan, sp.I):
        sheet.step(f"There is no real value at {inline(sp.Eq(other, 0))}.")
    else:
        sheet.step(
            f"For the {task.feature}, put {inline(sp.Eq(other, 0))}.", f"{to_latex(section)} = 0"
        )
        conditions = assuming(domain_conditions(*guards))
        with sheet.substeps():
            found = real_roots(sheet, assuming(section), assuming(along), conditions, explain=True)
        roots = found.points
    points = (sp.Tuple(*(root, 0)[:: 1 if along == X else -1]) for root in roots)
    return joined(point_answer(sheet, task, each) for each in points) if roots else in_words("none")


def _slope_and_point(sheet: Worksheet, task: FindCurve) -> tuple[sp.Expr, sp.Tuple]:
    if ends := task.given("bisects"):
        return _perpendicular(sheet, _slope_between(sheet, *ends)), _midpoint(sheet, *ends)
    point, *others = task.given("through")
    if others:
        return _slope_between(sheet, point, others[0]), point
    for line in task.given("perpendicular"):
        return _perpendicular(sheet, solved_for_y(sheet, line)[0]), point
    for line in task.given("parallel"):
        slope = solved_for_y(sheet, line)[0]
        sheet.step("Parallel lines have the same slope.")
        return slope, point
    return task.given("slope")[0], point


def find_line(sheet: Worksheet, task: FindCurve) -> Answer:
    slope, (a, b) = _slope_and_point(sheet, task)
    if slope == sp.oo:
        answer = equated(X, a)
        sheet.step("All the points of a vertical line have the same $x$.", str(answer.latex))
        return answer
    run = in_brackets(shifted(X, a)) if a != 0 else answer_of(X)
    answer = equated(shifted(Y, b), total([times(slope, run)] * (slope != 0)))
    sheet.step("Use the point-slope form, $y - y_1 = m(x - x_1)$.", str(answer.latex))
    if task.form == "point-slope":
        return answer
    intercept = sheet.run("intercept", sp.expand, b - slope * a)
    answer = _explicit(slope, intercept)
    sheet.conclude("Solve for $y$.", str(answer.latex))
    if task.form in ("standard", "general"):
        scale = sp.ilcm(sp.denom(slope), sp.denom(intercept)) * (-1 if slope > 0 else 1)
        left, right = sp.expand(scale * (Y - slope * X)), scale * intercept
        terms = [times(left.coeff(u), answer_of(u)) for u in (X, Y) if left.has(u)]
        is_general = task.form == "general"
        answer = equated(total(terms + signed(-right) * is_general), 0 if is_general else right)
        sheet.step("Clear the fractions, and bring $x$ and $y$ to the left.", str(answer.latex))
    return answer

"""Lines and planes in space."""

from dataclasses import replace
from typing import Any

import sympy as sp

from ....answers.flats import COORDINATES, Flat
from ....notation import inline, to_latex, to_text
from ....notation.vectors import column
from ....topics.linear.tasks import BetweenFlats, FindFlat
from ...answers import Answer, answer_of, in_words, joined
from ...declined import Declined
from ...lines import Quotient, equal
from ...recipes import linear as recipes
from ...worksheet import Worksheet
from .showing import (
    cross_line,
    dot_line,
    named,
    norm_line,
    reduce_rows,
    spaced,
    stated,
    vector_answer,
    weighted,
)
from .systems import equation
from .vectors import angle_answer, cosine_of, number_answer

_NOT_ONE = "The conditions do not fix exactly one line or plane."


def _axis(sheet: Worksheet, name: str, parallel: list[Any], orthogonal: list[Any]) -> Any:
    """A line's direction or a plane's normal: the one vector that meets all the conditions."""
    if parallel:
        axis = parallel[0]
        sheet.step(f"A {name} vector is:", equal(name[0], axis))
    else:
        crosses = ((u, v) for u in orthogonal for v in orthogonal if not u.cross(v).is_zero_matrix)
        pair = next(crosses, None)
        if pair is None:
            raise Declined(_NOT_ONE)
        axis = sheet.run(name, recipes.operated, "cross", [*pair])
        both = " and ".join(map(inline, pair))
        sheet.step(
            f"A {name} vector is orthogonal to {both}, so take their cross product.",
            cross_line(name[0], *pair),
        )
    gaps = [*(each for v in parallel for each in axis.cross(v)), *(axis.dot(v) for v in orthogonal)]
    if axis.is_zero_matrix or any(recipes.tidied(gap) != 0 for gap in gaps):
        raise Declined(_NOT_ONE)
    return axis


def _ratio(top: Any, bottom: Any) -> Answer:
    if bottom == 1:
        return answer_of(top)
    above, below = (
        to_text(v) if v.is_Atom and to_text(v).isalnum() else f"({to_text(v)})"
        for v in (top, bottom)
    )
    return Answer(rf"\frac{{{to_latex(top)}}}{{{to_latex(bottom)}}}", f"{above}/{below}")


def _written(task: FindFlat, form: str, point: Any, axis: Any) -> Answer:
    if form == "scalar":
        normal = recipes.whole_multiple(axis)
        normal = -normal if next(entry for entry in normal if entry != 0).is_negative else normal
        return equation(normal.dot(column(COORDINATES)), recipes.tidied(normal.dot(point)))
    if form == "symmetric":
        rows = list(zip(COORDINATES, point, axis, strict=True))
        ratios = [_ratio(x - p, d) for x, p, d in rows if d != 0]
        fixed = [equation(x, p) for x, p, d in rows if d == 0]
        return joined([*[joined(ratios, " = ")] * (len(ratios) > 1), *fixed])
    directions = (
        [axis] if task.dimension == 1 else [*map(recipes.whole_multiple, axis.T.nullspace())]
    )
    terms = list(zip(sp.symbols("s t")[-len(directions) :], directions, strict=True))
    if form == "vector":
        return named("r", weighted(replace(task, as_tuples=True), [(sp.S.One, point), *terms]))
    return joined(map(equation, COORDINATES, sum((t * d for t, d in terms), point)))


def find_flat(sheet: Worksheet, task: FindFlat) -> Answer:
    points, across = [*task.points], [*task.across, *(plane.normals[0] for plane in task.within)]
    if task.within and not points:
        rows = sp.Matrix(
            [[*plane.normals[0], plane.normals[0].dot(plane.point)] for plane in task.within]
        )
        reduce_rows(
            sheet,
            "To find a point, solve the planes' equations with 0 for the free unknown.",
            rows,
            3,
        )
        points = sheet.run("solution", recipes.solution_of, rows[:, :3], rows[:, 3])[:1]
    if not points:
        raise Declined(_NOT_ONE)
    steps = [point - points[0] for point in points[1:]]
    if steps:
        sheet.step(
            "Subtract the first point from the others.", r",\quad ".join(map(to_latex, steps))
        )
    along, is_line = [*steps, *task.along], task.dimension == 1
    axis = (
        _axis(sheet, "direction", along, across)
        if is_line
        else _axis(sheet, "normal", across, along)
    )
    answers = [
        _written(task, form, points[0], axis)
        for form in task.forms or ["parametric" if is_line else "scalar"]
    ]
    rule = "line is $r = p + t d$" if is_line else r"plane is $n \cdot (r - p) = 0$"
    sheet.step(
        f"With the point $p = {to_latex(points[0])}$, the {rule}."
        + " Multiply out, and cancel any common factor." * (not is_line and not task.forms),
        *map(spaced, answers),
    )
    return joined(answers, "; ")


def _distance(sheet: Worksheet, first: Flat, second: Flat) -> Any:
    step, normal = first.point - second.point, second.normals[0]
    ends = (inline(sp.Tuple(*flat.point)) for flat in (second, first))
    sheet.step("Take the vector from {} on one to {} on the other.".format(*ends), equal("w", step))
    if len(second.directions) == 2:
        if any(recipes.tidied(normal.dot(d)) != 0 for d in first.directions):
            sheet.step("They are not parallel, so they meet, and the distance is zero.")
            return sp.S.Zero
        sheet.step("The plane's normal is:", equal("n", normal))
    elif first.directions and not first.directions[0].cross(second.directions[0]).is_zero_matrix:
        pair = first.directions[0], second.directions[0]
        normal = pair[0].cross(pair[1])
        sheet.step(
            "The cross product of the directions is orthogonal to both lines.",
            cross_line("n", *pair),
        )
    else:
        (d,) = second.directions
        area, length = (recipes.operated("norm", [each]) for each in (step.cross(d), d))
        value = sheet.run("distance", recipes.tidied, area / length)
        sheet.step(
            (
                f"With the direction $d = {to_latex(d)}$, "
                f"the distance is a parallelogram's area over its base."
            ),
            cross_line(r"w \times d", step, d),
            equal(r"\frac{\|w \times d\|}{\|d\|}", Quotient(area, length), value, decimal=True),
        )
        return value
    height, length = abs(recipes.tidied(step.dot(normal))), recipes.operated("norm", [normal])
    value = sheet.run("distance", recipes.tidied, height / length)
    sheet.step(
        "The distance is the length of the projection of $w$ onto $n$.",
        dot_line(r"w \cdot n", step, normal),
        norm_line("n", normal),
        equal(r"\frac{|w \cdot n|}{\|n\|}", Quotient(height, length), value, decimal=True),
    )
    return value


def _intersection(sheet: Worksheet, task: BetweenFlats, line: Flat, other: Flat) -> Answer:
    (direction,), t = line.directions, sp.Symbol("t")
    rows, position = sp.Matrix.hstack(*other.normals).T, line.point + t * direction
    sheet.step(
        f"Put the point {inline(sp.Tuple(*position))} of the line into the other's equations.",
        *(
            str(equation(sp.expand(n.dot(position)), n.dot(other.point)).latex)
            for n in other.normals
        ),
    )
    solution = sheet.run(
        "parameter", recipes.solution_of, rows * direction, rows * (other.point - line.point)
    )
    if not solution:
        sheet.step("No value of $t$ satisfies them.")
        return in_words("they do not intersect")
    if len(solution) > 1:
        raise Declined(
            "The whole line lies in the other, so there is no one point of intersection."
        )
    point = recipes.tidied(position.subs(t, solution[0][0]))
    found = stated(to_latex(sp.Tuple(*point)), rows * point, rows * other.point)
    sheet.step(f"So $t = {to_latex(solution[0][0])}$, and the point is:", found)
    return vector_answer(replace(task, as_tuples=True), point)


def find_relation(sheet: Worksheet, task: BetweenFlats) -> Answer:
    first, second = sorted((task.first, task.second), key=lambda flat: len(flat.directions))
    if task.asked == "distance":
        return number_answer(sheet, task, _distance(sheet, first, second))
    if task.asked == "intersection":
        return _intersection(sheet, task, first, second)
    u, v = (f.directions[0] if len(f.directions) == 1 else f.normals[0] for f in (first, second))
    sheet.step(
        "Take a line's direction and a plane's normal, in the senses that make an acute angle."
    )
    is_mixed = len(first.directions) != len(second.directions)
    ratio = cosine_of(
        sheet, u, -v if u.dot(v).is_negative else v, rf"\{'sin' if is_mixed else 'cos'} \theta"
    )
    return angle_answer(
        sheet, task, task.degrees, sheet.run("angle", sp.asin if is_mixed else sp.acos, ratio)
    )

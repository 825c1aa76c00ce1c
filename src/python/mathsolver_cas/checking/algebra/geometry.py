"""Points, lines and conics, each by the property that defines it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import sympy
from sympy import Expr, Tuple

from ...answers.reading import read_answer
from ...answers.shapes import DOES_NOT_EXIST, Answer, Arguments, Value, Verbatim, Words, remarks_in
from ...answers.tidying import tidy
from ...notation import Node, NotationError, read_tree, value_of
from ...numeric.evaluation import Undefined
from ...proving.constants import is_zero, sign
from ...proving.substitution import substituted
from ...tasks import Task
from ...topics.algebra.curves import FindCurve, X, Y
from ...topics.algebra.features import Intercepts, OfConic, OfLine, OfPoints
from ...topics.written_form import terms_of, unsigned
from ..findings import Passed, Refuted, Unchecked, proved, shown
from ..solving.real_sets import SolutionSet
from .comparing import (
    curve_in,
    same_curve,
    same_members,
    same_point,
    same_points,
    same_value,
    word_in,
)
from .forms import has_arithmetic_left


def _square(first: Tuple, second: Tuple) -> Expr:
    return sympy.expand((first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2)


def _check_slope(run: Expr, rise: Expr, answer: Answer, task: Task) -> Passed:
    is_vertical = is_zero(run) if run.is_number else False
    if answer == Words(DOES_NOT_EXIST):
        if is_vertical is False:
            raise Refuted(f"the slope is {shown(rise / run)}")
        if is_vertical:
            return proved("the line is vertical, and so has no slope")
    if is_vertical is not False:
        is_number = isinstance(answer, Value) and answer.value.is_finite
        raise (Refuted if is_vertical and is_number else Unchecked)("a vertical line has no slope")
    return same_value(rise / run, answer, task, "the slope")


def check_of_points(task: OfPoints, answer: Answer) -> Passed:
    run, rise = (b - a for a, b in zip(task.first, task.second, strict=True))
    if task.feature == "slope":
        return _check_slope(run, rise, answer, task)
    if task.feature == "distance":
        return same_value(
            sympy.sqrt(_square(task.first, task.second)), answer, task, "the distance"
        )
    halfway = (task.first[0] + run / 2, task.first[1] + rise / 2)
    return same_point(halfway, answer, task, "the midpoint")


def _equation(answer: Verbatim) -> tuple[Answer, tuple[Node, ...]]:
    """As read, and its two sides as written."""
    read = read_answer(answer.text)
    for remark in remarks_in(read):
        if not isinstance(remark, Arguments) or remark.values != (X,):
            raise Unchecked(f"“{remark.text}” could not be tested")
    try:
        tree = read_tree(tidy(answer.text))
    except NotationError:
        return read, ()
    sides = tree.children if tree.kind == "relation" and tree.text == "=" else ()
    return read, sides


def _has_form(sides: tuple[Node, ...], kind: str, form: str) -> bool:
    if not form or len(sides) != 2:
        return not form
    left, right = sides
    squared = [n.children[0] for side in sides for n in side.walk() if n.kind == "power"]
    rates = [value_of(base).diff(letter) for base in squared for letter in (X, Y)]
    if set(rates) - {0, 1, -1} or (
        form != "point-slope" and any(has_arithmetic_left(side, powers=False) for side in sides)
    ):
        return False
    counts = [
        sum(n.kind == "symbol" and n.text == letter for s in sides for n in s.walk())
        for letter in "xy"
    ]
    is_explicit = (left.kind == "apply" or left.text == "y") and "y" not in right.names()
    is_spread = all(
        len(terms_of(side)) == len(sympy.Add.make_args(sympy.expand(value_of(side))))
        and not any(
            n.kind == "add" and n.names() & {"x", "y"} for t in terms_of(side) for n in t.walk()
        )
        for side in sides[is_explicit:]
    )
    is_constant = not right.names() & {"x", "y"}
    if form == "slope-intercept":
        return is_spread and (is_explicit or (left.text == "x" and is_constant))
    if form == "point-slope":
        is_vertical = counts == [1, 0]
        return is_vertical or (
            "x" not in left.names()
            and value_of(left).diff(Y) == 1
            and max(counts) == 1
            and (len(terms_of(right)) == 1 or value_of(right).diff(X) == 1)
        )
    if form == "general" or kind == "line":
        if kind == "quadratic":
            return is_spread and is_explicit
        is_whole = kind != "line" or not any(
            n.kind == "divide" or "." in n.text for s in sides for n in s.walk()
        )
        return (
            is_spread
            and is_whole
            and is_constant
            and (form != "general" or kind == "line" or value_of(right) == 0)
        )
    is_completed = max(counts) <= 1 + (left.kind == "apply")
    if kind == "quadratic" or kind == "parabola":
        is_apart = left.kind == "apply" or not any({"x", "y"} <= s.names() for s in sides)
        is_solved = is_explicit or value_of(left).diff(Y) == 1
        is_completed &= is_apart and (kind == "parabola" or is_solved)
        # Books differ on which form of a quadratic is the standard one.
        return is_completed or (
            kind == "quadratic" and form == "standard" and is_spread and is_explicit
        )
    squares = [unsigned(term) for term in terms_of(left)]
    is_scaled = (
        value_of(right) == 1 if kind != "circle" else all(s.kind == "power" for s in squares)
    )
    return is_completed and is_constant and len(squares) == 2 and bool(is_scaled)


def _require_form(sides: tuple[Node, ...], kind: str, form: str) -> None:
    if not _has_form(sides, kind, form):
        raise Unchecked(f"the equation is right, but it is not in {form} form")


def check_of_line(task: OfLine, answer: Answer) -> Passed:
    if isinstance(answer, Verbatim):
        read, sides = _equation(answer)
        passed = same_curve(task.curve, read, task)
        _require_form(sides, "line", "slope-intercept")
        return passed
    # The gradient is perpendicular to the line.
    across, up = task.curve.diff(X), task.curve.diff(Y)
    run, rise = (across, up) if task.feature == "perpendicular slope" else (up, -across)
    return _check_slope(run, rise, answer, task)


def check_intercepts(task: Intercepts, answer: Answer) -> Passed:
    along, other = (X, Y) if task.feature[0] == "x" else (Y, X)
    roots = []
    try:
        section, *guards = (
            substituted(each, {other: sympy.S.Zero}) for each in (task.curve, *task.guards)
        )
    except Undefined:
        section, guards = sympy.S.One, []
    if not sympy.Tuple(section, *guards).has(sympy.I):
        truth = SolutionSet((sympy.Eq(section, 0, evaluate=False),), tuple(guards), along)
        roots = [point.exact for point in truth.known_members()]
        if None in roots or not truth.lists_every_member():
            raise Unchecked(f"not all the {task.feature} could be found exactly")
    what = f"the {task.feature}"

    def test(root: Expr, item: Answer) -> Passed:
        if isinstance(item, Value) and item.name in (None, along.name):
            return same_value(root, item, task, what)
        return same_point((root, 0 * root)[:: 1 if along == X else -1], item, task, what)

    return same_members(roots, answer, test, what)


@dataclass(frozen=True)
class Conic:
    """By its focus and directrix property: the distance to one is e times that to the other."""

    kind: str
    eccentricity: Expr
    foci: list[Tuple]
    directrices: list[Expr]
    vertices: list[Tuple]
    axis: Expr

    @property
    def centre(self) -> Tuple:
        return Tuple(*((a + b) / 2 for a, b in zip(*self.vertices, strict=True)))


def _real_roots(quadratic: Expr, u: Expr) -> list[Expr]:
    a, b, c = (sympy.expand(quadratic).coeff(u, n) for n in (2, 1, 0))
    if is_zero(a):
        return [] if is_zero(b) is not False else [-c / b]
    gap = sympy.expand(b**2 - 4 * a * c)
    sides = {1: (-1, 1), 0: (0,)}.get(sign(gap) or 0 if sign(gap) is not None else -1, ())
    return [(-b + side * sympy.sqrt(gap)) / (2 * a) for side in sides]


def conic_of(curve: Expr) -> Conic:
    curve, f = sympy.expand(curve), sympy.Dummy()
    if curve.coeff(X).has(Y):
        raise Unchecked("a conic with a term in xy is not tested")
    for u, v in ((X, Y), (Y, X)):
        if is_zero(weight := curve.coeff(v, 2)) is not False:
            continue
        level = -curve.coeff(v, 1) / (2 * weight)
        on_axis = sympy.expand(curve.subs(v, level) / weight)
        # With the focus at u = f, this is e² times the squared distance to the directrix.
        a, b, c = (sympy.expand((u - f) ** 2 - on_axis).coeff(u, n) for n in (2, 1, 0))
        ends = _real_roots(on_axis, u)
        order = slice(None, None, 1 if u == X else -1)
        vertices = [Tuple(*(end, level)[order]) for end in ends]
        if is_zero(a) and len(ends) == 2:
            return Conic("circle", sympy.S.Zero, [], [], vertices, v - level)
        foci = _real_roots(b**2 - 4 * a * c, f)
        if sign(a) == 1 and len(foci) == len(ends) == 1 + (not is_zero(a - 1)):
            kind = {-1: "ellipse", 0: "parabola", 1: "hyperbola"}[sign(a - 1) or 0]
            directrices = [u + b.subs(f, focus) / (2 * a) for focus in foci]
            points = [Tuple(*(focus, level)[order]) for focus in foci]
            return Conic(kind, sympy.sqrt(a), points, directrices, vertices, v - level)
    raise Unchecked("the equation is not that of a proper conic")


def _asymptotes(curve: Expr, centre: Tuple) -> list[Expr]:
    slope = sympy.sqrt(-curve.coeff(X, 2) / curve.coeff(Y, 2))
    return [Y - centre[1] - side * slope * (X - centre[0]) for side in (1, -1)]


def check_of_conic(task: OfConic, answer: Answer) -> Passed:
    conic, feature, what = conic_of(task.curve), task.feature, f"the {task.feature}"
    kind, is_central = conic.kind, conic.kind != "parabola"
    if feature == "standard form" and isinstance(answer, Verbatim):
        read, sides = _equation(answer)
        passed = same_curve(task.curve, read, task)
        _require_form(sides, kind, "standard")
        return passed
    if feature == "type":
        names = {"circle": "圆", "ellipse": "椭圆", "parabola": "抛物线", "hyperbola": "双曲线"}
        meanings = {
            k: f"(?:(?:it|the conic|the graph) is )?(?:an? )?{k}|{c}" for k, c in names.items()
        }
        said = word_in(Verbatim(getattr(answer, "text", "")), meanings)
        if said != kind:
            raise (Unchecked if kind == "circle" else Refuted)(f"the curve is a {kind}")
        return proved(f"the eccentricity is {shown(conic.eccentricity)}")
    lines = {"directrix": conic.directrices, "axis of symmetry": [conic.axis] * (not is_central)}
    lines["asymptotes"] = _asymptotes(task.curve, conic.centre) if kind == "hyperbola" else []
    points = {"foci": conic.foci, "vertices": conic.vertices * (kind != "circle")}
    points["centre"] = [conic.centre] if is_central else []
    if lines.get(feature):
        return same_members(lines[feature], answer, partial(same_curve, task=task), what)
    if points.get(feature):
        try:
            return same_points(points[feature], answer, task, what)
        except Refuted as finding:
            if (kind, feature) == ("ellipse", "vertices"):
                raise Unchecked(f"{finding}, unless the ends of the minor axis count") from None
            raise
    if feature == "eccentricity":
        return same_value(conic.eccentricity, answer, task, what)
    if feature in ("major axis", "minor axis") and kind == "ellipse":
        flattening = 1 - conic.eccentricity**2 if feature == "minor axis" else 1
        return same_value(sympy.sqrt(_square(*conic.vertices) * flattening), answer, task, what)
    if feature == "radius" and kind == "circle":
        return same_value(sympy.sqrt(_square(*conic.vertices)) / 2, answer, task, what)
    raise Unchecked(f"{what} is not defined for this {kind}")


def _gaps_on_line(task: FindCurve, curve: Expr) -> Iterator[tuple[Expr, str]]:
    """What is zero if a condition is met, and words for that condition."""
    a, b = curve.diff(X), curve.diff(Y)
    for slope in task.given("slope"):
        yield b if slope.is_infinite else a + b * slope, "have that slope"
    for line in task.given("parallel"):
        yield a * line.diff(Y) - b * line.diff(X), "run parallel to that line"
    for line in task.given("perpendicular"):
        yield a * line.diff(X) + b * line.diff(Y), "meet that line at a right angle"
    if ends := task.given("bisects"):
        (p, q), (r, s) = ends
        yield a * (s - q) - b * (r - p), "meet the segment at a right angle"
        yield curve.subs({X: p, Y: q}) + curve.subs({X: r, Y: s}), "bisect the segment"


def _gaps_on_conic(task: FindCurve, curve: Expr) -> Iterator[tuple[Expr, str]]:
    conic = conic_of(curve)
    if conic.kind != task.kind.replace("quadratic", "parabola"):
        raise Refuted(f"the answer is a {conic.kind}")
    if task.kind == "quadratic" and conic.axis.has(Y):
        raise Unchecked("the answer is a parabola whose axis is not vertical")
    major = _square(conic.vertices[0], conic.vertices[-1])
    for name, value in task.facts:
        words = f"have the {name} {shown(value)}"
        if name in ("vertex", "focus"):
            own = conic.vertices if name == "vertex" else conic.foci
            yield sympy.Mul(*(_square(value, each) for each in own)), words
        elif name == "centre":
            yield _square(value, conic.centre), words
        elif name in ("co-vertex", "diameter"):
            yield curve.subs({X: value[0], Y: value[1]}), words
            if name == "co-vertex":
                yield _square(value, conic.vertices[0]) - _square(value, conic.vertices[1]), words
            else:
                yield _square(*task.given(name)) - major, "have that diameter"
        elif name == "directrix":
            (line,) = conic.directrices
            yield (
                sympy.Add(
                    *(
                        c**2
                        for c in sympy.Poly(
                            value - line * sympy.Poly(value, X, Y).LC(), X, Y
                        ).coeffs()
                    )
                ),
                "have that directrix",
            )
        elif name != "through":
            minor = major * (1 - conic.eccentricity**2)
            squares = {"radius": major / 4, "major axis": major, "minor axis": minor}
            yield squares.get(name, conic.eccentricity**2) - value * abs(value), words


def check_curve(task: FindCurve, answer: Verbatim) -> Passed:
    read, sides = _equation(answer)
    written = curve_in(read, task)
    curve = sympy.expand(written)
    degree = 1 if task.kind == "line" else 2
    if not written.is_polynomial(X, Y) or sympy.Poly(curve, X, Y).total_degree() != degree:
        raise Unchecked(f"the answer is not an equation of degree {degree}")
    gaps = [
        (curve.subs({X: p[0], Y: p[1]}), f"pass through {shown(p)}") for p in task.given("through")
    ]
    if all(is_zero(each) is not False for each in sympy.Poly(curve, X, Y).coeffs()[:1]):
        raise Unchecked("a coefficient of the answer may be zero")
    gaps += (_gaps_on_line if degree == 1 else _gaps_on_conic)(task, curve)
    for gap, words in gaps:
        if not (is_met := is_zero(gap)):
            is_sure = is_met is False and not read.decimals
            raise (
                Refuted(f"the answer does not {words}")
                if is_sure
                else Unchecked(f"the answer may not {words}")
            )
    _require_form(sides, task.kind, task.form)
    return proved("the answer is a curve of that kind, and meets each condition exactly")

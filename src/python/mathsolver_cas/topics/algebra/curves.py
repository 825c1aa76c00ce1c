"""The equation of a line, a conic or a polynomial that meets given conditions."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar

import sympy as sp
from sympy.core.function import AppliedUndef

from ...notation import inline
from ...questions.data import coordinates
from ...questions.formulas import OPERATORS, Formula, Formulas, all_shown, is_scalar, listing
from ...questions.request import NotUnderstood, Request, Token
from ...tasks import Task
from .items import Itemised

X, Y = sp.symbols("x y")

_POINT = re.compile(r"(?:[A-Z](?:_\{?\w\}?)?\s*=?\s*)?\(.*,.*\)", re.DOTALL)
_POINT_FACTS = ("through", "centre", "diameter", "vertex", "focus", "co-vertex", "bisects")
_NUMBER_FACTS = ("slope", "radius", "eccentricity", "major axis", "minor axis")
_LINE_FACTS = ("parallel", "perpendicular", "directrix")
# The sets of facts that fix one curve, each with how many there are of it.
_ENOUGH = {
    "line": (
        *("through through", "slope through", "parallel through", "perpendicular through"),
        "bisects bisects",
    ),
    "circle": ("centre radius", "centre through", "diameter diameter", "through through through"),
    "quadratic": ("through through through", "through vertex"),
    "parabola": ("focus vertex", "directrix focus", "directrix vertex"),
    "ellipse": (
        *("focus focus vertex vertex", "centre focus vertex", "centre co-vertex vertex"),
        *("co-vertex co-vertex vertex vertex", "eccentricity focus focus"),
        *("eccentricity vertex vertex", "focus focus major axis", "focus focus minor axis"),
        "co-vertex co-vertex focus focus",
    ),
    "hyperbola": (
        *("focus focus vertex vertex", "centre focus vertex", "eccentricity focus focus"),
        "eccentricity vertex vertex",
    ),
}
_DEGREES = {"linear": 1, "quadratic": 2, "cubic": 3, "quartic": 4}
_MOST_ROOTS = 20


@dataclass(frozen=True)
class FindCurve(Task):
    reads_own_answer: ClassVar[bool] = True

    kind: str
    facts: tuple[tuple[str, sp.Basic], ...]
    """A line is given by what is zero on it, and a vertical slope as infinite."""
    form: str = ""
    variables: tuple[sp.Symbol, ...] = (X, Y)

    def given(self, name: str) -> list[sp.Basic]:
        return [value for fact, value in self.facts if fact == name]


@dataclass(frozen=True)
class WithRoots(Task):
    roots: tuple[sp.Expr, ...]
    """All of them, each as often as it is repeated."""
    is_equation: bool = False
    leading: sp.Expr | None = None
    point: sp.Tuple | None = None
    coefficients: str = ""
    """real, rational or integer, if that is asked for."""


def points_aside(request: Request) -> None:
    """A point may have a name, and "slope = 2" leaves a sign. Neither is read as a formula."""
    for slot, phrases in request.slots.items():
        request.slots[slot] = [
            tuple(replace(t, value=t.value.removeprefix("=").lstrip()) for t in p) for p in phrases
        ]
    for (token,) in request.take_all("formula"):
        request.add("point" if _POINT.fullmatch(token.value) else "formula", token)


def both_signs(token: Token) -> list[Token]:
    if token.value.count("±") > 1:
        raise NotUnderstood(f"The signs of {token.place} may or may not go together.")
    signs = "+-" if "±" in token.value else "+"
    return [replace(token, value=token.value.replace("±", sign)) for sign in signs]


def point_of(formulas: Formulas, token: Token, is_polar: bool = False) -> sp.Tuple:
    if "°" in token.value and not is_polar and not re.search("sin|cos|tan", token.value):
        raise NotUnderstood(f"{token.place} seems to be polar: give its x and its y.")
    point = sp.Tuple(*coordinates(formulas, token))
    if len(point) != 2 or not all(map(is_scalar, point)) or point.has(sp.I, sp.oo, -sp.oo):
        raise NotUnderstood(f"{token.place} should be a point of the plane.")
    return point


def curve_of(formula: Formula) -> sp.Expr | None:
    """What is zero on the curve, if the formula is an equation in x and y alone."""
    if not isinstance(formula.value, sp.Eq) or not all(map(is_scalar, formula.value.args)):
        return None
    left, right = formula.value.args
    if isinstance(formula.defined_name, AppliedUndef) and left.args == (X,):
        left = Y
    curve = left - right
    is_plain = not curve.has(AppliedUndef, sp.I, *OPERATORS)
    return curve if is_plain and set() < curve.free_symbols <= {X, Y} else None


def line_of(formulas: Formulas, token: Token) -> sp.Expr:
    curve = curve_of(formulas.read(token))
    if curve is None or not curve.is_polynomial() or sp.Poly(curve, X, Y).total_degree() != 1:
        raise NotUnderstood(f"{token.place} should be the equation of a line.")
    return sp.expand(curve)


def _facts(formulas: Formulas) -> list[tuple[str, sp.Basic]]:
    request, facts = formulas.request, []
    for (token,) in request.take_all("point"):
        request.add("bisects" if "bisector" in request.slots else "through", token)
    for name in _POINT_FACTS:
        tokens = (
            each for phrase in request.take_all(name) for t in phrase for each in both_signs(t)
        )
        facts += [(name, point_of(formulas, token)) for token in tokens]
    facts += [(token.value, sp.Tuple(0, 0)) for (token,) in request.take_all("origin")]
    if any("°" in token.value and "tan" not in token.value for token in request.peek("slope")):
        raise NotUnderstood("A slope is a number: for an angle, write its tangent.")
    for name in _NUMBER_FACTS:
        facts += [(name, formulas.assignment(t)[1]) for (t,) in request.take_all(name)]
    for name in _LINE_FACTS:
        facts += [(name, line_of(formulas, token)) for (token,) in request.take_all(name)]
    facts += [
        ("slope", sp.oo if token.value == "vertical" else sp.S.Zero)
        for (token,) in request.take_all("direction")
    ]
    for axis, letter in enumerate("xy"):
        for (token,) in request.take_all(f"{letter}-intercept"):
            if _POINT.fullmatch(token.value):
                named, point = None, point_of(formulas, token)
            else:
                named, value = formulas.assignment(token)
                point = sp.Tuple(*[value, 0][:: 1 - 2 * axis])
            if point[1 - axis] != 0 or named == (Y, X)[axis]:
                raise NotUnderstood(f"{token.place} is not on the {letter}-axis.")
            facts.append(("through", point))
    for each in list(formulas.left):
        if each.defined_name == sp.Symbol("m"):
            formulas.take(each)
            facts.append(("slope", each.value.rhs))
    return sorted(dict.fromkeys(facts), key=lambda fact: fact[0])


def _in_words(name: str, value: sp.Basic) -> str:
    if name in _LINE_FACTS:
        return f"{name}{' to' * (name != 'directrix')} {inline(sp.Eq(value, 0))}"
    if value == sp.oo:
        return "vertical"
    words = {
        "diameter": "a diameter's end",
        "bisects": "the perpendicular bisector of a segment with an end",
    }
    return f"{words.get(name, name)} {inline(value)}"


def find_curve(formulas: Formulas) -> Task | None:
    request = formulas.request
    facts = _facts(formulas)
    kinds = {token.value for (token,) in request.take_all("kind")}
    forms = list(dict.fromkeys(token.value for token in request.peek("form")))
    is_both = set(forms) == {"slope-intercept", "point-slope"} and request.take_all("form")
    form = forms[0] if is_both else request.take_value("form")
    if request.take_all("bisector") or form in ("slope-intercept", "point-slope"):
        kinds.add("line")
    kinds -= {"line"} if len(kinds) > 1 and "directrix" in dict(facts) else set()
    if len(kinds) != 1 or not facts:
        return None
    (kind,), names = kinds, " ".join(name for name, _ in facts)
    kind = "quadratic" if kind == "parabola" and names in _ENOUGH["quadratic"] else kind
    if names not in _ENOUGH[kind]:
        raise NotUnderstood(f"The engine does not find a {kind} from these facts: {names}.")
    if any(value.free_symbols for name, value in facts if name not in _LINE_FACTS):
        raise NotUnderstood(f"The {kind} should be given by numbers.")
    if form not in ("", "standard", "general") and kind != (
        "quadratic" if form == "vertex" else "line"
    ):
        raise NotUnderstood(f"A {kind} has no {form} form.")
    noun = "parabola with a vertical axis" if kind == "quadratic" else kind
    reading = f"Find the equation of the {noun}{f', in {listing(forms)} form' * bool(form)}, "
    reading += f"given: {listing([_in_words(*fact) for fact in facts])}."
    if is_both:
        items = tuple((f"{each} form", FindCurve(kind, tuple(facts), each)) for each in forms)
        return Itemised(items, (X, Y), formulas.chosen, reading=reading)
    return FindCurve(kind, tuple(facts), form, reading=reading)


def _roots(formulas: Formulas) -> list[sp.Expr]:
    request = formulas.request
    tokens = [token for phrase in request.take_all("roots") for token in phrase]
    counts: dict[Token, int] = {}
    for (count,) in request.take_all("multiplicity"):
        earlier = [token for token in tokens if token.start < count.start]
        if not earlier or not count.value.isdigit() or not 0 < int(count.value) <= _MOST_ROOTS:
            raise NotUnderstood(f"{count.place} should be the multiplicity of a root.")
        if len(tokens) > 1 and max(earlier, key=lambda t: t.start) is tokens[-1]:
            raise NotUnderstood(f"{count.place} may be meant for one root or for all of them.")
        counts[max(earlier, key=lambda token: token.start)] = int(count.value)
    return [
        formulas.assignment(each)[1]
        for token in tokens
        for each in both_signs(token) * counts.get(token, 1)
    ]


def with_roots(formulas: Formulas) -> Task | None:
    request = formulas.request
    roots = _roots(formulas)
    nouns = {word for (token,) in request.take_all("noun") for word in token.value.split()}
    if not roots or not nouns or not all(root.is_number and root.is_finite for root in roots):
        return None
    formulas.take(*(f for f in formulas.left if re.fullmatch(r"[fpP](?:\(x\))?", f.token.value)))
    degrees = {_DEGREES[noun] for noun in nouns & _DEGREES.keys()} | {request.take_number("order")}
    degrees -= {None}
    coefficients = request.take_value("coefficients")
    if coefficients:
        # Complex roots then come in pairs, and over the rationals so do quadratic surds.
        twins = [sp.conjugate(root) for root in roots]
        if coefficients != "real":
            surds = [r for r in roots if r.is_real and (r.as_coeff_Add()[1] ** 2).is_Rational]
            twins += [2 * root.as_coeff_Add()[0] - root for root in surds]
        roots = list(
            (
                Counter(roots)
                | Counter(dict.fromkeys(twins, 1))
                | Counter(map(sp.conjugate, roots))
            ).elements()
        )
    roots *= 2 if degrees == {2} and len(roots) == 1 and roots[0].is_Rational else 1
    if degrees - {len(roots)} or len(roots) > _MOST_ROOTS:
        raise NotUnderstood("The number of roots that are given is not the degree.")
    leading = sp.S.One if request.take_all("monic") else None
    if token := request.take("leading"):
        leading = formulas.expression(token)
    points = [point_of(formulas, token) for (token,) in request.take_all("through")]
    for each in list(formulas.left):
        if isinstance(each.value, sp.Eq) and isinstance(each.value.lhs, AppliedUndef):
            formulas.take(each)
            points.append(sp.Tuple(*each.value.lhs.args, each.value.rhs))
    if len(points) + (leading is not None) > 1 or sp.Tuple(*points, leading or 0).free_symbols:
        raise NotUnderstood("One number or one point fixes the leading coefficient.")
    noun = "an equation" if "equation" in nouns else "a polynomial"
    reading = f"Find {noun} of degree {len(roots)} with the roots {all_shown(roots)}"
    reading += f", with {coefficients} coefficients" * bool(coefficients)
    reading += "".join(f", through {inline(point)}" for point in points)
    reading += "." if leading is None else f", with the leading coefficient {inline(leading)}."
    point = points[0] if points else None
    return WithRoots(
        tuple(roots), "equation" in nouns, leading, point, coefficients, reading=reading
    )

"""Angles, polar coordinates and complex numbers."""

import re
from contextlib import suppress
from dataclasses import replace

import sympy
from sympy import Expr, pi

from ...answers.points import coordinates
from ...answers.reading import read_answer
from ...answers.shapes import (
    DOES_NOT_EXIST,
    Answer,
    Several,
    Statement,
    Value,
    Verbatim,
    Words,
    items_of,
    remarks_in,
)
from ...answers.tidying import spoken, tidy
from ...notation import Node, value_of
from ...proving.constants import is_zero, sign
from ...proving.identities import is_identically_zero
from ...tasks import Task
from ...topics.algebra.angles import (
    THETA,
    ComplexRoots,
    ConvertAngle,
    ConvertEquation,
    ConvertPoint,
    R,
)
from ...topics.algebra.curves import X, Y
from ...topics.algebra.features import OfNumber, Ratio
from ...topics.written_form import unsigned
from ..claims import Claim, claim_of, unreadable
from ..findings import Passed, Refuted, Unchecked, proved, shown, weakest
from ..solutions import check_solutions
from .comparing import require_nothing_cancelled, same_point, same_value
from .forms import has_arithmetic_left, has_one_plain_i
from .labels import require_own_label

_SEXAGESIMAL = re.compile(
    r"(?:≈\s*)?(-?)\s*(\d+)\s*°\s*(?:(\d+)\s*'(?!'))?\s*(?:(\d+(?:\.\d+)?)\s*'')?"
)


def _plain(text: str) -> Answer:
    answer = read_answer(text)
    for remark in remarks_in(answer):
        raise Unchecked(f"“{remark.text}” could not be tested")
    return answer


def _check_sexagesimal(degrees: Expr, text: str) -> Passed:
    parts = _SEXAGESIMAL.fullmatch(spoken(text).strip())
    if parts is None:
        raise Unchecked("the answer is not in degrees, minutes and seconds")
    whole, minutes, seconds = map(sympy.Rational, parts.groups("0")[1:])
    miss = abs((-1 if parts[1] else 1) * (3600 * whole + 60 * minutes + seconds) - 3600 * degrees)
    unit = sympy.Rational(1, 10 ** len((parts[4] or "").partition(".")[2]))
    if sign(miss - 60) == 1:
        raise Refuted(f"the answer is {shown(miss.n(6))} seconds out")
    if sign(unit / 2 - miss) not in (0, 1) or max(minutes, seconds) >= 60:
        raise Unchecked("the answer is not the angle to the nearest second")
    return proved("the answer is the angle, to the nearest second")


def check_angle(task: ConvertAngle, answer: Verbatim) -> Passed:
    angle, text = task.radians, tidy(answer.text)
    if task.unit == "DMS":
        return _check_sexagesimal(angle * 180 / pi, text)
    if not task.is_reference:
        return _check_in_unit(angle, text, task)
    angle = abs(angle - pi * sympy.floor(angle / pi + sympy.S.Half))
    try:
        return _check_in_unit(angle, text, task)
    except Refuted:
        other = "radians" if task.unit == "degrees" else "degrees"
        with suppress(Refuted, Unchecked):
            return _check_in_unit(angle, text, replace(task, unit=other))
        raise


def _check_in_unit(angle: Expr, text: str, task: ConvertAngle) -> Passed:
    if task.unit == "degrees" and re.search("rad|弧度", text.rpartition("=")[2]):
        raise Unchecked("the answer is in radians")
    text = re.sub(
        r"\x01?\s*\b(?:rad|radians?)$" if task.unit == "radians" else r"\x01?\s*\bdegrees?$",
        "",
        text,
    )
    if task.unit == "degrees":
        return same_value(
            angle * 180 / pi,
            _plain(re.sub(r"°(?=\s*(?:≈|$))", "", text)),
            task,
            "the angle in degrees",
        )
    if re.search("°|deg|(?<!弧)度", text.rpartition("=")[2]):
        raise Unchecked("the answer is in degrees")
    answer = _plain(text)
    passed = same_value(angle, answer, task, "the angle in radians")
    links = (answer, *answer.asides) if isinstance(answer, Value) else ()
    if all(has_arithmetic_left(link.tree) for link in links):
        raise Unchecked("the answer has the right value, but is not worked out")
    return passed


def _direction(x: Expr, y: Expr) -> Expr:
    """In (-π, π], by the half-angle formula."""
    size = sympy.sqrt(sympy.expand(x**2 + y**2))
    if is_zero(y):
        return pi if sign(x) == -1 else sympy.S.Zero
    return 2 * sympy.atan(y / (size + x))


def _is_direction(angle: Claim, x: Expr, y: Expr) -> bool | None:
    size = sympy.sqrt(sympy.expand(x**2 + y**2))
    zeros = [is_zero(size * f(angle.value) - part) for f, part in ((sympy.cos, x), (sympy.sin, y))]
    return False if False in zeros else None if None in zeros else True


def _has_degree_sign(tree: Node) -> bool:
    return any(node.text == "°" for node in tree.walk())


def _excuse_degrees(x: Expr, y: Expr, angle: Expr) -> None:
    """An angle that is rounded to a whole degree, or that lacks its sign, is not refuted."""
    for degrees in (angle, angle * 180 / pi):
        if degrees.is_Rational and not is_zero(x**2 + y**2):
            turns = (degrees - _direction(x, y) * 180 / pi) / 360
            if abs(turns.n() - round(turns.n())) * 720 <= 1:
                raise Unchecked("the angle is right only if it is in degrees, and perhaps rounded")


def _check_direction(x: Expr, y: Expr, item: Answer, task: Task, lowest: Expr) -> Passed:
    require_own_label(task, item)
    claim = claim_of(item, task, "an angle")
    try:
        return _same_direction(x, y, item, task, lowest)
    except Refuted:
        _excuse_degrees(x, y, claim.value)
        raise


def _same_direction(x: Expr, y: Expr, item: Answer, task: Task, lowest: Expr) -> Passed:
    """An angle of one turn from `lowest`. Another turn is another book's choice."""
    claim = claim_of(item, task, "an angle")
    if claim.slack or not claim.value.is_number:
        true = _direction(x, y)
        turns = (
            sympy.floor(((claim.value - true) / (2 * pi)).n() + sympy.S.Half)
            if claim.value.is_number
            else 0
        )
        passed = same_value(true + 2 * pi * turns, item, task, "the angle")
    elif (fits := _is_direction(claim, x, y)) is True:
        passed = proved("the angle's cosine and sine are right")
    else:
        raise (Refuted if fits is False else Unchecked)(
            f"the direction is not {shown(claim.value)}"
        )
    if sign(claim.value - lowest) == -1 or sign(2 * pi - claim.value) != 1 or claim.value == -pi:
        raise Unchecked("the direction is right, but the angle is not the principal one")
    return passed


def check_point(task: ConvertPoint, answer: Answer) -> Passed:
    a, b = task.point
    if not task.to_polar:
        return same_point((a * sympy.cos(b), a * sympy.sin(b)), answer, task, "the point")
    values = coordinates(answer)
    if values is None or len(values) != 2 or any(value.name for value in values):
        raise unreadable(answer, "a point (r, θ)")
    if sign(values[0].value) != 1:
        raise Unchecked("the answer's r is not positive")
    radius = same_value(sympy.sqrt(a**2 + b**2), values[0], task, "the distance")
    angle = _check_direction(a, b, values[1], task, sympy.S.Zero)
    return weakest(radius, angle, detail=f"{radius.detail}; {angle.detail}")


def _polynomial(curve: Expr) -> tuple[Expr, tuple[Expr, ...]]:
    """In r, c and s, with its denominators cleared."""
    c, s = sympy.symbols("c s")
    spelt = {
        sympy.cos: c,
        sympy.sin: s,
        sympy.tan: s / c,
        sympy.cot: c / s,
        sympy.sec: 1 / c,
        sympy.csc: 1 / s,
    }
    curve = sympy.expand_trig(curve.subs({X: R * c, Y: R * s}))
    curve = curve.xreplace({function(THETA): value for function, value in spelt.items()})
    top = sympy.expand(sympy.numer(sympy.together(curve)))
    if top.free_symbols - {R, c, s} or not top.is_polynomial(R, c, s):
        raise Unchecked("only equations that are rational in r, cos θ and sin θ are tested")
    return top, (R, c, s)


def _as_curve(curve: Expr) -> set[Expr]:
    """The factors in x and y of all its points: (r, θ) and (-r, θ + π) are one point."""
    top, (r, c, s) = _polynomial(curve)
    cleared = sympy.numer(sympy.together(top.subs({c: X / r, s: Y / r})))
    norm = sympy.resultant(sympy.expand(cleared), r**2 - X**2 - Y**2, r)
    if norm == 0:
        raise Unchecked("the equation holds everywhere")
    factors = sympy.factor_list(norm, X, Y, extension=True)[1]
    return {sympy.monic(factor, X, Y) for factor, _ in factors} - {X**2 + Y**2}


def _has_pole(curve: Expr) -> bool:
    """Whether a polar equation plainly holds at r = 0, for some angle."""
    top, (r, c, s) = _polynomial(curve)
    t = sympy.Dummy()
    at_pole = top.subs(r, 0)
    half = sympy.numer(
        sympy.together(at_pole.subs({c: (1 - t**2) / (1 + t**2), s: 2 * t / (1 + t**2)}))
    )
    if sympy.expand(half) == 0 or at_pole.subs({c: -1, s: 0}) == 0:
        return True
    return any(sympy.N(root).is_real for root in sympy.Poly(half, t).nroots(maxsteps=200))


def check_equation(task: ConvertEquation, answer: Answer) -> Passed:
    require_nothing_cancelled(answer)
    letters = {R, THETA} if task.to_polar else {X, Y}
    if isinstance(answer, Statement) and answer.sign == "=":
        claimed = answer.left - answer.right
    elif isinstance(answer, Value) and answer.named is not None and not answer.asides:
        claimed = answer.named - claim_of(answer, task).value
    else:
        raise unreadable(answer, "an equation")
    if not claimed.free_symbols <= letters:
        raise Unchecked("the answer is not in the other coordinates alone")
    polar, plain = (claimed, task.curve) if task.to_polar else (task.curve, claimed)
    if not polar.has(R) and polar.diff(THETA).is_number:
        angle = THETA - polar / polar.diff(THETA)
        polar = sympy.sin(THETA) * sympy.cos(angle) - sympy.cos(THETA) * sympy.sin(angle)
    if not plain.is_polynomial(X, Y):
        raise Unchecked("only a polynomial equation in x and y is tested")
    if _as_curve(polar) != _as_curve(plain):
        raise Unchecked("the two equations are not seen to give the same curve")
    # A polar graph may lack an isolated point at the origin, as books allow for a limaçon.
    has_origin, has_pole = bool(is_zero(plain.subs({X: 0, Y: 0}))), _has_pole(polar)
    is_added = sympy.rem(sympy.expand(plain), X**2 + Y**2, X) == 0
    is_isolated = has_origin and sympy.Poly(plain, X, Y).total_degree() > 2 and not is_added
    if has_pole != has_origin and not is_isolated:
        raise Unchecked("the origin is on just one of the two curves")
    return proved(
        "with x = r cos θ and y = r sin θ, the equations have the same factors, "
        "and so the same points away from the origin"
    )


def _polar_parts(tree: Node, is_exponential: bool) -> tuple[Expr, Node] | None:
    """The r and θ of r(cos θ + i sin θ), r cis θ or r e^(iθ)."""
    tree = tree.unwrapped()
    *factors, last = tree.children if tree.kind == "multiply" else (tree,)
    last, size = last.unwrapped(), sympy.Mul(*map(value_of, factors))
    if is_exponential:
        is_power = last.kind == "power" and last.children[0].text == "e"
        is_turn = (is_power or last.text == "exp") and is_zero(
            sympy.re(value_of(last.children[-1]))
        )
        return (size, last.children[-1]) if is_turn else None
    if last.kind == "function" and last.text == "cis":
        return size, last.children[0]
    waves = {
        node.text: node.children[0]
        for node in last.walk()
        if node.kind == "function" and node.text in ("cos", "sin")
    }
    if last.kind != "add" or len(waves) != 2 or unsigned(last.children[0]).text != "cos":
        return None
    angle = value_of(waves["cos"])
    is_turn = is_identically_zero(value_of(last) - sympy.cos(angle) - sympy.I * sympy.sin(angle))
    return (size, waves["cos"]) if is_turn and value_of(waves["sin"]) == angle else None


def check_of_number(task: OfNumber, answer: Answer) -> Passed:
    z, what = task.number, f"the {task.feature}"
    x, y = map(sympy.expand, z.as_real_imag())
    size = sympy.sqrt(sympy.expand(x**2 + y**2))
    if isinstance(answer, Verbatim):
        claim = claim_of(_plain(answer.text), task)
        parts = _polar_parts(claim.tree, task.feature == "exponential form")
        if parts is None or sign(parts[0]) != 1:
            raise Unchecked(f"the answer is not in {task.feature}, with a positive modulus")
        if any(node.text.lower() == "arg" for node in parts[1].walk()):
            raise Unchecked("the angle is not worked out")
        fits = is_zero(claim.value - z)
        if not fits:
            turn = value_of(parts[1]) / (sympy.I if task.feature == "exponential form" else 1)
            if is_zero(parts[0] - size):
                _excuse_degrees(x, y, turn)
            raise (Refuted if fits is False and not claim.slack else Unchecked)(
                "the answer is another number"
            )
        if task.degrees and not _has_degree_sign(parts[1]):
            raise Unchecked("the number is right, but its angle is not in degrees")
        return proved(
            f"exact algebra shows that the answer is the number, and it is in {task.feature}"
        )
    if task.feature == "argument":
        passed, claim = _check_direction(x, y, answer, task, -pi), claim_of(answer, task)
        if task.is_principal and sign(claim.value - pi) == 1:
            raise Unchecked("the direction is right, but the angle is not in (-π, π]")
        is_marked = getattr(answer, "unit", None) == "°" or _has_degree_sign(claim.tree)
        if task.degrees and not is_marked and claim.value != 0:
            raise Unchecked("the direction is right, but the angle is not in degrees")
        return passed
    values = {"modulus": size, "conjugate": x - sympy.I * y, "real part": x, "imaginary part": y}
    passed = same_value(values[task.feature], answer, task, what)
    if task.feature == "conjugate" and not has_one_plain_i(claim_of(answer, task).tree):
        raise Unchecked("the answer has the right value, but is not worked out")
    return passed


def check_ratio(task: Ratio, answer: Answer) -> Passed:
    angle, name = task.expression.args[0], type(task.expression).__name__
    sine, cosine = sympy.sin(angle), sympy.cos(angle)
    top = {"sin": sine, "cos": cosine, "tan": sine, "cot": cosine}.get(name, sympy.S.One)
    bottom = {"tan": cosine, "sec": cosine, "cot": sine, "csc": sine}.get(name, sympy.S.One)
    if is_zero(bottom):
        if answer != Words(DOES_NOT_EXIST):
            raise Unchecked("the value is undefined, and the answer does not say so")
        return proved("it would divide by zero")
    return same_value(top / bottom, answer, task, "the value")


def check_complex_roots(task: ComplexRoots, answer: Answer) -> Passed:
    """The roots may be numbered under any letter: w₀, w₁."""
    unnamed = tuple(replace(item, name=None) for item in items_of(answer))
    return check_solutions(task, Several(unnamed))

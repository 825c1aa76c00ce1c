"""Angles, polar coordinates and complex numbers."""

from dataclasses import replace

import sympy as sp

from ....notation import inline, to_latex
from ....topics.algebra.angles import (
    THETA,
    ComplexRoots,
    ConvertAngle,
    ConvertEquation,
    ConvertPoint,
    R,
)
from ....topics.algebra.features import OfNumber, Ratio
from ...answers import Answer, answer_of, as_asked, in_words, joined, with_decimal_text
from ...declined import Declined
from ...lines import Factors, Quotient, Raised, Terms, equal
from ...recipes import trigonometry
from ...recipes.algebra import exact_value
from ...worksheet import Worksheet
from .forms import in_parts
from .writing import X, Y, composed, equated, in_brackets, times, total


def in_degrees(degrees: Answer | sp.Expr) -> Answer:
    is_loose = isinstance(degrees, sp.Expr) and not degrees.is_Integer
    return composed(r"%s^\circ", "%s°", in_brackets(degrees) if is_loose else degrees)


def _reference(angle: sp.Expr) -> sp.Expr:
    turned = angle - sp.pi * sp.floor(angle / sp.pi)
    return sp.Min(turned, sp.pi - turned)


def convert_angle(sheet: Worksheet, task: ConvertAngle) -> Answer:
    angle = task.radians
    if task.is_reference:
        angle = _reference(angle)
        sheet.step("The reference angle is the distance to the nearest multiple of a half turn.")
    degrees = sheet.run("degrees", sp.expand, angle * 180 / sp.pi)
    if task.unit == "radians":
        if not task.is_reference:
            sheet.step(
                r"$180^\circ$ is $\pi$ radians.",
                equal(Factors(degrees, Quotient(sp.pi, 180)), angle),
            )
        return as_asked(sheet, task, angle)
    if task.unit == "DMS":
        seconds = int(sp.floor(abs(degrees) * 3600 + sp.S.Half))
        d, m, s = "-" * bool(degrees < 0) + str(seconds // 3600), seconds // 60 % 60, seconds % 60
        sheet.step(
            "A degree is 60 minutes, and a minute 60 seconds. Take out the whole degrees, and then "
            f"the whole minutes, from {seconds} seconds."
        )
        return Answer(rf"{d}^\circ {m}' {s}''", f"{d}° {m}′ {s}″")
    if not task.is_reference:
        sheet.step(
            r"$\pi$ radians is $180^\circ$.",
            equal(Factors(angle, Quotient(180, sp.pi)), degrees, decimal=True),
        )
    if task.places is not None or task.decimal or (degrees * 10**6).is_Integer:
        return in_degrees(as_asked(sheet, replace(task, decimal=True), degrees))
    return in_degrees(degrees)


def _polar(
    sheet: Worksheet, x: sp.Expr, y: sp.Expr, is_positive: bool = False
) -> tuple[sp.Expr, sp.Expr]:
    r, angle = sheet.run("polar", trigonometry.polar, x, y)
    angle += 2 * sp.pi if is_positive and angle < 0 else 0
    sheet.step(
        "Find the distance from the origin.",
        equal("r^2", Terms(Raised(x, 2), Raised(y, 2)), r**2),
        equal("r", r),
    )
    sheet.step(
        rf"The angle has $\cos\theta = {to_latex(x / r)}$ and $\sin\theta = {to_latex(y / r)}$.",
        equal(r"\theta", angle),
    )
    return r, angle


def convert_point(sheet: Worksheet, task: ConvertPoint) -> Answer:
    if task.to_polar:
        point = _polar(sheet, task.point[0], task.point[1], is_positive=True)
    else:
        r, angle = task.point
        point = sheet.run("point", trigonometry.rectangular, r, angle)
        parts = zip("xy", (sp.cos, sp.sin), point, strict=True)
        sheet.step(
            r"Use $x = r\cos\theta$ and $y = r\sin\theta$.",
            *(equal(name, Factors(r, f(angle, evaluate=False)), value) for name, f, value in parts),
        )
    return composed(
        r"\left(%s, %s\right)", "(%s, %s)", *(as_asked(sheet, task, each) for each in point)
    )


def _to_polar(sheet: Worksheet, curve: sp.Expr) -> Answer:
    put_in = sp.expand(curve.subs({X: R * sp.cos(THETA), Y: R * sp.sin(THETA)}))
    sheet.step(r"Put $x = r\cos\theta$ and $y = r\sin\theta$.", f"{to_latex(put_in)} = 0")
    if not put_in.is_polynomial(R):
        raise Declined("The formula engine converts polynomial equations in x and y.")
    terms = {n: sheet.run("coefficient", sp.trigsimp, c) for (n,), c in sp.Poly(put_in, R).terms()}
    low, high = min(terms), max(terms)
    if low == high == 1:
        slope = -curve.diff(X) / curve.diff(Y) if curve.has(Y) else sp.oo
        return equated(THETA, sp.atan(slope))
    if len(terms) != 2:
        return equated(sp.Add(*(c * R**n for n, c in terms.items())), 0)
    value = sp.trigsimp(-terms[low] / terms[high])
    is_circle = high - low == 2 and value.is_positive
    answer = equated(R, sp.sqrt(value)) if is_circle else equated(R ** (high - low), value)
    sheet.step(r"Use $\cos^2\theta + \sin^2\theta = 1$, and solve for $r$.", str(answer.latex))
    return answer


def convert_equation(sheet: Worksheet, task: ConvertEquation) -> Answer:
    curve = task.curve
    sheet.require_verified("The two equations could not be shown to give the same curve.")
    if task.to_polar:
        return _to_polar(sheet, curve)
    if not curve.has(R) and curve.diff(THETA).is_number:
        slope = sp.tan(THETA - curve / curve.diff(THETA))
        sheet.step(r"A fixed angle gives a line through the origin, whose slope is $\tan\theta$.")
        return equated(X, 0) if slope == sp.zoo else equated(Y, slope * X)
    even, odd = sheet.run("parts", trigonometry.without_polar, curve, R, THETA, X, Y)
    sheet.step(
        r"Put $\cos\theta = x/r$ and $\sin\theta = y/r$, clear the fractions, "
        "and use $r^2 = x^2 + y^2$.",
        f"{to_latex(even + odd * R)} = 0",
    )
    if even != 0 and odd != 0:
        left, right = even**2, odd**2 * (X**2 + Y**2)
        sizes = [even / odd]
        if (rest := sp.cancel(even / (X**2 + Y**2))).is_polynomial():
            sizes.append(odd / rest)
        for size in map(sp.cancel, sizes):
            if size.is_polynomial():
                left, right = X**2 + Y**2, sp.factor(size**2)
        answer = equated(left, right)
        sheet.step("Bring the term in $r$ to the other side, and square.", str(answer.latex))
        return answer
    whole = sp.Poly(even + odd, X, Y)
    whole = whole if whole.LC(order="grlex") > 0 else -whole
    left = sp.Add(
        *(
            t
            for t in sp.Add.make_args(whole.as_expr())
            if sp.Poly(t, X, Y).total_degree() == whole.total_degree()
        )
    )
    return equated(left, left - whole.as_expr())


def _turn(angle: sp.Expr, degrees: bool, is_exponential: bool = False) -> Answer:
    if is_exponential:
        return composed(
            "e^{%s}",
            "e^(%s)",
            total([times(angle, answer_of(sp.I))]) if angle != 0 else Answer("0 i", "0i"),
        )
    shown = in_degrees(sp.expand(angle * 180 / sp.pi)) if degrees else angle
    latex = r"\left(\cos\left(%s\right) + i \sin\left(%s\right)\right)"
    return composed(latex, "(cos(%s) + i sin(%s))", shown, shown)


def of_number(sheet: Worksheet, task: OfNumber) -> Answer:
    z = sheet.run("number", exact_value, task.number)
    x, y = z.as_real_imag()
    if z != task.number:
        sheet.conclude("Write the number as $a + bi$.", equal(task.number, z))
    if task.feature in ("conjugate", "real part", "imaginary part"):
        sheet.step(f"The real part is {inline(x)}, and the imaginary part is {inline(y)}.")
        if task.feature == "conjugate":
            return in_parts(sheet, x - sp.I * y, task.places)
        return as_asked(sheet, task, x if task.feature == "real part" else y)
    if task.feature == "modulus":
        size = sp.sqrt(sp.simplify(x**2 + y**2))
        sheet.step(
            "Use $|a + bi|^2 = a^2 + b^2$.", equal(Terms(Raised(x, 2), Raised(y, 2)), size**2)
        )
        return as_asked(sheet, task, size)
    r, angle = _polar(sheet, x, y)
    sheet.notes.append(r"The argument is the principal one, in $(-\pi, \pi]$.")
    if task.feature == "argument":
        if task.degrees:
            degrees = sp.expand(angle * 180 / sp.pi)
            is_rounded = task.places is not None or task.decimal
            return in_degrees(as_asked(sheet, task, degrees) if is_rounded else degrees)
        return as_asked(sheet, task, angle)
    if task.places is not None or task.decimal:
        raise Declined("The formula engine gives a polar form exactly, not rounded.")
    return total([times(r, _turn(angle, task.degrees, task.feature == "exponential form"))])


def complex_roots(sheet: Worksheet, task: ComplexRoots) -> Answer:
    power, number = task.equations[0].args
    count = power.exp
    x, y = exact_value(number).as_real_imag()
    r, angle = _polar(sheet, x, y, is_positive=True)
    size = sp.root(r, count)
    angles = [(angle + 2 * sp.pi * k) / count for k in range(count)]
    forms = [total([times(size, _turn(each, degrees=False))]) for each in angles]
    sheet.step(
        rf"By De Moivre's theorem, each root has the modulus $r^{{1/{count}}}$ and an angle "
        rf"$(\theta + 2\pi k)/{count}$, for $k$ from 0 to {count - 1}.",
        *(f"z_{{{k}}} = {form.latex}" for k, form in enumerate(forms)),
        rule="De Moivre's theorem",
    )
    roots = [sp.expand(size * (sp.cos(each) + sp.I * sp.sin(each))) for each in angles]
    if task.places is not None or task.decimal:
        return joined(
            in_parts(sheet, root, 4 if task.places is None else task.places) for root in roots
        )
    is_plain = all(((each / sp.pi) * 12).is_Integer for each in angles)
    if (
        not is_plain
        and (radical := sp.sqrtdenest(sp.expand_complex(sp.sqrt(number))))
        and count == 2
        and not radical.has(sp.Function)
    ):
        roots, is_plain = [radical, -radical], True
    elif is_plain:
        lines = (f"z_{{{k}}} = {in_parts(sheet, z, None).latex}" for k, z in enumerate(roots))
        sheet.step("Work out the cosines and sines.", *lines)
    return joined([in_parts(sheet, root, None) for root in roots] if is_plain else forms)


def ratio(sheet: Worksheet, task: Ratio) -> Answer:
    f, angle = task.expression.func, task.expression.args[0]
    value = sheet.run("value", f, angle)
    if value == sp.zoo:
        sheet.step(f"{inline(task.expression)} would divide by zero.")
        return in_words("undefined")
    acute = _reference(angle)
    where = f"The reference angle is {inline(acute)}, and the quadrant gives the sign."
    sheet.step(
        where if acute != angle else "Read it off the unit circle.",
        equal(task.expression, value, decimal=True),
    )
    return with_decimal_text(as_asked(sheet, task, value))

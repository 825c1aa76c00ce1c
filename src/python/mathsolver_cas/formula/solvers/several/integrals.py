"""Iterated integrals, and integrals over regions and along curves."""

from collections.abc import Sequence
from contextlib import suppress

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....proving.regions import Limit, Region, Slicing, region_within, slicings
from ....proving.waves import as_sum_of_waves
from ....topics.integrals import Integrate
from ....topics.several.tasks import Centre, LineIntegral, Path, RegionIntegral
from ...answers import Answer, answer_of, as_asked, is_finished
from ...declined import Declined
from ...lines import Between, Factors, Quotient, Terms, Tested, equal, latex_of
from ...real import assuming, domain_conditions, edges
from ...recipes import several as recipes
from ...recipes.calculus import total
from ...working.integration import derive
from ...worksheet import Worksheet, within
from ..integrals import integrate
from .derivatives import curl_of, real, written

_SECONDS = 4
_REVERSING = "reversing the order of integration"
_UNSURE = "The formula engine cannot be sure of this integral's value."


def _single(sheet: Worksheet, sentence: str, f: sp.Expr, limit: Limit) -> sp.Expr:
    x, low, high = limit
    if f.is_polynomial(x):
        primitive = _primitive(f, x)
        value = sheet.run("value", recipes.change_between, primitive, *limit)
        sheet.step(sentence, equal(sp.Integral(f, limit), Between(primitive, *limit), value))
        return value
    sheet.step(sentence, latex_of(sp.Integral(f, limit)))
    with sheet.substeps(), sheet.without_figures():
        value = integrate(sheet, Integrate(f, x, (low, high))).value
    if value is None or value.has(sp.oo, -sp.oo):
        raise Declined("An integral that is needed has no finite value.")
    return value


def _primitive(f: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    if f.is_polynomial(x):
        return sp.Poly(f, x).integrate().as_expr()
    found = derive(f, x)
    primitive = found.value if found else sp.integrate(f, x, conds="none", meijerg=False)
    is_plain = primitive.atoms(
        sp.erf, sp.erfi, sp.Si, sp.Ei, sp.fresnels, sp.fresnelc, sp.gamma
    ) <= f.atoms(sp.Function)
    return primitive if is_finished(primitive) and is_plain and not primitive.has(sp.I) else None


def _in_turn(sheet: Worksheet, f: sp.Expr, limits: Sequence[Limit]) -> sp.Expr:
    # Knowing a variable's sign lets a root such as that of x² be taken.
    signed = {x: assuming(x) for x in sp.Tuple(f, *limits).free_symbols}
    for x, low, high in reversed(limits):
        if all(end.xreplace(signed).is_nonnegative for end in (low, high)):
            signed[x] = assuming(x, positive=True)
    f, limits = (
        f.xreplace(signed),
        [tuple(each.xreplace(signed) for each in limit) for limit in limits],
    )
    if (spread := as_sum_of_waves(f)) != f:
        sheet.step("Write the product of sines and cosines as a sum.", equal(f, spread))
        f = spread
    for x, low, high in limits[:-1]:
        primitive = within(_SECONDS, _primitive, f, x)
        if primitive is None:
            raise Declined(f"The integral by {x} has no antiderivative in closed form.")
        if edges(f, x) or domain_conditions(primitive, low, high):
            sheet.require_verified(_UNSURE)
        value = sheet.run("inner", recipes.change_between, primitive, x, low, high)
        if not is_finished(value) or value.has(sp.oo, -sp.oo):
            raise Declined(f"The integral by {x} is improper.")
        sheet.step(
            f"Integrate with respect to {inline(x)}, holding the other variables constant.",
            equal(sp.Integral(f, (x, low, high)), Between(primitive, x, low, high), value),
            rule="iterated integration",
        )
        f = value
    return _single(
        sheet, f"Integrate the result with respect to {inline(limits[-1][0])}.", f, limits[-1]
    )


def _by_slicing(
    sheet: Worksheet, f: sp.Expr, slicing: Slicing, is_new: bool, is_swapped: bool
) -> sp.Expr:
    def bounds(piece: Sequence[Limit]) -> str:
        return r",\quad ".join(
            rf"{to_latex(a)} \le {to_latex(x)} \le {to_latex(b)}" for x, a, b in reversed(piece)
        )

    integrand = slicing.rewritten(f) * slicing.jacobian
    if is_new:
        rule = f"{slicing.system} coordinates" if slicing.change else _REVERSING * is_swapped
        change = ", ".join(inline(sp.Eq(x, new)) for x, new in slicing.change.items())
        lead = (
            f"Use {rule}, {change}, which bring the factor {inline(slicing.jacobian)}. "
            if change
            else "Reverse the order of integration. " * is_swapped
        )
        sheet.step(
            f"{lead}Describe the region by its limits{', in pieces' * (len(slicing.pieces) > 1)}.",
            *map(bounds, slicing.pieces),
            rule=rule,
        )
    values = []
    for piece in slicing.pieces:
        sheet.step("Write it as an iterated integral.", latex_of(sp.Integral(integrand, *piece)))
        values.append(_in_turn(sheet, integrand, piece))
    return _added(sheet, values)


def _added(sheet: Worksheet, values: list[sp.Expr]) -> sp.Expr:
    if len(values) == 1:
        return values[0]
    value = sheet.run("total", total, values)
    sheet.step("Add the pieces.", equal(Terms(*values), value))
    return value


def _over(
    sheet: Worksheet,
    f: sp.Expr,
    region: Region,
    first: sp.Symbol | None = None,
    is_new: bool = True,
) -> sp.Expr:
    """`first` is the inner variable of an order that is not to be used."""
    sheet.require_verified(_UNSURE)
    found = list(slicings(region))
    if not found:
        raise Declined(
            "No limits were found for the region. It must be bounded, and the only one that fits "
            "the "
            "description: give it by inequalities, or write an iterated integral."
        )
    wants_round = "coordinates" in (sheet.method or "")
    found.sort(
        key=lambda s: (
            wants_round and not str(sheet.method).startswith(s.system),
            s.pieces[0][0][0] == first or (sheet.method == _REVERSING and bool(s.change)),
            not s.change and len(s.pieces),
            not s.change and sp.count_ops(sp.Tuple(*s.pieces)),
        )
    )
    for slicing in found:
        with suppress(Declined), sheet.draft() as keep:
            value = _by_slicing(
                sheet, f, slicing, is_new, first not in (None, slicing.pieces[0][0][0])
            )
            if not value.has(sp.Float):
                keep()
                return value
    raise Declined("The integral over this region was not found in closed form.")


def iterated(sheet: Worksheet, integral: sp.Integral) -> sp.Expr:
    """In the order written, and failing that in another."""
    with suppress(Declined), sheet.draft() as keep:
        value = _in_turn(sheet, integral.function, integral.limits)
        keep()
        return value
    if (region := region_within(integral.limits)) is None:
        raise Declined("An inner integral was not found in closed form.")
    return _over(sheet, integral.function, region, integral.variables[0])


def find_region_integral(sheet: Worksheet, task: RegionIntegral) -> Answer:
    if task.what != "integral":
        subject = {"mass": "the density", "average": "the function"}.get(
            task.what, "the height" if task.integrand != 1 else "1"
        )
        sheet.step(f"Integrate {subject} over the region.")
    value = _over(sheet, task.integrand, task.region, task.first)
    if task.what == "average":
        sheet.step("Integrate 1 to find the region's size.")
        size = _over(sheet, sp.S.One, task.region, is_new=False)
        whole, value = value, sheet.run("average", sp.simplify, value / size)
        sheet.step("Divide by the size.", equal(Quotient(whole, size), value))
    return as_asked(sheet, task, value)


def find_centre(sheet: Worksheet, task: Centre) -> Answer:
    sheet.step("The mass is the integral of the density.")
    mass = _over(sheet, task.density, task.region)
    if not mass.is_positive:
        raise Declined("The mass is not positive, so there is no centre of mass.")
    place = []
    for x in task.region.variables:
        sheet.step(f"For the centre's {inline(x)}, integrate {inline(x)} times the density.")
        with sheet.substeps():
            moment = _over(sheet, x * task.density, task.region, is_new=False)
        place.append(sheet.run("coordinate", sp.simplify, moment / mass))
        sheet.step("Divide by the mass.", equal(rf"\bar{{{x}}}", Quotient(moment, mass), place[-1]))
    centre = answer_of(written(place))
    if not task.asks_mass:
        return centre
    return Answer(
        rf"\text{{mass }} {to_latex(mass)}, \text{{ centre of mass }} {centre.latex}",
        f"mass {to_text(mass)}, centre of mass {centre.text}",
    )


def _along(sheet: Worksheet, task: LineIntegral, path: Path) -> sp.Expr:
    function, t, position = real(task.function), assuming(path.parameter), assuming(path.position)
    velocity = sheet.run("velocity", sp.diff, position, t)
    low, high = path.ends if function.value.is_Matrix else sorted(path.ends)
    sheet.step(
        f"Differentiate the parametrisation, in which {inline(t)} runs from {inline(low)} to "
        f"{inline(high)}.",
        f"r({to_latex(t)}) = {to_latex(written(position))}",
        Tested(
            f"r'({to_latex(t)}) = {to_latex(written(velocity))}",
            equal(written([sp.Derivative(e, t) for e in position]), written(velocity)).test,
        ),
    )
    value = function.value.subs(function.at(tuple(position)), simultaneous=True)
    if value.is_Matrix:
        integrand = sheet.run("integrand", recipes.shortest, value.dot(velocity))
        products = Terms(*(Factors(a, b) for a, b in zip(value, velocity, strict=True)))
        sheet.step(
            "Put the curve into the field, and take the dot product with $r'$.",
            equal(r"F \cdot r'", products, integrand),
        )
    else:
        speed = sp.sqrt(sheet.run("square", recipes.shortest, velocity.dot(velocity)))
        integrand = recipes.shortest(value) * speed
        sheet.step(
            rf"Arc length is $ds = \|r'\|\, d{to_latex(t)}$. Multiply the function on the curve "
            r"by that speed.",
            equal(r"\|r'\|", sp.sqrt(velocity.dot(velocity)), speed),
            equal(r"f\, \|r'\|", Factors(value, speed), integrand),
        )
    return _single(sheet, "Integrate.", integrand, (t, low, high))


def find_line_integral(sheet: Worksheet, task: LineIntegral) -> Answer:
    function = real(task.function)
    is_smooth = function.value.is_Matrix and not domain_conditions(*function.value)
    sheet.require_verified(_UNSURE)
    if task.inside and is_smooth and (task.method or not task.paths):
        sheet.step(
            "By Green's theorem, the counterclockwise integral is that of $Q_x - P_y$ over the "
            "inside.",
            rule="Green's theorem",
        )
        curl = curl_of(sheet, function.value, function.variables)
        plain = curl.xreplace(function.at(task.function.variables))
        value = _over(sheet, plain, task.inside) if plain != 0 else plain
        if task.orientation < 0:
            sheet.step(
                "The curve runs clockwise, so change the sign.", equal(Factors(-1, value), -value)
            )
        value *= task.orientation
    elif task.paths:
        value = _added(sheet, [_along(sheet, task, path) for path in task.paths])
    else:
        raise Declined("Give a parametrisation of the boundary.")
    return as_asked(sheet, task, value)

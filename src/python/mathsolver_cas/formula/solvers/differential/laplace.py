"""Laplace transforms, their inverses, and initial value problems by them."""

from contextlib import suppress
from typing import Any

import sympy as sp

from ....checking.differential.laplace import defining_integral
from ....checking.findings import Unchecked
from ....notation import inline, to_latex, to_text
from ....numeric.evaluation import Unsupported
from ....proving.exponential_polynomials import modes_of, primitive
from ....topics.differential.signals import stretches
from ....topics.differential.tasks import ForcedProblem, InverseTransform, Transform
from ....topics.differential.transforms import DEFINITION, METHOD
from ...answers import Answer
from ...declined import Declined
from ...lines import (
    Between,
    Factors,
    Line,
    Quotient,
    Raised,
    Terms,
    Tested,
    equal,
    latex_of,
    shown_as,
)
from ...lines.sampling import agree
from ...real import assuming
from ...recipes import laplace as recipes
from ...working.partial_fractions import decompose
from ...worksheet import Worksheet

_SECONDS = 8
_UNCONFIRMED = "The check could not confirm the formula engine's result."
_NOT_IN_TABLE = (
    "The table of transforms has powers, exponentials, sines, cosines, their products, steps and "
    "impulses, and this is not made of those."
)


def _answer(name: str, value: sp.Expr) -> Answer:
    return Answer(to_latex(value), f"{name} = {to_text(value)}".replace("DiracDelta", "δ"))


def _forward(f: Any) -> str:
    return rf"\mathcal{{L}}\left\{{{latex_of(f)}\right\}}"


def _pair(text: str, f: sp.Expr, image: sp.Expr, t: sp.Symbol, s: sp.Symbol) -> Line:
    far = {s: s + 20}  # Beyond the poles and branch points of an exercise.

    def holds() -> bool | None:
        with suppress(Unchecked):
            return agree(defining_integral(f, t, s)[0].subs(far), image.subs(far))
        return None

    return Tested(text, holds)


def _transformed(f: sp.Expr, image: sp.Expr, t: sp.Symbol, s: sp.Symbol) -> Line:
    return _pair(f"{_forward(f)} = {to_latex(image)}", f, image, t, s)


def _inverted(image: sp.Expr, f: sp.Expr, t: sp.Symbol, s: sp.Symbol) -> Line:
    text = rf"\mathcal{{L}}^{{-1}}\left\{{{to_latex(image)}\right\}} = {to_latex(f)}"
    return _pair(text, f, image, t, s)


def _with_positive_delays(value: sp.Expr, *variables: sp.Symbol) -> sp.Expr:
    """The a of u(t - a) and of e^(-as)."""
    switches = value.atoms(sp.Heaviside, sp.DiracDelta) | {
        each for each in value.atoms(sp.exp) if each.has(variables[-1])
    }
    letters = sp.Tuple(*switches).free_symbols - set(variables)
    return value.xreplace({each: assuming(each, positive=True) for each in letters})


def _explain_term(sheet: Worksheet, term: sp.Expr, t: sp.Symbol, s: sp.Symbol) -> None:
    _, n, a, wave = recipes.term_parts(term, t)
    stages = [("From the table:", t**n if wave == 1 else wave)]
    if n and wave != 1:
        sentence = f"Each factor {inline(t)} differentiates the transform and changes its sign."
        stages.append((sentence, t**n * wave))
    if a != 0:
        sentence = f"The factor {inline(sp.exp(a * t))} puts {inline(s - a)} in place of $s$."
        stages = stages if t**n * wave != 1 else []
        stages.append((sentence if stages else "From the table:", t**n * wave * sp.exp(a * t)))
    for sentence, f in stages:
        sheet.step(sentence, _transformed(f, recipes.term_transform(f, t, s), t, s))


def _explain_transform(sheet: Worksheet, f: sp.Expr, t: sp.Symbol, s: sp.Symbol) -> None:
    for start, part in recipes.delayed_parts(f, t).items():
        moved = part.subs(t, t + start)
        terms = recipes.table_terms(moved, t)
        if start != 0:
            whole = part * sp.Heaviside(t - start)
            sheet.step(
                f"By the second shift theorem, the step at {inline(start)} gives a factor "
                f"{inline(sp.exp(-start * s))}, and {inline(t + start)} takes the place of "
                f"{inline(t)}.",
                _pair(
                    f"{_forward(whole)} = {to_latex(sp.exp(-start * s))} {_forward(moved)}",
                    whole,
                    sp.exp(-start * s) * recipes.transform(moved, t, s),
                    t,
                    s,
                ),
            )
        if terms != moved:
            sheet.step("Write it in terms that the table has.", equal(moved, terms))
        for term in terms.as_ordered_terms():
            _explain_term(sheet, term, t, s)
    for impulse in sp.ordered(f.atoms(sp.DiracDelta)):
        term = impulse * f.xreplace({impulse: (mark := sp.Dummy())}).diff(mark)
        sheet.step(
            f"An impulse picks out the value of the integrand at its own {inline(t)}.",
            _transformed(term, recipes.transform(term, t, s), t, s),
        )


def _by_definition(sheet: Worksheet, f: sp.Expr, t: sp.Symbol, s: sp.Symbol) -> bool:
    kernel = sp.exp(-s * t)
    if f.has(sp.DiracDelta) or any(p.base == t and not p.exp.is_Integer for p in f.atoms(sp.Pow)):
        return False
    for low, high, formula in stretches(f, t, sp.S.Zero, sp.oo):
        if formula != 0:
            inner = sp.factor(primitive(modes_of(formula, t), t, -s)) * kernel
            value = (0 if high == sp.oo else inner.subs(t, high)) - inner.subs(t, low)
            sides = (
                sp.Integral(kernel * formula, (t, low, high)),
                Between(inner, t, low, high),
                value,
            )
            sheet.step(
                f"Integrate {inline(kernel)} times the function from {inline(low)} to "
                f"{inline(high)}." + " For large $s$ the upper limit gives 0." * (high == sp.oo),
                shown_as(" = ".join(map(latex_of, sides)), equal(inner.diff(t), kernel * formula)),
                rule=DEFINITION,
            )
    return True


def _note_letters(sheet: Worksheet, value: sp.Basic, *variables: sp.Symbol) -> None:
    if value.free_symbols - set(variables):
        sheet.notes.append(
            "The other letters are constants with no special values. A delay is positive."
        )


def solve_transform(sheet: Worksheet, task: Transform) -> Answer:
    t, s = task.t, task.s
    f = _with_positive_delays(task.function, t, s)
    image = sheet.attempt(_SECONDS, "image", recipes.transform, f, t, s)
    if image is None:
        raise Declined(_NOT_IN_TABLE)
    if not (sheet.method == DEFINITION and sheet.explained(_by_definition, f, t, s)):
        sheet.explained(_explain_transform, f, t, s)
    sheet.conclude("The transform is linear, so add the parts.", _transformed(f, image, t, s))
    with suppress(Unchecked, Unsupported):
        if rates := defining_integral(f, t, s)[1]:
            bound = sp.Max(*assuming([*rates]))
            sheet.notes.append(f"The integral converges for {inline(s > bound)}.")
    _note_letters(sheet, f, t)
    sheet.require_verified(_UNCONFIRMED)
    return _answer("F(s)", image)


def _explain_fraction(sheet: Worksheet, fraction: sp.Expr, s: sp.Symbol, t: sp.Symbol) -> None:
    top, bottom = sp.fraction(sp.factor(fraction, s))
    scale, base = bottom.as_independent(s, as_Add=False)
    if base.is_polynomial(s) and base.is_Add and sp.degree(base, s) == 2 and base.coeff(s, 1) != 0:
        lead, middle, _ = sp.Poly(base, s).all_coeffs()
        a, top = -middle / (2 * lead), sp.expand(top / (scale * lead))
        above = [Factors(top.diff(s), s - a) if top.diff(s) != 1 else s - a] * top.has(s)
        above += [top.subs(s, a)] * (top.subs(s, a) != 0)
        below = Terms(Raised(s - a, 2), base.subs(s, a) / lead)
        sheet.step(
            f"Complete the square. The shift of $s$ gives a factor {inline(sp.exp(a * t))}.",
            equal(fraction, Quotient(Terms(*above), below)),
        )


def _explain_inverse(sheet: Worksheet, image: sp.Expr, s: sp.Symbol, t: sp.Symbol) -> None:
    parts, done = recipes.delays(image, s), []
    for start, part in parts.items():
        delay, shape = sp.exp(-start * s), part.as_independent(s, as_Add=False)[1]
        fractions = recipes.fractions_of(part, s)
        if shape not in done:
            if start != 0:
                sheet.step(f"Set the factor {inline(delay)} aside, and invert {inline(part)}.")
            if set(fractions) != set(sp.Add.make_args(part)) and len(fractions) > 1:
                found = decompose(part, s)
                sheet.add(*found[1] if found else ())
            for fraction in fractions:
                _explain_fraction(sheet, fraction, s, t)
            lines = (_inverted(g, recipes.fraction_inverse(g, s, t), t, s) for g in fractions)
            sheet.step("Read the table backwards.", *lines)
        done.append(shape)
        if start != 0:
            sheet.step(
                f"By the second shift theorem, the factor {inline(delay)} is a delay of "
                f"{inline(start)}.",
                _inverted(delay * part, recipes.inverse(delay * part, s, t), t, s),
            )


def _inverse(sheet: Worksheet, image: sp.Expr, s: sp.Symbol, t: sp.Symbol) -> sp.Expr:
    f = sheet.attempt(_SECONDS, "original", recipes.inverse, image, s, t)
    if f is None:
        raise Declined(
            "An inverse transform is found for delays times proper fractions whose denominators "
            "have factors of degree 1 and 2, and this is not of that kind."
        )
    sheet.explained(_explain_inverse, image, s, t)
    if f.has(sp.Heaviside):
        sheet.notes.append("$u$ is the unit step.")
    sheet.require_verified(_UNCONFIRMED)
    return f


def solve_inverse(sheet: Worksheet, task: InverseTransform) -> Answer:
    s, t = task.s, task.t
    image = _with_positive_delays(task.transform, s)
    f = _inverse(sheet, image, s, t)
    sheet.conclude("Add the parts.", _inverted(image, f, t, s))
    _note_letters(sheet, image, s)
    return _answer("f(t)", f)


def solve_forced(sheet: Worksheet, task: ForcedProblem) -> Answer:
    t, s, name = task.t, sp.Symbol("s"), task.name
    forcing = _with_positive_delays(task.forcing, t, s)
    big = sp.Function(name.upper() if name.islower() else rf"\hat{{{name}}}")(s)
    right = sheet.attempt(_SECONDS, "right", recipes.transform, forcing, t, s)
    if right is None:
        raise Declined(_NOT_IN_TABLE)
    problem = list(task.coefficients), list(task.start), right, s
    image = sheet.run("image", recipes.solution_transform, *problem)
    if forcing != 0:
        sheet.step("Transform the forcing term.", _transformed(forcing, right, t, s))
        with sheet.substeps():
            if not forcing.is_Function and not forcing.is_Atom:
                sheet.explained(_explain_transform, forcing, t, s)
    slopes = [big]
    for value in task.start:
        slopes.append(sp.expand(s * slopes[-1] - value))
    left = sp.collect(
        sp.expand(sum(c * y for c, y in zip(task.coefficients, slopes, strict=True))), big
    )
    sheet.step(
        f"Let {inline(big)} be the transform of ${name}$. Each derivative multiplies a "
        "transform by "
        "$s$, and takes away the initial value.",
        *(f"{_forward(name + chr(39) * k)} = {to_latex(y)}" for k, y in enumerate(slopes) if k),
        rule=METHOD,
    )
    sheet.step(
        f"Transform the equation, and solve it for {inline(big)}.",
        shown_as((left, right), equal(left.subs(big, image), right)),
        shown_as((big, image), equal(left.subs(big, image), right)),
    )
    y = _inverse(sheet, image, s, t)
    sheet.step(
        "The solution is the sum of the parts.", _pair(f"{name} = {to_latex(y)}", y, image, t, s)
    )
    _note_letters(sheet, sp.Tuple(forcing, *task.coefficients), t)
    return Answer(f"{name} = {to_latex(y)}", f"{name}({t}) = {to_text(y)}")

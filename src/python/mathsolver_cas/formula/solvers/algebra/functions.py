"""Inverses, symmetry, relations, and the numbers that describe a polynomial or a sinusoid."""

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....notation.arithmetic import power
from ....topics.algebra.functions import (
    POLYNOMIAL_FEATURES,
    AreInverses,
    Inverse,
    IsFunction,
    OfFormula,
    OfRelation,
    OneToOne,
    Parity,
    Piece,
)
from ...answers import Answer, answer_of, as_asked, in_words
from ...declined import Declined
from ...lines import Factors, Raised, Terms, defined, equal, latex_of
from ...real import WAVES, assuming, with_real_roots
from ...real_roots import is_real
from ...recipes.equations import point_between
from ...recipes.functions import undone
from ...recipes.numbers import holds, sign_at
from ...recipes.simplifying import simplest
from ...worksheet import Worksheet, chain, within
from .sets import region_where, tests_of, values_of
from .writing import X, Y, equated

_TRIALS = [
    sp.Integer(n) / 2 for n in (2, -2, 4, -4, 6, -6, 1, -1, 0, 10, -10, 14, -14, 40, -40, 200)
]


def _at(f: sp.Expr, x: sp.Symbol, value: sp.Expr) -> sp.Expr:
    """With odd roots kept real."""
    if f == x or not f.has(x):
        return value if f == x else f
    return (power if f.is_Pow else f.func)(*(_at(part, x, value) for part in f.args))


def _has_value(piece: Piece, x: sp.Symbol, value: sp.Expr) -> bool:
    return holds([with_real_roots(test) for test in tests_of(piece)], {assuming(x): value})


def _as_condition(region: sp.Set, x: sp.Symbol) -> Answer:
    if not isinstance(region, sp.Interval):
        return Answer(rf"{to_latex(x)} \in {to_latex(region)}", f"{to_text(x)} ∈ {to_text(region)}")
    low, high, left_open, right_open = region.args
    if high.is_infinite or low.is_infinite:
        sign = ">" + "=" * (not left_open) if high.is_infinite else "<" + "=" * (not right_open)
        return answer_of(sp.Rel(x, low if high.is_infinite else high, sign))
    (a, b), (c, d) = (
        ("<", "<") if is_open else (r"\le", "≤") for is_open in (left_open, right_open)
    )
    return Answer(
        f"{to_latex(low)} {a} {to_latex(x)} {c} {to_latex(high)}",
        f"{to_text(low)} {b} {to_text(x)} {d} {to_text(high)}",
    )


def inverse(sheet: Worksheet, task: Inverse) -> Answer:
    x, (piece,) = task.variable, task.pieces
    f, y, real = piece.expression, Y if x != Y else X, assuming(x)
    region = region_where(sheet, tests_of(piece), real)
    span = min(region.args if isinstance(region, sp.Union) else [region], key=lambda s: -s.measure)
    equations = sheet.run("equations", undone, f, x, y, point_between(span.inf, span.sup))
    if not equations:
        raise Declined("The function has no inverse, or none with a formula that the engine finds.")
    sheet.step(f"Call the function's value {inline(y)}.", defined(y, f))
    lines, how = [str(equated(*each).latex) for each in equations], ""
    top, bottom = sp.fraction(sp.together(f))
    if f.count(x) == 1:
        how = ", undoing the operations from the outside in"
    elif bottom.has(x):
        how = f": clear the denominator, and collect the terms in {inline(x)}"
        lines.insert(0, f"{latex_of(Factors(bottom, y))} = {to_latex(top)}")
    sheet.step(f"Solve for {inline(x)}{how}.", *lines)
    found = equations[-1][1]
    found = min(found, sp.together(found), key=sp.count_ops).xreplace({y: x})
    name = f"{task.name}^{{-1}}({to_latex(x)})" if task.name != "y" else "y"
    sheet.step("Exchange the letters.", chain(name, found))
    sheet.require_verified(
        "The function does not seem to be one-to-one: restrict its domain, as in “for x ≥ 0”."
    )
    answer = answer_of(found)
    if task.name in "fghy":
        answer = equated(Answer(name, name.replace("^{-1}", "⁻¹").replace("\\", "")), answer)
    values = values_of(Worksheet(), task)
    # The domain of a formula such as tan x has endless gaps, so it is not the range.
    if values == within(5, region_where, Worksheet(), tests_of(Piece(found)), real):
        return answer
    condition = _as_condition(values, x)
    sheet.step("The domain of the inverse is the range of the function.", str(condition.latex))
    return Answer(
        rf"{answer.latex}, \quad {condition.latex}", f"{answer.text}, for {condition.text}"
    )


def one_to_one(sheet: Worksheet, task: OneToOne) -> Answer:
    x, (piece,), name = task.variable, task.pieces, task.name.replace("y", "f")
    f, real = piece.expression, assuming(x)
    sheet.require_verified("Whether the function is one-to-one could not be decided.")
    for trial in [each for each in _TRIALS if _has_value(piece, x, each)][:9]:
        height = _at(f, x, trial)
        others = [trial + 2 * sp.pi, trial - sp.S.Half]
        others += within(1, sp.solve, assuming(f - height), real) or []
        for other in (each for each in others if is_real(each) and _has_value(piece, x, each)):
            if sign_at(other - trial, {}) and sign_at(_at(f, x, other) - height, {}) == 0:
                sheet.step(
                    "Two different numbers give the same value.",
                    chain(*(f"{name}({to_latex(each)})" for each in (trial, other)), height),
                )
                return in_words("not one-to-one")
    region = region_where(Worksheet(), tests_of(piece), real)
    span = region.args[0] if isinstance(region, sp.Union) else region
    y = Y if x != Y else X
    if equations := undone(f, x, y, point_between(span.inf, span.sup)):
        sheet.step(
            f"On the domain, each value {inline(y)} comes from just one {inline(x)}.",
            *(str(equated(*each).latex) for each in [(f, y), *equations]),
        )
    elif isinstance(region, sp.Interval):
        slope = sheet.run("slope", sp.diff, f, x)
        sheet.step(
            "The derivative does not change its sign, so the function is strictly monotonic.",
            chain(f"{name}'({to_latex(x)})", slope),
        )
    else:
        raise Declined("The formula engine found no way to show that this is one-to-one.")
    return in_words("one-to-one")


def are_inverses(sheet: Worksheet, task: AreInverses) -> Answer:
    x = task.variable
    sheet.require_verified("Whether these are inverses depends on their domains, or is not sure.")
    for outer, inner in ((task.first, task.second), (task.second, task.first)):
        f, g = outer.pieces[0], inner.pieces[0]
        name = f"{outer.name}({inner.name}(%s))"
        for trial in (each for each in _TRIALS if _has_value(g, x, each)):
            middle = _at(g.expression, x, trial)
            if _has_value(f, x, middle) and sign_at(
                (back := _at(f.expression, x, middle)) - trial, {}
            ):
                sheet.step(
                    "Inverses undo each other at every number, and these do not.",
                    chain(name % to_latex(trial), f"{outer.name}({to_latex(middle)})", back)
                    + rf" \ne {to_latex(trial)}",
                )
                return in_words("no")
        both = sheet.run("composite", sp.simplify, _at(f.expression, x, g.expression))
        sheet.step(f"Put ${inner.name}$ into ${outer.name}$.", chain(name % to_latex(x), both, x))
    sheet.step("Each undoes the other, so they are inverses.")
    return in_words("yes")


def parity(sheet: Worksheet, task: Parity) -> Answer:
    x, (piece,), name = task.variable, task.pieces, task.name.replace("y", "f")
    f = piece.expression
    sheet.require_verified("The symmetry of the function could not be confirmed.")
    region = within(3, region_where, Worksheet(), tests_of(piece), assuming(x))
    if region is not None and region != sp.imageset(sp.Lambda(x, -x), region):
        sheet.step("The domain is not symmetric about 0.", to_latex(region))
        return in_words("neither")
    mirror = _at(f, x, -x)
    sheet.step(f"Put {inline(-x)} for {inline(x)}.", chain(f"{name}({to_latex(-x)})", mirror))
    trials = [each for each in _TRIALS if _has_value(piece, x, each)]
    misses = {
        word: next((t for t in trials if sign_at(_at(mirror - sign * f, x, t), {})), None)
        for word, sign in (("even", 1), ("odd", -1))
    }
    if set(misses.values()) == {None}:
        return in_words("both")
    for word, miss in misses.items():
        if miss is None:
            sheet.step(f"That is ${'-' * (word == 'odd')}{name}({to_latex(x)})$, so it is {word}.")
            return in_words(word)
    found = (miss for miss in misses.values() if miss is not None)
    places = dict.fromkeys(side * miss for miss in found for side in (1, -1))
    values = (chain(f"{name}({to_latex(t)})", _at(f, x, t)) for t in places)
    sheet.step("These values show that it is neither the function nor its negative.", *values)
    return in_words("neither")


def is_function(sheet: Worksheet, task: IsFunction) -> Answer:
    sheet.require_verified("Whether each x has at most one y could not be decided.")
    heights = {a: {d for c, d in task.pairs if c == a} for a, _ in task.pairs}
    for trial in _TRIALS:
        if task.relation is None:
            break
        section = assuming(task.relation.subs(X, trial))
        roots = within(1, sp.solve, section, assuming(Y)) if section != 0 else [sp.S.Zero, sp.S.One]
        heights[trial] = set(filter(is_real, roots or []))
        if len(heights[trial]) > 1:
            break
    for across, values in heights.items():
        if len(values) > 1:
            both = " and ".join(map(inline, sorted(values)[:2]))
            sheet.step(f"At {inline(sp.Eq(X, across))}, $y$ can be both {both}.")
            return in_words("not a function")
    sheet.step("No value of $x$ goes with more than one value of $y$.")
    return in_words("a function")


def of_relation(sheet: Worksheet, task: OfRelation) -> Answer:
    place = task.feature == "range"
    values = sp.FiniteSet(*(pair[place] for pair in task.pairs))
    sheet.step(
        f"The {task.feature} is the set of {('first', 'second')[place]} coordinates.",
        to_latex(values),
    )
    return answer_of(values)


def _of_polynomial(sheet: Worksheet, task: OfFormula) -> sp.Expr:
    f, x = task.expression, task.variable
    if task.feature == "discriminant":
        a, b, c = sp.Poly(f, x).all_coeffs()
        value = sheet.run("discriminant", sp.discriminant, f, x)
        sheet.step("Use $b^2 - 4ac$.", equal(Terms(Raised(b, 2), Factors(-1, 4, a, c)), value))
        return value
    term = sheet.run("leading_term", sp.LT, sp.expand(f), x)
    sheet.conclude("The leading term is the one with the highest power.", to_latex(term))
    parts = {"degree": sp.degree(term, x), "leading coefficient": sp.LC(term, x)}
    return parts.get(task.feature, term)


def _of_wave(sheet: Worksheet, task: OfFormula) -> sp.Expr:
    f, x, u = task.expression, task.variable, sp.Dummy()
    waves = [wave for wave in f.atoms(*WAVES) if wave.has(x)]
    plain = sp.expand(f.xreplace({wave: u * (k + 1) for k, wave in enumerate(waves)}))
    angles = {wave.args[0] for wave in waves}
    if len(angles) != 1 or plain.has(x) or plain.diff(u).has(u) or waves[0].args[0].diff(x).has(x):
        raise Declined(f"The {task.feature} is found for a function such as A sin(Bx + C) + D.")
    (angle,), level = angles, plain.subs(u, 0)
    angle = angle if task.angle is None else task.angle
    rate, sizes = angle.diff(x), [f.xreplace({wave: u}).diff(u) for wave in waves]
    turn = sp.pi if isinstance(waves[0], sp.tan | sp.cot) else 2 * sp.pi
    value, rule = {
        "amplitude": (sp.sqrt(sum(size**2 for size in sizes)), "the size of the wave's factor"),
        "period": (turn / abs(rate), f"{inline(turn)} divided by {inline(abs(rate))}"),
        "phase shift": (-angle.subs(x, 0) / rate, f"the {inline(x)} at which {inline(angle)} is 0"),
    }.get(task.feature, (level, "given by the constant term"))
    sheet.step(f"The {task.feature} is {rule}.", to_latex(value))
    sheet.require_verified(f"The {task.feature} of this function could not be confirmed.")
    return sheet.run("value", simplest, value)


def of_formula(sheet: Worksheet, task: OfFormula) -> Answer:
    value = (_of_polynomial if task.feature in POLYNOMIAL_FEATURES else _of_wave)(sheet, task)
    answer = as_asked(sheet, task, value)
    return equated(Y, answer) if task.feature == "midline" else answer

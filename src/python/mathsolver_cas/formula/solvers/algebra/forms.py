"""Logarithms, exponents, radicals and numbers in the form that is asked for."""

from collections.abc import Callable

import sympy as sp

from ....notation import inline, to_latex
from ....topics.algebra.forms import Reshape, Shape, SwitchForm
from ...answers import Answer, answer_of
from ...declined import Declined
from ...lines import Factors, Quotient, Terms, equal
from ...real import require_defined
from ...recipes import laws, trigonometry
from ...recipes.algebra import exact_value
from ...recipes.numbers import rounded
from ...recipes.simplifying import simplest
from ...worksheet import Worksheet, chain
from .writing import (
    as_factor,
    composed,
    equated,
    fraction,
    product,
    raised,
    signed,
    times,
    total,
    written,
)

_MOST_FIGURES = 12
_DE_MOIVRE = "De Moivre's theorem"


def reshape(sheet: Worksheet, task: Reshape) -> Answer:
    require_defined(task.expression)
    is_exact = "notation" not in task.shape and task.shape != "rectangular form"
    if is_exact and (task.places is not None or task.decimal):
        raise Declined("That form is exact, and cannot be rounded.")
    sheet.require_verified(
        f"The formula engine could not bring this into that form ({task.shape})."
    )
    return _SHAPES[task.shape](sheet, task)


def _logarithm(inside: Answer | sp.Expr, base: sp.Expr, is_bare: bool) -> Answer:
    if is_bare or base == sp.E:
        name = "log" if is_bare else "ln"
        return composed(rf"\{name}\left(%s\right)", f"{name}(%s)", inside)
    text = "log_%s(%s)" if base.is_Integer or base.is_Symbol else "log_(%s)(%s)"
    return composed(r"\log_{%s}\left(%s\right)", text, base, inside)


def _expanded_logarithms(sheet: Worksheet, task: Reshape) -> Answer:
    constant, terms = sheet.run("terms", laws.logarithm_terms, task.expression, task.base)
    two, five, ten = map(sp.Integer, (2, 5, 10))
    if two in terms and terms[two] == terms.get(five):  # Books keep log 10 whole.
        terms = {
            ten if inside == two else inside: n for inside, n in terms.items() if inside != five
        }
    if sums := [inside for inside in terms if inside.is_Add]:
        factors = ", ".join(map(inline, sums))
        sheet.step(f"Factorise as far as possible. A sum cannot be split further: {factors}.")
        sheet.notes.append(f"This holds where each factor is positive: {factors}.")
    in_order = sorted(terms.items(), key=lambda term: term[1].could_extract_minus_sign())
    logs = [times(n, _logarithm(inside, task.base, task.is_bare)) for inside, n in in_order]
    is_added = not constant.could_extract_minus_sign()
    answer = total([*signed(constant), *logs] if is_added else [*logs, *signed(constant)])
    sheet.step(
        r"Use $\log(MN) = \log M + \log N$, $\log(M/N) = \log M - \log N$ and "
        r"$\log M^p = p \log M$. A root is a fractional power.",
        str(answer.latex),
    )
    return answer


def _single_logarithm(sheet: Worksheet, task: Reshape) -> Answer:
    constant, terms = sheet.run("terms", laws.logarithm_terms, task.expression, task.base)
    powers = [(inside, n) for inside, n in terms.items()] + [(task.base, constant)] * (
        constant != 0
    )
    if constant != 0:
        own = _logarithm(raised(task.base, constant), task.base, task.is_bare)
        sheet.step("Write the term that has no logarithm as one.", chain(constant, own.latex))
    signs = [n.could_extract_minus_sign() for _, n in powers]
    sizes = [inside ** (-n if s else n) for (inside, n), s in zip(powers, signs, strict=True)]
    logs = [_logarithm(size, task.base, task.is_bare) for size in sizes]
    sheet.step(
        r"With all logarithms to one base, take each multiple inside: $p \log M = \log M^p$.",
        str(total(list(zip(signs, logs, strict=True))).latex),
    )
    inside = sp.Mul(*(inside**n for inside, n in powers))
    answer = _logarithm(inside, task.base, task.is_bare)
    sheet.step(
        r"Use $\log M + \log N = \log(MN)$ and $\log M - \log N = \log(M/N)$.", str(answer.latex)
    )
    return answer


def _quotient(number: sp.Expr, powers: dict[sp.Expr, sp.Expr], *last: Answer) -> Answer:
    """With positive exponents only."""
    above = [written(abs(number.p))] * (abs(number.p) != 1)
    below = [written(number.q)] * (number.q != 1)
    above += [raised(base, n) for base, n in powers.items() if not n.could_extract_minus_sign()]
    below += [raised(base, -n) for base, n in powers.items() if n.could_extract_minus_sign()]
    whole = (
        fraction(product([*above, *last]), product(below)) if below else product([*above, *last])
    )
    return total([(bool(number < 0), whole)])


def _split(powers: dict[sp.Expr, sp.Expr]) -> tuple[sp.Expr, dict[sp.Expr, sp.Expr]]:
    """The rational number among the powers, and the others."""
    whole = {b: n for b, n in powers.items() if b.is_Rational and n.is_Integer}
    return sp.Mul(*(b**n for b, n in whole.items())), {
        b: n for b, n in powers.items() if b not in whole
    }


def _exponents(sheet: Worksheet, task: Reshape) -> Answer:
    f = task.expression
    if f == 0 or (any(part.is_Add for part in sp.preorder_traversal(f)) and not task.positive):
        value = sheet.run("simplified", simplest, f)
        sheet.step("Use $a^{-n} = 1/a^n$, write it as one fraction and cancel.", to_latex(value))
        return answer_of(value)
    answer = _quotient(*_split(sheet.run("powers", laws.prime_powers, f)))
    if task.shape == "rational exponents":
        sheet.step(r"A root is a power: $\sqrt[n]{a^m} = a^{m/n}$.")
    sheet.step(
        "Collect the powers of each base, by $(a^m)^n = a^{mn}$, $a^m a^n = a^{m+n}$ and "
        "$a^0 = 1$. A factor with a negative exponent crosses the bar: $a^{-n} = 1/a^n$.",
        str(answer.latex),
    )
    return answer


def _single_radical(sheet: Worksheet, task: Reshape) -> Answer:
    powers = sheet.run("powers", laws.prime_powers, task.expression)
    if not all(n.is_Rational for n in powers.values()) or task.expression.has(sp.I):
        raise Declined("Only a product of real powers with rational exponents is one radical.")
    sheet.step(
        "Write each root as a power, with numbers in primes, and add the exponents of each base.",
        str(product([raised(base, n) for base, n in powers.items()]).latex),
    )
    index = sp.ilcm(1, 1, *(n.q for n in powers.values()))
    outside = _split({b: sp.floor(n) for b, n in powers.items() if sp.floor(n)})
    if index == 1:
        return _quotient(*outside)
    inside = _quotient(*_split({b: n % 1 * index for b, n in powers.items() if n % 1}))
    latex, text = (r"\sqrt{%s}", "√(%s)") if index == 2 else (rf"\sqrt[{index}]{{%s}}", "")
    root = composed(latex, text or f"(%s)^(1/{index})", inside)
    answer = _quotient(*outside, root)
    sheet.step(
        f"Whole powers stay outside. The fractions that are left have the least common denominator "
        f"{index}, which is the index of the root.",
        str(answer.latex),
    )
    return answer


def _places_of(number: sp.Expr, most: int) -> int | None:
    return next((n for n in range(most) if (number * 10**n).is_Integer), None)


def _scientific_notation(sheet: Worksheet, task: Reshape) -> Answer:
    if task.expression == 0:
        raise Declined("Zero has no scientific notation.")
    mantissa, exponent = sheet.run("parts", laws.scientific, task.expression)
    exact = _places_of(mantissa, _MOST_FIGURES)
    places = task.places if task.places is not None else 3 if exact is None else exact
    if abs(sp.Rational(rounded(mantissa, places))) == 10:
        mantissa, exponent = mantissa / 10, exponent + 1
    digits = sheet.run("digits", rounded, mantissa, places)
    answer = Answer(rf"{digits} \times 10^{{{exponent}}}", f"{digits} × 10^{exponent}")
    is_exact = exact is not None and exact <= places
    move = f"{abs(exponent)} place{'s' * (abs(exponent) != 1)} to the "
    move += "left" if exponent > 0 else "right"
    sheet.step(
        "Leave one nonzero digit before the point."
        + f" The point moves {move}, so the power of 10 is {exponent}." * bool(exponent),
        to_latex(task.expression) + (" = " if is_exact else r" \approx ") + str(answer.latex),
    )
    return answer if is_exact else composed(r"\approx %s", "≈ %s", answer)


def _decimal_notation(sheet: Worksheet, task: Reshape) -> Answer:
    places = _places_of(task.expression, 400) if task.places is None else task.places
    if places is None:
        raise Declined("The decimal does not end: say how many places are wanted.")
    digits = sheet.run("digits", rounded, task.expression, places)
    sheet.step(
        "Each factor of 10 moves the point one place to the right, and each divisor to the left.",
        digits,
    )
    return Answer(digits, digits)


def in_parts(sheet: Worksheet, value: sp.Expr, places: int | None) -> Answer:
    """`a + bi`."""
    real, imaginary = value.as_real_imag()
    if places is None:
        unit = written(sp.I)
        return total([*signed(real), *([times(imaginary, unit)] if imaginary != 0 else [])])
    a, b = (sheet.run("decimal", rounded, part, places) for part in (real, imaginary))
    text = a if imaginary == 0 else f"{a} {'-' if b[0] == '-' else '+'} {b.lstrip('-')}i"
    return Answer(text, text)


def _rectangular_form(sheet: Worksheet, task: Reshape) -> Answer:
    f = task.expression
    below = sp.denom(sp.together(f))
    if sheet.method == _DE_MOIVRE and f.is_Pow and f.exp.is_Integer:
        r, angle = sheet.run("polar", trigonometry.polar, *exact_value(f.base).as_real_imag())
        turn = Terms(
            *(c * g(f.exp * angle, evaluate=False) for c, g in ((1, sp.cos), (sp.I, sp.sin)))
        )
        sheet.step(
            f"The base has the modulus {inline(r)} and the argument {inline(angle)}. "
            f"By De Moivre's theorem, raise the modulus to the power {f.exp}, and multiply the "
            "argument by it.",
            equal(f, Factors(r**f.exp, turn)),
            rule=_DE_MOIVRE,
        )
    elif below.has(sp.I) and below.is_Add:
        sheet.step(f"Multiply above and below by the conjugate, {inline(sp.conjugate(below))}.")
    value = sheet.run("value", exact_value, f)
    answer = in_parts(sheet, value, 4 if task.decimal and task.places is None else task.places)
    sheet.step("Multiply out with $i^2 = -1$, and collect the two parts.", str(answer.latex))
    return answer


def _rational_numerator(sheet: Worksheet, task: Reshape) -> Answer:
    top, bottom = sp.fraction(sp.together(task.expression))
    number, top = top.as_coeff_Mul()
    conjugate, rest = sheet.run("parts", laws.with_rational_numerator, top, bottom / number)
    above, below = sp.fraction(rest)
    sheet.step(
        f"Multiply above and below by {inline(conjugate)}, to make a square or a difference of "
        "squares.",
        equal(
            Quotient(Factors(number * top, conjugate), Factors(bottom, conjugate)),
            Quotient(sp.expand(number * top * conjugate), Factors(bottom, conjugate)),
        ),
    )
    factors = [as_factor(below), as_factor(conjugate)]
    answer = fraction(above, conjugate if below == 1 else product(factors))
    sheet.conclude("Cancel any common factor.", str(answer.latex))
    return answer


_SHAPES: dict[Shape, Callable[[Worksheet, Reshape], Answer]] = {
    "rational numerator": _rational_numerator,
    "expanded logarithms": _expanded_logarithms,
    "single logarithm": _single_logarithm,
    "positive exponents": _exponents,
    "rational exponents": _exponents,
    "single radical": _single_radical,
    "scientific notation": _scientific_notation,
    "decimal notation": _decimal_notation,
    "rectangular form": _rectangular_form,
}


def switch_form(sheet: Worksheet, task: SwitchForm) -> Answer:
    if task.to_logarithm:
        answer = equated(_logarithm(task.power, task.base, False), task.exponent)
    else:
        power = raised(task.base, task.exponent)
        one = composed("%s^{1}", "%s^1", power)
        answer = equated(one if task.exponent == 1 else power, task.power)
    sheet.step(
        rf"$b^a = c$ says the same as $\log_b c = a$. Here $b$ is {inline(task.base)}, "
        f"$a$ is {inline(task.exponent)} and $c$ is {inline(task.power)}.",
        str(answer.latex),
    )
    return answer

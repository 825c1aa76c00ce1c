"""An expression in a named form: it must be equal, and what is written must have that form."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import sympy

from ...answers.shapes import Answer
from ...notation import Node, value_of
from ...proving.constants import is_zero, sign
from ...topics.algebra.forms import Reshape, Shape, logarithm_base
from ...topics.written_form import form_fault, terms_of, unsigned
from ..claims import APPROXIMATION, Claim, scalar_claim
from ..findings import Passed, Refuted, Unchecked, proved
from ..holes import partial_parts, require_no_hole
from ..identities import same_function
from ..numbers import shown_value

_LEAST_FIGURES = 3


def has_arithmetic_left(tree: Node, powers: bool = True) -> bool:
    """As in 2 + 3 + i and 4x/2. Without `powers`, the 3² of a circle's equation may stay."""
    for node in tree.walk():
        if node.kind not in ("add", "multiply", "divide", "root", *["power"] * powers):
            continue
        values = [value_of(child) for child in node.children]
        if node.kind == "divide":
            top, bottom = (value.as_coeff_Mul()[0] for value in values)
            if top.is_Integer and bottom.is_Integer and sympy.igcd(top, bottom) > 1:
                return True
        elif node.kind in ("root", "power"):
            if value_of(node).is_Rational:
                return True
        elif sum(bool(value.is_Rational) for value in values) > 1:
            return True
    return False


def _logarithms(tree: Node) -> list[Node]:
    return [node for node in tree.walk() if logarithm_base(node, sympy.E) is not None]


def _exponents(tree: Node) -> list[sympy.Expr]:
    return [value_of(node.children[1]) for node in tree.walk() if node.kind == "power"]


def _expanded_logarithms(task: Reshape, claim: Claim) -> Iterator[str]:
    logarithms = _logarithms(claim.tree)
    insides = [value_of(node.children[0]) for node in logarithms]
    if len(set(insides)) < len(insides):
        yield "like terms are not collected"
    for node, inside in zip(logarithms, insides, strict=True):
        written = node.children[0].unwrapped()
        if inside.is_number:
            if inside.is_Rational and (not inside.is_Integer or _holds_the_base(inside, task)):
                yield "the logarithm of a number in it can be worked out"
        elif (
            written.kind in ("multiply", "divide", "power", "root")
            or written.text == "exp"
            or (inside.is_Add and not sympy.factor(inside).is_Add)
        ):
            yield "a logarithm in it expands further"


def _holds_the_base(number: sympy.Expr, task: Reshape) -> bool:
    is_multiple = task.base.is_Integer and number % task.base == 0
    return bool(is_multiple or sympy.log(number, task.base).is_Rational)


def _single_logarithm(_: Reshape, claim: Claim) -> Iterator[str]:
    logarithms = _logarithms(claim.tree)
    if logarithms != [claim.tree.unwrapped()] and not (claim.value.is_Rational and not logarithms):
        yield "it is not a single logarithm"
    if has_arithmetic_left(claim.tree, powers=False):
        yield "its numbers are not worked out"


def _is_monomial(value: sympy.Expr) -> bool:
    bases = (factor.as_base_exp() for factor in sympy.Mul.make_args(value))
    return all(base.is_Atom and exponent.is_Rational for base, exponent in bases)


def _uncombined(task: Reshape, claim: Claim) -> Iterator[str]:
    letters = [node.text for node in claim.tree.walk() if node.kind == "symbol"]
    if not _is_monomial(sympy.expand_power_base(claim.value, force=True)):
        if fault := form_fault(task, claim.value, claim.tree):
            yield fault.reason
        return
    if len(letters) > len(claim.value.free_symbols | claim.value.atoms(sympy.NumberSymbol)):
        yield "the powers of a letter are not combined"
    for node in claim.tree.walk():
        if node.kind == "power" and node.children[0].unwrapped().kind not in ("symbol", "number"):
            yield "a power of a product is not multiplied out"
    numbers = [value_of(each) for each in _coefficients(claim.tree)]
    rational = [abs(each) for each in numbers if each.is_Rational and each != 1]
    coefficient = abs(claim.value.as_coeff_Mul()[0])
    is_lowest = sorted(rational) == sorted({coefficient.p, coefficient.q} - {1})
    # A book leaves 2^20 as it is, but not 3^2.
    if not is_lowest or (max(rational, default=0) <= 100 and has_arithmetic_left(claim.tree)):
        yield "its numbers are not worked out"


def _coefficients(tree: Node) -> Iterator[Node]:
    tree = unsigned(tree)
    if tree.kind in ("multiply", "divide"):
        for child in tree.children:
            yield from _coefficients(child)
    elif not tree.names():
        yield tree


def _is_compound(tree: Node) -> bool:
    """Whether a letter is divided by within a fraction."""
    fractions = [node for node in tree.walk() if node.kind == "divide"]
    inner = (node for each in fractions for side in each.children for node in side.walk())
    return any(node.kind == "divide" and node.children[1].names() for node in inner)


def _positive_exponents(task: Reshape, claim: Claim) -> Iterator[str]:
    for exponent in _exponents(claim.tree):
        if exponent.is_nonpositive or (exponent.is_Mul and exponent.could_extract_minus_sign()):
            yield "an exponent in it is not positive"
    if _is_compound(claim.tree):
        yield "it is a fraction of fractions"
    yield from _uncombined(task, claim)


def _rational_exponents(_: Reshape, claim: Claim) -> Iterator[str]:
    if any(node.kind == "root" or node.text in ("sqrt", "cbrt") for node in claim.tree.walk()):
        yield "it has a radical sign"
    letters = [node.text for node in claim.tree.walk() if node.kind == "symbol"]
    is_monomial = _is_monomial(sympy.expand_power_base(claim.value, force=True))
    if is_monomial and len(letters) > len(set(letters)):
        yield "the powers of a letter are not combined"
    powers = (node for node in claim.tree.walk() if node.kind == "power")
    if any(node.children[0].unwrapped().kind == "power" for node in powers):
        yield "a power of a power is not worked out"


def _single_radical(_: Reshape, claim: Claim) -> Iterator[str]:
    roots = [node for node in claim.tree.walk() if node.kind == "root"]
    if len(roots) > 1 or not all(each.is_Integer for each in _exponents(claim.tree)):
        yield "it is not written with one radical sign"
    for node in claim.tree.walk():
        if node.kind == "divide" and any(n.kind == "root" for n in node.children[1].walk()):
            yield "a root is left in a denominator"
    for root in roots:
        radicand, *index = map(value_of, root.children)
        degree, (number, rest) = (*index, 2)[0], radicand.as_coeff_Mul()
        powers = [f.as_base_exp()[1] for f in sympy.Mul.make_args(rest) if f != 1]
        powers += sympy.factorrat(abs(number), limit=10**5).values()
        if not all(0 < power < degree for power in powers):
            yield "a factor can be taken out of the root"
        elif sympy.igcd(degree, 0, *powers) > 1:
            yield "the index of the root can be reduced"


def _decimal_notation(_: Reshape, claim: Claim) -> Iterator[str]:
    tree = unsigned(claim.tree)
    if tree.kind != "number" or "e" in tree.text.lower():
        yield "it is not a plain decimal"


def has_one_plain_i(tree: Node) -> bool:
    """At most one, and not in a denominator or a power."""
    units = [node for node in tree.walk() if node.kind == "symbol" and node.text == "i"]
    inside = [node.children[1] for node in tree.walk() if node.kind == "divide"]
    inside += [node for node in tree.walk() if node.kind == "power"]
    return len(units) <= 1 and not any("i" in node.names() for node in inside)


def _rectangular_form(_: Reshape, claim: Claim) -> Iterator[str]:
    terms = terms_of(claim.tree)
    parts = [value_of(term).as_real_imag() for term in terms]
    if not has_one_plain_i(claim.tree):
        yield "it is not of the form a + bi"
    if any(real != 0 and imaginary != 0 for real, imaginary in parts):
        yield "its real and imaginary parts are not apart"
    functions = (n for n in claim.tree.walk() if n.kind == "function")
    if has_arithmetic_left(claim.tree) or any(
        not value_of(node).atoms(sympy.Function) for node in functions
    ):
        yield "it is not worked out"


def _rational_numerator(_: Reshape, claim: Claim) -> Iterator[str]:
    tree = unsigned(claim.tree)
    top = tree.children[0] if tree.kind == "divide" else tree
    if any(n.kind == "root" for n in top.walk()) or not all(n.is_Integer for n in _exponents(top)):
        yield "a root is left in its numerator"
    if _is_compound(tree):
        yield "it is a fraction of fractions"


_FAULTS: dict[Shape, Callable[[Reshape, Claim], Iterator[str]]] = {
    "rational numerator": _rational_numerator,
    "expanded logarithms": _expanded_logarithms,
    "single logarithm": _single_logarithm,
    "positive exponents": _positive_exponents,
    "rational exponents": _rational_exponents,
    "single radical": _single_radical,
    "decimal notation": _decimal_notation,
    "rectangular form": _rectangular_form,
}


def _mantissa(tree: Node) -> str | None:
    """The digits of the a in a × 10ⁿ."""
    tree = unsigned(tree)
    if tree.kind == "number":
        return tree.text.lower().partition("e")[0] if "e" in tree.text.lower() else None
    if tree.kind != "multiply" or len(tree.children) != 2:
        return None
    digits, power = map(unsigned, tree.children)
    is_ten = power.kind == "power" and power.children[0].text == "10"
    is_plain = digits.kind == "number" and digits.text.replace(".", "").isdigit()
    return digits.text if is_plain and is_ten and value_of(power.children[1]).is_Integer else None


def _check_scientific(task: Reshape, claim: Claim) -> Passed:
    """Places count in the mantissa, so this is not the usual test of a rounding."""
    true, digits = task.expression, _mantissa(claim.tree)
    if digits is None or not claim.value.is_Rational or not 1 <= sympy.Rational(digits) < 10:
        same_function(true, claim, replace(task, places=None, decimal=False), "the number")
        raise Unchecked("the value is right, but it is not a × 10ⁿ with 1 ≤ |a| < 10")
    places = len(digits.partition(".")[2])
    if task.places not in (None, places):
        raise Unchecked(f"the answer is not given to {task.places} places")
    found = f"the number is {shown_value(true)}"
    if is_zero(true - claim.value):
        return proved(f"{found}, and the answer equals it and is in scientific notation")
    unit = abs(claim.value) / sympy.Rational(digits) / 10**places
    if sign(abs(true - claim.value) - unit) == 1:
        raise Refuted(f"{found}, and the answer is not")
    ends = true.is_Rational and set(sympy.primefactors(true.q, limit=5)) <= {2, 5}
    is_long = task.places is not None or (places + 1 >= _LEAST_FIGURES and not ends)
    if not is_long or sign(unit / 2 - abs(true - claim.value)) not in (0, 1):
        raise Unchecked(f"{found}: the answer is near it, but cut short")
    return proved(f"{found}, and {APPROXIMATION}")


def check_reshaped(task: Reshape, answer: Answer) -> Passed:
    claim = scalar_claim(answer, task, task.expression, "one expression")
    if getattr(answer, "unit", None):
        raise Unchecked("the answer has a unit, and the question has none")
    if task.shape == "scientific notation":
        return _check_scientific(task, claim)
    given, where = task.guards, ""
    if task.shape == "expanded logarithms":
        # ln(x² - 1) is ln(x - 1) + ln(x + 1) only where the factors are positive.
        given += tuple(_logarithms_of_factors(task))
        where = " where the factors are positive"
    equal = same_function(task.expression, claim, task, "the expression", given)
    if APPROXIMATION in equal.detail and task.places is None and not task.decimal:
        raise Unchecked("the answer is a decimal near the value, and not the form asked for")
    for fault in _FAULTS[task.shape](task, claim):
        raise Unchecked(f"the answer has the right value, but {fault}")
    parts = partial_parts(claim.tree, claim.value)
    require_no_hole(parts, (task.expression, *given), task.positive, "the expression")
    return replace(equal, detail=f"{equal.detail}{where}, and it has the form asked for")


def _logarithms_of_factors(task: Reshape) -> Iterator[sympy.Expr]:
    """Each factor with the sign that it is written with: 1 - x stays 1 - x."""
    pending = [each.args[0] for each in task.guards if isinstance(each, sympy.log)]
    while pending:
        part = pending.pop()
        if part.is_Mul or part.is_Pow:
            pending += part.args if part.is_Mul else [part.base]
        elif part.is_Add and not (product := sympy.factor(part)).is_Add:
            number, factors = product.as_coeff_mul()
            pending += [-factors[0], *factors[1:]] if number < 0 else factors
        elif part.is_Add:
            yield sympy.log(part, evaluate=False)

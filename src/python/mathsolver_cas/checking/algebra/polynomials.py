"""Division with remainder, common factors and multiples, and polynomials with given roots."""

import re
from functools import reduce

import sympy
from sympy import Expr

from ...answers.shapes import Answer, Multiplicity, Statement, Value, Verbatim, items_of, remarks_in
from ...answers.tidying import tidy
from ...notation import Node, read_tree, value_of
from ...proving.constants import is_zero
from ...proving.identities import is_identically_zero
from ...topics.algebra.curves import WithRoots
from ...topics.algebra.forms import CommonMeasure, Divide, SwitchForm, parts_of_statement
from ...topics.algebra.functions import Zeros
from ...topics.written_form import terms_of, unsigned
from ..claims import claim_of, scalar_claim, unreadable
from ..equations import is_empty
from ..findings import Passed, Refuted, Unchecked, proved, shown
from ..identities import same_function
from ..solutions import check_solutions
from .captions import captioned, read_piece
from .comparing import require_nothing_cancelled

_WITH_REMAINDER = re.compile(
    r"(.+?)[,\s]+(?:R|\x01R|\x01?(?:with )?remainder(?: of)?)\s*(?![=:\s])(.+)"
)


def _polynomial(text: str, task: Divide) -> Expr:
    x, answer = task.variable, read_piece(text, task)
    value = scalar_claim(answer, task, x, "a polynomial").value
    if remarks_in(answer) or value.free_symbols - {x} or not value.is_polynomial(x):
        raise unreadable(answer, "a polynomial")
    return value


def _require_division(task: Divide, quotient: Expr, remainder: Expr) -> Passed:
    x = task.variable
    rebuilt = sympy.expand(task.divisor * quotient + remainder)
    if sympy.expand(rebuilt - task.dividend) != 0:
        raise Refuted(f"divisor × quotient + remainder is {shown(rebuilt)}, and not the dividend")
    if sympy.degree(remainder, x) >= sympy.degree(task.divisor, x):
        raise Refuted(f"the remainder {shown(remainder)} can be divided further")
    return proved(
        "divisor × quotient + remainder is the dividend, and the remainder is of lower degree"
    )


def _from_product(task: Divide, tree: Node) -> tuple[Expr, Expr] | None:
    """The q and r of `(divisor)(q) + r`."""
    first = tree.unwrapped().children[0] if tree.unwrapped().kind == "add" else tree.unwrapped()
    factors = [value_of(each) for each in first.children] if first.kind == "multiply" else []
    for index, factor in enumerate(factors):
        if sympy.expand(factor - task.divisor) == 0:
            quotient = sympy.Mul(*factors[:index], *factors[index + 1 :])
            return quotient, sympy.expand(value_of(tree) - value_of(first))
    return None


def check_division(task: Divide, answer: Verbatim) -> Passed:
    try:
        return _check_division(task, tidy(answer.text))
    except Refuted as finding:
        if re.search(r"\.\d\d", answer.text):
            raise Unchecked(f"{finding}, but the answer's decimals may be rounded") from None
        raise


def _check_division(task: Divide, text: str) -> Passed:
    x = task.variable
    if pieces := captioned(text, ["quotient", "remainder"]):
        return _require_division(task, *(_polynomial(piece, task) for piece in pieces))
    if pair := _WITH_REMAINDER.fullmatch(text):
        return _require_division(task, *(_polynomial(piece, task) for piece in pair.groups()))
    if task.only_quotient:
        quotient = _polynomial(text, task)
        rest = sympy.expand(task.dividend - task.divisor * quotient)
        return _require_division(task, quotient, rest)
    read = read_piece(text, task)
    if remarks_in(read):
        raise Unchecked(f"“{remarks_in(read)[0].text}” could not be tested")
    is_restated = isinstance(read, Statement) and sympy.expand(read.left - task.dividend) == 0
    if isinstance(read, Statement) and is_restated and read.sign == "=" and read.tree:
        parts = _from_product(task, read.tree)
        if parts is None or not all(part.is_polynomial(x) for part in parts):
            raise unreadable(read, "divisor × quotient + remainder")
        return _require_division(task, *parts)
    fraction = task.dividend / task.divisor
    claim = scalar_claim(read, task, x, "a quotient and a remainder")
    if claim.value.is_polynomial(x) and claim.value.free_symbols <= {x}:
        left = sympy.degree(task.dividend - task.divisor * claim.value, x)
        if left in range(sympy.degree(task.divisor, x)):
            raise Unchecked("the answer is the quotient, but leaves out the remainder")
    same_function(fraction, claim, task, "the fraction")
    for term in terms_of(claim.tree):
        written = unsigned(term)
        below = [n.children[1] for n in written.walk() if n.kind == "divide"]
        divisors = [value_of(each) for each in below if each.names()]
        value = value_of(written)
        if divisors or not value.is_polynomial(x):
            top, bottom = value.as_numer_denom()
            if sympy.degree(top, x) >= sympy.degree(bottom, x):
                raise Unchecked("the answer has the right value, but a fraction divides further")
            if sympy.rem(task.divisor, sympy.Mul(bottom if len(divisors) != 1 else divisors[0]), x):
                raise Unchecked("the answer has the right value, but a new denominator")
    return proved("the answer equals the fraction, and is a polynomial plus a proper fraction")


def _cofactors(multiples: list[Expr], factors: list[Expr], letters: list[Expr]) -> list[Expr]:
    found = []
    for multiple, factor in zip(multiples, factors, strict=True):
        quotient, rest = sympy.div(multiple, factor, *letters, domain=sympy.QQ)
        if rest != 0 or sympy.Poly(quotient, *letters).domain != sympy.ZZ:
            raise Refuted(f"{shown(factor)} does not divide {shown(multiple)}")
        found.append(quotient)
    return found


def _require_measure(task: CommonMeasure, value: Expr) -> None:
    given = list(task.polynomials)
    letters = sorted(sympy.Tuple(*given, value).free_symbols, key=str) or [sympy.Dummy()]
    if value == 0 or not value.is_polynomial() or sympy.Poly(value, *letters).domain != sympy.ZZ:
        raise Unchecked("the answer is not a polynomial with whole coefficients")
    if value.is_negative:
        raise Unchecked("the answer is a negative number")
    copies = [value] * len(given)
    pair = (given, copies) if task.greatest else (copies, given)
    spare = reduce(sympy.gcd, _cofactors(*pair, letters))
    if spare not in (1, -1):
        raise Refuted(
            f"the answer {'lacks' if task.greatest else 'can lose'} the factor {shown(spare)}"
        )


def check_common_measure(task: CommonMeasure, answer: Answer) -> Passed:
    known = sympy.Tuple(*task.polynomials, *task.numerators)
    if not task.numerators:
        _require_measure(task, scalar_claim(answer, task, known, "a polynomial").value)
        return proved("each division is exact, and the quotients have no common factor")
    items = items_of(answer)
    if len(items) != len(task.numerators):
        raise unreadable(answer, f"{len(task.numerators)} fractions")
    below = set()
    for item, top, bottom in zip(items, task.numerators, task.polynomials, strict=True):
        claim = scalar_claim(item, task, known, "a fraction")
        written = unsigned(claim.tree)
        if written.kind != "divide" or not is_identically_zero(claim.value - top / bottom):
            raise Unchecked(
                f"{shown(claim.value)} is not a fraction equal to {shown(top / bottom)}"
            )
        below.add(sympy.expand(value_of(written.children[1])))
    if len(below) > 1:
        raise Refuted("the fractions do not have the same denominator")
    _require_measure(task, below.pop())
    return proved("each fraction keeps its value, and their denominator is the least common one")


def check_switched_form(task: SwitchForm, answer: Verbatim) -> Passed:
    tree, true = read_tree(tidy(answer.text)), (task.base, task.exponent, task.power)
    parts = parts_of_statement(tree, task.bare_base, task.to_logarithm)
    if parts is None:
        raise Unchecked("the answer is not an equation in the form asked for")
    for name, ours, theirs in zip(("base", "exponent", "power"), true, parts, strict=True):
        if not is_identically_zero(ours - theirs):
            raise Unchecked(f"the {name} is {shown(ours)}, and in the answer it is {shown(theirs)}")
    return proved("the answer has the same base, exponent and power")


def _claimed_polynomial(task: WithRoots, answer: Answer) -> Expr:
    require_nothing_cancelled(answer)
    if isinstance(answer, Statement) and answer.sign == "=" and task.is_equation:
        return answer.left - answer.right
    if isinstance(answer, Value) and not task.is_equation and answer.name != "x":
        return claim_of(answer, task).value
    raise unreadable(answer, "an equation" if task.is_equation else "a polynomial")


def check_with_roots(task: WithRoots, answer: Answer) -> Passed:
    value = _claimed_polynomial(task, answer)
    if len(value.free_symbols) != 1 or not value.is_polynomial():
        raise Unchecked("the answer is not a polynomial in one letter")
    (x,) = value.free_symbols
    if sympy.degree(value, x) != len(task.roots):
        raise Unchecked(f"the answer is not of degree {len(task.roots)}")
    polynomial = sympy.Poly(value, x)
    for root in dict.fromkeys(task.roots):
        for order in range(task.roots.count(root)):
            vanishes = is_zero(sympy.diff(value, x, order).subs(x, root))
            if not vanishes:
                fault = f"{shown(root)} is not a root" + " as often as it should be" * (order > 0)
                is_sure = vanishes is False and not answer.decimals
                raise Refuted(fault) if is_sure else Unchecked(f"perhaps {fault}")
    if task.leading is not None and not is_zero(polynomial.LC() - task.leading):
        raise Refuted(f"the leading coefficient is {shown(polynomial.LC())}")
    if task.point is not None and not is_zero(value.subs(x, task.point[0]) - task.point[1]):
        raise Unchecked(f"the graph does not seem to pass through {shown(task.point)}")
    for each in map(sympy.expand, polynomial.all_coeffs() if task.coefficients else ()):
        if not getattr(each, f"is_{task.coefficients}"):
            raise Unchecked(f"the coefficient {shown(each)} is not {task.coefficients}")
    return proved("the answer has the degree asked for, and is zero at each root")


def check_zeros(task: Zeros, answer: Answer) -> Passed:
    """The multiplicities themselves are tested as any remark is."""
    passed = check_solutions(task, answer)
    for item in () if is_empty(answer) else items_of(answer):
        if not any(isinstance(each, Multiplicity) and each.count for each in item.remarks):
            raise Unchecked("the zeros are right, but not each has its multiplicity")
    return passed

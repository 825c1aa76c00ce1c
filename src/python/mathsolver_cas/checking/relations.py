"""Whether a number is admitted by a question: inside its domain and its stated restrictions."""

import operator
from collections.abc import Iterable

from mpmath import mp
from sympy import Expr, Symbol
from sympy.core.relational import Relational

from ..numeric.evaluation import Number, Undefined, Values, evaluator
from ..numeric.sampling import Point, defined_value, difference, value_at

# Fewer digits than any zero is found to, so that a function vanishes exactly at its found zero.
_COARSE_DIGITS = 36
_TESTS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def gap_of(relation: Relational) -> Expr:
    return difference(relation.lhs, relation.rhs)


def _satisfies(relation: Relational, gap: Number | None) -> bool:
    if gap is None or (mp.im(gap) and relation.rel_op not in ("==", "!=")):
        return False
    return bool(_TESTS[relation.rel_op](gap, 0))


def holds_exactly(relation: Relational, point: Point, real: bool = True) -> bool:
    return _satisfies(relation, value_at(gap_of(relation), point, real))


def coarse_value(expression: Expr, values: Values, real: bool = True) -> Number | None:
    with mp.workdps(_COARSE_DIGITS):
        try:
            return evaluator(expression, real)({name: +value for name, value in values.items()})
        except Undefined:
            return None


def admits(
    values: Values, defined: Iterable[Expr], relations: Iterable[Relational], real: bool = True
) -> bool:
    """For numbers that were found numerically."""
    return all(coarse_value(part, values, real) is not None for part in defined) and all(
        _satisfies(relation, coarse_value(gap_of(relation), values, real)) for relation in relations
    )


def span_of(restrictions: Iterable[Relational], x: Symbol) -> tuple[Number, Number]:
    """The bounds that restrictions such as 0 <= x < 2π put on x."""
    low, high = -mp.inf, mp.inf
    for relation in restrictions:
        if relation.rel_op in ("==", "!="):
            continue
        if relation.gts == x and relation.lts.is_number and relation.lts.is_finite:
            low = max(low, defined_value(relation.lts))
        if relation.lts == x and relation.gts.is_number and relation.gts.is_finite:
            high = min(high, defined_value(relation.gts))
    return low, high

"""Exact numbers: rounding them, and telling their signs."""

import sympy as sp


def rounded(value: sp.Expr, places: int) -> str:
    """The value to so many decimal places, with halves rounded away from zero."""
    units = int(sp.floor(abs(value) * 10**places + sp.Rational(1, 2)))
    digits = str(units).rjust(places + 1, "0")
    sign = "-" if units and value.evalf() < 0 else ""
    return sign + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def sign_at(expression: sp.Expr, point: dict[sp.Symbol, sp.Expr]) -> int | None:
    """The sign at a point: -1, 0 or 1, or None where the value is not a real number."""
    coarse, fine = (
        expression.subs({x: v if v.is_Rational else v.evalf(n) for x, v in point.items()}).evalf(n)
        for n in (25, 50)
    )
    if fine == 0:
        return 0
    if not (fine.is_finite and coarse.is_finite):
        return None
    if abs(fine - coarse) > abs(fine) / 1000:  # Only rounding error is left: a zero or a pole.
        return 0 if abs(fine) < 1 else None
    return int(sp.sign(sp.re(fine))) if abs(sp.im(fine)) < abs(fine) / 10**20 else None


def holds(relations: list[sp.Rel], point: dict[sp.Symbol, sp.Expr]) -> bool:
    """Whether every relation is defined and true at the point."""
    for relation in relations:
        sign = sign_at(relation.lhs - relation.rhs, point)
        if sign is None or not relation.func(sign, 0):
            return False
    return True

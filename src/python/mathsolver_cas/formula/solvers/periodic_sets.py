"""Sets of real numbers that repeat, such as the solutions of sin x > 1/2."""

from collections.abc import Callable

import sympy as sp
from sympy.core.relational import Relational

from ...notation import inline, to_latex, to_text
from ..answers import NO_SOLUTION, Answer, is_approximate
from ..declined import Declined
from ..real import edges, gap, with_real_roots
from ..real_roots import breakpoints, listed, same, shared_period
from ..recipes.equations import where_true
from ..worksheet import Worksheet

_Piece = tuple[sp.Expr, sp.Expr, bool, bool]


def period_of(tests: list[Relational], x: sp.Symbol) -> sp.Expr | None:
    return shared_period([gap(test) for test in tests], x)


def _pieces(region: sp.Set, period: sp.Expr) -> list[_Piece]:
    """Of one period, with the last joined to the first where they meet."""
    pieces: list[_Piece] = []
    for part in region.args if isinstance(region, sp.Union) else [region]:
        is_interval = isinstance(part, sp.Interval)
        pieces += [tuple(part.args)] if is_interval else [(p, p, False, False) for p in part]
    pieces.sort(key=lambda piece: piece[0].evalf())
    first, last = pieces[0], pieces[-1]
    if len(pieces) > 1 and first[0] == 0 and not first[2] and last[1] == period:
        return [(last[0] - period, first[1], last[2], first[3]), *pieces[1:-1]]
    return pieces


def _with_least_period(pieces: list[_Piece], period: sp.Expr) -> tuple[list[_Piece], sp.Expr]:
    for count in range(1, len(pieces)):
        step = period * count / len(pieces)
        if len(pieces) % count == 0 and all(
            same(a[0] + step, b[0]) and same(a[1] + step, b[1]) and a[2:] == b[2:]
            for a, b in zip(pieces, pieces[count:], strict=False)
        ):
            return pieces[:count], step
    return pieces, period


def periodic_set(
    sheet: Worksheet, tests: list[Relational], x: sp.Symbol, period: sp.Expr
) -> Answer:
    functions = [gap(test) for test in tests]
    functions += [edge for f in functions for edge in edges(f, x)]
    points = breakpoints(sheet, [*functions, x, x - period], x, (sp.S.Zero, period))
    within = [*map(with_real_roots, tests), sp.Ge(x, 0), sp.Lt(x, period)]
    region = sheet.run("one_period", where_true, within, x, points)
    sheet.step(
        f"Everything repeats every {inline(period)}, so look at one period. In it, a sign can "
        "change only at a zero or an edge of the domain.",
        listed(x, points),
    )
    sheet.step("Test each of these points, and one point between each two.", to_latex(region))
    if region is sp.S.EmptySet:
        return NO_SOLUTION
    if region == sp.Interval.Ropen(0, period):
        return Answer(r"\mathbb{R}", f"every real {x}")
    if is_approximate(region):
        raise Declined("The ends repeat for ever and have no closed form: give a range.")
    pieces, step = _with_least_period(_pieces(region, period), period)
    n = sp.Symbol("k" if x.name == "n" else "n")
    sheet.step(f"Add every multiple of {inline(step)}: {inline(n)} is any integer.")
    sheet.require_verified("The pattern of the solutions could not be confirmed.")

    def union(
        printer: Callable[[sp.Expr], str], cup: str, left: str, right: str, brace: str
    ) -> str:
        texts = []
        for low, high, left_open, right_open in pieces:
            ends = [f"{printer(e)} + " * (e != 0) + printer(step * n) for e in (low, high)]
            if low == high:
                texts.append(f"{left}{brace}{{{ends[0]}{right}{brace}}}")
            else:
                opening, closing = "[("[bool(left_open)], "])"[bool(right_open)]
                texts.append(f"{left}{opening}{', '.join(ends)}{right}{closing}")
        return cup.join(texts)

    latex = union(to_latex, r" \cup ", r"\left", r"\right", "\\")
    text = union(to_text, " ∪ ", "", "", "")
    return Answer(rf"{latex}, \quad {n} \in \mathbb{{Z}}", f"{to_text(x)} ∈ {text}, {n} ∈ ℤ")

"""Definite integrals whose value is a number."""

from itertools import pairwise

import sympy as sp

from ...notation import inline
from ...topics.integrals import Integrate
from .. import giac
from ..answers import (
    Answer,
    answer_of,
    as_asked,
    in_words,
    is_finished,
    with_decimal,
    with_decimal_text,
)
from ..corners import MOST_PIECES_SHOWN, formulas_on
from ..declined import Declined
from ..lines import Tested, equal
from ..real import SWITCHES, domain_conditions, edges, has_jumps, is_odd_root, with_real_roots
from ..real_roots import Window, breakpoints, same
from ..recipes import calculus as recipes
from ..recipes.equations import point_between
from ..recipes.numbers import holds
from ..recipes.piecewise import formulas_near
from ..working.integrals import evaluated
from ..worksheet import Worksheet, chain, within
from .antiderivatives import antiderivative

_SECONDS = 5


def definite_integral(
    sheet: Worksheet,
    task: Integrate,
    f: sp.Expr,
    x: sp.Symbol,
    start: sp.Expr,
    end: sp.Expr,
    draws: bool = True,
) -> Answer:
    if start > end:
        sheet.step(
            "Exchanging the bounds changes the sign.",
            equal(sp.Integral(f, (x, start, end)), sp.Integral(-f, (x, end, start))),
        )
        f, start, end = -f, end, start
    points = split_points(sheet, f, x, start, end)
    with sheet.draft() as keep:
        rest = f if task.ruled_out else _without_odd_part(sheet, f, x, points)
        if (pieces := _exact_pieces(sheet, rest, x, points)) is not None:
            keep()
    if draws:
        with sheet.figure_for(task):
            _draw(sheet, task, f, x, (start, end))
    if pieces is not None and not all(piece.is_finite and is_finished(piece) for piece in pieces):
        return _divergence(sheet, pieces)
    if pieces is None:
        return as_asked(sheet, task, _numerically(sheet, f, x, points))
    value = sheet.run("value", recipes.total, pieces)
    estimate = within(1.5, recipes.quadrature, with_real_roots(f), x, points)
    if estimate is not None and abs(value.evalf(20) - estimate) > abs(estimate) / 1e9:
        sheet.require_verified(
            "The exact value of the integral disagrees with numerical integration.", by_proof=True
        )
    whole = sp.Integral(f, (x, start, end))
    line = equal(whole, value, decimal=True)
    is_confirmed = estimate is not None and abs(value.evalf(20) - estimate) <= abs(estimate) / 1e9
    sheet.step("So the integral is:", Tested(line.latex(), lambda: is_confirmed or None))
    return with_decimal_text(as_asked(sheet, task, value))


def split_points(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, start: sp.Expr, end: sp.Expr
) -> list[sp.Expr]:
    """The bounds, with every pole and corner between them, in increasing order."""
    low, high = sorted([start, end])
    inside = breakpoints(Worksheet(), edges(f, x), x, (low, high))
    inside = [p for p in inside if not any(b.is_finite and same(p, b) for b in (low, high))]
    conditions = [with_real_roots(condition) for condition in domain_conditions(f)]
    if not all(holds(conditions, {x: point_between(*p)}) for p in pairwise([low, *inside, high])):
        raise Declined("The integrand is not real over the whole range of integration.")
    if (low, high) == (-sp.oo, sp.oo) and not inside:
        sheet.step("Each infinite end must converge by itself, so split the integral at 0.")
        return [low, sp.Integer(0), high]
    if inside:
        places = ", ".join(map(inline, inside[:MOST_PIECES_SHOWN]))
        places += " and so on" * (len(inside) > MOST_PIECES_SHOWN)
        sheet.step(f"The integrand has a pole or a corner at {places}: split the integral there.")
    return [low, *inside, high]


def _without_odd_part(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, points: list[sp.Expr]) -> sp.Expr:
    """Odd terms add nothing over a symmetric interval, if there is no pole, even at an end."""
    low, high = points[0], points[-1]
    is_symmetric = high.is_finite and high != 0 and low == -high
    if not is_symmetric or sheet.method or f.is_polynomial(x) or has_jumps(f, x):
        return f
    terms = sp.Add.make_args(f)
    terms = [part for term in terms for part in sp.Add.make_args(sp.expand_mul(term, deep=False))]
    odd, rest = (sp.Add(*each) for each in sp.sift(terms, lambda t: t.subs(x, -x) == -t, True))
    conditions = [with_real_roots(condition) for condition in domain_conditions(f)]
    if odd == 0 or not all(holds(conditions, {x: point}) for point in points):
        return f
    if not all(odd.subs(x, point).is_finite for point in (0, *points)):
        return f
    sheet.step(
        f"The interval is symmetric about 0, and {inline(odd)} is odd, so its integral is 0.",
        Tested(
            chain(
                sp.Integral(f, (x, low, high)),
                sp.Integral(rest, (x, low, high)) if rest != 0 else 0,
            ),
            equal(odd.subs(x, -x), rest - f).test,
        ),
        rule="symmetry",
    )
    return rest


def _exact_pieces(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, points: list[sp.Expr]
) -> list[sp.Expr] | None:
    """The integral over each stretch, in any order."""
    if points[0] == points[-1] or f == 0:
        return [sp.Integer(0)]
    if any(point.has(sp.Float) for point in points):
        return None
    stretches = list(pairwise(points))
    with sheet.draft() as keep:
        forms = formulas_on(sheet, f, x, stretches) if f.has(*SWITCHES) else [f] * len(stretches)
        pieces = []
        for form in dict.fromkeys(forms):
            own = [ends for ends, each in zip(stretches, forms, strict=True) if each == form]
            found = [sp.Integer(0)] if form == 0 else _over_stretches(sheet, form, x, own)
            if found is None:
                return None
            pieces += found
        keep()
        return pieces


def _over_stretches(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, stretches: list[Window]
) -> list[sp.Expr] | None:
    for method in sheet.routes([_by_fundamental_theorem, _by_sympy, _by_giac], f):
        with sheet.draft() as keep:
            pieces = within(2 * _SECONDS, method, sheet, f, x, stretches)
            if pieces is not None and all(is_finished(p) or p.has(sp.AccumBounds) for p in pieces):
                keep()
                return pieces
    return None


def _by_fundamental_theorem(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, stretches: list[Window]
) -> list[sp.Expr] | None:
    if not all(root.base == x and stretches[0][0] >= 0 for root in f.find(is_odd_root)):
        return None
    primitive = within(_SECONDS, antiderivative, sheet, f, x, False)
    if primitive is None or has_jumps(primitive, x):
        return None
    for ends in stretches:
        if not set(breakpoints(Worksheet(), edges(primitive, x), x, ends)) <= set(ends):
            return None
    pieces = sheet.run("pieces", recipes.changes_across, primitive, x, stretches)
    if not all(is_finished(p) or isinstance(p, sp.AccumBounds) for p in pieces):
        return None
    is_proper = all(end.is_finite and f.subs(x, end).is_finite for s in stretches for end in s)
    limits = ", taking a limit where an end is infinite or a pole" * (not is_proper)
    shown = zip(stretches[:MOST_PIECES_SHOWN], pieces, strict=False)
    sheet.step(
        f"Subtract the antiderivative's values at the ends{limits}.",
        *(evaluated(primitive, x, *ends, piece) for ends, piece in shown),
        rule="the fundamental theorem of calculus",
    )
    return pieces


def _by_sympy(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, stretches: list[Window]
) -> list[sp.Expr] | None:
    pieces = sheet.run("pieces", recipes.integrals_over, with_real_roots(f), x, stretches)
    if not f.has(sp.I) and any(piece.has(sp.I) for piece in pieces):
        return None
    if sp.Tuple(*pieces).has(sp.oo, -sp.oo, sp.AccumBounds):
        sheet.require_verified("SymPy takes the integral to diverge, but that was not confirmed.")
    shown = [sp.Integral(f, (x, *ends)) for ends in stretches[:MOST_PIECES_SHOWN]]
    sheet.step(
        "No elementary antiderivative was found, so the value comes from computer algebra.",
        *map(equal, shown, pieces),
    )
    return pieces


def _by_giac(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, stretches: list[Window]
) -> list[sp.Expr] | None:
    pieces = []
    for ends in stretches if len(stretches) <= 2 else []:
        form = formulas_near(with_real_roots(f), x, [point_between(*ends)])[0]
        piece = giac.ask("integrate", form, x, *ends)
        if piece is None or not piece.is_number:
            return None
        giac.credit(sheet, "piece", piece)
        sheet.step("Giac evaluates this integral.", equal(sp.Integral(f, (x, *ends)), piece))
        pieces.append(piece)
    return pieces or None


def _numerically(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, points: list[sp.Expr]) -> sp.Expr:
    # The method looks closely only at the ends of a stretch, so a narrow peak has to be at one.
    inner = [part.args[0] for part in sp.ordered(f.atoms(sp.exp))]
    inner += [part.base for part in sp.ordered(f.atoms(sp.Pow)) if part.exp.is_negative]
    window = (points[0], points[-1])
    peaks = within(2, breakpoints, Worksheet(), [u.diff(x) for u in inner], x, window) or []
    peaks = [peak for peak in peaks if not any(p.is_finite and same(p, peak) for p in points)]
    points = sorted([*points, *peaks])
    value = sheet.attempt(2 * _SECONDS, "value", recipes.quadrature, with_real_roots(f), x, points)
    if value is None:
        raise Declined(
            "The integral has no closed form, and numerical integration does not settle."
        )
    sheet.step("Integrate numerically, by tanh-sinh quadrature.", with_decimal(value))
    sheet.warnings.append("No closed form was found: the value is numerical.")
    sheet.warn_unless_verified("Numerical integration can miss a very narrow peak.")
    return value


def _divergence(sheet: Worksheet, pieces: list[sp.Expr]) -> Answer:
    total = sp.Add(*pieces)
    if total in (sp.oo, -sp.oo) and not sp.Tuple(*pieces).has(sp.AccumBounds):
        sheet.step(f"The integral diverges to {inline(total)}.")
        return answer_of(total)
    sheet.step(
        "The parts do not all have a limit, or are infinite with opposite signs: it diverges."
    )
    return in_words("diverges")


def _draw(sheet: Worksheet, task: Integrate, f: sp.Expr, x: sp.Symbol, bounds: Window) -> None:
    from ..drawing import draw_graph, label, natural_span, range_around

    low, high = bounds
    if low.is_finite and high.is_finite:
        span = range_around(bounds, 0.15)
    else:
        left, right = natural_span([f], x)
        width = max(right - left, 8)
        if low.is_finite:
            left, right = low, max(right, low + width)
        elif high.is_finite:
            left, right = min(left, high - width), high
        span = range_around([left, right], 0.02)
    curves, title = {label(sp.Symbol("y"), "=", f): f}, "The integral as a signed area"
    draw_graph(sheet, "area", title, curves, x, task.picture, span=span, area=bounds)

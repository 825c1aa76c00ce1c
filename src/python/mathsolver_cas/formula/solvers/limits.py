"""Limits."""

import sympy as sp

from ...notation import inline
from ...topics.limits import TakeLimit
from .. import giac
from ..answers import Answer, as_asked, in_words, is_finished
from ..declined import Declined
from ..lines import equal
from ..real import STAIRS, WAVES, assuming, require_defined, with_real_roots
from ..recipes.numbers import sign_at
from ..working.limits import explain_limit, limit_of
from ..worksheet import Worksheet, within

_SECONDS = 8
_SIDES = {"both": "-+", "left": "-", "right": "+"}
_SIDE_NAMES = {"-": "left", "+": "right"}
_COUNTING_LETTERS = ("n", "k", "m")


def take_limit(sheet: Worksheet, task: TakeLimit) -> Answer:
    require_defined(task.expression, task.point)
    f, x, point = assuming([task.expression, task.variable, task.point])
    f = with_real_roots(f)
    if point == sp.oo and x.name in _COUNTING_LETTERS and _may_oscillate(f, x):
        return _limit_of_sequence(sheet, task, f, x)
    sides = _sides(sheet, task, f, x, point)
    values = [_one_sided(sheet, f, x, point, side) for side in sides]
    if task.picture:
        with sheet.figure_for(task):
            from ..drawing import draw_graph, label, range_around

            span = range_around([point]) if point.is_finite else None
            curves = {label(sp.Symbol("y"), "=", f): f}
            draw_graph(
                sheet, "limit", "The function near its limit", curves, x, task.picture, span=span
            )
    if any(value.has(sp.AccumBounds) for value in values):
        sheet.step("The values go on oscillating, and do not settle.")
        return in_words("does not exist")
    if values[0] != values[-1] and sp.simplify(values[0] - values[-1]) != 0:
        one_sided = (equal(limit_of(f, x, point, s), v) for s, v in zip(sides, values, strict=True))
        sheet.step(
            "The limits from the left and from the right differ.",
            *one_sided,
            hint="Find the limits from the left and from the right separately.",
        )
        return in_words("does not exist")
    sheet.explained(explain_limit, f, x, point, sides[::-1])
    sheet.conclude(
        "So the limit is:", equal(limit_of(f, x, point, sides[::-1]), values[0], decimal=True)
    )
    return as_asked(sheet, task, values[0])


def _near(point: sp.Expr, side: str, digits: int) -> sp.Expr:
    offset = sp.Rational(7, 3) / 10**digits
    return (
        sp.sign(point) / offset
        if point.is_infinite
        else point + (offset if side == "+" else -offset)
    )


def _sides(sheet: Worksheet, task: TakeLimit, f: sp.Expr, x: sp.Symbol, point: sp.Expr) -> str:
    """The sides asked for, from which the function can be approached."""
    sides = ("-" if point > 0 else "+") if point.is_infinite else _SIDES[task.side]
    if f.free_symbols - {x} or not point.is_number or f.has(sp.I) or point.is_infinite:
        return sides
    real = "".join(s for s in sides if within(2, sign_at, f, {x: _near(point, s, 4)}) is not None)
    if not real:
        raise Declined("The function is not real near that point.")
    if real != sides:
        side = _SIDE_NAMES[real]
        sheet.notes.append(
            f"The function is real only on the {side}, so the limit is from the {side}."
        )
    return real


def _one_sided(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, point: sp.Expr, side: str) -> sp.Expr:
    for method in sheet.routes([_by_sympy, _by_giac], (f, side)):
        with sheet.draft() as keep:
            value = method(sheet, f, x, point, side)
            if value is not None:
                keep()
                break
    else:
        raise Declined("SymPy cannot determine this limit.")
    if isinstance(value, sp.AccumBounds):
        return value
    letters = f.free_symbols - {x}
    if value.has(sp.oo, -sp.oo) and (value.free_symbols or letters):
        raise Declined("The limit depends on the values of the other letters.")
    if letters:
        if any(
            power.exp.has(*letters) and not value.has(*letters) for power in f.atoms(sp.Pow, sp.exp)
        ):
            raise Declined("The limit depends on the values of the other letters.")
        sheet.notes.append("The other letters are taken to be constants with no special values.")
    elif point.is_number and within(1, _contradicted, f, x, point, side, value):
        sheet.require_verified(
            "SymPy's value of the limit disagrees with the function's values near it.",
            by_proof=True,
        )
    return value


def _by_sympy(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, point: sp.Expr, side: str
) -> sp.Expr | None:
    value = sheet.attempt(_SECONDS, f"from_{_SIDE_NAMES[side]}", sp.limit, f, x, point, side)
    oscillates = isinstance(value, sp.AccumBounds) and _surely_oscillates(f, x)
    if not oscillates and (not is_finished(value) or (value.has(sp.I) and not f.has(sp.I))):
        return None
    _note_doubts(sheet, f, x, point, side)
    return value


def _by_giac(
    sheet: Worksheet, f: sp.Expr, x: sp.Symbol, point: sp.Expr, side: str
) -> sp.Expr | None:
    direction = [sp.Integer(1 if side == "+" else -1)] * bool(point.is_finite)
    value = giac.ask("limit", f, x, point, *direction)
    if not is_finished(value) or value.has(x, sp.I):
        return None
    giac.credit(sheet, f"from_{_SIDE_NAMES[side]}", value)
    return value


def _note_doubts(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, point: sp.Expr, side: str) -> None:
    """SymPy's algorithm is sound only for functions that neither jump nor oscillate."""
    if any(part.has(x) for part in f.atoms(*STAIRS)):
        sheet.require_verified(
            "SymPy often errs on the limit of a function with jumps, and its result could not be "
            "confirmed."
        )
    angles = (wave.args[0] for wave in f.atoms(*WAVES))
    ends = (within(1, sp.limit, angle, x, point, side) for angle in angles)
    if any(end is None or end.has(sp.oo, -sp.oo, sp.zoo, sp.AccumBounds) for end in ends):
        sheet.warn_unless_verified(
            "SymPy can err on the limit of a function that oscillates, and its result could not "
            "be confirmed."
        )


def _surely_oscillates(f: sp.Expr, x: sp.Symbol) -> bool:
    """SymPy bounds each wave on its own, which is exact only when there is one."""
    return sum(f.count(wave) for wave in f.atoms(sp.sin, sp.cos, sp.tan) if wave.has(x)) == 1


def _contradicted(f: sp.Expr, x: sp.Symbol, point: sp.Expr, side: str, value: sp.Expr) -> bool:
    """Whether the function's values have clearly settled on something else."""
    near, nearer = (
        f.xreplace({x: _near(point, side, digits).evalf(400)}).evalf(30) for digits in (20, 30)
    )
    if not nearer.is_finite or abs(near - nearer) > abs(nearer) / 10**9 or nearer == 0:
        return False
    return bool(value.is_infinite or abs(nearer - value.evalf(30)) > abs(nearer) / 10**6)


def _may_oscillate(f: sp.Expr, n: sp.Symbol) -> bool:
    signs = any(p.base.is_negative and p.exp.has(n) for p in f.atoms(sp.Pow))
    return signs or any(wave.args[0].has(sp.pi) for wave in f.atoms(sp.sin, sp.cos, sp.tan))


def _limit_of_sequence(sheet: Worksheet, task: TakeLimit, f: sp.Expr, x: sp.Symbol) -> Answer:
    n = assuming(x, integer=True, positive=True)
    sheet.notes.append(f"{inline(n)} is taken to run through the positive integers.")
    terms = [f.subs(x, 2 * n + odd) for odd in (0, 1)]
    values = [sheet.attempt(_SECONDS, "limit", sp.limit, term, n, sp.oo) for term in terms]
    if f.free_symbols != {x} or not all(map(is_finished, values)):
        raise Declined("SymPy cannot determine the limit of this sequence.")
    for term in terms:
        _note_doubts(sheet, term, n, sp.oo, "-")
    limits = (equal(limit_of(t, n, sp.oo, "+-"), v) for t, v in zip(terms, values, strict=True))
    sheet.step("Take the even terms and the odd terms separately.", *limits)
    return (
        as_asked(sheet, task, values[0]) if values[0] == values[1] else in_words("does not exist")
    )

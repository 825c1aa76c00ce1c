"""Phase portraits of autonomous systems in the plane, with the equilibria classified."""

import sympy as sp

from ...notation import inline, to_latex, to_text
from ...topics.odes import PhasePortrait
from ..answers import Answer, readable, with_kind
from ..declined import Declined
from ..drawing import labels, range_around, stated_range, tidy
from ..real import assuming, domain_conditions, require_defined
from ..real_roots import is_real
from ..recipes.figures import phase_portrait
from ..recipes.matrices import linearised
from ..recipes.numbers import holds, sign_at
from ..recipes.sampling import equilibria_in_window
from ..worksheet import Worksheet, chain, within
from .systems import Point, all_solutions

_DEFAULT_WINDOW = [-7.0, 7.0, -4.0, 4.0]
_UNDECIDED = "undecided"
_UNSURE = {_UNDECIDED, "centre or spiral"}


def draw_phase_portrait(sheet: Worksheet, task: PhasePortrait) -> Answer:
    require_defined(*task.rates)
    rates, names = assuming(task.rates), assuming(task.variables)
    if sp.Tuple(*rates).free_symbols - set(names):
        raise Declined("A phase portrait needs rates that depend on its two variables alone.")
    sheet.step(
        "An equilibrium is where both rates are zero.",
        r",\quad ".join(f"{to_latex(r)} = 0" for r in rates),
    )
    points = _all_equilibria(sheet, rates, names)
    window, are_all = _window(task, points), points is not None
    if points is None:
        points = _equilibria_in_view(sheet, rates, names, window)
    kinds = _classify(sheet, rates, names, points) if points else []
    groups: dict[str, list[tuple[float, ...]]] = {}
    for point, kind in zip(points, kinds, strict=True):
        groups.setdefault(kind, []).append(tuple(map(tidy, point)))
    words = labels(sheet, task.picture, "Phase portrait", *names)
    sheet.draw("phase_portrait", phase_portrait, rates, names, groups, window, words)
    found = (
        f"{kind} at {to_text(readable(sp.Tuple(*p), 6))}"
        for p, kind in zip(points, kinds, strict=True)
    )
    claims = (with_kind(p, kind, _UNSURE) for p, kind in zip(points, kinds, strict=True))
    return Answer(None, "; ".join(found) or None, in_full="; ".join(claims) if are_all else None)


def _all_equilibria(
    sheet: Worksheet, rates: list[sp.Expr], names: list[sp.Symbol]
) -> list[Point] | None:
    """All of them, if algebra finds that they are finitely many."""
    if all(rate.is_rational_function(*names) for rate in rates):
        with sheet.draft() as keep:
            points = within(8, all_solutions, sheet, rates, names)
            if points is not None and not sp.Tuple(*points).free_symbols:
                keep()
                defined = domain_conditions(*rates)
                real = (point for point in points if all(map(is_real, point)))
                points = sorted(p for p in real if holds(defined, dict(zip(names, p, strict=True))))
                if not points:
                    sheet.step("There is no real equilibrium.")
                return points
    return None


def _equilibria_in_view(
    sheet: Worksheet, rates: list[sp.Expr], names: list[sp.Symbol], window: list[float]
) -> list[Point]:
    points = None
    if not all(rate.is_rational_function(*names) for rate in rates):
        points = sheet.attempt(8, "equilibria", equilibria_in_window, rates, names, window)
    if points is None:
        sheet.warnings.append(
            "The equilibria are not isolated, or could not be found; none is marked."
        )
        return []
    sheet.step(f"Newton's method, started all over the window, finds {len(points)} of them.")
    sheet.notes.append(
        "Only the equilibria found inside the window are listed; there may be others."
    )
    return points


def _window(task: PhasePortrait, points: list[Point] | None) -> list[float]:
    window = list(_DEFAULT_WINDOW)
    if points:
        ranges = [range_around(axis, 0.35) for axis in zip(*points, strict=True)]
        window = [float(f"{end:.4g}") for ends in ranges for end in ends]
    if task.picture and task.picture.span:
        window[:2] = stated_range(task.picture.span)
    if task.picture and task.picture.height:
        window[2:] = stated_range(task.picture.height)
    return window


def _classify(
    sheet: Worksheet, rates: list[sp.Expr], names: list[sp.Symbol], points: list[Point]
) -> list[str]:
    jacobian = sp.Matrix(rates).jacobian(names)
    sheet.step("Near each, the system behaves like its Jacobian matrix.", chain("J", jacobian))
    invariants = sheet.run("traces_and_determinants", linearised, rates, names, points)
    # A flow that keeps areas, or whose variables separate, conserves a quantity: nothing spirals.
    separable = all(sp.separatevars(sp.factor(rate), names, dict=True) for rate in rates)
    centres_stay = separable or sp.simplify(jacobian.trace()) == 0
    kinds = [_kind(trace, determinant, centres_stay) for trace, determinant in invariants]
    rows = []
    for point, (trace, determinant), kind in zip(points, invariants, kinds, strict=True):
        eigenvalues = [(trace + sign * sp.sqrt(trace**2 - 4 * determinant)) / 2 for sign in (-1, 1)]
        cells = [inline(readable(value, 6)) for value in (sp.Tuple(*point), trace, determinant)]
        rows.append(
            [*cells, ", ".join(inline(readable(sp.expand(v), 6)) for v in eigenvalues), kind]
        )
    sheet.step("Its trace and determinant give its eigenvalues, and they give the kind.")
    sheet.table(["Equilibrium", "Trace", "Determinant", "Eigenvalues", "Kind"], *rows)
    if _UNSURE & set(kinds):
        sheet.notes.append(
            "Where an eigenvalue has real part zero, the Jacobian alone does not decide."
        )
    return kinds


def _kind(trace: sp.Expr, determinant: sp.Expr, centres_stay: bool) -> str:
    def sign(value: sp.Expr) -> int | None:
        return 0 if value.has(sp.Float) and abs(value) < 1e-5 else sign_at(value, {})

    if sign(determinant) == -1:
        return "saddle"
    if not sign(determinant) or sign(trace) is None:
        return _UNDECIDED
    if sign(trace) == 0:
        return "centre" if centres_stay else "centre or spiral"
    stability = "stable" if sign(trace) == -1 else "unstable"
    return f"{stability} {'spiral' if sign(trace**2 - 4 * determinant) == -1 else 'node'}"

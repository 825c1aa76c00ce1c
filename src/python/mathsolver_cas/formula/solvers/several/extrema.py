"""Critical points by the second derivative test, and extreme values by Lagrange multipliers."""

from itertools import combinations
from typing import Any

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.several.tasks import CriticalPoints, Extremes, Function, Place
from ...answers import Answer, in_words, joined
from ...declined import Declined
from ...lines import Tested, equal, follows, values_of
from ...real import assuming, domain_conditions
from ...recipes import several as recipes
from ...recipes.calculus import value_at
from ...recipes.numbers import holds, sign_at
from ...worksheet import Worksheet
from .derivatives import differentiated, partial_line, real, written

_NAMES = {"maximum": "local maximum", "minimum": "local minimum", "saddle": "saddle point"}


def _solved(
    sheet: Worksheet, function: Function, equations: list[Any], extra: list[Any]
) -> list[Place]:
    unknowns = [*function.variables, *extra]
    places = sheet.run(
        "points", recipes.real_solutions, equations, unknowns, len(function.variables)
    )
    if places is None:
        raise Declined("The equations hold along a whole curve, and not at separate points.")
    conditions = domain_conditions(function.value)
    return [place for place in places if holds(conditions, function.at(place))]


def _kind(function: Function, hessian: Any, place: Place) -> tuple[str, str]:
    """With the reason."""
    point, count = function.at(place), len(place)
    minors = [sign_at(hessian[:k, :k].det(), point) for k in range(1, count + 1)]
    if all(each == 1 for each in minors):
        return "minimum", ""
    if all(each == (-1) ** k for k, each in enumerate(minors, 1)):
        return "maximum", ""
    if minors[-1]:
        return "saddle", ""
    rise = sp.factor(function.value - function.value.subs(point))
    for form in (rise, sp.expand(rise)):
        if form.is_nonnegative or form.is_nonpositive:
            kind, side = ("minimum", "negative") if form.is_nonnegative else ("maximum", "positive")
            return (
                kind,
                f"At {inline(written(place))} the test is silent, but the function less its "
                f"value there is {inline(form)}, which is never {side}.",
            )
    raise Declined(f"The second derivative test does not decide at {to_text(written(place))}.")


def _classified(
    sheet: Worksheet, function: Function, gradient: Any, places: list[Place]
) -> list[str]:
    variables, name = function.variables, to_latex(sp.Symbol(function.name))
    hessian = sheet.run("hessian", recipes.partials, list(gradient), list(variables))
    cells = [(i, j) for i in range(len(variables)) for j in range(i, len(variables))]
    names = {cell: f"{name}_{{{' '.join(to_latex(variables[k]) for k in cell)}}}" for cell in cells}
    sheet.step(
        "Find the second derivatives.",
        *(partial_line(names[i, j], gradient[i], variables[j], hessian[i, j]) for i, j in cells),
    )
    kinds = [_kind(function, hessian, place) for place in places]
    if len(variables) == 2:
        heads = [f"${names[0, 0]}$", "$D$"]
        rule = (
            f"Let $D = {names[0, 0]} {names[1, 1]} - {names[0, 1]}^2$. Where $D < 0$ there is a "
            "saddle "
            f"point. Where $D > 0$ there is a minimum if ${names[0, 0]} > 0$, and otherwise a "
            "maximum."
        )
    else:
        heads = [f"$D_{k + 1}$" for k in range(len(variables))]
        rule = (
            "Let $D_k$ be the Hessian's leading minors. If all are positive there is a minimum, "
            "and if "
            "they alternate from $D_1 < 0$ a maximum. Any other pattern that does not end in 0 "
            "is a saddle point."
        )
    sheet.step(rule, rule="the second derivative test")
    rows = (
        [
            inline(written(place)),
            *(
                inline(value_at(hessian[:k, :k].det(), function.at(place)))
                for k in range(1, len(place) + 1)
            ),
            _NAMES[kind],
        ]
        for place, (kind, _) in zip(places, kinds, strict=True)
    )
    sheet.table(["Point", *heads, "Kind"], *rows)
    for reason in filter(None, (reason for _, reason in kinds)):
        sheet.step(reason)
    return [kind for kind, _ in kinds]


def _said(words: str, value: Any, places: list[Place]) -> Answer:
    points = [written(place) for place in places]
    latex, text = (", ".join(map(show, points)) for show in (to_latex, to_text))
    if value is None:
        return Answer(rf"\text{{{words} at }} {latex}", f"{words} at {text}")
    return Answer(
        rf"\text{{{words} }} {to_latex(value)} \text{{ at }} {latex}",
        f"{words} {to_text(value)} at {text}",
    )


def find_critical_points(sheet: Worksheet, task: CriticalPoints) -> Answer:
    function = real(task.function)
    sheet.require_verified(
        "The formula engine cannot be sure that it has found every critical point."
    )
    gradient = differentiated(
        sheet, to_latex(sp.Symbol(function.name)), function.value, function.variables
    )
    places = _solved(sheet, function, list(gradient), [])
    equations = [(entry, sp.S.Zero) for entry in gradient]
    if not places:
        sheet.step("They are never all zero together, so there is no critical point.")
        return in_words("no critical points")
    sheet.step(
        "Set them all to zero, and solve.",
        _system(equations),
        values_of(equations, *map(function.at, places)),
    )
    if not task.asks_kinds and not task.asks_values:
        return joined(Answer(to_latex(written(p)), to_text(written(p))) for p in places)
    kinds, answers = _classified(sheet, function, gradient, places), []
    for wanted in ("maximum", "minimum", "saddle"):
        for place in (place for place, kind in zip(places, kinds, strict=True) if kind == wanted):
            value = None
            if task.asks_values and wanted != "saddle":
                value = sheet.run("value", value_at, function.value, function.at(place))
                sheet.step(
                    f"Find the value at {inline(written(place))}.",
                    Tested(
                        f"{function.name}{to_latex(written(place))} = {to_latex(value)}",
                        equal(function.value, value, where=function.at(place)).test,
                    ),
                )
            answers.append(_said(_NAMES[wanted], value, [place]))
    if not set(kinds) & set(task.kinds):
        answers += [in_words(f"no {_NAMES[kind]}") for kind in task.kinds]
    return joined(answers, "; ")


def _system(equations: list[tuple[Any, Any]]) -> str:
    return r",\quad ".join(f"{to_latex(left)} = {to_latex(right)}" for left, right in equations)


def _candidates(
    sheet: Worksheet, function: Function, gradient: Any, active: list[sp.Expr]
) -> list[Place]:
    """Where the gradient is a combination of those of the constraints, or those are dependent."""
    variables = function.variables
    if not active:
        places = _solved(sheet, function, list(gradient), [])
        sheet.step(
            "Inside the region, the gradient is zero at an extreme value. It is zero "
            f"{_listed(places)}."
        )
        return places
    on = " and ".join(inline(sp.Eq(g, 0)) for g in active)
    if len(active) == len(variables):
        places = _solved(sheet, function, active, [])
        sheet.step(f"The edges {on} meet {_listed(places)}.")
        return places
    multipliers = list(sp.symbols("lambda mu nu", real=True)[: len(active)])
    normals = sp.Matrix(active).jacobian(variables)
    pairs = [
        *zip(gradient, normals.T * sp.Matrix(multipliers), strict=True),
        *((g, sp.S.Zero) for g in active),
    ]
    places = _solved(sheet, function, [left - right for left, right in pairs], multipliers)
    rule = (
        "a multiple of the constraint's"
        if len(active) == 1
        else "a combination of those of the constraints"
    )
    sheet.step(
        f"At an extreme value on {on}, the function's gradient is {rule}.",
        _system(pairs),
        rule="Lagrange multipliers",
    )
    _eliminate(sheet, pairs[: len(variables)], multipliers)
    sheet.step(f"Together with {on}, this holds {_listed(places)}.")
    if len(active) == 1 and (singular := _solved(sheet, function, [*normals, *active], [])):
        sheet.step(
            f"The constraint's own gradient is zero {_listed(singular)}, which must be tried too."
        )
        places += singular
    return places


def _eliminate(sheet: Worksheet, pairs: list[Any], multipliers: list[Any]) -> None:
    """The gradients are dependent, and so their minors are zero."""
    rows = sp.Matrix([[left, *map(right.diff, multipliers)] for left, right in pairs])
    chosen = combinations(range(rows.rows), rows.cols)
    minors = (sp.factor(rows[list(each), :].det()) for each in chosen)
    conditions = (minor.as_coeff_Mul()[1] for minor in minors if minor != 0)
    how = "by cross-multiplying" if len(multipliers) == 1 else "by the determinant of the gradients"
    sheet.step(
        f"Eliminate {' and '.join(map(inline, multipliers))} {how}.",
        *(follows(pairs, (each, 0)) for each in dict.fromkeys(conditions)),
    )


def _listed(places: list[Place]) -> str:
    return "at " + ", ".join(inline(written(place)) for place in places) if places else "nowhere"


def find_extremes(sheet: Worksheet, task: Extremes) -> Answer:
    function = real(task.function)
    equations, bounds = assuming(task.equations), assuming(task.bounds)
    if len(equations) + len(bounds) > 6 or len(function.variables) > 4:
        raise Declined("There are too many constraints or variables.")
    sheet.require_verified(
        "The formula engine cannot show that the extreme values exist and are the ones it found."
    )
    gradient = differentiated(
        sheet, to_latex(sp.Symbol(function.name)), function.value, function.variables
    )
    places: list[Place] = []
    for count in range(len(function.variables) - len(equations) + 1):
        for edges in combinations(bounds, count):
            with sheet.draft() as keep:
                found = _candidates(sheet, function, gradient, [*equations, *edges])
                if found or count < 2:
                    keep()
            places += [
                p for p in found if all(sign_at(g, function.at(p)) in (0, 1) for g in bounds)
            ]
    values = {
        place: sheet.run("value", value_at, function.value, function.at(place))
        for place in dict.fromkeys(places)
    }
    if not values:
        raise Declined("No point was found at which there could be an extreme value.")
    sheet.step(
        f"Compare the values at these points{', of those that lie in the region' * bool(bounds)}."
    )
    sheet.table(
        ["Point", "Value"],
        *([inline(written(place)), inline(value)] for place, value in values.items()),
    )
    answers = []
    for kind in task.kinds:
        best = (max if kind == "maximum" else min)(values.values())
        answers.append(
            _said(kind, best, [p for p, value in values.items() if sp.simplify(value - best) == 0])
        )
    return joined(answers, "; ")

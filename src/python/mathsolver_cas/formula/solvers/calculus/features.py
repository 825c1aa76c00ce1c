"""Extrema, monotonicity, concavity and asymptotes, read off sign charts."""

import re
from collections.abc import Callable
from functools import cache, partial

import sympy as sp

from ....notation import inline, to_latex
from ....topics.calculus.tasks import Features
from ...answers import Answer, as_asked, in_words, joined, readable
from ...declined import Declined
from ...lines import equal
from ...real import SWITCHES
from ...real_roots import same
from ...recipes.applications import neat_value, rate_of
from ...worksheet import Worksheet
from .asymptotes import asymptotes
from .common import family, labelled, real
from .sign_charts import SignChart, sign_chart, slopes_at

_SIGNS = {"increasing": 1, "decreasing": -1, "concave up": 1, "concave down": -1}
_NAMES = {
    "inflection": "inflection point",
    "critical": "critical number",
    "level": "horizontal tangent",
}
_REASONS = {
    "local maximum": "There is a local maximum where the derivative changes from $+$ to $-$.",
    "local minimum": "There is a local minimum where the derivative changes from $-$ to $+$.",
    "inflection": "There is an inflection point where the concavity changes.",
    "critical": "A critical number is where the derivative is zero or does not exist.",
    "level": "The tangent is horizontal where the derivative is zero.",
    "neither": "A critical point at which the derivative keeps its sign is no extremum.",
}


def _intervals(chart: SignChart, ask: str) -> Answer:
    spans: list[list[sp.Expr]] = []
    for at, before, after in [(chart.cells[0].low, None, chart.cells[0]), *chart.joints()]:
        if after is None or after.sign != _SIGNS[ask] or (spans and spans[-1][1] == after.high):
            continue
        is_joined = before is not None and spans and spans[-1][1] == at and chart.has(at)
        if is_joined and before and "concave" in ask:
            left, right = slopes_at(chart, at, before, after)
            is_joined = left.is_finite and left == right
        spans.append([spans.pop()[0] if is_joined else at, after.high])
    if not spans:
        return in_words(f"{ask} nowhere")
    period = chart.period
    if spans[0][0] == 0 and spans[-1][1] == period and chart.has(sp.S.Zero):
        first = spans.pop(0)
        spans = [*spans[:-1], [spans[-1][0], first[1] + period]] if spans else [[-sp.oo, sp.oo]]
    pieces = (
        Answer(rf"\left({a.latex}, {b.latex}\right)", f"({a.text}, {b.text})")
        for a, b in ([family(end, period) for end in span] for span in spans)
    )
    return labelled(f"{ask} on", joined(pieces))


def _special_points(chart: SignChart, ask: str) -> list[sp.Expr]:
    found = []
    for at, before, after in chart.joints():
        if not (before and after and before.sign and after.sign and chart.has(at)):
            continue
        if ask in ("local maximum", "local minimum", "inflection"):
            wanted = {"local maximum": [1], "local minimum": [-1]}.get(ask, [1, -1])
            counts = before.sign == -after.sign and before.sign in wanted
        else:
            left, right = slopes_at(chart, at, before, after)
            counts = left == right == 0
            if ask != "level":
                counts = counts or left.is_infinite or right.is_infinite or not same(left, right)
                counts = counts and (ask == "critical" or before.sign == after.sign)
        found += [at] * bool(counts)
    return found


def _second_derivative(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    second = sheet.run("second", rate_of, f, x, 2)
    sheet.step("Differentiate again.", equal(sp.Derivative(f, x, 2), second))
    return second


def _second_derivative_test(
    sheet: Worksheet, chart: SignChart, second: sp.Expr, ask: str, places: list[sp.Expr]
) -> None:
    f, x = chart.graph.up, chart.graph.x
    for at in places:
        value, where = neat_value(second, {x: at}), inline(sp.Eq(x, readable(at)))
        if f.has(*SWITCHES) or not (value.is_positive or value.is_negative):
            sheet.warnings.append(
                f"The second derivative test decides nothing at {where}, so the signs of the "
                "first derivative were used."
            )
            continue
        sheet.step(
            f"At {where} the second derivative is {inline(readable(value))}, which is "
            f"{'positive' if value > 0 else 'negative'}, so there is a {ask}."
        )


def _candidates(sheet: Worksheet, chart: SignChart) -> tuple[dict[sp.Expr, sp.Expr], list[sp.Expr]]:
    """The values that are taken at cuts, and those that are only approached."""
    f, x = chart.graph.up, chart.graph.x
    if chart.period is not None and sp.periodicity(f, x) is None:
        raise Declined("The graph's turns repeat for ever, but its heights do not.")
    places = [at for at, _, _ in chart.joints() if chart.has(at)]
    values = {at: sheet.run("value", neat_value, f, {x: at}) for at in places}
    if values:
        sheet.step("Compare the values at the critical numbers and at the ends of the domain.")
        rows = ([inline(readable(at)), inline(readable(value))] for at, value in values.items())
        sheet.table([inline(x), "Value"], *rows)
    limits = {
        sp.Limit(cell.formula, x, end, side): chart.limit(cell.formula, end, side)
        for cell in chart.cells
        for end, side in ((cell.low, "+"), (cell.high, "-"))
        if cell.formula is not None and not chart.has(end)
    }
    if any(value.has(sp.AccumBounds) for value in limits.values()):
        raise Declined("The function oscillates at an end of its domain.")
    if limits:
        lines = (equal(*pair) for pair in limits.items())
        sheet.step(
            "Where an end is not in the domain, the limit is approached but not taken.", *lines
        )
    return values, list(limits.values())


def _highest(values: dict[sp.Expr, sp.Expr], limits: list[sp.Expr], up: int) -> list[sp.Expr]:
    best = max([*values.values(), *limits], key=lambda value: up * value.evalf(50))
    return [at for at, value in values.items() if best.is_finite and same(value, best)]


def _repeat_sooner(places: list[sp.Expr], period: sp.Expr, f: sp.Expr, x: sp.Symbol) -> bool:
    """Whether they are evenly spaced and of one height, so that one family lists them all."""
    return all(
        same(at, places[0] + count * period / len(places))
        and same(f.subs(x, at), f.subs(x, places[0]))
        for count, at in enumerate(places)
    )


def _points(
    sheet: Worksheet, task: Features, chart: SignChart, ask: str, places: list[sp.Expr]
) -> Answer:
    f, x, name = chart.graph.up, chart.graph.x, _NAMES.get(ask, ask)
    if not places:
        return in_words(f"no {name}")
    has_heights = ask != "critical" and (chart.period is None or sp.periodicity(f, x) is not None)
    answers: list[Answer] = []
    period = chart.period
    if period is not None and _repeat_sooner(places, period, f if has_heights else sp.S.Zero, x):
        places, period = places[:1], period / len(places)
    for at in places:
        height = sheet.run("height", neat_value, f, {x: at})
        if chart.period is not None or (task.places is None and not task.decimal):
            across, up = family(at, period), family(height, None)
        else:
            across, up = (_bare(as_asked(sheet, task, value)) for value in (at, height))
        place = Answer(f"{to_latex(x)} = {across.latex}", f"{x} = {across.text}")
        if task.only_x:
            answers.append(place if answers else labelled(f"{name} at", place))
        elif ask.startswith("absolute") or (ask.startswith("local") and "heights" in task.wants):
            answer = Answer(
                rf"{up.latex} \text{{ at }} {place.latex}", f"{up.text} at {place.text}"
            )
            answers.append(labelled(name, answer))
        elif has_heights:
            point = Answer(
                rf"\left({across.latex}, {up.latex}\right)", f"({across.text}, {up.text})"
            )
            answers.append(point if answers else labelled(f"{name} at", point))
        else:
            answers.append(place if answers else labelled(f"{name} at", place))
    return joined(answers)


def _bare(answer: Answer) -> Answer:
    return Answer(str(answer.latex).removeprefix(r"\approx "), str(answer.text).removeprefix("≈ "))


def find_features(sheet: Worksheet, task: Features) -> Answer:
    graph = real(task.graph)
    chart_of: Callable[[int], SignChart] = cache(partial(sign_chart, sheet, graph, task.stretch))
    candidates = cache(lambda: _candidates(sheet, chart_of(1)))
    second = cache(lambda: _second_derivative(sheet, graph.up, graph.x))
    if not graph.up.is_rational_function(graph.x):
        sheet.require_verified("Not every zero and break of the function is sure to be found.")
    lines = [ask for ask in task.asks if ask in ("vertical", "horizontal", "slant")]
    answers, marks = [], []
    for ask in (ask for ask in task.asks if ask not in lines):
        chart = chart_of(2 if ask == "inflection" or "concave" in ask else 1)
        if ask in _SIGNS:
            answers.append(_intervals(chart, ask))
            continue
        if ask.startswith("absolute"):
            places = _highest(*candidates(), 1 if "max" in ask else -1)
        else:
            places = _special_points(chart, ask)
        is_tested = task.by_second_derivative and ask.startswith("local")
        if is_tested and places:
            _second_derivative_test(sheet, chart, second(), ask, places)
        if places or ask != "neither":
            answers.append(_points(sheet, task, chart, ask, places))
            marks += [(at, neat_value(graph.up, {graph.x: at})) for at in places]
            sheet.step("So:" if is_tested else _REASONS.get(ask, "So:"), str(answers[-1].latex))
    answer = joined([*answers, *(asymptotes(sheet, chart_of(0), lines) if lines else ())], "; ")
    if marks:
        _draw(sheet, task, marks)
    if "n" in {s.name for s in graph.up.free_symbols} or not _has_family(answer):
        return answer
    return Answer(rf"{answer.latex}, \quad n \in \mathbb{{Z}}", f"{answer.text}, n ∈ ℤ")


def _has_family(answer: Answer) -> bool:
    return bool(re.search(r"(?<![a-z\\])n(?![a-z])", str(answer.latex)))


def _draw(sheet: Worksheet, task: Features, marks: list[tuple[sp.Expr, sp.Expr]]) -> None:
    graph, stretch = real(task.graph), task.stretch
    with sheet.figure_for(task):
        from ...drawing import draw_graph, label, range_around

        span = range_around([stretch.low, stretch.high], 0.02) if stretch.is_bounded else None
        curves = {label(graph.y, "=", graph.up): graph.up}
        draw_graph(
            sheet, "graph", "The points found", curves, graph.x, None, span=span, points=marks
        )

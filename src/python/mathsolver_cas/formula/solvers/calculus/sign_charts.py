"""The sign chart of a derivative, over the domain of the function or one period of it."""

from dataclasses import dataclass
from itertools import pairwise

import sympy as sp
from sympy.core.relational import Relational

from ....notation import inline
from ....topics.calculus.tasks import Path, Stretch
from ...answers import readable
from ...declined import Declined
from ...lines import equal
from ...real import SWITCHES, WAVES, domain_conditions, edges, gap, has_jumps, with_real_roots
from ...real_roots import Window, breakpoints, same
from ...recipes.applications import rate_of, real_value
from ...recipes.equations import point_between
from ...recipes.numbers import holds, sign_at
from ...recipes.piecewise import formulas_near
from ...worksheet import Worksheet

_MEANINGS = {1: ("increasing", "decreasing"), 2: ("concave up", "concave down")}


@dataclass(frozen=True)
class Cell:
    low: sp.Expr
    high: sp.Expr
    formula: sp.Expr | None
    """Of the function, with no bars. None where there is no graph."""
    sign: int | None = None


@dataclass(frozen=True)
class SignChart:
    graph: Path
    stretch: Stretch
    conditions: list[Relational]
    cells: list[Cell]
    period: sp.Expr | None

    def has(self, at: sp.Expr) -> bool:
        ends = zip((self.stretch.low, self.stretch.high), self.stretch.open_ends, strict=True)
        is_left_out = at.is_infinite or any(is_open and at == end for end, is_open in ends)
        return not is_left_out and holds(self.conditions, {self.graph.x: at})

    def joints(self) -> list[tuple[sp.Expr, Cell | None, Cell | None]]:
        """Each finite cut, with the parts of the graph beside it."""
        cells = [cell if cell.formula is not None else None for cell in self.cells]
        cuts = [cell.low for cell in self.cells] + [self.cells[-1].high]
        beside = list(zip(cuts, [None, *cells], [*cells, None], strict=True))
        if self.period is not None:
            last = cells[-1] and Cell(
                cells[-1].low - self.period, cuts[0], cells[-1].formula, cells[-1].sign
            )
            beside = [(cuts[0], last, cells[0]), *beside[1:-1]]
        return [each for each in beside if each[0].is_finite]

    def limit(self, f: sp.Expr, at: sp.Expr, side: str) -> sp.Expr:
        x = self.graph.x
        value = sp.limit(with_real_roots(f), x, at, side)
        if not (value.is_extended_real or value.has(sp.AccumBounds)):
            raise Declined("SymPy cannot determine a limit that is needed.")
        return value


def _period(functions: list[sp.Expr], x: sp.Symbol) -> sp.Expr | None:
    periods = [sp.periodicity(f, x) for f in functions if f.has(x)]
    if not periods or None in periods or 0 in periods:
        return None
    ratios = [period / periods[0] for period in periods]
    return (
        periods[0] * sp.ilcm(1, *(r.p for r in ratios))
        if all(r.is_Rational for r in ratios)
        else None
    )


def _split(cuts: list[sp.Expr], window: Window) -> list[Window]:
    inner = [c for c in cuts if not any(end.is_finite and same(c, end) for end in window)]
    return list(pairwise([window[0], *inner, window[1]]))


def sign_chart(sheet: Worksheet, graph: Path, stretch: Stretch, order: int) -> SignChart:
    """Of the first or the second derivative. With the order 0, it shows only the domain."""
    f, x = graph.up, graph.x
    if has_jumps(f, x) or f.has(sp.sign, sp.acot):
        raise Declined("The formula engine studies the graph of a function that has no jumps.")
    conditions = domain_conditions(f, *(g for g in graph.guards if g.free_symbols == {x}))
    breaks = [*edges(f, x), *map(gap, conditions)]
    window, period = (stretch.low, stretch.high), None
    if f.has(*WAVES) and stretch == Stretch():
        period = _period([f.diff(x, order) if order else f.diff(x), *breaks], x)
        if period is not None:
            # The graph's own period, so that heights repeat too.
            period = sp.periodicity(f, x) or period
            repeating = (f, *(sp.Abs(each) for each in breaks))
            if all(sp.expand_trig(g.subs(x, x + period / 2) - g) == 0 for g in repeating):
                period /= 2
            window = (sp.Integer(0), period)
            sheet.step(f"All repeats with period {inline(period)}, so look at one period.")
    conditions = [with_real_roots(condition) for condition in conditions]
    cells, rates = [], {}
    for low, high in _split(breakpoints(sheet, breaks, x, window), window):
        inside = point_between(low, high)
        if not holds(conditions, {x: inside}):
            cells.append(Cell(low, high, None))
            continue
        form = formulas_near(f, x, [inside])[0] if f.has(*SWITCHES) else f
        if not order:
            cells.append(Cell(low, high, form, 1))
            continue
        if form not in rates:
            rates[form] = sheet.run("derivative", rate_of, form, x, order)
            where = f" Where the function is {inline(form)}:" * (form != f)
            line = equal(sp.Derivative(form, (x, order)), rates[form])
            sheet.step(f"Differentiate{' twice' * (order == 2)}.{where}", line)
        rate = rates[form]
        if rate == 0:
            raise Declined(f"The graph is {'level' if order == 1 else 'straight'} on an interval.")
        factors = [
            g.base if g.is_Pow and g.exp.is_positive else g
            for g in sp.Mul.make_args(sp.numer(rate))
        ]
        for ends in _split(breakpoints(sheet, factors, x, (low, high)), (low, high)):
            sign = sign_at(with_real_roots(rate), {x: point_between(*ends)})
            if not sign:
                raise Declined("The sign of the derivative could not be found.")
            cells.append(Cell(*ends, form, sign))
    if order:
        _tabulate(sheet, cells, order)
    return SignChart(graph, stretch, conditions, cells, period)


def _tabulate(sheet: Worksheet, cells: list[Cell], order: int) -> None:
    name = "derivative" if order == 1 else "second derivative"
    sheet.step(
        f"Cut the domain where the {name} is zero or undefined, and find its sign on each part."
    )
    rows = [
        [
            inline(sp.Tuple(readable(cell.low, 6), readable(cell.high, 6))),
            "$+$" if cell.sign > 0 else "$-$",
            _MEANINGS[order][cell.sign < 0],
        ]
        for cell in cells
        if cell.sign
    ]
    sheet.table(["Interval", "Sign", "The graph is"], *rows)


def slopes_at(chart: SignChart, at: sp.Expr, before: Cell, after: Cell) -> list[sp.Expr]:
    """From the left and from the right."""
    x, found = chart.graph.x, []
    for cell, side in ((before, "-"), (after, "+")):
        rate = sp.diff(cell.formula, x)
        sign = sign_at(with_real_roots(rate), {x: at})
        is_rounded_zero = at.has(sp.Float) and abs(real_value(rate, {x: at})) < 1e-12
        if sign == 0 or is_rounded_zero:
            found.append(sp.S.Zero)
        else:
            found.append(chart.limit(rate, at, side) if sign is None else real_value(rate, {x: at}))
    return found

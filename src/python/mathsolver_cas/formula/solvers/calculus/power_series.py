"""Where a power series converges, and the series of a function with its general term."""

import sympy as sp
from sympy.simplify.fu import TR8

from ....notation import inline, to_latex, to_text
from ....topics.calculus.power_terms import size_of
from ....topics.calculus.tasks import PowerSeries, PowerTerm, SeriesDomain
from ...answers import Answer, answer_of, joined
from ...declined import Declined
from ...lines import Factors, defined, equal
from ...recipes.series import limit_at_infinity, standard_series, term_ratio
from ...worksheet import Worksheet
from .common import labelled
from .convergence import require_terms
from .series_tests import decide

_NO_SERIES = (
    "The formula engine finds no general term for this function. "
    "Ask for a Taylor polynomial, as in “up to x^5”."
)


def _radius(sheet: Worksheet, term: PowerTerm, x: sp.Symbol) -> sp.Expr:
    n = sp.Symbol(term.index.name, positive=True)
    size = size_of(term.coefficient, term.index).subs(term.index, n)
    if size.has(sp.binomial) and not all(b.args[0].has(n) for b in size.atoms(sp.binomial)):
        ratio = sp.Abs(sp.factor(term_ratio(size, n)))
    else:
        ratio = term_ratio(size, n)
    value = sheet.attempt(8, "limit", limit_at_infinity, ratio, n)
    if value is None:
        raise Declined("The ratios of the coefficients have no limit that could be found.")
    value = abs(value)
    power = to_latex(sp.Abs(x - term.centre, evaluate=False) ** term.step)
    sheet.step(
        "Apply the ratio test. The absolute value of the ratio of each term to the one before "
        f"tends to $L\\,{power}$, where:",
        equal("L", sp.Limit(ratio, n, sp.oo), value),
    )
    radius = sp.oo if value == 0 else (1 / value) ** sp.Rational(1, term.step)
    sheet.step(
        "The series converges where that is less than 1, and diverges where it is more.",
        defined("R", radius),
    )
    return radius


def _interval(
    sheet: Worksheet, term: PowerTerm, x: sp.Symbol, radius: sp.Expr, is_open: bool
) -> Answer:
    if radius == 0:
        return Answer(rf"\{{{to_latex(term.centre)}\}}", f"{{{to_text(term.centre)}}}")
    n, open_ends = sp.Symbol(term.index.name, integer=True, positive=True), []
    for side in (-1, 1) if radius.is_finite and not is_open else ():
        sizes = size_of(term.coefficient, term.index).subs(term.index, n)
        signs = sp.powsimp(
            term.coefficient.subs(term.index, n) / sizes * side ** (term.step * n + term.shift)
        )
        there = signs * sp.powsimp(sp.simplify(sizes * radius ** (term.step * n + term.shift)))
        sheet.step(
            f"At {inline(sp.Eq(x, term.centre + side * radius))} the terms are {inline(there)}."
        )
        with sheet.substeps():
            found = decide(sheet, there, n)
        if found is None:
            raise Declined("None of the standard tests decides an end of the interval.")
        open_ends.append(not found.converges)
    low, high = answer_of(term.centre - radius), answer_of(term.centre + radius)
    first, last = open_ends or (True, True)
    left, right = "(" if first else "[", ")" if last else "]"
    return Answer(
        rf"\left{left}{low.latex}, {high.latex}\right{right}",
        f"{left}{low.text}, {high.text}{right}",
    )


def _domain(
    sheet: Worksheet, term: PowerTerm, x: sp.Symbol, asks: tuple[str, ...], is_open: bool = False
) -> list[Answer]:
    radius = _radius(sheet, term, x)
    sheet.require_verified("A limit that the test rests on could not be confirmed.")
    answers = [Answer(f"R = {to_latex(radius)}", f"R = {to_text(radius)}")] * ("radius" in asks)
    if "interval" in asks:
        interval = _interval(sheet, term, x, radius, is_open)
        answers.append(labelled("interval of convergence", interval) if len(asks) > 1 else interval)
    return answers


def find_domain(sheet: Worksheet, task: SeriesDomain) -> Answer:
    require_terms(task.term.coefficient, task.term.index, task.term.first)
    return joined(_domain(sheet, task.term, task.variables[0], task.asks, task.is_open), "; ")


def _forms(f: sp.Expr, t: sp.Symbol) -> list[sp.Expr]:
    """Ways to write it as a sum, of which one may have only standard parts."""
    if f.is_rational_function(t):
        return [f, sp.apart(f, t)]
    spread = sp.expand(
        f, multinomial=False, power_exp=False, power_base=False, log=False, deep=False
    )
    logs = spread.replace(
        sp.log, lambda u: sp.log(sp.numer(sp.together(u))) - sp.log(sp.denom(sp.together(u)))
    )
    return [f, spread, logs, sp.expand_mul(TR8(f)), sp.expand_mul(sp.expand_trig(f))]


def _expanded(
    sheet: Worksheet, form: sp.Expr, t: sp.Symbol, n: sp.Symbol
) -> tuple[sp.Expr, dict[sp.Expr, sp.Expr], list[tuple[sp.Expr, sp.Expr]]] | None:
    """A polynomial, the coefficient of each family of powers, and the standard series used."""
    head, used = sp.S.Zero, []
    series: dict[sp.Expr, sp.Expr] = {}
    for addend in sp.Add.make_args(form):
        factors = sp.Mul.make_args(addend)
        inner = [
            g
            for g in factors
            if g.has(t) and not (g.as_base_exp()[0] == t and g.as_base_exp()[1].is_Integer)
        ]
        if not inner:
            head += addend
            continue
        found = (
            sheet.attempt(3, "standard", standard_series, inner[0], t, n)
            if len(inner) == 1
            else None
        )
        if found is None:
            return None
        (constant, coefficient, power), outer = found, addend / inner[0]
        factor, shift = outer.as_coeff_exponent(t)
        head += constant * outer
        key = sp.expand(power + shift)
        series[key] = series.get(key, 0) + factor * coefficient
        used.append((inner[0], constant + sp.Sum(coefficient * t**power, (n, 0, sp.oo))))
    return head, series, used


def _tidy(coefficient: sp.Expr, n: sp.Symbol) -> sp.Expr:
    """With its sign as a power of -1, and each base once."""
    if coefficient.is_Add:
        return min(sp.factor(coefficient), coefficient, key=sp.count_ops)
    powers: dict[sp.Expr, sp.Expr] = {}
    for factor in sp.Mul.make_args(coefficient):
        base, exponent = factor.as_base_exp()
        parts = (
            [
                (sp.S.NegativeOne, int(base.p < 0)),
                (sp.Integer(abs(base.p)), 1),
                (sp.Integer(base.q), -1),
            ]
            if base.is_Rational
            else [(base, 1)]
        )
        for part, power in parts:
            powers[part] = powers.get(part, 0) + power * exponent
    return sp.Mul(*(base**exponent for base, exponent in powers.items()))


def expand_function(sheet: Worksheet, task: PowerSeries) -> Answer:
    x, t = task.variables[0], sp.Dummy("t", real=True)
    n, offset = sp.Symbol("k" if x.name == "n" else "n"), x - task.centre
    f = task.expression.subs(x, t + task.centre)
    for form in _forms(f, t):
        with sheet.draft() as keep:
            if (found := _expanded(sheet, form, t, n)) and found[1]:
                keep()
                break
    else:
        raise Declined(_NO_SERIES)
    head, series, used = found
    sheet.require_verified("The general term could not be confirmed.")
    u = x if task.centre == 0 else sp.Symbol("u" if x.name != "u" else "t")
    if u != x or form != f:
        start = f"Put {inline(sp.Eq(u, offset))}, and write" if u != x else "Write"
        line = equal(task.expression, form.subs(t, u), where={u: offset} if u != x else None)
        sheet.step(f"{start} the function in terms of standard ones.", line)
    lines = (f"{to_latex(g.subs(t, u))} = {to_latex(s.subs(t, u))}" for g, s in used)
    sheet.step("Substitute in the standard series.", *lines)
    terms, head = [], sp.expand(head)
    for power, coefficient in series.items():
        first = 0
        while (
            power.subs(n, first) < 0
            or head.coeff(t, power.subs(n, first)) != 0
            or coefficient.subs(n, first) == 0
        ):
            head, first = sp.expand(head + (coefficient * t**power).subs(n, first)), first + 1
            if first > 20:
                raise Declined(_NO_SERIES)
        step, shift = int(power.diff(n)), int(power.subs(n, 0))
        terms.append(PowerTerm(_tidy(coefficient, n), n, first, task.centre, step, shift))
    if not head.is_polynomial(t):
        raise Declined(
            f"The function has a pole at {to_text(task.centre)}, and no power series there."
        )
    answer = _written(head.subs(t, offset), terms, offset)
    sheet.step("So the series is:", str(answer.latex))
    if len(task.asks) == 1:
        return answer
    if len(terms) > 1:
        raise Declined(
            "The formula engine finds the radius only of a series with one general term."
        )
    return joined([answer, *_domain(sheet, terms[0], x, task.asks)], "; ")


def _written(head: sp.Expr, terms: list[PowerTerm], offset: sp.Expr) -> Answer:
    answers = [answer_of(head)] * (head != 0)
    for term in terms:
        power, c, n = offset ** (term.step * term.index + term.shift), term.coefficient, term.index
        below = [g for g in sp.Mul.make_args(c) if g.as_base_exp()[1].could_extract_minus_sign()]
        top, scale = sp.fraction(sp.Mul(*(g for g in sp.Mul.make_args(c) if g not in below)))
        bottom = scale * sp.Mul(*(g.as_base_exp()[0] ** -g.as_base_exp()[1] for g in below))
        factors = [g for g in sp.Mul.make_args(top) if g != 1]
        latex = to_latex(Factors(*factors, power) if factors else power)
        text = "·".join(f"({to_text(g)})" if g.is_Add else to_text(g) for g in (*factors, power))
        if bottom != 1:
            latex = rf"\frac{{{latex}}}{{{to_latex(bottom)}}}"
            text += (
                f"/({to_text(bottom)})" if bottom.is_Add or bottom.is_Mul else f"/{to_text(bottom)}"
            )
        start = f"_{{{n}={term.first}}}^"
        answers.append(Answer(rf"\sum{start}{{\infty}} {latex}", f"∑{start}∞ {text}"))
    return joined(answers, " + ")

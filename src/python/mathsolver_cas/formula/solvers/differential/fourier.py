"""Fourier series, and half-range sine and cosine series."""

from dataclasses import dataclass

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.differential.tasks import FourierSeries
from ...answers import Answer, is_finished
from ...declined import Declined
from ...lines import Between, Factors, Terms, equal, latex_of, shown_as
from ...recipes import fourier as recipes
from ...working.equations import bracketed
from ...working.letters import unused
from ...worksheet import Worksheet

_SECONDS = 6

Pieces = list[tuple[sp.Expr, sp.Expr, sp.Expr]]


@dataclass
class Run:
    """The terms weight · wave(harmonic · angle), from n = first on."""

    weight: sp.Expr
    wave: type
    harmonic: sp.Expr
    first: int


def _parity(pieces: Pieces, x: sp.Symbol) -> int:
    """1 if the function is even, -1 if it is odd, and otherwise 0."""
    pairs = list(zip(pieces, reversed(pieces), strict=True))
    for sign in (1, -1):
        if all(a[0] == -b[1] and sp.expand(a[2] - sign * b[2].subs(x, -x)) == 0 for a, b in pairs):
            return sign
    return 0


def _may_jump(task: FourierSeries) -> bool:
    ends = [f.subs(task.x, end) for low, high, f in task.pieces for end in (low, high)]
    gaps = [a - b for a, b in zip(ends[1:-1:2], ends[2::2], strict=True)]
    gaps += {"full": [ends[0] - ends[-1]], "sine": [ends[0], ends[-1]], "cosine": []}[task.kind]
    return any(sp.expand(gap) != 0 for gap in gaps)


def _coefficient(
    sheet: Worksheet, name: str, pieces: Pieces, wave: sp.Expr, x: sp.Symbol, sentence: str
) -> sp.Expr:
    value = sheet.attempt(_SECONDS, name[0], recipes.coefficient, pieces, wave, x)
    if not is_finished(value):
        raise Declined("The integrals for the coefficients have no closed form.")
    scale, used = 2 / (pieces[-1][1] - pieces[0][0]), [each for each in pieces if each[2] != 0]

    def scaled(terms: list[sp.Expr]) -> sp.Expr:
        total = terms[0] if len(terms) == 1 else Terms(*terms)
        return total if scale == 1 else Factors(scale, total)

    primitives = [recipes.antiderivative(f, wave, x) for _, _, f in used]
    integrals = scaled([sp.Integral(f * wave, (x, a, b)) for a, b, f in used])
    brackets = scaled([Between(p, x, a, b) for p, (a, b, _) in zip(primitives, used, strict=True)])
    slopes = [equal(p.diff(x), f * wave) for p, (_, _, f) in zip(primitives, used, strict=True)]
    first = shown_as(f"{name} = {latex_of(integrals)} = {latex_of(brackets)}", *slopes)
    sheet.step(sentence, first, shown_as((name, value), equal(brackets, value)))
    return value


def _runs(
    sheet: Worksheet, name: str, value: sp.Expr, wave: type, n: sp.Symbol, first: int
) -> list[Run]:
    """With only the odd or the even harmonics, if the others are zero."""
    if value == 0:
        return []
    for kept, lost, word in ((2 * n - 1, 2 * n, "even"), (2 * n, 2 * n - 1, "odd")):
        zero, weight = (sp.factor(sp.expand(value.subs(n, each))) for each in (lost, kept))
        if zero == 0:
            sheet.step(
                f"So ${name}$ is zero for {word} {inline(n)}. For the others, write "
                f"{inline(kept)}.",
                equal(f"{name[0]}_{{{to_latex(kept)}}}", value.subs(n, kept), weight),
            )
            return [Run(weight, wave, kept, -((kept.subs(n, 0) - first) // 2))]
    return [Run(value, wave, n, first)]


def _written(single: list[sp.Expr], runs: list[Run], n: sp.Symbol, angle: sp.Expr) -> Answer:
    latex, text = [to_latex(each) for each in single], [to_text(each) for each in single]
    for run in runs:
        factor, weight = run.weight.as_independent(n, as_Add=False)
        above, below = sp.fraction(angle)
        inside = to_latex(run.harmonic * angle)
        if run.harmonic.is_Add:
            inside = rf"\left({to_latex(run.harmonic)}\right) {to_latex(above)}"
            inside = inside if below == 1 else rf"\frac{{{inside}}}{{{to_latex(below)}}}"
        front = {1: "", -1: "-"}.get(
            factor, bracketed(factor) if factor.is_Add else to_latex(factor)
        )
        wave = rf"\{run.wave}\left({inside}\right)"
        latex.append(
            rf"{front} \sum_{{{n}={run.first}}}^{{\infty}} {to_latex(weight)} {wave}".strip()
        )
        term = run.weight * run.wave(run.harmonic * angle)
        text.append(f"Σ_({n}={run.first})^∞ ({to_text(term)})")
    return Answer(*(" + ".join(each).replace("+ -", "-") or "0" for each in (latex, text)))


def solve_fourier(sheet: Worksheet, task: FourierSeries) -> Answer:
    x, pieces = task.x, list(task.pieces)
    n = next(unused("nkm", sp.Tuple(*pieces), x, integer=True, positive=True))
    half = (pieces[-1][1] - pieces[0][0]) / (2 if task.kind == "full" else 1)
    angle, parity = sp.pi * x / half, {"sine": -1, "cosine": 1}.get(task.kind) or _parity(pieces, x)
    waves = {1: [sp.cos], -1: [sp.sin], 0: [sp.cos, sp.sin]}[parity]
    letters = {sp.cos: "a", sp.sin: "b"}
    terms = " + ".join(f"{letters[wave]}_{n} {to_latex(wave(n * angle))}" for wave in waves)
    form = r"\frac{a_0}{2} + " * (parity >= 0) + rf"\sum_{{{n}=1}}^{{\infty}} "
    form += terms if parity else rf"\left({terms}\right)"
    sheet.step(f"The period is {inline(2 * half)}, so the series is ${form}$.")
    if parity and task.kind == "full":
        pieces = (
            [(sp.Max(a, 0), b, f) for a, b, f in pieces if b.is_positive]
            if half.is_number
            else pieces
        )
        word, others = ("even", "sines") if parity > 0 else ("odd", "cosines")
        halved = " Each integral is twice that over the right half." * (pieces[0][0] == 0)
        sheet.step(f"The function is {word}, so the series has no {others}.{halved}")
    single, runs = [], []
    if parity >= 0:
        single.append(
            _coefficient(sheet, "a_0", pieces, sp.S.One, x, "Find $a_0$, twice the mean.") / 2
        )
    is_polynomial = all(f.is_polynomial(x) for *_, f in pieces)
    how = (
        "Integrate by parts" if is_polynomial and any(f.has(x) for *_, f in pieces) else "Integrate"
    )
    own = sp.Tuple(*(recipes.as_sum_of_waves(f) for *_, f in pieces)).atoms(sp.sin, sp.cos)
    rates = {wave.args[0].diff(x) * half / sp.pi for wave in own}
    first = 1 + max([0, *(abs(int(rate)) for rate in rates if rate.is_Integer)])
    for wave in waves:
        name = f"{letters[wave]}_{n}"
        sentence = rf"{how}, and use $\sin {n}\pi = 0$ and $\cos {n}\pi = (-1)^{n}$."
        sentence += f" Here ${n} \\ge {first}$." * (first > 1)
        value = _coefficient(sheet, name, pieces, wave(n * angle), x, sentence)
        runs += _runs(sheet, name, value, wave, n, first)
        for k in range(1, first):
            sentence = f"Take ${n} = {k}$ by itself."
            weight = _coefficient(
                sheet, f"{letters[wave]}_{{{k}}}", pieces, wave(k * angle), x, sentence
            )
            single.append(weight * wave(k * angle))
    answer = _written([each for each in single if each != 0], runs, n, angle)
    sheet.step("Put the coefficients into the series.", str(answer.latex))
    if _may_jump(task):
        sheet.notes.append(
            "Where the periodic function jumps, the series converges to the middle of the jump."
        )
    if sp.Tuple(*pieces).free_symbols - {x} - half.free_symbols:
        sheet.notes.append("The other letters are constants with no special values.")
    sheet.require_verified("The check could not confirm every coefficient of the series.")
    return answer

"""Working for a limit."""

import sympy as sp

from ...notation import inline, to_latex
from ..lines import Factors, Quotient, equal
from ..worksheet import Worksheet

_MOST_ROUNDS = 4
_HOSPITAL = "l'Hôpital's rule"


def limit_of(f: sp.Expr, x: sp.Symbol, point: sp.Expr, side: str) -> sp.Expr:
    return sp.Limit(f, x, point, side if side in ("+", "-") else "+-")


class _Approach:
    def __init__(self, sheet: Worksheet, x: sp.Symbol, point: sp.Expr, side: str) -> None:
        self.sheet, self.x, self.point, self.side = sheet, x, point, side

    def limit(self, f: sp.Expr) -> sp.Expr:
        return sp.limit(f, self.x, self.point, self.side[0])

    def written(self, f: sp.Expr) -> sp.Expr:
        return limit_of(f, self.x, self.point, self.side)

    def rewrite(self, sentence: str, f: sp.Expr, g: sp.Expr, rule: str = "") -> None:
        hint = f"Use {rule}." * (rule == _HOSPITAL)
        self.sheet.step(sentence, equal(self.written(f), self.written(g)), rule=rule, hint=hint)

    def explain(self, f: sp.Expr, rounds: int = _MOST_ROUNDS) -> None:
        value = self.limit(f)
        top, bottom = sp.fraction(f)
        ends = self.limit(top), self.limit(bottom)
        indeterminate = ends == (0, 0) or all(end.is_infinite for end in ends)
        wants_hospital = indeterminate and self.sheet.method == _HOSPITAL
        rule = hint = ""
        if self.point.is_finite and value.is_finite and f.subs(self.x, self.point) == value:
            sentence = "The function is continuous there, so substitute."
        elif not f.has(self.x):
            return
        elif wants_hospital and rounds and (ratio := self._hospital(f, top, bottom)) is not None:
            self.explain(ratio, rounds - 1)
            return
        elif ends == (0, 0) and self._is_sine_over_angle(top, bottom):
            sentence = r"Use the standard limit: $\sin t / t$ tends to 1 as $t$ tends to 0."
            hint = "Compare the sine with its angle, which tends to zero."
        elif f.is_rational_function(self.x) and self.point.is_infinite and f != self._leading(f):
            self.rewrite("Far out, only the highest powers count.", f, self._leading(f))
            return
        elif rounds and (simpler := self._next_form(f, top, bottom, indeterminate)) is not None:
            self.explain(simpler, rounds - 1)
            return
        elif f.is_Pow and f.base.has(self.x) and f.exp.has(self.x):
            exponent = f.exp * sp.log(f.base)
            self.sheet.step(f"Write the power as $e^u$ with $u = {to_latex(exponent)}$.")
            self.explain(exponent, rounds)
            sentence = "Take the exponential of that limit."
        elif bottom.has(self.x) and not indeterminate and not sp.Tuple(*ends).has(sp.AccumBounds):
            sentence = f"The top tends to {inline(ends[0])} and the bottom to {inline(ends[1])}."
            hint = "Find what the top and the bottom each tend to."
        elif f.has(sp.sin, sp.cos) and any(self.limit(p).has(sp.AccumBounds) for p in f.args):
            sentence = "The oscillating part stays bounded, so the rest decides."
            if value == 0:
                sentence = "The oscillating part stays bounded and the rest tends to 0: squeeze."
                rule = "the squeeze theorem"
            hint = "Bound the part that swings, and see what the rest does."
        else:
            sentence = "Compare the leading terms."
        self.sheet.step(sentence, equal(self.written(f), value), rule=rule, hint=hint)

    def _is_sine_over_angle(self, top: sp.Expr, bottom: sp.Expr) -> bool:
        wave = top.as_independent(self.x, as_Add=False)[1]
        return isinstance(wave, sp.sin) and not sp.cancel(wave.args[0] / bottom).has(self.x)

    def _leading(self, f: sp.Expr) -> sp.Expr:
        top, bottom = sp.fraction(sp.together(f))
        return sp.LT(top, self.x) / sp.LT(bottom, self.x)

    def _next_form(
        self, f: sp.Expr, top: sp.Expr, bottom: sp.Expr, indeterminate: bool
    ) -> sp.Expr | None:
        """Writes one step towards a form whose limit is plain, and returns that form."""
        x = self.x
        if indeterminate and f.is_rational_function(x):
            factored = Quotient(sp.factor(top), sp.factor(bottom))
            self.sheet.step(
                "Factorise, and cancel the common factor.",
                equal(factored, sp.cancel(f)),
                rule="factoring",
            )
            return sp.cancel(f)
        if (
            indeterminate
            and self.point.is_finite
            and (g := self._rationalised(f, top, bottom)) is not None
        ):
            return g
        surds_far_out = self.point.is_infinite and not f.atoms(sp.Function)
        if indeterminate and not surds_far_out and not f.has(sp.Abs, sp.factorial, sp.floor):
            return self._hospital(f, top, bottom)
        if f.is_Add and sp.denom(sp.together(f)).has(x) and self.point.is_finite:
            self.rewrite("Put it over a common denominator.", f, sp.together(f))
            return sp.together(f)
        roots = [t for t in sp.Add.make_args(f) if t.is_Pow and t.exp == sp.S.Half]
        if f.is_Add and roots and self.point.is_infinite:
            conjugate = 2 * roots[0] - f
            rationalised = sp.expand(f * conjugate) / conjugate
            self.rewrite(
                f"Multiply above and below by {inline(conjugate)}.",
                f,
                rationalised,
                "the conjugate",
            )
            return rationalised
        if f.is_Mul and len(f.args) == 2:
            first, second = sorted(
                f.args, key=lambda factor: not factor.has(sp.log, sp.sin, sp.atan)
            )
            if {abs(self.limit(first)), abs(self.limit(second))} == {0, sp.oo}:
                quotient = Quotient(first, 1 / second)
                self.sheet.step(
                    r"The form is $0 \cdot \infty$: write a quotient.", equal(f, quotient)
                )
                return self._hospital(f, first, 1 / second)
        return None

    def _rationalised(self, f: sp.Expr, top: sp.Expr, bottom: sp.Expr) -> sp.Expr | None:
        """Where one side is a difference with a square root, and the other a polynomial."""
        for surd, plain, power in ((top, bottom, 1), (bottom, top, -1)):
            if not (surd.is_Add and len(surd.args) == 2 and plain.is_polynomial(self.x)):
                continue
            first, second = sorted(surd.args, key=lambda term: term.could_extract_minus_sign())
            conjugate, cleared = first - second, sp.expand(first**2 - second**2)
            if cleared.is_polynomial(self.x) and self.limit(conjugate) != 0:
                sides = (cleared, Factors(plain, conjugate))[::power]
                sentence = f"Multiply above and below by the conjugate, {inline(conjugate)}."
                self.sheet.step(sentence, equal(f, Quotient(*sides)), rule="the conjugate")
                g = sp.cancel(cleared / plain) ** power / conjugate**power
                self.sheet.step("Cancel the common factor.", equal(Quotient(*sides), g))
                return g
        return None

    def _hospital(self, f: sp.Expr, top: sp.Expr, bottom: sp.Expr) -> sp.Expr | None:
        slopes = top.diff(self.x), bottom.diff(self.x)
        ratio = slopes[0] / slopes[1]
        ratio = min(ratio, sp.simplify(ratio), key=sp.count_ops)
        if self.limit(ratio) != self.limit(f) or sp.count_ops(ratio) > 3 * sp.count_ops(f):
            return None
        form = "0/0" if self.limit(bottom) == 0 else r"\infty/\infty"
        self.rewrite(
            f"The form is ${form}$, so use l'Hôpital's rule: the numerator's derivative is "
            f"{inline(slopes[0])} and the denominator's is {inline(slopes[1])}.",
            f,
            ratio,
            _HOSPITAL,
        )
        return ratio


def explain_limit(sheet: Worksheet, f: sp.Expr, x: sp.Symbol, point: sp.Expr, side: str) -> None:
    """`side` is "+", "-" or, when the two limits agree, "+-"."""
    _Approach(sheet, x, point, side).explain(f)

"""Prints SymPy values as LaTeX and as plain Unicode, both of which the parser reads back."""

import re
from typing import Any

import sympy
from sympy import Basic, Expr
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from .vocabulary import GREEK, TRIGONOMETRIC

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


def _is_plain_step(step: Expr) -> bool:
    """Whether u(...) would be read back as this step."""
    shift, variable = step.args[0].as_independent(*step.free_symbols, as_Add=True)
    is_plain = shift != 0 and (shift.is_Rational or (shift / sympy.pi).is_Rational)
    return is_plain and str(variable) in ("t", "x")


def _is_difference(value: Expr) -> bool:
    """Whether it is like `a - b` or `-a + b`: two plain terms, in more than one letter."""
    if not value.is_Add or len(value.args) != 2 or len(value.free_symbols) < 2:
        return False
    signs = {term.could_extract_minus_sign() for term in value.args}
    is_plain = all(term.free_symbols and not term.has(sympy.Function) for term in value.args)
    return len(signs) == 2 and is_plain


def _positive_first(value: Expr, terms: list[Expr]) -> list[Expr]:
    """`v - u`, as a book has it, for SymPy's `-u + v`."""
    if len(terms) != 2 or not terms[0].could_extract_minus_sign():
        return terms
    second = terms[1]
    if value.is_number and not value.has(sympy.I):
        # -2 - √3 goes with -2 + √3, but e - 2 and π - 1 are usual.
        has_constant = second.has(sympy.pi, sympy.E, sympy.Function)
        is_turned = second.is_Rational or (has_constant and not second.could_extract_minus_sign())
        return terms[::-1] if is_turned else terms
    return terms[::-1] if _is_difference(value) else terms


def _with_sign_inside(product: Expr) -> Expr:
    """`(v - u)/a` for `-(u - v)/a`."""
    number, *factors = product.args
    sums = [factor for factor in factors if factor.is_Add]
    if not (number.is_Rational and number < 0 and len(sums) == 1 and _is_difference(sums[0])):
        return product
    turned = [-number] * (number != -1) + [-f if f.is_Add else f for f in factors]
    return sympy.Mul(*turned, evaluate=False) if len(turned) > 1 else product


class Latex(LatexPrinter):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__({"inv_trig_style": "full", "mat_str": "pmatrix", "mat_delim": ""})

    def _as_ordered_terms(self, value: Expr, order: str | None = None) -> list[Expr]:
        return _positive_first(value, super()._as_ordered_terms(value, order))

    def _print_Mul(self, value: Expr) -> str:
        return str(super()._print_Mul(_with_sign_inside(value) if value.is_Mul else value))

    def _print_Abs(self, value: Expr, exp: str | None = None) -> str:
        text = rf"\left|{self._print(value.args[0])}\right|"
        return text if exp is None else f"{text}^{{{exp}}}"

    def _print_log(self, value: Expr, exp: str | None = None) -> str:
        argument = self._print(value.args[0])
        if not isinstance(value.args[0], sympy.Abs):
            argument = rf"\left({argument}\right)"
        name = r"\ln" if len(value.args) == 1 else rf"\log_{{{self._print(value.args[1])}}}"
        return name + argument if exp is None else rf"\left({name}{argument}\right)^{{{exp}}}"

    def _print_Heaviside(self, value: Expr, exp: str | None = None) -> str:
        name = "u" if _is_plain_step(value) else r"\operatorname{Heaviside}"
        text = rf"{name}\left({self._print(value.args[0])}\right)"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def _print_Congruence(self, value: Basic) -> str:
        return r"{} \equiv {} \pmod{{{}}}".format(*map(self._print, value.args))

    def _print_Tuple(self, value: Basic) -> str:
        return rf"\left({', '.join(map(self._print, value.args))}\right)"


class _Text(StrPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Expr) -> str:
        numbered = re.fullmatch(r"([a-zA-Z]+)_?(\d+)", symbol.name)
        name, digits = numbered.groups() if numbered else (symbol.name, "")
        return f"{GREEK.get(name, name)}{digits.translate(_LOWERED)}"

    _print_Dummy = _print_Symbol

    def _print_Pi(self, value: Expr) -> str:
        return "π"

    def _print_Exp1(self, value: Expr) -> str:
        return "e"

    def _print_ImaginaryUnit(self, value: Expr) -> str:
        return "i"

    def _print_Infinity(self, value: Expr) -> str:
        return "∞"

    def _print_NegativeInfinity(self, value: Expr) -> str:
        return "-∞"

    def _print_EmptySet(self, value: Basic) -> str:
        return "∅"

    def _print_Reals(self, value: Basic) -> str:
        return "ℝ"

    def _as_ordered_terms(self, value: Expr, order: str | None = None) -> list[Expr]:
        return _positive_first(value, super()._as_ordered_terms(value, order))

    def _print_Mul(self, value: Expr) -> str:
        text: str = super()._print_Mul(_with_sign_inside(value))
        # A coefficient joins its letter, except where it ends a name, a divisor or an exponent.
        text = re.sub(r"(?<![\w/^.√])(\d+)\*(?=[^\W\deE](?![a-zA-Z])|[(√])", r"\1", text)
        return text.replace("*", "·")

    def _tight(self, value: Expr) -> str:
        text: str = self._print(value)
        is_simple = value.is_Atom and re.fullmatch(r"[\w.]+", text)
        return text if is_simple else f"({text})"

    def _print_Pow(self, value: Expr, rational: bool = False) -> str:
        base, exponent = value.args
        if exponent is sympy.S.Half:
            return "√" + self._tight(base)
        if exponent.is_Rational and exponent < 0:
            divisor = base if exponent == -1 else sympy.Pow(base, -exponent, evaluate=False)
            return f"1/{self.parenthesize(divisor, PRECEDENCE['Mul'])}"
        is_call = base.is_Function and not isinstance(base, sympy.exp | sympy.Heaviside)
        written = self._print(base) if is_call else self._tight(base)
        if exponent.is_Integer:
            return written + str(exponent).translate(_RAISED)
        return f"{written}^{self._tight(exponent)}"

    def _print_Function(self, value: Expr) -> str:
        name, argument = value.func.__name__, value.args[0]
        if name == "exp":
            return f"e^{self._tight(argument)}"
        if name == "Abs":
            text = self._print(argument)
            return f"abs({text})" if "|" in text else f"|{text}|"
        if name == "factorial":
            return self._tight(argument) + "!"
        if name[0] == "a" and name[1:] in TRIGONOMETRIC:
            name = "arc" + name[1:]
        if name == "log" and len(value.args) == 1:
            name = "ln"
        return f"{name}({self.stringify(value.args, ', ')})"

    def _print_Heaviside(self, value: Expr) -> str:
        return f"{'u' if _is_plain_step(value) else 'Heaviside'}({self._print(value.args[0])})"

    def _print_Relational(self, value: Any) -> str:
        sign = _RELATIONS.get(value.rel_op, value.rel_op)
        return f"{self._print(value.lhs)} {sign} {self._print(value.rhs)}"

    def _print_Congruence(self, value: Basic) -> str:
        return "{} ≡ {} (mod {})".format(*map(self._print, value.args))

    def _print_Interval(self, value: Any) -> str:
        ends = f"{self._print(value.start)}, {self._print(value.end)}"
        return "[("[bool(value.left_open)] + ends + "])"[bool(value.right_open)]

    def _print_Union(self, value: Basic) -> str:
        return " ∪ ".join(map(self._print, value.args))

    def _print_MatrixBase(self, value: Any) -> str:
        rows = (f"[{self.stringify(row, ', ')}]" for row in value.tolist())
        return f"[{', '.join(rows)}]"


def to_latex(value: Any) -> str:
    text: str = Latex().doprint(value)
    return text


def to_text(value: Any) -> str:
    text: str = _Text({"full_prec": False}).doprint(value)
    return text


def inline(value: Any) -> str:
    """A value as mathematics inside a sentence."""
    return f"${to_latex(value)}$"

"""Prints values as the Python source that rebuilds them, with SymPy imported as `sp`."""

import keyword
import re
from typing import Any

import sympy as sp
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from .declined import Declined

_CONSTANTS = {
    sp.pi: "sp.pi",
    sp.E: "sp.E",
    sp.I: "sp.I",
    sp.oo: "sp.oo",
    -sp.oo: "-sp.oo",
    sp.EulerGamma: "sp.EulerGamma",
    sp.GoldenRatio: "sp.GoldenRatio",
    sp.Catalan: "sp.Catalan",
    sp.S.Reals: "sp.S.Reals",
    sp.S.EmptySet: "sp.S.EmptySet",
    sp.true: "sp.true",
    sp.false: "sp.false",
}
_RELATIONS = {"==": "Eq", "!=": "Ne", "<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge"}
_MODULE_NAMES = ("sp", "np")


def quoted(text: str) -> str:
    """A string literal, raw where that spares the reader doubled backslashes."""
    if '"' in text or not text.isprintable() or text.endswith("\\"):
        return repr(text)
    return "r" * ("\\" in text) + f'"{text}"'


def _assumptions(symbol: sp.Symbol) -> str:
    facts = [fact for fact in ("positive", "nonnegative") if getattr(symbol, f"is_{fact}")][:1]
    if symbol.is_integer:
        facts.append("integer")
    elif symbol.is_real and not facts:
        facts.append("real")
    return "".join(f", {fact}=True" for fact in facts)


class SourcePrinter(StrPrinter):  # type: ignore[misc]
    """Collects in `declarations` the symbols and unknown functions that its output needs."""

    def __init__(self) -> None:
        super().__init__()
        self.declarations: dict[str, str] = {}

    def source(self, value: Any) -> str:
        """Source for an argument, in which a whole number has to stay a SymPy number."""
        if isinstance(value, str):
            return quoted(value)
        if isinstance(value, sp.Integer):
            return f"sp.Integer({value})"
        if isinstance(value, sp.MatrixBase):
            return f"sp.Matrix({self._print(value.tolist())})"
        if isinstance(value, list):
            return f"[{', '.join(map(self.source, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(self.source, value))}{',' * (len(value) == 1)})"
        if isinstance(value, dict):
            pairs = (f"{self.source(key)}: {self.source(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        return self._print(value) if isinstance(value, sp.Basic) else repr(value)

    def _declare(self, name: str, definition: str) -> str:
        identifier = re.sub(r"\W", "", name, flags=re.ASCII)
        if not identifier[:1].isalpha():
            identifier = "v" + identifier
        while (
            keyword.iskeyword(identifier)
            or identifier in _MODULE_NAMES
            or self.declarations.setdefault(identifier, definition) != definition
        ):
            identifier += "_"
        return identifier

    def _print(self, value: Any, **_: Any) -> str:
        if isinstance(value, (list, tuple, sp.Tuple)):
            items = ", ".join(map(self._print, value))
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        if not isinstance(value, sp.Basic) or value.is_Integer:
            return str(value)
        if value in _CONSTANTS:
            return _CONSTANTS[value]
        if value.is_Rational:
            return f"sp.Rational({value.p}, {value.q})"
        if value.is_Float:
            return f"sp.Float({quoted(str(value))})"
        if value.is_Symbol:
            return self._declare(
                value.name, f"sp.Symbol({quoted(value.name)}{_assumptions(value)})"
            )
        if isinstance(value, sp.MatrixBase):
            return f"sp.ImmutableMatrix({self._print(value.tolist())})"
        if value.is_Add and not value.is_Matrix:
            return str(self._print_Add(value))
        if value.is_Mul:
            return self._product(value)
        if value.is_Pow:
            return self._power(value)
        return self._call(value)

    def _call(self, value: sp.Basic) -> str:
        name, arguments = type(value).__name__, list(value.args)
        if isinstance(value, sp.core.function.AppliedUndef):
            function = self._declare(name, f"sp.Function({quoted(name)})")
            return f"{function}({', '.join(map(self._print, arguments))})"
        if value.is_Relational:
            name = _RELATIONS[value.rel_op]
        elif isinstance(value, sp.CRootOf):
            name, arguments = "CRootOf", [value.expr, value.index]
        elif isinstance(value, sp.Derivative):
            arguments = [value.expr, *value.variables]
        elif isinstance(value, sp.Limit):
            arguments[3] = quoted(str(arguments[3]))
        elif name == "ExprCondPair":
            return self._print(tuple(arguments))
        if not hasattr(sp, name):
            raise Declined(f"The formula engine cannot work with {name}.")
        return f"sp.{name}({', '.join(map(self._print, arguments))})"

    def _product(self, product: sp.Mul) -> str:
        number, rest = product.as_coeff_Mul(rational=True)
        above, below = [], []
        for factor in rest.as_ordered_factors():
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(self._factor(sp.Pow(factor.base, -factor.exp)))
            else:
                above.append(self._factor(factor))
        sign, top = "-" * (number.p < 0), abs(number.p)
        # Python would multiply a leading number into a bracket, so there the number goes last.
        leads_with_bracket = bool(above) and above[0].startswith("(")
        if not leads_with_bracket and (top != 1 or not above):
            above.insert(0, str(top))
        text = "/".join(["*".join(above), *below])
        text += f"*{top}" * (leads_with_bracket and top != 1) + f"/{number.q}" * (number.q != 1)
        return f"-({text})" if sign and leads_with_bracket else sign + text

    def _factor(self, factor: sp.Expr) -> str:
        return f"({self._print(factor)})" if factor.is_Add else self._print(factor)

    def _power(self, power: sp.Pow) -> str:
        base, exponent = power.args
        if exponent == sp.S.Half:
            return f"sp.sqrt({self._print(base)})"
        if exponent.is_Rational and exponent < 0:
            return f"1/{self._factor(sp.Pow(base, -exponent))}"
        tightest = PRECEDENCE["Pow"]
        return f"{self.parenthesize(base, tightest)}**{self.parenthesize(exponent, tightest)}"

"""The mathematics of a request, read with the names that its parts define for each other."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from ..conventions import Conventions
from ..notation import Definition, Node, NotationError, Reading, inline, read, read_tree
from ..notation.applications import INVERSE
from ..notation.cases import Cases
from ..notation.typesetting import typeset
from ..notation.vocabulary import spelled_out
from .ambiguities import refuse_ambiguities
from .functions import refuse_defined_factors, refuse_possible_functions
from .request import NotUnderstood, Request, Token, quoted

OPERATORS = (sp.Integral, sp.Derivative, sp.Limit, sp.Sum, sp.Product, sp.Determinant)

_DEFINES_FUNCTION = re.compile(
    r"([a-zA-Zα-ω](?:_\{?\w\}?)?)\s*\(\s*(?!\1)[a-zA-Zθ](?:_\d)?(?:\s*,\s*[a-z](?:_\d)?)*\s*\)\s*="
)
_MAY_DIFFERENTIATE = re.compile(r"'|dot|[d∂].*[/}].*[d∂]|\^\{\(")
# The field of `Conventions` by which a course may choose otherwise.
_DEFAULTS = {
    "natural-log": "log_base",
    "arccot-positive": "arccot_range",
    "arcsec-principal": "arcsec_range",
}


@dataclass(frozen=True)
class Formula:
    value: Any
    latex: str
    token: Token
    tree: Node
    guards: tuple[sp.Expr, ...] = ()
    is_expanded: bool = False

    @property
    def positive_letter(self) -> sp.Symbol | None:
        """The `a` of `a > 0`."""
        value = self.value
        is_sign = isinstance(value, sp.Gt | sp.Lt) and value.lts == 0 and value.gts.is_Symbol
        return value.gts if is_sign else None

    @property
    def is_condition(self) -> bool:
        return isinstance(self.value, sp.And) or hasattr(self.value, "lts")

    @property
    def shown(self) -> str:
        return f"${self.latex}$"

    @property
    def defined_name(self) -> Any:
        """The `y` of `y = ...` or the `f(x)` of `f(x) = ...`; None if it defines nothing."""
        # "The roots of 3" makes an equation of a tree that has no children.
        first = self.tree.children[0].kind if self.tree.children else ""
        if not isinstance(self.value, sp.Eq) or first not in ("symbol", "apply"):
            return None
        if self.tree.children[0].text.endswith(INVERSE):
            return None
        name, body = self.value.args
        if isinstance(name, AppliedUndef) and all(argument.is_Symbol for argument in name.args):
            return None if body.has(name.func) else name
        return name if name.is_Symbol and not body.has(name) else None


def listing(items: list[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def all_shown(values: Iterable[Any]) -> str:
    """Formulas as they were written, or values, as a list in a sentence."""
    return listing([v.shown if isinstance(v, Formula) else inline(v) for v in values])


class Formulas:
    """Reads a request's formulas. As with its slots, a builder must take every one."""

    def __init__(
        self, request: Request, instruction: str, plain_letters: set[str], chosen: Conventions
    ) -> None:
        self.request = request
        self.chosen = chosen
        self.open_conventions: set[str] = set()
        self.has_radical = False
        """Whether a root or a logarithm is written, whose laws hold for positive numbers."""
        self.conventions: dict[str, None] = {}
        """The names of those that were relied on, in order."""
        self.put_in: dict[str, Formula] = {}
        """The definitions that have been used, by name. They may be used again."""
        tokens = sorted((t for (t,) in request.take_all("formula")), key=lambda token: token.start)
        named = {token.value for token in request.peek("variable")}
        named |= {token.value for token in tokens if token.kind == "NAME"}
        self._plain_letters = plain_letters | _steps_ruled_out(tokens, named, instruction)
        self._defined = {
            spelled_out(re.sub("[{}]", "", match[1]))
            for token in tokens
            if (match := _DEFINES_FUNCTION.match(token.value))
        }
        if self._defined:
            from .combinations import with_values_written_out

            letters = {m[1] for t in tokens if (m := re.match(r"\w\s*\((\w)\)\s*=", t.value))}
            letter = letters.pop() if len(letters) == 1 else ""
            tokens = [with_values_written_out(token, self._defined, letter) for token in tokens]
        self._functions: set[str] = set()
        self._independent: str | None = None
        self._find_unknown_functions(tokens)
        # `det A` has no value until A is put in.
        waiting = [t for t in tokens if len(tokens) > 1 and _needs_a_matrix(t.value)]
        readings = [(token, self._reading(token)) for token in tokens if token not in waiting]
        named |= request.running_letters()
        refuse_possible_functions(readings, named, instruction)
        self.left = [self._formula(*pair) for pair in readings]
        for token in waiting:
            tree = read_tree(token.value)
            unread = Formula(None, typeset(tree), token, tree)
            formula = self.expand(unread)
            self.left.append(self.read(token) if formula is unread else formula)

    def _find_unknown_functions(self, tokens: list[Token]) -> None:
        """Reads the formulas as one, since y' in one of them makes y a function in all."""
        text = "; ".join(token.value for token in tokens)
        if len(tokens) > 1 and _MAY_DIFFERENTIATE.search(text):
            try:
                together = self._reading(replace(tokens[0], value=text)).value
            except NotUnderstood:
                return
            for derivative in sp.ordered(together.atoms(sp.Derivative)):
                for function in derivative.atoms(AppliedUndef):
                    self._functions.add(function.name)
                    self._independent = derivative.variables[0].name

    def _reading(self, token: Token, definitions: dict[str, Definition] | None = None) -> Reading:
        try:
            return read(
                token.value,
                variables=self._plain_letters,
                functions=self._functions,
                defined=self._defined,
                definitions=definitions,
                independent=self._independent,
                conventions=self.chosen,
            )
        except NotationError as error:
            raise NotUnderstood(f"In {token.place}, {error.message}.") from None

    def _formula(self, token: Token, reading: Reading) -> Formula:
        refuse_ambiguities(token, reading.tree)
        self.conventions |= dict.fromkeys(sorted(reading.conventions))
        relied_on = (_DEFAULTS[name] for name in reading.conventions & _DEFAULTS.keys())
        self.open_conventions |= {name for name in relied_on if not getattr(self.chosen, name)}
        self.has_radical |= any(map(_is_radical, reading.guards))
        return Formula(reading.value, reading.latex, token, reading.tree, reading.guards)

    def read(self, token: Token) -> Formula:
        return self._formula(token, self._reading(token))

    def expression(self, token: Token) -> sp.Expr:
        value = self.expand(self.read(token)).value
        if not is_scalar(value) or value.has(AppliedUndef):
            raise NotUnderstood(f"{token.place} should be a number or an expression.")
        return value

    def symbol(self, token: Token) -> sp.Symbol:
        value = self.read(token).value
        if isinstance(value, AppliedUndef):
            return sp.Symbol(value.name)
        if not isinstance(value, sp.Symbol):
            raise NotUnderstood(f"{token.place} should be a variable.")
        return value

    def assignment(self, token: Token) -> tuple[sp.Symbol | None, sp.Expr]:
        """`x = 2`, or just `2`."""
        name, equals, value = token.value.rpartition("=")
        variable = self.symbol(replace(token, value=name)) if equals else None
        return variable, self.expression(replace(token, value=value))

    def take(self, *formulas: Formula) -> None:
        self.left = [each for each in self.left if not any(each is taken for taken in formulas)]

    def expand(self, formula: Formula, keep: Collection[str] = ()) -> Formula:
        """With the definitions that it uses put in, and taken, but for the names in `keep`."""
        givens: dict[str, Formula] = {}
        for each in (*self.put_in.values(), *self.left):
            name = each.defined_name
            if name is not None and name.name not in keep and each.token != formula.token:
                givens.setdefault(name.name, each)
        written = {node.text.rstrip("'˙" + INVERSE) for node in formula.tree.walk()}
        if formula.is_expanded or written.isdisjoint(givens):
            return formula
        definitions = {
            name: Definition(given.tree.children[1], tuple(map(str, given.defined_name.args)))
            for name, given in givens.items()
        }
        reading = self._reading(formula.token, definitions)
        if not reading.used:
            return formula
        used = {name: givens[name] for name in reading.used}
        functions = {name for name in used if name in self._defined}
        # After y = x^2, y(x + 1) may be a value of y. After a = 2 it is a product.
        in_letters = {
            name
            for name, f in used.items()
            if {x.name for x in f.value.rhs.free_symbols} - {*givens}
        }
        for each in (f for f in (formula, *used.values()) if f.value is not None):
            refuse_defined_factors(each.token, self._reading(each.token), functions, in_letters)
        for derivative in reading.value.atoms(sp.Derivative):
            letters = derivative.expr.free_symbols
            if letters and letters.isdisjoint(derivative.variables):
                raise NotUnderstood(
                    f"The question does not say how {inline(derivative.expr)} depends on "
                    f"{derivative.variables[0]}."
                )
        self.take(*used.values())
        self.put_in |= used
        where = r",\ ".join(given.latex for given in used.values())
        latex = rf"{formula.latex},\ \text{{where }} {where}"
        return replace(self._formula(formula.token, reading), latex=latex, is_expanded=True)

    def subject(self, may_have_pieces: bool = False) -> Formula:
        """The one expression that the question is about: written out, or named by a definition."""
        if not self.left:
            raise NotUnderstood("The question does not give a formula to work on.")
        plain = [each for each in self.left if each.defined_name is None]
        # What is said of a letter, as in "for real x" and "x < 0", is not the subject.
        plain.sort(key=lambda each: (each.is_condition, self._is_typed(each)))
        if plain and plain[0].is_condition and len(plain) < len(self.left):
            plain = []
        defining = [each for each in self.left if each.defined_name is not None]
        formula = (plain or [f for f in defining if f.value.rhs.free_symbols] or defining)[0]
        self.take(formula)
        if plain and not isinstance(formula.value, (sp.Expr, sp.MatrixBase)):
            raise NotUnderstood(f"{formula.token.place} should be an expression.")
        formula = self.expand(formula, () if plain else (formula.defined_name.name,))
        if not plain:
            formula = replace(formula, value=formula.value.rhs)
        if formula.value.has(Cases) and not may_have_pieces:
            raise NotUnderstood("Of a function in pieces, ask for values, the domain or the range.")
        for unknown in formula.value.atoms(AppliedUndef):
            raise NotUnderstood(
                f"The function {quoted(unknown.name)} is not defined in the question."
            )
        return formula

    def _is_typed(self, formula: Formula) -> bool:
        return formula.token.kind == "NAME" and "numbers" in self.request.slots

    def scalar_subject(self) -> Formula:
        formula = self.subject()
        if not is_scalar(formula.value):
            raise NotUnderstood(f"{formula.token.place} should be an expression, not a matrix.")
        return formula

    def require_nothing_left(self) -> None:
        for formula in self.left:
            raise NotUnderstood(f"{formula.token.place} has no part in a question of this kind.")
        self.request.require_nothing_left()


def _needs_a_matrix(text: str) -> bool:
    if "det" not in text and "tr" not in text:
        return False
    try:
        calls = [node for node in read_tree(text).walk() if node.text in ("det", "trace")]
    except NotationError:
        return False
    return any(name.isupper() for call in calls for name in call.names())


def _steps_ruled_out(tokens: list[Token], named: set[str], instruction: str) -> set[str]:
    """Those of u and H that are plain letters, so that u(t - 1) is a product."""
    if instruction in ("expand", "factor"):
        return {"u", "H"}
    text = ";".join(token.value for token in tokens)
    return {"u", "H"} & {*named, *re.findall(r"(?<![a-zA-Z\\])[uH](?![a-zA-Z]|\s*\()", text)}


def _is_radical(guard: sp.Expr) -> bool:
    return isinstance(guard, sp.log) or (guard.is_Pow and not guard.exp.is_Integer)


def is_scalar(value: Any) -> bool:
    return isinstance(value, sp.Expr) and not value.is_Matrix

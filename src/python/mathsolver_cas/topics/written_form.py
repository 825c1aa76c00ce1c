"""Whether an expression has the form that was asked for, judged on what was written."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy
from sympy import Expr

from ..notation import Node, NotationError, read_tree, to_latex, to_text, value_of
from ..notation.typesetting import typeset
from ..tasks import Task
from .forms import Rewrite


@dataclass(frozen=True)
class Fault:
    reason: str
    certain: bool = True
    """False where teachers would differ, or the form cannot be told."""


def size(tree: Node) -> int:
    """How many numbers, letters and functions are written."""
    return sum(n.kind in ("number", "symbol", "function", "root", "postfix") for n in tree.walk())


def printed_size(value: Expr) -> int | None:
    try:
        return size(read_tree(to_latex(value)))
    except NotationError:
        return None


def repeats(task: Task, tree: Node) -> bool:
    """Whether this is the question's own formula, as it was written."""
    return f"${typeset(tree.unwrapped())}$" in task.reading


def unsigned(tree: Node) -> Node:
    tree = tree.unwrapped()
    return unsigned(tree.children[0]) if tree.kind == "sign" else tree


def terms_of(tree: Node) -> list[Node]:
    tree = unsigned(tree)
    return [unsigned(term) for term in tree.children] if tree.kind == "add" else [tree]


def _is_count(exponent: Node) -> bool:
    return not exponent.names() and bool(value_of(exponent).is_Integer)


def _factors(tree: Node) -> Iterator[Node]:
    """What is multiplied, divided or raised to a power, down to sums and single things."""
    tree = unsigned(tree)
    if tree.kind in ("multiply", "divide"):
        for child in tree.children:
            yield from _factors(child)
    elif tree.kind == "power" and _is_count(tree.children[1]):
        yield from _factors(tree.children[0])
    else:
        yield tree


def _operations(value: Expr) -> int:
    """How many powers and functions it has, other than bars."""
    return len(value.atoms(sympy.Pow, sympy.Function) - value.atoms(sympy.Abs))


def _splits_over_reals(factor: Expr, variable: Expr) -> bool:
    polynomial = factor.as_poly(variable)
    degree = polynomial.degree() if polynomial else 1
    return bool(degree > 2 or (degree == 2 and not polynomial.discriminant().is_negative))


class _Judge:
    def __init__(self, task: Rewrite, claimed: Expr, tree: Node) -> None:
        self.task = task
        self.claimed = claimed
        self.tree = tree
        self.variables = {symbol.name for symbol in task.expression.free_symbols}

    def value(self, tree: Node) -> Expr:
        return value_of(tree, self.variables)

    def has_like_terms(self) -> bool:
        sums = (node for node in self.tree.walk() if node.kind == "add")
        return any(len(s.children) > len(sympy.Add.make_args(self.value(s))) for s in sums)

    def unmultiplied(self) -> Fault | None:
        """As in 2·3·x or x·x²."""
        for node in self.tree.walk():
            factors = [unsigned(child) for child in node.children if node.kind == "multiply"]
            bases = [f.children[0] if f.kind == "power" else f for f in factors]
            letters = [base.text for base in bases if base.kind == "symbol"]
            if len(set(letters)) < len(letters) or sum(f.kind == "number" for f in factors) > 1:
                return Fault("a product in it is not multiplied out", certain=False)
        return None

    def uncalculated(self) -> Fault | None:
        """As in x² + 6x + 3². A large power may stand."""
        for node in self.tree.walk():
            if node.kind in ("power", "binom", "postfix", "divide") and not node.names():
                value = self.value(node)
                if value.is_Integer and abs(value) < 10**4:
                    return Fault(f"the number {value} is not worked out", certain=False)
        return None

    def factor(self) -> Fault | None:
        if self.task.over == "rational":
            for factor in map(self.value, _factors(self.tree)):
                polynomial = factor.as_poly(*self.task.expression.free_symbols or [sympy.Dummy()])
                if polynomial is not None and not all(c.is_Rational for c in polynomial.coeffs()):
                    return Fault(f"{to_text(factor)} has a coefficient that is not rational")
        return self.unfactored() or self.stray_operation()

    def stray_operation(self) -> Fault | None:
        if self.has_like_terms():
            return Fault("like terms are not collected", certain=False)
        if self.task.expression.is_Integer and any(n.kind == "divide" for n in self.tree.walk()):
            return Fault("it is a quotient, and not a product of primes", certain=False)
        if not self.claimed.is_polynomial() and unsigned(self.tree).kind == "add":
            return Fault("it is a sum, which may factor further", certain=False)
        for node in self.tree.walk() if self.task.expression.is_polynomial() else ():
            operands = node.children[1:] if node.kind in ("divide", "power") else ()
            if node.kind in ("function", "root") or node.is_group("||"):
                operands = node.children
            if any(operand.names() & self.variables for operand in operands):
                return Fault("it is not a product of polynomials", certain=False)
        return None

    def unfactored(self) -> Fault | None:
        for written in _factors(self.tree):
            factor = self.value(written)
            if self.task.expression.is_Integer:
                if written.kind != "number" or not (factor == 1 or sympy.isprime(factor)):
                    return Fault(f"{to_text(factor)} is not written as a prime")
            elif written.kind == "add" and (fault := self.reducible(written, factor)):
                return fault
        return None

    def reducible(self, written: Node, factor: Expr) -> Fault | None:
        if factor.is_number:
            return None
        numerator, denominator = sympy.fraction(sympy.together(factor))
        content, pieces = sympy.factor_list(numerator)
        shown = to_text(factor)
        if sum(count for piece, count in pieces if not piece.is_number) > 1:
            return Fault(f"{shown} factors further, as {to_text(sympy.factor(factor))}")
        if denominator.free_symbols or any(t.kind == "add" for t in self.inner_factors(written)):
            return Fault(f"{shown} is not multiplied out inside its bracket", certain=False)
        if self.task.over in ("real", "complex") and len(factor.free_symbols) == 1:
            polynomial = factor.as_poly(*factor.free_symbols)
            is_complex = self.task.over == "complex" and polynomial and polynomial.degree() > 1
            if is_complex or _splits_over_reals(factor, *factor.free_symbols):
                return Fault(f"{shown} factors further over the {self.task.over} numbers")
        if denominator == 1 and content.is_Integer and abs(content) != 1:
            is_whole = unsigned(self.tree) is written
            return Fault(f"{shown} still has the common factor {abs(content)}", certain=is_whole)
        return None

    def inner_factors(self, tree: Node) -> list[Node]:
        factors = (factor for term in terms_of(tree) for factor in _factors(term))
        return [factor for factor in factors if factor.names() & self.variables]

    def expand(self) -> Fault | None:
        tree = unsigned(self.tree)
        if tree.kind == "divide" and not tree.children[1].names():
            tree = tree.children[0]
        polynomial = self.task.expression.is_polynomial()
        for term in terms_of(tree):
            factors = list(_factors(term))
            for factor in factors:
                is_coefficient = self.variables and not factor.names() & self.variables
                is_bracket = factor.kind == "add" and not is_coefficient
                if is_bracket and (polynomial or sympy.expand(self.value(term)).is_Add):
                    shown = to_text(self.value(factor))
                    return Fault(f"the bracket ({shown}) is not multiplied out", bool(polynomial))
        powers = (node.children[0].unwrapped() for node in tree.walk() if node.kind == "power")
        if polynomial and any(
            base.kind in ("multiply", "divide", "power", "sign") for base in powers
        ):
            return Fault("a power of a product is not multiplied out")
        if len(terms_of(tree)) > len(sympy.Add.make_args(sympy.expand(self.claimed))):
            return Fault("like terms are not collected", certain=False)
        if not polynomial and self.is_echo() and self.expands_further():
            return Fault("it repeats the question")
        return self.unopened() or self.unmultiplied() or self.uncalculated()

    def unopened(self) -> Fault | None:
        """ln(x²), or sin(2x) on the way from sin(3x)."""
        for part in self.claimed.atoms(sympy.log):
            inner = part.args[0]
            if inner.free_symbols and (inner.is_Mul or inner.is_Pow):
                return Fault(f"{to_text(part)} expands further", certain=False)
        waves = (sympy.sin, sympy.cos, sympy.tan)
        if not any(wave.args[0].is_Add for wave in self.task.expression.atoms(*waves)):
            for part in self.claimed.atoms(*waves) - self.task.expression.atoms(*waves):
                if sympy.expand_trig(part) != part:
                    return Fault(f"{to_text(part)} expands further", certain=False)
        return None

    def is_echo(self) -> bool:
        return bool(self.claimed == self.task.expression)

    def expands_further(self) -> bool:
        expanded = sympy.expand(self.task.expression, trig=True, force=True)
        return bool(expanded != self.task.expression)

    def unreduced(self) -> Fault | None:
        """A fraction that cancels, or a surd that gives up a factor."""
        for node in self.tree.walk():
            if node.kind == "divide":
                top, bottom = map(self.value, node.children)
                both_polynomial = top.is_polynomial() and bottom.is_polynomial()
                common = sympy.gcd(top, bottom) if both_polynomial else sympy.S.One
                if common.free_symbols or (common.is_Integer and abs(common) > 1):
                    return Fault(f"the factor {to_text(common)} still cancels")
            elif node.kind == "root" and node.children[0].text.isdigit():
                surd = self.value(node)
                if not surd.is_Pow and surd.as_coeff_Mul()[0] != 1:
                    return Fault(f"a root in it simplifies to {to_text(surd)}")
        return None

    def unextracted(self) -> Fault | None:
        """A whole power under a root, as in √(8x) or √(x⁴)."""
        for node in (node for node in self.tree.walk() if node.kind == "root"):
            radicand, *index = map(self.value, node.children)
            degree, (number, rest) = (*index, 2)[0], radicand.as_coeff_Mul()
            powers = [factor.as_base_exp()[1] for factor in sympy.Mul.make_args(rest)]
            if number.is_Integer:
                powers += sympy.factorint(number, limit=1000).values()
            if any(sympy.S(power - degree).is_nonnegative for power in powers):
                return Fault(f"a factor of {to_text(radicand)} leaves the root", certain=False)
        return None

    def untouched(self) -> Fault | None:
        """What SymPy's `simplify` leaves: 1/(1 + √2), √(3 + 2√2), and ln(eˣ) for a real x."""
        if not self.is_echo():
            return None
        reals = {s: sympy.Symbol(s.name, real=True) for s in self.claimed.free_symbols}
        plainer = sympy.sqrtdenest(self.claimed.xreplace(reals))
        has_surd_below = not reals and sympy.denom(plainer).is_Add and plainer.is_algebraic
        plainer = sympy.radsimp(plainer) if has_surd_below else plainer
        if has_surd_below or _operations(plainer) < _operations(self.claimed):
            return Fault(f"it may be simplified to {to_text(plainer)}", certain=False)
        return None

    def simplify(self) -> Fault | None:
        fault = self.unreduced() or self.longer()
        return fault or self.unextracted() or self.unmultiplied() or self.untouched()

    def longer(self) -> Fault | None:
        """No one form is the simplest, so the answer need only be as short as a standard one."""
        if self.has_like_terms():
            return Fault("like terms are not collected", certain=repeats(self.task, self.tree))
        simplest = sympy.simplify(self.task.expression)
        forms = [simplest, sympy.factor(simplest), sympy.expand(simplest), sympy.radsimp(simplest)]
        written = size(self.tree)
        sizes = [printed_size(form) or written for form in forms]
        is_standard = any(
            self.claimed == f and written <= n for f, n in zip(forms, sizes, strict=True)
        )
        if repeats(self.task, self.tree):
            quotients = (node for node in self.tree.walk() if node.kind == "divide")
            has_surd_below = any(n.kind == "root" for q in quotients for n in q.children[1].walk())
            if self.task.assumed and not self.claimed.is_rational_function():
                return Fault("it repeats the question", certain=False)
            if self.claimed == simplest and is_standard and not has_surd_below:
                return None
            return Fault(
                "it repeats the question", certain=written > min(sizes) and not is_standard
            )
        if written <= min(sizes) or (
            is_standard and not (self.is_echo() and self.claimed != simplest)
        ):
            return None
        is_shorter = written < (printed_size(self.task.expression) or 0)
        is_product = unsigned(self.tree).kind in ("multiply", "divide")
        if written <= min(sizes) + (2 if is_shorter else is_product):
            return None
        return Fault(f"it is longer than {to_text(forms[sizes.index(min(sizes))])}", certain=False)

    def rationalise(self) -> Fault | None:
        for node in self.tree.walk():
            inside = self.value(node.children[0]) if self.is_surd(node) else sympy.S.One
            is_new = node.kind == "function" and not self.task.expression.has(sympy.Function)
            if is_new or sympy.denom(sympy.together(inside)) != 1:
                return Fault("a root may be hidden in a denominator", certain=False)
            is_inverse = node.kind == "power" and not self.value(node.children[1]).is_positive
            below = node.children[1] if node.kind == "divide" else node if is_inverse else None
            if below is not None and any(map(self.is_surd, below.walk())):
                return Fault("a root is left in a denominator", certain=not is_inverse)
            if below is not None and self.value(below).has(sympy.I, sympy.Function):
                return Fault("a denominator may not be rational", certain=False)
        fault = self.unreduced()
        return Fault(fault.reason, certain=False) if fault else None

    def is_surd(self, node: Node) -> bool:
        return node.kind == "root" or (
            node.kind == "power" and not self.value(node.children[1]).is_Integer
        )

    def partial_fractions(self) -> Fault | None:
        if len(self.variables) != 1:
            return Fault("its form cannot be judged in several variables", certain=False)
        (variable,) = self.task.expression.free_symbols
        # A constant may stand before a bracket of them, as in ½(1/(x - 1) - 1/(x + 1)).
        written = map(self.value, terms_of(self.tree))
        sums = (term.as_independent(variable, as_Add=False)[1] for term in written)
        for term in (term for each in sums for term in sympy.Add.make_args(each)):
            top, bottom = sympy.fraction(sympy.together(term))
            pieces = [p for p, _ in sympy.factor_list(bottom, variable)[1]]
            degrees = [sympy.degree(piece, variable) for piece in pieces]
            if len(pieces) > 1 or (pieces and sympy.degree(top, variable) >= degrees[0]):
                return Fault(f"{to_text(term)} splits further")
            if self.is_echo() and any(_splits_over_reals(piece, variable) for piece in pieces):
                return Fault("it splits further over the real numbers", certain=False)
        return Fault("like terms are not collected", False) if self.has_like_terms() else None

    def complete_the_square(self) -> Fault | None:
        if fault := self.without_square():
            return fault
        outside = {self.value(term).as_coeff_Mul()[1] for term in terms_of(self.tree)}
        for letter in sympy.symbols("x y z"):
            if {letter, letter**2} <= outside:
                return Fault(f"the square in {letter} is not completed", certain=False)
        return Fault("like terms are not collected", False) if self.has_like_terms() else None

    def without_square(self) -> Fault | None:
        for term in terms_of(self.tree):
            squares = [
                n for n in term.walk() if n.kind == "power" and unsigned(n.children[1]).text == "2"
            ]
            for name in sorted({name for square in squares for name in square.names()}):
                if sum(node.text == name for node in self.tree.walk()) == 1:
                    return None
        is_certain = len(self.variables) == 1 and not self.claimed.is_Pow
        return Fault("no variable stands only inside one square", is_certain)


def form_fault(task: Rewrite, value: Expr, tree: Node) -> Fault | None:
    """What keeps an answer of the right value from being in the form asked for."""
    fault: Fault | None = getattr(_Judge(task, value, tree), task.form.replace(" ", "_"))()
    return fault

"""What a question asks: the vocabulary shared by the question reader, the engine and the check.

Symbols carry no assumptions. Equations are `Eq(left, right, evaluate=False)`, so that `x = x`
stays an equation.
"""

from dataclasses import dataclass
from typing import Literal

from sympy import Basic, Eq, Expr, ImmutableMatrix, Symbol
from sympy.core.relational import Relational

Interval = tuple[Expr, Expr]
Form = Literal["simplify", "factor", "expand", "partial fractions", "complete the square"]
Numbers = Literal["unstated", "real", "complex", "integer"]
Side = Literal["both", "left", "right"]
MatrixOperation = Literal[
    "determinant",
    "inverse",
    "rank",
    "trace",
    "transpose",
    "eigenvalues",
    "eigenvectors",
    "characteristic polynomial",
    "reduced row echelon form",
    "null space",
]


@dataclass(frozen=True)
class Picture:
    """A request for a figure; what is None is left to the engine."""

    span: Interval | None = None
    height: Interval | None = None
    title: str | None = None


@dataclass(frozen=True, kw_only=True)
class Task:
    """What every kind of question has."""

    reading: str = ""
    """How the question was read: one sentence of Markdown, with its mathematics in $...$."""
    conventions: tuple[str, ...] = ()
    """The conventions that reading it relied on, a sentence each."""
    picture: Picture | None = None
    """Set when the question asks for a figure."""
    places: int | None = None
    """Set when the question asks for the answer rounded to so many decimal places."""
    decimal: bool = False
    """Whether the question asks for the answer as a decimal."""


@dataclass(frozen=True)
class Evaluate(Task):
    """A number, a matrix, or a formula holding unevaluated integrals, sums, limits, derivatives."""

    expression: Basic


@dataclass(frozen=True)
class Rewrite(Task):
    """The same expression in another form."""

    form: Form
    expression: Expr
    over: Numbers = "unstated"
    """The coefficients a factorisation may use; unstated means the rationals."""
    guards: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Solve(Task):
    """One equation or a system. Symbols that are not unknowns are parameters."""

    equations: tuple[Eq, ...]
    unknowns: tuple[Symbol, ...]
    """In alphabetical order, which is the order of a solution's tuple."""
    wanted: Symbol | None = None
    """Set when only this unknown of a system is asked for."""
    numbers: Numbers = "unstated"
    restrictions: tuple[Relational, ...] = ()
    """Stated by the question, as in `for 0 <= x < 2 pi`."""
    guards: tuple[Expr, ...] = ()
    """Parts of the equations as typed, such as 1/x in x^2/x, that a solution must leave defined."""
    pick: Literal["all", "largest", "smallest"] = "all"
    degrees: bool = False
    """Whether the unknown's range was given in degrees, so that its values should be too."""


@dataclass(frozen=True)
class SolveInequality(Task):
    """The real values of one variable at which all the relations hold."""

    relations: tuple[Relational, ...]
    variable: Symbol
    guards: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Differentiate(Task):
    """A derivative; `variables` is (x, x) for the second one."""

    expression: Expr
    variables: tuple[Symbol, ...]
    at: tuple[tuple[Symbol, Expr], ...] = ()


@dataclass(frozen=True)
class Integrate(Task):
    """An antiderivative, or with bounds a definite integral."""

    expression: Expr
    variable: Symbol
    bounds: Interval | None = None


@dataclass(frozen=True)
class TakeLimit(Task):
    expression: Expr
    variable: Symbol
    point: Expr
    side: Side = "both"


@dataclass(frozen=True)
class TaylorPolynomial(Task):
    """The series up to and including the power `degree`, without an order term."""

    expression: Expr
    variable: Symbol
    point: Expr
    degree: int


@dataclass(frozen=True)
class Summation(Task):
    term: Expr
    index: Symbol
    bounds: Interval
    product: bool = False


@dataclass(frozen=True)
class MatrixQuestion(Task):
    operation: MatrixOperation
    matrix: ImmutableMatrix


@dataclass(frozen=True)
class InitialValue:
    """The derivative of this order (0 for the function itself) has `value` at `point`."""

    function: Expr
    order: int
    point: Expr
    value: Expr


@dataclass(frozen=True)
class SolveOde(Task):
    """Differential equations in applied functions such as y(x), with `Derivative` nodes."""

    equations: tuple[Eq, ...]
    functions: tuple[Expr, ...]
    variable: Symbol
    conditions: tuple[InitialValue, ...] = ()


@dataclass(frozen=True)
class StationaryPoints(Task):
    """The points (x, f(x)) at which the derivative is zero; with `turning`, only the extrema."""

    expression: Expr
    variable: Symbol
    turning: bool = False


@dataclass(frozen=True)
class Plot(Task):
    """Graphs of functions of one variable."""

    curves: tuple[Expr, ...]
    variable: Symbol


@dataclass(frozen=True)
class PlotRelation(Task):
    """The curves in the plane on which equations in two variables hold."""

    equations: tuple[Eq, ...]
    variables: tuple[Symbol, Symbol]


@dataclass(frozen=True)
class PhasePortrait(Task):
    """The autonomous system in which each variable changes at its rate."""

    rates: tuple[Expr, Expr]
    variables: tuple[Symbol, Symbol]


@dataclass(frozen=True)
class Parts(Task):
    """Several questions in one, each with its label: `a` for (a)."""

    parts: tuple[tuple[str, Task], ...]

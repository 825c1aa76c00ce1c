"""Asks Z3 whether a claimed set of solutions is the true one. `z3` is imported on first use."""

import operator
from collections.abc import Iterable, Sequence
from functools import reduce
from importlib import import_module
from typing import Any

import sympy
from sympy import Expr, Rational, Symbol
from sympy.core.relational import Relational

from ..numeric.evaluation import Unsupported
from ..time_limit import OutOfTime
from .roots import exactly
from .roots.algebra import polynomial_roots
from .roots.points import fraction

# Z3 runs in C, where the check's own time limit cannot stop it.
_RESOURCES = 500_000
_MILLISECONDS = 4000
_HIGHEST_POWER = 12
_TESTS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class _Translation:
    def __init__(self, unknowns: Sequence[Symbol], integers: bool) -> None:
        try:
            self.z3: Any = import_module("z3")
        except ImportError:
            raise Unsupported("this test needs the Python package z3-solver") from None
        self.context = self.z3.Context()
        make = self.z3.Int if integers else self.z3.Real
        self.variables = {name: make(name.name, self.context) for name in unknowns}
        self.definitions: list[Any] = []
        self.needs: list[Any] = []
        """For the terms that were translated since it was last emptied to have values."""

    def real(self, term: Any) -> Any:
        return self.z3.ToReal(term) if term.is_int() else term

    def floor(self, term: Any) -> Any:
        return term if term.is_int() else self.z3.ToInt(term)

    def power(self, base: Any, exponent: Expr) -> Any:
        z3 = self.z3
        if not exponent.is_Rational or max(abs(exponent.p), exponent.q) > _HIGHEST_POWER:
            raise Unsupported("Z3 does not decide this power")
        if exponent.q > 1:
            root = z3.FreshReal("root", self.context)
            is_root = reduce(operator.mul, [root] * exponent.q) == base
            if exponent.q % 2 == 0:
                self.needs.append(base >= 0)
                is_root = z3.Implies(base >= 0, z3.And(root >= 0, is_root))
            self.definitions.append(is_root)
            base = root
        value = reduce(operator.mul, [base] * abs(exponent.p), z3.IntVal(1, self.context))
        if exponent > 0:
            return value
        self.needs.append(base != 0)
        return 1 / self.real(value)

    def term(self, node: Expr) -> Any:
        z3 = self.z3
        if node in self.variables:
            return self.variables[node]
        if node.is_Rational:
            return (z3.IntVal if node.is_Integer else z3.RealVal)(str(node), self.context)
        if node.is_Pow:
            return self.power(self.term(node.base), node.exp)
        parts = [self.term(part) for part in node.args if isinstance(part, Expr)]
        match type(node).__name__:
            case "Add" | "Mul":
                return reduce(operator.add if node.is_Add else operator.mul, parts)
            case "Abs":
                return z3.If(parts[0] < 0, -parts[0], parts[0])
            case "sign":
                return z3.If(parts[0] < 0, -1, z3.If(parts[0] > 0, 1, 0))
            case "floor":
                return self.floor(parts[0])
            case "ceiling":
                return -self.floor(-parts[0])
            case "Max":
                return reduce(lambda a, b: z3.If(a < b, b, a), parts)
            case "Min":
                return reduce(lambda a, b: z3.If(a < b, a, b), parts)
        raise Unsupported(f"Z3 does not decide {type(node).__name__}")

    def holds(self, relations: Iterable[Relational], defined: Iterable[Expr] = ()) -> Any:
        self.needs = []
        for expression in defined:
            self.term(expression)
        tests = [
            _TESTS[each.rel_op](self.term(each.lhs), self.term(each.rhs)) for each in relations
        ]
        return self.z3.And(*self.needs, *tests, self.context)

    def number(self, value: Any) -> Expr:
        if not self.z3.is_algebraic_value(value):
            return Rational(value.as_string())
        x, near = sympy.Dummy(), fraction(Rational(value.approx(40).as_string()))
        polynomial = sum(Rational(c.as_string()) * x**k for k, c in enumerate(value.poly()))
        roots = polynomial_roots(polynomial, x) or [exactly(near)]
        if (exact := min(roots, key=lambda root: abs(root.bounds()[0] - near)).exact) is None:
            raise Unsupported("the answer seems to be wrong at a point that has no simple form")
        return exact


def disagreement(
    relations: Sequence[Relational],
    defined: Sequence[Expr],
    claimed: Sequence[Sequence[Relational]],
    unknowns: Sequence[Symbol],
    integers: bool,
) -> dict[Symbol, Expr] | None:
    """A point at which just one holds: all the relations, or all of one claimed alternative.

    None is a proof that there is none. The point is for the caller to test.
    """
    translation = _Translation(unknowns, integers)
    z3, context = translation.z3, translation.context
    truth = translation.holds(relations, defined)
    claim = z3.Or(*map(translation.holds, claimed), context)
    solver = z3.Solver(ctx=context)
    solver.set(rlimit=_RESOURCES, timeout=_MILLISECONDS)
    solver.add(*translation.definitions, z3.Xor(truth, claim))
    outcome = solver.check()
    if outcome == z3.unsat:
        return None
    if outcome != z3.sat:
        OutOfTime.count += solver.reason_unknown() == "timeout"
        raise Unsupported("whether there are other solutions could not be decided")
    model = solver.model()
    return {
        name: translation.number(model.eval(variable, model_completion=True))
        for name, variable in translation.variables.items()
    }

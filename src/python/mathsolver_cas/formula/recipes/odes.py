"""Differential equations in closed form."""

import sympy as sp


def general_solution(equations: list[sp.Eq], functions: list[sp.Expr]) -> list[list[sp.Eq]]:
    """Each branch of the general solution, as an equation for each function."""
    if len(equations) > 1:
        return [sp.dsolve(equations, functions)]
    found = sp.dsolve(equations[0], functions[0])
    return [[branch] for branch in (found if isinstance(found, list) else [found])]


def fitted(
    solution: list[sp.Eq], x: sp.Symbol, conditions: list[tuple[sp.Expr, int, sp.Expr, sp.Expr]]
) -> list[dict[sp.Symbol, sp.Expr]]:
    """The constants that meet conditions given as (function, derivative's order, point, value)."""
    formulas = {equation.lhs: equation.rhs for equation in solution}
    gaps = [formulas[y].diff(x, order).subs(x, at) - value for y, order, at, value in conditions]
    names = set().union(*(equation.free_symbols for equation in solution))
    constants = sorted((c for c in names if c.name[0] == "C" and c.name[1:].isdigit()), key=str)
    gaps = [gap for gap in map(sp.simplify, gaps) if gap != 0]
    return list(sp.solve(gaps, constants, dict=True)) if gaps else [{}]


def with_constants(solution: list[sp.Eq], constants: dict[sp.Symbol, sp.Expr]) -> list[sp.Eq]:
    formulas = [equation.rhs.subs(constants) for equation in solution]
    shortest = [min(f, sp.expand(f), sp.simplify(f), key=sp.count_ops) for f in formulas]
    return [sp.Eq(equation.lhs, f) for equation, f in zip(solution, shortest, strict=True)]


def with_logarithms_real_at(solution: list[sp.Eq], point: dict[sp.Symbol, sp.Expr]) -> list[sp.Eq]:
    """With ln(-u), which has the same derivative, for each ln u whose u is negative there."""
    return [
        equation.replace(sp.log, lambda u: sp.log(-u if u.subs(point).is_negative else u))
        for equation in solution
    ]

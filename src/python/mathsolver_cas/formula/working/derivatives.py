"""Working for a derivative: the rules, from the outside in."""

import sympy as sp

from ...notation import to_latex
from ..worksheet import Worksheet, chain
from .equations import bracketed

_MOST_STEPS = 8


def derivative_latex(f: sp.Expr, x: sp.Symbol) -> str:
    return rf"\frac{{d}}{{d{to_latex(x)}}}\left[{to_latex(f)}\right]"


def explain_derivative(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> None:
    pending = [f]
    done: set[sp.Expr] = set()
    while pending and len(done) < _MOST_STEPS:
        part = pending.pop(0)
        if part not in done:
            done.add(part)
            inner = _apply_rule(sheet, part, x)
            pending += [each for each in inner if not _is_plain(each, x)]
    if len(done) > 1:
        sheet.step("Put the pieces together.", chain(derivative_latex(f, x), f.diff(x)))


def _is_plain(f: sp.Expr, x: sp.Symbol) -> bool:
    """Whether the derivative needs no comment: a sum of multiples of x, x^n, sin x and the like."""
    parts = (term.as_independent(x, as_Add=False)[1] for term in sp.Add.make_args(f))
    return all(
        not part.has(x) or part == x or [a for a in part.args if a.has(x)] == [x] for part in parts
    )


def _apply_rule(sheet: Worksheet, f: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """Writes the outermost rule, and returns the parts whose derivatives it needs."""
    whole = derivative_latex(f, x)
    multiple, rest = f.as_independent(x, as_Add=False)
    if _is_plain(f, x):
        rule = "power rule" if f.is_polynomial(x) else "standard derivatives"
        sheet.step(f"Use the {rule}{', term by term' * f.is_Add}.", chain(whole, f.diff(x)))
        return []
    if f.is_Add:
        terms = f.as_ordered_terms()
        spread = " + ".join(derivative_latex(term, x) for term in terms)
        sheet.step("Differentiate term by term.", chain(whole, spread))
        return list(terms)
    top, bottom = _written_fraction(f)
    if top.has(x) and bottom.has(x):
        du, dv, u, v = map(bracketed, (top.diff(x), bottom.diff(x), top, bottom))
        sheet.step(
            f"Quotient rule, $(u/v)' = (u'v - uv')/v^2$, with {_pair(top, bottom, x)}.",
            chain(whole, rf"\frac{{{du} \cdot {v} - {u} \cdot {dv}}}{{{to_latex(bottom**2)}}}"),
        )
        return [top, bottom]
    if rest.is_Mul:
        first, second = rest.as_two_terms()
        first *= multiple
        du, dv, u, v = map(bracketed, (first.diff(x), second.diff(x), first, second))
        sheet.step(
            f"Product rule, $(uv)' = u'v + uv'$, with {_pair(first, second, x)}.",
            chain(whole, rf"{du} \cdot {v} + {u} \cdot {dv}"),
        )
        return [first, second]
    varying = [argument for argument in rest.args if argument.has(x)]
    if rest.is_Pow and len(varying) == 2:
        exponent = rest.exp * sp.log(rest.base)
        sheet.step(
            f"Write the power as $e^u$ with ${chain('u', exponent)}$, and use the chain rule.",
            chain(whole, rf"{bracketed(f)} \cdot {derivative_latex(exponent, x)}"),
        )
        return [exponent]
    if rest.is_Add or len(varying) != 1:
        sheet.step(
            "Take out the constant.", chain(whole, bracketed(multiple) + derivative_latex(rest, x))
        )
        return [rest]
    inner, u = varying[0], sp.Symbol("w" if x.name == "u" else "u", real=True)
    outer = multiple * rest.func(*(u if argument == inner else argument for argument in rest.args))
    sheet.step(
        f"Chain rule, with ${chain(u, inner)}$: "
        f"${chain(derivative_latex(outer, u), outer.diff(u))}$.",
        chain(
            whole, rf"{bracketed(outer.diff(u).subs(u, inner))} \cdot {bracketed(inner.diff(x))}"
        ),
    )
    return [inner]


def _written_fraction(f: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Numerator and denominator, leaving e^(-x) above the bar."""
    below = [p for p in sp.Mul.make_args(f) if p.is_Pow and p.exp.is_negative]
    return f / sp.Mul(*below), 1 / sp.Mul(*below)


def _pair(u: sp.Expr, v: sp.Expr, x: sp.Symbol) -> str:
    sides = ("u", u), ("v", v), ("u'", u.diff(x)), ("v'", v.diff(x))
    return "${}$ and ${}$, so that ${}$ and ${}$".format(
        *(f"{n} = {to_latex(s)}" for n, s in sides)
    )

"""Equations in differentials, implicit solutions and orthogonal trajectories."""

import re
from dataclasses import replace
from typing import Literal, cast

import sympy as sp

from ...notation import inline, to_latex
from ...questions.request import NotUnderstood, quoted
from ...tasks import Task
from ..odes import InitialValue, SolveOde
from ..sentences import Reader
from .equations import fields_of, ode_in, take_kind
from .signals import parsed, scalar
from .tasks import Exactness, FirstOrder
from .wording import Said

_DIFFERENTIAL = re.compile(r"(?<![/\\])d ?([xyt])(?![a-z])(?! ?/ ?d|\} ?\{ ?d)")


def _differentials(text: str) -> set[str]:
    names = set(_DIFFERENTIAL.findall(text))
    return names if len(names) == 2 and "=" in text and not re.search("[∫']", text) else set()


def is_given(said: Said) -> bool:
    is_said = bool({"exact", "form", "factor", "whether exact"} & said.tags.keys())
    return is_said or any(map(_differentials, said.formulas))


def parts_of(ode: SolveOde) -> tuple[sp.Expr, sp.Expr, sp.Symbol, sp.Symbol] | None:
    """The m, n, x and y of m + n y' = 0, as it is written."""
    function, x, slope = ode.functions[0], ode.variable, sp.Dummy()
    y, form = sp.Symbol(function.name), ode.equations[0].lhs - ode.equations[0].rhs
    if len(ode.equations) > 1 or sp.ode_order(form, function) != 1:
        return None
    form = form.xreplace({function.diff(x): slope, function: y})
    n = form.diff(slope)
    return None if n.has(slope) else (form.xreplace({slope: sp.S.Zero}), n, x, y)


def _problem(m: sp.Expr, n: sp.Expr, x: sp.Symbol, y: sp.Symbol) -> SolveOde:
    function = sp.Function(y.name)(x)
    left = m.subs(y, function) + n.subs(y, function) * function.diff(x)
    return SolveOde((sp.Eq(left, 0, evaluate=False),), (function,), x, general=True)


def _in_differentials(said: Said, text: str) -> SolveOde:
    names = sorted(_differentials(text))
    said.formulas.remove(text)

    def marked(match: re.Match[str]) -> str:
        is_factor = re.search(r"[\w)\]}|]\s*$", text[: match.start()])
        return f"{'*' * bool(is_factor)}(Z_{names.index(match[1])})"

    equation, marks = parsed(_DIFFERENTIAL.sub(marked, text), said.chosen), sp.symbols("Z_0 Z_1")
    form = equation.lhs - equation.rhs
    (m, n), (x, y) = (form.diff(mark) for mark in marks), sp.symbols(names)
    is_linear = not sp.Tuple(m, n).has(*marks) and form.subs(dict.fromkeys(marks, 0)) == 0
    if not is_linear or n == 0 or sp.Tuple(m, n).atoms(sp.core.function.AppliedUndef):
        raise NotUnderstood(f"{quoted(text)} should have the form M dx + N dy = 0.")
    ode = _problem(m, n, x, y)
    starts = [map(scalar, each.groups()) for each in said.matching(rf"{y} ?\(([^()]+)\) ?=(.+)")]
    conditions = tuple(InitialValue(ode.functions[0], 0, *each) for each in starts)
    if len(conditions) > 1 or any(sp.Tuple(c.point, c.value).has(x, y) for c in conditions):
        raise NotUnderstood("An equation of the first order takes one condition, such as y(0) = 1.")
    reading = rf"Solve $\left({to_latex(m)}\right) d{x} + \left({to_latex(n)}\right) d{y} = 0$"
    reading += "".join(
        f", with ${y}({to_latex(c.point)}) = {to_latex(c.value)}$" for c in conditions
    )
    return replace(ode, conditions=conditions, reading=f"{reading}.")


def first_order(said: Said, by_phrases: Reader) -> Task:
    is_conditional = "if so" in said.tags or "show exact" in said.tags
    is_solved = said.take("solve", "general", "if so")
    is_tested = said.take("whether exact", "show exact")
    if not is_solved and said.words.get("factor", "").lower().startswith("find"):
        raise NotUnderstood("An integrating factor is found only to solve the equation.")
    if not (is_solved or is_tested):
        said.require_solving()
    text = next(filter(_differentials, said.formulas), None)
    ode = _in_differentials(said, text) if text else ode_in(said.rest(), by_phrases)
    take_kind(said, ode)
    form = cast(Literal["explicit", "implicit"], said.value("form") or "implicit")
    parts = parts_of(ode)
    if parts is None:
        raise NotUnderstood("This needs one equation of the form M + N y' = 0.")
    reading = ode.reading + " Give the solution explicitly." * (form == "explicit")
    method = "an integrating factor" if said.take("factor") else None
    problem = FirstOrder(**fields_of(ode, reading=reading, method=method, general=True), form=form)
    said.take("exact")
    if not is_tested:
        return problem
    if text is None and parts[1].is_number and sp.denom(sp.together(parts[0])).free_symbols:
        raise NotUnderstood("Exactness depends on the form: write the equation as M dx + N dy = 0.")
    reading = "Decide whether the equation is exact"
    reading += f", and if so: {ode.reading}" if is_solved else ode.reading.replace("Solve", ":", 1)
    if is_solved and not is_conditional:
        reading = reading.replace("and if so:", "and then:", 1)
    return Exactness(*parts, problem if is_solved else None, is_conditional, reading=reading)


def trajectories(said: Said) -> Task:
    said.take("trajectories")
    x, y = sp.symbols("x y")
    family = parsed(said.formulas.pop(0), said.chosen) if said.formulas else None
    letters = family.free_symbols - {x, y} if isinstance(family, sp.Eq) else set()
    if family is None or len(letters) != 1:
        raise NotUnderstood("A family of curves needs an equation in x, y and one constant.")
    form, (constant,), free = family.lhs - family.rhs, letters, sp.Dummy()
    form = form.xreplace(
        {constant**2: free, constant: free if not form.has(constant**2) else constant}
    )
    if form.has(constant) or form.diff(free).has(free) or not form.has(y):
        raise NotUnderstood(
            "The equation of the family must be of the first degree in its constant."
        )
    level = sp.factor(-form.subs(free, 0) / form.diff(free))
    rise, run = sp.fraction(sp.factor(sp.simplify(level.diff(y) / level.diff(x))))
    if not level.has(x) or not level.has(y):
        raise NotUnderstood("The family must depend on both x and y.")
    reading = f"Find the orthogonal trajectories of the curves {inline(family)}."
    return FirstOrder(**fields_of(_problem(-rise, run, x, y), reading=reading), family=level)

"""Linear recurrences, by the characteristic equation and undetermined coefficients."""

from collections.abc import Iterator

import sympy as sp

from ....notation import inline, to_text
from ....topics.differential.recurrences import rule_shown
from ....topics.differential.tasks import Recurrence
from ...answers import Answer
from ...declined import Declined
from ...lines import Factors, Line, Terms, Tested, equal, latex_of, shown_as, true_that, values_of
from ...recipes import recurrences as recipes
from ...recipes.equations import polynomial_roots
from ...working.equations import explain_polynomial
from ...working.letters import coefficients
from ...worksheet import Worksheet


def _with_powers_joined(formula: sp.Expr) -> sp.Expr:
    """With 3^(n+1) for 3·3^n."""
    terms = []
    for term in sp.Add.make_args(formula):
        size, power = term.as_coeff_Mul()
        base, exponent = power.as_base_exp()
        if base.is_Integer and base > 1 and size.is_Rational:
            shift = sp.multiplicity(base, abs(size))
            if abs(size) == base**shift:
                term = sp.sign(size) * base ** (exponent + shift)
        terms.append(term)
    return sp.Add(*terms)


def _latex(formula: sp.Expr) -> str:
    """With each constant before its power, and a term without a minus sign first."""
    terms = _with_powers_joined(formula).as_ordered_terms()
    if terms[0].could_extract_minus_sign():
        terms.sort(key=lambda term: term.could_extract_minus_sign())
    free, fixed = {}, []
    for term in terms:
        constants = [f for f in sp.Mul.make_args(term) if f.is_Symbol and f.name[0].isupper()]
        if constants:
            rest = term / constants[0]
            free[constants[0].name] = Factors(constants[0], rest) if rest != 1 else term
        else:
            fixed.append(term)
    return latex_of(Terms(*(free[name] for name in sorted(free)), *fixed))


def _obeys(task: Recurrence, name: str, formula: sp.Expr, forcing: sp.Expr) -> Line:
    n = task.n
    left = sp.Add(*(c * formula.subs(n, n + k) for k, c in enumerate(task.coefficients)))
    places = range(task.first, task.first + 4)
    lines = [equal(sp.expand(left.subs(n, k) - forcing.subs(n, k)) + 1, 1) for k in places]
    return Tested(f"{name} = {_latex(formula)}", lambda: all(each.holds for each in lines) or None)


def _particular(
    sheet: Worksheet,
    task: Recurrence,
    base: sp.Expr,
    part: sp.Expr,
    repeats: int,
    names: Iterator[sp.Symbol],
) -> sp.Expr:
    n = task.n
    unknowns = [next(names) for _ in range(sp.degree(part, n) + 1)]
    trial = n**repeats * sp.Poly(unknowns, n).as_expr()
    left = sp.expand(
        sum(c * base**k * trial.subs(n, n + k) for k, c in enumerate(task.coefficients))
    )
    equations = [(left.coeff(n, k), part.coeff(n, k)) for k in reversed(range(len(unknowns)))]
    (solution,) = sheet.run("weights", sp.linsolve, [a - b for a, b in equations], unknowns)
    values = dict(zip(unknowns, solution, strict=True))
    why = f" The factor {inline(n**repeats)} is needed because {inline(base)} is a root." * bool(
        repeats
    )
    divided = f", divide by {inline(base**n)}" * (base != 1)
    sheet.step(
        f"For the term {inline(_with_powers_joined(part * base**n))}, try "
        f"${_latex(trial * base**n)}$.{why} Put it in{divided}, and compare the coefficients.",
        *(true_that(each, values) for each in equations),
        values_of(equations, values),
        rule="undetermined coefficients",
    )
    return sp.expand(trial.subs(values)) * base**n


def solve_recurrence(sheet: Worksheet, task: Recurrence) -> Answer:
    n, r, name = task.n, sp.Symbol("r"), f"{task.name}_{task.n}"
    polynomial = sp.Add(*(c * r**k for k, c in enumerate(task.coefficients)))
    roots = sheet.run("roots", polynomial_roots, polynomial, r)
    parts = sheet.attempt(2, "parts", recipes.forcing_parts, task.forcing, n)
    if parts is None or any(sp.degree(f, r) > 2 for f, _ in sp.factor_list(polynomial)[1]):
        raise Declined(
            "A recurrence is solved if its characteristic roots come from quadratics, and its "
            "other "
            "terms are polynomials times powers."
        )
    if parts:
        rule = rule_shown(task.name, n, task.coefficients, _with_powers_joined(task.forcing))
        sheet.step(f"Write the recurrence as ${rule}$.")
    sheet.step(
        f"Trying ${name} = r^{n}${' in the homogeneous recurrence' * bool(parts)} gives the "
        "characteristic equation.",
        shown_as((polynomial, 0), equal(polynomial.subs(r, roots[0]) + 1, 1)),
    )
    explain_polynomial(sheet, polynomial, r, roots)
    basis = sheet.run("basis", recipes.power_basis, roots, n)
    constants = sp.symbols(f"C1:{len(basis) + 1}")
    formula = sp.Add(*(c * f for c, f in zip(constants, basis, strict=True)))
    rules = f"Each root $r$ gives the solution $r^{n}$."
    rules += f" Each repeat of a root multiplies it by {inline(n)}." * (len({*roots}) < len(roots))
    rules += (
        rf" A pair $\rho e^{{\pm i \theta}}$ gives $\rho^{n} \cos {n} \theta$ and "
        rf"$\rho^{n} \sin {n} \theta$." * formula.has(sp.cos)
    )
    sheet.step(rules, _obeys(task, name + "^{(h)}" * bool(parts), formula, sp.S.Zero))
    names = coefficients(sp.Symbol("C"), sp.Symbol(task.name))
    for base, part in parts.items():
        formula += _particular(sheet, task, base, part, roots.count(base), names)
    if parts:
        sheet.step("Add the parts.", _obeys(task, name, formula, task.forcing))
    if task.start:
        equations = [
            (sp.expand(formula.subs(n, k)), a) for k, a in enumerate(task.start, task.first)
        ]
        (solution,) = sheet.run(
            "constants", sp.linsolve, [a - b for a, b in equations], list(constants)
        )
        values = {c: sp.expand(sp.radsimp(v)) for c, v in zip(constants, solution, strict=True)}
        formula = formula.subs(values)
        sheet.step("Use the starting terms.", *(true_that(each, values) for each in equations))
        sheet.step(
            "Solve for the constants, and put them in.",
            values_of(equations, values),
            _obeys(task, name, formula, task.forcing),
        )
    sheet.require_verified("The check could not confirm the formula.")
    return Answer(
        f"{name} = {_latex(formula)}", f"{name} = {to_text(_with_powers_joined(formula))}"
    )

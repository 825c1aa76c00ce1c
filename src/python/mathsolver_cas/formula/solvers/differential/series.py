"""Series solutions, at an ordinary point and by the method of Frobenius."""

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.differential.tasks import SeriesSolution
from ...answers import Answer, is_finished, joined
from ...declined import Declined
from ...lines import Factors, Line, Terms, Tested, equal, latex_of, shown_as, solutions
from ...recipes import series_solutions as recipes
from ...working.equations import bracketed
from ...working.letters import unused
from ...worksheet import Worksheet
from .written_series import COMPUTED, Setting, as_set, polynomial, power_of, times


def _term(letter: str, index: sp.Expr) -> sp.Symbol:
    return sp.Symbol(f"{letter}_{{{to_latex(index)}}}")


def _recurrence(setting: Setting, exponent: sp.Expr) -> tuple[dict[int, sp.Expr], Line]:
    """The weight of a_(n-j) in a_n for each j, and the line that says so."""
    images, r, n, low = setting.images, setting.r, setting.n, min(setting.images)
    weights = {
        j - low: sp.factor(-p.subs(r, exponent + n - j + low) / images[low].subs(r, exponent + n))
        for j, p in images.items()
        if j != low
    }
    right = Terms(*(Factors(w, _term("a", n - j)) for j, w in weights.items()))
    # The line holds if the terms that it gives leave nothing in the equation, as far as they go.
    x, first, width = setting.task.x, 40, max(weights, default=0)
    terms = [sp.Integer(k + 2) for k in range(width)]
    terms.append(sp.Add(*(w.subs(n, first + width) * terms[width - j] for j, w in weights.items())))
    y = sp.Add(*(a * x ** (exponent + first + k) for k, a in enumerate(terms)))
    text = f"a_{{{n}}} = {latex_of(right)}".replace(r" \cdot ", r"\, ")
    power = x ** (exponent + first + width + low)
    return weights, Tested(text, lambda: bool(sp.expand(setting.left_side(y)).coeff(power) == 0))


def _explain_powers(sheet: Worksheet, setting: Setting, r: sp.Symbol) -> None:
    z, x = setting.z, setting.task.x
    pairs = ((p.subs(setting.r, r), z ** (r + j)) for j, p in setting.images.items())
    terms = Terms(*(p * power if p.is_number else Factors(p, power) for p, power in pairs))
    sheet.step(
        f"Write $L[{setting.task.name}]$ for the left side. It is linear, so apply it to one "
        f"power, {inline(z**r)}.",
        shown_as(
            f"L\\left[{to_latex(z**r)}\\right] = {latex_of(terms)}",
            equal(setting.left_side(x**r).subs(x, z), terms),
        ),
    )


def _with_general_term(
    sheet: Worksheet, setting: Setting, weights: dict[int, sp.Expr], first: int
) -> Answer | None:
    """Where each coefficient is a multiple of one earlier one, and factorials express it."""
    ((step, weight),) = weights.items()
    m = next(unused("mk", setting.task.x))
    ratio = sp.factor(weight.subs(setting.n, step * (m + 1) + first))
    formula = sheet.attempt(2, "general_term", recipes.product_formula, ratio, m)
    if not is_finished(formula):
        return None
    index = step * m + first
    fits = (equal(formula.subs(m, k + 1), (ratio * formula).subs(m, k)) for k in range(6))
    sheet.step(
        f"Applying the recurrence {inline(m)} times from $a_{first}$ gives the general term.",
        shown_as((_term("a", index), formula * sp.Symbol(f"a_{first}")), *fits),
    )
    term = formula * setting.z**index
    if formula.could_extract_minus_sign() and formula.has((-1) ** m):
        formula = -formula.xreplace({(-1) ** m: (-1) ** (m + 1)})
    size = bracketed(formula) if formula.is_Add else to_latex(formula) * (formula != 1)
    latex = rf"\sum_{{{m}=0}}^{{\infty}} {size} {to_latex(setting.z**index)}"
    return Answer(latex, f"Σ_({m}=0)^∞ ({to_text(term)})")


def _at_ordinary_point(sheet: Worksheet, setting: Setting) -> Answer:
    task, n, order = setting.task, setting.n, len(setting.coefficients) - 1
    moved = sp.Poly(task.forcing.subs(task.x, task.x + task.point), task.x)
    right = {sp.Integer(k): c for (k,), c in moved.terms() if c != 0}
    sheet.step(
        f"The point {inline(task.point)} is ordinary, so look for "
        rf"${task.name} = \sum_{{{n}=0}}^{{\infty}} a_{n} {to_latex(setting.z**n)}$."
    )
    _explain_powers(sheet, setting, n)
    weights, line = _recurrence(setting, sp.S.Zero)
    beyond = (
        f" Below ${n} = {max(right) + order + 1}$, the right side adds its own term."
        if right
        else ""
    )
    sheet.step(
        f"Collect the terms in {inline(setting.z ** (n - order))}. This gives a recurrence for "
        f"${n} \\ge {order}$, in which a coefficient with a negative index is zero.{beyond}",
        line,
    )

    def series(chosen: list[sp.Expr], right: dict[sp.Expr, sp.Expr]) -> list[sp.Expr]:
        terms = setting.terms(sheet, sp.S.Zero, chosen, right)
        start = ", ".join(f"$a_{k} = {to_latex(a)}$" for k, a in enumerate(chosen))
        forced = ", keeping the right side" * bool(right and not task.start)
        sheet.step(
            f"Start from {start}{forced}. The recurrence gives the other coefficients in turn.",
            str(polynomial(setting, terms).latex),
        )
        return terms

    if task.start:
        chosen = [value / sp.factorial(k) for k, value in enumerate(task.start)]
        whole = polynomial(setting, series(chosen, right))
        return Answer(f"{task.name} = {whole.latex}", f"{task.name} = {whole.text}")
    found = []
    for k in range(order):
        terms = series([sp.Integer(int(j == k)) for j in range(order)], {})
        is_endless = any(terms[-20:]) and (task.degree, task.terms) == (None, None)
        is_simple = is_endless and len(weights) == 1 and k + min(weights) >= order
        general = _with_general_term(sheet, setting, weights, k) if is_simple else None
        found.append(general or polynomial(setting, terms))
    if task.as_set:
        return as_set(task, found)
    parts = [
        times(Answer(f"a_{k}", to_text(sp.Symbol(f"a_{k}"))), each) for k, each in enumerate(found)
    ]
    if right:
        own = polynomial(setting, series([sp.S.Zero] * order, right))
        parts.append(Answer(rf"\left({own.latex}\right)", f"({own.text})"))
    whole = joined(parts, " + ")
    free = " and ".join(f"$a_{k}$" for k in range(order))
    sheet.step(f"The general solution leaves {free} free.", f"{task.name} = {whole.latex}")
    return Answer(f"{task.name} = {whole.latex}", f"{task.name} = {whole.text}")


def _with_logarithm(
    sheet: Worksheet, setting: Setting, roots: list[sp.Expr], lists: list[list[sp.Expr]]
) -> Answer:
    """The second solution, where the smaller root has no series of its own."""
    images, r, n, z, name = setting.images, setting.r, setting.n, setting.z, setting.task.name
    gap, low, multiple = roots[0] - roots[1], min(images), sp.S.One
    image = sheet.script.keep("image", recipes.logarithm_image, images, r, roots[0], lists[0])
    why, choice = "The root is repeated", "Take $C = 1$ and $b_0 = 0$."
    if gap:
        earlier = ((p, gap - j + low) for j, p in images.items() if 0 < j - low <= gap)
        unmet = sum(p.subs(r, roots[1] + m) * lists[1][m] for p, m in earlier)
        multiple = -unmet / image[roots[0] + low]
        why = f"With ${r} = {to_latex(roots[1])}$ the recurrence fails at ${n} = {gap}$"
        choice = f"With $b_0 = 1$, the equation that failed gives $C = {to_latex(multiple)}$. "
        choice += f"It leaves $b_{{{gap}}}$ free: take that to be 0."
    right = {power: -multiple * c for power, c in image.items()}
    terms = setting.terms(sheet, roots[1], [sp.S.One if gap else sp.S.Zero], right)
    size = {1: "", -1: "-"}.get(multiple, f"{to_latex(multiple)} ")
    logarithm = sp.Symbol(f"{name}_1") * sp.log(z)
    parts = [Answer(f"{size}{name}_1 {to_latex(sp.log(z))}", to_text(multiple * logarithm))]
    parts += [times(power_of(z, roots[1]), polynomial(setting, terms))] * any(terms)
    whole = joined(parts, " + ")
    second = Answer(*(str(each).replace("+ -", "-") for each in (whole.latex, whole.text)))
    sheet.step(
        rf"{why}, so the second solution is $C {name}_1 {to_latex(sp.log(z))} + \sum b_{n} "
        f"{to_latex(z ** (n + roots[1]))}$. In the equation the logarithms cancel. {choice}"
    )
    lowest = [-right[power] * z**power for power in sorted(right) if right[power] != 0][:3]
    sheet.step(
        f"The first part leaves ${latex_of(Terms(*lowest))} + \\cdots$ on the left side. The same "
        f"recurrence, with these terms taken away, gives each $b_{n}$.",
        f"{name}_2 = {second.latex}",
    )
    return second


def _by_frobenius(sheet: Worksheet, setting: Setting) -> Answer:
    task, images, r, n, z = setting.task, setting.images, setting.r, setting.n, setting.z
    indicial = images[min(images)]
    roots = sorted(sp.roots(indicial, r, multiple=True, filter="Q"), reverse=True)
    if sp.degree(indicial, r) < len(setting.coefficients) - 1:
        raise Declined(
            "The point is an irregular singular one, where no series need solve the equation."
        )
    if (
        len(roots) != 2
        or len(setting.coefficients) != 3
        or task.start
        or task.forcing != 0
        or roots[0] - roots[1] > 20
    ):
        raise Declined(
            "At a singular point, series are found for a homogeneous equation of the second order, "
            "with rational exponents and no conditions."
        )
    sheet.step(
        f"The point {inline(task.point)} is a regular singular one, so look for "
        rf"${task.name} = \sum_{{{n}=0}}^{{\infty}} a_{n} {to_latex(z ** (n + r))}$ with $a_0 = 1$."
    )
    _explain_powers(sheet, setting, r)
    sheet.step(
        "The lowest power must vanish by itself, which gives the indicial equation.",
        shown_as((indicial, 0), equal(indicial.subs(r, roots[0]), 0)),
        solutions((indicial, 0), r, list(dict.fromkeys(roots))),
    )

    found = []
    lists = [setting.terms(sheet, root, [sp.S.One], {}) for root in dict.fromkeys(roots)]
    for root, terms in zip(roots, lists, strict=False):
        if len(terms) == COMPUTED:
            found.append(times(power_of(z, root), polynomial(setting, terms)))
            free = f" It leaves $a_{{{roots[0] - root}}}$ free: take it to be 0." * bool(
                root != roots[0] and (roots[0] - root).is_Integer
            )
            sheet.step(
                f"With ${r} = {to_latex(root)}$, the other powers give a recurrence.{free}",
                _recurrence(setting, root)[1],
                f"{task.name}_{len(found)} = {found[-1].latex}",
            )
    if len(found) == 1:
        found.append(_with_logarithm(sheet, setting, roots, lists))
    sheet.notes.append(f"The series are for {inline(task.x > task.point)}, near that point.")
    if not task.as_set:
        sheet.notes.append(f"The general solution is $c_1 {task.name}_1 + c_2 {task.name}_2$.")
    return as_set(task, found)


def solve_series(sheet: Worksheet, task: SeriesSolution) -> Answer:
    x = task.x
    r, n = next(unused("rs", x)), next(unused("nk", x))
    coefficients = [sp.expand(c.subs(x, x + task.point)) for c in task.coefficients]
    images = sheet.run("images", recipes.power_images, coefficients, x, r)
    setting = Setting(task, coefficients, images, r, n)
    sheet.require_verified("The check could not confirm the terms of the series.")
    is_ordinary = coefficients[-1].subs(x, 0) != 0
    return (_at_ordinary_point if is_ordinary else _by_frobenius)(sheet, setting)

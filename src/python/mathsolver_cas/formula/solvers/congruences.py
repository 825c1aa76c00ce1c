"""Polynomial congruences in one unknown, alone or as a system."""

import math

import sympy as sp

from ...notation import Congruence, inline, to_latex, to_text
from ...topics.congruences import SolveCongruence
from ..answers import NO_SOLUTION, Answer, answer_of, joined
from ..declined import Declined
from ..recipes import congruences as recipes
from ..worksheet import Worksheet

Classes = tuple[list[int], int]
"""Residues, and their modulus."""

_LARGEST_SEARCH = 200_000
_MOST_DEGREE = 200
_MOST_LISTED = 200
_TOO_MANY = f"There are more than {_MOST_LISTED} solutions to list."


def solve_congruence(sheet: Worksheet, task: SolveCongruence) -> Answer:
    x, classes = task.unknown, None
    for congruence in task.congruences:
        found = _solved(sheet, congruence, x)
        if classes is not None and found[0]:
            found = sheet.run("common", recipes.common_classes, classes, found)
            sheet.step(
                "Combine this with the solutions so far, by the Chinese remainder theorem."
                if found[0]
                else "This contradicts the solutions so far, modulo a common factor of the moduli.",
                *[_latex(x, found)] * bool(found[0]),
            )
        if not found[0]:
            return NO_SOLUTION
        if len(found[0]) > _MOST_LISTED:
            raise Declined(_TOO_MANY)
        classes = found
    assert classes is not None
    if task.picture:
        sheet.warnings.append("Congruences are not drawn.")
    return _as_asked(sheet, task, classes)


def _latex(x: sp.Symbol, classes: Classes) -> str:
    residues, modulus = classes
    if modulus == 1:
        return rf"{to_latex(x)} \in \mathbb{{Z}}"
    return rf"{to_latex(x)} \equiv {', '.join(map(str, residues))} \pmod{{{modulus}}}"


def _solved(sheet: Worksheet, congruence: Congruence, x: sp.Symbol) -> Classes:
    f, modulus = congruence.lhs - congruence.rhs, int(congruence.modulus)
    if any(power.exp > _MOST_DEGREE for power in f.atoms(sp.Pow)):
        raise Declined(f"In a congruence, the formula engine takes powers up to {_MOST_DEGREE}.")
    coefficients = [int(c) for c in sp.Poly(f, x).all_coeffs()]
    if len(coefficients) <= 2:
        a, b = [0, *coefficients][-2:]
        classes = sheet.run("classes", recipes.linear_classes, a, -b, modulus)
        _explain_linear(sheet, x, a % modulus, -b % modulus, modulus, classes)
        return classes
    if modulus <= _LARGEST_SEARCH:
        classes = sheet.run("classes", recipes.classes_by_trial, coefficients, modulus)
        sentence = f"Try each of 0 to {modulus - 1} in {inline(congruence)}."
    else:
        classes = sheet.run("classes", recipes.classes_by_prime_powers, f, modulus)
        sentence = f"Solve {inline(congruence)} modulo each prime power of the modulus."
    sheet.step(
        sentence + " None fits." * (not classes[0]), *[_latex(x, classes)] * bool(classes[0])
    )
    return classes


def _explain_linear(
    sheet: Worksheet, x: sp.Symbol, a: int, b: int, modulus: int, classes: Classes
) -> None:
    def shown(divisor: int) -> str:
        return to_latex(
            Congruence(a // divisor * x, *map(sp.Integer, (b // divisor, modulus // divisor)))
        )

    sheet.step("Collect the terms, and reduce the coefficients.", shown(1))
    divisor = math.gcd(a, modulus)
    gcd = rf"$\gcd({a}, {modulus}) = {divisor}$"
    if not classes[0]:
        sheet.step(f"{gcd} does not divide {b}, so there is no solution.")
        return
    if 1 < divisor < modulus:
        sheet.step(f"Divide both sides and the modulus by {gcd}.", shown(divisor))
    if a > divisor:
        factor, reduced = a // divisor, modulus // divisor
        inverse = pow(factor, -1, reduced)
        sheet.step(
            rf"Multiply by {inverse}, the inverse of {factor}: "
            rf"${factor} \cdot {inverse} \equiv 1 \pmod{{{reduced}}}$.",
            _latex(x, classes),
        )


def _as_asked(sheet: Worksheet, task: SolveCongruence, classes: Classes) -> Answer:
    x, (residues, modulus), low, high = task.unknown, classes, task.low, task.high
    if task.pick == "smallest" and low is not None:
        high = low + modulus - 1 if high is None else min(high, low + modulus - 1)
    elif task.pick == "largest" and high is not None:
        low = high - modulus + 1 if low is None else max(low, high - modulus + 1)
    if low is not None and high is not None:
        if (high - low) // modulus * len(residues) > _MOST_LISTED:
            raise Declined(_TOO_MANY)
        values = sheet.run("solutions", recipes.members_between, classes, low, high)
        sheet.step(f"List the solutions from {low} to {high}.")
        if task.pick != "all":
            values = values[:1] if task.pick == "smallest" else values[-1:]
            sheet.step(f"Take the {task.pick}.")
        return (
            joined(answer_of(sp.Integer(v)).labelled(x) for v in values) if values else NO_SOLUTION
        )
    if low is not None or high is not None:
        sheet.notes.append("The solutions are the members of these classes in the range given.")
    if modulus == 1:
        return Answer(r"\mathbb{Z}", f"every integer {to_text(x)}")
    stated = math.lcm(*(int(congruence.modulus) for congruence in task.congruences))
    if modulus < stated <= modulus * _MOST_LISTED // len(residues):
        every = (recipes.members_between(classes, 0, stated - 1), stated)
        sheet.notes.append(f"Modulo {stated}, the solutions are ${_latex(x, every)}$.")
    text = f"{to_text(x)} ≡ {', '.join(map(str, residues))} (mod {modulus})"
    return Answer(_latex(x, classes), text)

"""Printing a random expression and reading it back gives the same expression."""

import random

import pytest
import sympy as sp

from mathsolver_cas.notation import NotationError, read, to_latex, to_text

ATOMS = [*sp.symbols("x y t a theta x_1"), sp.pi, sp.E]
FUNCTIONS = [sp.sin, sp.cos, sp.tan, sp.exp, sp.log, sp.sqrt, sp.Abs, sp.atan, sp.asin, sp.sinh]


def random_expression(chance, depth):
    if depth == 0:
        number = sp.Rational(
            chance.choice([-1, 1]) * chance.randint(1, 30), chance.choice([1, 1, 2, 7])
        )
        return chance.choice([number, chance.choice(ATOMS), chance.choice(ATOMS)])
    left, right = (random_expression(chance, chance.randrange(depth)) for _ in range(2))
    exponent = chance.choice([2, 3, -1, -2, sp.Rational(3, 2), sp.Rational(-1, 2), *ATOMS[:2]])
    return chance.choice(
        [
            lambda: left + right,
            lambda: left - right,
            lambda: left * right,
            lambda: left / right,
            lambda: left**exponent,
            lambda: chance.choice(FUNCTIONS)(left),
            lambda: chance.choice(FUNCTIONS)(left) * right,
        ]
    )()


def settled(expression):
    """SymPy holds 2*(x + 1)/y in two ways, depending on the order of multiplication."""
    return sp.expand(expression, power_exp=False, power_base=False, log=False)


@pytest.mark.parametrize("printer", [to_latex, to_text, sp.latex, str])
def test_round_trip(printer):
    chance = random.Random(20261225)
    tried, failures = 0, []
    while tried < 500:
        expression = random_expression(chance, 4)
        if expression.has(sp.zoo, sp.nan, sp.I, sp.re, sp.im, sp.arg):
            continue
        text = printer(expression).replace("E", "e")
        tried += 1
        try:
            back = read(text).value
        except NotationError as error:
            failures.append((text, error.message))
            continue
        if back != expression and settled(back) != settled(expression):
            failures.append((text, back))
    assert not failures, failures[:12]


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("2x^2 - 3x/2", "2x² - 3x/2"),
        ("C_1 sin(2x)", "C₁·sin(2x)"),
        ("sqrt(2) pi", "√2·π"),
        ("ln|x|", "ln(|x|)"),
        ("(-oo, 1] ∪ (2, 3)", "(-∞, 1] ∪ (2, 3)"),
        ("[1 2; 3 4]", "[[1, 2], [3, 4]]"),
    ],
)
def test_plain_text(formula, text):
    assert to_text(read(formula).value) == text

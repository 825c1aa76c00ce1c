"""Groups only choose which answers a vote compares, so none may part two that are equal."""

import json
import re
from itertools import permutations
from pathlib import Path

import pytest

from mathsolver_cas.grading import grade
from mathsolver_cas.grading.grouping import groups_of

LINES = Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines()

EQUAL_UNDER_A_PROBLEM = [
    ("What percent is left?", r"25\%", "25"),
    ("integrate sin(x) cos(x)", r"\frac{\sin^2 x}{2}", r"-\frac{\cos^2 x}{2} + 7"),
    ("solve y'' + y = 0", r"C_1 \sin x + C_2 \cos x", r"A \sin(x + 1) + B \cos x"),
    ("Find the ratio of boys to girls.", "3:1", "3"),
    ("Find the equation of the line through them.", "2y - 4x = 2", "2x + 1"),
    ("Find the intervals on which it is increasing.", r"[1, 2]", "(1, 2)"),
    ("Estimate the area.", "3.14159", "3.14"),
    ("List them from smallest to largest.", "b < a < c", "b, a, c"),
    ("Which is it?\n(A) 4\n(B) 5\n(C) 6", "B", "5"),
    ("find a basis for the null space of [[1, 2], [2, 4]]", "(-2, 1)", "(4, -2)"),
    ("", "x^2 + C", "x^2 + 4"),
    ("", "f(x) = x^2", "f(t) = t^2"),
    ("", r"(1, 2], (2, 3)", "1 < x < 3"),
    ("", "-t < -2", "t > 2"),
    ("", r"\boxed{5}", "5"),
    ("", "|PQ| = 7", "7"),
    ("", r"(-8)^{1/3}", "-2"),
]

DIFFERENT = {
    "integers": "{n}",
    "radicals": r"{n}\sqrt{{2}} + \pi",
    "complex": "3 + {n}i",
    "percentages": r"{n}.5\%",
    "lengths": r"{n} \text{{ cm}}",
    "angles": r"{n}^\circ",
    "formulas": "x^2 + {n}",
    "antiderivatives": r"{n}\sin x + C",
    "roots": "x = 1, x = {n}",
    "sets": r"\{{1, {n}\}}",
    "points": "(1, {n})",
    "intervals": r"(-\infty, 0) \cup [{n}, \infty)",
    "inequalities": "x > {n}",
    "equations": "3x + {n}y - 1 = 0",
    "ratios": "101:{n}",
    "matrices": r"\begin{{pmatrix}} 1 & {n} \\ 0 & 1 \end{{pmatrix}}",
}


def are_parted(first, second):
    return None not in (first, second) and first != second


def test_no_pair_that_is_labelled_equal_is_parted():
    pairs = [line.split(" == ") for line in LINES if " == " in line and line[0] != "#"]
    groups = [groups_of(pair) for pair in pairs]
    assert [pair for pair, both in zip(pairs, groups, strict=True) if are_parted(*both)] == []
    assert sum(None not in both for both in groups) > 0.7 * len(pairs)


@pytest.mark.parametrize(("problem", "expected", "given"), EQUAL_UNDER_A_PROBLEM)
def test_what_a_problem_or_a_wording_makes_equal_is_not_parted(problem, expected, given):
    assert grade(expected, given, problem=problem).correct
    assert not are_parted(*groups_of([expected, given], problem))


@pytest.mark.parametrize("form", DIFFERENT.values(), ids=DIFFERENT)
def test_different_answers_get_a_group_each(form):
    groups = groups_of([form.format(n=n) for n in range(2, 12)], "What did Ann find?")
    assert None not in groups and len(set(groups)) == 10


def test_plain_numbers_are_grouped_by_value():
    assert groups_of(["0.5", "3", "1/2", "1,000", "1000", ""]) == [0, 1, 0, 2, 2, None]


def parted_though_equal(answers, problem=""):
    groups = dict(zip(answers, groups_of(answers, problem), strict=True))
    return [
        (first, second)
        for first, second in permutations(groups, 2)
        if are_parted(groups[first], groups[second])
        and grade(first, second, problem=problem).correct
    ]


@pytest.mark.slow
def test_no_two_neighbouring_answers_that_the_grader_finds_equal_are_parted():
    answers = [text for line in LINES if line[0] != "#" for text in re.split(" [=!]= ", line)]
    for start in range(0, len(answers), 12):
        assert parted_though_equal(answers[start : start + 12]) == []


@pytest.mark.slow
def test_no_published_hard_answers_that_the_grader_finds_equal_are_parted(test_data):
    for row in json.loads((test_data / "problems/hard-answers.json").read_text(encoding="utf-8")):
        answers = [str(row[name]) for name in ("ground_truth", "fn_output", "tn_output")]
        assert parted_though_equal(answers, row["question"]) == []

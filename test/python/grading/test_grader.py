import re
from pathlib import Path

import pytest

from mathsolver_cas.grading import grade

LINES = Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_pair(line):
    expected, sign, given = re.split(r" ([=!]=) ", line)
    assert grade(expected, given).correct == (sign == "==")


@pytest.mark.parametrize(
    ("response", "extracted"),
    [
        (r"So \boxed{14}. I dropped a sign; it is \boxed{\frac{-7}{2}}.", r"\frac{-7}{2}"),
        (r"(a) \boxed{9} ...a page of working... (b) \boxed{-2}", "(a) 9; (b) -2"),
        (
            "**Part (a)**\n\\boxed{8}, no, \\boxed{9}\n**Part (b)**\nBy (a), \\boxed{-2}",
            "(a) 9; (b) -2",
        ),
        ("a) $\\boxed{1}$\nb) $\\boxed{1}$", "(a) 1; (b) 1"),
        (r"\boxed{5}, so again \boxed{5}", "5"),
        (r"\boxed{5} and \boxed{5}", "5"),
        (r"With f(a) = \boxed{1} wrong, f(b) = \boxed{2}", "2"),
        ("(a) case one \\boxed{1}\n(b) case two \\boxed{2}\nFinal answer: \\boxed{3}", "3"),
        (r"The roots are $\boxed{2}$ and $\boxed{3}$.", "2, 3"),
        (r"$x = \boxed{2}$, $y = \boxed{3}$", "x = 2, y = 3"),
        (r"\boxed{\{1, 2\}}", r"\{1, 2\}"),
        (r"\boxed{7} then \boxed{\frac{1}{", "7"),
        (r"\boxed{7}. Put the answer in \boxed{}.", "7"),
        (r"$\boxed 7$", "7"),
        ("9 * 2 = 18\n#### 18", "18"),
        ("#### Step 1\nWe add.\nThe answer is 7.", "7"),
        ("#### 1. Add\nso \\boxed{4}\n#### Done", "4"),
        ("She makes 26\nA: 26", "26"),
        ("The answer is 3.5. That took 2 steps.", "3.5"),
        ("The answer is 4? No, the answer is 5.", "5"),
        ("The final answer is $\\frac{1}{2}$. I hope it is correct.", r"\frac{1}{2}"),
        ("**Answer:** 42", "42"),
        ("**Final Answer**\n\n$$x = 4$$\n\nChecked in 2 ways.", "x = 4"),
        ("The answer is **12** because 3 * 4 = 12", "12"),
        ("The answer is 2*x**2.", "2*x**2"),
        ("所以答案是 12。", "12"),
        ("She had 5 and now has $1,250 left.", "$1,250"),
        ("Adding them gives $\\frac{3}{4}$.", r"\frac{3}{4}"),
        ("x = 2 or x = 3", "x = 2 or x = 3"),
        ("", None),
        ("I cannot solve this problem.\nSorry about that.", None),
    ],
)
def test_extraction(response, extracted):
    assert grade("0", response=response).given == extracted


def test_a_withdrawn_box_is_not_graded():
    response = r"So \boxed{14}. I dropped a sign; it is \boxed{\frac{-7}{2}}."
    assert grade("-3.5", response=response).correct
    assert not grade("14", response=response).correct


@pytest.mark.parametrize("expected", ["3 * 6 = 18\n#### 18", r"Hence $\boxed{18}$ of them."])
def test_the_expected_answer_may_be_a_worked_solution(expected):
    assert grade(expected, "18").correct
    assert not grade(expected, "6").correct


@pytest.mark.parametrize(
    ("response", "correct"),
    [
        ("The answer is that she pays $18 in all.", True),
        ("The answer is not 18.", False),
        ("The answer is either 17 or 18.", False),
        ("The answer is more than 18.", False),
    ],
)
def test_an_answer_inside_a_sentence(response, correct):
    assert grade("18", response=response).correct == correct


@pytest.mark.parametrize(
    ("problem", "expected", "given", "correct"),
    [
        ("factor x^2 - 9", "(x-3)(x+3)", "(x+3)(x-3)", True),
        ("factor x^2 - 9", "(x-3)(x+3)", "x^2 - 9", False),
        ("expand (x+1)^2", "x^2+2x+1", "(x+1)^2", False),
        ("simplify (x^2-1)/(x-1)", "x+1", "(x^2-1)/(x-1)", False),
        ("simplify (x^2-1)/(x-1)", "x+1", "1+x", True),
        ("integrate 2x", "x^2", "x^2 + 3 + C", True),
        ("differentiate x^2", "2x", "2x + C", False),
        ("differentiate 12m", "12", "12 m", False),
        ("Factor i**2 - 1.", "(i - 1)*(i + 1)", "-2", False),
        ("What percent of 20 is 5?", r"25\%", "25", True),
        ("What percent of 20 is 5?", "25", r"25\%", True),
        ("What is the probability?", r"25\%", "25", False),
    ],
)
def test_the_problem_decides_form_constants_and_percentages(problem, expected, given, correct):
    assert grade(expected, given, problem=problem).correct == correct


@pytest.mark.parametrize(
    "response",
    [
        "1+" * 500_000,
        "\\boxed{" * 100_000,
        "$" * 1_000_000,
        "(a) " * 200_000,
        "answer is " * 99_999,
        "a " * 4000,
    ],
    ids=["sum", "boxes", "dollars", "parts", "announcements", "letters"],
)
def test_a_huge_reply_is_wrong(response):
    assert not grade("7", response=response).correct

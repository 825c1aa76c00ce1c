import json
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy
import pandas
import pytest

import mathsolver
from mathsolver import InvalidInput


def test_a_solution_has_its_answer_verdict_working_and_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solution = mathsolver.solve("solve x^2 = 4 and plot it")
    assert (solution.answer, solution.verdict, solution.check.basis) == (
        "-2, 2",
        "verified",
        "proof",
    )
    assert solution and solution.check.steps.tested > 0
    assert solution.files[0].content.startswith(b"\x89PNG")
    assert json.loads(json.dumps(solution.to_dict()))["check"]["verdict"] == "verified"
    assert pickle.loads(pickle.dumps(solution)) == solution
    assert list(tmp_path.iterdir()) == []


def test_a_declined_question_is_a_false_result_that_names_the_remedy():
    solution = mathsolver.solve("Why is the sky blue?")
    assert not solution
    assert (solution.status, solution.answer, solution.verdict) == ("declined", None, "unchecked")
    assert "give model or provider" in solution.error.message


def test_a_result_is_true_only_if_the_answer_passed():
    assert mathsolver.check("solve 2x = 4", 2)
    assert not mathsolver.check("solve 2x = 4", 3)
    assert not mathsolver.check("Why is the sky blue?", 3)
    assert not mathsolver.check("solve 2x = 4", 2, working="2 + 2 = 5")
    assert not mathsolver.check(working="2 + 2 = 4")
    assert mathsolver.grade(2, "2")
    assert not mathsolver.grade(2, "3")
    assert not mathsolver.grade(2, None)
    assert not mathsolver.Grade(error=mathsolver.Failure("timeout", "It overran."))


def test_blank_lines_count_in_the_number_of_a_false_one():
    assert mathsolver.check(working="\n\n2 + 2 = 5").steps.false[0].line == 3
    assert mathsolver.grade(None, response="\n\n2 + 2 = 5", steps=True).steps.false[0].line == 3


def test_conventions_decide_the_verdict():
    verdicts = [
        mathsolver.check("evaluate log(100)", 2, conventions={"log_base": base}).verdict
        for base in (10, "e")
    ]
    assert verdicts == ["verified", "refuted"]


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0, "0"),
        (1e-7, "10^{-7}"),
        (1e22, "10^{22}"),
        (Fraction(-1, 3), r"-\frac13"),
        (Decimal("2.50"), "5/2"),
        (numpy.int64(7), "7"),
        (numpy.float32(0.1), "1/10"),
    ],
)
def test_a_number_is_graded_as_its_value(number, text):
    assert mathsolver.grade(number, text).correct is True
    assert mathsolver.grade(text, number).correct is True
    assert mathsolver.grade("11", number).correct is False


def test_a_missing_key_does_not_equal_a_missing_answer():
    with pytest.warns(UserWarning, match="2 of 3 items"):
        grades = mathsolver.grade_many([None, math.nan, ""], [None, math.nan, ""])
    assert [grade.correct for grade in grades] == [None, None, False]


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: mathsolver.solve(" \n"), "question is empty"),
        (lambda: mathsolver.solve(["1+1"]), "not list"),
        (lambda: mathsolver.solve("1" * 2**21), "longer than 1 MiB"),
        (lambda: mathsolver.solve("\ud800"), "not valid Unicode"),
        (lambda: mathsolver.solve("1+1", timeout=math.nan), "timeout must be"),
        (lambda: mathsolver.solve("1+1", memory=2), "256 or more"),
        (lambda: mathsolver.solve("1+1", conventions={"log": "10"}), "Use log_base"),
        (lambda: mathsolver.solve("1+1", conventions={"roots": "all"}), "'real' or 'complex'"),
        (lambda: mathsolver.solve("1+1", options={"seed": 1}), "are for a model"),
        (lambda: mathsolver.solve_many("1+1"), "no list"),
        (lambda: mathsolver.solve_many({"1+1"}), "not set"),
        (lambda: mathsolver.solve_many(["1+1"], jobs=0), "jobs must be"),
        (lambda: mathsolver.check("1+1"), "nothing to test"),
        (lambda: mathsolver.check(answer="2"), "question is empty"),
        (lambda: mathsolver.check_many([("1+1", "2")]), "list of answers"),
        (lambda: mathsolver.grade("2"), "give either"),
        (lambda: mathsolver.grade("2", "2", response="2"), "give either"),
        (lambda: mathsolver.grade("2", "2", steps=True), "whole reply"),
        (lambda: mathsolver.grade("2", "2", tolerance=1), "give 0.01"),
        (lambda: mathsolver.grade(10**5000, "2"), "too many digits"),
        (lambda: mathsolver.grade_many(["1", "2"], ["1"]), "expected has 2, given has 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, complaint):
    with pytest.raises(InvalidInput, match=complaint) as raised:
        call()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.kind) == (str(raised.value), "invalid_input")


def test_many_keep_their_order_whatever_holds_them():
    keys = pandas.Series(range(60), index=range(60, 0, -1))
    grades = mathsolver.grade_many(keys, (n + n % 2 for n in range(60)))
    assert [(grade.expected, grade.correct) for grade in grades] == [
        (str(n), n % 2 == 0) for n in range(60)
    ]
    assert mathsolver.grade_many([], []) == []


def test_a_bad_item_costs_only_itself():
    with pytest.warns(UserWarning, match="1 of 3 items .* index 1: The question is empty"):
        solutions = mathsolver.solve_many(["1+1", "", "2+2"])
    assert [(one.answer, one.status) for one in solutions] == [
        ("2", "solved"),
        (None, "failed"),
        ("4", "solved"),
    ]
    with pytest.warns(UserWarning, match="not object"):
        checks = mathsolver.check_many("solve 2x = 4", [2, object(), 3])
    assert [one.verdict for one in checks] == ["verified", "unchecked", "refuted"]


@pytest.mark.parametrize(
    "text",
    ["\frac{1}{2}", "\beta", "2\times3", "\tan(2x)", "x \neq 2", "x \ne 2", "\alpha", "\vec{v}"],
)
def test_tex_that_has_lost_a_backslash_is_not_read_as_something_else(text):
    for call in (
        lambda: mathsolver.solve(text),
        lambda: mathsolver.check(text, 1),
        lambda: mathsolver.grade(text, 1),
        lambda: mathsolver.grade(1, 1, problem=text),
    ):
        with pytest.raises(InvalidInput, match="Write a raw string"):
            call()
    with pytest.warns(UserWarning, match="Write a raw string"):
        assert mathsolver.grade(1, response=text + r" so it is \boxed{1}")


@pytest.mark.parametrize("text", ["x = 2 \nu = 3", "y = \ne^x", "Give\tan integer", "See\neq. 2"])
def test_tabs_and_line_breaks_are_text(text):
    assert mathsolver.grade(1, 1, problem=text)

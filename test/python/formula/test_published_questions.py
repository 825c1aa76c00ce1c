"""The engine on outside problems: right or declined, and never wrong."""

import json

import sympy as sp

from mathsolver_cas.formula import Declined, solve
from mathsolver_cas.grading import grade
from mathsolver_cas.notation import read

# Lines of the MATH sample, from 0, that are a formula with an instruction and nothing more.
PLAIN_FORMULAS = {2, 20, 23, 31, 36, 52, 53, 54, 58, 66, 74, 77, 79, 83, 87, 89, 96, 98}


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def answer_to(question):
    try:
        return solve(question)
    except Declined:
        return None


def is_right(row, solution):
    if row["kind"] == "decline" or solution is None:
        return row["kind"] == "decline" and solution is None
    if row["answer"] is None:
        return solution.answer is None and len(solution.figures) == 1
    if row["kind"] in ("factor", "expand", "simplify"):
        return read(solution.answer).value == read(row["answer"]).value
    return grade(row["answer"], given=solution.answer, problem=row["problem"]).correct


def test_formula_questions(test_data):
    questions = rows(test_data / "problems/formula-questions.jsonl")
    assert len(questions) == 70
    assert [row["id"] for row in questions if not is_right(row, answer_to(row["problem"]))] == []


def same_polynomials(expected, given):
    """By SymPy's own reader for the expected side, so that our parser is not its own judge."""
    values = [sp.sympify(expected), read(given, variables="i").value]
    first, second = (
        {*map(sp.expand, v if isinstance(v, (tuple, sp.Tuple)) else [v])} for v in values
    )
    return first == second


def test_deepmind_samples(test_data):
    paths = sorted(test_data.glob("problems/deepmind-*.json"))
    assert len(paths) == 5
    questions = [row for path in paths for row in json.loads(path.read_text())]
    solved = [(row, found) for row in questions if (found := answer_to(row["question"]))]
    assert [row for row, found in solved if not same_polynomials(row["answer"], found.answer)] == []
    assert len(solved) >= 0.95 * len(questions)


def test_word_problems_are_declined(test_data):
    questions = [row["question"] for row in rows(test_data / "problems/gsm8k-test.jsonl")]
    assert questions
    assert [question for question in questions if answer_to(question)] == []


def test_competition_problems_are_right_or_declined(test_data):
    questions = rows(test_data / "problems/math500-test.jsonl")
    solved = {n: found for n, row in enumerate(questions) if (found := answer_to(row["problem"]))}
    wrong = [n for n in solved if not grade(questions[n]["answer"], given=solved[n].answer).correct]
    assert wrong == []
    assert set(solved) >= PLAIN_FORMULAS

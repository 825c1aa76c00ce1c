"""The package gives what the program gives, field for field."""

import json
import subprocess
from pathlib import Path

import pytest

import mathsolver

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"


def rows_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def run(program, *words, rows=(), text=""):
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    done = subprocess.run([program, *words, "--json"], input=text, capture_output=True, text=True)
    printed = [json.loads(line) for line in done.stdout.splitlines()]
    assert printed, done.stderr
    return [line for line in printed if "summary" not in line]


def compare_grades(program, rows, side, *flags, **options):
    rows = [{name: row.get(name) for name in ("expected", side, "problem")} for row in rows]
    expected, answers, problems = zip(*(row.values() for row in rows), strict=True)
    ours = mathsolver.grade_many(expected, problem=problems, **{side: answers}, **options)
    theirs = run(program, "grade", "rows.jsonl", *flags, rows=rows)
    for grade, line in zip(ours, theirs, strict=True):
        rest = {name: line[name] for name in line.keys() - {"format", "id", "sample"}}
        assert grade.to_dict() == {"steps": None, **rest}
    return {grade.correct for grade in ours}


def compare_checks(program, rows):
    rows = [{"problem": row["problem"], "answer": row["answer"]} for row in rows]
    theirs = run(program, "check", "--sheet", "rows.jsonl", rows=rows)
    assert len(theirs) == len(rows)
    ours = mathsolver.check_many(*([row[name] for row in theirs] for name in ("problem", "answer")))
    for check, line in zip(ours, theirs, strict=True):
        subject = {"problem": line["problem"], "answer": line["answer"], "steps": None}
        assert check.to_dict() == line["check"] | subject
    return {check.verdict for check in ours}


def compare_solutions(program, questions):
    def comparable(result):
        own = ("id", "seconds", "report", "record")
        return {name: result[name] for name in mathsolver.Solution.__dataclass_fields__} | {
            **dict.fromkeys(own),
            "files": [file["name"] for file in result["files"]],
            "error": result["error"] and result["error"]["message"].partition(" A model can")[0],
        }

    rows = [{"problem": question} for question in questions]
    theirs = run(program, "batch", "rows.jsonl", "--engine=formula", rows=rows)
    for solution, line in zip(mathsolver.solve_many(questions), theirs, strict=True):
        assert comparable(solution.to_dict()) == comparable(line)


def test_solutions(program):
    questions = [
        " solve x^2 = 4\n",
        "(a) differentiate x^3 (b) evaluate 2^10",
        "let f(x) = x^2. differentiate f(x)",
        "plot sin x",
        "求 x^2 的导数",
        "Why is the sky blue?",
    ]
    compare_solutions(program, questions)


def test_a_solution_has_the_same_fields(program):
    (line,) = run(program, "solve", "Why?", "--engine=formula")
    assert list(mathsolver.solve("Why?").to_dict()) == list(line)


def test_checks(program):
    rows = [{"problem": "solve x^2 = 4", "answer": one} for one in ("2", "-2, 2", r"\text{dunno}")]
    rows.append({"problem": "(a) evaluate 1+1 (b) evaluate 2+2", "answer": "(a) 2; (b) 5"})
    assert compare_checks(program, rows) == {"verified", "refuted", "unchecked"}


@pytest.mark.parametrize(
    ("answer", "working"), [(None, "\n2(x+3) = 10\n2x + 3 = 10\n"), ("2", "x = 2"), (None, "Hm.")]
)
def test_workings(program, answer, working):
    question, flags = "solve 2(x+3) = 10", [f"--answer={answer}"] * bool(answer)
    (line,) = run(program, "check", question, "--working=-", *flags, text=working)
    subject = {"problem": line["problem"], "answer": line["answer"]}
    assert mathsolver.check(question, answer, working=working).to_dict() == line["check"] | subject


def test_grades(program):
    def said(role, content):
        return {"role": role, "content": content}

    replies = rows_in(FIXTURES / "answers.jsonl") + [
        {"expected": expected, "response": response}
        for expected, response in [
            (4, " 2 + 2 = 5, so \\boxed{4} \n"),
            (True, "true"),
            (0.25, "1/4"),
            ("4", None),
            ("", "1 + 1 = 3"),
            ("4", [said("assistant", r"\boxed{4}"), said("user", "Sure?"), said("assistant", "5")]),
            ("4", [said("Assistant", [{"text": "It is"}, "4"]), said("tool", r"\boxed{5}")]),
            ("4", [said("user", r"\boxed{4}")]),
        ]
    ]
    assert compare_grades(program, replies, "response") == {True, False}
    compare_grades(program, replies, "response", "--steps", steps=True)
    answers = [
        {"expected": "1/3", "given": 0.333},
        {"expected": "B", "given": "7", "problem": "Which is prime?\nA. 6\nB. 7\nC. 8"},
        {"expected": "3/4", "given": "6/8", "problem": "simplify 6/8"},
    ]
    assert compare_grades(program, answers, "given", "--tolerance=0.01", tolerance=0.01) == {
        True,
        False,
    }


@pytest.mark.slow
def test_hard_cases_and_real_replies(program, test_data):
    cases, problems = test_data / "cases", test_data / "problems"
    graded = rows_in(cases / "grading.jsonl") + rows_in(problems / "answer-pairs.jsonl")
    graded += [
        {"expected": row["gt_cot"], "response": row["code"][0], "problem": row["question"]}
        for row in rows_in(problems / "math-qwen-outputs.jsonl")
    ]
    graded += [
        {"expected": row["ground_truth"], "response": reply["solution"], "problem": row["question"]}
        for row in rows_in(problems / "gsm8k-model-solutions.jsonl")
        for reply in row.values()
        if isinstance(reply, dict)
    ]
    for side in ("given", "response"):
        compare_grades(program, [row for row in graded if side in row], side)
    worked = [row | {"expected": ""} for row in rows_in(cases / "natural-replies.jsonl")]
    compare_grades(program, worked, "response", "--steps", steps=True)
    compare_checks(program, rows_in(cases / "verdicts.jsonl"))
    questions = rows_in(problems / "formula-questions.jsonl")
    compare_solutions(program, [row["problem"] for row in questions])

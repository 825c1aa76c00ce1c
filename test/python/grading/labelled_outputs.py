"""Reads outside answers and replies with their labels, after our corrections to the labels."""

import json
from dataclasses import dataclass
from pathlib import Path

CORRECTIONS = Path(__file__).resolve().parents[3] / "fixtures/label-corrections.json"


@dataclass(frozen=True)
class Case:
    place: str
    expected: str
    correct: bool
    given: str | None = None
    response: str | None = None
    problem: str | None = None


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def answer_pairs(folder):
    return [
        Case(f"answer-pairs.jsonl row {index}", row["expected"], row["equal"], given=row["given"])
        for index, row in enumerate(rows(folder / "answer-pairs.jsonl"))
    ]


def _qwen(row):
    return row["answer"], zip(row["response"], row["score"], strict=True)


def _gsm8k(row):
    solutions = [value for value in row.values() if isinstance(value, dict)]
    expected = row["ground_truth"].rpartition("A: ")[2]
    return expected, [(each["solution"], each["is_correct"]) for each in solutions]


def labelled_replies(folder):
    corrected = {
        (entry["file"], entry["row"], reply): entry["correct"]
        for entry in json.loads(CORRECTIONS.read_text(encoding="utf-8"))["corrections"]
        for reply in entry["replies"]
    }
    cases = []
    for name, unpack in (
        ("math-qwen-outputs.jsonl", _qwen),
        ("gsm8k-model-solutions.jsonl", _gsm8k),
    ):
        for index, row in enumerate(rows(folder / name)):
            expected, replies = unpack(row)
            for reply, (text, label) in enumerate(replies):
                correct = corrected.get((name, index, reply), label)
                place = f"{name} row {index} reply {reply}"
                cases.append(Case(place, expected, correct, response=text, problem=row["question"]))
    return cases

"""`grade` against Math-Verify: the CPU time of whole processes, children included.

usage: python3 scripts/benchmarks/grading.py [REPLIES [REPLIES_FOR_MATH_VERIFY]]

It reads problems/math-qwen-outputs.jsonl in MATHSOLVER_TEST_DATA: 35 problems with 8 replies each.
The larger files are those rows again and again, 50,000 replies by default. Math-Verify grades 5,600
of them by default, and its time beyond that of the first 280 is scaled up in proportion.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from harness import PROGRAM, ROOT, Measure, measure

Row = dict[str, str | list[str]]

ROUNDS = 5
ENVIRONMENT = ROOT / "build-bench" / "math-verify"
MATH_VERIFY = r"""
import json, sys
from math_verify import parse, verify
correct = 0
for row in map(json.loads, open(sys.argv[1])):
    key = parse("$\\boxed{" + row["answer"] + "}$")
    correct += sum(verify(key, parse(reply)) for reply in row["response"])
print(correct, "correct")
"""


def math_verify_python() -> str:
    python = ENVIRONMENT / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "math-verify==0.9.0"], check=True)
    return str(python)


def repeated(row: Row, _: int) -> Row:
    return row


def new_replies(row: Row, number: int) -> Row:
    replies = enumerate(row["response"])
    return row | {"response": [f"This is try {number}.{n}. {reply}" for n, reply in replies]}


def new_problems(row: Row, number: int) -> Row:
    return new_replies(row, number) | {"question": f"Paper {number}. {row['question']}"}


def with_algebra(row: Row, number: int) -> Row:
    """The first reply is wrong in a way that takes SymPy."""
    wrong = [r"So it is $\boxed{\sqrt{2}}$."] * (number == 0)
    return row | {"response": [*wrong, *row["response"][len(wrong) :]]}


def write(path: Path, rows: list[Row], replies: int, change: Callable[[Row, int], Row]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(islice(cycle(rows), replies // 8)):
            print(json.dumps(change(row, number)), file=file)
    return path


def middle(runs: list[Measure]) -> Measure:
    return sorted(runs, key=lambda run: run.cpu)[len(runs) // 2]


def show(name: str, ours: Measure, theirs: float) -> None:
    shares = f"{ours.cpu - ours.children_cpu:.2f} + {ours.children_cpu:.2f}"
    print(f"| {name} | {shares} | {theirs:.2f} | {theirs / ours.cpu:.1f}× |", flush=True)


def main(replies: int = 50_000, sample: int = 5600) -> None:
    source = Path(os.environ.get("MATHSOLVER_TEST_DATA", "")) / "problems/math-qwen-outputs.jsonl"
    if not source.is_file():
        sys.exit(__doc__)
    source, sample = source.resolve(), max(min(sample, replies), 560)
    published = map(json.loads, source.read_text(encoding="utf-8").splitlines())
    rows = [{name: row[name] for name in ("question", "answer", "response")} for row in published]
    python = math_verify_python()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scratch = folder / "replies.jsonl"

        def ours(file: Path) -> Measure:
            return measure([PROGRAM, "grade", str(file)], folder)

        def theirs(file: Path) -> float:
            return measure([python, "-c", MATH_VERIFY, str(file)], folder).cpu

        algebra = write(folder / "algebra.jsonl", rows, 280, with_algebra)
        ours(algebra)  # It compiles the byte code.
        rounds = [(ours(source), theirs(source)) for _ in range(ROUNDS)]
        small = median(cpu for _, cpu in rounds)
        print("| Replies | Ours: C++ + Python, CPU s | Math-Verify | Ratio |\n|---|---|---|---|")
        show("The 280 as published", middle([run for run, _ in rounds]), small)
        show("The same, if one needs SymPy", ours(algebra), theirs(algebra))

        some = theirs(write(scratch, rows, sample, new_replies))
        large = small + (some - small) * (replies - 280) / (sample - 280)
        for label, change in (
            ("repeated byte for byte", repeated),
            ("each worded differently, to the 35 problems", new_replies),
            (f"each worded differently, to {replies // 8:,} problems", new_problems),
        ):
            show(f"{replies:,}, {label}", ours(write(scratch, rows, replies, change)), large)
    if sample < replies:
        print(f"Math-Verify's time for {replies:,} is scaled up from {some:.2f} s for {sample:,}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]))

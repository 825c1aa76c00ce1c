"""A batch's majority vote over answers that all differ: how it grows, and what resuming costs.

usage: python3 scripts/benchmarks/vote.py [PROBLEMS]
"""

import json
import sys
import tempfile
from itertools import combinations, count
from pathlib import Path

from harness import ENDING, OPENING, PROGRAM, Measure, Model, measure, serving

FORMS = (r"{n}\sqrt{{2}}", r"\frac{{{n}\pi}}{{7}}", "x^2 + {n}x", "(1, {n})", r"{n}\%", "x > {n}")
NUMBERS = count(2)


def answer(number: int) -> str:
    return FORMS[number % len(FORMS)].format(n=number)


class NeverTwice(Model):
    def answer(self) -> None:
        box = json.dumps(answer(next(NUMBERS)))[1:-1].encode()
        self.respond(200, OPENING.replace(b"{42}", b"{" + box + b"}") + ENDING)


def show(name: str, run: Measure, whole: Measure) -> None:
    shares = f"{run.cpu - run.children_cpu:.2f} + {run.children_cpu:.2f}"
    print(f"| {name} | {shares} | {run.cpu / whole.cpu:.2f} |", flush=True)


def main(problems: int = 30) -> None:
    with tempfile.TemporaryDirectory() as name, serving(NeverTwice) as url:
        folder = Path(name)
        texts = [f"How far does walker {n} go?" for n in range(problems)]
        rows = (json.dumps({"problem": text}) for text in texts)
        (folder / "problems.jsonl").write_text("\n".join(rows))
        pairs = (
            json.dumps({"problem": texts[0], "expected": first, "given": second})
            for first, second in combinations(map(answer, range(2, 66)), 2)
        )
        (folder / "pairs.jsonl").write_text("\n".join(pairs))

        def batch(samples: int) -> Measure:
            flags = f"--samples {samples} --out {samples} --no-check --no-reports --sandbox none"
            return measure([PROGRAM, "batch", "problems.jsonl", *flags.split()], folder, url)

        batch(4)  # It compiles the byte code.
        whole = batch(64)
        print("| Work | C++ + Python, CPU s | Against the first |\n|---|---|---|")
        show(f"A batch of {problems} problems × 64 different answers", whole, whole)
        show("The same with 16: 0.25 is linear, and 0.06 quadratic", batch(16), whole)
        show("The first, resumed", batch(64), whole)
        every_pair = measure([PROGRAM, "grade", "pairs.jsonl"], folder)
        show("Grading every pair of one problem's 64 answers", every_pair, whole)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))

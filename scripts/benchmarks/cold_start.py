"""A cold formula solve, against a bare script that does the same work."""

import json
import statistics
import tempfile
from pathlib import Path

from harness import PROGRAM, ROOT, Measure, measure

ROUNDS = 11
SOLVE = [PROGRAM, "solve x^2-5x+6=0", "--json"]

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    # The report's own script is the same work. Lark is the one library that it does not import.
    script = json.loads(measure(SOLVE, folder).output)["runs"][0]["code"]
    (folder / "bare.py").write_text("import lark\n" + script)
    commands = {
        "bare script": [str(ROOT / ".venv/bin/python"), "bare.py"],
        "mathsolver": SOLVE,
        "mathsolver --no-check": [*SOLVE, "--no-check"],
    }
    runs: dict[str, list[Measure]] = {label: [] for label in commands}
    for _ in range(ROUNDS):
        for label, command in commands.items():
            runs[label].append(measure(command, folder))

medians = {label: statistics.median(run.wall for run in runs[label]) for label in runs}
for label, wall in medians.items():
    print(f"{label}: {wall:.2f} s, {wall / medians['bare script']:.2f} times the bare script")

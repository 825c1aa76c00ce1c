"""Time and memory of a batch of 10,000 problems and of 100,000, and of resuming each."""

import json
import tempfile
from pathlib import Path

from harness import PROGRAM, Model, measure, serving, write_problems

runs = {}
for count in (10_000, 100_000):
    with tempfile.TemporaryDirectory() as name, serving(Model) as url:
        file = write_problems(Path(name), count)
        for stage in ("solve", "resume"):
            command = [PROGRAM, "batch", file, "--jobs", "32", "--no-check", "--json"]
            run = runs[stage, count] = measure(command, Path(name), url)
            correct = json.loads(run.output)["summary"]["correct"]
            print(
                f"{stage} {correct}: {run.wall:.1f} s, {run.cpu:.1f} s CPU, {run.mebibytes:.1f} MiB"
            )

for stage in ("solve", "resume"):
    small, large = runs[stage, 10_000], runs[stage, 100_000]
    extra = (large.mebibytes - small.mebibytes) * 2**20 / 90_000
    print(
        f"{stage}: {large.wall / small.wall:.1f} times the time, {extra:.0f} bytes more a problem"
    )

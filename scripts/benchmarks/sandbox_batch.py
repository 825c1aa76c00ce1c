"""What each problem of a batch costs in the local sandbox, forked from the template and not.

usage: python3 scripts/benchmarks/sandbox_batch.py [OTHER_PROGRAM]

The figures cover the program and all that it starts, the template included. Processor time is
counted by perf, since the kernel adds that of a dying namespace to nobody's children. Memory is
PSS, taken while 16 problems wait for the model. Only root can read a supervisor's.
With OTHER_PROGRAM, such as a release, that stands in for the unshared way.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness import ENDING, OPENING, PROGRAM, Model, environment, serving, write_problems

JOBS, MANY = 16, 256
IMPORTS = "import sympy, numpy, matplotlib.pyplot as plt\n"
WORK = {
    "Imports": IMPORTS + "print(42)",
    "Solves and plots": IMPORTS
    + "x = sympy.Symbol('x'); roots = sympy.solve(x**2 - 45*x + 126)\n"
    + "plt.plot(numpy.arange(50), numpy.arange(50)**2); plt.title('$x^2$'); plt.savefig('p.png')\n"
    + "print(max(roots))",
}
TOO_SMALL_FOR_TEMPLATE = "--sandbox-memory=383"


def family(pid: int) -> Iterator[int]:
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in map(int, children.read_text().split()):
                yield child
                yield from family(child)


def pss_mebibytes(pid: int) -> float:
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return int(rollup.split("\nPss:")[1].split()[0]) / 1024


def cost(command: list[str], code: str, problems: int) -> tuple[float, float]:
    """Milliseconds of processor time, and MiB, for each problem."""
    memory: list[float] = []
    results: list[str] = []
    all_waiting = threading.Barrier(
        JOBS, lambda: memory.append(sum(map(pss_mebibytes, family(process.pid))))
    )

    class Calling(Model):
        def do_POST(self) -> None:
            messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
            if len(messages) == 1:
                call = {"type": "tool_use", "id": "a", "name": "python", "input": {"code": code}}
                message = {"type": "message", "content": [call], "stop_reason": "tool_use"}
                self.respond(
                    200, json.dumps(message).encode(), "content-type: application/json\r\n"
                )
                return
            results.append(json.dumps(messages[-1]))
            if not memory:
                all_waiting.wait(600)
            self.respond(200, OPENING + ENDING)

    with tempfile.TemporaryDirectory() as name, serving(Calling) as url:
        folder = Path(name)
        sheet = write_problems(folder, problems)
        # With no expected answers, nothing is graded.
        rows = map(json.loads, (folder / sheet).read_text().splitlines())
        (folder / sheet).write_text("\n".join(json.dumps({"problem": r["problem"]}) for r in rows))
        counted = ["perf", "stat", "--event=task-clock", "-x,", "--output=counts", "--"]
        batch = ["batch", sheet, f"--jobs={JOBS}", "--sandbox=local", "--no-check"]
        process = subprocess.Popen(
            [*counted, command[0], *batch, *command[1:]],
            cwd=folder,
            env=environment(url) | {"XDG_STATE_HOME": name},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        if process.wait() != 0 or sum('"42\\n' in result for result in results) != problems:
            raise RuntimeError(f"{command} failed: {results[:1]}")
        count, unit = (folder / "counts").read_text().strip().splitlines()[-1].split(",")[:2]
    return float(count) / (1 if unit == "msec" else 1e6) / problems, memory[0] / JOBS


def main(other: str = "") -> None:
    if os.geteuid() != 0:
        print("The sandboxes' memory can be measured only by root, so this is left out.")
        return
    unshared = [other] if other else [PROGRAM, TOO_SMALL_FOR_TEMPLATE]
    print("| Each problem | Of | CPU ms | Unshared | Ratio | PSS MiB | Unshared | Ratio |")
    print("|---|---|---|---|---|---|---|---|")
    for name, code in WORK.items():
        cpu, pss = cost(unshared, code, JOBS)
        for problems in (JOBS, MANY) if name == "Imports" else (4 * JOBS,):
            our_cpu, our_pss = cost([PROGRAM], code, problems)
            print(
                f"| {name} | {problems} | {our_cpu:.0f} | {cpu:.0f} | 1/{cpu / our_cpu:.1f} "
                f"| {our_pss:.1f} | {pss:.1f} | 1/{pss / our_pss:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

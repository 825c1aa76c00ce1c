"""The cost of a warm `python` call, against starting an interpreter with the same imports.

The model asks for one call, then for many in one reply. The time until their results arrive is
everything that mathsolver does for them: parsing, the sandbox, and the answer.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

from harness import PROGRAM, ROOT, Model, measure, serving

CALLS, ROUNDS = 100, 5
arrivals: list[float] = []


class Calling(Model):
    def answer(self) -> None:
        arrivals.append(time.perf_counter())
        turn = len(arrivals)
        call = {"type": "tool_use", "name": "python", "input": {"code": "1 + 1"}}
        content = [{**call, "id": f"{turn}-{n}"} for n in range(1 if turn == 1 else CALLS)]
        if turn > ROUNDS + 1:
            content = [{"type": "text", "text": "Done."}]
        message = {"type": "message", "content": content, "stop_reason": "end_turn"}
        self.respond(200, json.dumps(message).encode(), "content-type: application/json\r\n")


with tempfile.TemporaryDirectory() as name, serving(Calling) as url:
    run = measure([PROGRAM, "--sandbox=local", "--no-check", "--json", "add"], Path(name), url)
    imports = [str(ROOT / ".venv/bin/python"), "-c", "import sympy, numpy, matplotlib.pyplot"]
    cold = statistics.median(measure(imports, Path(name)).wall for _ in range(ROUNDS))

assert [one["output"] for one in json.loads(run.output)["runs"]] == ["2\n"] * (CALLS * ROUNDS + 1)
warm = statistics.median(arrivals[n + 1] - arrivals[n] for n in range(1, ROUNDS + 1)) / CALLS
print(f"warm call {warm * 1e3:.1f} ms, cold start {cold * 1e3:.0f} ms: 1/{cold / warm:.0f}")

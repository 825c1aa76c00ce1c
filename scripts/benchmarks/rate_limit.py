"""1,000 problems against a server that limits the rate and breaks a tenth of its streams."""

import json
import math
import random
import tempfile
import threading
import time
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path

from harness import ENDING, OPENING, PROGRAM, Model, event, measure, serving, write_problems

PROBLEMS = 1000
PER_SECOND = 20
BURST = 20

lock = threading.Lock()
faults = random.Random(1)
counts: Counter[str] = Counter()
bucket = {"level": float(BURST), "at": time.time()}


def admit() -> tuple[bool, str]:
    now = time.time()
    level = min(BURST, bucket["level"] + (now - bucket["at"]) * PER_SECOND)
    admitted = level >= 1
    bucket.update(level=level - admitted, at=now)
    full = datetime.fromtimestamp(math.ceil(now + (BURST - level) / PER_SECOND), timezone.utc)
    return admitted, (
        f"anthropic-ratelimit-requests-limit: {PER_SECOND * 60}\r\n"
        f"anthropic-ratelimit-requests-remaining: {int(bucket['level'])}\r\n"
        f"anthropic-ratelimit-requests-reset: {full:%Y-%m-%dT%H:%M:%SZ}\r\n"
    )


class Limited(Model):
    def answer(self) -> None:
        with lock:
            admitted, headers = admit()
            fault = faults.choice(["error", "cut", "short"]) if faults.random() < 0.1 else "whole"
            counts[fault if admitted else "429"] += 1
        if not admitted:
            self.respond(
                429, b'{"error": {"type": "rate_limit_error"}}', headers + "retry-after: 1\r\n"
            )
            return
        time.sleep(0.2)
        overloaded = event("error", error={"type": "overloaded_error", "message": "Overloaded"})
        rest = {"whole": ENDING, "error": overloaded}.get(fault, b"")
        self.close_connection = fault == "cut"
        self.respond(200, OPENING + rest, headers, withheld=100 if fault == "cut" else 0)


with tempfile.TemporaryDirectory() as name, serving(Limited) as url:
    file = write_problems(Path(name), PROBLEMS)
    run = measure([PROGRAM, "batch", file, "--jobs", "32", "--no-check", "--json"], Path(name), url)

admitted = counts.total() - counts["429"]
print(f"solved {json.loads(run.output)['summary']['solved']} of {PROBLEMS} in {run.wall:.1f} s")
print(f"requests: {dict(counts)}")
print(f"used {admitted / (BURST + PER_SECOND * run.wall):.1%} of the allowed rate")

"""The wait for the first answer at the prompt, against the same question as a command.

usage: python3 scripts/benchmarks/prompt.py [SECONDS_OF_TYPING]
"""

import os
import pty
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import PROGRAM, Model, environment, measure, serving

ROUNDS = 3
FLAGS = ["--second-opinion", "off"]


def read_until(terminal: int, text: bytes) -> None:
    seen = b""
    while text not in seen:
        seen += os.read(terminal, 65536)


def at_the_prompt(question: str, typing: float, folder: Path, url: str) -> tuple[float, float]:
    """The seconds from Enter to the report, and from `quit` to the end."""
    terminal, theirs = pty.openpty()
    variables = environment(url) | {"TERM": "dumb", "XDG_STATE_HOME": str(folder)}
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([PROGRAM, *FLAGS], cwd=folder, env=variables, **ends) as program:
        os.close(theirs)
        read_until(terminal, b"> ")
        time.sleep(typing)
        entered = time.perf_counter()
        if question:
            os.write(terminal, question.encode() + b"\n")
            read_until(terminal, b"Report:")
        answered = time.perf_counter()
        os.write(terminal, b"quit\n")
        program.wait()
    os.close(terminal)
    return answered - entered, time.perf_counter() - answered


def main(typing: float = 4) -> None:
    with tempfile.TemporaryDirectory() as name, serving(Model) as model:
        folder = Path(name)
        print(f"| Question | After {typing:g} s of typing, s | As a command | Ratio |")
        print("|---|---|---|---|")
        for question, url in (
            ("solve 2x^2 - 7x + 3 = 0", ""),
            ("integrate x^2 sin x", ""),
            ("plot sin(x)/x", ""),
            ("solve 2x = 84", model),
        ):
            command = [PROGRAM, "solve", question, *FLAGS]
            cold = median(measure(command, folder, url).wall for _ in range(ROUNDS))
            warm = median(at_the_prompt(question, typing, folder, url)[0] for _ in range(ROUNDS))
            label = question + ", with a model" * bool(url)
            print(f"| {label} | {warm:.2f} | {cold:.2f} | {cold / warm:.1f}× |", flush=True)
        leaving = median(at_the_prompt("", 0, folder, "")[1] for _ in range(ROUNDS))
        print(f"Leaving at once takes {leaving * 1000:.0f} ms.")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:2]))

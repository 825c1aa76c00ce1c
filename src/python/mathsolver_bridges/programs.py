"""Running other programs, and this package's own modules in another Python."""

import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from importlib import resources

from .bridge import LONGEST_OUTPUT, Fatal

_PIPE_BYTES = 1 << 16
_PACKAGES = ("mathsolver_bridges", "mathsolver_sandbox", "mathsolver_sandbox.local")
# On one line and free of quotes, so that it passes through any login shell.
_LOADER = "import sys; exec(eval(sys.stdin.buffer.readline()))"


@dataclass(frozen=True)
class Finished:
    status: int | None
    """None if it was stopped, for taking too long or printing too much."""
    output: bytes
    errors: bytes = b""

    def complaint(self) -> str:
        """Its last words, on one line."""
        words = " ".join((self.errors or self.output)[-2000:].decode(errors="replace").split())
        return words or ("no answer in time" if self.status is None else f"status {self.status}")


def locate(program: str, remedy: str) -> str:
    if path := shutil.which(program):
        return path
    raise Fatal(f"There is no {program} on PATH. {remedy}")


def run_program(arguments: list[str], stdin: bytes = b"", timeout: float = 3600) -> Finished:
    with tempfile.TemporaryFile() as source:
        source.write(stdin)
        source.seek(0)
        pipe = subprocess.PIPE
        process = subprocess.Popen(arguments, stdin=source, stdout=pipe, stderr=pipe)
    with process:
        assert process.stdout and process.stderr
        output, errors = bytearray(), bytearray()
        unfinished = {process.stdout.fileno(): output, process.stderr.fileno(): errors}
        deadline = time.monotonic() + timeout
        while unfinished and len(output) + len(errors) <= LONGEST_OUTPUT:
            left = deadline - time.monotonic()
            if left <= 0:
                break
            for descriptor in select.select(list(unfinished), [], [], left)[0]:
                if data := os.read(descriptor, _PIPE_BYTES):
                    unfinished[descriptor] += data
                else:
                    del unfinished[descriptor]
        if unfinished:
            process.kill()
        return Finished(None if unfinished else process.wait(), bytes(output), bytes(errors))


def module_command(python: str, module: str) -> list[str]:
    """Starts one of our modules in any Python, given `module_sources()` as its first input."""
    return [python, "-I", "-Xutf8", "-c", _LOADER, module]


def module_sources() -> bytes:
    sources = {
        f"{package.replace('.', '/')}/{file.name}": file.read_text(encoding="utf-8")
        for package in _PACKAGES
        for file in resources.files(package).iterdir()
        if file.name.endswith(".py")
    }
    return f"{sources['mathsolver_bridges/boot.py']!a}\n{json.dumps(sources)}\n".encode()

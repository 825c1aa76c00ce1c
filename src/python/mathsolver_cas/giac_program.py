"""Runs Giac, an optional second computer algebra system, as an outside program."""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

_LIMITS = {"RLIMIT_CPU": 4, "RLIMIT_AS": 1 << 30, "RLIMIT_FSIZE": 1 << 16, "RLIMIT_CORE": 0}
_WALL_SECONDS = 20


def _program() -> str | None:
    """Windows cannot hold it to its limits."""
    return None if sys.platform == "win32" else shutil.which("giac")


def is_installed() -> bool:
    return _program() is not None


@cache
def version() -> str | None:
    return run("--version")


def run(argument: str) -> str | None:
    """The last line that Giac prints, or None if it is absent, fails or passes a limit.

    It stays in the caller's process group, so that it ends when a worker is stopped.
    """
    program = _program()
    if program is None:
        return None
    import resource

    def limit() -> None:
        for kind, most in _LIMITS.items():
            if kind != "RLIMIT_AS" or sys.platform != "darwin":  # macOS refuses that one.
                resource.setrlimit(getattr(resource, kind), (most, most))

    try:
        # Giac reads settings from its home, and leaves files in its working folder.
        with tempfile.TemporaryDirectory(prefix="mathsolver-giac-") as folder:
            output = Path(folder, "output")
            with output.open("wb") as file:
                subprocess.run(
                    [Path(program).absolute(), argument],
                    stdin=subprocess.DEVNULL,
                    stdout=file,
                    stderr=subprocess.DEVNULL,
                    cwd=folder,
                    env={"HOME": folder, "GIAC_HOME": folder, "TMPDIR": folder},
                    preexec_fn=limit,
                    timeout=_WALL_SECONDS,
                    check=True,
                )
            lines = output.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    except (OSError, subprocess.SubprocessError):
        return None
    return lines[-1] if lines else None

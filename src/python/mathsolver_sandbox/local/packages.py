"""Extra Python packages: installed once on the host, and seen read-only from inside."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress

from ..protocol import Failure
from .hangup import read_to_end
from .store import locked, user_folder

_OWN_PACKAGES = ("sympy", "mpmath", "numpy", "scipy", "pandas", "matplotlib")


def _pinned_versions() -> list[str]:
    """What is installed comes first on the path, so it must agree with what it will hide."""
    from importlib import metadata

    pins = []
    for name in _OWN_PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            pins.append(f"{name}=={metadata.version(name)}")
    return pins


def _run_pip(requirements: list[str], pins: list[str], target: str) -> None:
    with tempfile.TemporaryDirectory(dir=os.path.dirname(target)) as scratch:
        constraints, unfinished = os.path.join(scratch, "pins"), os.path.join(scratch, "packages")
        with open(constraints, "w") as file:
            file.write("\n".join(pins))
        pip = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "--no-input"]
        options = ["--disable-pip-version-check", "--constraint", constraints]
        with subprocess.Popen(
            [*pip, *options, "--target", unfinished, "--", *requirements],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            umask=0o022,
        ) as process:
            assert process.stderr
            if (complaint := read_to_end(process.stderr.fileno(), grace=0)) is None:
                process.kill()
        if process.returncode != 0:
            lines = (complaint or "").strip().splitlines() or ["no message"]
            reason = next((line for line in lines if line.startswith("ERROR")), lines[-1])
            raise Failure(
                "packages",
                f"pip could not install {', '.join(requirements)}. Check --sandbox-packages. "
                f"It said: {reason}",
            )
        os.rename(unfinished, target)


def install(requirements: list[str], place: str) -> str | None:
    """The folder that holds them, if there are any."""
    if not requirements:
        return None
    if not (cache := user_folder(place)):
        raise Failure(
            "packages",
            "--sandbox-packages are kept in the home folder, and there is none. "
            "Set HOME or XDG_CACHE_HOME.",
        )
    import hashlib

    pins = _pinned_versions()
    key = hashlib.sha256(repr((sorted(requirements), pins, sys.version)).encode()).hexdigest()
    target = os.path.join(cache, key[:16])
    os.makedirs(cache, exist_ok=True)
    with locked(cache):
        if not os.path.isdir(target):
            _run_pip(requirements, pins, target)
    return target

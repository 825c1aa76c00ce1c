"""Makes the user's virtual environment, with the pinned packages.

Run as `python3 -I -c <this text>`. The first line of input is a JSON object with `folder`,
`requirements`, `provers` and `always`. Lines of output are `{"say": ...}`, and then `{}` or
`{"error": ...}`. When the input closes, it stops and removes what is unfinished.
With `module` in place of the last two, it adds only that one to the environment in `folder`.

A virtual environment cannot be moved, so it is made in place, under a lock, and counts only once
it holds the file `ready`.
"""

import fcntl
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

OLDEST_PYTHON = (3, 10)
FOR_FORMULAS = ("sympy", "mpmath", "lark", "matplotlib")
DECIDE_ANSWERS = ("sympy", "mpmath", "lark")
OTHERS = ("matplotlib", "numpy", "scipy", "pandas")
# What a module that is added on demand is for, and what to do without it.
FOR_TABLES = ("read this kind of file", "save the file as CSV or JSON Lines")
FOR_DOCUMENTS = {
    "typst": ("make PDFs", "give --format html and print the page"),
    "pillow": ("put figures in documents", "give --format html"),
    "pypandoc_binary": (
        "have Pandoc, since PATH has none of version 2.17 or later",
        "install Pandoc (sudo apt install pandoc, or brew install pandoc)",
    ),
}


class Failure(Exception):
    pass


def tell(**message: str) -> None:
    os.write(sys.stdout.fileno(), json.dumps(message).encode() + b"\n")


def stop_when_input_closes() -> None:
    while os.read(sys.stdin.fileno(), 4096):
        pass
    # We are started in a session of our own, so this reaches only us and pip.
    os.killpg(0, signal.SIGINT)


def complaint_of(command: "list[str]", lock: int) -> str:
    """Empty if it succeeds. It shares the lock, which so outlasts us if we are killed."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            pass_fds=[lock],
        )
    except OSError as error:
        return str(error)
    return "" if done.returncode == 0 else done.stdout.strip() or f"status {done.returncode}"


def gist(complaint: str) -> str:
    lines = complaint.splitlines()
    return next((line for line in reversed(lines) if line.startswith("ERROR")), lines[-1])[:300]


def base_python(lock: int) -> str:
    """By its versioned name: after an upgrade the environment is then absent, not wrong."""
    test = (
        f"import sys; from ensurepip import version; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    )
    for python in ("/usr/bin/python3", sys.executable):
        if not complaint_of([python, "-I", "-c", test], lock):
            return os.path.realpath(python)
    remedy = "brew install python" if sys.platform == "darwin" else "sudo apt install python3-venv"
    raise Failure(f"It needs Python 3.10 or later with venv ({remedy}).")


def import_complaint(folder: Path, lock: int) -> str:
    imports = f"import {', '.join(DECIDE_ANSWERS + OTHERS)}"
    return complaint_of([str(folder / "bin/python"), "-I", "-c", imports], lock)


def pip_install(folder: Path) -> "list[str]":
    pip = [str(folder / "bin/python"), "-I", "-m", "pip", "install", "--quiet", "--no-input"]
    pip += ["--disable-pip-version-check", "--no-user", "--only-binary=:all:"]
    return [*pip, "--retries=1", "--timeout=20", "--no-compile"]


def install_packages(folder: Path, pins: "list[str]", lock: int) -> None:
    pip = pip_install(folder)
    complaint = complaint_of(pip + pins, lock)
    # With an index that cannot be reached, pip sees no versions at all.
    if "(from versions: " in complaint and "(from versions: none)" not in complaint:
        tell(say="Not every pinned version exists for this Python, so pip chooses some.")
        kept = [pin for pin in pins if pin.split("==")[0] in DECIDE_ANSWERS]
        complaint = complaint_of(pip + kept + list(OTHERS), lock)
    if complaint:
        raise Failure(
            f"pip said: {gist(complaint)}\nCheck the network, the disk and pip's settings. Or "
            "use the distribution's packages (sudo apt install python3-munkres python3-sympy "
            "python3-lark python3-matplotlib)."
        )


def add_provers(folder: Path, pins: "list[str]", lock: int) -> None:
    """They are optional, and so can join an environment that an earlier release made."""
    if not complaint_of([str(folder / "bin/python"), "-I", "-c", "import flint, pint, z3"], lock):
        return
    tell(say="Adding python-flint and Z3, with which the check proves its verdicts, and Pint.")
    if complaint := complaint_of([*pip_install(folder), "--compile", *pins], lock):
        tell(
            say="They could not be added, so the check will decide fewer answers, and units "
            "will not be converted. "
            f"pip said: {gist(complaint)}\nRun mathsolver doctor --fix to try again."
        )


def add_module(folder: Path, module: str, pins: "list[str]") -> None:
    (pin,) = (pin for pin in pins if pin.replace("-", "_").startswith(f"{module}=="))
    if sys.version_info < (3, 11):  # Some of the pinned versions do not exist for it.
        pin = pin.replace("==", "<=")
    os.umask(0o022)
    lock = os.open(folder, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    purpose, otherwise = FOR_DOCUMENTS.get(module, FOR_TABLES)
    tell(say=f"Installing {pin} with pip, into {folder}, to {purpose}.")
    if complaint := complaint_of([*pip_install(folder), pin], lock):
        raise Failure(
            f"pip said: {gist(complaint)}\nCheck the network and pip's settings, or {otherwise}."
        )


def compile_packages(folder: Path, lock: int) -> None:
    """The sandbox cannot keep byte code. Unlike pip, this uses all cores and skips the tests."""
    options = ["-qq", "-j0", "-x", "site-packages/.*/tests/", str(folder / "lib")]
    complaint_of([str(folder / "bin/python"), "-I", "-m", "compileall", *options], lock)


def make(folder: Path, pins: "list[str]", lock: int) -> None:
    python = base_python(lock)
    tell(
        say=f"Installing SymPy and the other Python packages with pip, into {folder}. "
        "This happens once, downloads about 150 MB and takes a minute or so."
    )
    scratch = folder / "scratch"
    try:
        (folder / "ready").unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        scratch.mkdir(parents=True)
        os.environ["TMPDIR"] = str(scratch)
        if complaint := complaint_of([python, "-I", "-m", "venv", str(folder)], lock):
            raise Failure(f"{python} -m venv said: {gist(complaint)}")
        install_packages(folder, pins, lock)
        compile_packages(folder, lock)
        if complaint := import_complaint(folder, lock):
            raise Failure(f"What pip installed does not load: {gist(complaint)}")
        shutil.rmtree(scratch)
        (folder / "ready").touch()
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def provide(folder: Path, pins: "list[str]", provers: "list[str]") -> None:
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # When root starts the local sandbox, another user reads these files.
    os.umask(0o022)
    with open(f"{folder}.lock", "a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            tell(say="Waiting for another mathsolver, which is installing the Python packages.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists() or import_complaint(folder, lock.fileno()):
            make(folder, pins, lock.fileno())
        add_provers(folder, provers, lock.fileno())


def suffices_as_it_is() -> bool:
    return sys.version_info[:2] >= OLDEST_PYTHON and all(
        map(importlib.util.find_spec, FOR_FORMULAS)
    )


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=stop_when_input_closes, daemon=True).start()
    try:
        if "module" in request:
            add_module(Path(request["folder"]), request["module"], request["requirements"].split())
        elif request["always"] or not suffices_as_it_is():
            if not request["folder"]:
                raise Failure("There is no home folder to keep it in. Set HOME or XDG_DATA_HOME.")
            folder = Path(request["folder"])
            provide(folder, request["requirements"].split(), request["provers"].split())
    except Failure as failure:
        tell(error=str(failure))
    except OSError as error:
        tell(error=f"{error}. XDG_DATA_HOME chooses another place for it.")
    else:
        tell()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        main()

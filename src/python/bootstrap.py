"""Starts a SymPy worker from the sources that are compiled into the library.

Run as `python -I -c <this text> MEBIBYTES`. The first line of input is a JSON object of paths
and their text. The first line of output is `{}`, or says what is missing.
"""

import hashlib
import importlib.util
import json
import os
import resource
import select
import signal
import sys
import threading
import time
from pathlib import Path

OLDEST_PYTHON = (3, 10)
REQUIRED = ("sympy", "mpmath", "lark")
WATCH_SECONDS = 0.05
CONTENTS = "contents.json"
"""The names of the sources, which are quicker to read than the bundle. It is written last."""


def is_whole(folder: Path) -> bool:
    """A program that clears old files from a cache may have taken some."""
    try:
        names = json.loads((folder / CONTENTS).read_bytes())
    except (OSError, ValueError):
        return False
    return all(os.path.isfile(f"{folder}/{name}") for name in names)


def unpack(bundle: bytes, parent: Path) -> Path:
    """A folder of the sources, kept so that their byte code is compiled only once."""
    folder = parent / f"python-{hashlib.sha256(bundle).hexdigest()[:16]}"
    if is_whole(folder):
        return folder
    import tempfile

    sources = json.loads(bundle)
    for name, text in (*sources.items(), (CONTENTS, json.dumps(list(sources)))):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        # Other workers may be unpacking or importing the same files right now.
        descriptor, draft = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(draft, path)
    return folder


def cache_folder() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".cache") / "mathsolver"


def private_temporary_folder() -> Path:
    """For when there is no home to write to. Code is imported from it, so it must be ours alone."""
    import tempfile

    folder = Path(tempfile.gettempdir()) / f"mathsolver-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        return Path(tempfile.mkdtemp(prefix="mathsolver-"))
    return folder


def end() -> None:
    """Ends the process and its children, even in mid-calculation."""
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def end_when_input_closes() -> None:
    poller = select.poll()
    poller.register(sys.stdin.fileno(), select.POLLHUP)
    poller.poll()
    end()


def end_when_orphaned_or_larger(parent: int, limit: int) -> None:
    unit = 1 if sys.platform == "darwin" else 1024
    while os.getppid() == parent:
        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit > limit:
            break
        time.sleep(WATCH_SECONDS)
    end()


def bound_memory_and_life(parent: int, limit: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        threading.Thread(target=end_when_input_closes, daemon=True).start()
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY or limit < hard:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    else:
        # macOS refuses that limit, and its poll cannot wait for a hang-up alone.
        watch = end_when_orphaned_or_larger
        threading.Thread(target=watch, args=(parent, limit), daemon=True).start()


def what_is_missing() -> str:
    if sys.version_info < OLDEST_PYTHON:
        return "it is older than 3.10"
    missing = [name for name in REQUIRED if importlib.util.find_spec(name) is None]
    return f"it lacks {', '.join(missing)}" if missing else ""


def main() -> None:
    parent = os.getppid()
    bundle = sys.stdin.buffer.readline()
    if problem := what_is_missing():
        print(json.dumps({"error": problem}), flush=True)
        return

    try:
        folder = unpack(bundle, cache_folder())
    except (OSError, RuntimeError):
        folder = unpack(bundle, private_temporary_folder())
        os.environ["MPLCONFIGDIR"] = str(folder)
    sys.path.insert(0, str(folder))
    bound_memory_and_life(parent, int(sys.argv[1]) << 20)

    worker = importlib.import_module("mathsolver_cas.worker")
    print("{}", flush=True)
    worker.main()


if __name__ == "__main__":
    main()

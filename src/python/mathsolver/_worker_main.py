"""Starts a worker. It is run as a script, so nothing of the caller's is imported again.

The first line of input gives `path` and `memory`. The first line of output has the process's id, or
says what is wrong.
"""

import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec


def limit_resources(mebibytes: int) -> None:
    """Linux enforces this at once. Everywhere, the caller watches the process's size too."""
    with suppress(ImportError, ValueError, OSError):
        resource = import_module("resource")
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20, mebibytes << 20))


def main() -> None:
    order = json.loads(sys.stdin.buffer.readline())
    limit_resources(order["memory"])
    try:
        # The mathematics is that which was installed with this file, whatever else is on the path.
        sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))
        import_module("mathsolver_cas")
        sys.path[:] = order["path"]
        if missing := [name for name in ("sympy", "mpmath", "lark") if find_spec(name) is None]:
            raise ImportError(f"it lacks {', '.join(missing)}")
        worker = import_module("mathsolver_cas.worker")
    except ImportError as error:
        print(json.dumps({"error": str(error)}), flush=True)
        return
    # On Windows an environment's python.exe is a launcher, with another id than this.
    print(json.dumps({"pid": os.getpid()}), flush=True)
    worker.main()


if __name__ == "__main__":
    main()

"""Run as `python -I -Xutf8 -c <this text> MODULE`: calls `main` in a module of this package.

A MODULE with a dot is of another package.
The first line of input is a JSON object of paths and their text, so nothing has to be installed.
"""

import importlib
import json
import sys
import tempfile
import zipfile

OLDEST_PYTHON = (3, 10)


def main() -> None:
    sources = json.loads(sys.stdin.buffer.readline())
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(sys.executable + " is older than Python 3.10")
    # The archive has no name, so it cannot be left behind.
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for name, text in sources.items():
                archive.writestr(name, text)
        file.flush()
        descriptors = "/proc/self/fd/" if sys.platform == "linux" else "/dev/fd/"
        sys.path.insert(0, descriptors + str(file.fileno()))
        package = "" if "." in sys.argv[1] else "mathsolver_bridges."
        importlib.import_module(package + sys.argv[1]).main()


if __name__ == "__main__":
    main()

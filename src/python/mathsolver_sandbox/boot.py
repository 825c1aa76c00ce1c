"""Given to `python -c`: turns the package's sources, sent as JSON, into a runnable archive."""

import base64
import json
import os
import sys
import tempfile
import zipfile
from typing import IO

_MAIN = "from mathsolver_sandbox.entry import main\nmain()\n"


def _pack(sources: dict[str, str], file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in {**sources, "__main__.py": _MAIN}.items():
            archive.writestr(name, text)
    file.flush()


def install(path: str, encoded_sources: str) -> None:
    """Inside any sandbox. Several commands may be doing this at once."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    unfinished = f"{path}.{os.urandom(8).hex()}"
    with open(unfinished, "wb") as file:
        _pack(json.loads(base64.b64decode(encoded_sources)), file)
    os.replace(unfinished, path)


def launch() -> None:
    """On the host, for the local backend. The archive has no name, so it cannot be left behind."""
    request = json.loads(sys.stdin.buffer.readline())
    with tempfile.TemporaryFile() as file:
        _pack(request.pop("sources"), file)
        archive = f"/proc/self/fd/{file.fileno()}"
        sys.path.insert(0, archive)
        from mathsolver_sandbox.local.launcher import main

        main(request, archive)


if __name__ == "__main__":
    if sys.argv[1:]:
        install(*sys.argv[1:])
    else:
        launch()

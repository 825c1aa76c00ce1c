"""The one request that the library sends: a line of JSON, then `size` bytes of HTML.

Each line of the reply is JSON: a `warning`, or a piece of a `file` as base64 `data`. The last has
the tool's `version`, or the packages that are `missing`, or an `error`.
"""

import base64
import importlib.metadata
import importlib.util
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from .document import Document, Failure
from .notebook import write_notebook
from .pandoc import find_pandoc
from .reading import read_report
from .tex import write_tex
from .word import write_word

OLDEST_TYPST = (0, 15)
MEMORY = 4 << 30
MOST_FORMULAS_NAMED = 5
PIECE = 48 << 10


class Missing(Exception):
    """The text is the packages that pip would install."""


class Converter:
    """For one format. `folder` is empty, and is all that the tools can read."""

    def __init__(self, kind: str, named_pandoc: str, folder: Path) -> None:
        self.folder = folder
        self.typesetter = None
        self.write: Callable[[Document], dict[str, bytes]]
        missing = [] if importlib.util.find_spec("PIL") else ["pillow"]
        if kind != "pdf" and (pandoc := find_pandoc(named_pandoc, folder)):
            self.version = f"{pandoc.version}, at {pandoc.program}"
            write = {"tex": write_tex, "docx": write_word, "ipynb": write_notebook}[kind]
            self.write = partial(write, pandoc=pandoc)
        elif kind == "pdf" and (version := _typst_version()):
            from .pdf import Typesetter, write_pdf

            self.version = version
            self.typesetter = Typesetter(folder)
            self.write = partial(write_pdf, typesetter=self.typesetter)
        else:
            missing.append("typst" if kind == "pdf" else "pypandoc_binary")
        if missing:
            raise Missing(" ".join(missing))

    def require_fonts(self, text: str) -> None:
        if self.typesetter:
            self.typesetter.lacking(set(text))

    def convert(self, html: str) -> tuple[dict[str, bytes], list[str]]:
        """The files, of which the document has the empty name, and the warnings."""
        document = read_report(html, self.folder)
        return self.write(document), _warnings(document)


def _typst_version() -> str:
    """Empty if there is none that will do."""
    if importlib.util.find_spec("typst") is None:
        return ""
    version = importlib.metadata.version("typst")
    return version if tuple(map(int, version.split(".")[:2])) >= OLDEST_TYPST else ""


def _warnings(document: Document) -> list[str]:
    named = [
        f"A formula is shown as its source, because {reason}: {latex[:80]}"
        for latex, reason in list(document.refused.items())[:MOST_FORMULAS_NAMED]
    ]
    more = len(document.refused) - len(named)
    rest = [f"Formulas shown as their source, besides those: {more}."] if more else []
    return document.warnings + named + rest


def _tell(**message: str) -> None:
    print(json.dumps(message), flush=True)


def _stop_when_input_closes(folder: str) -> None:
    while os.read(sys.stdin.fileno(), 4096):
        pass
    shutil.rmtree(folder, ignore_errors=True)
    # We are started in a session of our own, so this reaches only us and Pandoc.
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _serve(request: dict[str, Any], html: str, folder: Path) -> str:
    converter = Converter(request["format"], request["pandoc"], folder)
    converter.require_fonts(request["sample"])
    if html:
        files, warnings = converter.convert(html)
        for warning in warnings:
            _tell(warning=warning)
        for name, content in files.items():
            for at in range(0, len(content), PIECE):
                _tell(file=name, data=base64.b64encode(content[at : at + PIECE]).decode())
    return converter.version


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    html = sys.stdin.buffer.read(request["size"]).decode(errors="replace")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # A lower limit stays.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    try:
        with tempfile.TemporaryDirectory(prefix="mathsolver-handout-") as folder:
            threading.Thread(target=_stop_when_input_closes, args=[folder], daemon=True).start()
            version = _serve(request, html, Path(folder))
    except Missing as package:
        _tell(missing=str(package))
    except Failure as failure:
        _tell(error=str(failure))
    except MemoryError:
        _tell(error="It takes too much memory. Split the batch, or give --no-code.")
    except OSError as error:
        _tell(error=f"A temporary file could not be written ({error.strerror}). See TMPDIR.")
    else:
        _tell(version=version)

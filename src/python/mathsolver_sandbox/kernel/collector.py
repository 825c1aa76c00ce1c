"""Copies the pictures that code saves, wherever it saves them, into $OUTPUT_DIR."""

import filecmp
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from itertools import count
from typing import Any


def _after(owner: type, name: str, then: Callable[..., None]) -> None:
    """`then` is given the arguments of each call of the method that succeeds."""
    method = getattr(owner, name)

    @wraps(method)
    def intercepted(*arguments: Any, **options: Any) -> Any:
        result = method(*arguments, **options)
        then(*arguments, **options)
        return result

    setattr(owner, name, intercepted)


def intercept_writers(expect: Callable[[object], None]) -> None:
    """`expect` is given each destination: a path, a file, or anything else."""
    from matplotlib import animation
    from matplotlib.backend_bases import FigureCanvasBase
    from PIL import Image

    # Pillow also writes for imsave, imageio, and animations where there is no ffmpeg.
    _after(Image.Image, "save", lambda image, fp, *_, **__: expect(fp))
    _after(FigureCanvasBase, "print_figure", lambda canvas, filename, *_, **__: expect(filename))
    for writer in (animation.MovieWriter, animation.HTMLWriter):
        _after(writer, "finish", lambda finished: expect(finished.outfile))


def _path_of(destination: object) -> str | None:
    # An open file has a `name`, and a PdfPages a `_filename`.
    for path in (destination, *(getattr(destination, key, 0) for key in ("name", "_filename"))):
        if isinstance(path, (str, bytes, os.PathLike)):
            return os.path.abspath(os.fsdecode(path))
    return None


class Collector:
    def __init__(self, outputs: str) -> None:
        self._outputs = outputs
        self._process = os.getpid()
        self._expected: dict[str, None] = {}
        self._sources: dict[str, str] = {}  # Of this cell's copies, by their names.

    def unused_path(self) -> str:
        paths = (os.path.join(self._outputs, f"figure_{number}.png") for number in count(1))
        return next(path for path in paths if not os.path.lexists(path))

    def take(self, path: str) -> None:
        """Copies it now. It replaces an earlier cell's file of that name, but not this cell's."""
        source = os.path.realpath(path)
        self._expected.pop(os.path.abspath(path), None)
        outputs = os.path.join(os.path.realpath(self._outputs), "")
        if os.path.isfile(source) and not source.startswith(outputs):
            stem, suffix = os.path.splitext(os.path.basename(path))
            names = (f"{stem}_{n}{suffix}" if n > 1 else stem + suffix for n in count(1))
            name = next(name for name in names if self._sources.setdefault(name, source) == source)
            shutil.copyfile(source, os.path.join(outputs, name))

    def expect(self, destination: object) -> None:
        """Copies it when the cell ends: by then it is closed, or gone if it was only a frame."""
        if path := _path_of(destination):
            self._expected[path] = None
            if os.getpid() != self._process and isinstance(destination, (str, os.PathLike)):
                self.take(path)  # No cell ends in a child.

    def _is_collected(self, path: str) -> bool:
        """Whether the code has copied it there itself."""
        with suppress(OSError), os.scandir(self._outputs) as entries:
            others = (entry.path for entry in entries if entry.name not in self._sources)
            return any(filecmp.cmp(path, other, shallow=False) for other in others)
        return False

    def finish(self) -> list[str]:
        """Returns a warning for each file that could not be copied."""
        warnings = []
        for path in list(self._expected):
            try:
                if not self._is_collected(path):
                    self.take(path)
            except OSError as error:
                warnings.append(f"{path} could not be copied to $OUTPUT_DIR: {error.strerror}.")
        self._expected.clear()
        self._sources.clear()
        return warnings

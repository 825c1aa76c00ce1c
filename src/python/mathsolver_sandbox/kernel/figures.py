"""Puts every figure that the code saves or shows into $OUTPUT_DIR, with legible labels."""

import logging
import os
import re
import sys
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from .collector import Collector, intercept_writers

_CJK_FONT_FILE = re.compile(
    r"cjk|wqy|sourcehan|droidsansfallback|simhei|msyh|uming|ukai|notosans(sc|tc|jp|kr)", re.I
)
_FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    # The wheel brings one.
    *(f"{prefix}/lib/mathsolver/fonts" for prefix in (sys.prefix, sys.base_prefix)),
)
_SHOWN_DPI = 120


def _cjk_font_file() -> str | None:
    paths = [
        os.path.join(folder, name)
        for root in _FONT_FOLDERS
        for folder, _, names in os.walk(root)
        for name in names
        if _CJK_FONT_FILE.search(name) and name.lower().endswith((".ttf", ".ttc", ".otf"))
    ]
    return min(paths, key=lambda p: ("Serif" in p, "Regular" not in p, p), default=None)


class _Fonts:
    """Code often names a font that is not here, so each label is mended just before drawing."""

    def __init__(self) -> None:
        from matplotlib import font_manager, rcParams

        self._usual = set(font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap())
        self._extra: set[int] = set()
        self._family = ""
        if path := _cjk_font_file():
            with suppress(OSError, RuntimeError):
                font_manager.fontManager.addfont(path)
                font = font_manager.get_font(path)
                self._extra, self._family = set(font.get_charmap()), font.family_name
                rcParams["font.family"] = ["sans-serif", self._family]
        # These come once a character or a label. mend() reports what is really missing.
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        for logger in ("matplotlib.font_manager", "matplotlib.mathtext"):
            logging.getLogger(logger).setLevel(logging.ERROR)

    def mend(self, figure: Any) -> str:
        """Returns the characters that no font has."""
        from matplotlib.text import Text

        for axes in figure.axes:  # Tick labels have no text until they are asked for.
            axes.get_xticklabels()
            axes.get_yticklabels()
        missing = set()
        for label in figure.findobj(Text):
            unusual = {ord(c) for c in label.get_text() if c.isprintable()} - self._usual
            missing |= unusual - self._extra
            if unusual & self._extra:
                # First, because a label with mathematics in it uses only one font.
                label.set_fontfamily([self._family, "DejaVu Sans"])
        return "".join(map(chr, sorted(missing)))


@dataclass
class _Picture:
    """How a figure stood when its last picture was taken."""

    artists: WeakSet[Any]
    """None are left once it is known to have changed."""
    cell: int
    shown_as: str | None
    """The file, unless the code chose its name."""
    plotted: WeakSet[Any]


def _plotted(figure: Any) -> list[Any]:
    kinds = ("lines", "collections", "images", "patches")
    return [artist for axes in figure.axes for kind in kinds for artist in getattr(axes, kind)]


class Figures:
    def __init__(self) -> None:
        self._collector = Collector("")
        self._warnings: list[str] = []
        self._pictures: WeakKeyDictionary[Any, _Picture] = WeakKeyDictionary()
        self._cell = 0
        self._pyplot: Any = None
        # Indexing the system's fonts would take seconds in every new sandbox.
        os.environ.setdefault("MPL_IGNORE_SYSTEM_FONTS", "1")
        with suppress(ImportError):
            from matplotlib import pyplot

            del os.environ["MPL_IGNORE_SYSTEM_FONTS"]
            self._pyplot = pyplot
            self._fonts = _Fonts()
            self._intercept()
            intercept_writers(lambda destination: self._collector.expect(destination))

    def collect_in(self, outputs: str) -> None:
        """In the process that runs the code."""
        self._collector = Collector(outputs)

    def end_cell(self) -> list[str]:
        """Returns the warnings."""
        self._cell += 1
        taken, self._warnings = self._warnings + self._collector.finish(), []
        return taken

    def show_if_figure(self, value: object) -> bool:
        is_figure = self._pyplot is not None and isinstance(value, self._pyplot.Figure)
        if is_figure:
            self._show(value)
        return is_figure

    def _intercept(self) -> None:
        pyplot = self._pyplot
        save, draw = pyplot.Figure.savefig, pyplot.Figure.draw

        @wraps(draw)
        def draw_and_remember(figure: Any, *arguments: Any, **options: Any) -> Any:
            """Drawing both sets and clears the marks by which a change is known."""
            was_unchanged = self._is_unchanged(figure)
            result = draw(figure, *arguments, **options)
            if was_unchanged:
                self._mark_unchanged(figure)
            elif figure in self._pictures:
                self._pictures[figure].artists.clear()
            return result

        def savefig(figure: Any, fname: Any, *arguments: Any, **options: Any) -> None:
            was_unchanged = self._is_unchanged(figure)
            if missing := self._fonts.mend(figure):
                self._warnings.append(
                    f"No font in the sandbox has the characters {missing[:20]}, so a figure shows "
                    "boxes for them. For Chinese, Japanese or Korean, install fonts-noto-cjk."
                )
            save(figure, fname, *arguments, **options)
            if isinstance(fname, (str, os.PathLike)):
                self._collect(figure, os.fsdecode(fname), options.get("format"))
            if was_unchanged:
                self._mark_unchanged(figure)

        def show(*_: Any, **__: Any) -> None:
            # Showing closes a figure, but the code may still hold it and have corrected it.
            closed = [figure for figure, picture in self._pictures.items() if picture.shown_as]
            for figure in closed + [pyplot.figure(number) for number in pyplot.get_fignums()]:
                self._show(figure)
            pyplot.close("all")

        pyplot.Figure.savefig = savefig
        pyplot.Figure.draw = draw_and_remember
        pyplot.Figure.show = lambda figure, *_, **__: self._show(figure)
        pyplot.show = show

    def _is_unchanged(self, figure: Any) -> bool:
        """Matplotlib marks an artist stale when any of its properties is set."""
        picture = self._pictures.get(figure)
        if picture is None or not picture.artists or any(one.stale for one in picture.artists):
            return False
        earlier = set(picture.artists)
        self._mark_unchanged(figure)  # In three dimensions, even listing them marks some.
        if set(picture.artists) != earlier:
            picture.artists.clear()
        return bool(picture.artists)

    def _mark_unchanged(self, figure: Any) -> None:
        artists = self._pictures[figure].artists = WeakSet(figure.findobj())
        for artist in artists:
            artist.stale = False

    def _collect(self, figure: Any, path: str, file_format: str | None) -> None:
        if file_format is None and not os.path.splitext(path)[1][1:]:
            path = f"{path.rstrip('.')}.{figure.canvas.get_default_filetype()}"
        if path.lower().endswith((".png", ".jpg", ".jpeg", ".webp")):
            self._pictures[figure] = _Picture(
                WeakSet(), self._cell, None, WeakSet(_plotted(figure))
            )
            self._mark_unchanged(figure)
        self._collector.take(path)

    def _corrected_file(self, figure: Any) -> str | None:
        """The picture that an earlier cell showed, if this is still the same plot.

        Within a cell each showing was meant, as the stages of a construction are.
        """
        picture = self._pictures.get(figure)
        if picture is None or picture.cell == self._cell:
            return None
        return picture.shown_as if any(one in picture.plotted for one in _plotted(figure)) else None

    def _show(self, figure: Any) -> None:
        """Saving and then showing is the usual idiom, and gives one picture."""
        blank = 2  # The figure and its background.
        if not self._is_unchanged(figure) and len(figure.findobj()) > blank:
            path = self._corrected_file(figure) or self._collector.unused_path()
            figure.savefig(path, dpi=_SHOWN_DPI, bbox_inches="tight")
            self._pictures[figure].shown_as = path

"""Puts every figure that the code saves or shows into $OUTPUT_DIR, with legible labels."""

import logging
import os
import re
import shutil
import sys
import warnings
from contextlib import suppress
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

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


class Figures:
    def __init__(self, outputs: str) -> None:
        self._outputs = outputs
        self._warnings: list[str] = []
        self._artists_when_saved: WeakKeyDictionary[Any, int] = WeakKeyDictionary()
        self._pyplot: Any = None
        # Indexing the system's fonts would take seconds in every new sandbox.
        os.environ.setdefault("MPL_IGNORE_SYSTEM_FONTS", "1")
        with suppress(ImportError):
            from matplotlib import pyplot

            del os.environ["MPL_IGNORE_SYSTEM_FONTS"]
            self._pyplot = pyplot
            self._fonts = _Fonts()
            self._intercept()

    def take_warnings(self) -> list[str]:
        taken, self._warnings = self._warnings, []
        return taken

    def show_if_figure(self, value: object) -> bool:
        is_figure = self._pyplot is not None and isinstance(value, self._pyplot.Figure)
        if is_figure:
            self._show(value)
        return is_figure

    def _intercept(self) -> None:
        pyplot = self._pyplot
        save = pyplot.Figure.savefig

        def savefig(figure: Any, fname: Any, *arguments: Any, **options: Any) -> None:
            if missing := self._fonts.mend(figure):
                self._warnings.append(
                    f"No font in the sandbox has the characters {missing[:20]}, so a figure shows "
                    "boxes for them. For Chinese, Japanese or Korean, install fonts-noto-cjk."
                )
            save(figure, fname, *arguments, **options)
            if isinstance(fname, (str, os.PathLike)):
                self._collect(figure, os.fsdecode(fname), options.get("format"))

        def show(*_: Any, **__: Any) -> None:
            for number in pyplot.get_fignums():
                self._show(pyplot.figure(number))
            pyplot.close("all")

        pyplot.Figure.savefig = savefig
        pyplot.Figure.show = lambda figure, *_, **__: self._show(figure)
        pyplot.show = show

    def _collect(self, figure: Any, path: str, file_format: str | None) -> None:
        if file_format is None and not os.path.splitext(path)[1][1:]:
            path = f"{path.rstrip('.')}.{figure.canvas.get_default_filetype()}"
        if path.lower().endswith((".png", ".jpg", ".jpeg", ".webp")):
            self._artists_when_saved[figure] = len(figure.findobj())
        outputs = os.path.join(os.path.realpath(self._outputs), "")
        if os.path.isfile(path) and not os.path.realpath(path).startswith(outputs):
            shutil.copyfile(path, os.path.join(outputs, os.path.basename(path)))

    def _show(self, figure: Any) -> None:
        """Saving and then showing is the usual idiom, and gives one picture."""
        artists = len(figure.findobj())
        is_blank = artists <= 2  # The figure and its background.
        if not is_blank and self._artists_when_saved.get(figure) != artists:
            paths = (os.path.join(self._outputs, f"figure_{number}.png") for number in count(1))
            path = next(path for path in paths if not os.path.lexists(path))
            figure.savefig(path, dpi=_SHOWN_DPI, bbox_inches="tight")

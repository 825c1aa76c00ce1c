"""Decides what a figure shows: its window, its labels and its title's font."""

import re
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp
from matplotlib import font_manager, mathtext

from ..notation import to_latex, to_text
from ..tasks import Picture
from .declined import Declined
from .real import with_real_roots
from .recipes import figures
from .recipes.sampling import sample
from .worksheet import Worksheet

_DEFAULT_FONT = "DejaVu Sans"
_LONGEST_LABEL = 70


def label(*parts: Any) -> str:
    """Values with signs such as "=" between them, typeset if Matplotlib is able to."""
    plain = " ".join(part if isinstance(part, str) else to_text(part) for part in parts)
    if len(plain) > _LONGEST_LABEL:
        return plain[: _LONGEST_LABEL - 1] + "…"
    latex = " ".join(part if isinstance(part, str) else to_latex(part) for part in parts)
    try:
        mathtext.MathTextParser("path").parse(f"${latex}$")
    except ValueError:
        return plain
    return f"${latex}$"


def labels(sheet: Worksheet, picture: Picture | None, title: str, x: Any, y: Any) -> dict[str, str]:
    chosen = {"title": title, "x": label(x), "y": label(y)}
    if picture is None or not picture.title:
        return chosen
    font = _font_for(picture.title)
    if font is None:
        sheet.warnings.append(
            "No installed font has the characters of the title asked for, so the figure has an "
            "English title. For Chinese, Japanese or Korean, install fonts-noto-cjk."
        )
        return chosen
    # The title is the user's text, so a dollar sign in it must not start mathematics.
    chosen["title"] = picture.title.replace("$", r"\$")
    return chosen if font == _DEFAULT_FONT else {**chosen, "font": font}


@cache
def _add_fonts_of_wheel() -> None:
    for path in Path(sys.prefix).glob("lib/mathsolver/fonts/*"):
        font_manager.fontManager.addfont(path)


def _font_for(text: str) -> str | None:
    """A family that has every character which the default font lacks."""
    default = font_manager.get_font(font_manager.findfont(_DEFAULT_FONT))
    missing = {ord(character) for character in text if not default.get_char_index(ord(character))}
    if not missing:
        return _DEFAULT_FONT
    _add_fonts_of_wheel()
    for entry in sorted(font_manager.fontManager.ttflist, key=lambda font: font.name):
        # The Last Resort font has a placeholder box for everything.
        if not re.search("last ?resort|emoji", entry.name, re.IGNORECASE):
            try:
                font = font_manager.get_font(entry.fname)
            except (OSError, RuntimeError):
                continue
            if all(font.get_char_index(code) for code in missing):
                return str(entry.name)
    return None


def tidy(number: Any) -> float:
    """Short enough to read in the script."""
    return float(f"{float(number):.8g}")


def stated_range(interval: Sequence[sp.Expr]) -> tuple[float, float]:
    low, high = interval
    if not (low.is_number and high.is_number and low.is_real and high.is_real and low != high):
        raise Declined("The range of a figure needs two different finite numbers.")
    return tidy(min(low, high)), tidy(max(low, high))


def range_around(values: Sequence[Any], margin: float = 0.4) -> tuple[float, float]:
    low, high = float(min(values)), float(max(values))
    room = (high - low) * margin or max(2.0, abs(low) / 2)
    return tidy(low - room), tidy(high + room)


def natural_span(curves: Sequence[sp.Expr], x: sp.Symbol) -> tuple[float, float]:
    """A range of x that holds the curves' zeros, poles, turning points and ends."""
    xs = np.sinh(np.linspace(-7.6, 7.6, 6000))
    features: list[float] = []
    for f in curves:
        ys = sample(f, {x: xs}) + 0 * xs
        with np.errstate(all="ignore"):
            rise = np.where(abs(np.diff(ys)) > 1e-11 * abs(ys[1:]), np.diff(ys), 0)
            turns = np.sign(rise[1:]) * np.sign(rise[:-1]) < 0
            features += [*xs[1:][np.sign(ys[1:]) * np.sign(ys[:-1]) < 0], *xs[1:-1][turns]]
        features += list(xs[1:][np.isnan(ys[1:]) != np.isnan(ys[:-1])])
    if len(features) > 12 * len(curves):
        # An oscillation: show the turns nearest to the origin.
        features = sorted(features, key=abs)[: 13 * len(curves)]
        low, high = range_around(features, 0.03)
    else:
        features = [round(float(at), 2) for at in features if abs(at) < 500] or [0.0]
        low, high = range_around(features, 0.15 if all(f.is_polynomial() for f in curves) else 0.4)
        if max(features) - min(features) < 0.05:
            low, high = min(features) - 4, max(features) + 4
    xs = np.linspace(low, high, 200)
    real = xs[np.any([~np.isnan(sample(f, {x: xs}) + 0 * xs) for f in curves], axis=0)]
    if len(real):
        low, high = max(low, real[0] - (high - low) / 20), min(high, real[-1] + (high - low) / 20)
    step = 10 ** np.floor(np.log10(high - low)) / 2
    return tidy(np.floor(low / step + 0.1) * step), tidy(np.ceil(high / step - 0.1) * step)


def natural_height(
    curves: Sequence[sp.Expr], x: sp.Symbol, span: tuple[float, float]
) -> tuple[float, float]:
    """A range of y that holds the curves, but for their spikes at poles."""
    bounds = []
    for f in curves:
        coarse, fine = (_finite_values(f, x, span, count) for count in (700, 6_007))
        if not len(fine):
            raise Declined(f"{to_text(f)} has no real values in the range to be drawn.")
        low, high = fine.min(), fine.max()
        # Near a pole, the extremes depend on how closely the curve is sampled.
        if not len(coarse) or abs(np.ptp(coarse) - np.ptp(fine)) > np.ptp(fine) / 20:
            inner_low, inner_high = np.percentile(fine, [10, 90])
            room = 0.8 * (inner_high - inner_low)
            low, high = max(low, inner_low - room), min(high, inner_high + room)
        bounds += [low, high]
    low, high = range_around(bounds, 0.08)
    precision = 3 if high - low > abs(high) / 10 else 8
    return float(f"{low:.{precision}g}"), float(f"{high:.{precision}g}")


def _finite_values(f: sp.Expr, x: sp.Symbol, span: tuple[float, float], count: int) -> Any:
    xs = np.linspace(*span, count)
    ys = sample(f, {x: xs}) + 0 * xs
    return ys[np.isfinite(ys)]


def draw_graph(
    sheet: Worksheet,
    stem: str,
    title: str,
    curves: dict[str, sp.Expr],
    x: sp.Symbol,
    picture: Picture | None,
    *,
    span: tuple[float, float] | None = None,
    y: Any = None,
    fit_to: Sequence[sp.Expr] = (),
    points: Sequence[tuple[Any, Any]] = (),
    area: tuple[Any, Any] | None = None,
    shaded: Sequence[tuple[Any, Any]] = (),
) -> None:
    """Draws curves of one variable. The question's own ranges and title come first."""
    curves = {name: with_real_roots(f) for name, f in curves.items()}
    functions = [with_real_roots(f) for f in fit_to] or list(curves.values())
    others = set().union(*(f.free_symbols for f in curves.values())) - {x}
    if others:
        names = ", ".join(sorted(map(str, others)))
        raise Declined(f"Nothing can be drawn without a value for {names}.")
    if picture and picture.span:
        span = stated_range(picture.span)
    left, right = span = span or natural_span(functions, x)
    if picture and picture.height:
        height = stated_range(picture.height)
    else:
        height = natural_height([*functions, *[sp.Integer(0)] * bool(area)], x, span)
    if y is None:
        y = sp.Symbol("f" if x.name == "y" else "y")
    details = (curves, x, [*span, *height], labels(sheet, picture, title, x, y))

    def clipped(ends: tuple[Any, Any]) -> tuple[float, ...]:
        return tuple(min(max(tidy(end), left), right) for end in ends)

    marks = [(tidy(a), tidy(b)) for a, b in points if left <= a <= right]
    if area:
        sheet.draw(stem, figures.area_graph, clipped(area), *details)
    elif shaded:
        sheet.draw(stem, figures.shaded_graph, [clipped(ends) for ends in shaded], *details)
    elif marks:
        sheet.draw(stem, figures.marked_graph, marks, *details)
    else:
        sheet.draw(stem, figures.graph, *details)

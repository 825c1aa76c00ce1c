"""Figures. They use no pyplot, so they need no display and share no state."""

from typing import Any

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

from .sampling import sample


def blank_axes(labels: dict[str, str]) -> tuple[Figure, Any]:
    figure = Figure(figsize=(7.2, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel=labels["x"], ylabel=labels["y"])
    fonts = ["DejaVu Sans", labels.get("font", "sans-serif")]
    axes.set_title(labels["title"], pad=10, family=fonts)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def graph(
    curves: dict[str, sp.Expr], x: sp.Symbol, window: list[float], labels: dict[str, str]
) -> Figure:
    """Curves in the window (left, right, bottom, top), broken wherever they jump."""
    figure, axes = blank_axes(labels)
    axes.axis(window)
    axes.axhline(0, color="0.4", linewidth=0.7)
    axes.axvline(0, color="0.4", linewidth=0.7)
    xs = np.linspace(window[0], window[1], 2001)
    for label, f in curves.items():
        ys, halfway = (sample(f, {x: at}) + 0 * at for at in (xs, (xs[1:] + xs[:-1]) / 2))
        with np.errstate(all="ignore"):  # Across a jump, the halfway value is not in between.
            rise = np.diff(ys)
            smooth = abs((halfway - ys[:-1]) / rise - 0.5) < 0.45
        cuts = np.flatnonzero((abs(rise) > (window[3] - window[2]) / 200) & ~smooth) + 1
        axes.plot(np.insert(xs, cuts, np.nan), np.insert(ys, cuts, np.nan), lw=2, label=label)
    figure.legend(loc="lower center", ncols=min(len(curves), 3), frameon=False)
    figure.set_layout_engine("constrained", rect=(0, 0.08, 1, 0.92))
    return figure


def marked_graph(points: list[tuple[float, float]], *details: Any) -> Figure:
    """A graph with points marked by their coordinates."""
    figure = graph(*details)
    for a, b in points:
        figure.axes[0].plot(a, b, "o", color="black", markersize=5, clip_on=False, zorder=5)
        box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
        text = f"({a:.4g}, {b:.4g})".replace("-", "−")
        figure.axes[0].annotate(text, (a, b), (7, 7), textcoords="offset points", bbox=box, size=9)
    return figure


def shaded_graph(spans: list[tuple[float, float]], *details: Any) -> Figure:
    """A graph with ranges of x shaded."""
    figure = graph(*details)
    for low, high in spans:
        figure.axes[0].axvspan(low, high, color="tab:green", alpha=0.15, linewidth=0)
    return figure


def area_graph(
    bounds: tuple[float, float], curves: dict[str, sp.Expr], x: sp.Symbol, *details: Any
) -> Figure:
    """A graph with the area between the bounds shaded: blue above the axis, red below."""
    figure = graph(curves, x, *details)
    xs = np.linspace(*bounds, 2000)
    ys = sample(next(iter(curves.values())), {x: xs}) + 0 * xs
    for colour, where in (("tab:blue", ys >= 0), ("tab:red", ys < 0)):
        figure.axes[0].fill_between(xs, ys, where=where, color=colour, alpha=0.25, linewidth=0)
    return figure


def table_graph(table: Any, columns: dict[str, int], labels: dict[str, str]) -> Figure:
    """Columns of a table against its first."""
    figure, axes = blank_axes(labels)
    for label, column in columns.items():
        axes.plot(table[:, 0], table[:, column], linewidth=2, label=label)
    axes.legend()
    return figure


def implicit_graph(
    curves: dict[str, sp.Expr], names: list[sp.Symbol], window: list[float], labels: dict[str, str]
) -> Figure:
    """The curves on which expressions in two variables are zero."""
    figure, axes = blank_axes(labels)
    grid = np.meshgrid(*np.linspace(window[::2], window[1::2], 600).T)
    for index, (label, f) in enumerate(curves.items()):
        values = sample(f, dict(zip(names, grid, strict=True))) + 0 * grid[0]
        axes.contour(*grid, values, levels=[0], colors=f"C{index}", linewidths=2)
        axes.plot([], [], color=f"C{index}", linewidth=2, label=label)
    axes.set_aspect("equal")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure


def phase_portrait(
    rates: list[sp.Expr],
    names: list[sp.Symbol],
    equilibria: dict[str, list[tuple[float, float]]],
    window: list[float],
    labels: dict[str, str],
) -> Figure:
    """The flow, the nullclines, and the equilibria by kind: filled if they attract."""
    figure, axes = blank_axes(labels)
    grid = np.meshgrid(*np.linspace(window[::2], window[1::2], 200).T)
    at = dict(zip(names, grid, strict=True))
    flow = [sample(rate, at) + 0 * grid[0] for rate in rates]
    axes.streamplot(*grid, *flow, color="tab:blue", density=1.3, linewidth=0.7, arrowsize=0.9)
    for name, values, colour in zip(names, flow, ("tab:orange", "tab:green"), strict=True):
        if np.nanmin(values) < 0 < np.nanmax(values):
            axes.contour(*grid, values, [0], colors=colour, linestyles="dashed", linewidths=1.2)
            axes.plot([], [], "--", color=colour, label=f"${sp.latex(name)}' = 0$")
    for (kind, points), marker in zip(equilibria.items(), "osD^vPX*ph", strict=False):
        fill = "black" if kind.startswith("stable") else "white"
        axes.plot(
            *np.transpose(points), marker, color="black", mfc=fill, ms=8, label=kind, zorder=5
        )
    axes.axis(window)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure

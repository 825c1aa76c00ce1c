"""Figures: their size, their breaks at poles and their titles."""

import base64
import io
import warnings

import numpy as np
import pytest
import sympy as sp
from matplotlib import font_manager
from PIL import Image

from mathsolver_cas.formula import Declined, drawing, solve
from mathsolver_cas.formula.recipes.figures import graph
from mathsolver_cas.formula.recipes.sampling import sample

x = sp.Symbol("x")
LABELS = {"title": "title", "x": "x", "y": "y"}
CHINESE = "画出 y=x^3-3x，标题写“三次函数”"


def segments(f, window):
    """The pieces in which a curve is drawn."""
    xs, ys = graph({"f": f}, x, window, LABELS).axes[0].lines[-1].get_data()
    drawn = np.isfinite(xs) & np.isfinite(ys)
    return int(drawn[0] + (~drawn[:-1] & drawn[1:]).sum())


@pytest.mark.parametrize(
    ("f", "pieces"),
    [(sp.tan(x), 3), (1 / (x - 1), 2), (sp.floor(x / 2), 4), (sp.atan(50 * x), 1), (abs(x), 1)],
)
def test_curves_break_at_poles_and_jumps_and_nowhere_else(f, pieces):
    assert segments(f, [-3.1, 3.2, -5, 5]) == pieces


def test_a_pole_does_not_set_the_scale():
    low, high = drawing.natural_height([sp.tan(x)], x, (-5, 5))
    assert -20 < low < -2 and 2 < high < 20


@pytest.mark.parametrize("f", [sp.sec(x), sp.asin(x), sp.erf(x), sp.gamma(x), sp.ceiling(x), 2**x])
def test_sampling_agrees_with_sympy(f):
    assert sample(f, {x: np.array([0.3])})[0] == pytest.approx(float(f.subs(x, 0.3)))


@pytest.mark.parametrize(
    "question",
    ["solve y'' + 4y = 0 and plot it", "solve y'' + 2y' + 5y = 0, y(0) = 1, y'(0) = 0 and plot it"],
)
def test_an_ode_comes_with_a_png_at_150_dots_per_inch(question):
    (figure,) = solve(question).figures
    image = Image.open(io.BytesIO(base64.b64decode(figure["base64"])))
    assert (figure["name"], image.format, image.size) == ("solution.png", "PNG", (1080, 675))
    assert image.info["dpi"] == pytest.approx((150, 150), abs=0.1)


def test_a_chinese_title_is_drawn_in_a_font_that_has_it():
    if drawing._font_for("三次函数") is None:
        pytest.skip("no Chinese font is installed")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        solution = solve(CHINESE)
    assert "三次函数" in solution.script
    assert "Warning" not in solution.text


def test_without_such_a_font_the_title_is_english_and_the_report_says_why(monkeypatch):
    latin = [font for font in font_manager.fontManager.ttflist if "DejaVu" in font.name]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", latin)
    solution = solve(CHINESE)
    assert len(solution.figures) == 1
    assert "三次函数" not in solution.script
    assert "Graph of" in solution.script
    assert "fonts-noto-cjk" in solution.text


def test_a_figure_that_cannot_be_drawn_costs_a_warning_and_not_the_answer():
    solution = solve("solve y' = k y, y(0) = 1 and plot it")
    assert solution.answer == "y = e^{k x}"
    assert "without a value for k" in solution.text


def test_a_curve_with_no_real_points_is_declined():
    with pytest.raises(Declined, match="no real values"):
        solve("plot sqrt(-1-x^2)")

"""Areas, volumes, centroids, lengths and averages."""

from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from ...notation import inline
from ...questions.formulas import Formula, Formulas, listing
from ...questions.request import NotUnderstood
from ...tasks import Interval, Picture, Task
from .curves import (
    curve_of,
    drop_mentions,
    graph_of,
    is_plain,
    letters_of,
    name_of,
    require_values,
    stretch_shown,
    take_asks,
    take_stretch,
)
from .retracing import require_traced_once
from .tasks import (
    Axis,
    Centroid,
    Locus,
    MeanValuePoints,
    Path,
    PathMeasure,
    PlaneRegion,
    RegionMeasure,
    Stretch,
    X,
    Y,
)

_INNER = range(1, 23, 3)
_NAMES = {
    "length": "arc length",
    "surface": "area of the surface of revolution",
    "sector": "area swept out by the radius",
    "average": "average value",
    "rate": "average rate of change",
    "displacement": "displacement for the velocity",
    "distance": "distance travelled for the velocity",
}


def _take_axis(formulas: Formulas) -> tuple[Axis | None, str]:
    named, line = formulas.request.take("axis"), formulas.request.take("axis line")
    if named and not line:
        return Axis(Y if named.value == "x" else X, sp.S.Zero), f", about the ${named.value}$-axis"
    if line is None:
        return None, ""
    letter, level = formulas.assignment(line)
    if named or letter not in (X, Y) or not (level.is_number and level.is_real):
        raise NotUnderstood(f"{line.place} should be the one axis, such as x = 1 or y = -2.")
    return Axis(letter, level), f", about the line {inline(sp.Eq(letter, level))}"


def _boundary(formula: Formula) -> sp.Expr:
    value, name = formula.value, formula.defined_name
    if isinstance(name, AppliedUndef) and name.args in ((X,), (Y,)):
        sides = (Y if name.args == (X,) else X, value.rhs)
    elif isinstance(value, sp.Eq):
        sides = value.args
    else:
        sides = (Y if value.free_symbols == {X} else sp.nan, value)
    if not all(map(is_plain, sides)) or not set() < (sides[0] - sides[1]).free_symbols <= {X, Y}:
        raise NotUnderstood(
            f"{formula.token.place} should be a curve in x and y, with no other letter."
        )
    return sides[0] - sides[1]


def _region(formulas: Formulas) -> tuple[PlaneRegion, str]:
    request = formulas.request
    stretch, letter = take_stretch(formulas)
    upper, is_on_axis = request.take("upper"), bool(request.take_all("floor"))
    roof = request.take("roof") if upper is None else None
    if top := upper or roof:
        formulas.left.insert(0, formulas.read(top))
    if roof:
        request.take_all("sides")
    formulas.take(*(f for f in formulas.left if f.token.value in ("R", "D", "S", "A", "V")))
    drop_mentions(formulas)
    given = list(formulas.left)
    formulas.take(*given)
    curves, names = [_boundary(formula) for formula in given], [each.shown for each in given]
    edges = "".join(token.value for (token,) in request.take_all("edge")) + "x" * is_on_axis
    is_under = upper is not None or is_on_axis
    graphs = [curve for curve in curves if curve.has(Y)]
    if is_under and (len(graphs) != 1 or graphs[0] != curves[0] or "y" in edges):
        raise NotUnderstood("The region under a curve lies between it and the x-axis.")
    for name in dict.fromkeys(edges + "x" * is_under):
        curves.append(Y if name == "x" else X)
        names.append(f"the ${name}$-axis")
    is_ranged = stretch != Stretch()
    if letter not in (None, X, Y) or not given:
        raise NotUnderstood("A region is bounded by curves in x and y.")
    if is_ranged and letter is None and any(name_of(formula) == "x" for formula in given):
        raise NotUnderstood("Say whether the range is that of x or of y.")
    in_quadrant = bool(request.take_all("quadrant"))
    words = f"the region {'in the first quadrant ' * in_quadrant}bounded by {listing(names)}"
    region = PlaneRegion(
        tuple(curves),
        in_first_quadrant=in_quadrant,
        is_under=is_under or bool(roof),
        guards=tuple(each.guards for each in given),
    )
    if not is_ranged:
        return region, words
    region = replace(region, letter=letter or X, bounds=(stretch.low, stretch.high))
    return region, f"{words}, for {inline(region.letter)} in {stretch_shown(stretch)}"


def region_measure(formulas: Formulas) -> Task | None:
    asks = take_asks(formulas)
    if len(asks) != 1 or any(name_of(formula) == "r" for formula in formulas.left):
        return None
    (axis, about), method = _take_axis(formulas), formulas.request.take_value("slicing")
    if (axis is None) == (asks == ("volume",)) or (method and axis is None):
        raise NotUnderstood("A volume of revolution, and nothing else, needs an axis.")
    if formulas.request.take_all("solid") and axis is None:
        raise NotUnderstood("Of a solid, only the volume of revolution is found here.")
    region, words = _region(formulas)
    is_along = axis and region.letter not in (None, axis.letter) and len(region.curves) == 1
    if axis and is_along:
        # An arc that is revolved encloses the solid of the region between it and the axis.
        region = replace(region, curves=(*region.curves, axis.letter - axis.level))
    details: dict[str, Any] = {"variables": (X, Y), "reading": f"Find the {asks[0]} of {words}."}
    if formulas.request.take_all("sketch"):
        details["picture"] = Picture(None, None, None)
    if asks == ("centroid",):
        return Centroid(region, **details)
    if axis is not None:
        details["reading"] = f"Find the volume swept out by revolving {words}{about}."
    return RegionMeasure(
        region, axis, "shells" if method == "shells" else "washers" if method else "", **details
    )


def _path(formulas: Formulas, letter: sp.Symbol | None) -> tuple[Path, str]:
    sideways = [f for f in formulas.left if name_of(f) == "x" and f.value.rhs.free_symbols == {Y}]
    if len(formulas.left) == len(sideways) == 1 and letter == Y and is_plain(sideways[0].value.rhs):
        formulas.take(*sideways)
        return Path("sideways", Y, sideways[0].value.rhs, Y, sideways[0].guards), sideways[0].shown
    curve, formula = curve_of(formulas, letter)
    if isinstance(curve, Locus) or letter not in (None, curve.parameter):
        raise NotUnderstood("Give the curve as a function of the letter that has the range.")
    return curve, formula


def _bounds(formulas: Formulas) -> tuple[Interval, sp.Symbol | None, str]:
    stretch, letter = take_stretch(formulas)
    if not stretch.is_bounded:
        raise NotUnderstood("The question needs a finite range, as in “on [0, 1]”.")
    return (stretch.low, stretch.high), letter, f"on {stretch_shown(stretch)}"


def _has_range(formulas: Formulas) -> bool:
    slots = formulas.request.slots
    return bool({"range", "interval"} & slots.keys()) or len(formulas.left) > 1


def _one_circuit(path: Path, is_petal: bool) -> Interval:
    """The angles over which r = a + b cos kθ, or sin, goes round once, or round one petal."""
    a, wave = (path.radius or sp.S.Zero).expand().as_independent(path.parameter, as_Add=True)
    b, wave = wave.as_independent(path.parameter, as_Add=False)
    k = wave.args[0] / path.parameter if wave.func in (sp.sin, sp.cos) else sp.nan
    if k.is_Integer and a.is_number and b.is_number:
        if a == 0 and (is_petal or k == 1):
            start = -sp.pi / (2 * k) if wave.func == sp.cos else sp.S.Zero
            return start, start + sp.pi / k
        if a == 0:
            return sp.S.Zero, sp.pi if k % 2 else 2 * sp.pi
        if abs(a) >= abs(b) and not is_petal:
            return sp.S.Zero, 2 * sp.pi
    raise NotUnderstood("The question needs the range of the angle, as in “0 <= θ <= π”.")


def path_measure(formulas: Formulas) -> Task | None:
    is_bare = any(token.spelling == "average of" for token in formulas.request.peek("ask"))
    if is_bare and not any(map(name_of, formulas.left)):
        return None
    asks, is_velocity = take_asks(formulas), bool(formulas.request.take_all("velocity"))
    is_motion = {"displacement", "distance"} >= set(asks)
    if not asks or (len(asks) > 1 and not is_motion):
        return None
    is_velocity |= is_motion and any(name_of(formula) == "v" for formula in formulas.left)
    if asks == ("sector",) and not any(name_of(formula) == "r" for formula in formulas.left):
        return None
    if is_motion and (not is_velocity or any(name_of(f) not in ("", "v") for f in formulas.left)):
        raise NotUnderstood("A distance is found from a velocity, such as v(t) = t^2 - 1.")
    if formulas.request.take_all("region") and asks[0] in ("length", "surface"):
        raise NotUnderstood("A region has several sides: name the one curve that is measured.")
    if is_velocity and any(name_of(formula) not in ("", "v") for formula in formulas.left):
        raise NotUnderstood("Write a velocity as v(t), such as v(t) = t^2 - 1.")
    axis, about = _take_axis(formulas)
    if any(name_of(f) == "r" for f in formulas.left) and not _has_range(formulas):
        path, formula = _path(formulas, None)
        bounds = _one_circuit(path, bool(formulas.request.take_all("petal")))
        where = f"on {stretch_shown(Stretch(*bounds))}"
    else:
        bounds, letter, where = _bounds(formulas)
        path, formula = _path(formulas, letter)
    kinds = ("polar",) if asks == ("sector",) else ("graph",)
    if (axis is None) == (asks == ("surface",)):
        raise NotUnderstood("A surface of revolution, and nothing else, needs an axis.")
    if asks[0] not in ("length", "surface") and path.kind not in kinds:
        raise NotUnderstood(f"The {_NAMES[asks[0]]} is not found for a curve of this kind.")
    if asks == ("sector",) and not (2 * sp.pi - bounds[1] + bounds[0]).is_nonnegative:
        raise NotUnderstood("The angle should not run through more than a full turn.")
    if asks != ("rate",):
        low, high = bounds
        require_values(path.guards, path.parameter, [low + k * (high - low) / 23 for k in _INNER])
    if asks[0] in ("length", "surface") and path.kind in ("parametric", "polar"):
        require_traced_once((path.across, path.up), path.parameter, bounds)
    reading = f"Find the {listing([_NAMES[ask] for ask in asks])} of {formula} {where}{about}."
    reading = reading.replace("velocity and ", "velocity, and the ").replace(
        "velocity of", "velocity"
    )
    return PathMeasure(path, bounds, asks, axis, variables=letters_of(path), reading=reading)


def mean_value_points(formulas: Formulas) -> Task | None:
    asks = take_asks(formulas)
    if len(asks) != 1:
        return None
    formulas.take(*(f for f in formulas.left if f.token.value in ("c", "ξ", "xi")))
    bounds, letter, where = _bounds(formulas)
    graph, formula = graph_of(formulas, letter)
    if sp.Tuple(graph.up, *bounds).free_symbols != {graph.x}:
        raise NotUnderstood("The function should have one variable, and no other letter.")
    theorem: Any = asks[0]
    name = "Rolle's theorem" if theorem == "rolle" else f"the mean value theorem for {theorem}"
    reading = f"Find the numbers that {name} promises for {formula} {where}."
    return MeanValuePoints(graph, bounds, theorem, variables=(graph.x,), reading=reading)

"""Reads the curve that a question is about, a point on it, and what is asked of it."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import sympy as sp
from sympy.core.function import AppliedUndef

from ...notation import inline
from ...proving.pointwise import has_value
from ...questions.data import coordinates
from ...questions.formulas import OPERATORS, Formula, Formulas, all_shown, is_scalar
from ...questions.request import NotUnderstood, Token
from ...questions.variables import named_variables, one_range, variable_of
from .tasks import Locus, Path, Site, Stretch, X, Y


def take_asks(formulas: Formulas) -> tuple[str, ...]:
    phrases = formulas.request.take_all("ask")
    return tuple(dict.fromkeys(ask for token, *_ in phrases for ask in token.value.split(",")))


def is_plain(value: sp.Basic) -> bool:
    """Whether it is a real formula, with nothing in it still to be worked out."""
    return is_scalar(value) and not value.has(AppliedUndef, *OPERATORS, sp.I, sp.zoo, sp.nan)


def is_entire(f: sp.Expr, x: sp.Symbol) -> bool:
    """Whether its form shows that it is smooth everywhere."""
    if not f.has(x) or f == x:
        return True
    if f.is_Pow:
        is_power = f.exp.is_Integer and f.exp > 0
        if not (is_power or (f.base.is_number and f.base.is_positive)):
            return False
    elif f.func not in (sp.Add, sp.Mul, sp.sin, sp.cos, sp.exp, sp.sinh, sp.cosh):
        return False
    return all(is_entire(part, x) for part in f.args)


def require_values(guards: Iterable[sp.Expr], x: sp.Symbol, places: Iterable[sp.Expr]) -> None:
    """Simplifying hides that x²/x has no value at 0, and (√x)² none below it."""
    for guard, place in product(guards, places):
        if guard.free_symbols == {x} and place.is_number and has_value(guard, {x: place}) is False:
            raise NotUnderstood(f"The formula has no value at {inline(sp.Eq(x, place))}.")


def name_of(formula: Formula) -> str:
    name = formula.defined_name
    return "" if name is None else name.name


def drop_mentions(formulas: Formulas, *letters: str) -> None:
    """Takes the `f`, `f(x)` or `y = f(x)` that only points to a definition, and lone letters."""
    functions = {name_of(f) for f in formulas.left if f.defined_name is not None}
    for formula in list(formulas.left):
        value = formula.value
        if isinstance(value, sp.Eq) and value.lhs == Y and isinstance(value.rhs, AppliedUndef):
            value = value.rhs
        is_name = isinstance(value, sp.Symbol) or (
            isinstance(value, AppliedUndef) and all(each.is_Symbol for each in value.args)
        )
        if is_name and value.name in (*functions, *letters) and len(formulas.left) > 1:
            formulas.take(formula)


def graph_of(formulas: Formulas, *named: sp.Symbol | None) -> tuple[Path, str]:
    """The graph of a function of one variable, and its formula as it is shown."""
    named = (*named, *named_variables(formulas))
    if "of x" in formulas.request.hints and len(formulas.left) > 1:
        raise NotUnderstood("That is asked of x itself, and is found only for a function of x.")
    drop_mentions(formulas, "x")
    subject = formulas.scalar_subject()
    if not is_plain(subject.value):
        raise NotUnderstood(f"{subject.token.place} should be a real function of one variable.")
    x = variable_of(subject, *named)
    head = subject.tree.children[0] if subject.tree.kind == "relation" else None
    if x == Y or subject.value.has(Y) or (head and head.text == "x" and x.name != "t"):
        raise NotUnderstood(f"{subject.token.place} should give y as a function of x.")
    return Path("graph", x, x, subject.value, subject.guards), subject.shown


def _parametric(formulas: Formulas) -> tuple[Path, str] | None:
    given = {name_of(f): f for f in formulas.left if name_of(f) and f.value.rhs.free_symbols}
    pair = [given[name] for name in "xy" if name in given]
    if "r" in given and not pair and given["r"].value.rhs.free_symbols == {sp.Symbol("theta")}:
        pair = [given["r"]]
    elif len(pair) < 2:
        return None
    values = [formula.value.rhs for formula in pair]
    letters = sp.Tuple(*values).free_symbols
    usual = [each for each in letters if each.name in ("t", "theta")]
    t, *others = usual or letters
    if others or letters & {X, Y} or not all(map(is_plain, values)):
        raise NotUnderstood("The curve should give x and y in terms of one parameter.")
    formulas.take(*pair)
    guards = tuple(guard for formula in pair for guard in formula.guards)
    if len(pair) == 1:
        r = values[0]
        return Path("polar", t, r * sp.cos(t), r * sp.sin(t), guards, r), all_shown(pair)
    return Path("parametric", t, values[0], values[1], guards), all_shown(pair)


def curve_of(formulas: Formulas, *named: sp.Symbol | None) -> tuple[Path | Locus, str]:
    drop_mentions(formulas)
    if found := _parametric(formulas):
        return found
    for formula in formulas.left:
        value = formula.value
        is_graph = name_of(formula) not in ("", "x") or not isinstance(value, sp.Eq)
        if not is_graph and value.has(Y) and value.has(X) and all(map(is_plain, value.args)):
            formulas.take(formula)
            return Locus(value.lhs - value.rhs), formula.shown
    return graph_of(formulas, *named)


def _is_point(token: Token) -> bool:
    return token.value.endswith(")") and "," in token.value


def take_site(formulas: Formulas) -> dict[str, sp.Expr]:
    """The values that "at (1, 2)", "at x = 1" and "when t = 0" give. "" is an unnamed letter."""
    pairs: list[tuple[str, sp.Expr]] = []
    if formulas.request.take_all("origin"):
        pairs += [("x", sp.S.Zero), ("y", sp.S.Zero)]
    tokens = [token for (token,) in formulas.request.take_all("at")]
    for formula in list(formulas.left):
        is_datum = isinstance(formula.defined_name, sp.Symbol) and formula.value.rhs.is_number
        is_place = name_of(formula) in ("x", "y", "t", "theta", "x_0")
        if len(formulas.left) > 1 and (
            (is_datum and is_place) or isinstance(formula.value, sp.Tuple)
        ):
            formulas.take(formula)
            tokens.append(formula.token)
    for token in tokens:
        if _is_point(token):
            point = coordinates(formulas, token)
            if len(point) != 2:
                raise NotUnderstood(f"{token.place} should be a point of the plane.")
            pairs += zip("xy", point, strict=True)
        else:
            letter, value = formulas.assignment(token)
            pairs.append((letter.name if letter else "", value))
    if len(dict(pairs)) < len(pairs) or not all(
        is_plain(v) and v.is_finite is not False for _, v in pairs
    ):
        raise NotUnderstood("The question should name one point of the curve.")
    return dict(pairs)


def site_on(curve: Path | Locus, values: dict[str, sp.Expr]) -> tuple[Site, str]:
    """The point, and words for it."""
    values = dict(values)
    if isinstance(curve, Path) and curve.kind == "graph":
        for name in {"", "a", "c", "x_0"} - {each.name for each in curve.up.free_symbols}:
            if name in values and curve.x.name not in values:
                values[curve.x.name] = values.pop(name)
    said = all_shown(sp.Eq(sp.Symbol(k), v, evaluate=False) for k, v in values.items() if k)
    site = Site(None, values.pop(curve.x.name, None), values.pop(curve.y.name, None))
    if isinstance(curve, Path):
        t = site.across if curve.kind == "graph" else values.pop(curve.parameter.name, None)
        site = replace(site, parameter=t)
    given = sp.Tuple(*(v for v in (site.parameter, site.across, site.up) if v is not None))
    if values or not given or given.has(*letters_of(curve)):
        raise NotUnderstood("The question should name one point of the curve, as in “at x = 1”.")
    if isinstance(curve, Path) and curve.kind == "polar" and site.parameter is None:
        raise NotUnderstood("Name the point of a polar curve by its angle, as in “at θ = π/3”.")
    return site, f"at {said}"


def letters_of(curve: Path | Locus) -> tuple[sp.Symbol, ...]:
    return tuple(dict.fromkeys((curve.x, curve.y, getattr(curve, "parameter", curve.x))))


def take_stretch(formulas: Formulas) -> tuple[Stretch, sp.Symbol | None]:
    """A range, or one bound such as `x > 0`, with its letter if that is named."""
    span = one_range(formulas)
    if span is not None:
        stretch, letter = Stretch(span.low, span.high, span.open_ends), span.variable
        if not (span.high - span.low).is_extended_positive:
            raise NotUnderstood(f"The range at {span.token.place} should run from low to high.")
        return stretch, letter
    for formula in formulas.left:
        value = formula.value
        if hasattr(value, "lts") and {value.lts, value.gts} & {X} and len(value.free_symbols) == 1:
            ends = (value.lts, sp.oo) if value.gts == X else (-sp.oo, value.gts)
            if not sp.Tuple(*ends).free_symbols:
                formulas.take(formula)
                return Stretch(*ends, ("=" not in value.rel_op,) * 2), X
    return Stretch(), None


def stretch_shown(stretch: Stretch) -> str:
    return inline(sp.Interval(stretch.low, stretch.high, *stretch.open_ends))

"""Writes a formula's tree for Typst.

Structure is written only as calls, and every sign as an escape, so Typst's own grammar (which
groups `a/b!` and drops brackets) has nothing to act on.
"""

from itertools import groupby

from . import vocabulary as known
from .lines import is_operator
from .tree import Atom, Command, Fenced, Function, Grid, Group, Row, Scripts, Space, Symbol, Words

_SIGNS = {"-": "−", "*": "∗"}
_STYLES = {"text": "upright({})", "textbf": "bold(upright({}))", "textit": "italic({})"}


def string(text: str) -> str:
    """A literal, in which nothing is markup."""
    escapes = (c if c >= " " and c not in '\\"' else f"\\u{{{ord(c):x}}}" for c in text)
    return f'"{"".join(escapes)}"'


def as_typst(row: Row) -> str:
    row = _without_overlaps(row)
    pieces = [""]
    for before, atom in zip((None, *row), row, strict=False):
        piece = _atom(atom)
        if isinstance(before, Command) and before.name in ("sqrt", "root") and piece[0].isalnum():
            pieces.append("#h(0.1em);")  # Or it would seem to stand under the root.
        # Typst would show a space beside text, so a comment parts words that would join.
        last = pieces[-1][-1:]
        if last.isalnum() and piece[0].isalnum() and not (last + piece[0]).isdigit():
            pieces.append("/**/")
        pieces.append(piece)
    return "".join(pieces) or '""'


def _without_overlaps(row: Row) -> Row:
    r"""Beside a \!, Typst leaves out the space that this is meant to take back, as in 10,\!000."""
    runs = [tuple(run) for _, run in groupby(row, lambda atom: atom == Space("!"))]
    kept: list[Atom] = []
    for at, run in enumerate(runs):
        if run[0] != Space("!") or not 0 < at < len(runs) - 1:
            kept += run
        elif kept[-1] == Symbol(",", ","):
            kept[-1] = Group((kept[-1],))
        elif isinstance(sign := kept[-1], Symbol) and sign == runs[at + 1][0]:
            # Two of a kind make one sign, as for independence.
            kept += run if is_operator(sign) or sign.character in "/[]" else ()
    return tuple(kept)


def _sign(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    return f"\\u{{{ord(_SIGNS.get(character, character)):x}}}"


def _atom(atom: Atom) -> str:
    match atom:
        case Symbol(character, _, "middle"):
            return f"mid({_sign(character)})"
        case Symbol(character, _, ""):
            return _sign(character)
        case Symbol(character, _, size):
            return f"lr({_sign(character)}, size: #{known.SIZES[size]}em)"
        case Words(text, command):
            return _STYLES[command].format(string(text))
        case Function(name, has_limits):
            name = {"limsup": "lim sup", "liminf": "lim inf"}.get(name, name)
            return f"op({string(name)}, limits: #{str(has_limits).lower()})"
        case Space(name):
            return f"#h({known.SPACES[name]}em);"
        case Group((Symbol(character, _, ""),)) if character in ",:-+=":
            return f'class("normal", {_sign(character)})'
        case Group(row):
            return as_typst(row)
        case Command("bar", ((Symbol() as letter,),)):
            return f"macron({_atom(letter)})"  # Overlines would join, as if over a product.
        case Command(name, arguments):
            return known.FORMS[name].typst.format(*map(as_typst, arguments))
        case Scripts():
            return _scripts(atom)
        case Fenced(left, row, right):
            return _fenced(left, as_typst(row), right)
        case Grid():
            return _grid(atom)
    raise AssertionError(atom)


def _fenced(left: str, inside: str, right: str) -> str:
    if not left and not right:
        return inside
    # With no delimiter of its own at an end, Typst would stretch whatever stands there.
    return f"lr({_sign(left) if left else 'zws '}{inside}{_sign(right) if right else ' zws'})"


def _scripts(scripts: Scripts) -> str:
    base = _atom(scripts.base)
    match scripts.placement, scripts.base:
        case ("limits", _) | ("", Command("overbrace" | "underbrace")):
            base = f"limits({base})"
        case "", Function():
            pass
        case "", Symbol(_, tex) if tex[1:] in known.LARGE_OPERATORS:
            pass
        case _:
            base = f"scripts({base})"
    places = (("b", scripts.below), ("t", scripts.above))
    return f"attach({base}{''.join(f', {side}: {as_typst(row)}' for side, row in places if row)})"


def _grid(grid: Grid) -> str:
    width = len(grid.alignments)
    is_displayed = grid.environment in ("aligned", "gathered")
    lines = []
    for row in grid.rows:
        cells = [f"display({as_typst(cell)})" if is_displayed else as_typst(cell) for cell in row]
        if grid.environment == "aligned":
            cells = ["&".join([*cells, '""'][at : at + 2]) for at in range(0, width, 2)]
        else:
            shapes = ({"l": "&{}", "c": "{}", "r": "{}&"}[side] for side in grid.alignments)
            cells = [shape.format(cell) for shape, cell in zip(shapes, cells, strict=True)]
        lines.append(", ".join(cells))

    def between(rules: tuple[int, ...], count: int) -> str:
        return "".join(f"{at}," for at in rules if 0 < at < count)

    row_gap = 0.7 if is_displayed else 0.1 if grid.environment == "substack" else 0.35
    column_rules = between(grid.column_rules, width)
    row_rules = between(grid.row_rules, len(grid.rows))
    matrix = (
        f"mat(delim: #none, row-gap: #{row_gap}em, column-gap: #0.9em, "
        f"augment: #(vline: ({column_rules}), hline: ({row_rules})), {' ; '.join(lines)})"
    )
    # Outer rules may stand for a determinant's bars.
    matrix = _fenced("|" * (0 in grid.column_rules), matrix, "|" * (width in grid.column_rules))
    left, right = known.MATRICES.get(grid.environment, ("", ""))
    return _fenced(left, matrix, right)

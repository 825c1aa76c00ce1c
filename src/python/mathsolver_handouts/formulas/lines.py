"""Breaks a formula that is too large for the paper into lines. Widths are estimates, in em."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from . import vocabulary as known
from .tree import Atom, Command, Fenced, Function, Grid, Group, Row, Scripts, Space, Symbol, Words

MOST_ROWS = 12
# A shorter number is never parted.
MOST_DIGITS = 30
# It starts a line that would otherwise seem to be a new number or term.
_GOES_ON = (Symbol("↪", r"\hookrightarrow"), Space(","))
_SIDE_BY_SIDE = ("root", "pmod", "xrightarrow", "xleftarrow")
_HOLD_LINES = ("frac", "dfrac", "tfrac", "boxed", "sqrt")


def width(row: Row | None) -> float:
    return sum(map(_width, row or ()))


def _width(atom: Atom) -> float:
    match atom:
        case Symbol(character):
            if is_operator(atom) or character in known.LARGE_OPERATORS.values():
                return 1.3
            return 0.8 if character.isupper() or character in "mw" else 0.5
        case Words(text) | Function(text):
            return sum(1 if c > "\u2e7f" else 0.75 if c.isupper() else 0.5 for c in text)
        case Space(name):
            return known.SPACES[name]
        case Group(row) | Command("displaystyle", (row,)):
            return width(row)
        case Command(name, arguments):
            widths = [0, *map(width, arguments)]
            return sum(widths) + 1.5 if name in _SIDE_BY_SIDE else max(widths) + 0.3
        case Scripts(base, below, above):
            return _width(base) + 0.8 * max(width(below), width(above))
        case Fenced(_, row):
            return width(row) + 1.2
        case Grid():
            return sum(max(map(width, column)) + 1 for column in zip(*atom.rows, strict=True))


def lines_of(row: Row, room: float) -> list[Row]:
    """A line is wider than `room` only if it holds something that cannot be parted, as a matrix."""
    match row:
        case (Command("displaystyle", (inside,)),):
            return [(Command("displaystyle", (line,)),) for line in lines_of(inside, room)]
        case (Grid("aligned" | "gathered" | "array") as grid,):
            return [(part,) for part in _pages(_narrowed(grid, room))]
    if width(row) <= room:
        return [row]
    atoms = tuple(_opened(row, room))
    lines: list[Row] = []
    opening: Row = ()
    start = 0
    while start < len(atoms):
        end, needs_arrow = _line_end(atoms, start, room - width(opening))
        lines.append(opening + _joined(atoms[start:end]))
        start = end
        # With nothing before it, a minus would be set as a sign.
        opening = _GOES_ON if needs_arrow else (Group(()),)
    return lines


def is_operator(atom: Atom) -> bool:
    if not isinstance(atom, Symbol) or atom.character in "|∞∂∇∅¬∀∃√⊤":
        return False
    is_sign = unicodedata.category(atom.character) == "Sm" or atom.character == "-"
    return is_sign and atom.character not in known.LARGE_OPERATORS.values()


def _is_digit(atom: Atom) -> bool:
    base = atom.base if isinstance(atom, Scripts) else atom
    return isinstance(base, Symbol) and base.character in "0123456789."


def _cost(before: Atom, after: Atom) -> tuple[int, bool]:
    """Of ending a line between the two, in em left empty, and whether that needs the arrow."""
    last, first = (one.character if isinstance(one, Symbol) else "x" for one in (before, after))
    if last in "([{" or first in ")]},;!" or (last in ",;" and isinstance(after, Space)):
        return 60, True
    if isinstance(before, Words) and (before.text[-1] == " " or before.text[-1] > "\u2e7f"):
        return 0, False
    if is_operator(after) and not is_operator(before):
        return (5 if first in "=≈<>≤≥⇒⟹⇔⟺" else 9), False
    if last in ",;" or (isinstance(before, Space) and known.SPACES[before.name] > 0.25):
        return 0, False
    return (9 if last in ")]" or isinstance(before, Fenced) else 25), True


def _joined(row: Row) -> Row:
    """Word would lose the spaces between pieces of text."""
    joined: list[Atom] = []
    for atom in row:
        match joined[-1:], atom:
            case [Words(first, style)], Words(second, other) if style == other:
                joined[-1] = Words(first + second, style)
            case _:
                joined.append(atom)
    return tuple(joined)


def _line_end(atoms: Row, start: int, room: float) -> tuple[int, bool]:
    """The best place, and whether the next line needs the arrow."""
    choices: list[tuple[float, int, bool]] = []
    depth = digits = 0
    for end in range(start + 1, len(atoms) + 1):
        last = atoms[end - 1]
        room -= _width(last)
        if room < 0 and choices:
            break
        if end == len(atoms):
            return end, False
        sign = last.character if isinstance(last, Symbol) else "x"
        depth += (sign in "([{") - (sign in ")]}")
        digits = digits + 1 if _is_digit(last) else 0
        if not (0 < digits < MOST_DIGITS and _is_digit(atoms[end])):
            cost, needs_arrow = _cost(last, atoms[end])
            choices.append((cost + 6 * depth + room, end, needs_arrow))
    return min(choices)[1:]


def _opened(row: Row, room: float) -> Iterator[Atom]:
    """With each atom that is too wide taken apart, or made of lines itself."""
    for atom in row:
        if _width(atom) <= room - 2:
            yield atom
            continue
        match atom:
            case Words(text):
                words = re.findall("[^ \u2e80-\uffff]{1,30} *|.", text)
                yield from (replace(atom, text=word) for word in words)
            case Group(inside) | Command("displaystyle", (inside,)):
                yield from _opened(inside, room)
            case Fenced(_, inside) if not any(isinstance(one, Grid) for one in inside):
                yield from _opened(_unfenced(atom), room)
            case Fenced(_, inside):
                yield replace(atom, row=tuple(_opened(inside, room - 1)))
            case Scripts(Fenced() | Group() as base):
                *first, last = tuple(_opened((base,), room)) or (base,)
                yield from (*first, replace(atom, base=last))
            case Command(name, arguments) if name in _HOLD_LINES:
                yield Command(name, tuple(_stacked(one, room - 3) for one in arguments))
            case Grid():
                yield _narrowed(atom, room - 2)
            case _:
                yield atom


def _unfenced(fenced: Fenced) -> Row:
    def delimiter(character: str) -> Row:
        return (Symbol(character, character, "Big"),) if character else ()

    return delimiter(fenced.left) + fenced.row + delimiter(fenced.right)


def _stacked(row: Row, room: float) -> Row:
    lines = lines_of(row, max(room, 10))
    return lines[0] if len(lines) == 1 else (Grid("gathered", "c", tuple((one,) for one in lines)),)


def _narrowed(grid: Grid, room: float) -> Grid:
    """Its widest column is broken. A matrix must gain no rows, so it stays as it is."""
    widths = [max(map(width, column)) for column in zip(*grid.rows, strict=True)]
    at = widths.index(max(widths))
    left = room - (_width(grid) - widths[at])
    is_list = grid.environment in ("aligned", "gathered", "cases") or len(widths) == 1
    if left >= widths[at] or left < room / 3 or not is_list:
        return grid
    rows: list[tuple[Row, ...]] = []
    for cells in grid.rows:
        is_chain = grid.environment == "aligned" and at == 1 and not grid.row_rules
        first, *rest = lines_of(cells[at], left - 1) if is_chain else [_stacked(cells[at], left)]
        rows.append((*cells[:at], first, *cells[at + 1 :]))
        rows += [((), (Space("quad"), *line), *[()] * (len(cells) - 2)) for line in rest]
    return replace(grid, rows=tuple(rows))


def _pages(grid: Grid) -> Iterator[Grid]:
    """No typesetter ends a page within one."""
    if len(grid.rows) <= 2 * MOST_ROWS or {0, len(grid.alignments)} <= set(grid.column_rules):
        yield grid
        return
    for start in range(0, len(grid.rows), MOST_ROWS):
        rows = grid.rows[start : start + MOST_ROWS]
        rules = tuple(at - start for at in grid.row_rules if 0 < at - start <= len(rows))
        yield replace(grid, rows=rows, row_rules=rules)

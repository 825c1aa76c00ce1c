"""The same formula in a form that both Word and LibreOffice show rightly.

LibreOffice reads an equation by a grammar of its own, in which a bar means "or", and a lone bracket
or operator is an error.
"""

import unicodedata
from dataclasses import replace

from . import vocabulary as known
from .tree import Atom, Fenced, Grid, Row, Scripts, Space, Symbol, Words

_OPENING, _CLOSING = "([{⟨⌊⌈", ")]}⟩⌋⌉"
_AS_TEXT = {c: c for c in "()[]⟨⟩⌊⌋⌈⌉|"} | {c: f"\\{c}" for c in "{}#&_"}


def row(atoms: Row) -> Row:
    return _with_operands(tuple(map(_as_text, _paired(atoms))))


def grid(grid: Grid) -> Grid:
    """Word's matrices have no rules, so these become columns of bars and rows of dashes."""
    bar, dashes = (Words("|"),), (Words("——"),)
    alignments, rows = list(grid.alignments), [list(cells) for cells in grid.rows]
    for at in reversed(grid.row_rules):
        if 0 < at < len(grid.rows):
            rows.insert(at, [dashes] * len(alignments))
    for at in reversed(grid.column_rules):
        alignments.insert(at, "c")
        for cells in rows:
            cells.insert(at, bar)
    # Pandoc writes pairs of right and left columns with &, which LibreOffice takes for "and".
    if "".join(alignments).startswith("rl") and len(alignments) % 2 == 0:
        alignments.append("c")
        rows = [[*cells, ()] for cells in rows]
    environment = "array" if grid.environment == "aligned" else grid.environment
    return Grid(environment, "".join(alignments), tuple(map(tuple, rows)))


def _sign(atom: Atom) -> str:
    base = atom.base if isinstance(atom, Scripts) else atom
    return base.character if isinstance(base, Symbol) and base.size != "middle" else "x"


def _paired(atoms: Row) -> Row:
    """Any opening bracket goes with any closing one, as in an interval."""
    made: list[Atom] = []
    opened: list[int] = []
    for atom in atoms:
        if _sign(atom) in _CLOSING and opened:
            left, *inside = made[(at := opened.pop()) :]
            pair = Fenced(_sign(left), tuple(inside), _sign(atom))
            made[at:] = [replace(atom, base=pair) if isinstance(atom, Scripts) else pair]
            continue
        if _sign(atom) in _OPENING and isinstance(atom, Symbol):
            opened.append(len(made))
        made.append(atom)
    return tuple(made)


def _as_text(atom: Atom) -> Atom:
    if _sign(atom) not in _AS_TEXT:
        return atom
    text = Words(_AS_TEXT[_sign(atom)])
    return replace(atom, base=text) if isinstance(atom, Scripts) else text


def _with_operands(atoms: Row) -> Row:
    nothing = Words("\u200b")
    made: list[Atom] = []
    has_operand = False
    for atom in atoms:
        sign = _sign(atom)
        is_operator = (unicodedata.category(sign) == "Sm" or sign in "-*/:") and sign not in "∞∂∇∅"
        is_prefix = sign in "+-±∓¬" or sign in known.LARGE_OPERATORS.values()
        if is_operator and not is_prefix and not has_operand:
            made.append(nothing)
        made.append(atom)
        has_operand = has_operand if isinstance(atom, Space) else not is_operator
    return (*made, *[nothing] * (not has_operand))

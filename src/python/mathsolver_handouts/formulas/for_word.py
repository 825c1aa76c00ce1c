"""The same formula in a form that both Word and LibreOffice show rightly.

LibreOffice reads an equation by a grammar of its own, in which a bar means "or", and a lone bracket
or operator is an error.
"""

import unicodedata
from dataclasses import replace

from . import vocabulary as known
from .tree import Atom, Command, Fenced, Function, Grid, Group, Row, Scripts, Space, Symbol, Words

_OPENING, _CLOSING = "([{⟨⌊⌈", ")]}⟩⌋⌉"
_AS_TEXT = {c: c for c in "()[]⟨⟩⌊⌋⌈⌉|"} | {c: f"\\{c}" for c in "{}#&_"}


def row(atoms: Row) -> Row:
    atoms = tuple(atom for atom in atoms if atom != Space("!"))
    unfenced = tuple(part for atom in atoms for part in _unfenced(substitute(atom)))
    return tuple(map(_kept_space, _with_operands(tuple(map(_as_text, _paired(unfenced))))))


def substitute(atom: Atom) -> Atom:
    """For those whose signs must change."""
    match atom:
        case Command("overleftarrow" | "overleftrightarrow" as name, (base,)):
            arrow = Words(known.SYMBOLS[name.removeprefix("over")])
            return Command("overset", ((arrow,), base))
        case Scripts(Group(inside), below, None, "limits") if below:
            return Command("underset", (below, inside))
        case Scripts(Function(name, True), below, None) if below and " " in name:
            return Command("underset", (below, (Words(name),)))
        case Scripts(Group((Scripts() as inner,)), below, above):
            # Two scripts would stand side by side, and {x^2}^3 would read as the 23rd power.
            is_power = above and inner.above and _sign(inner.above[-1]) != "′"
            if is_power or (below and inner.below):
                return replace(atom, base=Fenced("(", (inner,), ")"))
    return atom


def _unfenced(atom: Atom) -> Row:
    """Brackets that face outwards, as in ]0, 1[, cannot stretch."""
    base = atom.base if isinstance(atom, Scripts) else atom
    if not isinstance(base, Fenced) or not (base.left in [*_CLOSING] or base.right in [*_OPENING]):
        return (atom,)
    left, right = (Words(_AS_TEXT.get(one, one or "\u200b")) for one in (base.left, base.right))
    return (left, *base.row, replace(atom, base=right) if isinstance(atom, Scripts) else right)


def _kept_space(atom: Atom) -> Atom:
    """LibreOffice drops a space that is not text, and two numbers become one."""
    if not isinstance(atom, Space):
        return atom
    size = known.SPACES[atom.name]
    return Words("\u2003" * int(size) or ("\u2005" if size > 0.2 else "\u2009"))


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
    sign = _sign(atom)
    text: Atom = Words(_AS_TEXT[sign])
    if sign in "{}":  # As text it would be shown with a backslash.
        text = Fenced(sign.strip("}"), (Words("\u200b"),), sign.strip("{"))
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
        # A fraction's numerator would be taken as the operand of lim, sin or a slash.
        last = made[-1].base if made and isinstance(made[-1], Scripts) else made and made[-1]
        takes_operand = isinstance(last, Function) or last == Symbol("/", "/")
        if takes_operand and isinstance(atom, Command | Group):
            made.append(nothing)
        made.append(atom)
        has_operand = has_operand if isinstance(atom, Space) else not is_operator
    return (*made, *[nothing] * (not has_operand))

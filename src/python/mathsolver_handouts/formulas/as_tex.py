"""Writes a formula's tree as LaTeX, which is then well formed and holds only our commands."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from . import for_word
from . import vocabulary as known
from .tree import (
    Atom,
    Command,
    Fenced,
    Function,
    Grid,
    Group,
    Row,
    Scripts,
    Space,
    Symbol,
    Unsupported,
    Words,
)

Dialect = Literal["tex", "word", "notebook"]

# With these, a viewer that takes the formula for Markdown finds no tag, link or table in it.
_NOT_MARKDOWN = {"<": r"\lt", ">": r"\gt", "[": r"\lbrack", "]": r"\rbrack", "|": r"\vert"}
_NOT_MARKDOWN |= {r"\|": r"\Vert", "*": r"\ast", r"\not<": r"\nless", r"\not|": r"\nmid"}
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")


def as_tex(row: Row, dialect: Dialect) -> str:
    # After a last "\ ", a dollar sign would not close the formula.
    return re.sub(r"\\ $", r"\\ {}", _Writer(dialect).row(row))


@dataclass(frozen=True)
class _Writer:
    dialect: Dialect
    is_fenced: bool = False

    def row(self, row: Row) -> str:
        pieces = [""]
        for atom in for_word.row(row) if self.dialect == "word" else row:
            piece = self.atom(atom)
            if piece[:1].isalnum() and _ENDS_IN_COMMAND.search(pieces[-1]):
                pieces.append(" ")
            pieces.append(piece)
        return "".join(pieces)

    def inner(self, row: Row) -> str:
        return replace(self, is_fenced=False).row(row)

    def atom(self, atom: Atom) -> str:
        match atom:
            case Symbol():
                return self.symbol(atom)
            case Words(text, command):
                return f"\\{command}{{{text}}}"
            case Function(name, has_limits):
                if name in (known.FUNCTIONS_WITH_LIMITS if has_limits else known.FUNCTIONS):
                    return f"\\{name}"
                return f"\\operatorname{'*' * has_limits}{{" + name.replace(" ", r"\,") + "}"
            case Space(name):
                return f"\\{name}"
            case Group(row):
                return f"{{{self.inner(row)}}}"
            case Command():
                return self.command(atom)
            case Scripts():
                return self.scripts(atom)
            case Fenced(left, row, right):
                return self.fenced(left, replace(self, is_fenced=True).row(row), right)
            case Grid():
                return self.grid(for_word.grid(atom) if self.dialect == "word" else atom)

    def symbol(self, symbol: Symbol) -> str:
        if symbol.size:
            size = "big" if symbol.size == "middle" and not self.is_fenced else symbol.size
            return f"\\{size}{self.delimiter(symbol.character)}"
        # Pandoc would take some commands for other characters than TeX does.
        is_plain = not symbol.character.isascii() and symbol.tex[1:] not in known.LARGE_OPERATORS
        if self.dialect == "word" and is_plain:
            return symbol.character
        return self.spelt(symbol.tex)

    def spelt(self, tex: str) -> str:
        return _NOT_MARKDOWN.get(tex, tex) if self.dialect == "notebook" else tex

    def delimiter(self, character: str) -> str:
        is_itself = character in "()[]|/"
        return self.spelt((character or ".") if is_itself else f"\\{known.NAME_OF[character]}")

    def fenced(self, left: str, inside: str, right: str) -> str:
        return f"\\left{self.delimiter(left)} {inside} \\right{self.delimiter(right)}"

    def command(self, command: Command) -> str:
        name, arguments = command.name, [self.inner(row) for row in command.arguments]
        if name == "root":
            index = arguments[0] if arguments[0].isalnum() else f"{{{arguments[0]}}}"
            return f"\\sqrt[{index}]{{{arguments[1]}}}"
        if name == "displaystyle":
            return arguments[0] if self.dialect == "word" else f"{{\\{name} {arguments[0]}}}"
        if name == "mod":
            return r"\quad\operatorname{mod}"
        # These fonts have other signs in the places of small letters and digits.
        has_only_capitals = self.dialect == "tex" and name in ("mathbb", "mathcal", "mathscr")
        if has_only_capitals and re.search(r"[a-z0-9]", arguments[0]):
            raise Unsupported(f"LaTeX's \\{name} has only capitals")
        return f"\\{name}" + "".join(f"{{{argument}}}" for argument in arguments)

    def scripts(self, scripts: Scripts) -> str:
        base = scripts.base
        tex = self.atom(base)
        is_operator = isinstance(base, Function) or tex[1:] in known.LARGE_OPERATORS
        if scripts.placement:
            tex = (tex if is_operator else f"\\mathop{{{tex}}}") + f"\\{scripts.placement}"
        elif isinstance(base, Scripts):
            tex = f"{{{tex}}}"
        if scripts.below is not None:
            tex += f"_{{{self.inner(scripts.below)}}}"
        if scripts.above is not None:
            above = self.inner(scripts.above)
            primes = len(scripts.above)
            tex += "'" * primes if primes and above == r"\prime" * primes else f"^{{{above}}}"
        return tex

    def grid(self, grid: Grid) -> str:
        lines = []
        for at, cells in enumerate(grid.rows):
            line = " & ".join(map(self.inner, cells))
            # It would be taken for an option of what comes before.
            line = "{}" + line if line[:1] in ("[", "*") else line
            lines.append(r"\hline " * (at in grid.row_rules) + line)
        lines += [r"\hline"] * (len(grid.rows) in grid.row_rules)
        body = r" \\ ".join(lines)
        name, width = grid.environment, len(grid.alignments)
        if name == "substack":
            return f"\\substack{{{body}}}"
        widest = {"cases": 2, "gathered": 1, "array": 0, "rcases": 0}.get(name, width)
        if width <= widest and not grid.row_rules:
            return f"\\begin{{{name}}} {body} \\end{{{name}}}"
        columns = [*grid.alignments, ""]
        layout = "".join("|" * (at in grid.column_rules) + c for at, c in enumerate(columns))
        array = f"\\begin{{array}}{{{layout}}} {body} \\end{{array}}"
        left, right = known.MATRICES.get(name, ("", ""))
        return self.fenced(left, array, right) if left or right else array

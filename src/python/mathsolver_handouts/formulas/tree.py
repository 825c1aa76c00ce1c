"""A parsed formula."""

from __future__ import annotations

from dataclasses import dataclass


class Unsupported(Exception):
    """The formula is shown as its source. The text says why, as in "it uses \\input"."""


@dataclass(frozen=True)
class Symbol:
    character: str
    tex: str
    size: str = ""  # As in `bigg`, or `middle`.


@dataclass(frozen=True)
class Words:
    """Text with no character that is special in any format."""

    text: str
    command: str = "text"


@dataclass(frozen=True)
class Function:
    name: str
    has_limits: bool


@dataclass(frozen=True)
class Space:
    name: str


@dataclass(frozen=True)
class Group:
    row: Row


@dataclass(frozen=True)
class Command:
    name: str
    arguments: tuple[Row, ...]


@dataclass(frozen=True)
class Scripts:
    base: Atom
    below: Row | None = None
    above: Row | None = None
    placement: str = ""  # `limits` or `nolimits`.


@dataclass(frozen=True)
class Fenced:
    """A delimiter is one character, or empty."""

    left: str
    row: Row
    right: str


@dataclass(frozen=True)
class Grid:
    """Rules are counted by the columns or rows before them. Every row has every column."""

    environment: str
    alignments: str
    rows: tuple[tuple[Row, ...], ...]
    column_rules: tuple[int, ...] = ()
    row_rules: tuple[int, ...] = ()


Atom = Symbol | Words | Function | Space | Group | Command | Scripts | Fenced | Grid
Row = tuple[Atom, ...]

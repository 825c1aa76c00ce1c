"""A report as the writers see it. No node can hold markup, a path or an address to load."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from .formulas.parser import parse
from .formulas.tree import Row, Unsupported

T = TypeVar("T")

LINE_LENGTH = 100


class Failure(Exception):
    """No document can be made. The text names the cause and the remedy."""


@dataclass
class Text:
    text: str


@dataclass
class Code:
    text: str


@dataclass(frozen=True)
class Formula:
    latex: str
    is_displayed: bool


@dataclass
class LineBreak:
    pass


@dataclass
class Styled:
    style: str  # Pandoc's name for it.
    content: list[Inline]


@dataclass
class Link:
    url: str  # To the web, and percent-encoded.
    content: list[Inline]


Inline = Text | Code | Formula | LineBreak | Styled | Link


@dataclass
class Paragraph:
    content: list[Inline]
    role: str = ""  # `warning`, or `note` for small print.


@dataclass
class Heading:
    level: int
    content: list[Inline]


@dataclass
class Listing:
    text: str


@dataclass
class Items:
    start: int | None  # None for bullets.
    items: list[list[Block]]


@dataclass
class Quote:
    blocks: list[Block]


@dataclass
class Table:
    """The first row is the head. Every row has every column."""

    alignments: list[str]
    rows: list[list[list[Inline]]]


@dataclass
class Figure:
    png: bytes
    width: float  # In centimetres.
    caption: list[Inline]

    @property
    def name(self) -> str:
        return f"{hashlib.sha256(self.png).hexdigest()[:16]}.png"


@dataclass
class Divider:
    kind: str  # `rule` or `page`.


@dataclass
class Run:
    """Code that ran, for a notebook."""

    language: str
    code: str
    output: str
    exit_code: int | None


Block = Paragraph | Heading | Listing | Items | Quote | Table | Figure | Divider | Run


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # Why each formula stays source.

    def nodes(self) -> Iterator[Block | Inline]:
        return walk(self.blocks)

    def formulas(self) -> list[str]:
        return list(dict.fromkeys(node.latex for node in self.nodes() if isinstance(node, Formula)))

    def convert_formulas(self, write: Callable[[Row], T]) -> dict[str, T]:
        """Those that can be converted, by their source."""
        converted = {}
        for latex in self.formulas():
            try:
                converted[latex] = write(parse(latex))
            except Unsupported as reason:
                self.refused[latex] = str(reason)
            except RecursionError:
                self.refused[latex] = "it is nested too deeply"
        return converted

    def characters(self) -> set[str]:
        found: set[str] = set()
        for node in self.nodes():
            if isinstance(node, Text | Code | Listing):
                found.update(node.text)
            elif isinstance(node, Formula):
                found.update(node.latex)
        return found

    def title(self) -> str:
        heading = next((block for block in self.blocks if isinstance(block, Heading)), None)
        return plain_text(heading.content) if heading else ""


def walk(nodes: list[Block] | list[Inline]) -> Iterator[Block | Inline]:
    for node in nodes:
        yield node
        match node:
            case Styled() | Link() | Paragraph() | Heading():
                yield from walk(node.content)
            case Figure():
                yield from walk(node.caption)
            case Quote():
                yield from walk(node.blocks)
            case Items():
                for item in node.items:
                    yield from walk(item)
            case Table():
                for cell in (cell for row in node.rows for cell in row):
                    yield from walk(cell)


def plain_text(content: list[Inline]) -> str:
    return "".join(
        node.latex if isinstance(node, Formula) else node.text
        for node in walk(content)
        if isinstance(node, Text | Code | Formula)
    )


def column_shares(table: Table) -> list[float] | None:
    """Of the line's width, for a table whose cells must wrap."""
    widths = [
        max(_width(row[column]) for row in table.rows) + 3
        for column in range(len(table.alignments))
    ]
    if sum(widths) <= 85:
        return None
    shares = [min(width, 50) + 4 for width in widths]
    return [share / sum(shares) for share in shares]


def _width(content: list[Inline]) -> float:
    """Roughly, in letters."""
    return sum(
        len(node.latex) / 2
        if isinstance(node, Formula)
        else len(node.text) + sum(map(is_cjk, node.text))
        for node in walk(content)
        if isinstance(node, Text | Code | Formula)
    )


def is_cjk(character: str) -> bool:
    return "\u2e80" <= character <= "\ud7af" or "\uff00" <= character <= "\uffef"


def flattened(block: Items | Quote) -> list[Block]:
    """For one that is nested more deeply than a format allows."""
    if isinstance(block, Quote):
        return block.blocks
    flat: list[Block] = []
    for at, item in enumerate(block.items):
        flat += [Paragraph([Text("•" if block.start is None else f"{block.start + at}.")])]
        flat += item
    return flat


def short_words(text: str) -> list[str]:
    """In lines, if it has a word that is longer than one. A continued line starts with an arrow."""
    letter = "[^ \u2e80-\uffff]"
    return re.sub(f"({letter}{{64}})(?={letter})", "\\1\n↪", text).split("\n")


def source_of(formula: Formula) -> list[Inline]:
    """What is shown for one that is refused."""
    lines = short_words(" ".join(formula.latex.split()))
    shown: list[Inline] = [node for line in lines for node in (LineBreak(), Code(line))]
    return shown[1:]


def wrapped(code: str) -> str:
    """So that no line runs off the paper. A continued line starts with an arrow."""
    lines = []
    for line in code.split("\n"):
        piece, width = "", 0
        for character in line:
            if width >= LINE_LENGTH:
                lines.append(piece)
                piece, width = "↪ ", 2
            piece += character
            width += 1 + is_cjk(character)
        lines.append(piece)
    return "\n".join(lines)

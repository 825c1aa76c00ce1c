"""Runs Pandoc on a syntax tree that we build, so that none of its readers sees anybody's text."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from . import document as doc

OLDEST = (2, 17)
MEMORY = "2G"

Node = dict[str, Any]
NO_ATTRIBUTES: list[Any] = ["", [], []]


class Pandoc:
    def __init__(self, program: str, empty_folder: Path) -> None:
        self.program = program
        self.empty_folder = empty_folder
        found = re.match(rb"pandoc\S* ((\d+)\.(\d+)\S*)", self._run(["--version"], b""))
        if not found:
            raise doc.Failure(f"{program} is not Pandoc.")
        self.version = found[1].decode()
        if (int(found[2]), int(found[3])) < OLDEST:
            raise doc.Failure(f"{program} is version {self.version}, and 2.17 or later is needed.")
        self.tree_version = [1, 22] if int(found[2]) < 3 else [1, 23]

    def write(self, blocks: list[Node], to: str, *options: str) -> bytes:
        tree = {"pandoc-api-version": self.tree_version, "meta": {}, "blocks": blocks}
        # Debian's Pandoc cannot read its own parts of a Word file in the sandbox. The tree names
        # no file or address to load in any case.
        sandbox = [] if to == "docx" else ["--sandbox"]
        limits = ["+RTS", f"-M{MEMORY}", "-RTS", f"--data-dir={self.empty_folder}", *sandbox]
        formats = ["--from=json", f"--to={to}", "--output=-"]
        return self._run([*limits, *formats, *options], json.dumps(tree).encode())

    def _run(self, arguments: list[str], given: bytes) -> bytes:
        try:
            done = subprocess.run(
                [self.program, *arguments], input=given, capture_output=True, cwd=self.empty_folder
            )
        except OSError as error:
            raise doc.Failure(f"{self.program} cannot be started ({error.strerror}).") from error
        if done.returncode != 0:
            said = " ".join(done.stderr.decode(errors="replace").split())[:300]
            raise doc.Failure(f"{self.program} failed with status {done.returncode}. {said}")
        return done.stdout


def find_pandoc(named: str, empty_folder: Path) -> Pandoc | None:
    """The one that the user names, or the system's if it will do, or the one that pip brings."""
    if named:
        try:
            return Pandoc(os.path.abspath(shutil.which(named) or named), empty_folder)
        except doc.Failure as failure:
            raise doc.Failure(f"{failure} Name another with --pandoc, or name none.") from failure
    package = importlib.util.find_spec("pypandoc")
    origin = package.origin if package else None
    packaged = origin and str(Path(origin).parent / "files/pandoc")
    for program in filter(None, (shutil.which("pandoc"), packaged)):
        try:
            return Pandoc(os.path.abspath(program), empty_folder)
        except doc.Failure:
            continue
    return None


def node(kind: str, content: Any = None) -> Node:
    return {"t": kind} if content is None else {"t": kind, "c": content}


def words(text: str) -> list[Node]:
    return [node("Space") if w == " " else node("Str", w) for w in re.findall(" |[^ ]+", text)]


class TreeWriter:
    """A document as Pandoc's tree. Each format changes what it must."""

    def __init__(self, formulas: dict[str, str]) -> None:
        self.formulas = formulas

    def blocks(self, blocks: list[doc.Block]) -> list[Node]:
        return [made for block in blocks for made in self.block(block)]

    def block(self, block: doc.Block) -> list[Node]:
        match block:
            case doc.Paragraph(content, role):
                paragraph = node("Para", self.inlines(content))
                return [node("BlockQuote", [paragraph]) if role == "warning" else paragraph]
            case doc.Heading(level, content):
                return [node("Header", [level, NO_ATTRIBUTES, self.inlines(content)])]
            case doc.Listing(text) | doc.Run(_, text):
                return [self.listing(text)]
            case doc.Items(None, items):
                return [node("BulletList", list(map(self.item, items)))]
            case doc.Items(start, items):
                numbering = [start, node("Decimal"), node("Period")]
                return [node("OrderedList", [numbering, list(map(self.item, items))])]
            case doc.Quote(blocks):
                return [node("BlockQuote", self.blocks(blocks))]
            case doc.Table():
                return [self.table(block, doc.column_shares(block))]
            case doc.Figure():
                return self.figure(block)
            case doc.Divider(kind):
                return self.divider(kind)
        raise AssertionError(block)

    def item(self, blocks: list[doc.Block]) -> list[Node]:
        made = self.blocks(blocks)
        return [node("Plain", made[0]["c"])] if [b["t"] for b in made] == ["Para"] else made

    def listing(self, text: str) -> Node:
        return node("CodeBlock", [NO_ATTRIBUTES, text])

    def figure(self, figure: doc.Figure) -> list[Node]:
        raise NotImplementedError

    def divider(self, kind: str) -> list[Node]:
        return [node("HorizontalRule")] if kind == "rule" else []

    def table(self, table: doc.Table, shares: list[float] | None) -> Node:
        def cell(content: list[doc.Inline]) -> list[Any]:
            return [NO_ATTRIBUTES, node("AlignDefault"), 1, 1, [node("Plain", self.cell(content))]]

        head, *body = ([NO_ATTRIBUTES, list(map(cell, row))] for row in table.rows)
        columns = [
            [
                node(f"Align{side.title()}"),
                node("ColWidth", shares[at]) if shares else node("ColWidthDefault"),
            ]
            for at, side in enumerate(table.alignments)
        ]
        parts = [[NO_ATTRIBUTES, [head]], [[NO_ATTRIBUTES, 0, [], body]], [NO_ATTRIBUTES, []]]
        return node("Table", [NO_ATTRIBUTES, [None, []], columns, *parts])

    def cell(self, content: list[doc.Inline]) -> list[Node]:
        return self.inlines(content)

    def inlines(self, content: list[doc.Inline]) -> list[Node]:
        return [made for inline in content for made in self.inline(inline)]

    def inline(self, inline: doc.Inline) -> list[Node]:
        match inline:
            case doc.Text(text):
                return words(text)
            case doc.Code(text):
                return [node("Code", [NO_ATTRIBUTES, text])]
            case doc.Formula(latex) if latex not in self.formulas:
                return self.inlines(doc.source_of(inline))
            case doc.Formula(latex, is_displayed):
                kind = node("DisplayMath" if is_displayed else "InlineMath")
                return [node("Math", [kind, self.formulas[latex]])] if self.formulas[latex] else []
            case doc.LineBreak():
                return [node("LineBreak")]
            case doc.Styled(style, content):
                return [node(style, self.inlines(content))]
            case doc.Link(url, content):
                return [node("Link", [NO_ATTRIBUTES, self.inlines(content), [url, ""]])]
        raise AssertionError(inline)

"""The README and the manual, as GitHub's parser reads them."""

import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Block:
    """A block of code. One with `title=NAME` is a file for its page's commands."""

    page: "Page"
    line: int
    language: str
    title: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    def shown_output(self):
        """The `text` block that follows an `sh` block, if one does."""
        following = next((block for block in self.page.blocks() if block.line > self.line), None)
        is_output = following and (self.language, following.language) == ("sh", "text")
        return following if is_output else None


def text_of(node):
    return "".join(
        " " if part.tag == "softbreak" else part.text or ""
        for part in node.iter()
        if part.tag in ("text", "code", "softbreak")
    )


def spans_in(node):
    return [code.text for code in node.iter("code")]


class Page:
    def __init__(self, name, text=None):
        self.name, self.path = name, ROOT / name
        self.text = self.path.read_text() if text is None else text
        command = ["cmark-gfm", "--to", "xml", "--sourcepos", "--extension", "table"]
        xml = subprocess.check_output(command, input=self.text, encoding="utf-8")
        self.tree = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", xml, count=1))

    def __str__(self):
        return self.name

    def blocks(self):
        blocks = []
        for node in self.tree.iter("code_block"):
            language, _, title = node.get("info", "").partition(" title=")
            line = int(node.get("sourcepos").partition(":")[0])
            blocks.append(Block(self, line, language, title, node.text or ""))
        return blocks

    def spans(self):
        """Code within a line."""
        return spans_in(self.tree)

    def links(self):
        nodes = [*self.tree.iter("link"), *self.tree.iter("image")]
        return [node.get("destination") for node in nodes] + re.findall(
            r'<img src="([^"]+)"', self.text
        )

    def anchors(self):
        titles = (text_of(heading).lower() for heading in self.tree.iter("heading"))
        return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}

    def rows(self, *header):
        """The cells of each row of the tables whose header starts so."""
        rows = [
            list(row)
            for table in self.tree.iter("table")
            if tuple(map(text_of, table[0]))[: len(header)] == header
            for row in table[1:]
        ]
        assert rows, f"{self} has no table with the header {header}"
        return rows


@cache
def page(name):
    return Page(name)


def all_pages():
    files = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    return [page(str(file.relative_to(ROOT))) for file in files]

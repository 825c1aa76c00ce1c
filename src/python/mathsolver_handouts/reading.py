"""Reads the HTML that the library writes from a report's sanitised tree.

A template may add any HTML. Of an element that is not known here, only the text is kept.
"""

import re
from collections.abc import Iterable
from html.parser import HTMLParser
from itertools import groupby
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement

from . import document as doc
from .pictures import Unusable, read_picture

DEEPEST = 120

_VOID = {"br", "hr", "img", "input", "link", "meta", "col", "wbr", "source", "base", "embed"}
_UNSEEN = {"script", "style", "head", "title", "template", "nav", "input", "button"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "pre", "ul", "ol", "li", "blockquote", "table", "figure", "hr", "details"}
_BLOCKS |= {"summary", "article", "aside", "section", "header", "footer", "main", *_HEADINGS}
_BLOCKS |= {"dl", "dt", "dd", "img"}
_STYLES = {"strong": "Strong", "b": "Strong", "em": "Emph", "i": "Emph"}
_STYLES |= {"sub": "Subscript", "sup": "Superscript"}
# XML and TeX cannot hold these.
_FORBIDDEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def read_report(html: str, empty_folder: Path) -> doc.Document:
    builder = _TreeBuilder()
    builder.feed(html)
    builder.close()
    reader = _Reader(empty_folder)
    blocks = reader.blocks(builder.open[0])
    if reader.appendix:
        blocks += [doc.Divider("page"), *reader.appendix]
    return doc.Document(blocks, reader.warnings)


class _TreeBuilder(HTMLParser):
    """Text is an element with no tag."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("main")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in _VOID and len(self.open) < DEEPEST:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        for at in range(len(self.open) - 1, 0, -1):
            if self.open[at].tag == tag:
                del self.open[at:]
                return

    def handle_data(self, data: str) -> None:
        SubElement(self.open[-1], "").text = _FORBIDDEN.sub("\ufffd", data)


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _shown(elements: Iterable[Element]) -> list[Element]:
    return [one for one in elements if one.tag not in _UNSEEN and "screen" not in _classes(one)]


def _is_block(element: Element) -> bool:
    """Whatever holds one is one too, or a table's cells would run together."""
    return any(one.tag in _BLOCKS for one in element.iter())


def _trimmed(content: list[doc.Inline]) -> list[doc.Inline]:
    """Without spaces at the ends of lines, and without empty lines."""
    lines: list[list[doc.Inline]] = [[]]
    for node in content:
        if isinstance(node, doc.LineBreak):
            lines.append([])
        else:
            lines[-1].append(node)
    trimmed: list[doc.Inline] = []
    for line in lines:
        for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
            while line and isinstance(edge := line[end], doc.Text):
                edge.text = strip(edge.text)
                if edge.text:
                    break
                del line[end]
        trimmed += [doc.LineBreak(), *line] if trimmed and line else line
    return trimmed


def _cancelled(content: list[doc.Inline]) -> list[doc.Inline]:
    """A line through text passes over its formulas, which would then seem to stand."""
    for node in content:
        if isinstance(node, doc.Styled | doc.Link):
            node.content = _cancelled(node.content)
    return [
        doc.Formula(rf"\cancel{{{node.latex}}}", False) if isinstance(node, doc.Formula) else node
        for node in content
    ]


class _Reader:
    def __init__(self, empty_folder: Path) -> None:
        self.empty_folder = empty_folder
        self.appendix: list[doc.Block] = []
        self.warnings: list[str] = []

    def blocks(self, parent: Element, role: str = "") -> list[doc.Block]:
        blocks: list[doc.Block] = []
        for are_blocks, group in groupby(_shown(parent), _is_block):
            if are_blocks:
                blocks += (block for element in group for block in self.block(element, role))
            elif content := _trimmed(self.inlines(group)):
                blocks.append(doc.Paragraph(content, role))
        return blocks

    def block(self, element: Element, role: str) -> list[doc.Block]:
        classes = _classes(element)
        if "math" in classes:
            return [doc.Paragraph([doc.Formula(_text(element), True)])]
        if "run" in classes and len(element) == 2:
            status = element.get("data-exit-code", "")
            exit_code = int(status) if re.fullmatch(r"-?\d{1,10}", status) else None
            code, output = map(_text, element)
            return [doc.Run(element.get("data-language", ""), code, output, exit_code)]
        if "appendix" in classes:
            self.appendix += self.blocks(element)
            return []
        match element.tag:
            case tag if tag in _HEADINGS:
                return [doc.Heading(_HEADINGS[tag], self.line(element))]
            case "pre":
                return [doc.Listing(_text(element).rstrip("\n").expandtabs(4))]
            case "ul" | "ol":
                start = element.get("start", "")
                first = int(start) if re.fullmatch("[0-9]{1,9}", start) else 1
                items = [self.blocks(item, role) for item in _shown(element) if item.tag == "li"]
                return [doc.Items(first if element.tag == "ol" else None, items)] if items else []
            case "blockquote":
                return [doc.Quote(self.blocks(element))]
            case "table":
                return self.table(element)
            case "figure" | "img":
                return self.figure(element)
            case "hr":
                return [doc.Divider("rule")]
            case "summary":
                role = "note"
        return self.blocks(element, "warning" if "warning" in classes else role)

    def table(self, table: Element) -> list[doc.Block]:
        rows = [[cell for cell in row if cell.tag in ("td", "th")] for row in table.iter("tr")]
        width = max(map(len, rows), default=0)
        if width == 0:
            return []
        sides = [cell.get("align", "") for cell in rows[0]] + [""] * width
        return [
            doc.Table(
                [side if side in ("center", "right") else "left" for side in sides[:width]],
                [[*map(self.line, row), *[[]] * (width - len(row))] for row in rows],
            )
        ]

    def figure(self, figure: Element) -> list[doc.Block]:
        picture = next(figure.iter("img"), None)
        if picture is None:
            return self.blocks(figure)
        label = figure.find("figcaption")
        name = _FORBIDDEN.sub("", picture.get("alt", ""))
        caption = self.line(label) if label is not None else _trimmed([doc.Text(name)])
        try:
            return [doc.Figure(*read_picture(picture.get("src", ""), self.empty_folder), caption)]
        except Unusable as reason:
            words = f'The figure "{doc.plain_text(caption)[:80]}" is left out: it {reason}.'
            self.warnings.append(words)
            return [doc.Paragraph([doc.Text(words)], "warning")]

    def line(self, element: Element) -> list[doc.Inline]:
        return _trimmed(self.inlines(element))

    def inlines(self, elements: Iterable[Element]) -> list[doc.Inline]:
        content: list[doc.Inline] = []
        for element in _shown(elements):
            address = element.get("href", "") if element.tag == "a" else ""
            if not element.tag:
                content.append(doc.Text(re.sub("[ \t\n]+", " ", element.text or "")))
            elif "math" in _classes(element):
                content.append(doc.Formula(_text(element), False))
            elif element.tag in ("code", "pre"):
                content.append(doc.Code(re.sub("[\t\n]", " ", _text(element))))
            elif element.tag == "br":
                content.append(doc.LineBreak())
            elif element.tag == "del":
                content.append(doc.Styled("Strikeout", _cancelled(self.inlines(element))))
            elif element.tag in _STYLES:
                content.append(doc.Styled(_STYLES[element.tag], self.inlines(element)))
            elif address.startswith(("https://", "http://")) and len(address) < 2000:
                url = quote(address, safe="/:?#&=%+,;@", errors="replace")
                content.append(doc.Link(url, self.inlines(element)))
            else:
                content += self.inlines(element)
        return content

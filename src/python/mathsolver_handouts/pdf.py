"""A PDF, set by Typst.

We write Typst's source ourselves: Pandoc's writer drops an augmented matrix's bar, regroups some
fractions, and names symbols that Typst no longer has. All text is in string literals.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import typst

from . import document as doc
from .fitting import fit, table_layout
from .formulas.as_typst import as_typst, string

_PREAMBLE = """#let boxed(body) = box(stroke: 0.5pt, inset: 0.3em, $display(body)$)
#let fitted(body) = layout(room => {
  let whole = math.equation(block: true, body.body)
  let size = measure(whole)
  let ratio = calc.min(room.width / (size.width + 0.01pt), 23cm / (size.height + 0.01pt))
  if ratio >= 1 { block(width: 100%, whole) }
  else { scale(ratio * 100%, reflow: true, box(width: room.width / ratio, whole)) }
})
#let warning = block.with(width: 100%, inset: (left: 8pt, y: 4pt), stroke: (left: 2pt + maroon))
#let note(body) = block(text(size: 9pt, fill: luma(80), body))
#set page(paper: "a4", margin: 2.3cm, numbering: "1")
#set par(spacing: 0.95em)
#set table(stroke: (x: none, y: 0.4pt + luma(130)))
#set figure(numbering: none)
#show figure.caption: set text(size: 9.5pt)
#show heading: set text(size: 11pt)
#show heading: set block(above: 1.2em, below: 0.75em)
#show heading.where(level: 1): set text(size: 17pt)
#show heading.where(level: 2): set text(size: 13pt)
#show heading.where(level: 2): set block(above: 1.7em)
#show link: underline
#show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")
#show raw.where(block: true): set text(size: 7.5pt)
#show raw.where(block: true): block.with(width: 100%, fill: luma(246), inset: 6pt)
"""
_STYLES = {"Strong": "strong", "Emph": "emph", "Strikeout": "strike"}
_STYLES |= {"Subscript": "sub", "Superscript": "super"}
# The first that is installed is used. Typst falls back on any other.
_CHINESE_FONTS = (
    "Noto Serif CJK SC",
    "Source Han Serif SC",
    "Songti SC",
    "Noto Sans CJK SC",
    "PingFang SC",
    "WenQuanYi Micro Hei",
)
# Typst refuses deeper ones.
DEEPEST = 10
# The width of a line, in em.
ROOM = 42


class Typesetter:
    def __init__(self, root: Path) -> None:
        """Typst can read no file outside `root`."""
        self.root = root
        self.fonts = typst.Fonts(font_paths=[str(Path(sys.prefix, "lib/mathsolver/fonts"))])

    def compile(self, source: str, *standards: "typst.PDFStandard") -> bytes:
        main = self.root / "main.typ"
        main.write_text(source, encoding="utf-8")
        return typst.compile(
            main, root=self.root, font_paths=self.fonts, pdf_standards=list(standards), timestamp=0
        )

    def at_fault(self, parts: list[str], source: Callable[[list[str]], str]) -> list[str]:
        """Those with which the source fails, found by halving."""
        try:
            # This standard does not allow a character that no font has.
            self.compile(source(parts), "a-2b")
        except typst.TypstError:
            half = len(parts) // 2
            if half == 0:
                return parts
            return self.at_fault(parts[:half], source) + self.at_fault(parts[half:], source)
        return []

    def lacking(self, characters: set[str]) -> list[str]:
        """Those that no font has. Without one for Chinese, a document would be of no use."""

        def find(among: list[str]) -> list[str]:
            return self.at_fault(among, lambda some: "#" + string(" ".join(some))) if among else []

        unusual = sorted(c for c in characters if c > "\xff" and c.isprintable())
        if any("\u4e00" <= c <= "\u9fff" for c in unusual) and find(["中"]):
            raise doc.Failure(
                "No font here has Chinese characters. Install one (sudo apt install "
                "fonts-wqy-microhei), or put one in ~/.local/share/fonts."
            )
        return find(unusual)


def write_pdf(document: doc.Document, typesetter: Typesetter) -> dict[str, bytes]:
    fit(document, ROOM)
    lacking = typesetter.lacking(document.characters())
    formulas = document.convert_formulas(lambda row: as_typst(row).strip())
    if lacking:
        document.warnings.append(
            f"No font here has {' '.join(lacking[:10])}, so each is shown by its number."
        )
        for latex in [latex for latex in formulas if not set(latex).isdisjoint(lacking)]:
            document.refused[latex] = "no font has one of its characters"
            del formulas[latex]

    installed = typesetter.fonts.families()
    chinese = "".join([f"{string(font)}," for font in _CHINESE_FONTS if font in installed][:1])
    is_chinese = any(map(doc.is_cjk, document.title()))
    preamble = (
        f"#set document(title: {string(document.title())}, date: none)\n"
        f'#set text(font: ("New Computer Modern", {chinese}), size: 10.5pt, '
        f'lang: "{"zh" if is_chinese else "en"}")\n'
        f'#show math.equation: set text(font: ("New Computer Modern Math", {chinese}))\n'
    ) + _PREAMBLE

    def attempt() -> bytes:
        writer = _TypstWriter(formulas, lacking, typesetter.root)
        return typesetter.compile(preamble + writer.blocks(document.blocks))

    try:
        return {"": attempt()}
    except typst.TypstError:
        for latex in typesetter.at_fault(
            list(formulas),
            lambda some: _PREAMBLE + "\n".join(f"$ {formulas[latex]} $" for latex in some),
        ):
            document.refused[latex] = "Typst cannot set it"
            del formulas[latex]
    try:
        return {"": attempt()}
    except typst.TypstError as error:
        raise doc.Failure(f"Typst said: {error.message[:300]}.") from error


class _TypstWriter:
    def __init__(self, formulas: dict[str, str], lacking: list[str], root: Path) -> None:
        self.formulas = formulas
        self.numbers = {ord(c): f"[U+{ord(c):04X}]" for c in lacking}
        self.root = root
        self.depth = 0

    def string(self, text: str) -> str:
        return string(text.translate(self.numbers))

    def blocks(self, blocks: list[doc.Block]) -> str:
        self.depth += 1
        source = "\n\n".join(map(self.block, blocks))
        self.depth -= 1
        return source

    def block(self, block: doc.Block) -> str:
        match block:
            case doc.Items() | doc.Quote() if self.depth > DEEPEST:
                return self.blocks(doc.flattened(block))
            case doc.Paragraph(content, role):
                return f"#{role}[{self.inlines(content)}]" if role else self.inlines(content)
            case doc.Heading(level, content):
                return f"#heading(level: {level})[{self.inlines(content)}]"
            case doc.Listing(text) | doc.Run(_, text):
                return f"#raw(block: true, {self.string(doc.wrapped(text))})"
            case doc.Items(start, items):
                kind = "list(" if start is None else f"enum(start: {start}, "
                return f"#{kind}tight: false, {', '.join(f'[{self.blocks(i)}]' for i in items)})"
            case doc.Quote(blocks):
                return f"#pad(left: 1.5em)[{self.blocks(blocks)}]"
            case doc.Table():
                return self.table(block)
            case doc.Figure(png, width, caption):
                (self.root / block.name).write_bytes(png)
                picture = f'image("/{block.name}", width: {width:.1f}cm)'
                return f"#figure({picture}, caption: [{self.inlines(caption)}])"
            case doc.Divider(kind):
                return "#pagebreak(weak: true)" if kind == "page" else "#line(length: 100%)"
        raise AssertionError(block)

    def table(self, table: doc.Table) -> str:
        head, *body = (", ".join(f"[{self.inlines(cell)}]" for cell in row) for row in table.rows)
        sides = "".join(f"{side} + horizon," for side in table.alignments)
        rows = ", ".join([f"table.header({head})", *body])
        shares, scale = table_layout(table, ROOM)
        columns = (
            f"({''.join(f'{one:.4f}fr,' for one in shares)})" if shares else len(table.rows[0])
        )
        layout = f"columns: {columns}, align: ({sides}), inset: (x: 0.65em, y: 0.57em)"
        return f"#align(center, text(size: {scale:.3f}em, table({layout}, {rows})))"

    def inlines(self, content: list[doc.Inline]) -> str:
        return "".join(map(self.inline, content))

    def inline(self, inline: doc.Inline) -> str:
        match inline:
            case doc.Text(text):
                return f"#{self.string(text)};"
            case doc.Code(text):
                return f"#raw({self.string(text)});"
            case doc.Formula(latex) if latex not in self.formulas:
                return self.inlines(doc.source_of(inline))
            case doc.Formula(latex, is_displayed):
                source = f"${self.formulas[latex]}$"
                return f"#fitted({source});" if is_displayed else source
            case doc.LineBreak():
                return "#linebreak();"
            case doc.Styled(style, content):
                return f"#{_STYLES[style]}[{self.inlines(content)}];"
            case doc.Link(url, content):
                return f"#link({string(url)})[{self.inlines(content)}];"
        raise AssertionError(inline)

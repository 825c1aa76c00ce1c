"""A Word file with real equations, each of which is read back and compared with its formula."""

import base64
import io
import re
import zipfile
from xml.etree import ElementTree

from . import document as doc
from .fitting import fit, is_displayed
from .formulas.as_tex import as_tex
from .formulas.parser import parse
from .formulas.word_outline import MATH, says_the_same
from .pandoc import Node, Pandoc, TreeWriter, node, words

# The width of a line in em, in LibreOffice, whose equations are wider than Word's.
ROOM = 30

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_FOOTER = f"""<?xml version="1.0" encoding="UTF-8"?>
<w:ftr xmlns:w="{_NAMESPACE}"><w:p><w:pPr><w:jc w:val="center"/></w:pPr>
<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>"""
# A4, in twentieths of a point.
_SECTION = """<w:sectPr><w:footerReference w:type="default" r:id="rIdFooter"/>
<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1304" w:right="1304" w:bottom="1304" w:left="1304"
w:header="680" w:footer="680" w:gutter="0"/></w:sectPr>"""
_AS_LIMIT = (
    r"<m:limLow>(<m:e>(?:(?!</?m:limLow>).)*</m:e>)<m:lim><m:r>(?:(?!<m:t>).)*<m:t>{}</m:t>"
    r"</m:r></m:lim></m:limLow>"
)
_UNDERLINE = r'<m:bar><m:barPr><m:pos m:val="bot"/></m:barPr>\1</m:bar>'
_BRACE = r'<m:groupChr><m:groupChrPr><m:chr m:val="⏟"/></m:groupChrPr>\1</m:groupChr>'
_SERIF = '<w:rFonts w:ascii="Cambria" w:hAnsi="Cambria"/>'
_MONOSPACE = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>'


def _style(name: str, paragraph: str, font: str) -> tuple[str, str]:
    key = name.title().replace(" ", "")
    return key, (
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/>'
        f'<w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{paragraph}</w:pPr>'
        f"<w:rPr>{font}</w:rPr></w:style>"
    )


def _heading(level: int, half_points: int, before: int) -> tuple[str, str]:
    return _style(
        f"heading {level}",
        f'<w:keepNext/><w:spacing w:before="{before}" w:after="60"/>'
        f'<w:outlineLvl w:val="{level - 1}"/>',
        f'<w:b/><w:sz w:val="{half_points}"/>',
    )


def _rules(*sides: str) -> str:
    return "".join(f'<w:{side} w:val="single" w:sz="4" w:color="808080"/>' for side in sides)


_STYLES = dict(
    [
        _heading(1, 34, 0),
        _heading(2, 27, 360),
        *(_heading(level, 23 if level == 3 else 22, 160) for level in range(3, 7)),
        _style("Body Text", '<w:spacing w:before="80" w:after="80"/>', ""),
        _style("Source Code", '<w:shd w:val="clear" w:fill="F5F5F5"/>', '<w:sz w:val="16"/>'),
        _style("Captioned Figure", '<w:keepNext/><w:jc w:val="center"/>', ""),
        _style("Image Caption", '<w:jc w:val="center"/>', '<w:sz w:val="19"/>'),
        _style("Note", '<w:spacing w:after="80"/>', '<w:color w:val="555555"/><w:sz w:val="18"/>'),
        _style(
            "Warning",
            '<w:pBdr><w:left w:val="single" w:sz="18" w:space="6" w:color="B3261E"/></w:pBdr>'
            '<w:spacing w:before="80" w:after="80"/><w:ind w:left="160"/>',
            "",
        ),
    ],
    Normal='<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/>'
    f'<w:qFormat/><w:rPr>{_SERIF}<w:sz w:val="22"/></w:rPr></w:style>',
    VerbatimChar='<w:style w:type="character" w:styleId="VerbatimChar">'
    f'<w:name w:val="Verbatim Char"/><w:rPr>{_MONOSPACE}<w:sz w:val="17"/></w:rPr></w:style>',
    Table='<w:style w:type="table" w:default="1" w:styleId="Table"><w:name w:val="Table"/><w:tblPr>'
    f"<w:tblBorders>{_rules('top', 'bottom', 'insideH')}</w:tblBorders><w:tblCellMar>"
    '<w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/></w:tblCellMar></w:tblPr>'
    "</w:style>",
)


def write_word(document: doc.Document, pandoc: Pandoc) -> dict[str, bytes]:
    if too_wide := fit(document, ROOM):
        document.warnings.append(
            f"A formula may be wider than Word's page, which a PDF avoids: {too_wide[0][:80]}"
        )
    formulas = document.convert_formulas(lambda row: as_tex(row, "word"))
    for latex in _changed_by(pandoc, document, formulas):
        document.refused[latex] = f"Pandoc {pandoc.version} would not keep it as it is"
        del formulas[latex]
    blocks = _WordWriter(formulas).blocks(document.blocks)
    return {"": _laid_out(pandoc.write(blocks, "docx"))}


def _changed_by(pandoc: Pandoc, document: doc.Document, formulas: dict[str, str]) -> list[str]:
    formulas = {latex: tex for latex, tex in formulas.items() if tex}
    found = (one for one in document.nodes() if isinstance(one, doc.Formula))
    uses = list(dict.fromkeys(use for use in found if use.latex in formulas))
    if not uses:
        return []
    trial = TreeWriter(formulas).blocks([doc.Paragraph([use]) for use in uses])
    with zipfile.ZipFile(io.BytesIO(pandoc.write(trial, "docx"))) as archive:
        body = ElementTree.fromstring(archive.read("word/document.xml"))
    changed = set()
    for use, paragraph in zip(uses, body.iter(f"{{{_NAMESPACE}}}p"), strict=True):
        equation = next(paragraph.iter(f"{MATH}oMath"), None)
        if equation is None or not says_the_same(parse(use.latex), equation):
            changed.add(use.latex)
    return [latex for latex in formulas if latex in changed]


def _styled(style: str, content: list[Node]) -> Node:
    return node("Div", [["", [], [["custom-style", style]]], [node("Para", content)]])


class _WordWriter(TreeWriter):
    def block(self, block: doc.Block) -> list[Node]:
        if isinstance(block, doc.Paragraph) and block.role:
            return [_styled(block.role.title(), self.inlines(block.content))]
        if isinstance(block, doc.Paragraph) and all(map(is_displayed, block.content)):
            # LibreOffice would set the lines of a broken formula side by side.
            return [node("Para", self.inline(line)) for line in block.content]
        return super().block(block)

    def figure(self, figure: doc.Figure) -> list[Node]:
        address = "data:image/png;base64," + base64.b64encode(figure.png).decode()
        size = ["", [], [["width", f"{figure.width:.1f}cm"]]]
        picture = node("Image", [size, words(doc.plain_text(figure.caption)), [address, ""]])
        return [
            _styled("Captioned Figure", [picture]),
            _styled("Image Caption", self.inlines(figure.caption)),
        ]

    def divider(self, kind: str) -> list[Node]:
        page_break = node("RawBlock", ["openxml", '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'])
        return [page_break] if kind == "page" else super().divider(kind)


def _laid_out(docx: bytes) -> bytes:
    """With our paper, page numbers and styles, and with no date, so that it can be made again."""
    with zipfile.ZipFile(io.BytesIO(docx)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def edit(name: str, pattern: str, replacement: str = "") -> None:
        parts[name] = re.sub(pattern, replacement, parts[name].decode(), flags=re.DOTALL).encode()

    body, styles = "word/document.xml", "word/styles.xml"
    edit(body, r"<w:sectPr ?/>|<w:sectPr>.*?</w:sectPr>")
    edit(body, "(?=</w:body>)", _SECTION)
    # Pandoc repeats a picture's address, which here is all of its data.
    edit(body, r'(?<= descr=")data:image/png[^"]*')
    # Pandoc 2 has these out of order, and LibreOffice then shows (0, 1] as (0, 1).
    edit(body, r"(<m:endChr [^>]*>)(<m:sepChr [^>]*>)", r"\2\1")
    # Pandoc writes a brace or line below as a limit, which does not stretch.
    edit(body, _AS_LIMIT.format("⏟"), _BRACE)
    edit(body, _AS_LIMIT.format("_"), _UNDERLINE)
    # LibreOffice shows an accent that it does not know as an acute, so a mean would look a rate.
    edit(body, '(?<=<m:accPr><m:chr m:val=")‾', "\u0305")
    edit(styles, rf'<w:style [^>]*w:styleId="(?:{"|".join(_STYLES)})".*?</w:style>')
    edit(styles, "(?=</w:styles>)", "".join(_STYLES.values()))
    edit("docProps/core.xml", r"<dcterms:(created|modified)\b.*?</dcterms:\1>")

    parts["word/footer1.xml"] = _FOOTER.encode()
    relation = f'<Relationship Id="rIdFooter" Type="{_RELATIONS}/footer" Target="footer1.xml"/>'
    edit("word/_rels/document.xml.rels", "(?=</Relationships>)", relation)
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footer+xml"
    override = f'<Override PartName="/word/footer1.xml" ContentType="{kind}"/>'
    edit("[Content_Types].xml", "(?=</Types>)", override)

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()

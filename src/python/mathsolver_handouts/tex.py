"""A LaTeX file for pdfLaTeX, XeLaTeX or LuaLaTeX, with its figures beside it."""

import re
import unicodedata

from . import document as doc
from .fitting import fit, table_layout
from .formulas.as_tex import as_tex
from .formulas.lines import width
from .formulas.parser import parse
from .formulas.vocabulary import NAME_OF
from .pandoc import Node, Pandoc, TreeWriter, node

# LaTeX's limit for lists of one kind.
DEEPEST = 4
# The width of a line, in em.
ROOM = 41

# Not Pandoc's template: under XeLaTeX its mathematical font has no \setminus, and shows nothing.
_PREAMBLE = r"""\documentclass[a4paper,11pt]{article}
\usepackage[margin=2.3cm]{geometry}
\usepackage{amsmath,amssymb,array,booktabs,calc,fancyvrb,graphicx,iftex,longtable,parskip}
% \standin{CODE}{TEXT} says what to set for a character that the usual fonts lack.
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand\standin[2]{\DeclareUnicodeCharacter{#1}{#2}}
\else
  \newcommand\standin[2]{\begingroup\lccode`\~="#1\lowercase{\endgroup\protected\def~}{#2}%
    \AtBeginDocument{\catcode"#1=\active}}
\fi
\setcounter{MaxMatrixCols}{60}
\setcounter{secnumdepth}{-1}
\setlength\emergencystretch{\textwidth}
% \fitted{FORMULA} scales it down if it is wider than the line.
\newcommand\fitted[1]{\sbox0{$\displaystyle#1$}%
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}
\newcounter{none}
\newcommand\tightlist{\setlength\itemsep{0pt}\setlength\parskip{0pt}}
\makeatletter
\renewcommand\paragraph{\@startsection{paragraph}{4}{0pt}{1.5ex}{0.1ex}{\normalfont\bfseries}}
\makeatother
\let\subparagraph\paragraph
\providecommand\texorpdfstring[2]{#1}"""
# Each is loaded only if its command is used.
_PACKAGES = {
    r"\cancel": r"\usepackage{cancel}",
    r"\mathscr": r"\usepackage{mathrsfs}",
    r"\sout": r"\usepackage[normalem]{ulem}",
    r"\href": r"\usepackage[hidelinks]{hyperref}",
    r"\url": r"\usepackage[hidelinks]{hyperref}",
}
_STAND_INS = {"⚠": r"\fbox{!}", "✗": r"\ensuremath{\times}", "−": r"\ensuremath{-}"}
_STAND_INS |= {"✔": r"\ensuremath{\checkmark}", "✅": r"\ensuremath{\checkmark}"}
_STAND_INS |= {c: rf"\ensuremath{{\mathbb{{{unicodedata.normalize('NFKC', c)}}}}}" for c in "ℕℤℚℝℂ"}
_IN_EVERY_FONT = re.compile("[\0-\u0125–—‘’“”…•€†‡ŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž]")
_ESCAPES = {ord(c): f"\\symbol{{{ord(c)}}}" for c in "\\{}"}


def write_tex(document: doc.Document, pandoc: Pandoc) -> dict[str, bytes]:
    """The document, under the empty name, and its figures."""
    fit(document, ROOM)
    writer = _TexWriter(document.convert_formulas(lambda row: as_tex(row, "tex")))
    body = pandoc.write(writer.blocks(document.blocks), "latex", "--wrap=none").decode()
    characters = set(body)
    has_cjk = any(map(doc.is_cjk, characters))

    preamble = ["% !TEX program = xelatex"] * has_cjk + [_PREAMBLE]
    preamble += dict.fromkeys(line for command, line in _PACKAGES.items() if command in body)
    if has_cjk:
        # Otherwise bold Greek capitals are taken from a text font, and vanish.
        preamble.append(r"\PassOptionsToPackage{no-math}{fontspec}")
        preamble.append(r"\usepackage[scheme=plain,fontset=fandol]{ctex}")
    unusual = [c for c in sorted(characters) if not _IN_EVERY_FONT.match(c) and not doc.is_cjk(c)]
    preamble += [rf"\standin{{{ord(c):04X}}}{{{_stand_in(c) or _number(c)}}}" for c in unusual]
    if lacking := [c for c in unusual if not _stand_in(c)]:
        document.warnings.append(
            f"LaTeX's usual fonts lack {' '.join(lacking[:10])}, so each is shown by its number. "
            r"To use a font that has them, delete their \standin lines."
        )

    tex = "\n".join([*preamble, "", r"\begin{document}", "", body, r"\end{document}", ""])
    return {"": tex.encode(), **writer.figures}


def _stand_in(character: str) -> str:
    if character in _STAND_INS:
        return _STAND_INS[character]
    if character in NAME_OF:
        return rf"\ensuremath{{\{NAME_OF[character]}}}"
    plain = unicodedata.normalize("NFKC", character).replace("−", "-")
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if kind in ("<super>", "<sub>") and re.fullmatch(r"[a-z0-9()=+-]", plain):
        return rf"\ensuremath{{{{}}{'^' if kind == '<super>' else '_'}{{{plain}}}}}"
    return {"Zs": r"\ ", "Cf": "{}"}.get(unicodedata.category(character), "")


def _number(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def _raw(tex: str) -> Node:
    return node("RawBlock", ["latex", tex])


def _raw_inline(tex: str) -> Node:
    return node("RawInline", ["latex", tex])


class _TexWriter(TreeWriter):
    def __init__(self, formulas: dict[str, str]) -> None:
        super().__init__(formulas)
        self.figures: dict[str, bytes] = {}
        self.depth = 0

    def block(self, block: doc.Block) -> list[Node]:
        if isinstance(block, doc.Table):
            shares, scale = table_layout(block, ROOM)
            table = self.table(block, shares)
            size = rf"\fontsize{{{11 * scale:.1f}}}{{{13.6 * scale:.1f}}}\selectfont"
            smaller = _raw(rf"\begingroup{size}\setlength\tabcolsep{{0.3em}}")
            return [smaller, table, _raw(r"\endgroup")] if scale < 1 else [table]
        if not isinstance(block, doc.Items | doc.Quote):
            return super().block(block)
        if self.depth == DEEPEST:
            return self.blocks(doc.flattened(block))
        self.depth += 1
        made = super().block(block)
        self.depth -= 1
        return made

    def listing(self, text: str) -> Node:
        """Code with a backslash is escaped, and so cannot end its own environment."""
        lines = doc.wrapped(text)
        options = r"fontsize=\scriptsize"
        if "\\" in lines:
            lines, options = lines.translate(_ESCAPES), options + r",commandchars=\\\{\}"
        return _raw(f"\\begin{{Verbatim}}[{options}]\n{lines}\n\\end{{Verbatim}}")

    def figure(self, figure: doc.Figure) -> list[Node]:
        name = f"figures/{figure.name}"
        self.figures[name] = figure.png
        picture = rf"\includegraphics[width={figure.width:.1f}cm]{{{name}}}\par\nopagebreak\small"
        caption = node("Plain", self.inlines(figure.caption))
        return [_raw("\\begin{center}\n" + picture), caption, _raw(r"\end{center}")]

    def inline(self, inline: doc.Inline) -> list[Node]:
        match inline:
            case doc.Styled("Strikeout", content):
                return [_raw_inline(r"\sout{"), *self.inlines(content), _raw_inline("}")]
            case doc.Formula(latex, True) if self.formulas.get(latex):
                if width(parse(latex)) > 0.7 * ROOM:
                    return [_raw_inline(rf"\[\fitted{{{self.formulas[latex]}}}\]")]
        return super().inline(inline)

    def divider(self, kind: str) -> list[Node]:
        return [_raw(r"\clearpage")] if kind == "page" else super().divider(kind)

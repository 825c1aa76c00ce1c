"""Tests that Pandoc's equation for Word (OMML) says what the formula does.

Each is reduced to an outline: its signs in order, their alphabets, and the fractions, roots,
scripts, accents and cells that hold them. Spacing and sizes are left out.
"""

import re
import unicodedata
from xml.etree.ElementTree import Element

from . import for_word
from . import vocabulary as known
from .tree import Atom, Command, Fenced, Function, Grid, Group, Row, Scripts, Space, Symbol, Words

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

_ALPHABETS = {"mathbb": "double-struck", "mathcal": "script", "mathscr": "script"}
_ALPHABETS |= {"mathfrak": "fraktur", "mathbf": "bold", "boldsymbol": "bold", "textbf": "bold"}
_LOOK_ALIKES = str.maketrans("−–∗∣∥’‘“”〈〉∖", "--*|‖''\"\"⟨⟩\\")
_MARKS = {
    mark: name
    for name, marks in {
        "^": "^\u0302ˆ",
        "~": "~\u0303˜",
        "-": "_¯‾\u0304\u0305\u0332",
        "→": "→\u20d7",
        "←": "←\u20d6",
        "↔": "↔\u20e1",
        ".": "˙\u0307",
        "..": "¨\u0308",
        "...": "\u20db",
        "v": "ˇ\u030c",
        "u": "˘\u0306",
        "/": "´\u0301",
        "`": "`\u0300",
        "o": "˚\u030a",
    }.items()
    for mark in marks
}


def says_the_same(row: Row, equation: Element) -> bool:
    return _settled(_row(row, "")) == _settled(_element(equation))


def _settled(outline: str) -> str:
    """A prime may or may not be written as a superscript, and an empty script is none."""
    return re.sub(r"⦃[_^]⦄|⦃\^(′+)⦄", r"\1", outline)


def _signs(text: str, alphabet: str) -> str:
    text = text.replace("″", "′′").replace("‴", "′′′").replace("⁗", "′′′′").replace("...", "…")
    signs = (c for c in text.translate(_LOOK_ALIKES) if unicodedata.category(c)[0] not in "ZC")
    return "".join(f"{alphabet}:{c}" if alphabet and c.isalnum() else c for c in signs)


def _cells(rows: list[list[str]]) -> str:
    return "⦃grid" + "⸾".join("¦".join(cells).rstrip("¦") for cells in rows) + "⦄"


def _row(row: Row, alphabet: str) -> str:
    return "".join(_atom(for_word.substitute(atom), alphabet) for atom in row)


def _atom(atom: Atom, alphabet: str) -> str:
    match atom:
        case Symbol(text) | Function(text):
            return _signs(text, alphabet)
        case Words(text, command):
            return _signs(text, _ALPHABETS.get(command, ""))
        case Space():
            return ""
        case Group(row):
            return _row(row, alphabet)
        case Command(name, arguments):
            alphabet = _ALPHABETS.get(name, "" if name.startswith("math") else alphabet)
            return known.FORMS[name].outline.format(*(_row(row, alphabet) for row in arguments))
        case Scripts(base, below, above):
            scripts = f"⦃_{_row(below or (), alphabet)}⦄⦃^{_row(above or (), alphabet)}⦄"
            return _atom(base, alphabet) + scripts
        case Fenced(left, row, right):
            return _signs(left, "") + _row(row, alphabet) + _signs(right, "")
        case Grid():
            left, right = known.MATRICES.get(atom.environment, ("", ""))
            rows = [[_row(cell, alphabet) for cell in cells] for cells in for_word.grid(atom).rows]
            return left + _cells(rows) + right


def _element(element: Element) -> str:
    kind = element.tag.removeprefix(MATH)

    def parts(name: str) -> list[str]:
        return [_element(part) for part in element.findall(MATH + name)]

    def part(name: str) -> str:
        return "".join(parts(name))

    def setting(name: str, default: str = "") -> str:
        found = element.find(f"{MATH}{kind}Pr/{MATH}{name}")
        return default if found is None else found.get(f"{MATH}val", "on")

    match kind:
        case "r":
            alphabet = setting("scr") if setting("scr") in _ALPHABETS.values() else ""
            alphabet = alphabet or "bold" * setting("sty").startswith("b")
            return _signs(element.findtext(f"{MATH}t", ""), alphabet)
        case "f":
            name = "stack" if setting("type") == "noBar" else "frac"
            return f"⦃{name}¦{part('num')}¦{part('den')}⦄"
        case "rad":
            return f"⦃root¦{part('deg')}¦{part('e')}⦄"
        case "sSub" | "sSup" | "sSubSup":
            return f"{part('e')}⦃_{part('sub')}⦄⦃^{part('sup')}⦄"
        case "limLow" | "limUpp":
            side, sign = ("under", "_") if kind == "limLow" else ("over", "^")
            if (limit := part("lim")) in ("⏟", "⏞", "_"):
                return f"⦃{side}{_MARKS.get(limit, limit)}¦{part('e')}⦄"
            upper = element.findall(f"{MATH}e/*")
            if kind == "limLow" and [inner.tag for inner in upper] == [f"{MATH}limUpp"]:
                *_, base, above = map(_element, upper[0])
                return f"{base}⦃_{limit}⦄⦃^{above}⦄"
            return f"{part('e')}⦃{sign}{limit}⦄"
        case "nary":
            return f"{setting('chr', '∫')}⦃_{part('sub')}⦄⦃^{part('sup')}⦄{part('e')}"
        case "d":
            left, middle, right = (
                _signs(setting(name, default), "")
                for name, default in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
            )
            return left + middle.join(parts("e")) + right
        case "acc" | "bar" | "groupChr":
            side = "over" if kind == "acc" or setting("pos") == "top" else "under"
            mark = setting("chr", "_")
            return f"⦃{side}{_MARKS.get(mark, mark)}¦{part('e')}⦄"
        case "borderBox":
            is_struck = setting("strikeBLTR") or setting("strikeTLBR")
            return f"⦃{'cancel' if is_struck else 'box'}¦{part('e')}⦄"
        case "phant":
            return ""
        case "m":
            rows = element.findall(f"{MATH}mr")
            return _cells([[_element(cell) for cell in row] for row in rows])
        case "eqArr":
            return _cells([line.split("&") for line in parts("e")])
    return "".join(map(_element, element))

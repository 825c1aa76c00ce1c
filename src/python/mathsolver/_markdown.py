"""Markdown for a notebook, in which others' text stays text.

Every notebook typesets Markdown, but each finds its code and formulas by rules of its own. So what
is written here is harmless however it is divided: it has no backtick, link or tag but our own, and
no TeX command that is not on a list.
"""

import re
from functools import cache

from ._tex_commands import COMMANDS

_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd") | {13: ""}
_FORMULA = r"""
    \$\$ (?P<dollars> (?:\\.|[^\\$])+ ) \$\$
  | \\\[ (?P<brackets> (?:\\[^][]|[^\\])+ ) \\\]
  | \\\( (?P<parentheses> (?:\\[^()]|[^\\])+ ) \\\)
  | (?P<environment> \\begin\{(?P<name>[a-z]+\*?)\} .{1,5000}? \\end\{(?P=name)\} )
  | \$ (?P<dollar> (?!\s) (?:\\.|[^\\$\n])+ (?<!\s) ) \$ (?!\d)
  | \\ (?P<price> \$ )
"""
_CODE = r"""
    ^[ ]* (?P<fence> ```+ ) [^\n`]* \n (?P<block> .*? ) (?: ^[ ]* (?P=fence) | \Z )
  | ` (?P<span> [^`\n]+ ) `
  | !\[ (?P<caption> [^][\n]* ) \] \( [^()\n]* \)
"""


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.VERBOSE | re.DOTALL | re.MULTILINE)


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def _entities(text: str, special: str) -> str:
    return re.sub(special, lambda found: f"&#{ord(found[0])};", printable(text))


def escaped(text: str) -> str:
    """On one line, with no character that means anything in Markdown or HTML."""
    return _entities(text, r"[\t\n!-/:-@\[-`{-~]")


def _untypeset(text: str) -> str:
    """A typesetter reads the page after Markdown has, but finds no delimiter inside a tag."""
    return re.sub("&#(36|92);", r"<span>\g<0></span>", text)


def _literal(text: str) -> str:
    return _untypeset(escaped(text)).replace("&#10;", "<br>")


def _marked_up(text: str) -> str:
    """Emphasis, headings, lists and tables stay. Nothing can become a link, even a bare address."""
    return _untypeset(_entities(text, r"[$&<@\[\\\]`~]|:(?=/)|(?<=[wW]{3})\."))


def code(text: str) -> str:
    return f"<code>{escaped(text)}</code>"


def formula(latex: str, delimiter: str = "$") -> str:
    """One with a command that is not listed, such as \\href or \\def, is shown as code."""
    commands = re.findall(r"\\([a-zA-Z]+|.|\Z)", latex, re.DOTALL)
    is_listed = all(name in COMMANDS or (name and not name.isalpha()) for name in commands)
    if not (is_listed and latex.strip()) or re.search(r"[`$%]", re.sub(r"\\[\\$%]", "", latex)):
        return code(latex)
    # A space changes no formula, and breaks up a tag, an entity, a link, or \\ before a name.
    joins = r"<|&|\](?=[(:\[])|:(?=/)|\\\\(?=[a-zA-Z])"
    spaced = re.sub(joins, r"\g<0> ", " ".join(printable(latex).split()))
    return delimiter + spaced + "{}" * spaced.endswith((" ", "\\")) + delimiter


def _piece(found: re.Match[str], is_document: bool) -> str:
    kind, text = next(
        (name, text)
        for name, text in found.groupdict().items()
        if text is not None and name not in ("fence", "name")
    )
    if kind == "block":
        return f"\n\n<pre>{code(text.rstrip())}</pre>\n\n"
    if kind == "span":
        return code(text)
    if kind in ("caption", "price"):
        return _literal(text)
    is_displayed = is_document and kind not in ("dollar", "parentheses")
    return formula(text, "$$" if is_displayed else "$")


def _rewritten(text: str, is_document: bool) -> str:
    between = _marked_up if is_document else _literal
    pieces, end = [], 0
    for found in _pattern(f"{_CODE}|{_FORMULA}" if is_document else _FORMULA).finditer(text):
        # Two formulas that touch would make a delimiter of their dollars.
        gap = between(text[end : found.start()]) or " " * (end > 0)
        pieces += [gap, _piece(found, is_document)]
        end = found.end()
    return "".join([*pieces, between(text[end:])])


def prose(text: str) -> str:
    """Plain text with formulas, in which `2*3*4` keeps its stars."""
    return _rewritten(text, False)


def document(markdown: str) -> str:
    return _rewritten(markdown, True)

"""Finds the boxes in a reply, and reads what stands around each.

The C++ side follows the same rules, and fixtures/final-answers.jsonl holds both to them.
"""

import re
from dataclasses import dataclass, field

from ..lazy_patterns import compiled
from .delimiters import closing_brace

_BOX = compiled(r"\\(?:boxed|fbox|framebox)(?![a-zA-Z])\s*")
_MOST_BOXES = 200
_NEARBY = 120
_SPACE = r"(?:[ \t~]|\\[,;:! ])"
_FONT = r"\\(?:mathbf|boldsymbol|mathrm|textbf|text|underline|bm)\s*\{"
_OPENING = compiled(rf"(?:\s|{_SPACE}|\$|\\[(\[]|\*\*|{_FONT}|\\displaystyle|\\left(?=\W))*$")
_CLOSING = rf"(?:{_SPACE}|\$|\\[)\]]|\*\*(?![\d(])|\}})*"
_NAMED = r"(?:[a-zA-Z](?:_\{?\w\}?)?\s*=\s*)?"

_FUNCTION = r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|ln|log|exp|sqrt"
_OPERATOR_BEFORE = compiled(
    r"(?:[-−+±∓×·÷/^_√≠<≤≥]|(?<![-=a-z])>|(?<=\s)[a-z]>|[!<>]=|\\not\s*(?:=|\\in|\\equiv)|∉|"
    r"[\w)}] ?\*|(?:[\^_]|\\sqrt(?:\[\w+\])?|\\[dt]?frac|\})\{|"
    r"\\(?:pm|mp|cdot|times|div|neq?|[lg]eq?(?:slant)?|[lg]t|notin|pi|"
    rf"{_FUNCTION})|(?<![a-z])(?:{_FUNCTION})\s*\(|\\(?:{_FUNCTION})\s*\(|"
    r"[(\[]\s*[^()\[\]\n$]*\d[^()\[\]\n$}]*,)$"
)
_FACTOR_BEFORE = compiled(rf"(?:\d\.?|(?<![a-zA-Z\\])[b-zB-Z]|[)!π]|(?<!\s)\}}){_SPACE}*$")
_WORDS_BEFORE = compiled(
    r"(?:(?:\b(?:not|never|cannot)|n['’]t)(?:\s+(?:be|equals?(?: to)?))?|\b(?:minus|negative|"
    r"plus|times|twice|(?:less|more|greater|smaller|larger) than(?: or equal to)?|"
    r"or,? (?:maybe|perhaps|possibly))|不是|不等于|不为|[大小]于|负)"
    rf"(?:[\s*$}}]|\\[(\[])*{_NAMED}$",
    re.IGNORECASE,
)
_NO_BEARING = compiled(r"(?:^|\n)[ \t]*(?:[-+*>]|\d+[.)]|\(?[a-z]\))[ \t]+$|\([a-z1-9]+\)\s+$")

# What follows a box and leaves its content standing: a unit, `+ C`, a modulus, a condition.
_SUFFIX = compiled(
    rf"{_CLOSING}(?:\\?%|°|\^\s*(?:\\circ|\{{\\circ\}})|\+\s*[Cc](?![\w(])|"
    r"\\pmod\s*\{?\d+\}?|\(\s*\\?mod\s*\d+\))|"
    rf"\}}*{_SPACE}+[mgs](?![\w(])|"
    rf"{_CLOSING}(?:(?=[,(\\]|for|where)(?:[\s,($]|\\q?quad|\\[,; (]|\\text\s*\{{|\}}|"
    r"for|where)+[a-z]\s*(?:[∈<>≠≤≥]|\\(?:in|neq?|[lg]eq?)\b)(?:[^\n.$]|\.\d)*)"
)
_OPERATOR_AFTER = compiled(
    rf"{_CLOSING}(?:[\^²³×·÷±<>≤≥≠](?!/)|[-−+*/]\s*(?:[\d(\\]|[a-zA-Z](?![a-zA-Z ]*[a-zA-Z]))|"
    r"\\(?:pm|mp|cdot|times|div|neq?|[lg]eq?|[lg]t)\b|"
    r"(?:\\text\s*\{\s*)?(?:squared|cubed|factorial|hundred|thousand|[mb]illion|"
    r"is (?:wrong|incorrect|not))\b|[万亿]|"
    r",?\s*\(?(?:\\text\s*\{\s*)?or[\s}]+(?:maybe|perhaps|possibly|[$\\( ]*(?:[a-z] ?= ?)?-?\d+"
    r"(?![\d.]*\\?%|[./]\d|\d)))"
)
_FACTOR_AFTER = compiled(
    rf"\}}*(?:[(\d]|!(?=[$\\])|\.\d|\{{|{_SPACE}*(?:[π√]|\\(?:pi|[dt]?frac|left|{_FUNCTION})"
    r"(?![a-zA-Z])|[b-zA-HJ-Z](?![a-zA-Z]|\s*=)))"
)


@dataclass(frozen=True)
class Box:
    start: int
    end: int
    content: str
    reply: str = field(compare=False, repr=False)

    @property
    def is_altered(self) -> bool:
        """Whether a sign, a factor, a power, an inequality or a "not" changes what it says."""
        return _is_altered(self.reply, self.start, self.end)


def _is_altered_by(before: str) -> bool:
    opening = _OPENING.search(before)
    assert opening is not None
    lead, gap = before[: opening.start()], opening[0]
    if _WORDS_BEFORE.search(lead):
        return True
    in_display = re.search(r"(?:\\\[|(?:^|\n\s*\n|:\s*)\$\$)\s*[-+]\s*$", before)
    is_bullet = _NO_BEARING.search(lead + gap[:1]) and not in_display
    if is_bullet or (re.search(r"\n\s*\n|\$\$|\\\[", gap)) or lead.endswith(("--", "**")):
        return False
    is_dash = lead.endswith(" -") and re.search(r"[a-zA-Z]{2}\W* -$", lead) and gap[:1] == " "
    if _OPERATOR_BEFORE.search(lead) and not is_dash:
        return True
    is_adjacent = not re.search(r"[\n$*]|\\\(", gap) and not (lead.endswith(".") and gap)
    is_text = re.search(rf"(?:{_FONT}|\\begin\{{)[^{{}}]*\}}$|\\[)\]]$|['’]s$", lead)
    return bool(is_adjacent and _FACTOR_BEFORE.search(lead) and not is_text)


def _is_altered(text: str, start: int, end: int) -> bool:
    after = text[end : end + _NEARBY]
    suffix = _SUFFIX.match(after)
    after = after[suffix.end() :] if suffix else after
    is_followed = _OPERATOR_AFTER.match(after) or _FACTOR_AFTER.match(after)
    return bool(is_followed) or _is_altered_by(text[max(start - _NEARBY, 0) : start])


def boxes_in(text: str) -> list[Box]:
    """The outermost boxes that are closed and hold something."""
    boxes: list[Box] = []
    for match in list(_BOX.finditer(text))[-_MOST_BOXES:]:
        if boxes and match.start() < boxes[-1].end:
            continue
        if text.startswith("{", match.end()):
            brace = closing_brace(text, match.end())
            content, end = ("", 0) if brace is None else (text[match.end() + 1 : brace], brace + 1)
        else:
            content = re.split(r"[\s$]", text[match.end() : match.end() + 200])[0]
            end = match.end() + len(content)
        if content.strip():
            boxes.append(Box(match.start(), end, content.strip(), text))
    return boxes

"""Takes from an answer the remarks on the whole of it: index sets, conditions and remainders."""

import re
from collections.abc import Callable
from typing import Literal

import sympy
from sympy import Interval, S

from ..lazy_patterns import compiled
from ..notation import NotationError, read_tree
from .items import ItemReader
from .labels import speaks_of_rejection
from .listing import JOINER, read_list
from .regions import FLIPPED, numbers_in
from .shapes import (
    Answer,
    Comment,
    Condition,
    NoRealRoots,
    Ordered,
    Ranging,
    Region,
    Remainder,
    Remark,
    Several,
    Statement,
    items_of,
)
from .tidying import may_hold_words, split_outside_brackets, spoken

_Taken = tuple[str, list[Remark]]

_LETTER = r"(?<![a-zA-Z\\])[a-zA-Zα-ω](?:_?\{?\d\}?)?(?![a-zA-Z])"
_LETTERS = rf"{_LETTER}(?:(?:\s*,\s*(?:and\s+)?|\s+and\s+){_LETTER}){{0,5}}"
_WHERE = r"(?:(?:where|for|with|and|其中)\s*(?:any|all|some|every|each)?|\\forall|∀)\s*"
_KIND = (
    r"(?:(?:an?|any|the|some|arbitrary|real|free|non-?zero|positive|non-?negative)\s+){0,4}"
    r"(?:integers?|(?:integration\s+)?constants?(?:\s+of\s+integration)?|(?:natural\s+)?numbers?|"
    r"parameters?|scalars?|arbitrary|real|free)"
)
_SET = r"[ℤℕℝℂZNR](?:\s*(?:\^\s*\{?[+*]\}?|_\s*\{?(?:0|\+|>=?\s*0)\}?))?"
_RUNS_OVER = (
    rf"(?:(?P<letters>{_LETTERS})\s*(?P<over>(?:∈|in)\s*{_SET}|(?:(?:is|are|being)\s+)?{_KIND}|"
    r"[为是]任?意?的?(?:非零|正)?(?:常数|整数|实数|自然数)|"
    r"=\s*0\s*,\s*±?\s*1\s*,(?:\s*±?\s*\d\s*,)*\s*(?:\.\.\.|\\[lc]?dots|⋯))"
    rf"|(?P<kind>{_KIND})\s+(?P<named>{_LETTERS}))"
)
_ITEM_END = r"(?=\s*(?:$|[,;.]|\\\}|or\b|and\b))"
_RANGING = compiled(
    rf"(?<=\S)\s*(?:(?:[,;.]\s*(?:{_WHERE})?|(?<=\s){_WHERE}|(?=其中){_WHERE}|"
    rf"(?<=\s)(?=[knm]\s*∈)){_RUNS_OVER}{_ITEM_END})"
)
_BRACKETED_RANGING = compiled(rf"(?<=\S)\s*,?\s*\(\s*(?:{_WHERE})?(?P<all>{_RUNS_OVER}[^()]*)\)")
_REMAINDER = compiled(
    r"\+\s*(?:(?P<o>[Oo]|\\mathcal\s*\{O\})\s*\((?P<term>(?:[^()]|\([^()]*\))*)\)|"
    r"\\[lc]?dots|\.\.\.|⋯)\s*$"
)
_NO_REAL_ROOTS = compiled(
    r"\s*(?:(?:there are )?no real (?:solution|root)s?|(?:无|没有)实数?[根解])\s*[;,.:]\s*"
    r"(?:(?:the )?complex (?:solution|root)s(?: are|:)|复数?[根解][为是:])?",
    re.IGNORECASE,
)
_EVERYWHERE = compiled(r",?\s*\(?\s*(?:valid )?for (?:all|every) (?:real )?([a-z])\s*\)?$")
_VALID = r"(?:(?:which is |the solution is )?(?:valid|defined|converg(?:es|ing|ent))\s+)?"
_INTRO = compiled(
    rf"[,;.]?\s*(?:(?<![a-z]){_VALID}(?:for(?: all)?|where|if|when(?:ever)?|provided(?: that)?|"
    r"assuming|since|with|on(?: the interval)?|in the interval|(?:interval of validity|domain):?)"
    r"(?![a-z])|其中|当|(?:定义域|收敛域|存在区间)[为是:]?)|[,;]"
)
_COMMENT = compiled(
    r"(?:\s+|\s*[,(]\s*)(?P<words>(?:(?:by|using|via)\s+)?(?:the\s+)?(?:(?:integration )?by parts|"
    r"(?:u-)?substitution|partial fractions|l'h[oô]s?pital(?:'s rule)?|factoring|symmetry|"
    r"(?:chain|product|quotient|power) rule|quadratic formula|completing the square|"
    r"squeeze theorem|(?:ratio|root|(?:limit )?comparison|integral|p-series|divergence) test|"
    r"(?:harmonic|geometric|telescoping) series))\s*\)?$",
    re.IGNORECASE,
)
_REASON = compiled(r",?\s(?:since|because|as)\s|,?因为")


def _ranging(match: re.Match[str]) -> list[Remark]:
    said = match["over"] or match["kind"]
    written = re.findall(_LETTER, match["letters"] or match["named"])
    letters = frozenset(re.sub(r"_?\{?(\d)\}?", r"_\1", letter) for letter in written)
    text = " ".join(match[0].strip(" ,;.").split())
    is_signed = re.search(r"positive|negative|正|[\^_]|^=[^±]*$", said)
    over: Literal["integers", "naturals", "reals", "complex"] = "reals"
    if re.search(r"[ℕN]|natural|自然数", said):
        over = "naturals"
    elif re.search(r"[ℤZ]|integers?\b|整数|^=", said):
        over = "naturals" if is_signed else "integers"
    elif "ℂ" in said:
        over = "complex"
    remarks: list[Remark] = [Ranging(letters, over, text=text)]
    if re.search("zero|非零", said) or (is_signed and over == "reals"):
        numbers = Interval.open(0, S.Infinity) if is_signed else S.Reals - sympy.FiniteSet(0)
        remarks += [Condition(frozenset([letter]), numbers, text=text) for letter in letters]
    return remarks


def _index_sets(_: ItemReader, text: str) -> _Taken:
    if not (may_hold_words(text) or "..." in text):
        return text, []
    remarks = []
    while match := _BRACKETED_RANGING.search(spoken(text)):
        text = f"{text[: match.start()]}, {match['all']}{text[match.end() :]}"
    while match := _RANGING.search(spoken(text)):
        remarks += _ranging(match)
        text = text[: match.start()] + text[match.end() :]
    return text, remarks


def _remainder(reader: ItemReader, text: str) -> _Taken:
    match = _REMAINDER.search(spoken(text))
    if match is None:
        return text, []
    term = reader.value(read_tree(match["term"])) if match["o"] else None
    return text[: match.start()], [Remainder(term, match["o"] == "o", text=match[0].strip())]


def _no_real_roots(_: ItemReader, text: str) -> _Taken:
    match = _NO_REAL_ROOTS.match(spoken(text))
    if match is None or not text[match.end() :].strip():
        return text, []
    return text[match.end() :], [NoRealRoots(text="no real solutions")]


def _last_bracket(text: str) -> tuple[str, str] | None:
    """What stands before the closing pair of round brackets, and what stands in it."""
    depth = 0
    for at in reversed(range(len(text)) if text.endswith(")") else ()):
        depth += (text[at] == ")") - (text[at] == "(")
        if depth == 0:
            return (text[:at].rstrip(", "), text[at + 1 : -1]) if text[:at].strip() else None
    return None


def _asides(reader: ItemReader, text: str) -> _Taken:
    """ "(x = 2 is extraneous)" and "(by parts)"."""
    if comment := _COMMENT.search(spoken(text)):
        return text[: comment.start()], [Comment(text=comment["words"])]
    rest, inside = _last_bracket(text) or (text, "")
    if _NO_REAL_ROOTS.fullmatch(spoken(inside) + ";"):
        return rest, [NoRealRoots(text="no real solutions")]
    said, *reason = _REASON.split(inside, maxsplit=1)
    if not speaks_of_rejection(said) or not re.search(r"\d", said):
        return text, []
    rejected = read_list(reader, said.strip())
    if items_of(rejected):
        return text, []
    return rest, [*rejected.remarks, *(Comment(text=spoken(each).strip()) for each in reason)]


def _condition(claim: Answer, text: str) -> Condition | None:
    if isinstance(claim, Region) and claim.name:
        return Condition(frozenset([claim.name]), claim.numbers, text=text)
    if not isinstance(claim, Statement) or claim.sign == "=":
        return None
    left, sign, right = claim.left, claim.sign, claim.right
    left, sign, right = (right, FLIPPED[sign], left) if left.is_number else (left, sign, right)
    letters = left.free_symbols | right.free_symbols
    numbers = None
    if isinstance(left, sympy.Abs) and right.is_positive and len(letters) == 1 and sign != "≠":
        (letter,) = letters
        slope = left.args[0].diff(letter)
        if slope.is_number and slope.is_real:
            centre, radius = -left.args[0].subs(letter, 0) / slope, right / abs(slope)
            is_open = sign in ("<", ">=")
            near = Interval(centre - radius, centre + radius, is_open, is_open)
            numbers = near if sign[0] == "<" else S.Reals - near
    relation = sympy.Rel(left, right, "!=" if sign == "≠" else sign, evaluate=False)
    return Condition(frozenset(letter.name for letter in letters), numbers, relation, text=text)


def _conditions_in(reader: ItemReader, written: str, may_be_bare: bool) -> list[Condition]:
    """Nothing unless all of the text is conditions."""
    text = " ".join(spoken(written).split()).removesuffix("时").strip()
    if shared := re.fullmatch(rf"({_LETTERS})\s*([<>≠]=?[^,<>]+)", text):
        written = ", ".join(letter + shared[2] for letter in re.findall(_LETTER, shared[1]))
    else:
        written = text
    try:
        whole = read_list(reader, written)
    except NotationError:
        return []
    if may_be_bare and isinstance(whole, Ordered | Region) and not whole.name:
        numbers = numbers_in(whole)
        return [] if numbers is None else [Condition(frozenset(), numbers, text=text)]
    if isinstance(whole, Several) and "or" in split_outside_brackets(text, JOINER)[1]:
        return []
    found = [_condition(claim, text) for claim in items_of(whole)]
    return [] if None in found else [each for each in found if each]


def _is_proviso(reader: ItemReader, formula: str, conditions: list[Condition]) -> bool:
    """After a bare comma: `x = 0, x > 3` is one set of numbers, and `ln x, x > 0` is not."""
    names = set(re.findall(rf"({_LETTER})\s*(?:\([a-z]\)\s*)?=", formula))
    letters = {letter for condition in conditions for letter in condition.letters}
    used = {each for each in letters if each[0] in re.sub(r"\\[a-zA-Z]+", "", formula)}
    is_exclusion = all("≠" in each.text for each in conditions) and "(" not in formula
    parameters = letters & set(reader.variables) - set("xyz")
    return not names & letters and bool(used or names or parameters or is_exclusion)


def _conditions(reader: ItemReader, text: str) -> _Taken:
    if everywhere := _EVERYWHERE.search(spoken(text)):
        said = everywhere[0].strip(" ,()")
        condition = Condition(frozenset([everywhere[1]]), S.Reals, text=said)
        return (text[: everywhere.start()], [condition]) if everywhere.start() else (text, [])
    if not re.search(r"[<>≠∈]|\bon\b|interval|domain|域|区间", text):
        return text, []
    splits = [
        (text[: intro.start()], text[intro.end() :], intro[0])
        for intro in list(_INTRO.finditer(spoken(text)))[:40]
    ]
    if bracket := _last_bracket(text):
        intro = _INTRO.match(spoken(bracket[1]).strip())
        inside = spoken(bracket[1]).strip()[intro.end() if intro else 0 :]
        splits.append((bracket[0], inside, "(" + (intro[0] if intro else "")))
    for formula, rest, intro_text in splits:
        is_whole = len(split_outside_brackets(formula + "\0", "\0")[0]) == 2
        if not formula.strip() or not is_whole or re.search(r"(?<!-)>|[<≠∈ℝ∪]", formula):
            continue
        may_be_bare = re.search("on|interval|domain|域|区间", intro_text) is not None
        conditions = _conditions_in(reader, rest, may_be_bare)
        if conditions and (intro_text not in ",;" or _is_proviso(reader, formula, conditions)):
            return formula, list(conditions)
    return text, []


_STEPS: tuple[Callable[[ItemReader, str], _Taken], ...] = (
    _no_real_roots,
    _asides,
    _index_sets,
    _conditions,
    _remainder,
)


def without_remarks(reader: ItemReader, text: str) -> tuple[str, tuple[Remark, ...]]:
    remarks: list[Remark] = []
    for step in _STEPS:
        text, taken = step(reader, text)
        text = text.strip().rstrip(",; ")
        remarks += taken
    return text, tuple(remarks)

"""Other ways to write a key and an answer, tried when they differ as they stand."""

import re
from collections.abc import Callable

from ..answers.tidying import WORDS, split_outside_brackets, spoken, tidy
from ..lazy_patterns import compiled

_UNIT_FONT = r"\\(?:text|mathrm|rm)\s*\{\s*~?"
_PREFIXES = {"k": "kilo", "M": "mega"}
_GAP = r"(?:\s|\\[,;: ]|~)"


def _upright(match: re.Match[str]) -> str:
    is_in_unit = re.search(
        r"\d\s*(?:\\[,; ]|~)*\s*\\(?:mathrm|text)", match.string[: match.start()]
    )
    return match[0] if is_in_unit else f" {match[1] or match[2]} "


_RESPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # A JSON file with single backslashes, and one with too many.
    (r"\f(?=rac)", r"\\f"),
    (r"\t(?=ext|imes|heta|an\b|frac)", r"\\t"),
    (r"\x08(?=egin|inom|eta|oxed)", r"\\b"),
    (r"\r(?=ight)", r"\\r"),
    (r"\\\\(?=[dt]?frac|sqrt|pi\b|left|right|[bB]ig|text|infty|c?dot|times|[lg]eq|cup)", r"\\"),
    (r"<sup>([^<>]{1,40})</sup>", r"^{\1}"),
    (r"<sub>([^<>]{1,40})</sub>", r"_{\1}"),
    (r"\\[bB]igg?[lr]?(?![a-zA-Z])", ""),
    (r"\.(?=\s*(?:\\right)?[)\]]\s*\$?$)(?<!\.\.)", ""),
    # Upright letters in a formula are variables. After a number they are a unit.
    (
        r"(?<=[{(=+*/-])\s*\\mathrm\s*\{\s*([a-zA-Z]{1,3})\s*\}|^\$?\\mathrm\{([a-zA-Z]{2,3})\}(?=\s*[-+=^/])",
        _upright,
    ),
    (r"\\ell(?![a-zA-Z])|ℓ", " l"),
    (r"\\color\s*\{[\w!#]+\}(?!\s*\{)", ""),
    (rf"(?<=\d)\s*\^\s*\{{?\s*(?:{_UNIT_FONT})?(st|nd|rd|th)\s*\}}{{0,2}}", r"\1"),
    (rf"(?<=\d){_UNIT_FONT}(st|nd|rd|th)\}}", r"\1"),
    (r"^(?:[Tt]he )?(\d+)(?:st|nd|rd|th) (?=[a-zA-Z]{3,}\.?$)", r"\1 "),
    (
        rf"(?<=[\d}}]){_GAP}*(?:{_UNIT_FONT}([kM]?)\s*\}}?|([kM]))?{_GAP}*(?:\\Omega|[ΩΩ])\}}?(?=\s*\$?$)",
        lambda m: rf" \text{{ {_PREFIXES.get(m[1] or m[2], '')}ohm}}",
    ),
    (
        rf"(?<=[\d}}])(?:{_GAP}*(?:\\mu|[µμ]){_GAP}*{_UNIT_FONT}|{_GAP}*{_UNIT_FONT}(?:\\mu|[µμ])\s*|"
        rf"(?:\\[,; ]|~)\s*\\mu\s+|\s*[µμ])([mgsFCAVHTJWL])\}}?(?=\s*\$?$)",
        r" \\text{ u\1}",
    ),
    (rf"(?<=[\d}}]){_GAP}*(?:{_UNIT_FONT})?(?:\\AA|[ÅÅ])\}}?(?=\s*\$?$)", r" \\text{ angstrom}"),
    (
        r"\\\{\s*([a-z])\s*(?:\||\\mid|:)([^|]+?)\\\}\s*(?:-|\\setminus)\s*\\\{(.+?)\\\}",
        r"\2, \1 ≠ \3",
    ),
    # A number before its name: `40/3 = a`.
    (
        r"^\$?((?:[-+\d\s./{}()^√π]|\\(?:[dt]?frac|sqrt|pi|left|right))+)=\s*([a-zA-Z])\s*\$?$",
        r"\2 = \1",
    ),
    (r"(\\infty\s*\)|\])\s*-\s*(?=\\\{)", r"\1 \\setminus "),
]
_WORD = r"(?!(?:arc)?(?:sin|cos|tan|cot|sec|csc)|log|exp|sqrt|mod)[A-Za-z][a-z]{2,}"
_CHANGES_MEANING = compiled(
    r"\b(?:not?|never|or|and|if|unless|except|only|wrong|incorrect|false|maybe|perhaps|guess|"
    r"possibly|probably|least|most|than|extraneous|rejected|negative|minus|plus|times|half|twice|"
    r"squared?|cubed|roots?|factorial|percent|(?:hundred|thousand|[mb]illion|dozen|tenth)s?)\b",
    re.IGNORECASE,
)
_CAPTION = compiled(
    rf"(?:^|(?<=[,;])|(?<=\band))\s*({_WORD}(?: [a-zA-Z]{{2,}}){{0,3}}(?: [A-Z1-9])?)\s*:\s*"
)
_POINTS = r"(?:\\?(?:triangle|angle|overline|overrightarrow|vec|widehat)|[△∠])?\s*\{?[A-Z]{1,6}\}?"
_QUANTITY = compiled(
    rf"[|\[]\s*(?:{_POINTS}|\\vec\s*\{{?[a-z]\}}?|z)\s*[|\]]|m?\s*{_POINTS}|"
    rf"(?:\\frac\s*\{{{_POINTS}\}}\s*\{{{_POINTS}\}}|{_POINTS}\s*[:/*·]\s*{_POINTS})|"
    r"\\?[a-zA-Zα-ω]+\s*_\s*\{(?:[^{}]|\{[^{}]*\})+\}|(?:P|Pr|E|Var|\\mathbb\{[PE]\})\s*[(\[].+[)\]]|"
    rf"\\?(?:sin|cos|tan|cot)\s*\(?\s*(?:{_POINTS}|[α-ω]|\\?(?:alpha|beta|theta))\s*\)?|"
    r"\\?(?:Delta|Δ)\s*[a-zA-Z]|\\(?:bar|hat|overline|vec)\s*\{?[a-zA-Z]\}?|"
    r"[a-w](?:\s*[-+/]?\s*[a-w]){1,3}|\\frac\s*\{[a-w]\}\s*\{[a-w]\}"
)
_FOR_ALL = compiled(
    r"(?<=\S)[\s,]+(?:for|∀|\\forall)\s+(?:all|any|every|each)?\s*(?:[a-z-]{3,} ){0,3}"
    r"\s*(?P<letter>[a-z])(?:\s*∈\s*[ℝℤℕℚ]\S*)?$"
)
_QUANTIFIER = compiled(r"^(?:[∀∃]|\\forall|\\exists)[^,]+,\s*")
_PREDICATE = compiled(
    r"(?P<subject>(?:The|the|It|it)\b[^,;.]*?) (?:is|are|equals) (?:an? )?(?P<said>[^,;]+)|"
    r"(?:[Aa]ny|[Aa]ll|[Aa]n|[Ee]very) (?P<parity>odd|even) (?:number|integer)s?(?: of [a-z]+)?"
)


def respelled(text: str) -> str:
    """The same meaning, in notation that the reader knows."""
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, spelling, text)
    return text


def _words_of(text: str) -> str:
    return " ".join(spoken(text).split())


def _without_noun(text: str) -> str:
    """`14 (marbles)`"""
    found = re.fullmatch(
        rf"(.*[\d}}π])\s*\(\s*((?:in )?{_WORD}(?: [a-z]+){{0,4}})\s*\)", _words_of(text)
    )
    return found[1] if found and not _CHANGES_MEANING.search(found[2]) else text


def _without_captions(text: str) -> str:
    """`Paolo: 18, Qing: 14`"""
    captions = _CAPTION.findall(_words_of(text))
    if not captions or any(map(_CHANGES_MEANING.search, captions)):
        return text
    return _CAPTION.sub(" ", _words_of(text)).strip()


def _without_quantity(text: str) -> str:
    """`|PQ| = 7`. An equation such as `x^2 + y^2 = 25` is more than its right side."""
    sides, _ = split_outside_brackets(text, r"(?<![<>!])=")
    is_named = len(sides) == 2 and _QUANTITY.fullmatch(_words_of(sides[0]))
    return sides[1] if is_named else text


def _without_for_all(text: str) -> str:
    """Of `f(n) = n for all positive integers n`, which only repeats the function's domain."""
    found = _FOR_ALL.search(_words_of(text))
    is_argument = found and re.search(rf"[a-zA-Z]\({found['letter']}\)", text)
    if not found or not is_argument or re.search(r"odd|even|prime|\bneg|large|some", found[0]):
        return text
    return _words_of(text)[: found.start()]


def _predicate(text: str) -> str:
    """ "The function is odd" and "any odd number" come to "odd"."""
    found = _PREDICATE.fullmatch(_words_of(text))
    if found is None or _CHANGES_MEANING.search(found["subject"] or ""):
        return text
    return found["parity"] or found["said"].removesuffix(" function")


def _quantifier(text: str) -> str:
    """The `∀x>0,` of a proposition."""
    found = _QUANTIFIER.match(text)
    return (
        "".join(found[0].split()).replace(r"\forall", "∀").replace(r"\exists", "∃") if found else ""
    )


_OMISSIONS: tuple[Callable[[str], str], ...] = (
    _predicate,
    _without_for_all,
    _without_noun,
    _without_captions,
    _without_quantity,
)


def _one_by_one(text: str) -> str:
    """`(f(n), g(n)) = (n, 1)` as `f(n) = n, g(n) = 1`."""
    found = re.fullmatch(r"\(((?:\s*[a-zA-Z]\([a-z]\)\s*,?){2,})\)\s*=\s*\((.+)\)", text)
    if found is None:
        return text
    names, values = (split_outside_brackets(side, ",")[0] for side in found.groups())
    return (
        ", ".join(map(" = ".join, zip(names, values, strict=True)))
        if len(names) == len(values)
        else text
    )


def _as_written(text: str) -> str:
    return re.sub(rf"{WORDS}([a-zA-Z ]*)", r"\\text{\1}", _one_by_one(text))


def stripped(expected: str, given: str) -> tuple[str, str]:
    """Without what only one of them says around its value. What both say must agree."""
    ours, theirs = tidy(expected), tidy(given)
    if _quantifier(ours) == _quantifier(theirs):
        ours, theirs = _QUANTIFIER.sub("", ours), _QUANTIFIER.sub("", theirs)
    for omit in _OMISSIONS:
        shorter = omit(ours), omit(theirs)
        is_one_sided = (shorter[0] == ours) != (shorter[1] == theirs)
        if omit is _without_quantity and "=" in ours and "=" in theirs:
            is_one_sided = False
        around = (_words_of(a).replace(b, "") for a, b in zip((ours, theirs), shorter, strict=True))
        if is_one_sided or len(set(around)) == 1:
            ours, theirs = shorter
    return _as_written(ours), _as_written(theirs)


def shortenings(text: str) -> set[str]:
    """All that `stripped` can make of it, whatever the other is."""
    texts = {tidy(text), _QUANTIFIER.sub("", tidy(text))}
    for omit in _OMISSIONS:
        texts |= set(map(omit, texts))
    return set(map(_as_written, texts))


def forms_of(key: str) -> tuple[list[str], bool]:
    """The links of `cos 1 ≈ 0.540`, `A = B`, `A (or B)` or `x > 0: (0, ∞)`.

    With them, whether to test their equality.
    """
    text = tidy(key)
    if other := re.fullmatch(r"(.+?)\s*\(\s*or\b(.+)\)", spoken(text)):
        text = f"{other[1]} or {other[2]}"
    halves, _ = split_outside_brackets(text, ":")
    if len(halves) == 2 and all(halves) and re.search(r"[<>≤≥≠]|\\[lgn]e", text):
        return list(map(_as_written, halves)), True
    links, signs = split_outside_brackets(text, r"(?<![<>!])=|≈|\bor\b|[,;<>]")
    if not signs or not all(links) or set(signs) & set(",;<>"):
        return [], False
    if "or" in signs:
        return list(map(_as_written, split_outside_brackets(text, r"\bor\b")[0])), True
    name = f"{links.pop(0)} = " if re.fullmatch(r"[a-zA-Z](?:\([a-z]\))?", links[0]) else ""
    # In some countries a colon is the sign of division.
    forms = [_as_written(name + link.replace(":", r" \div ")) for link in links]
    is_rounding = signs[-1] == "≈" and not re.search(r"(?<![\\a-z])[xyz]\b", links[0])
    return (forms, not is_rounding) if len(forms) > 1 else ([], False)

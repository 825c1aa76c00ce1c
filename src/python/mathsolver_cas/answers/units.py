"""Separates a quantity from its unit, currency or the noun it counts."""

import re
from dataclasses import dataclass

from ..lazy_patterns import compiled
from ..notation.vocabulary import FUNCTIONS, GREEK
from .tidying import WORDS, spoken
from .unit_words import UNITS

_POWERS = {"square": "^2", "sq": "^2", "cubic": "^3", "cu": "^3"}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"trillion": 10**12, "dozen": 12, "万": 10**4, "亿": 10**8}
# After a number these change its meaning, so they cannot be dropped as a noun can.
_OPERATIVE = compiled(
    r"(?:or|and|not|no|plus|minus|times|over|squared|cubed|factorial|root|half|halves|third|"
    r"quarter|fourth|fifth|tenth|inf|infinity|mod|if|unless|but|wrong|incorrect|least|most|than)s?"
)
_CURRENCY = compiled(r"^(-?)\s*(?:\\(\$)|([€£¥]))\s*")
_WORD = r"(?:[a-zA-Z][a-zA-Z'-]*\.?|[一-鿿]+|[°%¢€£])"
_TAIL = compiled(
    rf"(?:(?<=[\d}})!π\s])|(?={WORDS}))(?:[\s{WORDS}]*{_WORD}(?![a-zA-Z])"
    r"(?:\s*\^\s*\{?-?\d\}?)?(?:\s*[/*])?){1,8}$"
)
_LONE_LETTERS = "mgshlLNJWVAK"


@dataclass(frozen=True)
class Quantity:
    text: str
    unit: str | None = None
    scale: int = 1
    rest: str = ""
    """The words after the number, unless all of them spell a known unit."""


def _singular(word: str) -> str:
    return word if word in UNITS else re.sub(r"(?<=[a-z]{2})s$", "", word)


def _canonical(words: list[str]) -> str:
    """`square feet`, `sq. ft.` and `ft^2` have one spelling. Words after a unit only describe."""
    unit = power = ""
    for word in words:
        if word in _POWERS:
            power = _POWERS[word]
        elif word[0] == "^" or word == "squared":
            unit += re.sub("[{} ]", "", word).replace("squared", "^2")
        elif word in ("/", "per"):
            unit += "/"
        elif not unit or unit[-1] == "/" or (word in UNITS and word != "in") or unit == "°":
            unit, power = unit + UNITS.get(word, word) + power, ""
        else:
            break
    return unit


def _is_unit(tail: str, words: list[str], before: str, lone_letters: bool) -> bool:
    is_call = any(word in FUNCTIONS and (word not in UNITS or word != words[-1]) for word in words)
    if is_call or words[0] in GREEK:
        return False
    if any(
        _OPERATIVE.fullmatch(word) for word in words if words[0] not in UNITS or word != "squared"
    ):
        return words == ["time"]
    if words[0] in "°%" and (words[0] in before or words[1:2] in (["n"], ["k"], ["x"])):
        return False
    if tail.lstrip().startswith(WORDS) or not words[0].isascii() or words[0] == "%":
        return True
    after_number = re.search(r"[\d})π]\s*$", before) and not re.search(r"(?<![\\a-z])[a-z]", before)
    if len(words[0]) == 1:
        compound = re.fullmatch(r"\s*m\s*/\s*s(?:\^.*)?", tail)
        spaced = tail[0] == " " and tail.strip()[0] in _LONE_LETTERS
        return bool(after_number and (compound or (lone_letters and spaced)))
    is_word = len(words[0]) > 2 and tail[0] == " " and re.search("[eiou]|.a", words[0])
    return bool(after_number and (words[0] in UNITS or is_word))


def split_unit(text: str, lone_letters: bool) -> Quantity:
    """With `lone_letters`, the m of `12 m` is a unit; without, it is a variable."""
    unit = None
    if currency := _CURRENCY.match(text):
        text, unit = currency[1] + text[currency.end() :], currency[2] or currency[3]
        text = re.sub(r"\s*/\s*[a-z]{2,}$", "", text)  # $18/day
    tail = _TAIL.search(text[-120:])
    before = text[: len(text) - len(tail[0])] if tail else ""
    if tail is None or not before.strip(" " + WORDS):
        return Quantity(text, unit)
    written = re.findall(rf"{_WORD}|\^\s*\{{?-?\d\}}?|/", tail[0])
    words = [_singular(word.lower().rstrip(".")) for word in written]
    spacing = " " if before[-1] == " " else ""
    if not _is_unit(spacing + tail[0], words, before, lone_letters):
        return Quantity(text, unit)
    scale = 1
    while words and words[0] in _SCALES:
        scale *= _SCALES[words.pop(0)]
    is_known = all(word in UNITS or word in _POWERS or word[0] in "^/" for word in words)
    is_known &= written not in (["M"], ["j"])  # A million, and an engineer's i.
    rest = "" if is_known else " ".join(spoken(tail[0]).split())
    return Quantity(before, unit or _canonical(words) or None, scale, rest)


def is_measure(unit: str) -> bool:
    return re.split(r"[/^]", unit)[0] in UNITS.values() or len(unit) <= 3


def units_agree(first: str | None, second: str | None) -> bool:
    """A unit may be missing on one side. Two nouns, as in `18 eggs` and `18 items`, never clash."""
    if first is None or second is None or first == second:
        return True
    return not is_measure(first) and not is_measure(second)

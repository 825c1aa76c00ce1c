"""Answers that are given in words: no solution, all real numbers, does not exist, diverges."""

import re

from sympy import S

from ..lazy_patterns import compiled
from .shapes import DIVERGES, DOES_NOT_EXIST, INFINITELY_MANY, Answer, Region, Several, Words
from .tidying import may_hold_words

_SUBJECT = (
    r"(?:(?:(?:the|this) )?(?:limit|series|sum|integral|inverse|equation|system|matrix) "
    r"|it |there |[a-z](?:\^\{?-1\}?)? )?(?:is |are |has |can be )?(?:原?方程组?|极限|级数|积分)?"
)
_PHRASES: dict[str, Answer] = {
    r"no real (?:solution|root|value)s?(?: exists?)?": Several((), real_only=True),
    r"(?:无|没有)实数?[根解]": Several((), real_only=True),
    r"no (?:solution|root)s?(?: exists?)?|none|inconsistent|contradiction|empty set|无解": Region(
        S.EmptySet
    ),
    r"(?:all|any|every) reals?(?: numbers?| values?)?(?: of)?(?: [a-z])?": Region(S.Reals),
    r"identity|全体实数|任意实数": Region(S.Reals),
    r"does ?n[o']t exist|dne|undefined|no limit|不存在": Words(DOES_NOT_EXIST),
    r"no inverse|not invertible|singular|不可逆": Words(DOES_NOT_EXIST),
    r"singular,? (?:so|and) (?:it |there )?(?:has |is )?no inverse": Words(DOES_NOT_EXIST),
    r"diverges|divergent|does not converge|发散": Words(DIVERGES),
    r"(?:an )?infinite (?:number of )?solutions": Words(INFINITELY_MANY),
    r"infinitely many(?: solutions)?|有?无穷多解": Words(INFINITELY_MANY),
}
_HEDGE = compiled(
    r"(?<![a-z\\])(?:not|maybe|perhaps|possibly|probably|might|unless|never|guess|wrong)(?![a-z])|"
    r"n't|\?|不是(?!极值)|不等于|可能|也许|大概",
    re.IGNORECASE,
)
_RESULT_WORDS = compiled(
    r"the|of|an?|is|its|final|exact|total|required|answer|result|value|solutions?|roots?|zeros?|set|"
    r"(?:in)?definite|integral|area|volume|(?:anti)?derivative|slope|gradient|lim(?:it)?|sum|product|series|"
    r"taylor|maclaurin|polynomial|characteristic|det(?:erminant)?|rank|tr(?:ace)?|inverse|matrix|"
    r"transpose|rref|null?|space|ker(?:nel)?|basis|eigenvalues?|vertex|expression|form|factored|"
    r"simplified|expanded|general|particular|remainder|gcd|lcm|at|to|as|d[a-z]",
    re.IGNORECASE,
)


def names_a_result(text: str) -> bool:
    """ "The area" only names the answer. "Half the area" would change it."""
    words = re.findall(r"(?<![\\a-zA-Z])(?:[a-zA-Z][a-z]+|[A-Z]{4,})|[一-鿿]+", text)
    return all(_RESULT_WORDS.fullmatch(word) for word in words)


def stock_answer(words: str) -> Answer | None:
    """The meaning of a stock phrase, given in lower case."""
    for pattern, meaning in _PHRASES.items() if may_hold_words(words) else ():
        if re.fullmatch(f"{_SUBJECT}(?:{pattern})", words):
            return meaning
    return None


def is_hedged(text: str) -> bool:
    return _HEDGE.search(text) is not None

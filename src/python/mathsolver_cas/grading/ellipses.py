"""Writes out a sum or a product with dots in it, for one value of its last index."""

import re

_DOTS = r"(?:\\[cl]?dots[a-z]?|…|⋯|\.\.\.)"
_SIGN = r"\s*(?:\+|\\cdot(?!s)|\\times|)\s*"
_TERM = r"(?:(?:\\left)?\([^()]{1,80}\)|[a-zA-Z]_(?:\w|\{\w\}))"
_PATTERN = re.compile(
    rf"(?P<first>(?:{_TERM}{_SIGN}){{1,3}}){_DOTS}(?P<sign>{_SIGN})(?P<last>{_TERM})"
)
_INDEX = re.compile(r"_(?:n\b|\{n\})")


def _bare(text: str) -> str:
    return re.sub(r"\s|(?<=_)\{(?=\w\})|(?<=_\{\w)\}", "", text)


def written_out(text: str, n: int) -> str:
    """`a_1 + a_2 + … + a_n` as `a_1 + a_2 + a_3`. Every other `n` gets its value too."""

    def in_full(found: re.Match[str]) -> str:
        terms = [_INDEX.sub(f"_{k}", found["last"]) for k in range(1, n + 1)]
        sign = found["sign"]
        openings = (_bare(sign.join([*terms[:count], ""])) for count in (1, 2, 3))
        return f" {sign} ".join(terms) if _bare(found["first"]) in openings else found[0]

    text = _INDEX.sub(f"_{n}", _PATTERN.sub(in_full, text))
    return re.sub(r"(?<![\\a-zA-Z])n(?![a-zA-Z])", f"{{({n})}}", text)


def has_ellipsis(text: str) -> bool:
    return _PATTERN.search(text) is not None


def has_dots(text: str) -> bool:
    return re.search(_DOTS, text) is not None

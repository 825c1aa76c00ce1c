"""Differences between a key and an answer that the problem's own words make harmless."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from ..answers.tidying import split_outside_brackets, tidy

_RISING = (
    r"(?:smallest|least) to (?:the )?(?:largest|greatest)|(?:ascend|increas)ing order|从小到大"
)
_FALLING = (
    r"(?:largest|greatest) to (?:the )?(?:smallest|least)|(?:descending|decreasing) order|从大到小"
)
_MONOTONIC = (
    r"(?:in|de)creasing intervals?|intervals? (?:of|on which|where)[^.?]{0,40}(?:in|de)creas|"
    r"单调递?[增减]区间"
)
_LOOSE = r"\bapproximately (?:what|how)\b|\bestimate\b|大约"
_RATIO = r"\bratio\b|之比|比值"
_GRAPH = r"\bequation of\b|方程"
_STATED_PRECISION = r"nearest|decimal|significant|figures?\b|digits?\b|within|accura|精确|保留"
_DECIMAL = re.compile(r"(-?\d{1,30}(?:\.\d{1,30})?)(\s*%)?")


def _says(problem: str, pattern: str) -> bool:
    return re.search(pattern, problem, re.IGNORECASE) is not None


def _as_chain(text: str, sign: str) -> str | None:
    """`b < a < c`, from that or from `b, a, c`."""
    items, joiners = split_outside_brackets(text, "[,<>]")
    if len(items) < 3 or len(set(joiners)) != 1 or joiners[0] not in (",", sign):
        return None
    return sign.join("".join(item.split()) for item in items)


def _opened(text: str) -> str:
    return text.replace("[", "(").replace("]", ")")


def _without_unit_term(ratio: str) -> str:
    return re.sub(r"^([^:]+):\s*1$", r"\1", ratio)


def _is_rounded_from(key: str, given: str) -> bool:
    """To three significant figures or more."""
    ours, theirs = _DECIMAL.fullmatch(key), _DECIMAL.fullmatch(given)
    if not (ours and theirs) or "." not in key or (theirs[2] and not ours[2]):
        return False
    exact, short = Decimal(ours[1]), Decimal(theirs[1])
    if len(short.as_tuple().digits) < 3 or len(theirs[1]) >= min(len(ours[1]), 25):
        return False
    return exact.quantize(short, ROUND_HALF_UP) == short


def is_allowed(expected: str, given: str, problem: str) -> bool:
    key, answer = tidy(expected), tidy(given)
    for wording, sign in ((_RISING, "<"), (_FALLING, ">")):
        if _says(problem, wording) and sign in key + answer and (chain := _as_chain(key, sign)):
            return chain == _as_chain(answer, sign)
    is_loose = _says(problem, _LOOSE)
    return is_loose and not _says(problem, _STATED_PRECISION) and _is_rounded_from(key, answer)


def allowed_pairs(expected: str, given: str, problem: str) -> Iterator[tuple[str, str]]:
    """The two in other forms, which are still to be compared."""
    key, answer = tidy(expected), tidy(given)
    if _says(problem, _RATIO) and (":" in key) != (":" in answer):
        yield _without_unit_term(key), _without_unit_term(answer)
    # Books differ on whether such an interval takes its ends.
    if _says(problem, _MONOTONIC) and not re.search("[{}]\\s*$|∪", key + answer):
        yield _opened(key), _opened(answer)
    is_graph = _says(problem, _GRAPH) and "=" in key and "y" in key
    if is_graph and "x" in answer and not re.search("[y=<>]", answer):
        yield key, f"y = {answer}"


def may_be_allowed(text: str, problem: str) -> bool:
    """True of at least one of any two that `is_allowed` accepts."""
    text = tidy(text)
    signs = ((_RISING, "<"), (_FALLING, ">"), (_LOOSE, "."))
    return any(sign in text and _says(problem, wording) for wording, sign in signs)


def allowed_forms(text: str, problem: str) -> Iterator[str]:
    """All that `allowed_pairs` can make of it, whatever the other is."""
    text = tidy(text)
    if _says(problem, _RATIO):
        yield _without_unit_term(text)
    if _says(problem, _MONOTONIC):
        yield _opened(text)
    if _says(problem, _GRAPH):
        yield f"y = {text}" if "x" in text and not re.search("[y=<>]", text) else text

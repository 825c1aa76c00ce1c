"""One number or time that is typeset in two ways, or has its unit on one side only.

These are the commonest right answers that are not the key letter for letter, and need no SymPy.
Nothing is found wrong here: what is not plainly the same goes on to the full comparison.
"""

import re

from ..answers.unit_words import UNITS
from ..lazy_patterns import compiled

_WHOLE = r"[1-9][0-9]{0,20}"
_THOUSANDS = r",\\!|\{,\}|,"
_QUANTITY = compiled(
    rf"(?P<price>\\\$ ?(?=[0-9]))?(?P<number>-?(?:(?P<whole>{_WHOLE} ?)?"
    rf"\\[dt]?frac\{{(?P<above>{_WHOLE})\}}\{{(?P<below>{_WHOLE})\}}|"
    rf"(?:0|{_WHOLE}|[1-9][0-9]{{0,2}}(?:(?:{_THOUSANDS})[0-9]{{3}}){{1,6}})(?:\.[0-9]{{1,20}})?))"
    r"(?(price)|(?: ?(?P<percent>\\?%)|(?P<degrees>°|\^\\circ|\^\{\\circ\})|"
    r"(?: ?\\,)? ?\\(?:text|mbox)\{ ?(?P<power>square |cubic )?(?P<unit>[a-z]{2,})\})?)"
)
_TIME = compiled(r"([1-9]|1[0-2]):([0-5][0-9]) ?([ap])(?:\.m\.|m)")


def _quantity(text: str) -> tuple[str, str] | None:
    """The number as it is written, but for its font and its spacing, and the unit."""
    found = _QUANTITY.fullmatch(text)
    if found is None or (found["whole"] and int(found["above"]) >= int(found["below"])):
        return None
    unit = "$" if found["price"] else "%" if found["percent"] else "°" if found["degrees"] else ""
    if word := found["unit"]:
        # Another word may change the number, as "million" and "percent" do.
        symbol = UNITS.get(word) or (len(word) > 3 and UNITS.get(word.removesuffix("s")))
        if not symbol or symbol in "%/":
            return None
        unit = (found["power"] or "") + symbol
    return re.sub(rf"{_THOUSANDS}| |(?<=\\)[dt]", "", found["number"]), unit


def _time(text: str) -> tuple[str, ...] | None:
    found = _TIME.fullmatch(re.sub(r"^([0-9]+:[0-9]{2}|) ?\\text\{ ?([^{}]+)\}$", r"\1\2", text))
    return found.groups() if found else None


def are_one_quantity(expected: str, given: str, asks_percentage: bool) -> bool:
    ours, theirs = _quantity(expected), _quantity(given)
    if ours is None or theirs is None:
        return ":" in expected and (time := _time(expected)) is not None and time == _time(given)
    units = {ours[1], theirs[1]}
    may_be_missing = "" in units and (asks_percentage or "%" not in units)
    return ours[0] == theirs[0] and (len(units) == 1 or may_be_missing)

"""Finds TeX that was typed without a raw string, where \\frac is a form feed and "rac"."""

import re
import warnings

from ._errors import InvalidInput
from ._tex_commands import COMMANDS

_LETTERS = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))
# Tabs and line breaks are also honest text, and a line may well start with "e", "u" or "an".
_SUSPECT = re.compile(
    r"[\a\b\f\v][a-zA-Z]+|[\t\r\n][a-zA-Z]{3,}|"
    r"(?:\t(?:an|au|o)|\rho|\neq)(?![a-zA-Z.]| [a-z]{2})|(?<= )\ne(?= [-\w\\])"
)


def _slip_in(value: object, what: str) -> str | None:
    for found in _SUSPECT.findall(value) if isinstance(value, str) else ():
        if (name := _LETTERS[found[0]] + found[1:]) in COMMANDS:
            return (
                f"In the {what}, \\{name} has lost its start to a control character. "
                f'Write a raw string, as in r"\\{name}".'
            )
    return None


def refuse_lost_backslash(value: object, what: str) -> None:
    if slip := _slip_in(value, what):
        raise InvalidInput(slip)


def warn_of_lost_backslash(value: object, what: str) -> None:
    """For what a model may really have written, which stops nothing."""
    if slip := _slip_in(value, what):
        warnings.warn(slip, stacklevel=4)

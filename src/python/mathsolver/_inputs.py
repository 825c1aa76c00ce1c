"""Turns a caller's values into the text that the workers read, as the program does a row's."""

from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any

from ._errors import InvalidInput

Text = str | int | float | Fraction | Decimal
"""An answer: text, or a number."""
Reply = str | Sequence[Mapping[str, Any]]
"""A model's whole reply: text, or a chat's messages."""

_SPACE = " \t\n\v\f\r"
_LONGEST = 1 << 20


def _whole_text(value: object, what: str) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    # NaN is how a table says that a value is missing.
    if value is None or (isinstance(value, Number) and value != value):
        return ""
    if not isinstance(value, (str, Number)):
        raise InvalidInput(f"The {what} must be text or a number, not {type(value).__name__}.")
    try:
        return str(value).encode().decode()
    except UnicodeError:
        raise InvalidInput(f"The {what} is not valid Unicode. Decode it as UTF-8.") from None
    except ValueError:
        raise InvalidInput(f"The {what} has too many digits. Give it as text.") from None


def text_of(value: object, what: str) -> str:
    """It is empty for a missing value."""
    return _whole_text(value, what).strip(_SPACE)


def required(value: object, what: str) -> str:
    text = text_of(value, what)
    if not text:
        raise InvalidInput(f"The {what} is empty. Give the {what} as text.")
    if len(text.encode()) > _LONGEST:
        raise InvalidInput(f"The {what} is longer than 1 MiB. Shorten it.")
    return text


def working_of(value: object) -> str:
    """Blank lines at its start stay, since they count in the numbers of the others."""
    required(value, "working")
    return _whole_text(value, "working").rstrip(_SPACE)


def _message_text(message: Mapping[str, Any]) -> str:
    content = message.get("content", message.get("value"))
    if not isinstance(content, list):
        return text_of(content, "content of a message")
    parts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
    return "\n".join(_whole_text(part, "content of a message") for part in parts).strip(_SPACE)


def _role(message: object) -> str:
    role = message.get("role", message.get("from")) if isinstance(message, Mapping) else None
    return role.lower() if isinstance(role, str) else ""


def reply_of(value: object, what: str) -> str:
    """Of a chat, it is what the assistant said after the user's last message."""
    if not (isinstance(value, (list, tuple)) and all(map(_role, value))):
        return _whole_text(value, what).rstrip(_SPACE)
    said: list[str] = []
    for message in value:
        if _role(message) in ("user", "human"):
            said.clear()
        elif _role(message) in ("assistant", "gpt", "model"):
            said.append(_message_text(message))
    return "\n\n".join(said).strip(_SPACE)


def rows_of(**columns: object) -> list[tuple[Any, ...]]:
    """Lists side by side. A single value in place of a list serves for every row."""
    lists: dict[str, list[Any]] = {}
    for name, column in columns.items():
        if isinstance(column, (Mapping, Set, bytes)):
            raise InvalidInput(f"{name} must be a list, not {type(column).__name__}.")
        if isinstance(column, Iterable) and not isinstance(column, str):
            lists[name] = list(column)
    lengths = {len(values) for values in lists.values()}
    if not lengths:
        raise InvalidInput("There is no list here. For one item, call the function without _many.")
    if len(lengths) > 1:
        counts = ", ".join(f"{name} has {len(values)}" for name, values in lists.items())
        raise InvalidInput(f"The lists must be of one length, but {counts}.")
    length = lengths.pop()
    filled = (lists.get(name, [column] * length) for name, column in columns.items())
    return list(zip(*filled, strict=True))

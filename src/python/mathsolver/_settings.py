"""The limits and conventions of one call."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal, TypedDict, get_args

from ._errors import Cancelled, InvalidInput

TIMEOUT = 60.0
MEMORY = 2048
_LEAST_MEMORY = 256


class Conventions(TypedDict, total=False):
    """Where textbooks differ. With one left out, neither choice is refuted."""

    log_base: Literal["e", "10", "2"]
    arccot_range: Literal["positive", "symmetric"]
    variables: Literal["real", "positive"]
    roots: Literal["real", "complex"]


@dataclass(frozen=True)
class Settings:
    timeout: float
    memory: int
    conventions: dict[str, str]
    cancelled: threading.Event = field(default_factory=threading.Event)

    def raise_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled


def _chosen(conventions: object) -> dict[str, str]:
    if not isinstance(conventions, Mapping):
        raise InvalidInput('conventions must be a dict, such as {"log_base": "10"}.')
    known = Conventions.__annotations__
    chosen = {name: str(value) for name, value in conventions.items() if value is not None}
    for name, value in chosen.items():
        if name not in known:
            raise InvalidInput(f"There is no convention {name!r}. Use {', '.join(known)}.")
        if value not in (choices := get_args(known[name])):
            raise InvalidInput(f"The convention {name} must be {' or '.join(map(repr, choices))}.")
    return chosen


def settings_for(timeout: Any, memory: Any, conventions: object = None) -> Settings:
    if not (isinstance(timeout, Real) and float(timeout) > 0):
        raise InvalidInput(f"timeout must be a number of seconds above 0, not {timeout!r}.")
    if not (isinstance(memory, Integral) and _LEAST_MEMORY <= int(memory) < 1 << 31):
        raise InvalidInput(
            f"memory must be a whole number of MiB, {_LEAST_MEMORY} or more, not {memory!r}."
        )
    return Settings(float(timeout), int(memory), _chosen(conventions or {}))


def checked_tolerance(tolerance: Any) -> float:
    if not (isinstance(tolerance, Real) and 0 <= float(tolerance) < 1):
        raise InvalidInput("tolerance is a fraction from 0 to below 1. For 1%, give 0.01.")
    return float(tolerance)

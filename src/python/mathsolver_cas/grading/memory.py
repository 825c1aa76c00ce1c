"""A bounded cache that never keeps what a time limit had a part in."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from ..time_limit import OutOfTime

Function = TypeVar("Function", bound=Callable[..., Any])


class _NotKept(Exception):
    """Carries a result past `lru_cache`, which keeps nothing of a call that raises."""


def remembered(size: int) -> Callable[[Function], Function]:
    """As `lru_cache`, for positional arguments."""

    def decorate(function: Function) -> Function:
        @lru_cache(maxsize=size)
        def kept(*arguments: Hashable) -> Any:
            earlier = OutOfTime.count
            result = function(*arguments)
            if OutOfTime.count != earlier:
                raise _NotKept(result)
            return result

        @wraps(function)
        def call(*arguments: Hashable) -> Any:
            try:
                return kept(*arguments)
            except _NotKept as passing:
                return passing.args[0]

        return cast(Function, call)

    return decorate

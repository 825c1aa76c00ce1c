"""The worker loop: one JSON request a line on standard input, one JSON reply a line out.

Each operation imports what it needs when it is first asked for, since start-up time counts.
"""

import gc
import json
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from importlib import import_module
from typing import Any, TextIO

Message = dict[str, Any]

_LONGEST_ERROR = 300


def _text(request: Message, field: str) -> str:
    value = request.get(field)
    if not isinstance(value, str):
        raise ValueError(f'the request needs the text field "{field}"')
    return value


def _optional_text(request: Message, field: str) -> str | None:
    return None if request.get(field) is None else _text(request, field)


def _solve(request: Message) -> Message:
    from .formula import Declined, solve

    try:
        return {"status": "solved", **asdict(solve(_text(request, "question")))}
    except Declined as declined:
        return {"status": "declined", "reason": str(declined)}


def _check(request: Message) -> Message:
    from .checking import check

    result = check(_text(request, "question"), _text(request, "answer"))
    return {"verdict": result.verdict, "detail": result.detail}


def _grade(request: Message) -> Message:
    from .grading import grade

    result = grade(
        _text(request, "expected"),
        given=_optional_text(request, "given"),
        response=_optional_text(request, "response"),
        problem=_optional_text(request, "problem"),
    )
    return {"correct": result.correct, "given": result.given}


def _versions(_: Message) -> Message:
    import platform
    from importlib import metadata

    required = {name: import_module(name).__version__ for name in ("sympy", "mpmath", "lark")}
    try:
        matplotlib = metadata.version("matplotlib")
    except metadata.PackageNotFoundError:
        matplotlib = None
    return {"python": platform.python_version(), **required, "matplotlib": matplotlib}


_OPERATIONS: dict[str, Callable[[Message], Message]] = {
    "solve": _solve,
    "check": _check,
    "grade": _grade,
    "versions": _versions,
}


def reply_to(line: str | bytes) -> Message:
    """The reply to one request. Whatever goes wrong becomes an error reply."""
    try:
        request = json.loads(line)
        if not isinstance(request, dict) or request.get("op") not in _OPERATIONS:
            raise ValueError(f'the request needs an "op", one of {", ".join(_OPERATIONS)}')
        return _OPERATIONS[request["op"]](request)
    except MemoryError:
        return {"error": "the calculation ran out of memory"}
    except RecursionError:
        return {"error": "the expression is nested too deeply"}
    except Exception as error:
        return {"error": " ".join(f"{type(error).__name__}: {error}".split())[:_LONGEST_ERROR]}


def serve(requests: Iterable[bytes], replies: TextIO) -> None:
    for line in requests:
        if line.strip():
            print(json.dumps(reply_to(line)), file=replies, flush=True)


def main() -> None:
    # Importing SymPy makes a great many lasting objects; collecting among them is wasted time.
    gc.set_threshold(100_000)
    # Replies get a descriptor of their own, so that a library's stray print cannot corrupt them.
    with os.fdopen(os.dup(1), "w", encoding="ascii") as replies:
        os.dup2(2, 1)
        serve(sys.stdin.buffer, replies)


if __name__ == "__main__":
    main()

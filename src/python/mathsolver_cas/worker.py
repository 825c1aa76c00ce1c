"""The worker loop: one JSON request a line on standard input, one JSON reply a line out.

Each operation imports what it needs when it is first asked for, since start-up time counts.
"""

import gc
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from typing import Any, BinaryIO, TextIO, get_args, get_type_hints

from .conventions import Conventions

Message = dict[str, Any]

_LONGEST_ERROR = 300
_OPTIONAL = {"matplotlib": "matplotlib", "flint": "python-flint", "z3": "z3-solver", "pint": "Pint"}

# Modules to import and requests to answer ahead of time. A real request waits for the step that is
# under way, so each is short, and what every request needs comes first.
_EQUATION = {"question": "solve x^2 - 5x + 6 = 0", "answer": "x = 2, 3"}
_REHEARSALS: dict[str, list[str | Message]] = {
    "solve": ["sympy", ".formula", {"op": "solve", **_EQUATION}],
    "check": ["sympy", ".checking", {"op": "check", **_EQUATION}],
    "steps": [".steps", {"op": "steps", "working": "2x = 4\nx = 2"}],
    "plot": ["numpy", "matplotlib", "matplotlib.figure", {"op": "solve", "question": "plot x^2"}],
}
_rehearsals: list[str | Message] = []
# One request is often followed at once by another, as a solve is by its check.
_QUIET_SECONDS = 0.25

# The formula engine checks its own answer, and the next request usually asks for that check.
_just_checked: dict[tuple[str, str, Conventions], Message] = {}


def _text(request: Message, field: str) -> str:
    value = request.get(field)
    if not isinstance(value, str):
        raise ValueError(f'the request needs the text field "{field}"')
    return value


def _optional_text(request: Message, field: str) -> str | None:
    return None if request.get(field) is None else _text(request, field)


def _conventions(request: Message) -> Conventions:
    chosen = request.get("conventions")
    if chosen is None:
        return Conventions()
    if not isinstance(chosen, dict):
        raise ValueError('"conventions" must be an object, such as {"log_base": "10"}')
    # Each field is `Literal[...] | None`.
    known = {key: get_args(get_args(hint)[0]) for key, hint in get_type_hints(Conventions).items()}
    for key, value in chosen.items():
        if key not in known:
            raise ValueError(f'there is no convention "{key}": use {", ".join(known)}')
        if value is not None and value not in known[key]:
            choices = " or ".join(map(json.dumps, known[key]))
            raise ValueError(f'the convention "{key}" must be {choices}, not {json.dumps(value)}')
    return Conventions(**chosen)


def _earlier(request: Message) -> list[str]:
    earlier = request.get("earlier") or []
    if not (isinstance(earlier, list) and all(isinstance(each, str) for each in earlier)):
        raise ValueError('"earlier" must be a list of questions')
    return earlier


def _solve(request: Message) -> Message:
    from .formula import Declined, solve

    question, conventions = _text(request, "question"), _conventions(request)
    earlier = _earlier(request)
    try:
        if earlier or any(word in question.lower() for word in ("let", "define", "设", "令")):
            from .formula.conversation import solve_in_turn

            solution = asdict(solve_in_turn(question, earlier, conventions))
        else:
            solution = asdict(solve(question, conventions))
    except Declined as declined:
        return {"status": "declined", "reason": str(declined)}
    _just_checked.clear()
    if solution["check"] is not None:
        _just_checked[solution["question"] or question, solution["answer"], conventions] = solution[
            "check"
        ]
    return {"status": "solved", **solution}


def _hint(request: Message) -> Message:
    from .formula import Declined
    from .formula.hints import hint

    question, working = _text(request, "question"), _optional_text(request, "working")
    given = request.get("given") or 0
    if type(given) is not int or given < 0:
        raise ValueError('"given" must be the number of hints so far, 0 or more')
    try:
        return {"status": "hint", "text": hint(question, working, given, _conventions(request))}
    except Declined as declined:
        return {"status": "declined", "reason": str(declined)}


def _check(request: Message) -> Message:
    from .checking import check

    question, answer = _text(request, "question"), _text(request, "answer")
    conventions, reply = _conventions(request), _optional_text(request, "reply")
    known = _just_checked.pop((question, answer, conventions), None)
    return known if known and not reply else asdict(check(question, answer, conventions, reply))


def _classify(request: Message) -> Message:
    from .checking.scope import classify

    return {"kind": classify(_text(request, "question"), _earlier(request), _conventions(request))}


def _steps(request: Message) -> Message:
    from .steps import check_steps

    working, question = _text(request, "working"), _optional_text(request, "question")
    return asdict(check_steps(working, question, _conventions(request)))


def _grade(request: Message) -> Message:
    from .grading import grade
    from .time_limit import OutOfTime

    tolerance = request.get("tolerance") or 0
    if type(tolerance) not in (int, float) or not 0 <= tolerance < 1:
        raise ValueError('"tolerance" must be a number from 0 to below 1')
    time_outs = OutOfTime.count
    result = grade(
        _text(request, "expected"),
        given=_optional_text(request, "given"),
        response=_optional_text(request, "response"),
        problem=_optional_text(request, "problem"),
        tolerance=tolerance,
        question_decides=request.get("question_decides") is True,
    )
    timed_out = OutOfTime.count != time_outs
    remarks = {"unreadable": result.unreadable, "note": result.note, "timed_out": timed_out}
    return {"correct": result.correct, "given": result.given} | {
        name: value for name, value in remarks.items() if value
    }


def _group(request: Message) -> Message:
    from .grading.grouping import groups_of

    answers = request.get("answers")
    if not (isinstance(answers, list) and all(isinstance(each, str) for each in answers)):
        raise ValueError('"answers" must be a list of texts')
    return {"groups": groups_of(answers, _optional_text(request, "problem") or "")}


def _warm_up(request: Message) -> Message:
    """Replies at once. The work is done while no request is waiting."""
    kinds = request.get("for")
    if not (isinstance(kinds, list) and all(kind in _REHEARSALS for kind in kinds)):
        raise ValueError(f'"for" must be a list of {", ".join(_REHEARSALS)}')
    _rehearsals[:] = [step for kind in kinds for step in _REHEARSALS[kind]]
    return {}


def _second_opinion(request: Message) -> Message:
    from .restatement import second_opinion

    restatement, answer = _text(request, "restatement"), _text(request, "answer")
    reply, conventions = _optional_text(request, "reply"), _conventions(request)
    ran_code = request.get("ran_code") is True

    def solver(question: str) -> str | None:
        from .formula import Declined, solve
        from .time_limit import OutOfTime, time_limit

        try:
            with time_limit(5):
                return solve(question, conventions).answer
        except (Declined, OutOfTime):
            return None

    asked = _optional_text(request, "problem") or ""
    return asdict(second_opinion(restatement, answer, reply, conventions, ran_code, solver, asked))


def _installed(distribution: str) -> str | None:
    """The version of an optional package, found without importing it."""
    from importlib import metadata

    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _versions(_: Message) -> Message:
    import platform

    from . import giac_program

    required = {name: import_module(name).__version__ for name in ("sympy", "mpmath", "lark")}
    optional = {name: _installed(distribution) for name, distribution in _OPTIONAL.items()}
    optional["giac"] = giac_program.version()
    return {"python": platform.python_version(), **required, **optional}


_OPERATIONS: dict[str, Callable[[Message], Message]] = {
    "solve": _solve,
    "check": _check,
    "grade": _grade,
    "group": _group,
    "warm_up": _warm_up,
    "classify": _classify,
    "steps": _steps,
    "hint": _hint,
    "second_opinion": _second_opinion,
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


def _rehearse(requests: BinaryIO, after: float) -> None:
    from select import select

    while _rehearsals and not select([requests], [], [], after)[0]:
        step, after = _rehearsals.pop(0), 0
        if isinstance(step, str):
            with suppress(Exception):  # The request that needs it will say what is wrong.
                import_module(step, __package__)
        else:
            reply_to(json.dumps(step))


def _rehearsing_between(requests: BinaryIO) -> Iterator[bytes]:
    for line in requests:
        is_planned = bool(_rehearsals)
        yield line
        if _rehearsals:
            _rehearse(requests, _QUIET_SECONDS if is_planned else 0)


def serve(requests: Iterable[bytes], replies: TextIO) -> None:
    for line in requests:
        if line.strip():
            print(json.dumps(reply_to(line)), file=replies, flush=True)


def main() -> None:
    # Importing SymPy makes a great many lasting objects; collecting among them is wasted time.
    gc.set_threshold(700_000)
    # Replies get a descriptor of their own, so that a library's stray print cannot corrupt them.
    with os.fdopen(os.dup(1), "w", encoding="ascii") as replies:
        os.dup2(2, 1)
        serve(_rehearsing_between(sys.stdin.buffer), replies)


if __name__ == "__main__":
    main()

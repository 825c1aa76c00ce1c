"""One solve, check or grade: the requests to a worker, and the result made of its replies.

The program does the same in src/cas/operations.cpp. Every verdict is the worker's own.
"""

import base64
import os
import time
from contextlib import suppress
from dataclasses import replace

from ._display import steps_text
from ._errors import Error, InvalidInput
from ._escapes import refuse_lost_backslash, warn_of_lost_backslash
from ._inputs import reply_of, required, text_of, working_of
from ._results import (
    Check,
    CheckResult,
    Failure,
    File,
    Grade,
    Run,
    Solution,
    Steps,
    from_json,
)
from ._settings import Settings
from ._workers import Message, pool


def failure(error: Error) -> Failure:
    return Failure(error.kind, str(error))


def unsolved(question: object, why: Failure) -> Solution:
    return Solution(
        id=os.urandom(8).hex(),
        problem=shown(question) or "",
        status="declined" if why.kind == "declined" else "failed",
        error=why,
    )


def shown(value: object) -> str | None:
    """An input as its result repeats it, even if it could not be used."""
    with suppress(InvalidInput):
        return text_of(value, "input") or None
    return None


def _ask(settings: Settings, **request: object) -> Message | Failure:
    """Only a Python that cannot run any worker is an exception."""
    try:
        reply = pool.call({**request, "conventions": settings.conventions}, settings)
    except Error as error:
        if error.kind == "python":
            raise
        return failure(error)
    if "error" in reply:
        return Failure("internal", f"SymPy could not finish: {reply['error']}.")
    return reply


def _check(question: str, answer: str, settings: Settings) -> Message:
    reply = _ask(settings, op="check", question=question, answer=answer)
    return {"detail": reply.message} if isinstance(reply, Failure) else reply


def _steps(question: str, working: str, settings: Settings) -> Steps | Failure:
    reply = _ask(settings, op="steps", question=question or None, working=working)
    return reply if isinstance(reply, Failure) else from_json(Steps, reply)


def _solution(question: str, reply: Message | Failure, settings: Settings) -> Solution:
    if isinstance(reply, Failure):
        return unsolved(question, reply)
    if reply["status"] != "solved":
        reason = reply["reason"] + ("" if reply["reason"].endswith((".", "?")) else ".")
        remedy = " A model can answer what the formula engine cannot: give model or provider."
        return unsolved(question, Failure("declined", reason + remedy))
    checked = {"detail": "There is no final answer to test."}
    if reply["answer"]:
        checked = reply["check"] or _check(reply["question"] or question, reply["answer"], settings)
    return Solution(
        id=os.urandom(8).hex(),
        problem=question,
        transcription=reply["question"] or None,
        status="solved",
        answer=reply["answer"] or None,
        answer_text=reply["answer_text"] or None,
        interpretation=reply["interpretation"] or None,
        text=reply["text"],
        check=from_json(Check, {**checked, "steps": reply["steps"]}),
        runs=[Run("python", reply["script"], reply["output"], 0)] if reply["script"] else [],
        files=[
            File(figure["name"], _content=base64.b64decode(figure["base64"]))
            for figure in reply["figures"]
        ],
    )


def solve(question: object, settings: Settings) -> Solution:
    refuse_lost_backslash(question, "question")
    asked, started = required(question, "question"), time.monotonic()
    solution = _solution(asked, _ask(settings, op="solve", question=asked), settings)
    return replace(solution, seconds=round(time.monotonic() - started, 3))


def check(question: object, answer: object, working: object, settings: Settings) -> CheckResult:
    if answer is None and working is None:
        raise InvalidInput("There is nothing to test. Give an answer, or a working.")
    refuse_lost_backslash(question, "question")
    warn_of_lost_backslash(answer, "answer")
    warn_of_lost_backslash(working, "working")
    needs_question = answer is not None or text_of(question, "question")
    asked = required(question, "question") if needs_question else ""
    claimed = None if answer is None else required(answer, "answer")
    lines = None if working is None else working_of(working)

    found = {} if claimed is None else _check(asked, claimed, settings)
    result = from_json(CheckResult, {**found, "problem": asked or None, "answer": claimed})
    if lines is None:
        return result
    steps = _steps(asked, lines, settings)
    if isinstance(steps, Failure):
        detail = f"{result.detail} The lines could not be tested. {steps.message}"
        return replace(result, detail=detail.lstrip())
    return replace(result, steps=steps, detail=result.detail or steps_text(steps.to_dict()))


def grade(
    expected: object,
    answer: object,
    problem: object,
    *,
    is_whole_reply: bool,
    tolerance: float,
    steps: bool,
    settings: Settings,
) -> Grade:
    refuse_lost_backslash(expected, "expected answer")
    refuse_lost_backslash(problem, "problem")
    side = "response" if is_whole_reply else "given"
    key, asked = text_of(expected, "expected answer"), text_of(problem, "problem")
    whole = reply_of(answer, "response" if is_whole_reply else "given answer")
    warn_of_lost_backslash(whole, "response" if is_whole_reply else "given answer")
    said = text_of(whole, side)
    if not (key or steps or isinstance(expected, str)):
        raise InvalidInput("The expected answer is missing. Give it as text or a number.")

    result = Grade()
    if key or not steps:
        request = {"expected": key, side: said, "problem": asked or None, "tolerance": tolerance}
        reply = _ask(settings, op="grade", **request)
        if isinstance(reply, Failure):
            result = Grade(key, None if is_whole_reply else said, error=reply)
        else:
            result = from_json(Grade, {**reply, "expected": key})
    if not steps:
        return result
    try:
        lines = _steps(asked, working_of(whole), settings) if said else Steps()
    except InvalidInput as error:
        lines = failure(error)
    if isinstance(lines, Steps):
        return replace(result, steps=lines)
    untested = Failure(lines.kind, f"The lines could not be tested. {lines.message}")
    return replace(result, error=result.error or untested)

"""The public functions."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from . import _operations
from ._errors import Error, InvalidInput
from ._inputs import Reply, Text, rows_of
from ._many import Row, checked_jobs, work_through
from ._operations import failure, shown, unsolved
from ._results import CheckResult, Grade, Solution
from ._settings import MEMORY, TIMEOUT, Conventions, Settings, checked_tolerance, settings_for
from ._workers import cores, pool

_JOBS = 8
_ABSENT: Any = ...  # None is an answer: that of a model which gave none.


def _solver(
    model: str | None,
    provider: str | None,
    base_url: str | None,
    options: Mapping[str, object] | None,
    settings: Settings,
) -> Callable[[object], Solution]:
    if (model, provider, base_url) != (None, None, None):
        from ._program import program_for

        return program_for(model, provider, base_url, options or {}, settings).solve
    if options:
        raise InvalidInput("options are for a model. Give model, provider or base_url too.")
    return partial(_operations.solve, settings=settings)


def solve(
    question: str,
    *,
    model: str | None = None,
    provider: str | None = None,
    base_url: str | None = None,
    options: Mapping[str, object] | None = None,
    conventions: Conventions | None = None,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
) -> Solution:
    """Solves a question, and checks the answer. If it cannot, see `status` and `error`.

    A model is used only if `model`, `provider` or `base_url` is given. That needs the mathsolver
    program, and `options` are more of its flags, as in {"max_tokens": 8000}.
    `timeout` in seconds and `memory` in MiB limit each calculation by SymPy.
    """
    settings = settings_for(timeout, memory, conventions)
    return _solver(model, provider, base_url, options, settings)(question)


def solve_many(
    questions: Iterable[str],
    *,
    model: str | None = None,
    provider: str | None = None,
    base_url: str | None = None,
    options: Mapping[str, object] | None = None,
    conventions: Conventions | None = None,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
    jobs: int = _JOBS,
) -> list[Solution]:
    """`solve` for each question, in order. One that cannot be used gets a failed result."""
    settings = settings_for(timeout, memory, conventions)
    solver = _solver(model, provider, base_url, options, settings)
    uses_model = (model, provider, base_url) != (None, None, None)

    def failed(row: Row, error: Error) -> Solution:
        solution = unsolved(row[0], failure(error))
        return replace(solution, engine="model", cost_usd=None) if uses_model else solution

    lanes = checked_jobs(jobs) if uses_model else _lanes(jobs)
    return work_through(rows_of(questions=questions), solver, failed, lanes, settings)


def check(
    question: str | None = None,
    answer: Text | None = None,
    *,
    working: str | None = None,
    conventions: Conventions | None = None,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
) -> CheckResult:
    """Tests anybody's answer against its question, or the lines of a working, or both.

    `verdict` is about the answer, and `steps` about the working, which needs no question.
    """
    return _operations.check(question, answer, working, settings_for(timeout, memory, conventions))


def check_many(
    question: Iterable[str | None] | str | None = None,
    answer: Iterable[Text | None] | Text | None = None,
    *,
    working: Iterable[str | None] | str | None = None,
    conventions: Conventions | None = None,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
    jobs: int = _JOBS,
) -> list[CheckResult]:
    """`check` along lists of one length, in order. A single value serves for every item.

    An item that cannot be used is `unchecked`, and its `detail` says why.
    """
    settings = settings_for(timeout, memory, conventions)
    if answer is None and working is None:
        raise InvalidInput("Give a list of questions, and a list of answers or workings beside it.")

    def unchecked(row: Row, error: Error) -> CheckResult:
        return CheckResult(detail=str(error), problem=shown(row[0]), answer=shown(row[1]))

    rows = rows_of(question=question, answer=answer, working=working)
    work = partial(_operations.check, settings=settings)
    return work_through(rows, work, unchecked, _lanes(jobs), settings)


def _grader(
    given: object, response: object, tolerance: float, steps: bool, settings: Settings
) -> Callable[[object, object, object], Grade]:
    if (given is _ABSENT) == (response is _ABSENT):
        raise InvalidInput(
            "After the expected answer, give either a bare answer, or a whole reply as response=."
        )
    if steps and response is _ABSENT:
        raise InvalidInput("steps tests the working in a whole reply. Give that as response=.")
    return partial(
        _operations.grade,
        is_whole_reply=given is _ABSENT,
        tolerance=checked_tolerance(tolerance),
        steps=steps,
        settings=settings,
    )


def grade(
    expected: Text | None,
    given: Text | None = _ABSENT,
    *,
    response: Reply | None = _ABSENT,
    problem: str | None = None,
    tolerance: float = 0,
    steps: bool = False,
    conventions: Conventions | None = None,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
) -> Grade:
    """Compares an answer with the expected one by meaning.

    `given` is a bare answer. In `response`, a model's whole reply, the answer is found first.
    `problem` lets choices and other right answers count. `tolerance` is relative, for decimals.
    `steps` also tests the lines of the reply, under `conventions`; `expected` may then be None.
    """
    grader = _grader(given, response, tolerance, steps, settings_for(timeout, memory, conventions))
    return grader(expected, response if given is _ABSENT else given, problem)


def grade_many(
    expected: Iterable[Text | None] | Text | None,
    given: Iterable[Text | None] | Text | None = _ABSENT,
    *,
    response: Iterable[Reply | None] | str | None = _ABSENT,
    problem: Iterable[str | None] | str | None = None,
    tolerance: float = 0,
    steps: bool = False,
    conventions: Conventions | None = None,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
    jobs: int = _JOBS,
) -> list[Grade]:
    """`grade` along lists of one length, in order. A single value serves for every item.

    An item that cannot be used has an `error`, and `correct` is None.
    """
    settings = settings_for(timeout, memory, conventions)
    grader = _grader(given, response, tolerance, steps, settings)

    def ungraded(row: Row, error: Error) -> Grade:
        return Grade(shown(row[0]), error=failure(error))

    answers = {"response": response} if given is _ABSENT else {"given": given}
    rows = rows_of(expected=expected, **answers, problem=problem)
    return work_through(rows, grader, ungraded, _lanes(jobs), settings)


def _lanes(jobs: int) -> int:
    return min(checked_jobs(jobs), cores())


def close() -> None:
    """Ends the idle workers, to free their memory. The next call starts another."""
    pool.close()

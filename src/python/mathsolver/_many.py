"""Works through a list on several threads, and keeps its order."""

import threading
import warnings
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any, TypeVar

from ._errors import Error, InvalidInput
from ._processes import POLL_SECONDS
from ._settings import Settings

Result = TypeVar("Result")
Row = tuple[Any, ...]


def checked_jobs(jobs: Any) -> int:
    if not (isinstance(jobs, Integral) and int(jobs) >= 1):
        raise InvalidInput(f"jobs must be a whole number, 1 or more, not {jobs!r}.")
    return int(jobs)


def work_through(
    rows: Sequence[Row],
    work: Callable[..., Result],
    in_its_place: Callable[[Row, Error], Result],
    jobs: int,
    settings: Settings,
) -> list[Result]:
    """A row that raises an Error gets `in_its_place`, unless no row could ever succeed."""
    results: dict[int, Result] = {}
    refused: dict[int, Error] = {}
    fatal: list[BaseException] = []
    waiting = list(reversed(range(len(rows))))

    def take() -> int | None:
        try:
            return None if settings.cancelled.is_set() else waiting.pop()
        except IndexError:
            return None

    def lane(done: threading.Event) -> None:
        try:
            while (index := take()) is not None:
                try:
                    results[index] = work(*rows[index])
                except Error as error:
                    if error.kind == "python":
                        raise
                    results[index], refused[index] = in_its_place(rows[index], error), error
        except BaseException as error:
            fatal.append(error)
            settings.cancelled.set()
        finally:
            done.set()

    # Events, since an interrupted Thread.join takes a running thread for finished before 3.13.
    lanes: list[threading.Event] = []
    try:
        for _ in range(min(jobs, len(rows))):
            done = threading.Event()
            threading.Thread(target=lane, args=[done], name="mathsolver-lane", daemon=True).start()
            lanes.append(done)
        for done in lanes:
            while not done.wait(POLL_SECONDS):
                pass
    finally:
        settings.cancelled.set()
        for done in lanes:
            done.wait()
    if fatal:
        raise fatal[0]
    if refused:
        first = min(refused)
        warnings.warn(
            f"{len(refused)} of {len(rows)} items could not be used. At index {first}: "
            f"{refused[first]}",
            stacklevel=3,
        )
    return [results[index] for index in range(len(rows))]

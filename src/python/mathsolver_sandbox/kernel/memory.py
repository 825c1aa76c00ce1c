"""Lets code that has used all of its address space be told so, and keep its variables.

With no memory at all Python cannot print a traceback, and may loop for ever while it unwinds. So
the code runs under a slightly lower soft limit, which is lifted as soon as it ends.
"""

import os
import signal
from collections.abc import Callable
from functools import partial
from multiprocessing.process import BaseProcess
from resource import RLIM_INFINITY, RLIMIT_AS, getrlimit, setrlimit
from threading import Thread
from typing import NoReturn

_RESERVE_BYTES = 8 << 20
_CHILD_RAN_OUT = signal.SIGUSR2


def _lift(limits: tuple[int, int]) -> None:
    try:  # noqa: SIM105 (suppress() would take memory)
        setrlimit(RLIMIT_AS, limits)
    except ValueError:  # The code has lowered the hard limit.
        pass


def _attempt(work: Callable[[], object], limits: tuple[int, int]) -> None:
    """Must stay short: to unwind from late in a long function takes memory."""
    try:
        work()
    except MemoryError:
        _lift(limits)
        raise


class Reserve:
    """Made once, in the process that runs the code."""

    def __init__(self) -> None:
        self._limits = getrlimit(RLIMIT_AS)
        self._watch_children()
        self._watch_threads()

    def run(self, work: Callable[[], object]) -> None:
        """Must stay short, as `_attempt` must."""
        self._lower()
        try:
            work()
        finally:
            _lift(self._limits)
            signal.signal(_CHILD_RAN_OUT, signal.SIG_IGN)

    def _lower(self) -> None:
        signal.signal(_CHILD_RAN_OUT, _raise_for_child)
        soft, hard = self._limits = getrlimit(RLIMIT_AS)
        if soft != RLIM_INFINITY and soft > _RESERVE_BYTES:
            setrlimit(RLIMIT_AS, (soft - _RESERVE_BYTES, hard))

    def _watch_threads(self) -> None:
        run = Thread.run

        def run_with_reserve(thread: Thread) -> None:
            _attempt(partial(run, thread), self._limits)

        Thread.run = run_with_reserve  # type: ignore[method-assign, assignment]

    def _watch_children(self) -> None:
        """A multiprocessing pool would wait for ever for a worker that died of it."""
        run, parent = BaseProcess.run, os.getpid()

        def run_and_tell(process: BaseProcess) -> None:
            try:
                _attempt(partial(run, process), self._limits)
            except MemoryError:
                os.kill(parent, _CHILD_RAN_OUT)
                raise

        BaseProcess.run = run_and_tell  # type: ignore[method-assign, assignment]


def _raise_for_child(*_: object) -> NoReturn:
    raise MemoryError("a child process ran out of memory")

"""A time limit on one calculation, for SymPy calls that may never return.

It counts processor time, so that a busy machine gives the same answers as an idle one.
"""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# The alarm repeats, because a bare `except` inside a library can swallow a single one.
_REPEAT_SECONDS = 0.25


class OutOfTime(Exception):
    """The body of a `time_limit` ran out of time."""

    count = 0
    """Of all so far. It tells a cache that a result may be different on a faster day."""

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        OutOfTime.count += 1


class _Alarm(BaseException):
    """Not an Exception, so that it passes through the libraries' own handlers."""


class _IntervalTimer:
    """The kernel's timer of processor time."""

    def __init__(self) -> None:
        self.signal = signal.SIGPROF

    def left(self) -> float:
        return signal.getitimer(signal.ITIMER_PROF)[0]

    def set(self, seconds: float) -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds, _REPEAT_SECONDS if seconds else 0)


class _ThreadTimer:
    """For Windows, which has no such timer. It cannot ring during one long call into C."""

    def __init__(self) -> None:
        self.signal = signal.SIGTERM  # Windows never sends it.
        self._due: float | None = None
        self._changed = threading.Condition(threading.Lock())
        threading.Thread(target=self._watch, daemon=True).start()

    def left(self) -> float:
        due = self._due
        return 0 if due is None else max(due - time.process_time(), 1e-6)

    def set(self, seconds: float) -> None:
        with self._changed:
            self._due = time.process_time() + seconds if seconds else None
            self._changed.notify()

    def _watch(self) -> None:
        with self._changed:
            while True:
                if self._due is not None and time.process_time() >= self._due:
                    self._due = time.process_time() + _REPEAT_SECONDS
                    _thread.interrupt_main(self.signal)
                self._changed.wait(None if self._due is None else max(self.left(), 0.005))


_timer = _IntervalTimer() if hasattr(signal, "setitimer") else _ThreadTimer()


def _imports_under_way(frame: FrameType | None) -> int:
    """An import that is cut short leaves a library half loaded, so the alarm waits for it."""
    count = 0
    while frame is not None:
        count += frame.f_code.co_name == "_find_and_load"
        frame = frame.f_back
    return count


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises OutOfTime if the body takes longer. Limits nest; off the main thread there is none."""
    outer_left = _timer.left()
    if threading.current_thread() is not threading.main_thread() or 0 < outer_left <= seconds:
        yield
        return

    def ring(_: int, frame: FrameType | None) -> None:
        if is_running and _imports_under_way(frame) <= depth:
            raise _Alarm

    depth = _imports_under_way(sys._getframe())
    started = time.process_time()
    is_running = False
    outer_handler = signal.signal(_timer.signal, ring)
    _timer.set(seconds)
    try:
        is_running = True
        yield
    except _Alarm:
        raise OutOfTime(f"no result within {seconds:g} seconds") from None
    finally:
        is_running = False
        _timer.set(0)
        signal.signal(_timer.signal, outer_handler)
        if outer_left:
            _timer.set(max(outer_left - (time.process_time() - started), 1e-3))

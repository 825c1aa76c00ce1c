"""A pool of the workers that the program uses, with their limits enforced from outside."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from ._errors import Error
from ._processes import POLL_SECONDS, Child, starting
from ._settings import Settings

Message = dict[str, Any]

_HERE = os.path.dirname(os.path.abspath(__file__))
# Generous, since a first start compiles byte code.
_START_SECONDS = 120
# Under a shorter limit than this, a worker first loads SymPy off the clock. Otherwise each new
# worker might be killed while it does so, and no request would ever be answered.
_SHORT_SECONDS = 30
_WARM_UPS: dict[str, Message] = {
    "solve": {"question": "solve x^2 = 2"},
    "check": {"question": "solve x^2 = 2", "answer": "1.4"},
    "steps": {"working": "2(x + 1) = 2x + 2"},
    "grade": {"expected": "(x + 1)^2", "given": "x^2 + 2x + 1"},
}
# No credential is among them.
_INHERITED = (
    *("PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "MPLCONFIGDIR", "LD_LIBRARY_PATH"),
    *("DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"),
    *("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"),
)
_FIXED = {"OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "MPLBACKEND": "Agg"}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _search_path() -> list[str]:
    """The caller's, with its own folders last, so that a stray sympy.py is not imported."""
    script = getattr(sys.modules.get("__main__"), "__file__", None) or ""
    own = {os.path.dirname(os.path.realpath(script)) if script else "", os.path.realpath("")}
    folders = [os.path.realpath(entry) for entry in sys.path if isinstance(entry, str)]
    return sorted(folders, key=lambda folder: folder in own)


def _unusable(reason: object) -> Error:
    return Error(
        f"The Python {sys.executable} cannot run mathsolver's workers ({reason}). They need an "
        "ordinary interpreter, and the packages that pip installs with mathsolver.",
        "python",
    )


class _Worker:
    """A thread does its I/O, since Windows cannot wait on a pipe with a time limit."""

    def __init__(self, memory: int) -> None:
        if getattr(sys, "frozen", False) or not sys.executable:
            raise _unusable("it is built into an application")
        command = [sys.executable, "-I", "-X", "utf8", os.path.join(_HERE, "_worker_main.py")]
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        streams = (subprocess.PIPE, subprocess.PIPE, subprocess.DEVNULL)
        self.memory = memory
        self._watched: Any = None
        self._warm: set[str] = set()
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        try:
            self._child = Child(command, environment | _FIXED, streams)
        except OSError as error:
            raise _unusable(error) from None
        self._thread = threading.Thread(target=self._relay, name="mathsolver-worker", daemon=True)
        self._thread.start()

    def _relay(self) -> None:
        requests, replies = self._child.process.stdin, self._child.process.stdout
        assert requests and replies
        with suppress(OSError):
            while unsent := memoryview(self._requests.get()):
                while unsent:
                    unsent = unsent[requests.write(unsent) :]
                pieces = [replies.read(1 << 16)]
                while pieces[-1] and not pieces[-1].endswith(b"\n"):
                    pieces.append(replies.read(1 << 16))
                self._replies.put(b"".join(pieces))
        self._replies.put(b"")

    def _exchange(self, request: Message, seconds: float, settings: Settings) -> Message:
        self._requests.put(json.dumps(request).encode() + b"\n")
        deadline = time.monotonic() + seconds
        while True:
            try:
                line = self._replies.get(timeout=min(POLL_SECONDS, seconds))
                break
            except queue.Empty:
                settings.raise_if_cancelled()
            if time.monotonic() >= deadline:
                raise Error(f"SymPy did not finish within {seconds:g} s. Raise timeout.", "timeout")
            if self._resident_size() > self.memory << 20:
                raise Error(f"SymPy needed more than {self.memory} MiB. Raise memory.")
        with suppress(ValueError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        raise Error("SymPy's process ended unexpectedly. If it ran out of memory, raise memory.")

    def _resident_size(self) -> int:
        if self._watched is not None:
            import psutil

            with suppress(psutil.Error):
                return int(self._watched.memory_info().rss)
        return 0

    def _greet(self, settings: Settings) -> None:
        try:
            with starting:  # A fork in the middle of an import could never finish it.
                import psutil
            order = {"path": _search_path(), "memory": self.memory}
            greeting = self._exchange(order, _START_SECONDS, settings)
        except ImportError as error:
            raise _unusable(error) from None
        except Error:
            raise _unusable("it did not start") from None
        if "error" in greeting:
            raise _unusable(greeting["error"])
        try:
            self._watched = psutil.Process(greeting["pid"])
        except psutil.Error as error:
            raise _unusable(error) from None

    def call(self, request: Message, settings: Settings) -> Message:
        """After an exception, the worker is of no more use."""
        if self._watched is None:
            self._greet(settings)
        operation = request["op"]
        if settings.timeout < _SHORT_SECONDS and operation not in self._warm:
            self._exchange({"op": operation, **_WARM_UPS[operation]}, _START_SECONDS, settings)
            self._warm.add(operation)
        return self._exchange(request, settings.timeout, settings)

    def is_alive(self) -> bool:
        return self._child.process.poll() is None

    def stop(self) -> None:
        self._requests.put(b"")
        self._child.end()
        self._thread.join()
        self._child.close()


class _Pool:
    """Up to one worker a core, each started when first needed."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._places = threading.Semaphore(cores())
        self._idle: list[_Worker] = []

    def _next_idle(self) -> _Worker | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _take(self, memory: int) -> _Worker:
        while worker := self._next_idle():
            if worker.memory == memory and worker.is_alive():
                return worker
            worker.stop()
        return _Worker(memory)

    def call(self, request: Message, settings: Settings) -> Message:
        while not self._places.acquire(timeout=POLL_SECONDS):
            settings.raise_if_cancelled()
        worker = None
        try:
            worker = self._take(settings.memory)
            reply = worker.call(request, settings)
            answered, worker = worker, None
            self._idle.append(answered)
            return reply
        finally:
            self._places.release()
            if worker:  # With a request outstanding, it would give its reply to the wrong caller.
                worker.stop()

    def close(self) -> None:
        while worker := self._next_idle():
            worker.stop()


pool = _Pool()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=pool.forget)

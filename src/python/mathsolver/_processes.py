"""Child processes that never outlive this one, and that a fork of this one leaves alone."""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, Any

POLL_SECONDS = 0.05
"""Waits are cut into these, since Windows does not interrupt a wait for a lock."""

# The guard is a process of its own: a thread of the child could not run while a calculation in C
# holds the interpreter's lock. Its input ends when this process does, however that comes about.
_GUARD = "import os; os.read(0, 1); getattr(os, 'killpg', os.kill)({pid}, {signal})"
_KILL, _TERMINATE = 9, 15
_GRACE_SECONDS = 30

# Out of the terminal's reach, so that only this process sees Ctrl-C.
_DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}

starting = threading.RLock()
"""A fork waits for this, or it would keep the pipes of a child that is not yet listed."""
_children: set["Child"] = set()

Stream = int | IO[bytes]


class Child:
    """With `cleans_up`, it is asked to end before it is killed."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        streams: tuple[Stream, Stream, Stream],
        cleans_up: bool = False,
    ) -> None:
        def start(words: Sequence[str], *to: Stream) -> subprocess.Popen[bytes]:
            # A buffered pipe has a lock, which a fork could inherit in the held state.
            return subprocess.Popen(
                words, 0, stdin=to[0], stdout=to[1], stderr=to[2], env=environment, **_DETACHED
            )

        self._cleans_up = cleans_up
        with starting:
            self.process = start(command, *streams)
            self._processes = [self.process]
            _children.add(self)
            code = _GUARD.format(pid=self.process.pid, signal=_TERMINATE if cleans_up else _KILL)
            guard = [sys.executable, "-I", "-S", "-c", code]
            try:
                nowhere = subprocess.DEVNULL
                self._processes.append(start(guard, subprocess.PIPE, nowhere, nowhere))
            except BaseException:
                self.end()
                self.close()
                raise

    def end(self) -> None:
        """Returns once it has gone, with whatever it started."""
        try:
            if self._cleans_up:
                self.process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(_GRACE_SECONDS)
        finally:
            if self.process.returncode is None and hasattr(os, "killpg"):
                with suppress(OSError):
                    os.killpg(self.process.pid, _KILL)
            for process in self._processes:
                process.kill()
            for process in self._processes:
                process.wait()

    def close(self) -> None:
        """Closes the pipes, which no thread may still be using."""
        for process in self._processes:
            for pipe in filter(None, (process.stdin, process.stdout)):
                pipe.close()
        _children.discard(self)

    def disown(self) -> None:
        for process in self._processes:
            process.returncode = 0  # It is not ours to wait for, or to signal.
        self.close()


def _disown_all() -> None:
    starting.release()
    for child in list(_children):
        child.disown()


@atexit.register
def _end_all() -> None:
    for child in list(_children):
        child.end()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=starting.acquire, after_in_parent=starting.release, after_in_child=_disown_all
    )

"""Holds the sandbox to its limits, and names the one that was hit."""

import os
import re
import resource
import signal
import time
from contextlib import suppress

from . import usage

_MIB = 1 << 20
_ROOM_TO_CLEAR_UP = 256 << 10
_LAST_CHARACTERS = 8000  # A crash is followed by a list of Python's extension modules.
# With less address space than this left, malloc cannot grow its heap.
_LEAST_ROOM = 256 << 10
_STARVED_SECONDS = 1.0
_DYING_SECONDS = 5
_ONLY_THIS_THREAD = 0x20000000  # __WNOTHREAD
# Lets code cross the limit and be stopped. At the kernel's limit no command could start any more.
_SPARE_TASKS = 8

# How programs report the kernel's refusal.
_SIGNS = {
    "memory": (
        *("MemoryError", "Cannot allocate memory", "cannot allocate", "bad_alloc"),
        *("memory exhausted", "Memory allocation", "failed to map segment", "Out of memory"),
        "Unable to allocate",
    ),
    "disk": ("File too large", "File size limit exceeded"),
    "processes": (
        *("fork: retry", "fork: Resource", "Cannot fork", "can't start new thread"),
        "BlockingIOError: [Errno 11]",
    ),
}
# The end of a traceback, or what is left of one when there is no memory to print it.
_UNCAUGHT_MEMORY_ERROR = re.compile(
    r"^(  .*\n[\w.]*MemoryError\b|MemoryError\n\nDuring handling)", re.MULTILINE
)


def _has_no_room(pid: str, size: int) -> bool:
    with suppress(OSError):
        return resource.prlimit(int(pid), resource.RLIMIT_AS)[0] - size < _LEAST_ROOM
    return False


def _reap_orphans() -> None:
    """They are given to the main thread. Other threads wait for their own children."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG | _ONLY_THIS_THREAD)[0]:
            pass


class Limits:
    def __init__(self, memory: int, disk: int, processes: int) -> None:
        """Sizes are in MiB."""
        self._memory, self._disk, self._processes = memory * _MIB, disk * _MIB, processes
        self._names = {
            "memory": f"the sandbox's memory limit of {memory} MiB",
            "disk": f"the sandbox's disk limit of {disk} MiB",
            "processes": f"the sandbox's process limit of {processes}",
        }
        # A named sandbox may have been filled under a higher limit, and must not lose that.
        self._disk_allowed = max(self._disk, usage.disk() + 2 * _ROOM_TO_CLEAR_UP)
        self._starved_since: dict[str, float] = {}
        self.breaches: list[str] = []
        """Each limit for which everything was killed, in order."""

    def impose(self) -> None:
        """On this process, and so on all that it starts."""
        for kind, wanted in (
            (resource.RLIMIT_AS, self._memory),
            (resource.RLIMIT_FSIZE, self._disk),
            (resource.RLIMIT_NPROC, self._processes + _SPARE_TASKS),
            (resource.RLIMIT_CORE, 0),
        ):
            ceiling = resource.getrlimit(kind)[1]
            value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
            resource.setrlimit(kind, (value, value))

    def enforce(self) -> None:
        """Kills every other process if together they are over a limit. Only on the main thread."""
        _reap_orphans()
        found = usage.processes()
        if found.tasks > self._processes:
            self._stop_everything("processes")
        elif found.memory_exceeds(self._memory) or self._one_is_stuck(found):
            self._stop_everything("memory")
        if usage.disk() + found.nameless_on_disk > self._disk_allowed:
            self._stop_everything("disk")
            usage.free_disk(usage.disk() - self._disk_allowed + _ROOM_TO_CLEAR_UP)

    def _one_is_stuck(self, found: usage.Processes) -> bool:
        """Python can loop for ever when it has no memory with which to raise MemoryError."""
        self._starved_since = {
            pid: self._starved_since.get(pid, seconds)
            for pid, (size, seconds) in found.sizes.items()
            if _has_no_room(pid, size)
        }
        spent = (found.sizes[pid][1] - since for pid, since in self._starved_since.items())
        return any(seconds >= _STARVED_SECONDS for seconds in spent)

    def _stop_everything(self, limit: str) -> None:
        assert os.getpid() == 1, "only the first process of a sandbox may do this"
        self.breaches.append(self._names[limit])
        doomed = set(usage.processes().ids)
        with suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)
        # Until they are gone they still count, and the next command would be blamed for them.
        # One may stay: Python's keeper, while the thread that started it is waiting for us.
        deadline = time.monotonic() + _DYING_SECONDS
        while len(doomed & set(usage.processes().ids)) > 1 and time.monotonic() < deadline:
            time.sleep(0.01)
            _reap_orphans()

    def diagnose(self, output: str, exit_code: int) -> str:
        """The limit that made a command fail, if its last words tell."""
        if exit_code == 128 + signal.SIGXFSZ:
            return self._names["disk"]
        ending = output[-_LAST_CHARACTERS:]
        if not exit_code:  # A child may have died of it.
            return self._names["memory"] if _UNCAUGHT_MEMORY_ERROR.search(ending) else ""
        hit = (limit for limit, signs in _SIGNS.items() if any(sign in ending for sign in signs))
        return self._names.get(next(hit, ""), "")

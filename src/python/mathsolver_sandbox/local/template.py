"""A warm Python, confined by bubblewrap, which is forked into new namespaces for each sandbox.

It has no folder of the host's that can be written, and all that it is ever sent is a socket, from
which it does not read. So every fork starts from the same state, in which no problem had a part.
"""

import fcntl
import json
import os
import signal
import socket
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from .. import operations
from ..forking import fork, silence
from ..kernel import spare
from ..kernel.keeper import keep
from ..kernel.preload import load
from ..protocol import Message
from . import linux, namespaces, seccomp

Supervise = Callable[[Message, socket.socket, Callable[[], None]], NoReturn]

_LONGEST_SETTINGS = 4096


def _can_nest() -> bool:
    def attempt() -> None:
        namespaces.unshare()
        os._exit(os.waitpid(fork(lambda: namespaces.confine({})), 0)[1] != 0)

    return os.waitpid(fork(attempt), 0)[1] == 0


def _open_files(control: int) -> dict[int, int]:
    """The offset in each file that the libraries keep open, such as fonts.

    Raises if they hold anything else that a fork would share rather than copy.
    """
    with open("/proc/self/maps") as maps:
        if any(line.split()[1] in ("rw-s", "rwxs") for line in maps):
            raise RuntimeError("a library has shared memory")
    if len(os.listdir("/proc/self/task")) > 1:
        raise RuntimeError("a library has started a thread")
    offsets = {}
    for number in set(map(int, os.listdir("/proc/self/fd"))) - {0, 1, 2, control}:
        if os.path.lexists(f"/proc/self/fd/{number}"):  # The listing had one of its own.
            is_file = stat.S_ISREG(os.fstat(number).st_mode)
            is_fixed = is_file and os.fstatvfs(number).f_flag & os.ST_RDONLY
            if not is_fixed or fcntl.fcntl(number, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY:
                raise RuntimeError("a library holds something that can be written")
            offsets[number] = os.lseek(number, 0, os.SEEK_CUR)
    return offsets


def _reopen(offsets: dict[int, int]) -> None:
    """Forks would otherwise move each other's place in these files."""
    for number, offset in offsets.items():
        if os.path.lexists(path := f"/proc/self/fd/{number}"):  # Matplotlib closes some in a fork.
            own = os.open(path, os.O_RDONLY)
            os.lseek(own, offset, os.SEEK_SET)
            os.dup2(own, number, inheritable=False)
            os.close(own)


class _Template:
    def __init__(self, control: socket.socket, supervise: Supervise) -> None:
        self._control, self._supervise = control, supervise
        operations.import_all()
        seccomp.program()
        self._libraries = load(rehearse=True)
        self._offsets = _open_files(control.fileno())

    def serve(self) -> None:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        self._control.send(b"ready")
        while lifelines := socket.recv_fds(self._control, 1, 1)[1]:
            # If no fork comes of it, the monitor finds the lifeline closed, and does without.
            with socket.socket(fileno=lifelines[0]) as lifeline, suppress(OSError):
                fork(partial(self._leave, lifeline))

    def _leave(self, lifeline: socket.socket) -> None:
        self._control.close()
        namespaces.unshare()
        fork(partial(self._become_sandbox, lifeline))

    def _become_sandbox(self, lifeline: socket.socket) -> None:
        lifeline.set_inheritable(False)
        _reopen(self._offsets)
        settings, descriptors = socket.recv_fds(lifeline, _LONGEST_SETTINGS, 3)[:2]
        application, home, temporary = descriptors
        for number in (0, 1):
            os.dup2(application, number)
        os.close(application)
        silence(2)
        namespaces.confine({os.environ["HOME"]: home, "/tmp": temporary})
        pidfd = linux.own_pidfd()
        socket.send_fds(lifeline, [b"\0"], [pidfd])
        os.close(pidfd)

        def leave_supervisor() -> None:
            lifeline.close()
            linux.set_inspectable(True)  # Or its memory and its files could not be measured.

        start_keeper = partial(spare.start, leave_supervisor, partial(keep, self._libraries))
        self._supervise(json.loads(settings), lifeline, start_keeper)


def main(supervise: Supervise) -> None:
    """Process 1 only reaps, so that the sandboxes that are at work survive the template's death."""
    with socket.socket(fileno=int(sys.argv[1])) as control:
        if not _can_nest():
            return
        fork(lambda: _Template(control, supervise).serve())
    with suppress(ChildProcessError):
        while True:
            os.wait()

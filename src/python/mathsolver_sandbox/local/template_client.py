"""On the host: has the template forked into one sandbox.

The template is sent only one end of a socket pair, the lifeline. The sandbox's folders, its limits
and its socket to the application go over that, and so reach only the fork.
"""

import os
import socket
from contextlib import suppress

from ..forking import fork
from ..protocol import Message, encode
from . import linux, privileges
from .hangup import await_readable

_FOLDERS = ("home", "tmp")


def _send_folders(lifeline: socket.socket, workspace: str, limits: Message) -> None:
    """In a child, since only namespaces of its own let a process make mounts."""
    os.chdir(workspace)  # Root loses its right to pass through others' folders.
    linux.unshare(linux.NEW_USERS | linux.NEW_MOUNTS)
    mounts = [linux.detached_mount(name) for name in _FOLDERS]
    socket.send_fds(lifeline, [encode(limits)], [0, *mounts])


def can_send_folders() -> bool:
    def attempt() -> None:
        linux.unshare(linux.NEW_USERS | linux.NEW_MOUNTS)
        linux.detached_mount("/proc/self")

    return os.waitpid(fork(attempt), 0)[1] == 0


def run(template: socket.socket, workspace: str, limits: Message) -> bool:
    """Returns when the sandbox has ended. False if it could not start, and has read nothing."""
    privileges.hand_over([os.path.join(workspace, name) for name in _FOLDERS])
    lifeline, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with lifeline:
        try:
            with template, theirs:
                if os.waitpid(fork(lambda: _send_folders(lifeline, workspace, limits)), 0)[1] != 0:
                    return False
                socket.send_fds(template, [b"\0"], [theirs.fileno()])
            if not await_readable(lifeline.fileno(), grace=0):
                return True
            started = socket.recv_fds(lifeline, 1, 1)[1]
        except ConnectionError:
            return False
        # Unlike a socket's end, a pidfd tells when the kernel has killed all that was inside.
        for pidfd in started:
            if not await_readable(pidfd, privileges.GRACE_SECONDS):
                with suppress(OSError):
                    linux.kill(pidfd)
                await_readable(pidfd, privileges.GRACE_SECONDS)
        return bool(started)

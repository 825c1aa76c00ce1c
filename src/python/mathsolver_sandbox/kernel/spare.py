"""A keeper that is forked in advance, from a process that has the libraries already.

It serves the first conversation that wants Python. Any other keeper starts as a program, since by
then the process has threads, and cannot safely fork.
"""

import json
import os
import socket
from collections.abc import Callable

from ..forking import fork, silence

_LONGEST_VARIABLES = 1 << 16
_waiting: list[socket.socket] = []


def start(prepare: Callable[[], None], keep: Callable[[int], None]) -> None:
    """The fork loses its standard streams, calls `prepare`, and waits for a listener to `keep`."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)

    def wait_and_keep() -> None:
        ours.close()
        silence(0, 1, 2)
        prepare()
        os.setsid()
        with theirs:
            variables, listeners = socket.recv_fds(theirs, _LONGEST_VARIABLES, 1)[:2]
        os.environ.update(json.loads(variables))
        keep(listeners[0])

    with theirs:
        fork(wait_and_keep)
    _waiting.append(ours)


def take(listener: socket.socket, variables: dict[str, str]) -> bool:
    """False if there is none, or it has been killed."""
    try:
        with _waiting.pop() as channel:
            socket.send_fds(channel, [json.dumps(variables).encode()], [listener.fileno()])
    except (IndexError, OSError):
        return False
    return True

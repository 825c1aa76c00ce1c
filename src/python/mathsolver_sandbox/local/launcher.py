"""On the host: serves one Solver, by forking a monitor for each socket that it is sent.

It reads nothing from those sockets. It ends once its input has closed and its children have ended.
"""

import os
import signal
import socket
from contextlib import suppress

from ..forking import fork, silence
from ..protocol import Message, encode
from . import monitor

_WANTS_TEMPLATE = b"t"
_MOST_FAILED_STARTS = 3


class _Template:
    """The socket to a template, which is started when first wanted and again if it dies."""

    def __init__(self, setup: monitor.Setup) -> None:
        self._setup = setup
        self._control: socket.socket | None = None
        self._failed_starts = 0

    def _is_alive(self) -> bool:
        while self._control:
            try:
                if self._control.recv(16, socket.MSG_DONTWAIT):
                    self._failed_starts = 0
                else:
                    self.close()
            except BlockingIOError:
                return True
            except ConnectionResetError:
                pass  # What it had said comes next.
        return False

    def control(self, private: socket.socket) -> socket.socket | None:
        """None where it cannot start, as where namespaces cannot be nested."""
        if not self._is_alive() and self._failed_starts < _MOST_FAILED_STARTS:
            self._failed_starts += 1  # Until it says that it is ready.
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)

            def start() -> None:
                self.close()
                private.close()
                silence(0, 1)
                monitor.keep_template(self._setup, theirs.detach())

            with theirs:
                fork(start)
        return self._control

    def close(self) -> None:
        if self._control:
            self._control.close()
        self._control = None


def _start_monitor(
    setup: monitor.Setup, template: _Template, connection: socket.socket, shares: bool
) -> None:
    control = template.control(connection) if shares else None

    def start() -> None:
        for number in (0, 1):
            os.dup2(connection.fileno(), number)
        connection.close()
        if not control:
            template.close()
        monitor.main(setup, control)

    fork(start)


def main(settings: Message, archive: str) -> None:
    setup = monitor.Setup(archive, settings["packages"], settings["cache"])
    template = _Template(setup)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel reaps them.
    application = socket.socket(fileno=0)
    with suppress(ConnectionError):
        os.write(1, encode({}))
        while (received := socket.recv_fds(application, 1, 1))[0]:
            for descriptor in received[1]:
                # If no process can be started, the application finds its socket closed.
                with socket.socket(fileno=descriptor) as connection, suppress(OSError):
                    _start_monitor(setup, template, connection, received[0] == _WANTS_TEMPLATE)
    template.close()
    with suppress(ChildProcessError):
        os.wait()

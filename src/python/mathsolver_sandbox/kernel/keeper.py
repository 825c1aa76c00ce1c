"""The warm process, and the workers that it forks."""

import faulthandler
import json
import os
import select
import signal
import socket
import sys
from contextlib import suppress

from ..forking import fork
from ..protocol import encode
from ..shell import shell_status
from .cell import Interpreter
from .figures import Figures
from .preload import Libraries

_POLL_SECONDS = 2


def _serve_call(connection: socket.socket, interpreter: Interpreter) -> bool:
    """False if the client left without sending code, as one that only warms up does."""
    try:
        pipes = socket.recv_fds(connection, 1, 1)[1]
        with connection.makefile("rb") as requests:
            code = json.loads(requests.readline())["code"]
    except (OSError, ValueError):
        return False
    with open(pipes[0], "wb") as pipe, open(os.devnull, "wb") as nowhere:
        for number in (1, 2):
            os.dup2(pipe.fileno(), number)
        worker = os.getpid()
        ending = interpreter.run(code)
        if os.getpid() != worker:  # The code forked, and this is its child.
            os._exit(ending["exit_code"])
        for number in (1, 2):
            os.dup2(nowhere.fileno(), number)
    with suppress(OSError):
        connection.sendall(encode(ending))
    return True


def _work(keeper: socket.socket, figures: Figures) -> None:
    os.setpgid(0, 0)
    faulthandler.enable()
    # Python reseeds `random` in a fork, but not these.
    for name in ("numpy.random", "sympy.core.random"):
        if name in sys.modules:
            sys.modules[name].seed()
    figures.collect_in(os.environ["OUTPUT_DIR"])
    interpreter = Interpreter(figures)
    while connections := socket.recv_fds(keeper, 1, 1)[1]:
        with socket.socket(fileno=connections[0]) as connection:
            connection.set_inheritable(False)
            ran = _serve_call(connection, interpreter)
        keeper.sendall(bytes([ran]))


class _Worker:
    def __init__(self, figures: Figures, private: list[socket.socket]) -> None:
        self._channel, theirs = socket.socketpair()
        self._status: int | None = None
        self._fresh = True

        def work() -> None:
            for inherited in (self._channel, *private):
                inherited.close()
            _work(theirs, figures)

        self._pid = fork(work)
        theirs.close()

    def is_alive(self) -> bool:
        if self._status is None:
            pid, status = os.waitpid(self._pid, os.WNOHANG)
            if pid:
                self._status = shell_status(os.waitstatus_to_exitcode(status))
                self.kill()
        return self._status is None

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._pid, signal.SIGKILL)

    def serve(self, connection: socket.socket, socket_path: str) -> None:
        """Raises OSError, before anything is run, if the client has left."""
        connection.sendall(encode({"worker": self._pid, "fresh": self._fresh}))
        socket.send_fds(self._channel, [b"\0"], [connection.fileno()])
        # The worker's children may hold the channel open after its death.
        while self.is_alive():
            if not os.path.exists(socket_path):
                self.kill()
            with suppress(OSError):
                ready = select.select([self._channel], [], [], 0.05)[0]
                if ready and (ran := self._channel.recv(1)):
                    self._fresh = self._fresh and not ran[0]
                    return
        connection.sendall(encode({"exit_code": self._status, "died": True}))


def keep(libraries: Libraries, listener_descriptor: int) -> None:
    listener = socket.socket(fileno=listener_descriptor)
    path = listener.getsockname()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    libraries.restore_cache()
    figures = libraries.figures

    worker = _Worker(figures, [listener])
    while os.path.exists(path):
        if select.select([listener], [], [], _POLL_SECONDS)[0]:
            with listener.accept()[0] as connection, suppress(OSError):
                if not worker.is_alive():
                    worker = _Worker(figures, [listener, connection])
                worker.serve(connection, path)
    if worker.is_alive():
        worker.kill()

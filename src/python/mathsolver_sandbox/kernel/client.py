"""Sends one piece of code to the conversation's interpreter, starting that if need be."""

import fcntl
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

from ..capture import TIMEOUT_STATUS, Capture
from ..protocol import Failure, Message, encode
from ..session import Session
from . import spare

_START_SECONDS = 90
_INTERRUPT_SECONDS = 1
_KILLED_STATUS = 128 + signal.SIGKILL
_ARCHIVE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


def _start_keeper(session: Session) -> None:
    with suppress(FileNotFoundError):
        os.unlink(session.socket)
    # It is given a socket that already listens, so calls queue while it imports.
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(session.socket)
        listener.listen()
        if spare.take(listener, session.variables()):
            return
        subprocess.Popen(
            [sys.executable, _ARCHIVE, "keep-kernel", str(listener.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, **session.variables()},
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )


def _connect(session: Session) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    with open(session.marker) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if connection.connect_ex(session.socket) != 0:
            _start_keeper(session)
            connection.connect(session.socket)
    return connection


def _receive(connection: socket.socket) -> Message | None:
    """Byte by byte, since what follows the line must stay visible to select()."""
    line = bytearray()
    with suppress(OSError, ValueError):
        while not line.endswith(b"\n") and (byte := connection.recv(1)):
            line += byte
        message: Message = json.loads(line)
        return message
    return None


def _greeted(session: Session) -> tuple[socket.socket, Message]:
    # A keeper that is being killed still takes a connection, hence the second try.
    for _ in range(2):
        connection = _connect(session)
        connection.settimeout(_START_SECONDS)
        if greeting := _receive(connection):
            return connection, greeting
        connection.close()
    raise Failure("failed", "Python could not start in the sandbox: it may need more memory")


def _await_end(connection: socket.socket, pipe: int, worker: int, timeout: float) -> Message:
    """Interrupts code that overruns, which keeps its variables, and kills it if that fails."""
    capture = Capture()
    in_time = ended = capture.read_until(pipe, connection.fileno(), timeout)
    with suppress(ProcessLookupError):
        if not ended:
            os.killpg(worker, signal.SIGINT)
            ended = capture.read_until(pipe, connection.fileno(), _INTERRUPT_SECONDS)
        if not ended:
            os.killpg(worker, signal.SIGKILL)
    ending = _receive(connection) or {"exit_code": _KILLED_STATUS, "died": True}
    capture.drain(pipe)
    if not in_time:
        ending["exit_code"] = TIMEOUT_STATUS
    return {**ending, "timed_out": not in_time, "capture": capture}


def python(session: Session, code: str, timeout: float, call_id: str, longest: int) -> Message:
    """`fresh` says that the code found no variables, and `died` that it left none."""
    connection, greeting = _greeted(session)
    pipe, their_end = os.pipe()
    with connection, open(pipe, "rb"):
        with open(their_end, "wb"), suppress(OSError):  # A dead worker is reported below.
            socket.send_fds(connection, [b"\0"], [their_end])
            connection.sendall(encode({"code": code}))
        reply = _await_end(connection, pipe, greeting["worker"], timeout)
    capture = reply.pop("capture")
    return {**reply, **capture.for_model(call_id, longest), "fresh": greeting["fresh"]}


def warm_up(session: Session) -> Message:
    """Starts the imports, and does not wait for them."""
    _connect(session).close()
    return {}


def stop(session: Session) -> Message:
    """Ends the conversation. The keeper leaves when its socket is gone."""
    for path in (session.socket, session.marker):
        with suppress(FileNotFoundError):
            os.unlink(path)
    with suppress(OSError):
        os.rmdir(session.outputs)
    return {}
